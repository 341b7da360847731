import { bySeverity, type Finding, type Severity } from '../core/findings.js';

/** Any result: findings stand at its top, or in the results that it lists. */
export interface WithFindings {
  name?: string;
  file?: string;
  findings?: Finding[];
  executor?: { slots?: number };
  worker?: { usableExecutors: number };
  cluster?: { usableExecutors: number };
  workload?: { executors: number };
  reports?: WithFindings[];
  runs?: WithFindings[];
  plans?: WithFindings[];
}

interface Counted {
  name?: string;
  finding: Finding;
}

export function dropFindings(result: WithFindings, codes: readonly string[]): void {
  if (result.findings) result.findings = result.findings.filter(({ code }) => !codes.includes(code));
  for (const part of [result.reports, result.runs, result.plans].flatMap((parts) => parts ?? [])) {
    dropFindings(part, codes);
  }
}

/** The findings that count, each with the name of its report. Those of runners-up do not. */
function counted(result: WithFindings, from: Severity, found: Counted[] = []): Counted[] {
  for (const finding of result.findings ?? []) {
    if (bySeverity(finding, { severity: from }) <= 0) found.push({ name: result.name, finding });
  }
  for (const part of result.reports ?? result.runs ?? result.plans?.slice(0, 1) ?? []) counted(part, from, found);
  return found;
}

/** What makes a finding the same one in a later run: not its line or its figures, which move. */
function identity({ name, finding: { code, severity, where } }: Counted): string {
  return JSON.stringify([name, code, severity, where?.file.replaceAll('\\', '/'), where?.key]);
}

/** How many findings at or above `failOn` the result has that the baseline lacks. */
export function countFailures(result: WithFindings, failOn: Severity, baseline?: WithFindings): number {
  const failing = counted(result, failOn);
  if (!baseline) return failing.length;
  const known = new Map<string, number>();
  for (const key of counted(baseline, failOn).map(identity)) known.set(key, (known.get(key) ?? 0) + 1);
  return failing.map(identity).filter((key) => {
    const left = known.get(key) ?? 0;
    known.set(key, left - 1);
    return left <= 0;
  }).length;
}
