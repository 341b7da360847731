import { describe, expect, it } from 'vitest';
import { fixFiles } from '../../../src/index.js';
import {
  checked,
  codes,
  errorsOf,
  example,
  filesOf,
  fixture,
  parseHcl,
  pipeline,
  profile,
  stage,
} from '../read/support.js';

const large = pipeline({ resources: { memoryMB: 20480, virtualCores: 2 } });

/** The fix, and the files with its changes in. */
async function fixed(contents, options = {}, ignore = []) {
  const fix = await fixFiles(filesOf(contents), options, { parseHcl, ignore });
  expect(JSON.stringify(fix.changes)).not.toContain('hunter2');
  return { ...fix, texts: { ...contents, ...Object.fromEntries(fix.files.map(({ name, text }) => [name, text])) } };
}

describe('--fix', () => {
  it.each([
    ['a profile and its pipeline', { a: large, p: profile() }],
    ['a pipeline on the default profile', { a: large }],
    ['minified files', { a: JSON.stringify(large), p: JSON.stringify(profile({ clusterProperties: 'a:b=hunter2' })) }],
    ["an application's detail", { a: { name: 'a', configuration: JSON.stringify(large.config) }, p: profile() }],
    [
      'runtime arguments',
      {
        a: pipeline(),
        p: profile(),
        args: { 'system.profile.properties.workerMemoryMB': '4g', 'system.resources.memory': '9g' },
      },
    ],
    ['a gcloud command', { sh: fixture('create.sh') }],
    ['Terraform', { tf: fixture('cluster.tf') }],
    ["YARN's and Spark's settings", { site: fixture('yarn-site.xml'), conf: fixture('spark-defaults.conf') }],
    ['a misspelt option', { sh: 'spark-submit --executor-memroy 1.5g --conf spark.executor.core=2 a.jar' }],
  ])('leaves no error in %s', async (_, contents) => {
    const ignore = contents.tf ? ['idle-cores', 'idle-memory'] : [];
    const { files, texts, before } = await fixed(contents, {}, ignore);
    expect(errorsOf(before)).not.toEqual([]);
    expect(files).not.toEqual([]);
    expect(errorsOf(await checked(texts))).toEqual([]);
    expect((await fixed(texts, {}, ignore)).changes).toEqual([]);
  });

  it('buys no worker that larger workers make needless', async () => {
    const stages = [stage('batchsource', 'Database', { numSplits: '3' })];
    const a = pipeline({ resources: { memoryMB: 6144, virtualCores: 1 }, stages });
    const { before, after } = await fixed({ a, p: profile({ workerCPUs: 4, workerNumNodes: 2, workerDiskGB: 200 }) });
    expect(codes(before)).toEqual(expect.arrayContaining(['too-few-executors', 'idle-cores']));
    expect([after.cluster.workers, codes(after).includes('too-few-executors')]).toEqual([2, false]);
  });

  it('shows a value that is repaired and then resized as one change', async () => {
    const { changes } = await fixed({ a: large, p: profile({ workerMemoryMB: '16g' }) });
    expect(changes.filter(({ to }) => to?.startsWith('workerMemoryMB'))).toMatchObject([
      { from: 'workerMemoryMB=16g' },
    ]);
  });

  it('says what keeps it from writing', async () => {
    const cure = async (contents, options) => (await fixFiles(filesOf(contents), options)).obstacle;
    expect(await cure({}, { executorMem: 300 })).toMatch(/^none of the files can take /);
    expect(await cure({ sh: Buffer.from('# caf\u00e9\nspark-submit --executor-memory 300m a.jar', 'latin1') })).toBe(
      'sh is neither UTF-8 nor UTF-16',
    );
    expect(await cure({ a: large, p: profile() })).toBeUndefined();
  });

  it('keeps every byte that it does not change', async () => {
    const p = JSON.stringify({ created: '§', ...profile({ workerCpus: 4, workerMemoryMB: '16g' }) }, null, '\t')
      .replace('"§"', '12345678901234567890')
      .replaceAll('\n', '\r\n');
    const { texts } = await fixed({ p }, {}, ['oversubscribed', 'displaced-executors']);
    expect(texts.p).toBe(p.replace('workerCpus', 'workerCPUs').replace('16g', '16384'));
  });

  it.each([
    example('submit.sh'),
    'gcloud dataproc jobs submit spark --jar a.jar -- 1',
    'spark-submit \\\n  --executor-memory 6157m app.py',
    'spark.executor.memory=6157m',
  ])("moves memory to the overhead in the job's own file (%#)", async (job) => {
    const { texts } = await fixed({ job, c: example('cluster.yaml'), log: example('last-night.log') });
    const report = await checked({ job: texts.job, c: texts.c });
    expect([report.executor.heapMb, report.executor.overheadMb, report.cluster.executors]).toEqual([5542, 1230, 12]);
  });

  it('corrects a key among pairs, and in arguments written as lines', async () => {
    const p = profile({ clusterProperties: 'a:b=hunter2;yarn:yarn.scheduler.minimum-alocation-mb=1' });
    const { texts } = await fixed({ p, args: 'system.profile.properties.workerCpus=4\n' });
    expect(texts.p).toContain('a:b=hunter2;yarn:yarn.scheduler.minimum-allocation-mb=1');
    expect(texts.args).toBe('system.profile.properties.workerCPUs=4\n');
  });

  it('removes the counts that predefined autoscaling forbids', async () => {
    const { texts } = await fixed({
      p: profile({ workerNumNodes: 2, enablePredefinedAutoScaling: true, autoScalingPolicy: '' }),
    });
    expect(texts.p).not.toMatch(/workerNumNodes|autoScalingPolicy/);
    expect(codes(await checked(texts))).not.toContain('refused-value');
  });

  it("shows the change for a cluster's description or a flag, and edits nothing", async () => {
    const { changes, files } = await fixed({ c: example('cluster.yaml'), log: example('last-night.log') });
    expect([changes.map(({ to }) => to), files]).toEqual([
      ['spark.executor.memory=5542m', 'spark.executor.memoryOverhead=1230m'],
      [],
    ]);
  });

  it('writes nothing where a file has no place for a setting', async () => {
    const { changes, files } = await fixed({
      a: large,
      p: { provisioner: { name: 'gcp-dataproc', properties: null } },
    });
    expect([changes.length > 0, files]).toEqual([true, []]);
  });

  it('writes nothing over bytes that are not UTF-8', async () => {
    const conf = Buffer.from('spark.password=p\u00e4ss\nspark.executor.memory 1.5g\n', 'latin1');
    expect(await fixed({ conf })).toMatchObject({ changes: [{ to: 'spark.executor.memory=1536m' }], files: [] });
  });

  it('takes nothing for waste that a variable may explain', async () => {
    const sh =
      'gcloud dataproc clusters create c --worker-machine-type n2-highmem-8 --properties spark:spark.executor.memory=4g';
    expect((await fixed({ sh })).changes).not.toEqual([]);
    expect((await fixed({ sh: `${sh},$MORE` })).changes).toEqual([]);
  });

  it("adds a key to Terraform's profile", async () => {
    const tf = 'resource "cdap_profile" "p" {\n  profile_provisioner {\n    name = "gcp-dataproc"\n  }\n}\n';
    const { before, texts } = await fixed({ tf, p: large });
    expect([codes(before), errorsOf(await checked(texts))]).toEqual([
      expect.arrayContaining(['executor-too-large']),
      [],
    ]);
  });

  it('refuses to change a profile that pipelines share', async () => {
    await expect(fixed({ a: large, b: pipeline({}, 'b'), p: profile() })).rejects.toThrow('--profiles');
  });
});
