import { sum } from '../../core/numbers.js';
import type { Options } from '../../platforms/options.js';
import { applyChange } from '../../sizing/findings/rule.js';
import type { Change, SizingFinding } from '../../sizing/report.js';
import { checkSubject } from '../read/check-inputs.js';
import type { Subject } from '../read/combine.js';
import { unshared } from '../read/inputs.js';
import type { ReportCache } from '../read/report-cache.js';

const MAX_ROUNDS = 12;
const WEIGHTS = { error: 100, warning: 1, note: 0 };

/** Makes the findings' own changes, the gravest first, and keeps each only if it leaves less wrong than before. */
export function settle(given: Subject, ignored: readonly string[], cache: ReportCache): Subject {
  const open = (subject: Subject): SizingFinding[] =>
    checkSubject(subject, cache).findings.filter(
      ({ code, severity }) => severity !== 'note' && !ignored.includes(code),
    );
  const weight = (findings: SizingFinding[]): number => sum(findings, ({ severity }) => WEIGHTS[severity]);
  // What looks like waste may be the work of a variable.
  const isWhollyKnown = !open(given).some(({ code }) => code === 'unresolved-value');
  let subject = unshared(given);
  // A log's error is in the past, so no check can show it gone. Its fix is made once.
  for (const failure of given.failures) {
    const finding = open({ ...subject, failures: [failure] }).find(({ where }) => where === failure.place);
    const options: Options = finding?.change ? applyChange(subject.options, finding.change) : subject.options;
    const failures =
      finding && !finding.change ? subject.failures : subject.failures.filter((other) => other !== failure);
    subject = { ...subject, options, failures };
  }
  const base = subject;
  const changed = (changes: Change[]): Subject => ({ ...base, options: changes.reduce(applyChange, base.options) });
  const weightWith = (changes: Change[]): number => weight(open(changed(changes)));
  let made: Change[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const findings = open(changed(made));
    const before = weight(findings);
    // A Spark property is set last, since its value may follow from the workers.
    const better = findings
      .filter(({ severity }) => severity === 'error' || isWhollyKnown)
      .flatMap(({ change }) => change ?? [])
      .sort((a, b) => Number('conf' in a) - Number('conf' in b))
      .find((change) => weightWith([...made, change]) < before);
    if (!better) break;
    made.push(better);
  }
  // A later change can make an earlier one needless, as larger workers do an added one.
  for (const change of made.slice(0, -1)) {
    const others = made.filter((other) => other !== change);
    if (weightWith(others) <= weightWith(made)) made = others;
  }
  return changed(made);
}
