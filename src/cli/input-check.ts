import type { Command } from 'commander';
import { checkSubjects, type FilesResult } from '../formats/read/check-inputs.js';
import { ReportCache } from '../formats/read/report-cache.js';
import type { SizingOptions } from '../platforms/options.js';
import { filesView } from '../render/views/reports.js';
import type { Report } from '../sizing/report.js';
import { presentOrEmit } from './emit.js';
import { readSubjects, reportUnreadable } from './inputs.js';
import { formatOf } from './output.js';

export async function checkInputs(command: Command, options: SizingOptions): Promise<void> {
  const subjects = await readSubjects(command, options);
  const putsOffFixes = subjects.length > 1 && formatOf(command) !== 'json';
  const result = checkSubjects(subjects, reportUnreadable, new ReportCache({ putsOffFixes }));
  if (!('reports' in result) || result.reports.length > 0) await presentChecked(command, result);
}

export function presentChecked(command: Command, result: FilesResult): Promise<void> {
  return presentOrEmit(command, result, filesView, wholeReport);
}

/** The report, if it says enough to write a file from. Only plain YARN needs no number of workers. */
function wholeReport(result: FilesResult): Report | undefined {
  return 'worker' in result && result.worker && (result.cluster || result.platform === 'yarn') ? result : undefined;
}
