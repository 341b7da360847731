import { SizerError } from '../core/errors.js';
import { LIMITS, type Options, without } from '../platforms/options.js';
import { hasPresentCluster } from './brief.js';
import { pendingNeed, workersFor } from './capacity.js';
import { RULES, reportOn } from './check.js';
import { evaluate, MIN_WORKERS } from './evaluate.js';
import { SHORTFALL_RULES } from './findings/shortfall.js';
import { planOf } from './plan.js';
import { compared, type Recommendation } from './recommendation.js';

/** Keeps the user's machine and finds the number of workers: for pending memory, and on plain YARN, which has no catalogue. */
export function grow(options: Options): Recommendation {
  if (!hasPresentCluster(options) && options.platform === 'yarn') {
    const message =
      'On plain YARN sizer cannot choose a machine. Give --yarn-mem and --executors to count workers, or use sizer tune.';
    throw new SizerError('missing-option', message, { option: 'yarnMem' });
  }
  const { load, worker, cluster, workload } = evaluate(options);
  const present = reportOn(options);
  const { pendingMem } = options;
  if (!pendingMem && !workload) {
    const message =
      'On plain YARN, recommend counts workers: give --executors, --splits or --pending-mem, or use sizer tune.';
    throw new SizerError('missing-option', message, { option: 'executors' });
  }
  const errors = present.findings.filter(
    ({ code, severity }) => severity === 'error' && code !== 'no-room' && code !== 'am-share',
  );
  if (errors.length > 0 || !load.accepted) return { plans: [], findings: errors, present };
  const pending = pendingMem ? pendingNeed(pendingMem, load, worker) : undefined;
  const before = cluster?.workers ?? 0;
  const total = pending ? before + pending.workers : workersFor(workload?.executors ?? 1, load, worker);
  if (!total || total > LIMITS.workers) {
    const message = `This takes more than ${LIMITS.workers} such workers.`;
    return {
      plans: [],
      findings: [{ code: 'nothing-fits', severity: 'error', message, fix: 'Take larger workers.' }],
      present,
    };
  }
  const workers = Math.max(worker.formula ? MIN_WORKERS : 1, total - (before - (cluster?.primaries ?? 0)));
  const grown = {
    ...without(options, ['singleNode', 'autoscale', 'policy']),
    ...(worker.machine && options.singleNode && { machine: worker.machine.name }),
    workers,
  };
  // A cluster that only grows keeps its settings.
  const plan = pending
    ? reportOn(grown, { rules: RULES.filter((rule) => !SHORTFALL_RULES.includes(rule)) })
    : planOf(grown);
  const added = { addedWorkers: total - before, ...(pending && { pendingExecutors: pending.executors }) };
  return { plans: [plan], findings: [], ...(cluster && compared(present, plan)), ...added };
}
