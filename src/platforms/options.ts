import * as z from 'zod/mini';
import { priceFields } from '../compute/price-options.js';
import type { Place } from '../core/findings.js';
import {
  decimal,
  field,
  gigabytes,
  listOf,
  lowerCase,
  megabytes,
  oneOf,
  type Reader,
  refuse,
  text,
  whole,
  yesOrNo,
} from '../core/options.js';
import { isRecord } from '../core/records.js';
import type { Conf } from '../spark/conf.js';
import { CALCULATORS } from '../yarn/node.js';
import type { Policy } from './autoscaling.js';

const PLATFORMS = ['datafusion', 'dataproc', 'yarn'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const LIMITS = {
  memoryMb: 2 ** 26,
  dataMb: 2 ** 34,
  cores: 10_000,
  workers: 100_000,
  tasks: 10_000_000,
  runs: 1000,
};

/** Workers of another shape than the primaries, as a cluster's description or node list gives them. */
export interface OtherWorkers {
  count: number;
  machine?: string;
  yarnMem?: number;
  yarnVcores?: number;
  spot?: boolean;
}

/** A region's quotas by metric. */
export type Quotas = Record<string, { limit: number; usage: number }>;

const MODES = ['client', 'cluster'] as const;

export const readHeap: ReturnType<typeof megabytes> = megabytes(LIMITS.memoryMb, 257);
export const readMachineMemory: ReturnType<typeof megabytes> = megabytes(LIMITS.memoryMb, 1000);
export const readCores: ReturnType<typeof whole> = whole(1, LIMITS.cores);
const version: Reader<string | number, string> = (value) =>
  lowerCase(typeof value === 'number' ? String(value) : value);

/** An object, in which null is unset, or `KEY=VALUE` texts. A refusal never shows a value: it may be a password. */
const readConf: Reader<Record<string, string | number | boolean | null> | string[], Conf> = (conf) => {
  if (!isRecord(conf) && !Array.isArray(conf)) return refuse('must be an object of Spark properties.');
  const pairs = Array.isArray(conf)
    ? conf.map((pair) => /^([^=]+)=(.*)$/s.exec(pair)?.slice(1) ?? [])
    : Object.entries(conf).filter(([, value]) => value !== undefined && value !== null);
  if (pairs.some((pair) => pair.length !== 2)) return refuse('must be KEY=VALUE, such as spark.task.cpus=2.');
  return Object.fromEntries(
    pairs.map(([key, value]) => [
      String(key)
        .trim()
        .replace(/^spark:/, ''),
      String(value),
    ]),
  );
};

/** A structure that a file reader builds, checked for the numbers that the model computes with. */
function structure<Value>(wanted: string, isValid: (value: Value) => boolean): Reader<Value, Value> {
  return (value) => (isValid(value) ? value : refuse(`must be ${wanted}.`));
}

const isCount = (value: unknown, max = LIMITS.workers): boolean =>
  Number.isInteger(value) && Number(value) >= 0 && Number(value) <= max;

/** The options of `check`, `tune` and `recommend`. src/cli/sizing-flags.ts says what each means. */
export const sizingFields = {
  name: field(text),
  platform: field(oneOf(PLATFORMS)),
  image: field(version),
  spark: field(version),
  ...priceFields,

  executorMem: field(readHeap),
  executorCores: field(readCores),
  executorGpus: field(whole(1, 16)),
  overhead: field(megabytes(LIMITS.memoryMb, 33)),
  driverMem: field(readHeap),
  driverCores: field(readCores),
  python: field(yesOrNo),
  deployMode: field(oneOf(MODES)),
  conf: field(readConf),
  streaming: field(yesOrNo),
  launchMode: field(oneOf(MODES)),
  clientMem: field(megabytes(LIMITS.memoryMb, 65)),
  clientCores: field(readCores),

  machine: field(lowerCase),
  workerCpus: field(readCores),
  workerMem: field(readMachineMemory),
  series: field(listOf(lowerCase)),
  workers: field(whole(0, LIMITS.workers)),
  secondaryWorkers: field(whole(0, LIMITS.workers)),
  spot: field(yesOrNo),
  otherWorkers: field(
    structure<OtherWorkers[]>(
      'a list of up to 100 groups, each with a count and a machine or its yarnMem',
      (groups) =>
        Array.isArray(groups) &&
        groups.length <= 100 &&
        groups.every(
          (group) =>
            isCount(group?.count) && (typeof group.machine === 'string' || isCount(group.yarnMem, LIMITS.memoryMb)),
        ),
    ),
  ),
  singleNode: field(yesOrNo),
  staticCluster: field(yesOrNo),
  disk: field(gigabytes(2 ** 20)),
  diskType: field(lowerCase),
  localSsds: field(whole(0, 32)),
  gpu: field(lowerCase),
  gpus: field(whole(1, 16)),
  masterMachine: field(lowerCase),
  masters: field(whole(1, 100)),
  masterDisk: field(gigabytes(2 ** 20)),
  masterDiskType: field(lowerCase),

  yarnMem: field(megabytes(LIMITS.memoryMb, 257)),
  yarnVcores: field(readCores),
  minAllocation: field(megabytes(LIMITS.memoryMb)),
  maxAllocation: field(megabytes(2 ** 31, 257)),
  allocationStep: field(megabytes(LIMITS.memoryMb)),
  maxVcores: field(whole(1, 2 ** 31)),
  calculator: field(oneOf(CALCULATORS)),
  amShare: field(decimal(0.001, 1)),
  jobLimit: field(whole(1, LIMITS.workers)),
  jobSize: field(megabytes(LIMITS.memoryMb, 33)),

  executors: field(whole(1, LIMITS.tasks)),
  splits: field(whole(1, LIMITS.tasks)),
  inputSize: field(megabytes(LIMITS.dataMb)),
  splitSize: field(megabytes(LIMITS.memoryMb)),
  pendingMem: field(megabytes(LIMITS.dataMb, 257)),
  concurrent: field(whole(1, LIMITS.runs)),
  shuffle: field(yesOrNo),
  autoscale: field(yesOrNo),
  policy: field<'predefined' | 'own' | Policy, 'predefined' | 'own' | Policy>((policy) =>
    isRecord(policy)
      ? structure<Policy>(
          'a policy with its worker bounds and factors',
          (p) =>
            [p.minWorkers, p.maxWorkers, p.minSecondaryWorkers, p.maxSecondaryWorkers].every((n) => isCount(n)) &&
            [p.scaleUpFactor, p.scaleUpMinWorkerFraction, p.scaleDownFactor].every((n) => n >= 0 && n <= 1),
        )(policy as Policy)
      : oneOf(['predefined', 'own'])(policy as 'predefined' | 'own'),
  ),
  maxWorkers: field(whole(2, LIMITS.workers)),
  efm: field(yesOrNo),
  hours: field(decimal(0.001, 1_000_000)),
  headroom: field(decimal(0, 50)),
  rank: field(oneOf(['price', 'speed'])),
  quota: field(structure<Quotas>('limits and usage by metric', isRecord)),

  explain: field(yesOrNo),
  /** Where each value was read, by option name or Spark key. A value with no origin is the user's own flag. */
  origins: field(structure<Record<string, Place>>('places by option name', isRecord)),
};

export const sizingSchema = z.strictObject(sizingFields);

/** Options as a caller gives them. */
export type SizingOptions = z.input<typeof sizingSchema>;
/** Options once validated: sizes in MB, disks in GB. */
export type Options = z.output<typeof sizingSchema>;

/** Whether a value came from the user's own flag, and so holds whatever else changes. */
export function isFlag(options: Options, name: keyof Options): boolean {
  return options[name] !== undefined && !options.origins?.[name];
}

export function without(options: Options, names: readonly (keyof Options)[]): Options {
  const kept: Record<string, unknown> = {};
  for (const name in options) if (!names.includes(name as keyof Options)) kept[name] = options[name as keyof Options];
  return kept;
}
