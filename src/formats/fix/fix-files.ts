import { SizerError } from '../../core/errors.js';
import type { SizingOptions } from '../../platforms/options.js';
import { checkSubject, checkSubjects, type FileReport, type FilesResult } from '../read/check-inputs.js';
import type { Combined } from '../read/combine.js';
import type { InputFile } from '../read/file-text.js';
import { type ReadOptions, readCombined } from '../read/inputs.js';
import { ReportCache } from '../read/report-cache.js';
import { Draft, type SettingChange } from './draft.js';
import { type Edit, editsFor } from './edits.js';
import { settle } from './settle.js';

export interface Fix {
  changes: SettingChange[];
  /** The changed files, whole. Empty unless they hold every change. */
  files: { name: string; text: string }[];
  /** Why there are no files, though there are changes. */
  obstacle?: string;
  before: FilesResult;
  after: FilesResult;
}

/** A misspelt key can hide a bad value, which the next pass finds. */
const REPAIR_PASSES = 3;

/** Corrects the slips in the files, then makes each finding's change. Findings with the `ignore` codes are left. */
export async function fixFiles(
  given: Iterable<InputFile>,
  options: SizingOptions = {},
  { parseHcl, ignore = [] }: Pick<ReadOptions, 'parseHcl'> & { ignore?: readonly string[] } = {},
): Promise<Fix> {
  const draft = new Draft([...given]);
  const read = async (): ReturnType<typeof readCombined> => {
    const inputs = await readCombined(draft.files(), options, { parseHcl }, true);
    if (inputs.errors[0]) throw inputs.errors[0];
    return inputs;
  };
  let inputs = await read();
  const cache = new ReportCache();
  const before = checkSubjects(
    inputs.combined.map(({ subject }) => subject),
    undefined,
    cache,
  );
  for (let pass = 0; pass < REPAIR_PASSES; pass++) {
    const repairs = inputs.combined.flatMap(({ layer }) => layer().repairs);
    const edits = repairs.map(
      ({ entry, key = entry.key, text = entry.text }): Edit => ({ place: entry.place, entry, key, text }),
    );
    if (!draft.apply(edits)) break;
    inputs = await read();
  }
  const settled = inputs.combined.map((combined) => ({ combined, subject: settle(combined.subject, ignore, cache) }));
  const edits = settled.map(({ combined, subject }) => editsFor(combined, subject.options, inputs.parts));
  refuseShared(inputs.combined, edits);
  draft.apply(edits.flat());
  const subjects = settled.map(({ subject }) => subject);
  const meant = subjects.map((subject) => checkSubject(subject, cache));
  const isOverridden = !draft.obstacle && !draft.isNewProfile && !agree((await read()).combined, meant);
  const obstacle = isOverridden ? 'a flag or another file would override a change' : draft.obstacle;
  return {
    changes: draft.changes,
    files: obstacle ? [] : draft.changed(),
    ...(obstacle && { obstacle }),
    before,
    after: checkSubjects(subjects, undefined, cache),
  };
}

/** A change that suits one pipeline can stop another that shares its profile. */
function refuseShared(all: Combined[], edits: Edit[][]): void {
  const users = new Map<unknown, number>();
  for (const part of all.flatMap(({ app, profile, cluster }) => [app, profile, cluster])) {
    users.set(part, (users.get(part) ?? 0) + 1);
  }
  for (const [index, { app, profile, cluster }] of all.length > 1 ? all.entries() : []) {
    const own = [app, profile, cluster].filter((part) => part && users.get(part) === 1);
    const shared = edits[index]?.find(({ place }) => !own.some((part) => part?.place.file === place?.file));
    if (!shared) continue;
    const message = `--fix would change ${shared.key} for several at once. Fix one at a time, or use sizer recommend --profiles N.`;
    throw new SizerError('invalid-option', message, { option: 'fix' });
  }
}

/** Whether the edited files, read again, say what was meant. */
function agree(reread: Combined[], meant: FileReport[]): boolean {
  const figures = ({ executor, worker, containers, cluster }: FileReport): string =>
    JSON.stringify([executor, containers, worker?.vcpus, worker?.yarnMemoryMb, worker?.calculator, cluster?.executors]);
  return (
    reread.length === meant.length &&
    reread.every(({ subject }, index) => figures(checkSubject(subject)) === figures(meant[index] as FileReport))
  );
}
