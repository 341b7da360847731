import { SizerError } from '../../core/errors.js';
import { bySeverity } from '../../core/findings.js';
import type { Options, SizingOptions } from '../../platforms/options.js';
import { evaluate } from '../../sizing/evaluate.js';
import type { SizingFinding } from '../../sizing/report.js';
import type { Subject } from './combine.js';
import { isBuiltIn } from './datafusion/built-in.js';
import type { InputFile } from './file-text.js';
import { type ReadOptions, readShared } from './inputs.js';
import { isStated, type ModelReport, oneWorker } from './partial-report.js';
import { ReportCache } from './report-cache.js';
import { diagnose } from './spark/diagnose.js';

export type FileReport = ModelReport & {
  /** The file that it is mainly from. */
  file?: string;
  /** The profile or cluster that the application runs on. */
  runsOn?: string;
};

/** One report, or several with the dearest waste first. */
export type FilesResult = FileReport | { reports: FileReport[]; findings?: undefined };

const EXECUTOR_CODES = /executor|idle|rounded|oversubscribed|no-room|too-many|autoscaling-stalls/;

/** What `sizer check FILE… --json` prints. A file that cannot be read goes to `onError`, and without that is thrown. */
export async function checkFiles(
  files: Iterable<InputFile>,
  options: SizingOptions = {},
  { parseHcl, onError = raise }: Pick<ReadOptions, 'parseHcl'> & { onError?: (error: SizerError) => void } = {},
): Promise<FilesResult> {
  const { subjects, errors } = await readShared(files, options, { parseHcl });
  for (const error of errors) onError(error);
  return checkSubjects(subjects, onError);
}

function raise(error: SizerError): never {
  throw error;
}

export function checkSubjects(
  subjects: Subject[],
  onError: (error: SizerError) => void = raise,
  cache = new ReportCache(),
): FilesResult {
  const reports = answerEach(subjects, (subject) => checkSubject(subject, cache), onError);
  const [only] = reports;
  if (only && subjects.length === 1) return only;
  // Among many, even a finding about a default must say which file it is for.
  for (const report of reports) {
    const { file } = report;
    if (file)
      report.findings = report.findings.map((finding) => (finding.where ? finding : { ...finding, where: { file } }));
  }
  const waste = ({ cluster }: FileReport): number => (cluster?.wastedUsdPerHour ?? 0) * (cluster?.hours ?? 1);
  return { reports: reports.sort((a, b) => waste(b) - waste(a)) };
}

/** A value that the model refuses, such as an unknown machine, fails its own file alone. A flag's fault is thrown. */
export function answerEach<Answer>(
  subjects: Subject[],
  answer: (subject: Subject) => Answer,
  onError: (error: SizerError) => void,
): Answer[] {
  return subjects.flatMap((subject) => {
    try {
      return [answer(subject)];
    } catch (error) {
      if (!(error instanceof SizerError)) throw error;
      const option = (error.option ?? '') as keyof Options;
      const where = error.where ?? subject.options.origins?.[option];
      if (!where && (subjects.length === 1 || subject.options[option] !== undefined)) throw error;
      onError(
        new SizerError(error.code, error.message, {
          option: error.option,
          where: where ?? { file: subject.file ?? '' },
        }),
      );
      return [];
    }
  });
}

export function checkSubject(subject: Subject, cache = new ReportCache()): FileReport {
  const { file, runsOn, failures, options } = subject;
  if (subject.messageOnly && !isStated(options, 'executorMem')) {
    return { file, findings: failures.map((failure) => diagnose(failure, {})).sort(bySeverity) };
  }
  const { name, origins = {} } = options;
  const report = cache.reportOn(subject);
  const noExecutors = subject.findings.some(({ code, where }) => code === 'not-spark' && where?.key !== '--master');
  const modelled: SizingFinding[] = [];
  for (const finding of report.findings) {
    if (noExecutors && EXECUTOR_CODES.test(finding.code)) continue;
    modelled.push(finding.where ? { ...finding, where: origins[finding.where.file] } : finding);
  }
  const findings = withFailures(subject, report, modelled)
    .concat(subject.findings)
    .map((finding) => placed(finding, subject))
    .sort(bySeverity);
  return subject.messageOnly ? { file, findings } : { name, file, runsOn, ...report, findings };
}

/** A built-in profile has no file, so what is wrong with it is told where it is used. */
export function placed(finding: SizingFinding, { file }: Subject): SizingFinding {
  return file && finding.where && isBuiltIn(finding.where.file)
    ? { ...finding, where: { file, key: finding.where.key } }
    : finding;
}

/** Where the model finds a message's fault in this very cluster, its finding stands for both: its fix was evaluated. */
function withFailures(
  { failures, options, lacks, hasApplication }: Subject,
  report: FileReport,
  modelled: SizingFinding[],
): SizingFinding[] {
  if (failures.length === 0) return modelled;
  const evaluation = report.worker && (lacks ? oneWorker(options) : evaluate(options));
  const executor = evaluation || isStated(options, 'executorMem') ? report.executor : undefined;
  const cores = evaluation || isStated(options, 'executorCores') ? executor?.cores : undefined;
  const request = executor && { ...executor, cores };
  const isOwn = request && (hasApplication || options.executorMem !== undefined);
  const diagnosed = failures.flatMap((failure) => {
    const finding = diagnose(failure, { request, evaluation, isOwn });
    const sameLimit = failure.kind !== 'threshold' || failure.maxMb === evaluation?.load.ceiling.containerMb;
    return sameLimit && modelled.some(({ code }) => code === finding.code) ? [] : [finding];
  });
  return [...diagnosed, ...modelled];
}
