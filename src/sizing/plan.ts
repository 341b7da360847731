import { capKey, driverOnNodeMb } from '../platforms/application.js';
import { maxSize } from '../platforms/autoscaling.js';
import type { Options } from '../platforms/options.js';
import { withHeadroom } from '../platforms/worker.js';
import { HADOOP_AM_SHARE, neededShare } from '../yarn/am-share.js';
import { assured } from './capacity.js';
import { type Judging, judged, reportOn } from './check.js';
import { applicationMasters, startingQueue } from './cluster-report.js';
import { type Evaluation, evaluate } from './evaluate.js';
import type { Report } from './report.js';

/** Data Fusion's default cluster runs with this share, so Dataproc's unpublished default is no lower. */
const PROVEN_AM_SHARE = 0.23;

/** The report on a chosen cluster, with the settings that make it hold. */
export function planOf(options: Options, judging?: Judging): Report {
  const evaluation = evaluate(options);
  const cap = executorCap(evaluation);
  const amShare = safeAmShare(evaluation);
  if (!cap && !amShare && !options.explain) return judged(evaluation, judging);
  return reportOn(
    {
      ...options,
      ...(cap && { conf: { ...options.conf, [capKey(evaluation.app)]: String(cap) } }),
      ...(amShare && { amShare }),
    },
    judging,
  );
}

/** Executors are bounded where YARN would start more than there are cores, runs or a driver share the memory, or Spark needs a count. */
function executorCap({ site, app, worker, load, fit, cluster, workload }: Evaluation): number | undefined {
  const { concurrent = 1 } = site.options;
  if (!cluster) return undefined;
  if (!app.dynamicAllocation && workload) return workload.executorsPerRun;
  if (driverOnNodeMb(site) > 0)
    return Math.floor(assured(load, [{ node: withHeadroom(site, worker).node, count: 1 }]) / concurrent);
  // A cap below the workload was set for another cluster, so it is replaced.
  const isCapped = (app.settings[capKey(app)] ?? Number.POSITIVE_INFINITY) < (workload?.executorsPerRun ?? 0);
  if (app.dynamicAllocation && fit.executors <= fit.usableExecutors && concurrent === 1 && !isCapped) return undefined;
  const count = cluster.policy && !workload ? maxSize(cluster.policy) : 0;
  const executors = count ? assured(load, [{ node: worker.node, count }]) : cluster.usableExecutors;
  return Math.floor(executors / concurrent);
}

function safeAmShare(evaluation: Evaluation): number | undefined {
  const { site, worker, cluster } = evaluation;
  const { concurrent = 1, amShare } = site.options;
  const masters = applicationMasters(evaluation);
  // YARN always lets in the first application.
  if (!cluster || masters.length * concurrent < 2) return undefined;
  const { node } = withHeadroom(site, worker, site.options);
  const queue = startingQueue(evaluation, cluster);
  const needed = neededShare(
    { ...queue, groups: queue.groups.map((group) => (group.node === worker.node ? { ...group, node } : group)) },
    masters,
    concurrent,
  );
  const inForce = amShare ?? (concurrent === 1 ? PROVEN_AM_SHARE : 0);
  return needed > inForce ? Math.max(needed, HADOOP_AM_SHARE) : undefined;
}
