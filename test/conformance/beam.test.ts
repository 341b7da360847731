import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { planDataflow } from '../../src/dataflow/index.js';
import { ramBytes } from '../../src/dataflow/ram.js';
import { SPELLINGS } from '../../src/formats/dataflow/spellings.js';
import { launchOptions, writeDataflow } from '../../src/formats/dataflow/write.js';
import { A100, L4, read } from '../dataflow/support.js';
import { scratchFolder, sizer } from '../support/cli.js';
import { pythonEnvironment } from './tools.js';

let python = '';

// Without the gcp extra no Google client library is installed, so nothing can look for credentials or a metadata
// server. beam.py refuses every connection besides.
beforeAll(() => {
  python = join(pythonEnvironment('beam', ['apache-beam[yaml]']), 'bin', 'python');
});

function ask(...questions) {
  const script = fileURLToPath(new URL('beam.py', import.meta.url));
  const options = {
    input: JSON.stringify(questions),
    // Beam leaves a folder behind for each pipeline.
    env: { NO_GCE_CHECK: 'true', TMPDIR: scratchFolder() },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    stdio: 'pipe',
  };
  return JSON.parse(execFileSync(python, [script], options));
}

/** A plan's hints in the form that the proto has them. */
const asInProto = ({ steps }) =>
  Object.fromEntries(
    steps
      .filter(({ name }) => name !== 'Start')
      .map(({ name, minRamBytes, cpuCount, accelerator }) => {
        const hints = Object.entries({ min_ram_bytes: minRamBytes, cpu_count: cpuCount, accelerator });
        return [name, Object.fromEntries(hints.flatMap(([urn, value]) => (value === null ? [] : [[urn, `${value}`]])))];
      }),
  );

const hints = fc.record(
  {
    min_ram: fc.constantFrom('2GB', '7.5GiB', '8.2GB', '16 GB'),
    cpu_count: fc.constantFrom('2', '16'),
    accelerator: fc.constantFrom(L4, A100),
  },
  { requiredKeys: [] },
);
const stepsOf = (depth) =>
  fc
    .array(
      fc.record({ hints, transforms: depth > 0 ? fc.oneof(fc.constant([]), stepsOf(depth - 1)) : fc.constant([]) }),
      { minLength: 1, maxLength: 3 },
    )
    .map((steps) => steps.map((step, index) => ({ name: `S${index}`, ...step })));
const TREES = fc.sample(fc.record({ hints, transforms: stepsOf(3) }), { seed: 5, numRuns: 40 });

describe('what sizer writes', () => {
  it('yields the planned hints as launch options, and sizer reads them back from both forms of the proto', async () => {
    const plans = TREES.map((tree) => planDataflow(tree));
    const answers = ask(
      ...TREES.map(({ transforms }, at) => ({ transforms, options: writeDataflow('python', plans[at]) })),
    );
    for (const [at, answer] of answers.entries()) {
      expect(answer.hints).toEqual(asInProto(plans[at]));
      for (const proto of [Buffer.from(answer.binary, 'base64'), answer.json]) {
        expect(asInProto(planDataflow({ input: await read(proto) }))).toEqual(answer.hints);
      }
    }
  });

  it('yields the planned hints as code', () => {
    const pools = TREES.flatMap((tree) => planDataflow(tree).pools).filter((pool) =>
      Object.values(pool.hints).some(Boolean),
    );
    const transforms = pools.map((pool, at) => ({
      name: `S${at}`,
      code: writeDataflow('python-hints', { pools: [pool] }),
    }));
    expect(ask({ transforms })[0].hints).toEqual(
      asInProto({ steps: pools.map((pool, at) => ({ name: `S${at}`, ...pool.hints })) }),
    );
  });

  it('is taken whole for a GPU job', () => {
    const { stdout } = sizer(
      'dataflow gpus --model-size 9g --streaming --rate 90 --rate-per-copy 40 --today 2027-01-02 --emit python',
    );
    expect(ask({ options: stdout })[0].options).toEqual({
      ...{ region: 'us-central1', streaming: true, machine_type: 'g2-standard-4' },
      ...{ num_workers: 3, max_num_workers: 3, disk_size_gb: 50, experiments: ['no_use_multiple_sdk_containers'] },
      dataflow_service_options: [`worker_accelerator=${L4}`],
    });
  });

  it("spells every setting in a way that Python's parser knows", () => {
    const special = { flexrs: true, autoscaling: 'NONE', hints: [{ name: 'min_ram', value: '1GB' }] };
    const sampleOf = ({ setting, kind }) =>
      special[setting] ?? { text: 'x', number: 3, switch: true, list: ['x'] }[kind];
    const questions = SPELLINGS.map((spelling) => ({
      options: launchOptions({ [spelling.setting]: sampleOf(spelling) }, 'python')[0],
    }));
    const [misspelt, ...answers] = ask({ options: '--numWorkers=3' }, ...questions);
    expect(misspelt.discarded).not.toEqual([]);
    expect(answers.map(({ discarded }) => discarded)).toEqual(questions.map(() => []));
  });
});

describe('what sizer assumes of the newest Beam', () => {
  const only = (given) => ({ transforms: [{ name: 'Only', hints: given }] });

  it('reads RAM strings alike', () => {
    const text = fc
      .array(fc.constantFrom(...'0159.e-_, ', 'GB', 'GiB', 'B', 'gb'), { maxLength: 5 })
      .map((parts) => parts.join(''));
    const texts = fc
      .sample(
        fc.oneof(
          text,
          text.map((start) => `${start}2KB`),
        ),
        { seed: 5, numRuns: 300 },
      )
      .filter((one) => !/e\d{2}/.test(one));
    const answers = ask(...texts.map((min_ram) => only({ min_ram })));
    expect(texts.map((one) => [one, ramBytes(one)?.toString()])).toEqual(
      texts.map((one, at) => [one, answers[at].hints?.Only.min_ram_bytes]),
    );
  });

  it('still refuses cpu_count as a number, takes a map of hints, and adds up the bundles hint', () => {
    const bundles = (count) => ({ max_active_bundles_per_worker: count });
    const [number, map, nested] = ask(
      only({ cpu_count: 8 }),
      { keywords: { resource_hints: { min_ram: '16GB' } } },
      { transforms: [{ name: 'A', hints: bundles('2'), transforms: [{ name: 'B', hints: bundles('3') }] }] },
    );
    expect(number.refused).toMatch(/invalid value 8/);
    expect(map.hints.Only).toEqual({ min_ram_bytes: '16000000000' });
    expect(Number(nested.hints['A/B'].max_active_bundles_per_worker)).toBeGreaterThanOrEqual(5);
  });

  it('splits experiments at commas but not hints, and drops abbreviations and other spellings', () => {
    const options =
      '--experiments=a,b --resource_hints=cpu_count=4,min_ram=1GB --machine_t=x --workerMachineType=x --max-workers=3';
    expect(ask({ options })[0].options).toEqual({
      experiments: ['a', 'b'],
      resource_hints: ['cpu_count=4,min_ram=1GB'],
    });
  });

  it('marks side inputs where sizer looks for them', async () => {
    const [{ binary }] = ask({ ...only({ accelerator: L4 }), sideInput: true });
    const { fusedPools } = planDataflow({ input: await read(Buffer.from(binary, 'base64')) });
    expect(fusedPools.map(({ steps }) => steps)).toEqual([['Only'], ['Lookup']]);
  });

  it('merges the hints of Beam YAML alike', async () => {
    const yaml = `pipeline:
  type: chain
  resource_hints: { min_ram: 2GB }
  transforms:
    - { type: Create, name: Make, config: { elements: [1] } }
    - type: chain
      name: Outer
      resource_hints: { min_ram: 8GB, cpu_count: "2" }
      transforms:
        - { type: LogForTesting, name: Small, resource_hints: { min_ram: 4GB } }
        - { type: LogForTesting, name: Large, resource_hints: { min_ram: 16GB } }
`;
    // Beam's launcher, not its library, applies the hints at the top of the file.
    const [answer] = ask({ yaml, options: '--resource_hints=min_ram=2GB' });
    for (const [name, planned] of Object.entries(asInProto(planDataflow({ input: await read(yaml) })))) {
      const parts = Object.entries(answer.hints).filter(([path]) => `${path}/`.startsWith(`${name}/`));
      expect(parts.length, name).toBeGreaterThan(0);
      for (const [, actual] of parts) expect(actual, name).toEqual(planned);
    }
  });
});
