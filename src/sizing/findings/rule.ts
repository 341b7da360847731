import type { Severity } from '../../core/findings.js';
import { continued, dollars, flagOf, idleText, listed, plural } from '../../core/words.js';
import { isFlag, LIMITS, type Options, without } from '../../platforms/options.js';
import { nodePrice } from '../../platforms/vms.js';
import { withoutMachine } from '../../platforms/worker.js';
import { workersFor } from '../capacity.js';
import type { SizingCode } from '../codes.js';
import { type Evaluation, evaluate, MIN_WORKERS } from '../evaluate.js';
import { holding, perExecutor } from '../goals.js';
import type { Change, Figures } from '../report.js';
import { bestWorker } from '../search.js';

/** The YARN memory of a node that stands in for an unknown one. What a fix gives on it means nothing. */
export const ANY_NODE_MB = LIMITS.memoryMb;

export interface Cure {
  fix: string;
  change?: Change;
}

/** A finding before it is placed in the input. A cure that takes a search or many trials is a function. */
export type Draft = (Cure | { cure(): Cure }) & {
  code: SizingCode;
  severity: Severity;
  message: string;
  /** The options or Spark keys at fault; the first that was read from a file gives the place. */
  about?: string[];
};

export type Rule = (evaluation: Evaluation, figures: Figures) => Draft | undefined | (Draft | undefined)[];
/** A rule that needs no figures. */
export type PlainRule = (evaluation: Evaluation) => ReturnType<Rule>;

/** A change in words, with what came of evaluating it. */
export interface Trial {
  words: string;
  change: Change;
  result: Evaluation;
}

/** The options with a finding's change made. A new machine drops the YARN values of the old one. */
export function applyChange(options: Options, { conf, ...change }: Change): Options {
  const kept = without(
    change.machine ? withoutMachine(options) : options,
    change.autoscale === false ? ['policy'] : [],
  );
  const properties = Object.entries({ ...options.conf, ...conf }).filter(
    (entry): entry is [string, string] => entry[1] !== null,
  );
  return { ...kept, ...change, conf: Object.fromEntries(properties) };
}

export function trial({ site, master }: Evaluation, words: string, change: Change): Trial {
  return { words, change, result: evaluate(applyChange({ ...site.options, masterMachine: master?.name }, change)) };
}

export function heapTrial(evaluation: Evaluation, heapMb: number | undefined, cores?: number): Trial | undefined {
  if (heapMb === undefined) return undefined;
  const recored = cores !== undefined && cores !== evaluation.app.executor.cores;
  const words = `Set the heap to ${heapMb} MB${recored ? ` with ${plural(cores, 'core')}` : ''}`;
  return trial(evaluation, words, { executorMem: heapMb, ...(recored && { executorCores: cores }) });
}

/** Keeps the executor, which on Dataproc would otherwise follow the machine. */
export function machineTrial(evaluation: Evaluation, machine: string): Trial {
  const { site, app } = evaluation;
  const pinned = site.platform === 'dataproc' && {
    executorMem: app.executor.heapMb,
    executorCores: app.executor.cores,
  };
  const moved = trial(evaluation, '', { machine, ...pinned });
  const { worker } = moved.result;
  const usd = worker.machine && nodePrice(moved.result.site, { machine: worker.machine, gpu: worker.gpu });
  const stale = (['yarnMem', 'yarnVcores'] as const).filter((name) => isFlag(site.options, name)).map(flagOf);
  const price = usd ? ` at ${dollars(usd)} an hour` : '';
  return { ...moved, words: `Use ${machine}${price}${stale.length > 0 ? `, with no ${listed(stale)}` : ''}` };
}

/** The cheapest worker with this many vCPUs that holds this many executors, in the present series if that has one. */
export function workerTrial(
  evaluation: Evaluation,
  executors: number,
  vcpus = evaluation.worker.node.vcpus,
): Trial | undefined {
  const { site, app, worker, cluster } = evaluation;
  if (!site.image || !worker.machine || worker.gpu) return undefined;
  const search = (series?: string[]): string | undefined => {
    const options = { ...withoutMachine(site.options), series };
    const browsing = { ...site, options, prices: site.prices.unrecorded() };
    return bestWorker(browsing, app, vcpus, holding(executors, perExecutor(browsing, cluster?.workers)))?.machine.name;
  };
  const machine = search([worker.machine.series]) ?? search(site.options.series);
  return machine && machine !== worker.machine.name ? machineTrial(evaluation, machine) : undefined;
}

/** "4 executors a worker, no idle core" */
export function workerOutcome({ fit }: Evaluation): string {
  return `${plural(fit.usableExecutors, 'executor')} a worker${idleText(fit.idleCores)}`;
}

/** "8 executors on 2 workers" */
export function clusterOutcome(evaluation: Evaluation): string {
  const { cluster } = evaluation;
  return cluster
    ? `${plural(cluster.usableExecutors, 'executor')} on ${plural(cluster.workers, 'worker')}`
    : workerOutcome(evaluation);
}

export function runs({ load, fit, cluster }: Evaluation): boolean {
  return load.accepted && (cluster ?? fit).usableExecutors > 0;
}

/** The trials that worked as one fix, or else the plain advice. */
export function fixFrom(
  trials: (Trial | undefined)[],
  worked: (result: Evaluation) => boolean,
  otherwise: string,
  outcome: (result: Evaluation) => string = workerOutcome,
): Cure {
  const good = trials.filter((tried): tried is Trial => tried !== undefined && worked(tried.result));
  const sentences = good.map(({ words, result }, index) => {
    const opening = index === 0 ? words : `Or ${continued(words)}`;
    return result.worker.node.memoryMb === ANY_NODE_MB ? `${opening}.` : `${opening}: ${outcome(result)}.`;
  });
  return good[0] ? { fix: sentences.join(' '), change: good[0].change } : { fix: otherwise };
}

/** Enough primary workers for this many executors. */
export function moreWorkers(evaluation: Evaluation, executors: number): Trial | undefined {
  const { site, load, worker, cluster } = evaluation;
  const total =
    cluster &&
    !site.options.singleNode &&
    workersFor(executors, load, worker, cluster.policy ? MIN_WORKERS : cluster.workers);
  if (!total) return undefined;
  const workers = cluster.policy ? total : cluster.primaries + total - cluster.workers;
  const words = cluster.policy ? 'Use a cluster of fixed size' : `Add ${plural(total - cluster.workers, 'worker')}`;
  return trial(evaluation, words, cluster.policy ? { workers, secondaryWorkers: 0, autoscale: false } : { workers });
}
