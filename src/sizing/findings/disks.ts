import { findDiskRule } from '../../compute/disks.js';
import { findSeries } from '../../compute/series.js';
import { dollars, listed, percent } from '../../core/words.js';
import { DATAPROC } from '../../platforms/dataproc.js';
import type { Options } from '../../platforms/options.js';
import { bootDisk, DISK_GB } from '../../platforms/vms.js';
import { clusterReport } from '../cluster-report.js';
import type { Evaluation } from '../evaluate.js';
import type { ClusterReport } from '../report.js';
import { machinesOf } from './machines.js';
import type { Rule } from './rule.js';

const NOTABLE_DISK_SHARE = 0.1;

const illegalDisks: Rule = (evaluation) =>
  machinesOf(evaluation).map(([role, machine]) => {
    const { options, image } = evaluation.site;
    const [size, kind] =
      role === 'machine' ? (['disk', 'diskType'] as const) : (['masterDisk', 'masterDiskType'] as const);
    const disk = bootDisk(machine, options[size], options[kind]);
    const { diskTypes } = findSeries(machine.series);
    const { minGb, maxGb } = findDiskRule(disk.type);
    const leastGb = image?.formula === '2.x' ? DATAPROC.minDiskGb : minGb;
    const illegal = { code: 'illegal-disk', severity: 'error' } as const;
    if (!diskTypes.includes(disk.type)) {
      const message = `${machine.name} takes no ${disk.type} disk.`;
      return { ...illegal, message, fix: `Use ${listed(diskTypes)}.`, change: { [kind]: diskTypes[0] }, about: [kind] };
    }
    if (disk.gb >= leastGb && disk.gb <= maxGb) return undefined;
    const gb = disk.gb < leastGb ? leastGb : maxGb;
    const message = `A boot disk of ${disk.gb} GB is outside ${leastGb} to ${maxGb} GB.`;
    return { ...illegal, message, fix: `Use ${gb} GB.`, change: { [size]: gb }, about: [size] };
  });

/** Disks move no container, so the evaluation stands and only its report is made again. */
function clusterWith(evaluation: Evaluation, disks: Pick<Options, 'disk' | 'masterDisk'>): ClusterReport | undefined {
  const { site, cluster } = evaluation;
  return (
    cluster && clusterReport({ ...evaluation, site: { ...site, options: { ...site.options, ...disks } } }, cluster)
  );
}

const diskSize: Rule = (evaluation, { cluster }) => {
  const { shuffle, localSsds } = evaluation.site.options;
  const { disk, usdPerHour } = cluster ?? {};
  if (!disk || localSsds || !evaluation.site.image) return undefined;
  if (shuffle && disk.gb < DISK_GB.shuffle) {
    const change = { disk: DISK_GB.shuffle };
    const after = clusterWith(evaluation, change);
    if ((after?.disk?.writeMibps ?? 0) <= disk.writeMibps) return undefined;
    return {
      code: 'small-disk',
      severity: 'warning',
      message: `The job shuffles, and ${disk.gb} GB of ${disk.type} writes ${disk.writeMibps} MiB/s.`,
      fix: `Use ${change.disk} GB: ${after?.disk?.writeMibps} MiB/s, at ${dollars(after?.usdPerHour ?? null)} an hour for the cluster.`,
      change,
      about: ['disk'],
    };
  }
  if (shuffle || (shuffle === undefined && !evaluation.workload) || disk.gb <= DISK_GB.small || !usdPerHour)
    return undefined;
  const change = { disk: DISK_GB.small, masterDisk: DISK_GB.small };
  const saving = usdPerHour - (clusterWith(evaluation, change)?.usdPerHour ?? usdPerHour);
  const known = shuffle === false;
  return {
    code: 'large-disk',
    severity: known && saving / usdPerHour >= NOTABLE_DISK_SHARE ? 'warning' : 'note',
    message: `${known ? 'The job does not shuffle, so it' : 'If the job does not shuffle, it'} has no use for ${disk.gb} GB disks.`,
    fix: `Use ${change.disk} GB disks${known ? '' : ' (--no-shuffle)'}: ${dollars(saving)} an hour less, or ${percent(saving / usdPerHour)}.`,
    ...(known && { change }),
    about: ['disk'],
  };
};

export const DISK_RULES: Rule[] = [illegalDisks, diskSize];
