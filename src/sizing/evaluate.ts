import { bundledGpu } from '../compute/gpus.js';
import { findMachine, type Machine } from '../compute/machines.js';
import { SizerError } from '../core/errors.js';
import { clamp, sum } from '../core/numbers.js';
import type { Recorder } from '../core/steps.js';
import { type Application, applicationOf } from '../platforms/application.js';
import { maxSize, namedPolicy, ownPolicy, type Policy, reachedSize } from '../platforms/autoscaling.js';
import { describedMaster } from '../platforms/master.js';
import type { Options } from '../platforms/options.js';
import { type Site, siteOf } from '../platforms/site.js';
import { describedWorker, type Worker, workerOn } from '../platforms/worker.js';
import { limits, started, usable } from '../yarn/node.js';
import { atBest, atWorst, type NodeGroup } from '../yarn/placement.js';
import { assured, type Load, loadOn, workersFor } from './capacity.js';
import { type Workload, workloadOf } from './workload.js';

/** Dataproc's default, and its least. */
export const MIN_WORKERS = 2;

/** What an empty worker runs. */
interface Fit {
  executors: number;
  usableExecutors: number;
  idleCores: number | null;
  idleMemoryMb: number;
}

export interface Layout {
  primaries: number;
  secondaries: number;
  /** Workers of other shapes. */
  others: (Worker & { count: number; spot?: boolean })[];
  policy?: Policy;
  /** Where the policy stops growing for the workload. */
  reached?: number;
}

export interface ClusterFit extends Layout {
  workers: number;
  groups: NodeGroup[];
  executors: number;
  usableExecutors: number;
  executorsAtBest: number;
  usableAtBest: number;
}

/** The one calculation: every command reports it or searches over its parts. */
export interface Evaluation {
  site: Site;
  worker: Worker;
  /** Absent on plain YARN. */
  master?: Machine;
  app: Application;
  load: Load;
  fit: Fit;
  workload?: Workload;
  /** Absent while the worker count is unknown. */
  cluster?: ClusterFit;
}

export function evaluate(options: Options, record?: Recorder): Evaluation {
  const site = siteOf(options);
  const worker = describedWorker(site, record);
  const master = site.image && ((options.singleNode && worker.machine) || describedMaster(site));
  const app = applicationOf(site, worker, master, record);
  const load = loadOn(site, app, worker);
  const fit = fitOn(worker, load, record);
  const workload = workloadOf(options, app);
  const layout = layoutOf(site, worker, load, workload);
  return {
    site,
    worker,
    master,
    app,
    load,
    fit,
    workload,
    cluster: layout && clusterFit(layout, worker, load, record),
  };
}

function fitOn({ node, scheduler }: Worker, { executor, calculator }: Load, record?: Recorder): Fit {
  const executors = started(node, executor, calculator);
  const usableExecutors = usable(node, executor, calculator);
  if (record) {
    const { memory, cores, gpus } = limits(node, executor, calculator);
    record('Container', executor.containerMb, `the request, up to a multiple of ${scheduler.stepMb}`);
    record('Fit by memory', memory, `${node.memoryMb} / ${executor.containerMb}, rounded down`, '');
    if (Number.isFinite(cores)) record('Fit by vcores', cores, `${node.vcores} / ${executor.cores}, rounded down`, '');
    if (Number.isFinite(gpus)) record('Fit by GPUs', gpus, `${node.gpus} / ${executor.gpus}, rounded down`, '');
    const counted = calculator === 'default' ? 'the default calculator ignores cores' : 'the least of these';
    record('Executors a worker', executors, counted, '');
    if (Number.isFinite(node.vcpus)) {
      record('Usable', usableExecutors, `min(${executors}, ${node.vcpus} vCPUs / ${executor.cores})`, '');
    }
  }
  return {
    executors,
    usableExecutors,
    idleCores: Number.isFinite(node.vcpus) ? Math.max(0, node.vcpus - executors * executor.cores) : null,
    idleMemoryMb: node.memoryMb - executors * executor.containerMb,
  };
}

/** How many workers there are. An autoscaling cluster is taken at the size that it reaches, unless it is said to have more. */
function layoutOf(site: Site, worker: Worker, load: Load, workload?: Workload): Layout | undefined {
  const { options } = site;
  const named = namedPolicy(site);
  if (options.singleNode) {
    if (options.workers || options.secondaryWorkers) throw invalid('singleNode', '--single-node takes no workers.');
    return { primaries: 1, secondaries: 0, others: [] };
  }
  const given = named === 'own' ? undefined : named;
  const primaries = options.workers ?? given?.minWorkers ?? (site.image ? MIN_WORKERS : undefined);
  if (primaries === undefined) return undefined;
  const others = (options.otherWorkers ?? []).map(({ count, machine: name, spot, ...yarn }) => {
    const machine = name ? findMachine(name) : undefined;
    return { ...workerOn(site, machine, machine && bundledGpu(machine), yarn), count, spot };
  });
  const present = options.secondaryWorkers ?? given?.minSecondaryWorkers ?? 0;
  if (primaries + present + others.length === 0 && !given) {
    throw invalid(
      'workers',
      site.image
        ? '--workers must be at least 2; a cluster with none is --single-node.'
        : '--workers must be at least 1.',
    );
  }
  if (!named) return { primaries, secondaries: present, others };
  const wanted = (workload && workersFor(workload.executors, load, worker)) ?? 0;
  const most = given ? maxSize(given) : (options.maxWorkers ?? Math.max(wanted, primaries + present));
  if (!given && !workload && most <= primaries) {
    const message = '--autoscale needs a largest size: give --max-workers, or a workload such as --splits.';
    throw new SizerError('missing-option', message, { option: 'maxWorkers' });
  }
  const policy = given ?? ownPolicy(site, primaries, Math.max(0, most - primaries));
  const reached = workload && reachedWorkers(site, worker, load, workload, policy);
  const size = Math.min(wanted, reached ?? 0);
  const secondaries = Math.max(present, clamp(size - primaries, 0, policy.maxSecondaryWorkers));
  return {
    primaries: Math.max(primaries, Math.min(size - secondaries, policy.maxWorkers)),
    secondaries,
    others,
    policy,
    reached,
  };
}

function reachedWorkers(site: Site, { node }: Worker, load: Load, { executors }: Workload, policy: Policy): number {
  const { containerMb, cores } = load.executor;
  // From image 2.2 the autoscaler weighs pending cores as well as pending memory.
  const countsCores = site.image?.calculator === 'dominant' && load.calculator === 'dominant';
  const workersEach = Math.max(containerMb / node.memoryMb, countsCores ? cores / node.vcores : 0);
  const pendingAt = (count: number): number =>
    Math.ceil(Math.max(0, executors - assured(load, [{ node, count }])) * workersEach);
  return reachedSize(policy, load.accepted ? pendingAt : () => 0);
}

function clusterFit(layout: Layout, { node }: Worker, load: Load, record?: Recorder): ClusterFit {
  const groups = [{ node, count: layout.primaries + layout.secondaries }, ...layout.others];
  const packing = { ...load, groups };
  const workers = sum(groups, ({ count }) => count);
  const counts = {
    executors: load.accepted ? atWorst(packing, started) : 0,
    usableExecutors: assured(load, groups),
    executorsAtBest: load.accepted ? (atBest(packing) ?? 0) : 0,
    usableAtBest: load.accepted ? (atBest(packing, usable) ?? 0) : 0,
  };
  for (const { role, containerMb, requestMb, count } of load.tenants) {
    record?.(
      `Container "${role}"`,
      containerMb,
      `a request of ${requestMb}${count > 1 ? `, in each of ${count} runs` : ''}`,
    );
  }
  const beside = load.tenants.length > 0 ? ', beside those containers' : '';
  record?.('Executors at best', counts.executorsAtBest, `on ${workers} workers${beside}`, '');
  record?.('Usable at worst', counts.usableExecutors, `on ${workers} workers${beside}`, '');
  return { ...layout, workers, groups, ...counts };
}

function invalid(option: string, message: string): SizerError {
  return new SizerError('invalid-option', message, { option });
}
