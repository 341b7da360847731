import type { Command } from 'commander';
import { SizerError } from '../core/errors.js';
import type { Finding } from '../core/findings.js';
import type { Emitted } from '../formats/write/emit.js';
import { EMIT_KINDS, type EmitKind } from '../formats/write/kinds.js';
import { renderTerminal } from '../render/terminal.js';
import { type Block, findingsBlock, type View, view } from '../render/view.js';
import type { Report } from '../sizing/report.js';
import type { FlagSpec } from './flags.js';
import { judge, present } from './output.js';
import { print, remark, screenOf } from './streams.js';

export const EMIT_FLAGS: readonly FlagSpec[] = [
  ['--emit <file>', `write the answer as a file: ${EMIT_KINDS.join(', ')}`],
  ['--project <id>', 'the project, which cluster-yaml needs with --autoscale'],
];

/** Prints the result or, with `--emit`, its report as a file. */
export async function presentOrEmit<Result extends { findings?: Finding[] }>(
  command: Command,
  result: Result,
  viewOf: (result: Result) => View,
  reportOf: (result: Result) => Report | undefined,
): Promise<void> {
  const { emit: kind, project } = command.opts<{ emit?: EmitKind; project?: string }>();
  if (kind === undefined) return present(command, result, viewOf);
  const report = reportOf(result);
  const emitted = report && (await import('../formats/write/emit.js')).emit(report, { emit: kind, project });
  await printFile(command, result, emitted, report);
}

/** Only the file goes to stdout, and never one that would fail. Warnings and what is left to do go to stderr. */
export async function printFile(
  command: Command,
  result: { findings?: Finding[] },
  file?: Emitted,
  plan?: Report,
): Promise<void> {
  const { json, format } = command.opts();
  if (json || format)
    throw new SizerError('invalid-option', 'Give --emit or an output format, not both.', { option: 'emit' });
  await judge(command, result);
  const findings = [...new Set([...(result.findings ?? []), ...(plan?.findings ?? [])])].filter(
    ({ severity }) => severity !== 'note',
  );
  const fails = !file || findings.some(({ severity }) => severity === 'error');
  const notes = (fails ? ['Nothing was written.'] : file.todo).map((text): Block => ({ kind: 'footnote', text }));
  if (fails) process.exitCode ||= 1;
  else print(file.text);
  const remarks = view([findingsBlock(findings), ...notes], []);
  if (remarks.blocks.length > 0) remark(renderTerminal(remarks, screenOf('stderr')));
}
