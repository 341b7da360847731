import guide from '../../data/guide.json' with { type: 'json' };
import { smallest, times } from '../core/numbers.js';
import { parseOptions } from '../core/options.js';
import { LIMITS, type Options, type SizingOptions, sizingSchema, without } from '../platforms/options.js';
import { siteOf } from '../platforms/site.js';
import { cheapestOfShape } from '../platforms/worker.js';
import { executorAdvice } from './advice.js';
import { briefOf, hasPresentCluster } from './brief.js';
import { assured } from './capacity.js';
import { RULES, refusalsOf, reportOn, unparsableSizes } from './check.js';
import { choose, onWorker, searchOf } from './choose.js';
import { type Evaluation, evaluate } from './evaluate.js';
import { idleCores } from './findings/waste.js';
import { perExecutor } from './goals.js';
import { grow } from './grow.js';
import { figuresOf, figuresOn } from './measure.js';
import { nothingFits } from './nothing-fits.js';
import { planOf } from './plan.js';
import { compared, type Recommendation } from './recommendation.js';
import type { Figures, Report } from './report.js';
import { bestWorker } from './search.js';

const CHOICES = 4;

/** The cheapest valid workers for an executor or, given a workload, the cheapest whole clusters. */
export function recommend(input: SizingOptions = {}): Recommendation {
  return recommendFor(parseOptions(sizingSchema, input));
}

/** With a `count` of 1, the first plan alone is searched for. */
export function recommendFor(options: Options, count = CHOICES): Recommendation {
  const unparsable = unparsableSizes(options);
  if (unparsable) return { plans: [], findings: unparsable };
  if (options.pendingMem || options.platform === 'yarn') return grow(options);
  const brief = briefOf(options);
  const search = searchOf(brief);
  const refused = refusalsOf(evaluate(without(brief, ['series', 'workerCpus', 'autoscale', 'policy'])));
  if (refused.length > 0) return { plans: [], findings: refused };
  const chosen = choose(search, count);
  // In the cheapest cluster for a workload, filling an idle core would only cost more.
  const rules = search.workload ? RULES.filter((rule) => rule !== idleCores) : RULES;
  const plans = chosen.map((cluster) => planOf(cluster, { rules }));
  const [first] = plans;
  if (!first || !chosen[0]) return { plans, findings: [nothingFits(brief)] };
  const advice = executorAdvice({ ...brief, masterMachine: search.master.name }, first);
  return {
    plans,
    findings: advice ? [advice] : [],
    ...(!first.workload && { ...denseWorker(chosen[0], first), ...guideWorker(chosen[0], first) }),
    ...(hasPresentCluster(options) && compared(reportOn(options), first)),
  };
}

function denseWorker(chosen: Options, first: Report): Pick<Recommendation, 'dense'> {
  const { site, app } = searchOf(chosen);
  const found = bestWorker(site, app, first.worker.vcpus ?? 0, perExecutor(site));
  if (!found || found.machine.name === first.worker.machine || chosen.singleNode) return {};
  const [dense, roomy] = [evaluate(onWorker(chosen, found)), evaluate(chosen)];
  const report = figuresOf(dense);
  const usdEach = ({ load, worker }: Evaluation, { worker: { usdPerHour } }: Figures, count: number): number =>
    times(usdPerHour, count / assured(load, [{ node: worker.node, count }])) ?? Number.NaN;
  const isCheaper = (count: number): boolean => usdEach(dense, report, count) < usdEach(roomy, first, count);
  return {
    dense: { report, cheaperFromWorkers: smallest(first.cluster?.workers ?? 1, LIMITS.workers, isCheaper) ?? null },
  };
}

/** The worker that the guide suggests for this executor, if it is one of the guide's four. */
export function guideShape({
  heapMb,
  cores,
}: {
  heapMb: number;
  cores: number;
}): { vcpus: number; memoryMb: number } | undefined {
  return guide.workers.find((row) => row.heapMb === heapMb && row.cores === cores);
}

function guideWorker(chosen: Options, { executor, worker }: Report): Pick<Recommendation, 'guide'> {
  const shape = guideShape(executor);
  const machine = shape && !worker.gpu && cheapestOfShape(siteOf(chosen), shape);
  return machine ? { guide: figuresOn(onWorker(chosen, { machine })) } : {};
}
