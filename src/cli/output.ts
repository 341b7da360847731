import type { Command } from 'commander';
import * as z from 'zod/mini';
import { SizerError } from '../core/errors.js';
import { SEVERITIES } from '../core/findings.js';
import { field, listOf, lowerCase, oneOf, parseOptions, text, yesOrNo } from '../core/options.js';
import { plural } from '../core/words.js';
import { renderTerminal } from '../render/terminal.js';
import type { View } from '../render/view.js';
import { addFlags, type FlagSpec } from './flags.js';
import { countFailures, dropFindings, type WithFindings } from './gate.js';
import { print, remark, screenOf } from './streams.js';

const FORMATS = ['table', 'json', 'markdown', 'csv', 'html'] as const;

const outputSchema = z.object({
  format: field(oneOf(FORMATS)),
  json: field(yesOrNo),
  failOn: field(oneOf(SEVERITIES)),
  ignore: field(listOf(lowerCase)),
  baseline: field(text),
});

/** For commands that have findings. */
export const GATE_FLAGS: readonly FlagSpec[] = [
  ['--fail-on <severity>', 'exit 1 from this severity on: error (default) or warning'],
  ['--ignore <list>', 'leave out findings with these codes'],
  ['--baseline <file>', 'an earlier --json result: only new findings fail'],
];

/** Adds `--format`, `--json` and other flags that shape the output only, and so stay out of the options. */
export function addOutputFlags(command: Command, more: readonly FlagSpec[] = []): Command {
  return addFlags(command, 'Output', [
    ['--format <format>', `${FORMATS.join(', ')} (default: table)`],
    ['--json', 'short for --format json'],
    ...more,
  ]);
}

/** Drops the ignored findings from the result, and sets the exit code by the rest. */
export async function judge(command: Command, result: object): Promise<void> {
  const { ignore, failOn = 'error', baseline } = parseOptions(outputSchema, command.opts());
  let known: WithFindings | undefined;
  if (baseline) {
    const { noteLosses, readBaseline } = await import('./baseline.js');
    known = readBaseline(baseline);
    noteLosses(result, known);
  }
  if (ignore) {
    const { explain } = await import('../explain.js');
    for (const code of ignore) explain({ code });
    dropFindings(result, ignore);
  }
  const failures = countFailures(result as WithFindings, failOn, known);
  if (known) remark(`${plural(failures, 'new finding')} at ${failOn} or above since the baseline.\n`);
  if (failures > 0) process.exitCode ||= 1;
}

export function formatOf(command: Command): (typeof FORMATS)[number] {
  const { json, format = json ? 'json' : 'table' } = parseOptions(outputSchema, command.opts());
  if (json && format !== 'json') throw new SizerError('invalid-option', `Give --json or --format ${format}, not both.`);
  return format;
}

/** Judges the result, and prints it in the format asked for. */
export async function present<Result extends object>(
  command: Command,
  result: Result,
  viewOf: (result: Result) => View,
): Promise<void> {
  const format = formatOf(command);
  await judge(command, result);
  print(format === 'json' ? `${JSON.stringify(result, null, 2)}\n` : await rendered(viewOf(result), format));
}

async function rendered(view: View, format: Exclude<(typeof FORMATS)[number], 'json'>): Promise<string> {
  if (format === 'markdown') return (await import('../render/markdown.js')).renderMarkdown(view);
  if (format === 'csv') return (await import('../render/csv.js')).renderCsv(view);
  if (format === 'html') return (await import('../render/html/report.js')).renderHtml(view);
  return renderTerminal(view, screenOf('stdout'));
}
