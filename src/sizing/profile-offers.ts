import { cheapestOf, type Ladder, ladders } from '../compute/catalogue.js';
import type { Machine } from '../compute/machines.js';
import { range } from '../core/numbers.js';
import { DATAPROC } from '../platforms/dataproc.js';
import { describedMaster } from '../platforms/master.js';
import { LIMITS } from '../platforms/options.js';
import type { Site } from '../platforms/site.js';
import { costOf, nodePrice, totalOf } from '../platforms/vms.js';
import { workersFor } from './capacity.js';
import { MAX_VCPUS, type Search } from './choose.js';
import type { Offer } from './cover.js';
import { MIN_WORKERS } from './evaluate.js';
import { masterVms, workerVms } from './fleet.js';
import { measurer, SMALLEST_WORKER, searchFilter, walk } from './search.js';

export interface ProfileOffer extends Offer {
  machine: string;
  workers: number;
  disk: number;
}

interface Need {
  bit: bigint;
  disk: number;
  workers: number;
}

/** The workers that a pipeline needs at each memory size where that count changes. More than `atMost` count as infinite. */
function workerCounts({ site, app, workload }: Search, shapes: Ladder[], atMost: number): Map<number, number> {
  const measure = measurer(site, app, (load, worker) =>
    workersFor(workload?.executors ?? 1, load, worker, MIN_WORKERS, atMost),
  );
  const counts = new Map<number, number>();
  for (const ladder of shapes) walk(ladder, measure, (machine, workers) => counts.set(machine.memoryMb, workers));
  return counts;
}

/** Series of equal memory need as many workers, so of a ladder that lies within another only the first rung is new. */
function distinctRungs(shapes: Ladder[]): Ladder[] {
  const spans = shapes
    .map((ladder) => ({ ladder, fromMb: ladder.at(0).memoryMb, toMb: ladder.at(ladder.length - 1).memoryMb }))
    .sort((a, b) => b.ladder.length - a.ladder.length);
  return spans.map(({ ladder, fromMb, toMb }, index) =>
    spans.slice(0, index).some((longer) => longer.fromMb <= fromMb && longer.toMb >= toMb)
      ? { ...ladder, length: 1 }
      : ladder,
  );
}

/** For each set of pipelines that some cluster runs, the cheapest such cluster, unless one for them all costs less. */
export function profileOffers(site: Site, pipelines: Search[]): ProfileOffer[] {
  const diskOf = (pipeline: Search): number => pipeline.site.options.disk ?? DATAPROC.defaultDiskGb;
  const disks = [...new Set(pipelines.map(diskOf))].map((disk) => ({
    disk,
    withDisk: { ...site, options: { ...site.options, disk } },
  }));
  const masterUsd = totalOf(costOf(site, [masterVms(site, describedMaster(site))])) ?? 0;
  const offers = new Map<bigint, ProfileOffer>();
  const priceFor = (covers: bigint): number => offers.get(covers)?.price ?? Number.POSITIVE_INFINITY;
  const offerOn = (machine: Machine, { disk, withDisk }: (typeof disks)[number], running: Need[]): void => {
    const usd = totalOf(costOf(site, [workerVms(withDisk, { machine }, 1)]));
    const needs = running.filter((need) => need.disk <= disk);
    let covers = 0n;
    for (const [index, { bit, workers }] of needs.entries()) {
      covers |= bit;
      if (usd === null || workers === needs[index + 1]?.workers) continue;
      const price = masterUsd + workers * usd;
      if (price < priceFor(covers)) offers.set(covers, { price, covers, machine: machine.name, workers, disk });
    }
  };
  const { workerCpus } = site.options;
  const filter = searchFilter(site);
  const priceOf = (machine: Machine): number | null => nodePrice(site, { machine });
  for (const vcpus of workerCpus ? [workerCpus] : range(SMALLEST_WORKER.vcpus, MAX_VCPUS, 2)) {
    const shapes = ladders(vcpus, filter);
    const cheapest = cheapestOf(shapes, priceOf);
    const leastUsd = cheapest && priceOf(cheapest);
    if (!leastUsd) continue;
    const forAllUsd = priceFor((1n << BigInt(pipelines.length)) - 1n);
    const atMost = Math.min(LIMITS.workers, Math.floor((forAllUsd - masterUsd) / leastUsd));
    if (atMost < MIN_WORKERS) continue;
    const rungs = distinctRungs(shapes);
    const needs = pipelines.map((pipeline, index) => ({
      bit: 1n << BigInt(index),
      disk: diskOf(pipeline),
      counts: workerCounts(pipeline, rungs, atMost),
      workers: Number.POSITIVE_INFINITY,
    }));
    for (const memoryMb of [...new Set(needs.flatMap(({ counts }) => [...counts.keys()]))].sort((a, b) => a - b)) {
      for (const need of needs) need.workers = need.counts.get(memoryMb) ?? need.workers;
      const running = needs.filter(({ workers }) => Number.isFinite(workers)).sort((a, b) => a.workers - b.workers);
      const machine =
        running[0] && cheapestOf(ladders(vcpus, { ...filter, minMemoryMb: memoryMb, maxMemoryMb: memoryMb }), priceOf);
      for (const disk of disks) if (machine) offerOn(machine, disk, running);
    }
  }
  return [...offers.values()];
}
