import { plural } from '../../core/words.js';
import { EFM_KEY, efmHelps } from '../../platforms/autoscaling.js';
import type { Change } from '../report.js';
import { type Cure, clusterOutcome, type Draft, fixFrom, moreWorkers, type Rule } from './rule.js';

const autoscaling: Rule = (evaluation, { cluster }) => {
  const { site, workload } = evaluation;
  const scaling = cluster?.autoscaling;
  if (!scaling) return undefined;
  const fixedSize = (): Cure =>
    fixFrom(
      [workload && moreWorkers(evaluation, workload.executors)],
      () => true,
      'Use a cluster of fixed size.',
      clusterOutcome,
    );
  const unsuited = {
    code: 'autoscaling-unsuited' as const,
    severity: 'warning' as const,
    about: ['policy', 'autoscale'],
  };
  if (site.options.streaming) {
    const message = 'A streaming run keeps a fixed number of executors, and Dataproc advises against autoscaling it.';
    return { ...unsuited, message, cure: fixedSize };
  }
  if (site.platform === 'datafusion' && scaling.policy.scaleDownFactor > 0 && !site.options.efm) {
    return {
      ...unsuited,
      message: 'The policy scales down, and a worker that leaves takes its shuffle data along.',
      fix: 'Set scaleDownFactor to 0.',
    };
  }
  const { reachedWorkers = 0, reachedExecutors = 0 } = scaling;
  if (!workload || reachedExecutors >= workload.executors || !evaluation.load.accepted) return undefined;
  return {
    code: 'autoscaling-stalls',
    severity: 'warning',
    message: `The policy stops at ${plural(reachedWorkers, 'worker')} and ${plural(reachedExecutors, 'executor')} of the ${workload.executors} wanted (inferred from Dataproc's algorithm).`,
    cure() {
      const { fix, change } = fixedSize();
      return {
        fix: site.options.maxWorkers ? fix : `${fix} Or use --policy own, which grows to that in one step.`,
        change,
      };
    },
    about: unsuited.about,
  };
};

const efm: Rule = (evaluation) => {
  const { site, cluster } = evaluation;
  if (!cluster || !site.image) return undefined;
  const { policy } = cluster;
  const secondaries = policy?.maxSecondaryWorkers ?? cluster.workers - cluster.primaries;
  const draft = (severity: Draft['severity'], message: string, fix: string, change?: Change): Draft => ({
    ...{ code: 'efm', severity, message, fix, about: ['efm'] },
    ...(change && { change }),
  });
  if (!site.options.efm) {
    const leaves = secondaries > 0 && (site.spot || (policy?.scaleDownFactor ?? 0) > 0);
    const message = 'The job shuffles, and a secondary worker that leaves takes its shuffle data along.';
    return efmHelps(site, leaves) ? draft('note', message, `Set ${EFM_KEY}=primary-worker (--efm).`) : undefined;
  }
  const off = (severity: Draft['severity'], message: string): Draft =>
    draft(severity, message, `Remove ${EFM_KEY}.`, { efm: false });
  if (site.image.formula === '1.x') return off('warning', 'EFM is supported from image 2.0 on.');
  if (site.options.streaming) return off('warning', 'EFM does not suit streaming.');
  if (secondaries === 0)
    return off('note', 'EFM protects shuffles from secondary workers leaving, and there are none.');
  if (!policy || (policy.minWorkers === policy.maxWorkers && policy.gracefulDecommissionSeconds === 0))
    return undefined;
  return draft(
    'warning',
    'With EFM a policy must fix the primaries and not decommission gracefully.',
    'Set equal minimum and maximum primaries and gracefulDecommissionTimeout: 0s, as --policy own does.',
  );
};

export const SCALING_RULES: Rule[] = [autoscaling, efm];
