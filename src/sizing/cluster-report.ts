import { diskThroughput } from '../compute/disks.js';
import { unitRates } from '../compute/prices.js';
import { sum, sumKnown, times } from '../core/numbers.js';
import { capKey } from '../platforms/application.js';
import { maxSize, minSize, type Policy, PREDEFINED_POLICY } from '../platforms/autoscaling.js';
import { jobLimit } from '../platforms/master.js';
import { costOf, feePerVcpu, nodePrice, pricingOf, quotaOf, totalOf, type Vms } from '../platforms/vms.js';
import { neededShare, type Queue } from '../yarn/am-share.js';
import type { Container } from '../yarn/node.js';
import { isExact } from '../yarn/placement.js';
import { assured } from './capacity.js';
import type { ClusterFit, Evaluation } from './evaluate.js';
import { atLargest, masterVms, wholeFleet, workerFleet } from './fleet.js';
import type { AutoscalingReport, ClusterReport, DiskReport } from './report.js';

export function clusterReport(evaluation: Evaluation, cluster: ClusterFit): ClusterReport {
  const { site, worker, master, app, load } = evaluation;
  const { singleNode = false, efm = false, hours, localSsds, concurrent = 1 } = site.options;
  const workers = workerFleet(site, worker, cluster);
  const fleet = wholeFleet(site, worker, master, cluster);
  const largestFleet = cluster.policy ? wholeFleet(site, worker, master, atLargest(cluster)) : fleet;
  const cost = fleet && costOf(site, fleet);
  const usdPerHour = cost ? totalOf(cost) : null;
  const workersUsd = workers
    ? sumKnown(workers.map((vms) => (vms.count ? times(nodePrice(site, vms), vms.count) : 0)))
    : null;
  const vcpus = sum(cluster.groups, ({ node, count }) => count * node.vcpus);
  // Executors past the usable ones keep cores busy too, unless a cap stops them.
  const cap = (app.settings[capKey(app)] ?? Number.POSITIVE_INFINITY) * concurrent;
  const running = Math.max(cluster.usableExecutors, Math.min(cluster.executors, cap));
  const idleCores = Number.isFinite(vcpus) ? Math.max(0, vcpus - running * app.executor.cores) : null;
  const masters = applicationMasters(evaluation);
  const ownMaster = master && (singleNode ? workers?.[0] : masterVms(site, master));
  const autoscaling = cluster.policy && autoscalingReport(evaluation, cluster.policy, largestFleet);
  return {
    workers: cluster.workers,
    primaryWorkers: cluster.primaries,
    secondaryWorkers: cluster.workers - cluster.primaries,
    ...(cluster.others.length > 0 && { otherWorkers: sum(cluster.others, ({ count }) => count) }),
    singleNode,
    spot: site.spot,
    executors: cluster.executors,
    usableExecutors: cluster.usableExecutors,
    executorsAtBest: cluster.executorsAtBest,
    usableExecutorsAtBest: cluster.usableAtBest,
    placement: isExact(load.tenants) ? 'exact' : 'bounded',
    slots: cluster.usableExecutors * app.executor.slots,
    idleCores,
    ...(site.platform === 'datafusion' &&
      Number.isFinite(vcpus) &&
      (!autoscaling || autoscaling.predefined) && {
        totalCores: autoscaling ? `Up to ${autoscaling.maxWorkers * worker.node.vcpus}` : `${vcpus}`,
      }),
    ...(ownMaster && {
      master: {
        machine: ownMaster.machine.name,
        vcpus: ownMaster.machine.vcpus,
        memoryMb: ownMaster.machine.memoryMb,
        count: ownMaster.count,
        disk: diskReport(ownMaster),
        jobLimit: jobLimit(site, ownMaster.machine),
      },
    }),
    ...(workers?.[0] && { disk: diskReport(workers[0]) }),
    ...(localSsds && { localSsds }),
    ...(masters.length > 0 && { amShareNeeded: neededShare(startingQueue(evaluation, cluster), masters, concurrent) }),
    ...(autoscaling && { autoscaling }),
    efm,
    usdPerHour,
    ...(cost && { cost }),
    ...(hours && { hours, usdTotal: times(usdPerHour, hours) }),
    usdPerExecutorHour: cluster.usableExecutors > 0 ? times(workersUsd, 1 / cluster.usableExecutors) : null,
    wastedUsdPerHour: workers ? wastedUsd(evaluation, cluster, workers, idleCores ?? 0) : null,
    ...(largestFleet && { quota: quotaOf(site, largestFleet) }),
  };
}

function diskReport({ disk, machine }: Vms): DiskReport {
  return { ...disk, ...diskThroughput(disk, machine) };
}

/** The containers that count against the queue's share for application masters. */
export function applicationMasters({ site, worker, load }: Evaluation): Container[] {
  const masters = load.tenants.filter(({ role }) => role === 'am' || role === 'twill-am');
  if (masters.length > 0 || (site.options.concurrent ?? 1) === 1) return masters;
  // A master that runs outside YARN is still charged the smallest container. That matters from the second run on.
  return [{ containerMb: worker.scheduler.minAllocationMb, cores: 1 }];
}

/** The cluster before any autoscaling, when the application masters must be let in. */
export function startingQueue({ worker }: Evaluation, { groups, policy }: ClusterFit): Queue {
  const { node, scheduler } = worker;
  return { scheduler, groups: policy ? [{ node, count: Math.max(1, minSize(policy)) }] : groups };
}

/** Idle cores, and memory that no process asked for, at the workers' average rates. */
function wastedUsd(
  { site, app, load }: Evaluation,
  cluster: ClusterFit,
  workers: Vms[],
  idleCores: number,
): number | null {
  const requestedMb = cluster.executors * app.executor.requestMb + sum(load.tenants, (t) => t.count * t.requestMb);
  const idleGb = Math.max(0, sum(cluster.groups, ({ node, count }) => count * node.memoryMb) - requestedMb) / 1024;
  const shares = workers.map(({ machine, count, spot }) => {
    if (count === 0) return 0;
    const rates = unitRates(machine, site.prices, pricingOf(site, spot));
    return rates && ((idleCores * (rates.vcpu + feePerVcpu(site)) + idleGb * rates.gb) * count) / cluster.workers;
  });
  return sumKnown(shares);
}

function autoscalingReport(
  { site, worker, load, cluster }: Evaluation,
  policy: Policy,
  largest?: Vms[],
): AutoscalingReport {
  const reached = cluster?.reached;
  return {
    policy,
    predefined: policy.id === PREDEFINED_POLICY.id,
    minWorkers: minSize(policy),
    maxWorkers: maxSize(policy),
    maxUsdPerHour: largest ? totalOf(costOf(site, largest)) : null,
    ...(reached !== undefined && {
      reachedWorkers: reached,
      reachedExecutors: assured(load, [{ node: worker.node, count: reached }]),
    }),
  };
}
