import { gb, plural, span } from '../../core/words.js';
import { capKey } from '../../platforms/application.js';
import { pendingNeed, tenantsMb } from '../capacity.js';
import { mostUsable, safeHeap } from '../cliff.js';
import type { Evaluation } from '../evaluate.js';
import { clusterOutcome, fixFrom, heapTrial, moreWorkers, type Rule, runs, workerTrial } from './rule.js';

/** Losing this share of the executors is worth a warning. */
const NOTABLE_LOSS = 0.2;

const tooFew: Rule = (evaluation) => {
  const { cluster, workload, fit, site } = evaluation;
  // A policy that falls short has a finding of its own.
  if (!cluster || cluster.policy || !workload || cluster.usableExecutors >= workload.executors || !runs(evaluation))
    return undefined;
  // With no stated workload, executors that share cores are all that was asked for.
  if (!site.options.executors && !workload.splits && cluster.executors >= workload.executors) return undefined;
  const wants = workload.splits ? `${plural(workload.splits * workload.runs, 'split')} want` : 'The workload wants';
  return {
    code: 'too-few-executors',
    severity: 'warning',
    message: `${wants} ${plural(workload.executors, 'executor')}, and ${plural(cluster.workers, 'worker')} run ${span(cluster.usableExecutors, cluster.usableAtBest)}${cluster.executors > cluster.usableAtBest ? ' with cores of their own' : ''}.`,
    cure: () =>
      fixFrom(
        [
          moreWorkers(evaluation, workload.executors),
          heapTrial(evaluation, safeHeap(evaluation, fit.executors + 1, false)),
        ],
        (result) => (result.cluster?.usableExecutors ?? 0) >= workload.executors,
        'Take larger workers.',
        clusterOutcome,
      ),
    about: ['executors', 'splits', 'spark.executor.instances', 'workers'],
  };
};

const displaced: Rule = (evaluation) => {
  const { fit, cluster, workload, load } = evaluation;
  if (!cluster || workload || cluster.others.length > 0 || fit.executors < mostUsable(evaluation) || !runs(evaluation))
    return undefined;
  const all = cluster.workers * fit.usableExecutors;
  if (cluster.usableExecutors >= all) return undefined;
  const gains = ({ cluster: after }: Evaluation): boolean => (after?.usableExecutors ?? 0) > cluster.usableExecutors;
  const heapMb = safeHeap(evaluation, fit.usableExecutors) ?? 0;
  const roomier = [
    workerTrial(evaluation, fit.usableExecutors),
    heapMb * 2 > evaluation.app.executor.heapMb ? heapTrial(evaluation, heapMb) : undefined,
  ];
  const avoidable = roomier.some((tried) => tried && gains(tried.result));
  const takenMb = tenantsMb(load);
  return {
    code: 'displaced-executors',
    severity: avoidable && 1 - cluster.usableExecutors / all >= NOTABLE_LOSS ? 'warning' : 'note',
    message: `Beside ${takenMb} MB of ${load.tenants.length > 1 ? 'driver and masters' : 'application master'}, ${span(cluster.usableExecutors, cluster.usableAtBest)} of ${all} executors run.`,
    ...fixFrom(avoidable ? roomier : [moreWorkers(evaluation, all)], gains, 'Shrink the driver.', clusterOutcome),
    about: ['driverMem', 'machine'],
  };
};

const cappedTooLow: Rule = ({ app, workload }) => {
  const key = capKey(app);
  const cap = app.settings[key];
  if (!cap || !workload || cap >= workload.executorsPerRun) return undefined;
  return {
    code: 'too-few-executors',
    severity: 'warning',
    message: `A run wants ${workload.executorsPerRun} executors, and ${key} allows ${cap}.`,
    fix: `Set it to ${workload.executorsPerRun}.`,
    change: { conf: { [key]: `${workload.executorsPerRun}` } },
    about: [key],
  };
};

const pending: Rule = (evaluation) => {
  const { site, load, worker, cluster } = evaluation;
  const { pendingMem } = site.options;
  if (!pendingMem || !runs(evaluation)) return undefined;
  const { executors, workers } = pendingNeed(pendingMem, load, worker);
  return {
    code: 'too-few-executors',
    severity: 'warning',
    message: `${gb(pendingMem)} of pending memory is ${plural(executors, 'executor')} with no room.`,
    fix: `Add ${plural(workers, 'worker')}${cluster ? `, for ${cluster.workers + workers} in all` : ''}.`,
  };
};

export const SHORTFALL_RULES: Rule[] = [tooFew, cappedTooLow, pending, displaced];
