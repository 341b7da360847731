import { findMachine } from '../../compute/machines.js';
import type { Place } from '../../core/findings.js';
import { flagOf } from '../../core/words.js';
import { FLAG_KEYS } from '../../platforms/application.js';
import { EFM_KEY } from '../../platforms/autoscaling.js';
import type { Options } from '../../platforms/options.js';
import { isSizeKey, type SettingKey, sparkSizeMb } from '../../spark/conf.js';
import { CALCULATOR_CLASSES } from '../../yarn/node.js';
import type { Path } from '../document.js';
import type { Combined } from '../read/combine.js';
import { ENGINE_PREFIX } from '../read/datafusion/arguments.js';
import { PREDEFINED_KEY, SET_BY_PIPELINE } from '../read/datafusion/profile.js';
import type { Entry } from '../read/field.js';
import { type Part, partsOf } from '../read/parts.js';
import { YARN_KEYS } from '../read/yarn/properties.js';

/** One setting to change, add or remove. */
export interface Edit {
  /** Absent where no file holds the setting, so that the user must apply it. */
  place?: Place;
  /** What is there now. */
  entry?: Entry;
  key: string;
  /** Null removes the setting. */
  text: string | null;
  /** Where a new setting goes. */
  into?:
    | { form: 'map' | 'profile' | 'profile-pair'; path: Path }
    | { form: 'lines' | 'submit' | 'properties' | 'flag' | 'block' };
  /** Set where editing the file would change nothing that runs. */
  readOnly?: boolean;
}

/** Each option's key in a profile, and its flag in gcloud. */
const CLUSTER_KEYS: Partial<Record<keyof Options, [profile: string, gcloud: string]>> = {
  machine: ['worker', '--worker-machine-type'],
  masterMachine: ['master', '--master-machine-type'],
  workers: ['workerNumNodes', '--num-workers'],
  secondaryWorkers: ['secondaryWorkerNumNodes', '--num-secondary-workers'],
  masters: ['masterNumNodes', '--num-masters'],
  disk: ['workerDiskGB', '--worker-boot-disk-size'],
  diskType: ['workerDiskType', '--worker-boot-disk-type'],
  masterDisk: ['masterDiskGB', '--master-boot-disk-size'],
  masterDiskType: ['masterDiskType', '--master-boot-disk-type'],
  image: ['imageVersion', '--image-version'],
};

/** The edits that turn what the files say into these options. */
export function editsFor(combined: Combined, after: Options, parts: Part[]): Edit[] {
  const before = combined.subject.options;
  const [was, now] = [sparkOf(before), sparkOf(after)];
  const spark = [...new Set([...Object.keys(was), ...Object.keys(now)])]
    .filter((key) => !isSame(key, was[key], now[key]))
    .map((key) => sparkEdit(combined, parts, key, now[key] ?? null, was[key]));
  const names = [
    ...Object.keys(CLUSTER_KEYS),
    ...Object.keys(YARN_KEYS),
    'efm',
    'policy',
    'clientMem',
  ] as (keyof Options)[];
  const cluster = names
    .filter((name) => before[name] !== after[name])
    .flatMap((name) => clusterEdits(combined, name, after[name]));
  return [...spark, ...cluster].filter(({ entry, text }) => entry?.text !== text && (entry || text !== null));
}

function isSame(key: string, was?: string, now?: string): boolean {
  return (
    was === now ||
    (/emory/.test(key) && /[a-z]$/i.test(was ?? '') && sparkSizeMb(was ?? '') === (sparkSizeMb(now ?? '') ?? -1))
  );
}

/** The Spark properties with the options that stand for some of them. An overhead stays under the key that it had. */
function sparkOf(options: Options): Record<string, string> {
  const conf = { ...options.conf };
  for (const [name, usual] of Object.entries(FLAG_KEYS)) {
    const value = options[name as keyof typeof FLAG_KEYS];
    const old = usual.replace('spark.', 'spark.yarn.');
    const key = (old in conf && !(usual in conf) ? old : usual) as SettingKey;
    if (value !== undefined) conf[key] = `${value}${isSizeKey(key) ? 'm' : ''}`;
  }
  return conf;
}

function byHand(key: string, text: string | null, was?: unknown): Edit {
  return { key, text, entry: was === undefined ? undefined : { key, text: String(was), place: { file: '' } } };
}

function replacing(entry: Entry, text: string | null): Edit {
  const isWholeMb = /memoryMB$|\.resources\.(reserved\.)?memory/.test(entry.key);
  return { place: entry.place, entry, key: entry.key, text: text && isWholeMb ? text.replace(/m$/, '') : text };
}

/** A Spark property changes where the application sets it. Only with no application does it go to the cluster. */
function sparkEdit(combined: Combined, parts: Part[], key: string, text: string | null, was?: string): Edit {
  const { app, profile, cluster, layer, args, subject } = combined;
  const entry = layer().settings.get(key)?.entry;
  if (was !== undefined && !entry) return byHand(key, text, was);
  const isIn = (part?: Part): boolean => entry?.place.file === part?.place.file && entry?.key !== 'stages';
  const [defaults] = partsOf(parts, 'defaults');
  if (entry && args.get(entry.key) === entry) return argumentEdit(entry, key, text);
  const isLogged = partsOf(parts, 'log').some((log) => log.layer.settings.get(key)?.entry === entry);
  const holder = app ?? defaults;
  if (entry && !isLogged && (isIn(holder) || text === null)) return replacing(entry, text);
  const added = (part: Part, name: string, into: Edit['into']): Edit => ({ place: part.place, key: name, text, into });
  if (app?.kind === 'pipeline') {
    return added(app, ENGINE_PREFIX + key, { form: 'map', path: [...app.path, 'properties'] });
  }
  if (holder?.kind === 'job' || holder?.kind === 'defaults') {
    const command = holder.platform === 'dataproc' ? 'properties' : 'submit';
    // A command has a line; a file of settings has none.
    return added(holder, key, { form: holder.place.line ? command : 'lines' });
  }
  const isCluster = subject.options.platform !== 'datafusion' || !SET_BY_PIPELINE.test(`spark:${key}`);
  const isEditable = (profile && !profile.existing) || (cluster && !cluster.recorded && cluster.platform !== 'yarn');
  return isCluster && isEditable && !isLogged
    ? propertyEdit(combined, `spark:${key}`, text, entry)
    : byHand(key, text, was);
}

function argumentEdit(entry: Entry, key: string, text: string | null): Edit {
  if (/^(task\.(executor|driver)|system\.spark)\./.test(entry.key)) return replacing(entry, text);
  // An argument with no scope sizes the driver too, so a scoped one is added beside it.
  const scoped = entry.key.replace(/^(task\.\*\.)?/, `task.${/driver/.test(key) ? 'driver' : 'executor'}.`);
  const into: Edit['into'] = entry.path ? { form: 'map', path: [] } : { form: 'lines' };
  return { ...replacing({ ...entry, key: scoped }, text), entry: undefined, into };
}

function propertyEdit({ profile, cluster }: Combined, key: string, text: string | null, entry?: Entry): Edit {
  const readOnly = cluster?.recorded;
  if (entry) return { ...replacing(entry, text), readOnly };
  if (cluster)
    return { place: cluster.place, key, text, readOnly, into: { form: cluster.command ? 'properties' : 'block' } };
  return profile
    ? { place: profile.place, key, text, into: { form: 'profile-pair', path: profile.path } }
    : byHand(key, text);
}

function clusterEdits(combined: Combined, name: keyof Options, value: unknown): Edit[] {
  const { profile, cluster, layer, subject, args } = combined;
  const setting = layer().settings.get(name);
  const was = subject.options[name];
  const text = value === undefined || value === false ? null : String(value);
  if (setting?.generated && text === null) return [];
  if (was !== undefined && !setting) return [byHand(flagOf(name), text, was)];
  if (name === 'efm') return [propertyEdit(combined, EFM_KEY, text && 'primary-worker', setting?.entry)];
  if (name in YARN_KEYS) return [yarnEdit(combined, name as keyof typeof YARN_KEYS, text)];
  const single = subject.options.singleNode;
  const [profileKey, flag] = CLUSTER_KEYS[name]?.map((key) => (single ? key.replace('worker', 'master') : key)) ?? [];
  if (profile && !profile.existing && (profileKey || name === 'policy')) {
    const keys = profile.keysWith(args);
    const values =
      name === 'policy'
        ? { [PREDEFINED_KEY]: 'false', autoScalingPolicy: null }
        : profileValues(profileKey ?? '', text);
    return Object.entries(values).map(([key, spelt]): Edit => {
      const entry = keys.get(key);
      return entry
        ? replacing(entry, spelt)
        : { place: profile.place, key, text: spelt, into: { form: 'profile', path: profile.path } };
    });
  }
  const entry = name === 'policy' ? cluster?.policy : setting?.entry;
  if (entry?.text && (cluster || name === 'clientMem'))
    return [{ ...replacing(entry, text), readOnly: cluster?.recorded }];
  if (cluster?.command && flag) return [{ place: cluster.place, key: flag, text, into: { form: 'flag' } }];
  return [byHand(flagOf(name), text, name === 'policy' ? undefined : was)];
}

function yarnEdit(combined: Combined, name: keyof typeof YARN_KEYS, text: string | null): Edit {
  const { options } = combined.subject;
  const key = YARN_KEYS[name];
  const spelt = name === 'calculator' ? CALCULATOR_CLASSES[text as keyof typeof CALCULATOR_CLASSES] : text;
  const source = combined.layer().settings.get(name)?.entry;
  // The value may come from elsewhere than this key, such as a list of nodes or Hadoop's defaults.
  const entry = source?.key.endsWith(key) && source.place.line ? source : undefined;
  if (options.platform === 'yarn') return entry ? replacing(entry, spelt) : byHand(key, spelt, options[name]);
  return propertyEdit(combined, `${key.includes('.capacity.') ? 'capacity-scheduler' : 'yarn'}:${key}`, spelt, entry);
}

function profileValues(key: string, text: string | null): Record<string, string | null> {
  if (!text || (key !== 'worker' && key !== 'master')) return { [key]: text };
  const { series, vcpus, memoryMb } = findMachine(text);
  return { [`${key}MachineType`]: series, [`${key}CPUs`]: String(vcpus), [`${key}MemoryMB`]: String(memoryMb) };
}
