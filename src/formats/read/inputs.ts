import { SizerError } from '../../core/errors.js';
import { parseOptions } from '../../core/options.js';
import { type SizingOptions, sizingSchema } from '../../platforms/options.js';
import { type Combined, combine, type SharedSubject, type Subject } from './combine.js';
import type { HclParser } from './dataproc/terraform.js';
import { readParts } from './detect.js';
import { type InputFile, textOf, unreadable } from './file-text.js';
import type { ArgumentsPart, Part } from './parts.js';

export interface ReadOptions {
  /** `parse` of @cdktn/hcl2json. Without it, Terraform source is refused with a pointer to `terraform show -json`. */
  parseHcl?: HclParser;
  /** Set for `recommend`, where `series` and `workerCpus` limit the search instead of changing the file's worker. */
  searching?: boolean;
}

export interface Inputs {
  subjects: Subject[];
  /** One for each file that could not be read, with its place in `where`. */
  errors: SizerError[];
  /** What was passed over: optional files of no known kind, and rows and policies that belong to nothing given. */
  skipped: SizerError[];
}

const MACRO = /\$\{[^{}]*\}/g;
const UNKNOWN =
  'It holds no pipeline, Dataproc profile, cluster, Spark or YARN settings, command or known error message.';

/** The clusters and applications that the files describe, each under the user's own options. */
export async function readInputs(
  files: Iterable<InputFile>,
  options: SizingOptions = {},
  settings: ReadOptions = {},
): Promise<Inputs> {
  const inputs = await readShared(files, options, settings);
  return { ...inputs, subjects: inputs.subjects.map(unshared) };
}

/** A subject that its holder may change. */
export function unshared({ like, ...subject }: SharedSubject): Subject {
  return { ...subject, options: { ...subject.options, conf: { ...subject.options.conf } } };
}

/** As `readInputs`, for a caller that changes no subject: pipelines that are alike are then checked once. */
export async function readShared(
  files: Iterable<InputFile>,
  options: SizingOptions,
  settings: ReadOptions,
): Promise<Inputs> {
  const { combined, errors, skipped } = await readCombined(files, options, settings);
  return { subjects: combined.map(({ subject }) => subject), errors, skipped };
}

export async function readCombined(
  files: Iterable<InputFile>,
  options: SizingOptions,
  { parseHcl, searching }: ReadOptions,
  allowsNone = false,
): Promise<Omit<Inputs, 'subjects'> & { combined: Combined[]; parts: Part[] }> {
  const flags = parseOptions(sizingSchema, options);
  const { parts, errors, skipped } = await readFiles(files, parseHcl);
  const flagsAlone = allowsNone && parts.length + errors.length + skipped.length === 0;
  const laid = combine(parts, flags, { searching, flagsAlone });
  return {
    combined: laid.combined,
    parts,
    errors: [...errors, ...laid.refused],
    skipped: [...skipped, ...laid.skipped],
  };
}

async function readFiles(
  files: Iterable<InputFile>,
  parseHcl?: HclParser,
): Promise<Omit<Inputs, 'subjects'> & { parts: Part[] }> {
  const [errors, skipped, parts]: [SizerError[], SizerError[], Part[]] = [[], [], []];
  const pipelines: InputFile[] = [];
  const doubtful: { part: ArgumentsPart; optional?: boolean }[] = [];
  const refuse = (file: string, optional?: boolean): number =>
    (optional ? skipped : errors).push(unreadable(file, UNKNOWN));
  for (const given of files) {
    const { name, optional } = given;
    try {
      const file = given.isOnDisk ? given : { name, content: textOf(given) };
      const found = await readParts(file, parseHcl);
      if (found.length === 0) refuse(name, optional);
      for (const part of found) {
        if (part.kind === 'pipeline') pipelines.push(file);
        if (part.kind === 'arguments' && part.macrosOnly) doubtful.push({ part, optional });
        else parts.push(part);
      }
    } catch (error) {
      if (!(error instanceof SizerError)) throw error;
      errors.push(error);
    }
  }
  // Any flat map could be runtime arguments. One with no key of Data Fusion's counts only if it fills a macro.
  const macros = new Set(doubtful.length > 0 ? pipelines.flatMap((file) => textOf(file).match(MACRO) ?? []) : []);
  for (const { part, optional } of doubtful) {
    if (part.entries.some(({ key }) => macros.has(`\${${key}}`))) parts.push(part);
    else refuse(part.place.file, optional);
  }
  return { parts, errors, skipped };
}
