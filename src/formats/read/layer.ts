import { SizerError } from '../../core/errors.js';
import type { Finding, Place, Severity } from '../../core/findings.js';
import { Refusal } from '../../core/options.js';
import { MAX_TYPO_EDITS, nearest } from '../../core/suggest.js';
import { type Options, sizingFields } from '../../platforms/options.js';
import { isSettingKey, SETTINGS } from '../../spark/conf.js';
import type { InputCode } from '../codes.js';
import type { Entry } from './field.js';

const SPARK_KEYS = Object.keys(SETTINGS);
const SIZING_VALUE = /^[\w.+-]{0,30}(?:[ ,]\w{1,3}\b)?/;

export interface Setting {
  /** Absent where a variable stands in its place. */
  value?: unknown;
  entry: Entry;
  /** Dataproc worked it out for this machine and image, so it does not hold for another. */
  generated?: boolean;
}

/** A slip whose correction is certain. */
interface Repair {
  entry: Entry;
  key?: string;
  /** Null removes the setting. */
  text?: string | null;
}

/** What one source sets, by option name or Spark key. A later layer beats an earlier one. */
export class Layer {
  readonly settings = new Map<string, Setting>();
  readonly findings: Finding[] = [];
  readonly repairs: Repair[] = [];

  static of(layers: (Layer | undefined)[]): Layer {
    const all = new Layer();
    for (const layer of layers) if (layer) all.add(layer);
    return all;
  }

  add({ settings, findings, repairs }: Layer): void {
    settings.forEach((setting, name) => void this.settings.set(name, setting));
    for (const finding of findings) this.findings.push(finding);
    for (const repair of repairs) this.repairs.push(repair);
  }

  get<Name extends keyof Options>(name: Name): Options[Name] {
    return this.settings.get(name)?.value as Options[Name];
  }

  /** The settings that are there, but whose value cannot be told. */
  unknown(): [name: string, entry: Entry][] {
    const found: [string, Entry][] = [];
    this.settings.forEach(({ value, entry }, name) => void (value === undefined && found.push([name, entry])));
    return found;
  }

  /** Sets an option to the entry's text, or to a value worked out from it. */
  set(name: keyof Options, entry: Entry | undefined, value: unknown = entry?.text): void {
    if (!entry) return;
    if (entry.variable) return void this.settings.set(name, { entry });
    if (typeof value === 'boolean') return void this.settings.set(name, { value, entry });
    this.settings.set(name, { value: optionIn(name, entry, value), entry });
  }

  setMb(name: keyof Options, entry: Entry | undefined): void {
    this.set(name, entry, /^\d+$/.test(entry?.text ?? '') ? `${entry?.text}m` : entry?.text);
  }

  /** Keeps sizing keys and their near misspellings. Any other property may be private. */
  setSpark(key: string, entry: Entry | undefined, text = entry?.text ?? ''): void {
    if (!entry || !(isSettingKey(key) || isNearSparkKey(key))) return;
    const value = shown(text);
    if (!entry.variable) this.settings.set(key, { value, entry });
    else if (isSettingKey(key)) this.settings.set(key, { entry });
  }

  note(code: InputCode, severity: Severity, where: Place, message: string, fix: string): void {
    this.findings.push({ code, severity, message, fix, where });
  }

  /** Reports a key that is a slip away from a known one, and says whether it is. */
  misspelt(entry: Entry, known: readonly string[], reader: string): boolean {
    const [meant] = known.includes(entry.key) ? [] : nearest(entry.key, known, MAX_TYPO_EDITS);
    if (!meant) return false;
    const message = `${reader} has no key ${entry.key}, and ignores it without a word.`;
    this.note('misspelt-key', 'warning', entry.place, message, `Write ${meant}.`);
    this.repairs.push({ entry, key: meant });
    return true;
  }
}

/** The value that an entry gives an option. */
export function optionIn<Name extends keyof Options>(
  name: Name,
  entry: Entry,
  value: unknown = entry.text,
): Options[Name] {
  const read = sizingFields[name].read(value as never);
  if (!(read instanceof Refusal)) return read as Options[Name];
  // The reason quotes the value, which may be anything.
  const reason = read.reason.replace(/, not ".*/s, '.').replace(/cannot be ".*"/s, 'cannot be this');
  throw new SizerError('unreadable-input', `${entry.key} ${reason}`, { where: entry.place });
}

function isNearSparkKey(key: string): boolean {
  return key.includes('.') && nearest(key, SPARK_KEYS, MAX_TYPO_EDITS).length > 0;
}

/** A value cut where it stops looking like a size. After a wrong separator, a password may follow. */
export function shown(text: string): string {
  const start = SIZING_VALUE.exec(text)?.[0] ?? '';
  return start === text ? text : `${start}…`;
}
