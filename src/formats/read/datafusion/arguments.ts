import { readSize } from '../../../core/sizes.js';
import { MAX_TYPO_EDITS, nearest } from '../../../core/suggest.js';
import { isSettingKey } from '../../../spark/conf.js';
import type { Entry } from '../field.js';
import { Layer, shown } from '../layer.js';
import type { Arguments, ArgumentsPart } from '../parts.js';

export const PROFILE_NAME = 'system.profile.name';
export const PROFILE_PREFIX = 'system.profile.properties.';
export const ENGINE_PREFIX = 'system.spark.';
export const OVERWRITE_KEY = 'app.pipeline.overwriteConfig';
export const ARGUMENT_KEY = /^(?:system\.(?:profile|resources|spark)|task\.[\w*.]{1,60}\.resources?|app\.pipeline)\./;

/** Lowest first. The files' contents do not tell their level, so their names do, and else their order. */
const LEVELS = [/system/i, /namespace/i, /app(?:lication)?(?![a-z])/i];
const RESOURCES = ['memory', 'cores', 'reserved.memory.override'] as const;
const SCOPES = ['', ...['*', 'executor', 'driver', 'client', 'workflow'].map((scope) => `task.${scope}.`)];
const KNOWN_KEYS = [
  PROFILE_NAME,
  OVERWRITE_KEY,
  ...SCOPES.flatMap((scope) => RESOURCES.map((resource) => `${scope}system.resources.${resource}`)),
];
/** A bare number under this was surely meant as GB. */
const MB_FROM = 64;

export function readArguments(entries: Entry[], file: string): ArgumentsPart {
  const macrosOnly = !entries.some(({ key }) => ARGUMENT_KEY.test(key) || nearest(key, KNOWN_KEYS, MAX_TYPO_EDITS)[0]);
  return { kind: 'arguments', place: { file }, entries, macrosOnly };
}

export function mergeArguments(parts: ArgumentsPart[]): Arguments {
  const level = ({ place }: ArgumentsPart): number => {
    const found = LEVELS.findIndex((name) => name.test(place.file.split(/[\\/]/).at(-1) ?? ''));
    return found < 0 ? LEVELS.length : found;
  };
  const entries = parts.toSorted((a, b) => level(a) - level(b)).flatMap((part) => part.entries);
  return new Map(entries.map((entry) => [entry.key, entry]));
}

export function isPositive(entry: Entry): boolean {
  return /^\+?\d{1,9}$/.test(entry.text) && Number(entry.text) > 0;
}

/** The whole MB that a value such as `16g` was meant to be. */
export function meantMb(text: string): number | undefined {
  const { mb = 0, unit } = readSize(text.replace(/,(?=\d{3})/g, '')) ?? {};
  const meant = Math.floor(!unit && mb < MB_FROM ? mb * 1024 : mb);
  return meant > 0 ? meant : undefined;
}

/** The argument that sets a resource of this scope: its own, then the wildcard's, then the bare one. */
export function resourceArgument(
  args: Arguments,
  scopes: string[],
  resource: (typeof RESOURCES)[number],
): Entry | undefined {
  if (args.size === 0) return undefined;
  const prefixes = [...scopes, '*'].map((scope) => `task.${scope}.`);
  const entry = [...prefixes, ''].map((prefix) => args.get(`${prefix}system.resources.${resource}`)).find(Boolean);
  return entry && (entry.variable || isPositive(entry)) ? entry : undefined;
}

/** The arguments that Data Fusion would pass over. */
export function ignoredArguments(args: Arguments): Layer {
  const layer = new Layer();
  for (const entry of args.values()) {
    const { key, text, place, variable } = entry;
    if (layer.misspelt(entry, KNOWN_KEYS, 'Data Fusion')) continue;
    if (key.startsWith(ENGINE_PREFIX) && isSettingKey(key.slice(ENGINE_PREFIX.length)) && !args.has(OVERWRITE_KEY)) {
      const message = `${key} counts as an argument only beside ${OVERWRITE_KEY}.`;
      const fix = "Set it in the pipeline's engine configuration: that argument would replace all of it.";
      layer.note('ignored-value', 'warning', place, message, fix);
    } else if (KNOWN_KEYS.includes(key) && key.includes('.resources.') && !variable && !isPositive(entry)) {
      const isMemory = !key.endsWith('cores');
      const mb = isMemory ? meantMb(text) : undefined;
      const wanted = `a whole number${isMemory ? ' of MB' : ''} above 0`;
      const message = `Data Fusion ignores ${key}=${shown(text)}: it takes ${wanted}.`;
      layer.note('ignored-value', 'warning', place, message, `Write ${mb ?? wanted}.`);
      if (mb) layer.repairs.push({ entry, text: String(mb) });
    }
  }
  return layer;
}
