import { bySeverity, type Finding, type Severity } from '../core/findings.js';
import { parseOptions } from '../core/options.js';
import { recorderInto, type Step } from '../core/steps.js';
import { type Options, type SizingOptions, sizingSchema } from '../platforms/options.js';
import { siteOf } from '../platforms/site.js';
import { isSizeKey } from '../spark/conf.js';
import { type Evaluation, evaluate } from './evaluate.js';
import { BILLING_RULES } from './findings/billing.js';
import { DISK_RULES } from './findings/disks.js';
import { MACHINE_RULES } from './findings/machines.js';
import { MASTER_RULES } from './findings/masters.js';
import type { Draft, Rule } from './findings/rule.js';
import { SCALING_RULES } from './findings/scaling.js';
import { SHORTFALL_RULES } from './findings/shortfall.js';
import { REFUSAL_RULES, refusedValues, SPARK_RULES } from './findings/spark-settings.js';
import { STARTUP_RULES } from './findings/startup.js';
import { WASTE_RULES } from './findings/waste.js';
import { figuresOf, originOf } from './measure.js';
import type { FindingsOnly, Report, SizingFinding } from './report.js';

export const RULES: readonly Rule[] = [
  SPARK_RULES,
  MACHINE_RULES,
  STARTUP_RULES,
  SHORTFALL_RULES,
  WASTE_RULES,
  DISK_RULES,
  MASTER_RULES,
  SCALING_RULES,
  BILLING_RULES,
].flat();

export type PutOffFinding = Finding & { laterFix?(): string };

export interface Judging {
  rules?: readonly Rule[];
  only?: Severity;
  /** Leaves each fix that takes trials empty, behind `laterFix`: a summary of many clusters shows only a few. */
  putsOffFixes?: boolean;
}

/** What runs on a cluster, what is wasted, what will fail, and the fixes. */
export function check(input: SizingOptions = {}): Report | FindingsOnly {
  return checkFor(parseOptions(sizingSchema, input));
}

export function checkFor(options: Options, judging?: Judging): Report | FindingsOnly {
  const findings = unparsableSizes(options);
  return findings ? { ...(options.name && { name: options.name }), findings } : reportOn(options, judging);
}

/** The findings of a size that Spark cannot parse, with which nothing can be evaluated. */
export function unparsableSizes(options: Options): SizingFinding[] | undefined {
  const site = options.conf && siteOf(options);
  return site?.conf.refused.some(isSizeKey) ? placed(refusedValues(site), options) : undefined;
}

/** What Spark refuses on any worker. */
export function refusalsOf(evaluation: Evaluation): SizingFinding[] {
  return placed(
    REFUSAL_RULES.flatMap((rule) => rule(evaluation)),
    evaluation.site.options,
  );
}

export function reportOn(options: Options, judging?: Judging): Report {
  if (!options.explain) return judged(evaluate(options), judging);
  const steps: Step[] = [];
  return { ...judged(evaluate(options, recorderInto(steps)), judging), steps };
}

/** An evaluation's figures with their findings. */
export function judged(evaluation: Evaluation, { rules = RULES, only, putsOffFixes }: Judging = {}): Report {
  const figures = figuresOf(evaluation);
  const drafts = rules
    .flatMap((rule) => rule(evaluation, figures))
    .filter((draft) => !only || draft?.severity === only);
  return Object.assign(figures, { findings: placed(drafts, evaluation.site.options, putsOffFixes) });
}

function placed(drafts: (Draft | undefined)[], options: Options, putsOffFixes = false): SizingFinding[] {
  return drafts
    .filter((draft) => draft !== undefined)
    .sort(bySeverity)
    .map((draft) => {
      const { about = [], code, severity, message } = draft;
      const place = about.map((name) => originOf(options, name)).find(Boolean);
      const where = place && { where: place };
      if ('cure' in draft && putsOffFixes) {
        return { code, severity, message, fix: '', laterFix: () => draft.cure().fix, ...where };
      }
      const { fix, change } = 'cure' in draft ? draft.cure() : draft;
      return { code, severity, message, fix, ...(change && { change }), ...where };
    });
}
