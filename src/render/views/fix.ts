import { dollars, plural } from '../../core/words.js';
import { NEW_PROFILE, type SettingChange } from '../../formats/fix/draft.js';
import type { Fix } from '../../formats/fix/fix-files.js';
import type { FilesResult } from '../../formats/read/check-inputs.js';
import { isBuiltIn } from '../../formats/read/datafusion/built-in.js';
import { findingsBlock, type View, view } from '../view.js';

/** A diff of settings, not of lines: the rest of a line may hold a password. */
export function diffLines(changes: SettingChange[]): string[] {
  return [...new Set(changes.map(({ file }) => file))].flatMap((name) => [
    `--- ${name ?? 'your settings'}`,
    `+++ ${name ?? 'your settings'}, fixed`,
    ...changes
      .filter(({ file }) => file === name)
      .flatMap(({ line, from, to }) => [line && `@@ line ${line} @@`, from && `-${from}`, to && `+${to}`])
      .filter((text) => typeof text === 'string'),
  ]);
}

function outcome(result: FilesResult): string | undefined {
  if ('reports' in result || !result.worker) return undefined;
  const { cluster, worker } = result;
  const price = cluster?.cost && cluster.usdPerHour !== null ? ` at ${dollars(cluster.usdPerHour)} an hour` : '';
  return cluster
    ? `${plural(cluster.usableExecutors, 'executor')} on ${plural(cluster.workers, 'worker')}${price}`
    : `${plural(worker.usableExecutors, 'executor')} a worker`;
}

/** What the changes bring, and the findings that they leave. */
export function fixView({ changes, before, after }: Omit<Fix, 'files'>, ignored: string[], withDiff: boolean): View {
  const left = ('reports' in after ? after.reports : [after])
    .flatMap(({ findings }) => findings)
    .filter(({ severity, code }) => severity !== 'note' && !ignored.includes(code));
  const figures = outcome(after) ? `: ${outcome(after)}${outcome(before) ? `. Before: ${outcome(before)}` : ''}` : '';
  const done = changes.length > 0 ? `${plural(changes.length, 'change')}${figures}.` : 'Nothing to change.';
  return view(
    [
      { kind: 'headline', text: `${done}${left.length > 0 ? ' Left for you:' : ''}` },
      findingsBlock(left),
      left.some(({ code }) => code === 'unresolved-value') && {
        kind: 'footnote',
        text: 'While a variable hides a setting, only errors are fixed: the waste may not be real.',
      },
      withDiff && changes.length > 0 && { kind: 'code', lines: diffLines(changes) },
      changes.some(({ file = '' }) => isBuiltIn(file)) && {
        kind: 'footnote',
        text: `A built-in profile cannot be changed. --out writes a new one: import it, and run with system.profile.name=USER:${NEW_PROFILE}.`,
      },
    ],
    changes.map(({ file, line, from, to }) => ({ file, line, from, to })),
  );
}
