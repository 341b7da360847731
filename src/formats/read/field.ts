import type { Place } from '../../core/findings.js';
import { isRecord } from '../../core/records.js';
import type { Document, Path } from '../document.js';

/** One value as a file spells it. */
export interface Entry {
  key: string;
  text: string;
  place: Place;
  /** The part that only a shell, Terraform or a macro could fill in. */
  variable?: string;
  /** In a document, where it stands; for one of several pairs, where their text stands. */
  path?: Path;
  isPair?: boolean;
}

const TEMPLATE = /\$\{[^\n}]{0,200}\}?|\{\{[^\n}]{0,200}\}\}/;

export function variableIn(text: string): string | undefined {
  return TEMPLATE.exec(text)?.[0];
}

export function entryOf(key: string, text: string, place: Place, path?: Path): Entry {
  return { key, text: text.trim(), place, path, variable: variableIn(text) };
}

/** An entry for a value that is worked out from a place, not spelt there. */
export function standIn(key: string, place: Place): Entry {
  return { key, text: '', place };
}

/** Splits `key=value` pairs that share one value of a file. */
export function pairsOf({ text, place, path }: Entry, separator: string): Entry[] {
  return text.split(separator).flatMap((pair) => {
    const at = pair.indexOf('=');
    const key = pair.slice(0, at).trim();
    return at < 0
      ? []
      : [{ ...entryOf(key, pair.slice(at + 1), { file: place.file, line: place.line, key }), path, isPair: true }];
  });
}

/** The name at the end of one of Google's URLs. */
export function lastSegment(entry: Entry | undefined): Entry | undefined {
  return entry && !entry.variable ? { ...entry, text: entry.text.slice(entry.text.lastIndexOf('/') + 1) } : entry;
}

/** Absent where the value is empty, or is a list or a map. */
export function textIn(value: unknown): string | undefined {
  return (value !== undefined && typeof value !== 'object' && String(value).trim()) || undefined;
}

const snakeCases = new Map<string, string>();

function snakeCase(name: string): string {
  const spelt = snakeCases.get(name) ?? name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  snakeCases.set(name, spelt);
  return spelt;
}

/** A path from its end, which is cheaper to extend than a list. */
interface Trail {
  key: string | number;
  above?: Trail;
}

function pathOf(trail: Trail | undefined): (string | number)[] {
  const path = [];
  for (let step = trail; step; step = step.above) path.unshift(step.key);
  return path;
}

/** A place whose line is sought only when it is read: most places are never shown. */
class LazyPlace implements Place {
  static readonly #line = {
    enumerable: true,
    get(this: LazyPlace): number {
      return this.#lineOf(pathOf(this.#trail));
    },
  };

  declare file: string;
  declare key?: string;
  readonly #lineOf: Document['lineOf'];
  readonly #trail?: Trail;

  constructor(file: string, lineOf: Document['lineOf'], trail?: Trail, key?: string) {
    this.#lineOf = lineOf;
    this.#trail = trail;
    this.file = file;
    Object.defineProperty(this, 'line', LazyPlace.#line);
    if (key) this.key = key;
  }

  moved(from: Document['lineOf'], file: string, lineOf: Document['lineOf']): Place {
    return this.#lineOf === from ? new LazyPlace(file, lineOf, this.#trail, this.key) : this;
  }
}

/** A value in a document, which knows its place. Asking for what is not there gives an empty field. */
export class Field {
  constructor(
    readonly value: unknown,
    readonly file: string,
    private readonly lineOf: Document['lineOf'],
    private readonly trail?: Trail,
  ) {}

  get path(): Path {
    return pathOf(this.trail);
  }

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get text(): string | undefined {
    return textIn(this.value);
  }

  get keys(): string[] {
    return isRecord(this.value) ? Object.keys(this.value) : [];
  }

  get(key: string | number): Field {
    const { value } = this;
    const held = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
    return new Field(held ? Reflect.get(value, key) : undefined, this.file, this.lineOf, { key, above: this.trail });
  }

  /** A list's items. A lone map is a list of one, as XML and HCL have it. */
  items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.get(index)) : this.keys.length ? [this] : [];
  }

  /** The first of these names that is there, in camelCase or in Terraform's spelling, where a block is a list of one. */
  block(...names: string[]): Field {
    for (const name of names) {
      const own = this.get(name);
      const found = own.exists ? own : this.get(snakeCase(name));
      if (found.exists) return Array.isArray(found.value) ? found.get(0) : found;
    }
    return this.get(names[0] ?? '');
  }

  place(key?: string): Place {
    return new LazyPlace(this.file, this.lineOf, this.trail, key);
  }

  entry(key = String(this.trail?.key)): Entry | undefined {
    const { text } = this;
    return text === undefined ? undefined : entryOf(key, text, this.place(key), this.path);
  }

  entries(): Entry[] {
    return this.keys.flatMap((key) => this.get(key).entry() ?? []);
  }

  /** This field with a part of its value, so that the rest can be freed. A `lineOf` of its own marks its places. */
  cutTo(value: unknown): Field {
    const { lineOf } = this;
    return new Field(value, this.file, (path) => lineOf(path), this.trail);
  }

  /** A place under another cut field, as the same place under this one. Any other place stays. */
  moved(place: Place, from: Field): Place {
    return place instanceof LazyPlace ? place.moved(from.lineOf, this.file, this.lineOf) : place;
  }

  /** A document that this field holds as text. */
  holding(value: unknown): Field {
    const { lineOf, path } = this;
    return new Field(value, this.file, () => lineOf(path), this.trail);
  }
}
