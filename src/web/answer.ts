import { findMachine } from '../compute/machines.js';
import type { PriceFile } from '../compute/price-list.js';
import { SizerError } from '../core/errors.js';
import { parseOptions } from '../core/options.js';
import { type Options, sizingSchema, without } from '../platforms/options.js';
import type { Block } from '../render/view.js';
import { checkView } from '../render/views/check.js';
import { recommendView } from '../render/views/recommend.js';
import { briefOf, hasPresentCluster } from '../sizing/brief.js';
import { checkFor } from '../sizing/check.js';
import { onWorker } from '../sizing/choose.js';
import { type Evaluation, evaluate } from '../sizing/evaluate.js';
import { recommendFor } from '../sizing/recommend.js';
import type { Recommendation } from '../sizing/recommendation.js';
import type { Report } from '../sizing/report.js';
import { type Fields, omit, optionsOf } from './fields.js';

/** A cluster to draw: its report, and the evaluation of its worker that the pictures ask further questions of. */
export interface Subject {
  report: Report;
  evaluation: Evaluation;
}

export interface Answer {
  options: Options;
  /** Absent where there is only the present cluster to speak of. */
  recommendation?: Recommendation;
  /** What the command would print. */
  blocks: Block[];
  present?: Subject;
  plan?: Subject;
}

export interface Fault {
  option?: string;
  message: string;
}

/** An answer or what is wrong with the fields, never both. */
export type Outcome = { answer: Answer; faults: [] } | { answer?: undefined; faults: Fault[] };

export function outcomeOf(fields: Fields, prices?: PriceFile): Outcome {
  try {
    const options = parseOptions(sizingSchema, { ...optionsOf(fields), explain: true, ...(prices && { prices }) });
    return { answer: answerTo(options), faults: [] };
  } catch (error) {
    return { faults: faultsOf(error, fields) };
  }
}

export function messageOf(error: unknown): string {
  return error instanceof SizerError ? error.message : `Internal error: ${error}`;
}

/** The schema stops at its first fault, so it is asked again without that field. */
function faultsOf(error: unknown, fields: Fields): Fault[] {
  const option = error instanceof SizerError ? error.option : undefined;
  const fault = { option, message: messageOf(error) };
  if (option === undefined || !Object.hasOwn(fields, option)) return [fault];
  const rest = omit(fields, [option]);
  try {
    parseOptions(sizingSchema, optionsOf(rest));
    return [fault];
  } catch (next) {
    return [fault, ...faultsOf(next, rest)];
  }
}

function answerTo(options: Options): Answer {
  const recommendation = recommendationOn(options);
  const checked = recommendation?.present ?? (hasPresentCluster(options) ? checkFor(options) : undefined);
  const present = checked?.worker && { report: checked, evaluation: evaluate(options) };
  const [plan, ...others] = recommendation?.plans ?? [];
  // The page folds the steps away, so the views get their reports without them.
  if (!recommendation || !plan) {
    const blocks = present ? checkView({ ...present.report, steps: undefined }).blocks : [];
    return { options, recommendation, present, blocks };
  }
  const keepsWorker = recommendation.addedWorkers !== undefined || plan.worker.machine === null;
  const onPlan = keepsWorker
    ? options
    : onWorker(briefOf(options), { machine: findMachine(plan.worker.machine ?? ''), gpu: plan.worker.gpu });
  const { blocks } = recommendView({ ...recommendation, plans: [{ ...plan, steps: undefined }, ...others] });
  return { options, recommendation, blocks, present, plan: { report: plan, evaluation: evaluate(onPlan) } };
}

/** The options from files that the plan departs from. As flags they would bind it. */
export function freedBy({ options, recommendation, plan }: Answer): string[] {
  const names = Object.keys(options.origins ?? {}) as (keyof Options)[];
  if (!plan || recommendation?.addedWorkers !== undefined || names.length === 0) return [];
  const [free, bound] = [briefOf(options), briefOf(without(options, ['origins']))];
  return names.filter((name) => free[name] !== bound[name]);
}

/** On plain YARN there is nothing to recommend without a workload, but the cluster can still be checked. */
function recommendationOn(options: Options): Recommendation | undefined {
  try {
    return recommendFor(options);
  } catch (error) {
    const lacksWorkload =
      error instanceof SizerError && error.code === 'missing-option' && error.option === 'executors';
    if (lacksWorkload) return undefined;
    throw error;
  }
}
