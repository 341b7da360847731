import { FLAG_KEYS } from '../../platforms/application.js';
import { type Options, without } from '../../platforms/options.js';
import { MACHINE_OPTIONS } from '../../platforms/worker.js';
import { checkFor, type Judging, judged, reportOn, unparsableSizes } from '../../sizing/check.js';
import { type Evaluation, evaluate } from '../../sizing/evaluate.js';
import { ANY_NODE_MB } from '../../sizing/findings/rule.js';
import { SPARK_RULES } from '../../sizing/findings/spark-settings.js';
import type { ExecutorReport, FindingsOnly, PlanSettings, Report, Source } from '../../sizing/report.js';
import type { Lack } from './gaps.js';

/** What a command or settings ask for, where the executors on a worker cannot be counted. */
export interface RequestReport
  extends Pick<Report, 'name' | 'platform' | 'spark' | 'findings'>,
    Partial<Pick<Report, 'driver' | 'containers'>> {
  /** Its cores are absent where they come from a variable, or follow a machine that was not given. */
  executor: Omit<ExecutorReport, 'cores' | 'slots'> & { cores?: number; slots?: number };
  sources: { executorMem: Source };
  settings?: Pick<PlanSettings, 'spark'>;
  worker?: undefined;
  cluster?: undefined;
}

export type ModelReport = Report | RequestReport | FindingsOnly;

const LAYOUT_OPTIONS = ['policy', 'autoscale', 'singleNode', 'workers', 'secondaryWorkers'] as const;

export function isStated(options: Options, name: 'executorMem' | 'executorCores'): boolean {
  return Boolean(options[name] ?? options.conf?.[FLAG_KEYS[name]]);
}

/** As much of a report as does not rest on what the files lack. */
export function reportFor(options: Options, lacks?: Lack, judging?: Judging): ModelReport {
  if (!lacks) return checkFor(options, judging);
  const unparsable = unparsableSizes(options);
  if (unparsable) return { findings: unparsable };
  return lacks === 'count' ? judged(oneWorker(options), judging) : requestReport(options, lacks);
}

/** The evaluation of a worker, with no cluster around it. */
export function oneWorker(options: Options): Evaluation {
  return { ...evaluate(without(options, LAYOUT_OPTIONS)), cluster: undefined };
}

/** Spark's own rules are tried on a node that holds anything. */
function requestReport(options: Options, lacks: Lack): RequestReport | FindingsOnly {
  const rest = without(options, [...MACHINE_OPTIONS, ...LAYOUT_OPTIONS, 'gpu']);
  const report = reportOn({ ...rest, yarnMem: ANY_NODE_MB }, { rules: SPARK_RULES });
  const { platform, spark, executor, driver, containers, settings, sources } = report;
  // On Dataproc an unset value follows the machine.
  const hasCores = lacks === 'cluster' && (platform !== 'dataproc' || isStated(options, 'executorCores'));
  const hasHeap =
    isStated(options, 'executorMem') || (platform === 'yarn' && Object.keys(options.conf ?? {}).length > 0);
  const findings = report.findings.filter(({ change }) => hasCores || change?.executorCores === undefined);
  if (lacks === 'memory' || !hasHeap) return { findings };
  const known = { platform, spark, sources: { executorMem: sources.executorMem } };
  if (hasCores) return { ...known, executor, driver, containers, settings: { spark: settings.spark }, findings };
  const { cores, slots, ...request } = executor;
  return { ...known, executor: request, findings };
}
