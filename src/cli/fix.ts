import type { Command } from 'commander';
import { SizerError } from '../core/errors.js';
import { fixFiles } from '../formats/fix/fix-files.js';
import type { SizingOptions } from '../platforms/options.js';
import { inert } from '../render/plain-text.js';
import { renderTerminal } from '../render/terminal.js';
import { diffLines, fixView } from '../render/views/fix.js';
import { presentChecked } from './input-check.js';
import { inputFiles, loaded } from './input-files.js';
import { parseHcl, refuseIfIncomplete, reportUnreadable } from './inputs.js';
import { formatOf, judge, present } from './output.js';
import { print, remark, screenOf } from './streams.js';

/** `check --fix`. The exit code is that of the input or, once the fix is written, that of what was written. */
export async function fixInputs(command: Command, options: SizingOptions): Promise<void> {
  const { out, force, emit, ignore } = command.opts();
  if (out && emit) throw new SizerError('invalid-option', 'Give --out or --emit, not both.', { option: 'out' });
  const inputs = loaded(inputFiles(command.args, reportUnreadable), reportUnreadable);
  refuseIfIncomplete();
  const ignored = String(ignore ?? '')
    .toLowerCase()
    .split(',')
    .map((code) => code.trim());
  const { files, ...fix } = await fixFiles(inputs, options, { parseHcl, ignore: ignored });
  if (emit) return presentChecked(command, fix.after);
  const result = { ...(out ? fix.after : fix.before), fix: { changes: fix.changes, after: fix.after } };
  if (formatOf(command) === 'table') {
    await judge(command, result);
    for (const line of diffLines(fix.changes)) print(`${inert(line)}\n`);
    remark(renderTerminal(fixView(fix, ignored, false), screenOf('stderr')));
  } else await present(command, result, () => fixView(fix, ignored, true));
  if (!out || fix.changes.length === 0) return;
  if (files.length > 0) return (await import('./fix-out.js')).writeFixed(files, out, force);
  const message = `Nothing was written: ${fix.obstacle}. Make the changes by hand, or use --fix --emit to write a new file.`;
  throw new SizerError('write-failed', message, { option: 'out' });
}
