import * as z from 'zod/mini';
import { SizerError } from '../core/errors.js';
import { SEVERITIES } from '../core/findings.js';
import { decodeText } from '../formats/text.js';
import { readBytes } from './files.js';
import type { WithFindings } from './gate.js';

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
