// The package's main file is UMD, which cannot be bundled.
import { createScanner, printParseErrorCode, visit } from 'jsonc-parser/lib/esm/main.js';
import { SizerError } from '../core/errors.js';
import { type Document, limitDepth, MAX_DEPTH, tooDeep } from './document.js';
import { LineTree } from './line-tree.js';

const CAUSES: Readonly<Record<string, string>> = {
  InvalidSymbol: 'text stands outside straight double quotes',
  InvalidCommentToken: 'comments are not allowed',
  PropertyNameExpected: 'a key in double quotes is expected, so perhaps a comma is left over',
  ValueExpected: 'a value is expected',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing brace is missing',
  CloseBracketExpected: 'a closing bracket is missing',
  EndOfFileExpected: 'more text follows its end',
  UnexpectedEndOfString: 'a string never closes',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled',
  InvalidCharacter: 'a string holds a tab or another control character',
};

/** `again` gives the text once more when a line is sought, so that it need not be held meanwhile. */
export function readJson(text: string, file: string, again: () => string = held(text)): Document {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    // The engine's message quotes the input, which may hold a password.
    throw syntaxError(text, file);
  }
  limitDepth(value, file);
  let lines: LineTree | undefined;
  return {
    value,
    lineOf(path) {
      lines ??= linesOf(again());
      return lines.lineOf([0, ...path]);
    },
  };
}

/** A closure made in `readJson` itself would tie the text to every document. */
function held(text: string): () => string {
  return () => text;
}

function syntaxError(text: string, file: string): SizerError {
  const invalid = (cause: string, line?: number): SizerError =>
    new SizerError('unreadable-input', `It is not valid JSON: ${cause}.`, { where: { file, line } });
  let depth = 0;
  const enter = (): void => {
    if (++depth > MAX_DEPTH) throw tooDeep(file);
  };
  const leave = (): void => void depth--;
  const onError = (code: number, offset: number, length: number, line: number): never => {
    const cut = depth > 0 && offset + length >= text.trimEnd().length && !/[}\]]/.test(text.charAt(offset));
    const cause = CAUSES[printParseErrorCode(code)] ?? 'a value is malformed';
    throw invalid(cut ? 'it ends too early, as if cut off' : cause, line + 1);
  };
  const visitor = { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError };
  visit(text, visitor, { disallowComments: true });
  return invalid('it holds a character that JSON does not allow');
}

/** Scans a valid text only as far as it is asked about: sizes mostly stand above the bulk of a file. */
function linesOf(text: string): LineTree {
  const scanner = createScanner(text, true);
  return new LineTree((tree) => {
    scanner.scan();
    const sign = text[scanner.getTokenOffset()];
    if (sign === ',' || sign === ':') return;
    if (sign === '}' || sign === ']' || sign === undefined) return tree.close();
    const opens = sign === '{' ? 'map' : sign === '[' ? 'list' : undefined;
    tree.add(scanner.getTokenStartLine() + 1, scanner.getTokenValue(), opens);
  });
}
