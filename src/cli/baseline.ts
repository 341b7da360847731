import * as z from 'zod/mini';
import { SizerError } from '../core/errors.js';
import { bySeverity, SEVERITIES } from '../core/findings.js';
import { append } from '../core/lists.js';
import { plural } from '../core/words.js';
import type { InputCode } from '../formats/codes.js';
import { decodeText } from '../formats/text.js';
import { readBytes } from './files.js';
import { dropFindings, type WithFindings } from './gate.js';

const finding = z.looseObject({
  code: z.string(),
  severity: z.enum(SEVERITIES),
  where: z.optional(z.looseObject({ file: z.string() })),
});
const parts = z.optional(z.array(z.lazy((): z.ZodMiniType => result)));
const result: z.ZodMiniType = z
  .object({ findings: z.optional(z.array(finding)), reports: parts, runs: parts, plans: parts })
  .check(z.refine((found) => Object.keys(found).length > 0));

/** An earlier `--json` result. */
export function readBaseline(file: string): WithFindings {
  const text = decodeText(readBytes(file));
  try {
    const baseline = JSON.parse(text);
    result.parse(baseline);
    return baseline;
  } catch {
    throw new SizerError('unreadable-input', '--baseline takes the --json output of an earlier run.', {
      where: { file },
    });
  }
}

const LOST: InputCode = 'lost-slots';
/** A change that loses this share of the task slots is worth a warning. */
const NOTABLE_LOSS = 1 / 3;

/** Adds a finding to each report that runs far fewer tasks than it did: its other findings may all be old ones. */
export function noteLosses(result: WithFindings, baseline: WithFindings): void {
  // A loss that the baseline noted was against an older one, so it excuses no other.
  dropFindings(baseline, [LOST]);
  const earlier = new Map<unknown, WithFindings[]>();
  for (const old of baseline.reports ?? [baseline]) append(earlier, old.name, old);
  for (const report of result.reports ?? [result]) {
    const { name, file, cluster, workload, findings } = report;
    if (cluster && workload && cluster.usableExecutors >= workload.executors) continue;
    const part = cluster ? 'cluster' : 'worker';
    const slotsOf = (each: WithFindings): number => Number(each[part]?.usableExecutors) * Number(each.executor?.slots);
    // Of several reports of one name, the smallest is the one that cannot raise a false alarm.
    const [before = 0] = (earlier.get(name) ?? []).map(slotsOf).sort((a, b) => a - b);
    const now = slotsOf(report);
    if (!(before - now > 0 && before - now >= before * NOTABLE_LOSS)) continue;
    findings?.push({
      code: LOST,
      severity: 'warning',
      message: `The ${part} has ${plural(now, 'task slot')}, and had ${before} in the baseline.`,
      fix: 'Undo the change or, if it is meant, make a new baseline.',
      ...(file && { where: { file } }),
    });
    findings?.sort(bySeverity);
  }
}
