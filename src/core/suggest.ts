import { distance } from 'fastest-levenshtein';
import { SizerError } from './errors.js';
import { listed, quoted } from './words.js';

const LONGEST_NAME = 200;
const SHORT_LIST = 12;
/** How far a key may be from a known one and still be its misspelling. */
export const MAX_TYPO_EDITS = 2;

/** Up to three names that a slip of the hand could have turned into this one, nearest first. */
export function nearest(typed: string, names: readonly string[], maxEdits?: number): string[] {
  const lower = typed.slice(0, LONGEST_NAME).toLowerCase();
  const isAbbreviated = (name: string): boolean => maxEdits === undefined && lower.length > 3 && name.startsWith(lower);
  const near = names
    .map((name) => ({ name, edits: distance(lower, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= (maxEdits ?? Math.max(1, lower.length / 3)) || isAbbreviated(name))
    .sort((a, b) => a.edits - b.edits);
  return near
    .filter(({ edits }) => edits <= (near[0]?.edits ?? 0) + 1)
    .slice(0, 3)
    .map(({ name }) => name);
}

/** A sentence that offers the nearest names, or else all of them if they are few. */
export function suggestion(typed: string, names: readonly string[], otherwise = ''): string {
  const near = nearest(typed, names);
  if (near.length > 0) return `Did you mean ${listed(near)}?`;
  return names.length <= SHORT_LIST ? `Use ${listed(names)}.` : otherwise;
}

export function unknownName(
  kind: string,
  typed: string,
  names: readonly string[],
  about: { option?: string; otherwise?: string } = {},
): SizerError {
  const message = `Unknown ${kind} ${quoted(typed)}. ${suggestion(typed, names, about.otherwise)}`;
  return new SizerError('unknown-name', message.trim(), about);
}
