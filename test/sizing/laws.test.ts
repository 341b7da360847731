import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { check, recommend, tune } from '../../src/index.js';
import { applyChange } from '../../src/sizing/findings/rule.js';
import { assuredOn, everyPlacement, everyShape } from '../support/oracle.js';

const holds = (arbitrary, law, numRuns) =>
  fc.assert(fc.property(arbitrary, law), {
    seed: 20270102,
    numRuns: numRuns * Number(process.env.SIZER_LAW_SCALE ?? 1),
  });
const between = (min, max) => fc.noBias(fc.integer({ min, max }));
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');

const application = {
  platform: fc.constantFrom('datafusion', 'dataproc'),
  image: fc.constantFrom('1.5', '2.1', '2.2', '2.3'),
  executorMem: between(512, 24_000),
  executorCores: between(1, 5),
  driverMem: fc.constantFrom(1024, 2048, 2048, 6000, 14_000),
  deployMode: fc.constant('cluster'),
};
const request = fc
  .record({
    ...application,
    inClient: fc.boolean(),
    region: fc.constantFrom('us-central1', 'europe-west3', 'asia-south1'),
  })
  .map(({ inClient, ...options }) =>
    inClient && options.platform === 'dataproc' ? { ...options, deployMode: 'client' } : options,
  );
const yarnCluster = fc.record({
  platform: fc.constantFrom('datafusion', 'yarn'),
  deployMode: fc.constant('cluster'),
  yarnMem: between(4000, 60_000),
  yarnVcores: between(2, 16),
  minAllocation: fc.constantFrom(1, 256, 1024),
  calculator: fc.constantFrom('default', 'dominant'),
  executorMem: between(512, 9000),
  executorCores: between(1, 2),
  driverMem: between(512, 9000),
  workers: between(1, 5),
});

const shapeCache = new Map();
function shapesFor({ platform, region }, series, vcpus) {
  const key = [platform, region, series, vcpus].join();
  if (!shapeCache.has(key)) shapeCache.set(key, everyShape({ platform, series, vcpus, region }));
  return shapeCache.get(key);
}

function placementsOf(options, { executor, containers }, runs = 1) {
  return everyPlacement({
    workers: options.workers,
    yarnMb: options.yarnMem,
    vcpus: options.yarnVcores,
    dominant: options.calculator === 'dominant',
    executor: { mb: executor.containerMb, cores: executor.cores },
    others: Array.from({ length: runs }, () =>
      containers.map(({ containerMb, cores }) => ({ mb: containerMb, cores })),
    ).flat(),
  });
}

describe('check', () => {
  it('counts what trying every placement counts', () => {
    holds(
      yarnCluster,
      (options) => {
        const report = check(options);
        expect(report.cluster).toMatchObject(placementsOf(options, report));
      },
      400,
    );
  });

  it('never promises more, nor allows less, than some placement of several runs', () => {
    holds(
      fc.tuple(yarnCluster, between(2, 2)),
      ([options, concurrent]) => {
        const report = check({ ...options, concurrent });
        const truth = placementsOf(options, report, concurrent);
        expect(report.cluster.executorsAtBest).toBe(truth.executorsAtBest);
        // With several runs, containers may arrive in any order, so more placements strand one.
        expect([0, truth.usableExecutors]).toContain(report.cluster.usableExecutors);
      },
      60,
    );
  });

  it('loses no executor to many runs on workers that each have room for them all', () => {
    // 7 runs take 7 × 3968 MB. A worker's 4 executors take 4 × 2432, and 38,000 MB holds both.
    const options = { yarnMem: 38_000, yarnVcores: 4, executorMem: 2048, workers: 3, concurrent: 7 };
    expect(check(options).cluster).toMatchObject({ placement: 'bounded', usableExecutors: 12 });
  });

  it("accounts for every MB of YARN's memory, and puts the cliff at the very MB", () => {
    holds(
      yarnCluster,
      (options) => {
        const { worker, executor } = check(options);
        const countAt = (executorMem) => check({ ...options, executorMem }).worker;
        expect(worker.executors * executor.requestMb + worker.roundingMb + worker.idleMemoryMb).toBe(
          worker.yarnMemoryMb,
        );
        fc.pre(worker.executors > 0 && worker.yarnMemoryMb % worker.minAllocationMb === 0);
        expect(countAt(executor.heapMb + worker.heapHeadroomMb).executors).toBe(worker.executors);
        expect(countAt(executor.heapMb + worker.heapHeadroomMb + 1).executors).toBeLessThan(worker.executors);
        if (worker.heapToGainMb === null) return;
        expect(countAt(executor.heapMb - worker.heapToGainMb).usableExecutors).toBeGreaterThan(worker.usableExecutors);
        expect(countAt(executor.heapMb - worker.heapToGainMb + 1).usableExecutors).toBe(worker.usableExecutors);
      },
      100,
    );
  });

  it('offers fixes that remove the errors they are for', () => {
    const cluster = fc.record({
      ...application,
      machine: fc.constantFrom('e2-custom-2-8192', 'n2-custom-4-15360', 'e2-custom-8-33000'),
    });
    holds(
      cluster,
      (options) => {
        for (const { code, change, fix } of errorsOf(check(options))) {
          expect(fix).toMatch(/\w/);
          if (change)
            expect(errorsOf(check(applyChange(options, change))).map((finding) => finding.code)).not.toContain(code);
        }
      },
      100,
    );
  });
});

describe('recommend', () => {
  it('finds the worker that trying every legal shape finds', () => {
    holds(
      fc.tuple(request, fc.constantFrom(4, 6, 8, 16), between(2, 9)),
      ([options, workerCpus, workers]) => {
        const series = options.platform === 'dataproc' ? ['e2', 'n2d', 'c2d'] : ['e2', 'n1', 'n2', 'n2d'];
        const each = (shape) =>
          ((shape.usdPerHour + 0.01 * shape.vcpus) * workers) / assuredOn(options, shape, workers);
        const cheapest = shapesFor(options, series, workerCpus).reduce(
          (least, shape) => Math.min(least, each(shape)),
          Number.POSITIVE_INFINITY,
        );
        const [plan] = recommend({ ...options, series, workerCpus, workers }).plans;
        const found = shapesFor(options, series, workerCpus).find(({ name }) => name === plan?.worker.machine);
        expect(found ? each(found) : Number.POSITIVE_INFINITY).toBeCloseTo(cheapest, 10);
      },
      30,
    );
  });

  it('finds the cluster that trying every legal shape and count finds', () => {
    holds(
      fc.tuple(request, fc.oneof(between(1, 40), between(40, 3000))),
      ([anywhere, executors]) => {
        const options = { ...anywhere, region: 'us-central1' };
        const [plan] = recommend({ ...options, series: ['e2'], executors }).plans;
        const diskUsd = (1000 * 0.04) / 730;
        let cheapest = Number.POSITIVE_INFINITY;
        for (let vcpus = 2; vcpus <= 32; vcpus += 2) {
          for (const shape of shapesFor(options, ['e2'], vcpus)) {
            const usd = shape.usdPerHour + 0.01 * vcpus + diskUsd;
            const most = Math.floor(cheapest / usd);
            if (most < 2 || assuredOn(options, shape, Math.min(most, executors + 3)) < executors) continue;
            let workers = Math.min(most, executors + 3);
            while (workers > 2 && assuredOn(options, shape, workers - 1) >= executors) workers--;
            cheapest = Math.min(cheapest, workers * usd);
          }
        }
        expect(plan.cluster.workers * (plan.worker.usdPerHour + diskUsd)).toBeCloseTo(cheapest, 8);
      },
      12,
    );
  });

  it('gives plans that pass check with their own settings, and run the workload', () => {
    const workload = fc.record(
      {
        executors: between(1, 500),
        concurrent: between(1, 12),
        shuffle: fc.boolean(),
        pricing: fc.constantFrom('spot', 'cud-1y'),
      },
      { requiredKeys: [] },
    );
    holds(
      fc.tuple(request, workload),
      ([options, work]) => {
        const { plans, findings } = recommend({ ...options, ...work });
        if (plans.length === 0) expect(findings).toMatchObject([{ code: 'nothing-fits' }]);
        for (const plan of plans) {
          const { platform, image, settings, worker, cluster } = plan;
          const again = check({
            platform,
            image,
            region: options.region,
            conf: settings.spark,
            machine: worker.machine,
            workers: cluster.workers,
            concurrent: work.concurrent,
          });
          expect([...errorsOf(plan), ...errorsOf(again)]).toEqual([]);
          expect(again.cluster.usableExecutors).toBe(cluster.usableExecutors);
          expect(cluster.usableExecutors).toBeGreaterThanOrEqual((work.executors ?? 1) * (work.concurrent ?? 1));
          expect(plan.findings.map(({ code }) => code)).not.toContain('oversubscribed');
        }
      },
      60,
    );
  });
});

describe('tune', () => {
  it("uses every core and all of YARN's memory but the headroom", () => {
    holds(
      fc.tuple(between(1, 16), between(8, 32), fc.constantFrom('2.1', '2.3')),
      ([pairs, quarters, image]) => {
        const { plans } = tune({
          platform: 'dataproc',
          image,
          machine: `n2-custom-${pairs * 2}-${pairs * 2 * quarters * 256}`,
        });
        for (const { worker } of plans) {
          expect(worker.idleCores).toBe(0);
          expect(worker.idleMemoryMb).toBeGreaterThanOrEqual(worker.yarnMemoryMb * 0.01);
          expect(worker.idleMemoryMb).toBeLessThanOrEqual(worker.yarnMemoryMb * 0.01 + 2 * worker.executors + 1);
        }
        expect(plans.length).toBeGreaterThan(0);
      },
      40,
    );
  });
});
