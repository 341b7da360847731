import { literalPattern } from '../lines.js';
import type { Edit } from './edits.js';

/** What stands between a key and its value in settings, commands, XML, YAML and Terraform. */
const BETWEEN = /^(?:\s*<\/name>\s*<value>\s*|"\s*value\s*=\s*"?|["']?(?:[ \t=:]|\\\n)*["']?)/;
const TOKEN = /^[\w.+-]+/;
const PROGRAM =
  /(?:spark\d?-(?:submit|shell|sql)|pyspark\d?|SparkSubmit)(?:\.cmd|\.sh)?["']?(?=\s|$)|\bsubmit\s+[\w-]+|\bclusters\s+create\b|\bset-managed-cluster\b/g;
/** Up to a cluster's first property, in Terraform or YAML. */
const PROPERTY_BLOCK = /(?:override_properties[ \t]*=[ \t]*\{|\bproperties:)[ \t]*\n([ \t]+)/;
/** All of a Terraform profile's provisioner but its closing brace. */
const PROVISIONER_BLOCK = /^([ \t]+)profile_provisioner[ \t]*\{\n(?:.*\n)*?(?=\1\})/m;
/** A command's own lines: all but the last end in a backslash. */
const REST_OF_COMMAND = /^(?:[^\n]*\\[ \t]*\n)*[^\n]*/;

/** The text with one edit made, and all else as it was. Undefined if the edit has no place there. */
export function editText(text: string, edit: Edit): string | undefined {
  const start = offsetOfLine(text, edit.place?.line ?? 1);
  return edit.entry ? replaced(text, start, edit.entry.key, edit.entry.text, edit) : added(text, start, edit);
}

function offsetOfLine(text: string, line: number): number {
  return text.split('\n', line - 1).reduce((offset, passed) => offset + passed.length + 1, 0);
}

function replaced(text: string, start: number, name: string, old: string, edit: Edit): string | undefined {
  const end = `${text}\n`.indexOf('\n', start);
  const found = [
    ...text.matchAll(new RegExp(`(?<=^|[^\\w.-]|properties\\.)${literalPattern(name)}(?![\\w.-])`, 'g')),
  ].map(({ index }) => index);
  // A value may stand on a line below its key.
  const at = found.findLast((index) => index < end) ?? found[0];
  if (at === undefined) return undefined;
  const after = at + name.length;
  if (edit.key !== name) return text.slice(0, at) + edit.key + text.slice(after);
  const from = after + (BETWEEN.exec(text.slice(after, after + 500))?.[0].length ?? 0);
  const token = TOKEN.exec(text.slice(from, from + 200))?.[0] ?? '';
  const to = from + (text.startsWith(old, from) ? Math.max(old.length, token.length) : token.length);
  if (to === from) return undefined;
  if (edit.text !== null) return text.slice(0, from) + edit.text + text.slice(to);
  if (text[at - 1] === ',') return text.slice(0, at - 1) + text.slice(to);
  if (text[to] === ',') return text.slice(0, at) + text.slice(to + 1);
  const flag = /--conf[ =]$/.exec(text.slice(start, at))?.[0] ?? '';
  const isAlone = text.slice(start, at).trim() === '' && text.slice(to, end).trim() === '';
  // The line stays, so that those below keep their numbers.
  return flag || isAlone || name.startsWith('--') ? text.slice(0, at - flag.length) + text.slice(to) : undefined;
}

function added(text: string, start: number, { into, key, text: value }: Edit): string | undefined {
  if (into?.form === 'lines') {
    const separator = /^[ \t]*[\w.*]+[ \t]*=/m.test(text) ? '=' : ' ';
    return `${text}${text.endsWith('\n') ? '' : '\n'}${key}${separator}${value}\n`;
  }
  if (into?.form === 'block') {
    const block = PROPERTY_BLOCK.exec(text.slice(start));
    if (!block) return undefined;
    const [head, indent, at] = [block[0], block[1], start + block.index + block[0].length];
    const line = head.includes('{') ? `"${key}" = "${value}"` : `${key}: '${value}'`;
    return `${text.slice(0, at)}${line}\n${indent}${text.slice(at)}`;
  }
  if (into?.form === 'profile' || into?.form === 'profile-pair') {
    const block = PROVISIONER_BLOCK.exec(text.slice(start));
    if (!block) return undefined;
    const [indent, at] = [block[1], start + block.index + block[0].length];
    const lines = [
      'properties {',
      `  name        = "${key}"`,
      `  value       = "${value}"`,
      '  is_editable = true',
      '}',
    ];
    return text.slice(0, at) + lines.map((line) => `${indent}  ${line}\n`).join('') + text.slice(at);
  }
  PROGRAM.lastIndex = start;
  const program = into && !('path' in into) ? PROGRAM.exec(text) : null;
  if (!program) return undefined;
  const at = program.index + program[0].length;
  const insert = (offset: number, words: string): string => text.slice(0, offset) + words + text.slice(offset);
  if (into?.form === 'submit') return insert(at, ` --conf ${key}=${value}`);
  if (into?.form === 'flag') return insert(at, ` ${key}=${value}`);
  const list = /--properties(?:[ =]|\\\n)+["']?(?:\^([^^]+)\^)?/.exec(REST_OF_COMMAND.exec(text.slice(at))?.[0] ?? '');
  return list
    ? insert(at + list.index + list[0].length, `${key}=${value}${list[1] ?? ','}`)
    : insert(at, ` --properties=${key}=${value}`);
}
