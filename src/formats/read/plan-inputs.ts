import { SizerError } from '../../core/errors.js';
import { bySeverity, type Finding, placeText } from '../../core/findings.js';
import type { Options } from '../../platforms/options.js';
import { applyChange } from '../../sizing/findings/rule.js';
import { type ProfileSet, recommendProfiles } from '../../sizing/profile-set.js';
import type { Report, SizingFinding } from '../../sizing/report.js';
import { answerEach, checkSubject, placed } from './check-inputs.js';
import type { Subject } from './combine.js';
import { lacksExecutor } from './gaps.js';

interface Plans {
  plans: Report[];
  findings: SizingFinding[];
}

/** Runs `recommend` or `tune` on each subject. What is wrong in the files is told, but does not stop a new plan. */
export function planSubjects<Result extends Plans>(
  subjects: Subject[],
  plan: (options: Options) => Result,
  searching: boolean,
  onError: (error: SizerError) => void,
): (Result & { name?: string })[] {
  const cache = new Map<string, Result>();
  const planOf = (subject: Subject): Result & { name?: string } => {
    const { options, remarks } = prepared(subject, searching);
    const { name, origins, prices, ...rest } = options;
    const key = JSON.stringify([rest, Object.keys(origins ?? {})]);
    const cached = cache.get(key);
    const result = cached ?? plan(options);
    // A finding's place is its own file's, so only a result with none is shared.
    if (result.findings.every(({ where }) => !where)) cache.set(key, result);
    const plans = result.plans.map((report) => ({
      ...report,
      findings: report.findings.map((finding) =>
        cached ? { ...finding, where: undefined } : placed(finding, subject),
      ),
    }));
    return {
      ...(subjects.length > 1 && { name }),
      ...result,
      plans,
      findings: [...result.findings, ...remarks].sort(bySeverity),
    };
  };
  return answerEach(subjects, planOf, onError);
}

function prepared(subject: Subject, searching: boolean): { options: Options; remarks: Finding[] } {
  const { lacks, failures, findings } = subject;
  const blocker =
    findings.find(({ code, severity }) => code === 'unresolved-value' && severity !== 'note') ??
    findings.find(({ code }) => code === 'missing-input');
  if (lacksExecutor(lacks) || (lacks === 'cluster' && !searching)) {
    const message = blocker ? `${blocker.message} ${blocker.fix}` : 'Nothing describes the workers: give --machine.';
    throw new SizerError('missing-option', message, { where: blocker?.where });
  }
  const remarks = findings
    .filter(({ code }) => !(lacks === 'cluster' && code === 'missing-input'))
    .map((finding): Finding => (finding.severity === 'error' ? { ...finding, severity: 'warning' } : finding));
  let { options } = subject;
  // With no node to count, the workers are Dataproc's to offer.
  if (lacks === 'cluster' && options.platform === 'yarn') options = { ...options, platform: 'dataproc' };
  const kill =
    searching && failures.length > 0
      ? checkSubject(subject).findings.find(({ code }) => code === 'killed-physical-memory')
      : undefined;
  if (kill) {
    const { code, change, where } = kill;
    if (change) options = applyChange(options, change);
    const { executorMem, driverMem, overhead } = change ?? {};
    const heap = executorMem ? `a heap of ${executorMem} MB and ` : '';
    const message = !change
      ? 'YARN killed a container for its memory, which this plan does not cure.'
      : `YARN killed ${driverMem ? 'the driver' : 'an executor'} for its memory, so the plan gives it ${heap}${overhead ? `${overhead} MB of` : 'more'} overhead.`;
    remarks.push({
      code,
      severity: change ? 'note' : 'warning',
      message,
      fix: 'sizer check on the same files says more.',
      where,
    });
  }
  return { options, remarks };
}

/** The cheapest few profiles for the pipelines among the subjects. */
export function profilesFor(subjects: Subject[], profiles: number | string): ProfileSet {
  const pipelines = subjects.filter(({ isPipeline }) => isPipeline);
  if (pipelines.length === 0)
    throw new SizerError('missing-option', '--profiles needs exported pipelines.', { option: 'profiles' });
  const known = pipelines.filter(({ lacks }) => !lacksExecutor(lacks));
  const set = recommendProfiles({ pipelines: known.map(({ options }) => options), profiles });
  const remarks = pipelines.flatMap(({ findings }) => findings.filter(({ severity }) => severity !== 'note'));
  const distinct = new Map(
    remarks.map((finding) => [`${finding.where && placeText(finding.where)} ${finding.message}`, finding]),
  );
  return { ...set, findings: [...set.findings, ...distinct.values()] };
}
