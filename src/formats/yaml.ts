import {
  CORE_SCHEMA,
  constructFromEvents,
  defineMappingTag,
  defineScalarTag,
  defineSequenceTag,
  EVENT_ID,
  type Event,
  floatCoreTag,
  getScalarValue,
  intCoreTag,
  legacyMapTag,
  mergeTag,
  NOT_RESOLVED,
  parseEvents,
  type ScalarTagDefinition,
  seqTag,
  strTag,
  YAMLException,
} from 'js-yaml';
import { SizerError } from '../core/errors.js';
import { sum } from '../core/numbers.js';
import { type Document, limitDepth, MAX_DEPTH, tooDeep } from './document.js';
import { LineTree } from './line-tree.js';
import { lineFinder } from './lines.js';

const MAX_MB = 16;
/** The values that aliases may add to a file. */
const MAX_ALIASED = 1_000_000;

/** The library's own messages quote the input, which may hold a password. */
const CAUSES: readonly [RegExp, string][] = [
  [/^tab characters/, 'a tab is used to indent'],
  [/^bad indentation/, 'the indentation is wrong, or a value with a colon or a special first character needs quotes'],
  [/^deficient indentation|^unexpected end/, 'a quote or a bracket never closes, or the indentation is wrong'],
  [/^can not read a block|^expected ':'/, 'a key has no colon'],
  [/^missed comma/, 'a comma is missing'],
  [/^unknown escape|^expected hexadecimal/, 'a backslash in double quotes must be doubled'],
  [/^unidentified alias/, 'an alias has no anchor'],
  [/merge/, 'an alias cannot be merged'],
  [/non-printable|JSON character/, 'it holds a control character'],
];

const RUNS_ON = /^bad indentation|^can not read a block|^expected ':'|^end of the stream/;
const NO_COLON = /^\s*\w(?!.*:(?:\s|$))/;

/** A number that would lose its spelling, such as 2.10 or 2.0, stays text. */
function spelt(tag: ScalarTagDefinition<number>): ScalarTagDefinition {
  return {
    ...tag,
    resolve(source, isExplicit, name) {
      const value = tag.resolve(source, isExplicit, name);
      return value === NOT_RESOLVED || String(value) === source ? value : source;
    },
  };
}

/** A tag that a tool of the user's gives a meaning to is passed over. A `{{ template }}` has a map for a key. */
const SCHEMA = CORE_SCHEMA.withTags(
  mergeTag,
  legacyMapTag,
  spelt(intCoreTag),
  spelt(floatCoreTag),
  defineScalarTag('', { ...strTag, matchByTagPrefix: true }),
  defineSequenceTag('', { ...seqTag, matchByTagPrefix: true }),
  defineMappingTag('', { ...legacyMapTag, matchByTagPrefix: true }),
);

/** Each document that is not empty. Of a repeated key the last wins, as in gcloud and Beam. */
export function readYaml(pasted: string, file: string): Document[] {
  if (pasted.length > MAX_MB * 2 ** 20) {
    throw new SizerError('limit-exceeded', `YAML may hold at most ${MAX_MB} MB.`, { where: { file } });
  }
  // A copy from a web page has spaces that do not break.
  const spaced = pasted.replaceAll('\u00a0', ' ');
  try {
    const { text, events } = parsed(spaced);
    const values = constructFromEvents(events, {
      source: text,
      schema: SCHEMA,
      json: true,
      maxTotalMergeKeys: MAX_ALIASED,
    });
    if (events.some(({ type }) => type === EVENT_ID.ALIAS) && sizeOf(values) > events.length + MAX_ALIASED) {
      const message = `Its aliases expand past the limit of ${MAX_ALIASED} values.`;
      throw new SizerError('limit-exceeded', message, { where: { file } });
    }
    const lines = linesOf(events, text);
    return values.flatMap((value, index): Document[] => {
      limitDepth(value, file);
      return value === null ? [] : [{ value, lineOf: (path) => lines.lineOf([index, 0, ...path]) }];
    });
  } catch (error) {
    throw error instanceof SizerError ? error : refusal(error, spaced, file);
  }
}

/** gcloud and Beam let a closing bracket line up with its key, which the standard does not. */
function parsed(text: string): { text: string; events: Event[] } {
  const eventsOf = (source: string): Event[] => parseEvents(source, { maxDepth: MAX_DEPTH + 2 });
  try {
    return { text, events: eventsOf(text) };
  } catch {
    const indented = text.replace(/^ *[\]}]/gm, '    $&');
    return { text: indented, events: eventsOf(indented) };
  }
}

function refusal(error: unknown, text: string, file: string): SizerError {
  const { reason = '', mark } = error instanceof YAMLException ? error : {};
  // An alias inside its own anchor overflows the stack.
  if (error instanceof RangeError || reason.startsWith('nesting exceeded')) return tooDeep(file);
  const invalid = (cause: string, line?: number): SizerError =>
    new SizerError('unreadable-input', `It is not valid YAML: ${cause}.`, { where: { file, line } });
  // A key with no colon passes for text, until the next key stops the parser.
  const above = text.split('\n', mark?.line ?? 0);
  const last = above.findLastIndex((line) => /^\s*[^\s#]/.test(line));
  if (RUNS_ON.test(reason) && NO_COLON.test(above[last] ?? ''))
    return invalid('a key has no colon, or no space after it', last + 1);
  const cause = CAUSES.find(([pattern]) => pattern.test(reason))?.[1] ?? 'something unexpected stands here';
  return invalid(cause, mark && mark.line + 1);
}

/** The number of values, were every alias written out. */
function sizeOf(value: unknown, known = new Map<object, number>()): number {
  if (typeof value !== 'object' || value === null) return 1;
  const size = known.get(value) ?? 1 + sum(Object.values(value), (inner) => sizeOf(inner, known));
  known.set(value, size);
  return size;
}

/** Each document is a list of its one value. All is scanned at once, since a repeated key may stand anywhere. */
function linesOf(events: Event[], text: string): LineTree {
  return new LineTree((tree) => {
    const lineAt = lineFinder(text);
    let offset = 0;
    // An empty value has no offset of its own.
    const lineFrom = (start: number): number => {
      offset = Math.max(offset, start);
      return lineAt(offset);
    };
    for (const event of events) {
      if (event.type === EVENT_ID.POP) tree.close();
      else if (event.type === EVENT_ID.DOCUMENT) tree.add(lineFrom(0), '', 'list');
      else if (event.type === EVENT_ID.ALIAS) tree.add(lineFrom(event.anchorStart), '');
      else if (event.type === EVENT_ID.SCALAR) tree.add(lineFrom(event.valueStart), getScalarValue(text, event));
      else tree.add(lineFrom(event.start), '', event.type === EVENT_ID.MAPPING ? 'map' : 'list');
    }
    tree.close();
  });
}
