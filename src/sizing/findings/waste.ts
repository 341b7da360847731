import { range, sum } from '../../core/numbers.js';
import { percent, plural } from '../../core/words.js';
import { capKey } from '../../platforms/application.js';
import { maxSize } from '../../platforms/autoscaling.js';
import { nodePrice } from '../../platforms/vms.js';
import { tenantsMb } from '../capacity.js';
import { heapFor, mostUsable, safeHeap } from '../cliff.js';
import type { Evaluation } from '../evaluate.js';
import {
  type Cure,
  fixFrom,
  heapTrial,
  type Rule,
  runs,
  type Trial,
  trial,
  workerOutcome,
  workerTrial,
} from './rule.js';

/** Shares below which waste is not worth a finding, or not worth a warning. */
const NOTABLE = { idleMemory: 0.15, rounding: 0.05, saving: 0.05 };

/** The nearest core count, upwards if there is one, that leaves no core idle. */
function coresTrial(evaluation: Evaluation): Trial | undefined {
  const { worker, load, app } = evaluation;
  const vcpus = Math.min(worker.node.vcpus, load.ceiling.cores);
  const held = Math.floor(worker.node.memoryMb / load.executor.containerMb);
  const taskCpus = app.settings['spark.task.cpus'] ?? 1;
  const fitting = range(taskCpus, vcpus, taskCpus).filter((cores) => vcpus % cores === 0 && vcpus / cores <= held);
  const [executorCores] = fitting.sort((a, b) => Math.abs(a - app.executor.cores) - Math.abs(b - app.executor.cores));
  return executorCores
    ? trial(evaluation, `Give each executor ${plural(executorCores, 'core')}`, { executorCores })
    : undefined;
}

/** The ways to busy the cores of a worker that is short of memory. */
function memoryTrials(evaluation: Evaluation): (Trial | undefined)[] {
  const most = mostUsable(evaluation);
  const [roomy = 0, dense] = [safeHeap(evaluation, most), safeHeap(evaluation, most, false)];
  // On a small worker, room for the driver and masters would leave next to no heap.
  const smaller = roomy * 2 > (dense ?? 0) ? roomy : dense;
  return [
    workerTrial(evaluation, most) ?? workerTrial(evaluation, evaluation.fit.executors + 1),
    coresTrial(evaluation),
    heapTrial(evaluation, smaller),
  ];
}

export const idleCores: Rule = (evaluation, { worker }) => {
  const idle = evaluation.fit.idleCores;
  if (!idle || !runs(evaluation)) return undefined;
  const { cores } = evaluation.app.executor;
  const shortOfMemory = worker.executors < mostUsable(evaluation);
  const why = shortOfMemory
    ? `memory holds ${plural(worker.executors, 'executor')}`
    : `it runs ${plural(worker.executors, 'executor')} of ${plural(cores, 'core')}`;
  return {
    code: 'idle-cores',
    // GPU machines come in few shapes, and their cores are the cheap part.
    severity: worker.limitedBy.includes('gpus') ? 'note' : 'warning',
    message: `${idle} of each worker's ${worker.vcpus} cores ${idle === 1 ? 'is' : 'are'} idle: ${why}.`,
    cure: () =>
      fixFrom(
        shortOfMemory ? memoryTrials(evaluation) : [coresTrial(evaluation)],
        (result) => runs(result) && (result.fit.idleCores ?? 0) < idle,
        `Let executors have all ${worker.vcpus} vCPUs, or take workers with ${worker.executors * cores}.`,
      ),
    about: ['executorMem', 'executorCores', 'machine'],
  };
};

/** Cores that an executor holds and no whole task can use. */
const coresWithoutTask: Rule = (evaluation) => {
  const { executor, settings } = evaluation.app;
  const taskCpus = settings['spark.task.cpus'] ?? 1;
  const unused = executor.cores % taskCpus;
  if (unused === 0 || executor.slots === 0 || !runs(evaluation)) return undefined;
  const executorCores = executor.cores - unused;
  return {
    code: 'idle-cores',
    severity: 'warning',
    message: `${unused} of each executor's ${executor.cores} cores can run no task, since a task takes ${taskCpus}.`,
    ...fixFrom([trial(evaluation, `Give each executor ${executorCores} cores`, { executorCores })], runs, ''),
    about: ['spark.task.cpus', 'executorCores'],
  };
};

const idleGpus: Rule = (evaluation) => {
  const { worker, app, fit } = evaluation;
  const count = worker.gpu?.count ?? 0;
  const idle = count - fit.executors * app.executor.gpus;
  if (idle < 1 || !runs(evaluation)) return undefined;
  const executorMem = safeHeap(evaluation, count);
  const executorCores = Math.floor(worker.node.vcpus / count);
  const words = `Give each executor 1 GPU, ${plural(executorCores, 'core')} and ${executorMem} MB`;
  const oneEach =
    executorMem && executorCores
      ? trial(evaluation, words, { executorGpus: 1, executorCores, executorMem })
      : undefined;
  return {
    code: 'idle-gpus',
    // A cluster's description does not show what its jobs ask for.
    severity: app.executor.gpus > 0 ? 'warning' : 'note',
    message: `No executor ${app.executor.gpus > 0 ? 'gets' : 'is known to ask for'} ${idle} of each worker's ${plural(count, 'GPU')}.`,
    ...fixFrom([oneEach], runs, 'Attach fewer GPUs.'),
    about: ['executorGpus', 'gpu'],
  };
};

function keepsExecutors(before: Evaluation): (after: Evaluation) => boolean {
  return (after) => (after.cluster ?? after.fit).usableExecutors >= (before.cluster ?? before.fit).usableExecutors;
}

/** A cheaper worker that runs as many executors, if the saving is worth a change. */
function cheaperWorker(evaluation: Evaluation): Trial | undefined {
  const smaller = workerTrial(evaluation, evaluation.fit.usableExecutors);
  const [before, after] = [evaluation, smaller?.result].map(
    (each) => each?.worker.machine && nodePrice(each.site, { machine: each.worker.machine }),
  );
  if (!smaller || !before || !after || 1 - after / before < NOTABLE.saving) return undefined;
  return { ...smaller, words: `${smaller.words}, ${percent(1 - after / before)} less` };
}

function largerHeap(evaluation: Evaluation): Trial | undefined {
  const heapMb = safeHeap(evaluation, evaluation.fit.usableExecutors) ?? 0;
  return heapMb > evaluation.app.executor.heapMb ? heapTrial(evaluation, heapMb) : undefined;
}

const idleMemory: Rule = (evaluation) => {
  const { fit, worker, load } = evaluation;
  const spareMb = fit.idleMemoryMb - tenantsMb(load);
  if (fit.idleCores || spareMb < NOTABLE.idleMemory * worker.node.memoryMb || !runs(evaluation)) return undefined;
  const cheaper = cheaperWorker(evaluation);
  return {
    code: 'idle-memory',
    severity: cheaper ? 'warning' : 'note',
    message: `${fit.idleMemoryMb} MB of each worker's ${worker.node.memoryMb} MB for YARN is in no executor.`,
    ...fixFrom([cheaper, largerHeap(evaluation)], keepsExecutors(evaluation), 'Take workers with less memory.'),
    about: ['executorMem', 'machine'],
  };
};

const roundedMemory: Rule = (evaluation, { worker, executor }) => {
  const heapMb = heapFor(evaluation, 1, executor.containerMb) ?? 0;
  if (worker.roundingMb < NOTABLE.rounding * worker.yarnMemoryMb || heapMb <= executor.heapMb || !runs(evaluation))
    return undefined;
  return {
    code: 'rounded-memory',
    severity: 'note',
    message: `YARN rounds each request of ${executor.requestMb} MB up to ${executor.containerMb} MB, which Spark never uses.`,
    cure: () => fixFrom([heapTrial(evaluation, heapMb)], runs, '', () => 'the same container, filled'),
    about: ['executorMem'],
  };
};

/** The executors that all the workers have cores for. */
function coreCapacity({ load, cluster }: Evaluation): number {
  return sum(cluster?.groups ?? [], ({ node, count }) => count * Math.floor(node.vcpus / load.executor.cores));
}

function oversubscribedCure(evaluation: Evaluation, cap: number): Cure {
  const key = capKey(evaluation.app);
  const capping = cap > 0 ? trial(evaluation, `Set ${key}=${cap}`, { conf: { [key]: `${cap}` } }) : undefined;
  const dominant =
    evaluation.site.platform === 'datafusion'
      ? undefined
      : trial(evaluation, 'Use the dominant calculator', { calculator: 'dominant' });
  return fixFrom(
    [capping, dominant, cheaperWorker(evaluation), largerHeap(evaluation)],
    runs,
    'Make the executors larger.',
    (result) => (result === capping?.result ? 'no more executors than there are cores for' : workerOutcome(result)),
  );
}

const oversubscribed: Rule = (evaluation) => {
  const { site, app, fit, worker, cluster } = evaluation;
  if (fit.executors <= fit.usableExecutors || !runs(evaluation)) return undefined;
  const concurrent = site.options.concurrent ?? 1;
  const largestSize = cluster?.policy ? maxSize(cluster.policy) / cluster.workers : 1;
  const capacity = coreCapacity(evaluation) * Math.max(1, largestSize);
  if (cluster && (app.settings[capKey(app)] ?? Number.POSITIVE_INFINITY) * concurrent <= capacity) return undefined;
  const tasks = fit.executors * app.executor.cores;
  return {
    code: 'oversubscribed',
    severity: 'warning',
    message: `YARN counts memory only, and starts ${fit.executors} executors with ${tasks} cores on each worker's ${worker.node.vcpus} vCPUs: ${Number((tasks / worker.node.vcpus).toFixed(2))} to a vCPU.`,
    cure: () => oversubscribedCure(evaluation, Math.floor(capacity / concurrent)),
    about: ['executorMem', 'calculator'],
  };
};

export const WASTE_RULES: Rule[] = [idleCores, coresWithoutTask, idleGpus, idleMemory, oversubscribed, roundedMemory];
