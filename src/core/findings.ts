/** `error`: will not start, or is refused. `warning`: wastes money, or risks failing. */
export type Severity = 'error' | 'warning' | 'note';

export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'note'];

/** A place in the user's input. */
export interface Place {
  file: string;
  line?: number;
  /** The setting's name as the file spells it. */
  key?: string;
}

export interface Finding<Code extends string = string> {
  code: Code;
  severity: Severity;
  message: string;
  fix: string;
  where?: Place;
}

/** What `sizer explain` says of a finding's code. */
export interface Explanation {
  title: string;
  cause: string;
  cure: string;
}

export interface Explanations {
  explanations: (Explanation & { code: string; area: string })[];
}

export function bySeverity(a: Pick<Finding, 'severity'>, b: Pick<Finding, 'severity'>): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

export function placeText({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}
