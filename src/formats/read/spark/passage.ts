import type { Place } from '../../../core/findings.js';
import { readSize } from '../../../core/sizes.js';

/** How far a message may run, wrapped and indented. */
export const WINDOW = 1200;
const NUMBER = String.raw`(\d{1,15}(?:,\d{3}){0,3}(?:\n\d{1,9}(?= ?[MG]B|[),+>]))?(?:\.\d{1,3})?)`;
const TOKENS: Readonly<Record<string, string>> = {
  '#': NUMBER,
  '~': String.raw`(\d{1,9}(?:[.,]\d{1,3})?\s{0,20}[KMGT]i?B)`,
  '…': '[^]{0,200}?',
};
/** Anything but a word. A copy from a web page may spell its brackets as entities. */
const BETWEEN_WORDS = String.raw`(?:&#?\w{2,4};|[^a-z0-9]){0,40}`;
const phrases = new Map<string, RegExp>();

/** Matches words however they were wrapped, spaced or quoted. `#` is a number, `~` a size and `…` a gap. */
export function phrase(words: string): RegExp {
  const source = (): string =>
    words
      .split(' ')
      .map((word) => TOKENS[word] ?? [...word].join('\\n?'))
      .join(BETWEEN_WORDS);
  if (!phrases.has(words)) phrases.set(words, new RegExp(source(), 'gi'));
  return Object.assign(phrases.get(words) as RegExp, { lastIndex: 0 });
}

/** Up to this length, compiling a phrase takes longer than looking for its words. */
const SHORT_TEXT = 2 ** 17;

/** A quick test of whether a phrase can be in the text. */
export function sieveOf(text: string): (words: string) => boolean {
  if (text.length > SHORT_TEXT) return () => true;
  const unwrapped = text.replaceAll('\n', '').toLowerCase();
  return (words) => words.split(' ').every((word) => word in TOKENS || unwrapped.includes(word.toLowerCase()));
}

/** The text from where a message starts. */
export class Passage {
  constructor(
    readonly text: string,
    readonly before: string,
    readonly place: Place,
  ) {}

  /** The numbers of a phrase, with sizes in MB. */
  numbers(words: string): (number | undefined)[] {
    const match = phrase(words).exec(this.text);
    return match?.slice(1).map((text) => readSize(text.replace(/\s|,(?=\d{3})/g, '').replace(',', '.'))?.mb) ?? [];
  }
}
