import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import vm from 'node:vm';

// V8 caches only the functions that it has compiled, so each command first runs as usual, on the files in examples/.
const RUNS = {
  '--help': [''],
  explain: ['idle-cores'],
  recommend: [
    '--executor-mem 8g --machine e2-custom-4-16384',
    '--platform dataproc --executor-mem 4g --splits 100 --json',
    '--executor-mem 4g --splits 100 --emit profile',
    '--executor-mem 4g --splits 100 --format html',
    '--executor-mem 6g-512m',
    'pipelines profiles hours.csv --profiles 2',
  ],
  check: ['--executor-mem 4g --explain', 'pipelines profiles hours.csv', 'cluster.yaml submit.sh last-night.log --fix'],
  tune: ['--machine n2-standard-8'],
  table: ['yarn', 'workers', 'waste', 'profiles'],
  machines: ['--series n2'],
  analyze: ['nightly-events.gz', 'nightly-events.gz --format html'],
  dataflow: [
    'plan dataflow-steps.yaml',
    'plan dataflow-pipeline.pb',
    'check dataflow-launch.sh',
    'gpus --model-size 9g',
    'cost --machine n1-standard-4 --workers 10 --hours 2',
  ],
};

const FOLDER = resolve('dist/cli');
const LAUNCHER = resolve('bin/sizer.js');

const scripts = new Map(
  readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.js'))
    .map((name) => resolve(FOLDER, name))
    .map((filename) => [filename, new vm.Script(readFileSync(filename, 'latin1'), { filename })]),
);

function writeCaches(): void {
  for (const [filename, script] of scripts) writeFileSync(`${filename}.cache`, script.createCachedData());
}

writeCaches();
// The launcher gets these very scripts, so that each keeps all that its runs compile.
vm.Script = new Proxy(vm.Script, { construct: (_, [, { filename }]) => scripts.get(filename) as vm.Script });
const require = createRequire(LAUNCHER);
process.exit = (() => {}) as never;
process.chdir('examples');
for (const [command, lines] of Object.entries(RUNS)) {
  for (const line of lines) {
    process.argv = ['node', 'sizer', command, ...line.split(' ')];
    delete require.cache[LAUNCHER];
    require(LAUNCHER);
    await new Promise((finished) => process.once('beforeExit', () => setImmediate(finished)));
    if (process.exitCode === 2) throw new Error(`sizer ${command} ${line} failed.`);
  }
}
writeCaches();
process.exitCode = 0;
