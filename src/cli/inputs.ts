import type { Command } from 'commander';
import { SizerError } from '../core/errors.js';
import { placeText } from '../core/findings.js';
import { plural } from '../core/words.js';
import type { Subject } from '../formats/read/combine.js';
import type { HclParser } from '../formats/read/dataproc/terraform.js';
import { readShared } from '../formats/read/inputs.js';
import type { SizingOptions } from '../platforms/options.js';
import { tuneEngine } from './engine.js';
import { inputFiles } from './input-files.js';
import { complain } from './streams.js';

const MAX_SKIPPED_SHOWN = 5;
const MANY_FILES = 200;
const told = new Set<string>();

export const parseHcl: HclParser = async (name, text) => (await import('@cdktn/hcl2json')).parse(name, text);

/** Says once why a file could not be read, and lets the others go on. */
export function reportUnreadable({ message, where }: SizerError): void {
  const key = `${where && placeText(where)} ${message}`;
  if (!told.has(key)) complain(message, where);
  told.add(key);
  process.exitCode = 2;
}

/** A file to apply must not rest on part of the input. */
export function refuseIfIncomplete(): void {
  if (told.size > 0)
    throw new SizerError('unreadable-input', 'Nothing was written, since not every file could be read.');
}

/** What the files describe. Empty if none could be read, which has then been said. */
export async function readSubjects(command: Command, options: SizingOptions, searching = false): Promise<Subject[]> {
  const files = inputFiles(command.args, reportUnreadable);
  if (files.length >= MANY_FILES) await tuneEngine('manyFiles');
  const { subjects, errors, skipped } = await readShared(files, options, { parseHcl, searching });
  errors.forEach(reportUnreadable);
  for (const { message, where } of skipped.slice(0, MAX_SKIPPED_SHOWN)) complain(`Passed over. ${message}`, where);
  if (skipped.length > MAX_SKIPPED_SHOWN) complain(`Passed over ${skipped.length - MAX_SKIPPED_SHOWN} more.`);
  if (subjects.length === 0 && told.size === 0) {
    throw new SizerError('missing-option', 'The files describe no pipeline, profile, cluster or command.');
  }
  const { emit, out } = command.opts();
  if (emit || out) refuseIfIncomplete();
  if (emit && subjects.length > 1) {
    const message = `--emit writes one file, and the input describes ${plural(subjects.length, 'cluster')}. Give one.`;
    throw new SizerError('invalid-option', message, { option: 'emit' });
  }
  return subjects;
}
