import type { Machine } from '../compute/machines.js';
import type { Recorder } from '../core/steps.js';
import type { Settings } from '../spark/conf.js';
import {
  clientAmRule,
  driverRule,
  executorRule,
  type MemoryRule,
  type Request,
  requestOf,
  SPARK_DEFAULTS,
} from '../spark/request.js';
import { DATA_FUSION, type Launcher, launchers } from './datafusion.js';
import { DATAPROC, defaultDriverMb, defaultExecutor } from './dataproc.js';
import type { Site } from './site.js';
import type { Worker } from './worker.js';

export type DeployMode = 'client' | 'cluster';

/** A container of the run that is no executor. `am` is Spark's application master, the driver in cluster mode. */
export interface Companion {
  role: Launcher['role'] | 'am';
  requestMb: number;
  cores: number;
}

export interface Application {
  deployMode: DeployMode;
  /** The Spark properties in force, flags included. */
  settings: Settings;
  executor: Request & { cores: number; gpus: number; slots: number };
  executorRule: MemoryRule;
  driver: Request & { cores: number };
  /** In the order of their start. */
  companions: Companion[];
  dynamicAllocation: boolean;
}

export function deployModeOf({ platform, options, conf }: Site): DeployMode {
  if (platform === 'datafusion') return 'cluster';
  return options.deployMode ?? conf.settings['spark.submit.deployMode'] ?? 'client';
}

/** The Spark property that each flag stands for. A flag wins, as it does in spark-submit. */
export const FLAG_KEYS = {
  executorMem: 'spark.executor.memory',
  executorCores: 'spark.executor.cores',
  executorGpus: 'spark.executor.resource.gpu.amount',
  overhead: 'spark.executor.memoryOverhead',
  driverMem: 'spark.driver.memory',
  driverCores: 'spark.driver.cores',
  python: 'spark.yarn.isPython',
  deployMode: 'spark.submit.deployMode',
} as const;

const FLAGS = Object.keys(FLAG_KEYS) as (keyof typeof FLAG_KEYS)[];

export function settingsOf({ options, conf }: Site): Settings {
  const settings: Record<string, unknown> = { ...conf.settings };
  for (const flag of FLAGS) if (options[flag] !== undefined) settings[FLAG_KEYS[flag]] = options[flag];
  return settings;
}

/** What the run asks of YARN. Each unset setting takes the platform's default, which on Dataproc follows the machines. */
export function applicationOf(site: Site, worker?: Worker, master?: Machine, record?: Recorder): Application {
  const settings = settingsOf(site);
  const usual = defaultsOf(site, worker, master);
  const deployMode = deployModeOf(site);
  const heapMb = settings['spark.executor.memory'] ?? usual.heapMb;
  record?.('Executor heap', heapMb, settings['spark.executor.memory'] === undefined ? 'the default' : 'as set');
  const rule = executorRule(settings, site.spark);
  const cores = settings['spark.executor.cores'] ?? usual.cores;
  const gpus = settings['spark.executor.resource.gpu.amount'] ?? 0;
  const driver = {
    ...requestOf(settings['spark.driver.memory'] ?? usual.driverMb, driverRule(settings)),
    cores: settings['spark.driver.cores'] ?? SPARK_DEFAULTS.cores,
  };
  const clientAm = {
    ...requestOf(settings['spark.yarn.am.memory'] ?? usual.amMb, clientAmRule(settings)),
    cores: settings['spark.yarn.am.cores'] ?? SPARK_DEFAULTS.cores,
  };
  const unmanaged = settings['spark.yarn.unmanagedAM.enabled'] ?? site.image?.unmanagedAm;
  const am = deployMode === 'cluster' ? driver : unmanaged ? undefined : clientAm;
  const fixedCount = site.platform === 'yarn' || (site.platform === 'datafusion' && site.options.streaming);
  return {
    deployMode,
    settings,
    executor: { ...requestOf(heapMb, rule, record), cores, gpus, slots: slotsOf(settings, cores, gpus) },
    executorRule: rule,
    driver,
    companions: [
      ...(site.platform === 'datafusion' ? launchers(site.options) : []),
      ...(am ? [{ role: 'am' as const, requestMb: am.requestMb, cores: am.cores }] : []),
    ],
    dynamicAllocation: settings['spark.dynamicAllocation.enabled'] ?? !fixedCount,
  };
}

/** The tasks that one executor runs at once. Spark shares a GPU among a whole number of tasks. */
function slotsOf(settings: Settings, cores: number, gpus: number): number {
  const byCores = Math.floor(cores / (settings['spark.task.cpus'] ?? 1));
  const taskGpus = settings['spark.task.resource.gpu.amount'];
  if (!taskGpus) return byCores;
  return Math.min(byCores, taskGpus < 1 ? gpus * Math.floor(1 / taskGpus) : Math.floor(gpus / taskGpus));
}

function defaultsOf(
  { platform, image }: Site,
  worker?: Worker,
  master?: Machine,
): { heapMb: number; cores: number; driverMb: number; amMb: number } {
  const { heapMb, cores, amHeapMb } = SPARK_DEFAULTS;
  if (!image) return { heapMb, cores, driverMb: heapMb, amMb: amHeapMb };
  if (platform === 'datafusion') return { heapMb: DATA_FUSION.heapMb, cores, driverMb: DATA_FUSION.heapMb, amMb: 0 };
  const executor =
    worker && Number.isFinite(worker.node.vcpus)
      ? defaultExecutor(
          worker.node.vcpus,
          worker.formula ?? { yarnMemoryMb: worker.node.memoryMb, minAllocationMb: worker.scheduler.minAllocationMb },
        )
      : { heapMb, cores };
  const amMb = image.amLikeExecutor ? executor.heapMb : DATAPROC.amHeapMb;
  return { ...executor, driverMb: master ? defaultDriverMb(master) : heapMb, amMb };
}

/** The property that bounds a run's executors. */
export function capKey({
  dynamicAllocation,
}: Application): 'spark.dynamicAllocation.maxExecutors' | 'spark.executor.instances' {
  return dynamicAllocation ? 'spark.dynamicAllocation.maxExecutors' : 'spark.executor.instances';
}

/** On a single node, what a client-mode driver of a size that the user set takes outside YARN. */
export function driverOnNodeMb(site: Site): number {
  if (!site.options.singleNode || deployModeOf(site) !== 'client') return 0;
  const settings = settingsOf(site);
  const heapMb = settings['spark.driver.memory'];
  return heapMb ? requestOf(heapMb, driverRule(settings)).requestMb : 0;
}
