import { findSeries } from '../compute/series.js';
import { SizerError } from '../core/errors.js';
import { applicationOf, settingsOf } from '../platforms/application.js';
import { isFlag, type Options, without } from '../platforms/options.js';
import { siteOf } from '../platforms/site.js';
import { DISK_GB } from '../platforms/vms.js';
import { withoutMachine } from '../platforms/worker.js';
import { type Evaluation, evaluate } from './evaluate.js';
import { workloadOf } from './workload.js';

/** Whether the options describe a cluster that the user has, not just limits on one to find. */
export function hasPresentCluster({ machine, workerMem, yarnMem }: Options): boolean {
  return Boolean(machine ?? workerMem ?? yarnMem);
}

/**
 * What a new cluster must do: the user's options, less all that only describes the present one. A flag holds; a value
 * read from a file holds unless the search can do better.
 */
export function briefOf(options: Options): Options {
  for (const name of options.series ?? []) findSeries(name);
  if (options.workerMem && !options.workerCpus) {
    const message =
      '--worker-mem describes the worker that you have, so give --worker-cpus too. sizer chooses the memory.';
    throw new SizerError('missing-option', message, { option: 'workerCpus' });
  }
  const present = hasPresentCluster(options) ? evaluate(options) : undefined;
  const pinned = { ...options, ...pinnedApplication(options, present) };
  const workload = workloadOf(pinned, applicationOf(siteOf(pinned)));
  const read = (names: readonly (keyof Options)[]): (keyof Options)[] => names.filter((name) => !isFlag(options, name));
  const brief = without(withoutMachine(pinned), [
    ...read(['name', 'staticCluster', 'masterMachine', 'masterDiskType', 'localSsds', 'gpus', 'jobLimit']),
    ...read(options.minAllocation === present?.worker.formula?.minAllocationMb ? ['minAllocation'] : []),
    ...read(/^pd-(ssd|balanced)$/.test(options.diskType ?? '') ? [] : ['diskType']),
    ...(workload ? read(['autoscale', 'policy', 'efm', 'singleNode', 'workers', 'secondaryWorkers']) : []),
    ...(workload && present ? (['workers', 'secondaryWorkers'] as const) : []),
  ]);
  const keepsVcpus = isFlag(options, 'workerCpus') && !(workload && present);
  return { ...brief, ...(keepsVcpus && { workerCpus: options.workerCpus }), ...disksOf(options) };
}

/** The executor and driver, which on Dataproc would otherwise follow the machines. */
function pinnedApplication(options: Options, present?: Evaluation): Options {
  const settings = settingsOf(siteOf(options));
  const hasHeap = 'spark.executor.memory' in settings;
  const gpus = options.gpu && !settings['spark.executor.resource.gpu.amount'] && { executorGpus: 1 };
  if (options.platform !== 'dataproc') return { ...gpus };
  if (!hasHeap && !present) {
    const message = 'Give --executor-mem: on Dataproc the default executor follows the machine.';
    throw new SizerError('missing-option', message, { option: 'executorMem' });
  }
  const usual = hasHeap ? undefined : present?.app.executor;
  const keepsDriver =
    options.masterMachine && !isFlag(options, 'masterMachine') && !('spark.driver.memory' in settings);
  return {
    ...gpus,
    ...(usual && { executorMem: usual.heapMb }),
    ...(!('spark.executor.cores' in settings) && { executorCores: usual?.cores ?? 1 }),
    ...(keepsDriver && present && { driverMem: present.app.driver.heapMb }),
  };
}

/** Disks follow the shuffle where it is known, and else stay as they are. A master holds no shuffle data. */
function disksOf(options: Options): Options {
  const { shuffle, disk, masterDisk } = options;
  if (shuffle === undefined) return {};
  const small = (gb: number = DISK_GB.small): number => Math.min(gb, DISK_GB.small);
  return {
    disk: isFlag(options, 'disk') ? disk : shuffle ? Math.max(disk ?? 0, DISK_GB.shuffle) : small(disk),
    masterDisk: isFlag(options, 'masterDisk') ? masterDisk : small(masterDisk),
  };
}
