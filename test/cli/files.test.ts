import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkFiles } from '../../src/index.js';
import { scratchFolder, sizer } from '../support/cli.js';

/** A copy of the examples to work in. */
function workspace() {
  const cwd = scratchFolder();
  cpSync(new URL('../../examples', import.meta.url), cwd, { recursive: true });
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  const run = (line, input = '') => sizer(line, { cwd, input });
  return { cwd, read, write, run, json: (line) => JSON.parse(run(`${line} --json`).stdout) };
}

describe('sizer check FILE…', { timeout: 30_000 }, () => {
  it('prints what the library returns', async () => {
    const { read, json } = workspace();
    const files = ['cluster.yaml', 'submit.sh'].map((name) => ({ name, content: read(name) }));
    expect(json('check cluster.yaml submit.sh')).toEqual(JSON.parse(JSON.stringify(await checkFiles(files))));
  });

  it('tells a finding of many pipelines once, with the fix and the line that JSON gives the first', () => {
    const { read, write, run, json } = workspace();
    const text = read('pipelines/orders.json');
    for (const name of ['x', 'y', 'z']) write(`${name}.json`, text.replace('"orders"', `"${name}"`));
    const [{ code, fix, where }] = json('check x.json y.json z.json').reports[0].findings;
    const shown = run('check x.json y.json z.json').stdout.replace(/\s+/g, ' ');
    expect(fix).toMatch(/^Use e2-custom/);
    expect(shown).toContain(`x.json:${where.line}: error ${code} x and 2 more: `);
    expect(shown).toContain(`Fix: For x, u${fix.slice(1)}`);
    expect(shown.split(code)).toHaveLength(2);
  });

  it.each([
    ['check pipelines', 'json'],
    ['check pipelines/orders.json --fix', 'table'],
    ['analyze nightly-events.gz', 'html'],
  ])('%s takes --format %s in any letter case', (line, format) => {
    const { run } = workspace();
    expect(run(`${line} --format ${format.toUpperCase()}`)).toEqual(run(`${line} --format ${format}`));
  });

  it('reads a file of any length alike', () => {
    const { read, write, json } = workspace();
    const text = read('pipelines/orders.json');
    const wanted = json('check pipelines/orders.json');
    for (const length of [2 ** 18 - 1, 2 ** 18, 2 ** 18 + 1, 2 ** 20]) {
      write('pipelines/orders.json', text.padStart(length));
      expect(json('check pipelines/orders.json'), `${length}`).toEqual(wanted);
    }
  });

  it('takes pasted text', () => {
    const { read, run } = workspace();
    expect(run('check - cluster.yaml', read('last-night.log'))).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('-:2: error killed-physical-memory'),
    });
  });

  it('checks the other files beside one that it cannot read, and emits nothing', () => {
    const { write, run } = workspace();
    write('pipelines/cut.json', '{"name": "a",\n"config": {"password": "hunter2');
    write('pipelines/notes.txt', 'Ask the team.');
    const { status, stdout, stderr } = run('check pipelines absent.json --json');
    expect([status, JSON.parse(stdout).reports.length]).toEqual([2, 3]);
    expect(stderr).toMatch(/absent.json: Cannot read it.*cut.json:2: It is not valid JSON.*notes.txt: Passed over/s);
    expect(run('check cluster.yaml absent.json --emit gcloud')).toMatchObject({ status: 2, stdout: '' });
  });

  it('reads Terraform source', () => {
    const { write, run, json } = workspace();
    write('main.tf', run('recommend --executor-mem 4g --emit terraform').stdout);
    expect(json('check main.tf').worker.machine).toBe('e2-custom-4-26112');
  });

  it('moves a pipeline off the default profile', () => {
    const { write, run, json } = workspace();
    expect(run('check pipelines/orders.json').status).toBe(1);
    write('new.json', run('recommend pipelines/orders.json --emit profile').stdout);
    expect(json('check pipelines/orders.json new.json').cluster.usableExecutors).toBeGreaterThanOrEqual(8);
  });

  it('tunes and recommends from the same files', () => {
    const { json } = workspace();
    expect(json('tune profiles/large.json').plans[0].worker.machine).toBe('e2-custom-8-32768');
    expect(json('recommend profiles/large.json --worker-cpus 16').plans[0].worker.vcpus).toBe(16);
    expect(json('recommend pipelines').reports.map(({ name }) => name)).toEqual(['clicks', 'customers', 'orders']);
  });

  it('writes a few profiles on which every pipeline starts', () => {
    const { cwd, write, run, json } = workspace();
    const { assignments } = json('recommend pipelines profiles hours.csv --profiles 2 --out new');
    expect(readdirSync(join(cwd, 'new'))).toHaveLength(2);
    write(
      'new.csv',
      `pipeline,profile\n${assignments.map(({ pipeline, profile }) => `${pipeline},${profile}\n`).join('')}`,
    );
    expect(run('check pipelines new new.csv')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^3 checked/),
    });
  });

  it('stops a change that halves a cluster, and only a new one', () => {
    const { read, write, run } = workspace();
    const line = 'check cluster.yaml submit.sh pipelines/orders.json --fail-on warning';
    write('baseline.json', run(`${line} --json`).stdout);
    expect([run(line).status, run(`${line} --baseline baseline.json`).status]).toEqual([1, 0]);
    write('submit.sh', read('submit.sh').replace('=200', '=200,spark.executor.memory=7g'));
    expect(run(`${line} --baseline baseline.json`)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('submit.sh:3: warning idle-cores'),
    });
    expect(run(`${line} --baseline baseline.json --ignore idle-cores,idle-memory,lost-slots`).status).toBe(0);
  });

  it('stops a change that halves a cluster whose waste was known', () => {
    const { read, write, run } = workspace();
    const line = 'check pipelines profiles hours.csv --fail-on warning';
    write('baseline.json', run(`${line} --json`).stdout);
    const guarded = () => run(`${line} --baseline baseline.json`);
    expect(guarded().status).toBe(0);
    // YARN's 28,288 MB hold three containers of 9,011 MB, and one of 15,400.
    write('pipelines/orders.json', read('pipelines/orders.json').replace('8192', '14000'));
    expect(guarded()).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(
        /orders.json: warning lost-slots\s+orders: The cluster has 4 task slots, and had 10/,
      ),
    });
  });

  it('with --fix writes only where --out says', () => {
    const { cwd, read, write, run } = workspace();
    const [line, before] = ['check last-night.log cluster.yaml submit.sh --fix', read('submit.sh')];
    expect(run(line)).toMatchObject({ status: 1, stdout: expect.stringMatching(/^\+spark.executor.memory=5542m$/m) });
    write('other.sh', 'mine');
    expect([run(`${line} --out other.sh`).status, read('other.sh'), read('submit.sh')]).toEqual([2, 'mine', before]);
    expect(run(`${line} --out fixed/`).status).toBe(0);
    expect(statSync(join(cwd, 'fixed/submit.sh')).mode).toBe(statSync(join(cwd, 'submit.sh')).mode);
    expect([run(`${line} --out submit.sh`).status, read('submit.sh')]).toEqual([0, read('fixed/submit.sh')]);
  });
});
