import { type Ladder, ladders, type ShapeFilter } from '../compute/catalogue.js';
import { bundledGpu, findGpu, GPU_MODELS, type Gpu } from '../compute/gpus.js';
import { byPreference, type Machine } from '../compute/machines.js';
import { findSeries } from '../compute/series.js';
import type { Application } from '../platforms/application.js';
import { DATAPROC, yarnShare } from '../platforms/dataproc.js';
import { acceptedSeries, type Site, shapeFilter } from '../platforms/site.js';
import { type Worker, withHeadroom, workerOn } from '../platforms/worker.js';
import { type Load, loadOn } from './capacity.js';

/** The guide's smallest worker. */
export const SMALLEST_WORKER = { vcpus: 2, memoryMb: 8192 };
/** Prices closer than this share are a tie, whatever the order of their sums. */
const TIE = 1e-9;

export interface Candidate {
  machine: Machine;
  gpu?: Gpu;
}

/** What to minimise. */
export interface Goal {
  /** How much must be bought of a worker, which never rises with its memory. Undefined if it cannot do the job. */
  units(load: Load, worker: Worker): number | undefined;
  /** What no worker with this many vCPUs can go below, where that is quick to tell. */
  leastUnits?(vcpus: number): number;
  /** The price of that much, which rises with the units and with the machine's memory. */
  price(candidate: Candidate, units: number): number | null;
}

export interface Found extends Candidate {
  units: number;
  score: number;
}

export function byScore(a: Found, b: Found): number {
  return Math.abs(a.score - b.score) > TIE * a.score ? a.score - b.score : byPreference(a.machine, b.machine);
}

/** The shapes to search, in the series that the platform, the disk type and the user allow. */
export function searchFilter(site: Site): ShapeFilter {
  const { series, diskType, rank } = site.options;
  const names = acceptedSeries(site).filter((name) => {
    const { diskTypes, coremarkPerVcpu } = findSeries(name);
    const takesDisk = diskType === undefined || diskTypes.includes(diskType);
    return (series?.includes(name) ?? true) && takesDisk && (rank !== 'speed' || coremarkPerVcpu);
  });
  return { ...shapeFilter(site, names), minMemoryMb: SMALLEST_WORKER.memoryMb };
}

/** The shapes to search for executors that need GPUs: bundled types, and N1 with each legal count. */
function gpuFilters(site: Site, vcpus: number, base: ShapeFilter): { filter: ShapeFilter; gpu?: Gpu; type: string }[] {
  const { gpu, gpus, series } = site.options;
  const wanted = gpu && findGpu(gpu).type;
  return GPU_MODELS.filter(
    (model) =>
      DATAPROC.gpus.includes(model.type) &&
      model.type === (wanted ?? model.type) &&
      model.zones[base.region] &&
      (series?.includes(model.series) ?? true),
  ).flatMap(({ type, attach, counts, series }) => {
    const filter = { ...base, series: [series] };
    if (attach === 'bundled') return [{ filter, type }];
    return counts
      .filter(({ count, maxVcpus }) => vcpus <= maxVcpus && count === (gpus ?? count))
      .map(({ count, maxMemoryMb }) => ({ filter: { ...filter, maxMemoryMb }, gpu: { type, count }, type }));
  });
}

/** A search asks for each vCPU count in turn. */
const filters = new WeakMap<Site, ShapeFilter>();

function candidateLadders(site: Site, app: Application, vcpus: number): { ladder: Ladder; gpu?: Gpu }[] {
  const base = filters.get(site) ?? searchFilter(site);
  filters.set(site, base);
  if (app.executor.gpus === 0) return ladders(vcpus, base).map((ladder) => ({ ladder }));
  return gpuFilters(site, vcpus, base).flatMap(({ filter, gpu, type }) =>
    ladders(vcpus, filter)
      .map((ladder) => ({ ladder, gpu: gpu ?? bundledGpu(ladder.at(0)) }))
      .filter(({ gpu }) => gpu?.type === type && gpu.count === (site.options.gpus ?? gpu.count)),
  );
}

interface Measure {
  /** Infinite if the worker cannot do the job. */
  units(machine: Machine): number;
  stepMb(machine: Machine): number;
}

/** Measures machines of one vCPU count, with the headroom kept spare. Series of equal memory share a measurement. */
export function measurer(site: Site, app: Application, unitsOf: Goal['units'], gpu?: Gpu): Measure {
  const measured = new Map<number, number>();
  const given = { maxAllocation: site.options.maxAllocation };
  return {
    stepMb: (machine) => (site.image ? yarnShare(site.image, machine).minAllocationMb : 0),
    units(machine) {
      let units = measured.get(machine.memoryMb);
      if (units === undefined) {
        const worker = withHeadroom(site, workerOn(site, machine, gpu, given));
        units = unitsOf(loadOn(site, app, worker), worker) ?? Number.POSITIVE_INFINITY;
        measured.set(machine.memoryMb, units);
      }
      return units;
    },
  };
}

/**
 * Visits the smallest machine of each stretch of the ladder over which the units stay the same. A stretch is left out
 * if `skips` says so of its smallest machine with the units of its largest, which none of it can beat.
 */
export function walk(
  ladder: Ladder,
  measure: Measure,
  visit: (machine: Machine, units: number) => void,
  skips?: (machine: Machine, units: number) => boolean,
): void {
  const descend = (low: number, first: Machine, high: number, last: Machine): void => {
    // On images 1.x a larger machine may round containers more coarsely, and so hold fewer.
    const isMonotone = measure.stepMb(first) === measure.stepMb(last);
    const units = measure.units(last);
    if (isMonotone && skips?.(first, units)) return;
    if (isMonotone && measure.units(first) === units) visit(first, units);
    else {
      const middle = Math.floor((low + high) / 2);
      // Larger machines first: one that keeps every core busy tends to win, and then prunes the rest.
      descend(middle + 1, ladder.at(middle + 1), high, last);
      descend(low, first, middle, ladder.at(middle));
    }
  };
  descend(0, ladder.at(0), ladder.length - 1, ladder.at(ladder.length - 1));
}

/** The best legal worker with this many vCPUs, if it scores within `bound`: what trying every shape would give. */
export function bestWorker(
  site: Site,
  app: Application,
  vcpus: number,
  goal: Goal,
  bound = Number.MAX_VALUE,
): Found | undefined {
  let best: Found | undefined;
  const leastUnits = goal.leastUnits?.(vcpus);
  const plain = measurer(site, app, goal.units);
  for (const { ladder, gpu } of candidateLadders(site, app, vcpus)) {
    const speed = site.options.rank === 'speed' ? (findSeries(ladder.at(0).series).coremarkPerVcpu ?? 0) : 1;
    const scoreOf = (machine: Machine, units: number): number =>
      ((Number.isFinite(units) ? goal.price({ machine, gpu }, units) : null) ?? Number.POSITIVE_INFINITY) / speed;
    const keepIfBest = (machine: Machine, units: number): void => {
      const found = { machine, gpu, units, score: scoreOf(machine, units) };
      if (!best || byScore(found, best) < 0) best = found;
    };
    const loses = (machine: Machine, units: number): boolean =>
      scoreOf(machine, units) / (1 + TIE) > (best?.score ?? bound);
    if (leastUnits && loses(ladder.at(0), leastUnits)) continue;
    walk(ladder, gpu ? measurer(site, app, goal.units, gpu) : plain, keepIfBest, loses);
  }
  return best;
}
