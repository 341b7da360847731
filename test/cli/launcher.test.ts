import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BIN, CLEAN_ENV } from '../support/cli.js';

const inShell = (line) =>
  spawnSync('bash', ['-c', `set -o pipefail; "$0" "$1" ${line}`, process.execPath, BIN], {
    env: { ...CLEAN_ENV, PATH: process.env.PATH },
    encoding: 'utf8',
  });

describe('the launcher', () => {
  it('has code caches that V8 accepts', () => {
    const bundles = readdirSync('dist/cli', { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.js'),
    );
    const probe = `const read = (name) => fs.readFileSync('dist/cli/' + name);
      const isRejected = (name) => new vm.Script(read(name).toString('latin1'), { cachedData: read(name + '.cache') }).cachedDataRejected;
      console.log(JSON.stringify(process.argv.slice(1).filter(isRejected)))`;
    expect(bundles).toEqual(expect.arrayContaining(['recommend.js', join('packages', 'js_yaml.js')]));
    expect(execFileSync(process.execPath, ['-e', probe, ...bundles], { env: {}, encoding: 'utf8' })).toBe('[]\n');
  });

  it('gives the same answer where V8 rejects them', () => {
    const run = (flags) =>
      execFileSync(process.execPath, [...flags, BIN, 'recommend', '--executor-mem', '4g'], {
        env: CLEAN_ENV,
        encoding: 'utf8',
      });
    expect(run(['--no-opt', '--no-lazy'])).toBe(run([]));
  });

  it('loads mathjs only for an expression', () => {
    const probe =
      'data:text/javascript,import fs from "node:fs";const read=fs.readFileSync;fs.readFileSync=(...a)=>(console.error(a[0]),read(...a))';
    const loaded = (size) =>
      spawnSync(process.execPath, ['--import', probe, BIN, 'check', '--executor-mem', size], {
        env: CLEAN_ENV,
        encoding: 'utf8',
      }).stderr;
    expect(loaded('2g')).not.toContain('mathjs');
    expect(loaded('2*1024')).toContain('mathjs');
  });

  it('sends a long result whole down a slow pipe, and is quiet when the reader leaves', () => {
    const long = 'table waste --executor-mem 1g..8g --series n2 --json';
    expect(JSON.parse(inShell(`${long} | (sleep 0.3; cat)`).stdout).rows.length).toBeGreaterThan(10);
    expect(inShell(`${long} | head -c 1`)).toMatchObject({ status: 0, stdout: '{', stderr: '' });
  });

  it('waits for a full pipe that does not block', () => {
    // Making Node's own stream turns blocking off for the pipe.
    const long = [BIN, ...'table waste --executor-mem 1g..8g --series n2 --json'.split(' ')];
    const script = '"$0" --import "data:text/javascript,process.stdout" "$@" | (sleep 0.5; cat)';
    const { stdout } = spawnSync('bash', ['-c', script, process.execPath, ...long], { encoding: 'utf8' });
    expect(stdout.length).toBeGreaterThan(2 ** 16);
    expect(JSON.parse(stdout).rows.length).toBeGreaterThan(10);
  });

  it.skipIf(!existsSync('/dev/full'))('says so when the disk is full', () => {
    expect(inShell('machines > /dev/full')).toMatchObject({
      status: 2,
      stderr: 'sizer: Cannot write the output: no space left on device.\n',
    });
  });
});
