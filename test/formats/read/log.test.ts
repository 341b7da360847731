import { describe, expect, it } from 'vitest';
import { fixFiles } from '../../../src/index.js';
import { describeShared, sharedJson } from '../../support/shared.js';
import { checked, codes, example, filesOf, finding, pipeline } from './support.js';

const THRESHOLD =
  'Required executor memory (10240 MB), offHeap memory (512) MB, overhead (1024 MB), and PySpark memory (0 MB) is above the max threshold (8192 MB) of this cluster!';
const WAITING =
  "Queue's AM resource limit exceeded. Details : AM Resource Request = <memory:2048, vCores:1>; Queue Resource Limit for AM = <memory:5120, vCores:1>; User AM Resource Limit of the queue = <memory:5120, vCores:1>; Queue AM Resource Usage = <memory:4096, vCores:2>;";
const said = ({ findings }) => findings.map(({ code, message, fix }) => `${code} ${message} ${fix}`).join('\n');

describe('an error message', () => {
  it.each([
    // 6982 + 698 + 512 = 8192
    [THRESHOLD, /^executor-too-large .*11776 MB.*heap to 6982 MB/],
    [
      'Required AM memory (4096+409 MB) is above the max threshold (3072 MB) of this cluster!',
      /^driver-too-large .*2688 MB/,
    ],
    [WAITING, /^am-share .*runs 2 such.*by 20% to reach 6144 MB/],
    [
      'Invalid resource request! Cannot allocate containers. Requested resource type=[vcores], Requested resource=<memory:896, max memory:253952, vCores:12, max vCores:48>, maximum allowed allocation=<memory:4096, vCores:2>, please',
      /^too-many-cores .*12 cores.*at most 2/,
    ],
    [
      "Container [pid=1,containerID=container_1_0001_01_000002] is running 1024B beyond the 'VIRTUAL' memory limit. Current usage: 300 MB of 1 GB physical memory used; 2.5 GB of 2.1 GB virtual memory used.",
      /^killed-virtual-memory .*1024 MB/,
    ],
    [
      'Container [pid=1,containerID=container_1_0001_01_000001] is running beyond physical memory limits. Current usage: 2.1 GB of 2 GB physical memory used; 3 GB of 4.2 GB virtual memory used.',
      /^killed-physical-memory .*spark.driver.memoryOverhead/,
    ],
    [
      'Container from a bad node: c on host: h. Exit status: 143. Diagnostics: none',
      /^container-exited .*does not tell/,
    ],
    ['Container marked as failed. Exit status: 52.', /^heap-exhausted .*overhead does not help/],
    [THRESHOLD.replace('8192', '8,192'), /heap to 6982 MB/],
    [THRESHOLD.slice(0, THRESHOLD.indexOf('92 MB) of')), /heap of 10240 MB, asked for more.*Give the whole message/],
    [WAITING.replaceAll('<', '&lt;').replaceAll('>', '&gt;'), /to reach 6144 MB/],
    ['Application report for application_1_0001 (state: ACCEPTED)', /^waits-for-room .*yarn application -status/],
    [
      '(Resource request: <memory:2048, vCores:1> exceeds current queue or its parents maximum resource allowed).',
      /maxResources/,
    ],
    ['System memory 4096 must be at least 471859200.', /^heap-too-small/],
    [
      'The number of cores per executor (=1) has to be >= the number of cpus per task = 3.',
      /^invalid-setting .*3 cores/,
    ],
  ])('is answered from its own numbers (%#)', async (log, wanted) => {
    const report = await checked({ log });
    expect(said(report)).toMatch(wanted);
    expect([report.findings.length, report.executor]).toEqual([1, undefined]);
  });

  it.each([THRESHOLD, WAITING, example('last-night.log').split('\n')[1]])(
    'reads the same however it is pasted (%#)',
    async (log) => {
      const clean = said(await checked({ log }));
      const pastes = [
        log.replace(/(.{30,50}) /g, '$1\r\n    '),
        log.replace(/(.{36}[a-z])(?=[a-z])/g, '$1\n'),
        `> ${log.replaceAll("'", '’').replaceAll(' ', '\u00a0')}`,
        `${"[Stage 1:> (0 + 4) / 9] it's (fine\n".repeat(5000)}${log}\n\tat org.apache.spark.deploy.SparkSubmit.main(SparkSubmit.scala)\n${log}`,
        JSON.stringify([{ textPayload: log }]).replaceAll('<', '\\u003c'),
      ];
      for (const paste of pastes) expect(said(await checked({ paste }))).toBe(clean);
    },
  );

  it('is not found in the short wait of a healthy run', async () => {
    const state = (name) => `Application report for application_1_0001 (state: ${name})\n`;
    const log = `${state('ACCEPTED')}Application is Activated, waiting for resources to be assigned for AM.\n${state('RUNNING')}`;
    expect(codes(await checked({ log }))).toEqual(['missing-input']);
  });

  it('is fixed without losing half the cluster', async () => {
    const report = await checked({ log: example('last-night.log'), c: example('cluster.yaml') });
    const { fix, change } = finding(report, 'killed-physical-memory');
    expect(change).toEqual({ executorMem: 6772 - 2 * 615, overhead: 2 * 615 });
    expect(fix).toContain("cut the cluster's 12 executors to 6");
  });

  it('says when the settings given are not those of the run', async () => {
    const report = await checked({ log: example('last-night.log'), c: example('cluster.yaml') }, { executorMem: '2g' });
    expect(finding(report, 'killed-physical-memory').message).toContain('a container of 2432 MB');
  });

  const killedAt = (gb, container = '') =>
    `${container}Container killed by YARN for exceeding memory limits. ${gb} GB of ${gb} GB physical memory used.`;

  it("changes no application's heap for the kill of another size of container", async () => {
    const files = { log: killedAt(2.4), p: pipeline({ resources: { memoryMB: 4096, virtualCores: 1 } }) };
    const { fix, change } = finding(await checked(files), 'killed-physical-memory');
    expect([change, fix]).toEqual([undefined, expect.stringMatching(/^See that these settings reach the run/)]);
    expect((await fixFiles(filesOf(files))).after.executor.heapMb).toBe(4096);
  });

  it('names the heap wherever its promise rests on one that the cluster does not have', async () => {
    for (const gb of [2.4, 4, 6, 6.6]) {
      const { fix, change } = finding(
        await checked({ log: killedAt(gb), c: example('cluster.yaml') }),
        'killed-physical-memory',
      );
      expect(fix).toContain(`Set the heap to ${change.executorMem} MB and the overhead to ${change.overhead} MB`);
    }
  });

  it('takes the first container for the driver, unless the application is known to run it elsewhere', async () => {
    const log = killedAt(2.4, 'container_1700000000000_0007_01_000001: ');
    const kill = async (files) => finding(await checked({ log, ...files }), 'killed-physical-memory');
    // Data Fusion's driver has 2048 + 384 MB.
    expect((await kill({ p: pipeline() })).change).toEqual({
      driverMem: 1664,
      conf: { 'spark.driver.memoryOverhead': '768m' },
    });
    expect(await kill({ c: example('cluster.yaml') })).toMatchObject({
      fix: expect.stringContaining('spark.driver.memoryOverhead'),
    });
    const sh = 'spark-submit --executor-memory 2g app.jar';
    expect((await kill({ c: example('cluster.yaml'), sh })).change).toEqual({ executorMem: 2048, overhead: 768 });
  });

  it('is read with the command pasted above it', async () => {
    const paste = `$ spark-submit --executor-memory 6g \\\n  --executor-cores 3 app.py\n${example('last-night.log')}`;
    const report = await checked({ paste });
    expect([report.executor.cores, said(report)]).toEqual([3, expect.stringContaining('has 6144 heap + 614 overhead')]);
  });
});

describeShared('field cases', () => {
  const FROM_MESSAGES = {
    'dataproc-heap-equals-node': /executor-too-large.* 2457 MB more.*22342 MB/,
    'overhead-alone-too-big': /executor-too-large.*2012 MB more.*6692 MB/,
    'hundred-gig-twice': /executor-too-large.*152576 MB more.*within 52224 MB/,
    'platform-default-does-not-fit': /executor-too-large.*1996 MB more.*2688 MB/,
    'heap-fits-overhead-does-not': /executor-too-large.*17408 MB more.*219695 MB/,
    'dataproc-killed-at-ten-gib': /killed-physical-memory.*keeps the container at 10240 MB/,
    'killed-for-virtual-memory': /killed-virtual-memory.*2048 MB.*vmem-check-enabled=false/,
    'killed-despite-ten-gig-overhead': /killed-physical-memory.*not the need.*fewer cores/,
    'fifth-app-waits': /am-share.*runs 4 such.*12800 MB/,
    'no-nodes-registered': /no-nodes.*NodeManagers/,
    'too-many-cores': /too-many-cores.*8 cores or fewer/,
  };
  const FROM_SETTINGS = {
    'three-per-node-gives-two': [{}, 'idle-cores'],
    'dataproc-defaults-two-per-node': [{ overhead: 2048 }, 'idle-cores'],
    'second-app-does-not-fit': [{ deployMode: 'cluster', concurrent: 2, yarnVcores: 2 }, 'too-few-executors'],
    'rounding-steps-and-one-vcore': [{ yarnVcores: 32 }, 'rounded-memory'],
    'one-per-node-after-overhead': [{ yarnMem: 2 * 18432, yarnVcores: 10 }, 'too-few-executors'],
    'more-slots-than-vcpus': [{ yarnMem: 5632, yarnVcores: 4 }, 'oversubscribed'],
    'dataproc-driver-killed-silently': [
      { platform: 'dataproc', image: '2.1', masterMachine: 'n1-highmem-8' },
      'small-master',
    ],
  };

  it('all get their cause and a fix', async () => {
    const cases = Object.values(sharedJson('spark/field-cases.json')).find(Array.isArray);
    expect(cases).toHaveLength(18);
    for (const { id, observed, conf, cluster } of cases) {
      const sh = `spark-submit ${Object.entries(conf)
        .map((pair) => `--conf ${pair.join('=')}`)
        .join(' ')} app.jar`;
      if (observed.message) {
        expect(said(await checked({ log: observed.message })), id).toMatch(FROM_MESSAGES[id]);
        expect(said(await checked({ log: observed.message, sh })), id).toMatch(FROM_MESSAGES[id]);
        continue;
      }
      const [flags, code] = FROM_SETTINGS[id];
      const known = {
        workers: cluster.nodes,
        yarnMem: cluster.nodeMb,
        yarnVcores: cluster.nodeVcores,
        minAllocation: cluster.minAllocationMb,
      };
      const options = Object.fromEntries(Object.entries(known).filter(([, value]) => value));
      expect(codes(await checked({ sh }, { ...options, ...flags })), id).toContain(code);
    }
  });
});
