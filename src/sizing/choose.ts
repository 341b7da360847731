import type { Machine } from '../compute/machines.js';
import { range, sumKnown } from '../core/numbers.js';
import { type Application, applicationOf } from '../platforms/application.js';
import { efmHelps, maxSize, namedPolicy } from '../platforms/autoscaling.js';
import { describedMaster } from '../platforms/master.js';
import { LIMITS, type Options, without } from '../platforms/options.js';
import { type Site, siteOf } from '../platforms/site.js';
import { costOf, totalOf } from '../platforms/vms.js';
import { workersFor } from './capacity.js';
import { MIN_WORKERS } from './evaluate.js';
import { masterVms, workerVms } from './fleet.js';
import { perExecutor } from './goals.js';
import { bestWorker, byScore, type Candidate, type Found, type Goal, SMALLEST_WORKER } from './search.js';
import { type Workload, workloadOf } from './workload.js';

export const MAX_VCPUS = 32;
const FIRST_VCPUS = 4;
const MAX_DOUBLINGS = 2;

/** A brief, resolved for searching. */
export interface Search {
  site: Site;
  app: Application;
  master: Machine;
  workload?: Workload;
}

export function searchOf(brief: Options): Search {
  const site = siteOf(brief);
  const master = describedMaster(site);
  const app = applicationOf(site, undefined, master);
  return { site, app, master, workload: workloadOf(brief, app) };
}

/** The options of `check` for up to `count` of the best clusters, best first. None if nothing runs its brief. */
export function choose(search: Search, count = 1): Options[] {
  const chosen = search.workload ? cheapestClusters(search, search.workload, count) : cheapestWorkers(search, count);
  return chosen.map((options) => ({ ...options, masterMachine: search.master.name }));
}

export function onWorker(brief: Options, { machine, gpu }: Candidate): Options {
  return {
    ...without(brief, ['workerCpus']),
    machine: machine.name,
    ...(gpu && !machine.gpuType && { gpu: gpu.type, gpus: gpu.count }),
  };
}

/** The cluster's size where no workload sets it. */
export function givenWorkers({ options }: Site): number {
  return options.singleNode ? 1 : (options.workers ?? MIN_WORKERS) + (options.secondaryWorkers ?? 0);
}

/** The best worker with the fewest vCPUs that suit the executor, then with twice and four times as many. */
function cheapestWorkers({ site, app }: Search, count: number): Options[] {
  const { workerCpus } = site.options;
  const goal = perExecutor(site, givenWorkers(site));
  const sizes = range(FIRST_VCPUS, MAX_VCPUS);
  const multiples = sizes.filter((vcpus) => vcpus % app.executor.cores === 0);
  const found: Found[] = [];
  for (const vcpus of workerCpus ? [workerCpus] : new Set([...multiples, ...sizes])) {
    const first = bestWorker(site, app, vcpus, goal);
    if (!first) continue;
    const larger = range(1, Math.min(count - 1, MAX_DOUBLINGS)).map((doublings) => vcpus * 2 ** doublings);
    found.push(first, ...larger.flatMap((size) => (size <= MAX_VCPUS && bestWorker(site, app, size, goal)) || []));
    break;
  }
  return found.map((candidate) => onWorker(site.options, candidate));
}

interface Split {
  atLeast: number;
  atMost: number;
  /** How many of this many workers are primary. */
  primariesOf(total: number): number;
  efm: boolean;
}

/** The sizes that a cluster may have, and how its workers divide into primary and secondary. */
function splitOf(site: Site): Split {
  const { workers, secondaryWorkers, maxWorkers = LIMITS.workers, singleNode } = site.options;
  const policy = namedPolicy(site);
  const efm = site.options.efm ?? (site.platform === 'dataproc' && efmHelps(site, site.spot || policy === 'own'));
  if (singleNode) return { atLeast: 1, atMost: 1, primariesOf: () => 1, efm };
  if (policy && policy !== 'own') {
    const primariesOf = (total: number): number => Math.max(policy.minWorkers, total - policy.maxSecondaryWorkers);
    return { atLeast: policy.minWorkers, atMost: maxSize(policy), primariesOf, efm };
  }
  const atLeast = (workers ?? MIN_WORKERS) + (secondaryWorkers ?? 0);
  const elastic = secondaryWorkers === undefined && (site.spot || policy !== undefined);
  const primariesOf = (total: number): number => {
    if (!elastic) return total - (secondaryWorkers ?? 0);
    // Google advises spot VMs for under half of the workers, and with EFM one secondary to each primary.
    return workers ?? Math.max(MIN_WORKERS, site.spot ? Math.floor(total / 2) + 1 : efm ? Math.ceil(total / 2) : 0);
  };
  return { atLeast, atMost: workers !== undefined && !elastic ? atLeast : maxWorkers, primariesOf, efm };
}

/** The cheapest whole cluster for each vCPU count, keeping the best few. */
function cheapestClusters({ site, app, master }: Search, { executors }: Workload, count: number): Options[] {
  const { workerCpus, singleNode } = site.options;
  const { atLeast, atMost, primariesOf, efm } = splitOf(site);
  const masterUsd = singleNode ? 0 : totalOf(costOf(site, [masterVms(site, master)]));
  const leastUnits = (vcpus: number): number =>
    Math.max(atLeast, Math.ceil(executors / Math.floor(vcpus / app.executor.cores)));
  const goal: Goal = {
    units: (load, worker) => workersFor(executors, load, worker, atLeast, atMost),
    leastUnits,
    price(candidate, total) {
      const primaries = primariesOf(total);
      const fleet = [workerVms(site, candidate, site.spot ? primaries : total)];
      if (site.spot) fleet.push(workerVms(site, candidate, total - primaries, true));
      return sumKnown([masterUsd ?? 0, totalOf(costOf(site, fleet))]);
    },
  };
  let best: Found[] = [];
  // An early good score prunes the rest, so sizes go by how few vCPUs the workload would take in all.
  const vcpusInAll = (vcpus: number): number => vcpus * leastUnits(vcpus);
  const sizes = range(SMALLEST_WORKER.vcpus, MAX_VCPUS).sort((a, b) => vcpusInAll(a) - vcpusInAll(b) || b - a);
  for (const vcpus of workerCpus ? [workerCpus] : sizes) {
    const found = bestWorker(site, app, vcpus, goal, best[count - 1]?.score);
    if (found) best = [...best, found].sort(byScore).slice(0, count);
  }
  return best.map((found) => {
    const workers = primariesOf(found.units);
    const secondaryWorkers = found.units - workers;
    const counts = !singleNode && { workers, secondaryWorkers, efm: site.options.efm ?? (efm && secondaryWorkers > 0) };
    return { ...onWorker(site.options, found), ...counts };
  });
}
