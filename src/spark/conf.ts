import type { SparkVersion } from './version.js';

/** Spark properties as the user wrote them. */
export type Conf = Record<string, string>;

const BYTES_PER_UNIT: Readonly<Record<string, number>> = {
  b: 1,
  k: 2 ** 10,
  m: 2 ** 20,
  g: 2 ** 30,
  t: 2 ** 40,
  p: 2 ** 50,
};

/** Spark's own size grammar, truncated to MB. */
export function sparkSizeMb(text: string, bareUnit: 'b' | 'm' = 'm'): number | undefined {
  const [, digits, unit = bareUnit] = /^(\d+)(b|[kmgtp]b?)?$/.exec(text.trim().toLowerCase()) ?? [];
  const bytes = Number(digits) * (BYTES_PER_UNIT[unit.charAt(0)] ?? 1);
  return bytes < 2 ** 63 ? Math.floor(bytes / 2 ** 20) : undefined;
}

function numberFrom(min: number, pattern: RegExp): (text: string) => number | undefined {
  return (text) => (pattern.test(text) && Number(text) >= min && Number(text) < 2 ** 31 ? Number(text) : undefined);
}

/** How each kind of value is read, and what to write instead of one that Spark refuses. */
export const KINDS = {
  size: { read: (text: string) => sparkSizeMb(text), wants: 'a whole number with a unit, such as 1536m' },
  bytes: { read: (text: string) => sparkSizeMb(text, 'b'), wants: 'a whole number with a unit, such as 1536m' },
  positive: { read: numberFrom(1, /^\+?\d+$/), wants: 'a whole number from 1' },
  count: { read: numberFrom(0, /^\+?\d+$/), wants: 'a whole number' },
  factor: { read: numberFrom(Number.MIN_VALUE, /^(\d+(\.\d*)?|\.\d+)(e-?\d+)?$/i), wants: 'a number above 0' },
  switch: {
    read: (text: string) => (/^(true|false)$/i.test(text) ? /^t/i.test(text) : undefined),
    wants: 'true or false',
  },
  mode: {
    read: (text: string) => (['client', 'cluster'] as const).find((mode) => mode === text),
    wants: 'client or cluster',
  },
};

/** Every property that bears on size, with the first release that honours it on YARN. */
export const SETTINGS = {
  'spark.executor.memory': { kind: 'size' },
  'spark.executor.cores': { kind: 'positive' },
  'spark.executor.instances': { kind: 'count' },
  'spark.executor.memoryOverhead': { kind: 'size', since: '2.3' },
  'spark.yarn.executor.memoryOverhead': { kind: 'size' },
  'spark.executor.memoryOverheadFactor': { kind: 'factor', since: '3.3' },
  'spark.executor.minMemoryOverhead': { kind: 'size', since: '4.0' },
  'spark.executor.pyspark.memory': { kind: 'size', since: '2.4' },
  'spark.executor.resource.gpu.amount': { kind: 'count', since: '3.0' },
  'spark.task.resource.gpu.amount': { kind: 'factor', since: '3.0' },
  'spark.task.cpus': { kind: 'positive' },
  'spark.memory.offHeap.enabled': { kind: 'switch' },
  'spark.memory.offHeap.size': { kind: 'bytes' },
  'spark.driver.memory': { kind: 'size' },
  'spark.driver.cores': { kind: 'positive' },
  'spark.driver.memoryOverhead': { kind: 'size', since: '2.3' },
  'spark.yarn.driver.memoryOverhead': { kind: 'size' },
  'spark.driver.memoryOverheadFactor': { kind: 'factor', since: '3.3' },
  'spark.driver.minMemoryOverhead': { kind: 'size', since: '4.0' },
  'spark.yarn.am.memory': { kind: 'size' },
  'spark.yarn.am.memoryOverhead': { kind: 'size' },
  'spark.yarn.am.cores': { kind: 'positive' },
  'spark.yarn.unmanagedAM.enabled': { kind: 'switch', since: '3.0' },
  'spark.yarn.isPython': { kind: 'switch' },
  'spark.submit.deployMode': { kind: 'mode' },
  'spark.dynamicAllocation.enabled': { kind: 'switch' },
  'spark.dynamicAllocation.minExecutors': { kind: 'count' },
  'spark.dynamicAllocation.maxExecutors': { kind: 'positive' },
} as const satisfies Record<string, { kind: keyof typeof KINDS; since?: string }>;

export type SettingKey = keyof typeof SETTINGS;

/** The values that this Spark would use, sizes in MB. */
export type Settings = {
  [Key in SettingKey]?: NonNullable<ReturnType<(typeof KINDS)[(typeof SETTINGS)[Key]['kind']]['read']>>;
};

export interface ReadConf {
  settings: Settings;
  /** Keys whose value Spark cannot parse. */
  refused: SettingKey[];
  /** Keys that this version does not know yet. */
  tooNew: { key: SettingKey; since: string }[];
}

export function isSettingKey(key: string): key is SettingKey {
  return Object.hasOwn(SETTINGS, key);
}

export function readConf(conf: Conf, version: SparkVersion): ReadConf {
  const read: ReadConf = { settings: {}, refused: [], tooNew: [] };
  for (const key in conf) {
    if (!isSettingKey(key)) continue;
    const setting = SETTINGS[key];
    const value = KINDS[setting.kind].read((conf[key] as string).trim());
    if ('since' in setting && !version.atLeast(setting.since)) read.tooNew.push({ key, since: setting.since });
    else if (value === undefined) read.refused.push(key);
    else Reflect.set(read.settings, key, value);
  }
  return read;
}

export function isSizeKey(key: SettingKey): boolean {
  return ['size', 'bytes'].includes(SETTINGS[key].kind);
}
