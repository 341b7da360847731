import * as z from 'zod/mini';
import { SizerError } from './errors.js';
import { range } from './numbers.js';
import { readSize, type Size } from './sizes.js';
import { suggestion } from './suggest.js';
import { flagOf, gb, quoted } from './words.js';

/** One option. Each kind takes text too, as flags, form fields and URLs give it. */
export type Field<Input, Output> = z.ZodMiniOptional<z.ZodMiniTransform<Output, Input>> & {
  /** For one value alone, which needs no schema. */
  read: Reader<Input, Output>;
};

const MAX_ITEMS = 1000;

export class Refusal {
  constructor(readonly reason: string) {}
}

/** Reads an option's value, or returns `refuse(why)`. */
export type Reader<Input, Output> = (value: Input) => Output | Refusal;

export function refuse(reason: string): Refusal {
  return new Refusal(reason);
}

export function field<Input, Output>(read: Reader<Input, Output>): Field<Input, Output> {
  const schema = z.transform<Input, Output>((input, context) => {
    const value = read(input);
    if (!(value instanceof Refusal)) return value;
    context.issues.push({ code: 'custom', message: value.reason, input });
    return z.NEVER;
  });
  return Object.assign(z.optional(schema), { read });
}

function numberOf(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^\s*(\d+(\.\d*)?|\.\d+)\s*$/.test(value) ? Number(value) : Number.NaN;
}

export function whole(min: number, max: number): Reader<number | string, number> {
  return (value) => {
    const number = numberOf(value);
    return Number.isInteger(number) && number >= min && number <= max
      ? number
      : refuse(`must be a whole number from ${min} to ${max}, not ${quoted(value)}.`);
  };
}

export function decimal(min: number, max: number): Reader<number | string, number> {
  return (value) => {
    const number = numberOf(value);
    return number >= min && number <= max
      ? number
      : refuse(`must be a number from ${min} to ${max}, not ${quoted(value)}.`);
  };
}

/** A size in whole MB. A bare number under `suspectBelow` was surely meant as GB. */
export function megabytes(max: number, suspectBelow = 0): Reader<Size, number> {
  return (value) => {
    const size = typeof value === 'number' || typeof value === 'string' ? readSize(value) : undefined;
    if (!size) return refuse(`must be a size such as 4096 (MB), 4g or 1.5g, not ${quoted(value)}.`);
    const { mb, unit } = size;
    if (!unit && mb > 0 && mb < suspectBelow) return refuse(`${mb} means ${mb} MB; did you mean ${mb}g?`);
    if (mb < 1 || mb > max) return refuse(`must be from 1 MB to ${gb(max)}, not ${quoted(value)}.`);
    if ((unit ?? 'm') === 'm' && !Number.isInteger(mb)) return refuse(`must be whole MB, not ${quoted(value)}.`);
    return Math.floor(mb);
  };
}

/** A disk's size: whole GB, or a size with a unit. */
export function gigabytes(max: number): Reader<Size, number> {
  return (value) => {
    const size = typeof value === 'string' ? readSize(value) : undefined;
    return whole(1, max)(size?.unit ? size.mb / 1024 : value);
  };
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): Reader<Choice, Choice> {
  return (value) =>
    choices.find((choice) => choice === String(value).trim().toLowerCase()) ??
    refuse(`cannot be ${quoted(value)}. ${suggestion(String(value), choices)}`);
}

export const yesOrNo: Reader<boolean, boolean> = (value) =>
  ['true', 'false'].includes(String(value)) ? String(value) === 'true' : refuse('must be true or false.');

export const text: Reader<string, string> = (value) =>
  typeof value === 'string' && value.trim() !== '' && value.length <= 1000
    ? value.trim()
    : refuse(`must be text of 1 to 1000 characters, not ${quoted(value)}.`);

/** A name from Google's catalogue, where case never matters. */
export const lowerCase: Reader<string, string> = (value) =>
  text(typeof value === 'string' ? value.toLowerCase() : value);

/** An array, or text with commas between the items. */
export function listOf<Input, Output>(
  readItem: Reader<Input, Output>,
  maxItems = MAX_ITEMS,
): Reader<readonly Input[] | string, Output[]> {
  return (value) => {
    const items = typeof value === 'string' ? value.split(',') : Array.isArray(value) ? value : [value];
    if (items.length === 0 || items.length > maxItems) return refuse(`must list from 1 to ${maxItems} values.`);
    const values = items.map((item) => readItem(item));
    return values.find((item) => item instanceof Refusal) ?? (values as Output[]);
  };
}

/** Like `listOf`, and an item may be a range: `2..8`, or with a step `2g..16g/2g`. */
export function rangesOf(readItem: Reader<Size, number>, usualStep = 1): Reader<readonly Size[] | Size, number[]> {
  const readRange: Reader<Size, number[]> = (item) => {
    const [from = item, to = from, step] = typeof item === 'string' && item.includes('..') ? item.split(/\.\.|\//) : [];
    const [first, last, stride] = [readItem(from), readItem(to), step === undefined ? usualStep : readSize(step)?.mb];
    if (typeof first !== 'number') return first;
    if (typeof last !== 'number') return last;
    const isSound =
      stride && Number.isInteger(stride) && stride > 0 && last >= first && (last - first) / stride < MAX_ITEMS;
    return isSound
      ? range(first, last, stride)
      : refuse(`must rise by whole steps, at most ${MAX_ITEMS}, not ${quoted(item)}.`);
  };
  return (value) => {
    const ranges = listOf(readRange)(typeof value === 'number' ? [value] : value);
    return ranges instanceof Refusal ? ranges : ranges.flat();
  };
}

/** Validates a command's options, and throws the first fault as one line that names the flag. */
export function parseOptions<Schema extends z.ZodMiniObject>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input ?? {});
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const [option, ...inner] = (issue?.path ?? []).map(String);
  if (option !== undefined) {
    const reason = issue?.code === 'custom' ? issue.message : 'is not valid.';
    throw new SizerError('invalid-option', `${[flagOf(option), ...inner].join('.')} ${reason}`, { option });
  }
  if (issue?.code !== 'unrecognized_keys') throw new SizerError('invalid-option', 'The options must be an object.');
  const [key = ''] = issue.keys;
  const message = `Unknown option ${quoted(key)}. ${suggestion(key, Object.keys(schema.shape))}`;
  throw new SizerError('invalid-option', message.trim(), { option: key });
}
