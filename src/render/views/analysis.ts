import { bySeverity } from '../../core/findings.js';
import { amount, dollars, percent, plural } from '../../core/words.js';
import type { Plan, PricedPrediction, RunAnalysis } from '../../history/analysis.js';
import { sparkLine } from '../../history/cluster.js';
import { bytesText } from '../../history/findings.js';
import { gcShareOf } from '../../history/run.js';
import { deadlineText, timeText } from '../../history/time.js';
import type { Report } from '../../sizing/report.js';
import { type Block, findingsBlock, table, type View, view } from '../view.js';
import { sizeChart, usageChart } from './analysis-charts.js';
import { checkBlocks } from './check.js';
import { settingsBlock } from './plan-settings.js';
import { basisNotes, executorFact, memoryBar, workerName } from './report-parts.js';

type Fact = [label: string, text: string];

/** A smaller saving is within what the replay can be wrong by. */
const NOTABLE_SAVING = 0.01;
const WORKERS = 'Cheapest workers';

/** One run. In full, it has the whole check of the run's cluster, the chart of sizes and the plan's settings too. */
export function analysisView(run: RunAnalysis, full: boolean): View {
  const { report, plans } = run;
  const [plan] = plans;
  const ownFindings = run.findings.filter(({ code }) => !(full && report?.findings.some((own) => own.code === code)));
  const planFindings = (plan?.findings ?? [])
    .filter(({ severity }) => full || severity !== 'note')
    .map((finding) => ({ ...finding, message: `In the plan: ${finding.message}` }));
  return view(
    [
      { kind: 'headline', text: headline(run) },
      { kind: 'facts', rows: [...runFacts(run), ...(report && !full ? clusterFacts(report) : [])] },
      report !== null && !full && memoryBar(report),
      plan && { kind: 'facts', rows: [planFact(plan)] },
      usageChart(run),
      sizesTable(run),
      full && sizeChart(run),
      findingsBlock([...ownFindings, ...planFindings].sort(bySeverity)),
      full && plan && settingsBlock(plan),
      ...(full && report ? checkBlocks({ ...report, name: 'The cluster that ran' }) : []),
      ...notes(run),
    ],
    rowsOf(run).map((row) => ({ appId: run.appId, ...row, mark: marksOf(run, row) })),
  );
}

function headline(run: RunAnalysis): string {
  const { plans, report, usd, usage, completed, deadlineMs, durationMs } = run;
  const [plan] = plans;
  const used = `${percent(usage.busyShare)} of paid core-time did work`;
  if (!plan && deadlineMs !== null && deadlineMs < run.fastestMs)
    return `No cluster runs this in ${timeText(deadlineMs)}.`;
  if (!plan) return completed ? `No plan for this run, in which ${used}.` : `Partial log. So far, ${used}.`;
  const { workers, durationMs: planMs, usd: planUsd } = plan.prediction;
  const answer = `Use ${workers} × ${workerName(plan)}: about ${timeText(planMs)} and ${dollars(planUsd)} a run`;
  if (usd === null || planUsd === null) return `${answer}.`;
  const saving = 1 - planUsd / usd;
  if (saving >= NOTABLE_SAVING) return `${answer}, ${percent(saving)} less than ${dollars(usd)}.`;
  const isTooSlow = deadlineMs !== null && deadlineMs < durationMs;
  const { requestMb = 0, cores } = report?.executor ?? {};
  const isOutgrown = plan.executor.requestMb > requestMb || plan.executor.cores !== cores;
  if (isTooSlow || isOutgrown) return `${answer}, against ${dollars(usd)} now.`;
  return `Keep this cluster, at ${dollars(usd)} a run: none that is fast enough costs less.`;
}

function runFacts({ appId, sparkVersion, durationMs, usage, totals }: RunAnalysis): Fact[] {
  const { tasks, diskBytesSpilled, executorPeakJvmHeapBytes: peak } = totals;
  const spark = sparkVersion ? `, Spark ${sparkVersion}` : '';
  const work = `${plural(tasks.complete + tasks.failed + tasks.killed, 'task')} in ${timeText(durationMs)}`;
  const memory = [
    peak ? `heap peaked at ${bytesText(peak)}` : 'heap not measured',
    diskBytesSpilled ? `${bytesText(diskBytesSpilled)} spilled` : 'no spill',
    `${percent(gcShareOf(totals))} of task time in GC`,
  ];
  return [
    ['Run', `${appId ?? 'no id'}${spark}`],
    ['Work', `${work} on ${plural(usage.slots, 'slot')}; ${percent(usage.busyShare)} of paid core-time did work`],
    ['Memory', memory.join(', ')],
  ];
}

function clusterFacts(report: Report): Fact[] {
  const { cluster, worker } = report;
  const nodes = `${cluster ? `${cluster.workers} × ` : ''}${workerName(report)}`;
  const idle = worker.idleCores ? `, ${plural(worker.idleCores, 'idle core')}` : '';
  const fit = `each holds ${plural(worker.executors, 'executor')}${idle}`;
  return [['Ran on', `${nodes}; ${fit}`], executorFact(report)];
}

function planFact({ executor, prediction }: Plan): Fact {
  const executors = plural(prediction.slots / executor.slots, 'executor');
  const each = `${executor.heapMb} heap + ${executor.overheadMb} overhead, ${plural(executor.cores, 'core')}`;
  return ['Plan', `${executors} of ${each}`];
}

/** The predictions, with the plan among them. */
function rowsOf({ predictions, plans: [plan] }: RunAnalysis): PricedPrediction[] {
  const others = predictions.filter(({ slots }) => slots !== plan?.prediction.slots);
  return [...others, ...(plan ? [plan.prediction] : [])].sort((a, b) => a.slots - b.slots);
}

function marksOf({ usage, kneeSlots, plans }: RunAnalysis, { slots }: PricedPrediction): string {
  const marks = { plan: plans[0]?.prediction.slots, knee: kneeSlots, 'as run': usage.slots };
  return Object.entries(marks)
    .flatMap(([name, at]) => (at === slots ? name : []))
    .join(', ');
}

function sizesTable(run: RunAnalysis): Block {
  const rows = rowsOf(run);
  const priced = rows.some(({ machine }) => machine);
  const { columns, ...block } = table(
    ['Slots', 'Time', 'Range', ...(priced ? [WORKERS, '$/run'] : []), ''],
    rows.map((row) => [
      row.slots,
      timeText(row.durationMs),
      `${timeText(row.lowMs)}-${timeText(row.highMs)}`,
      ...(priced ? [row.machine ? `${row.workers} × ${row.machine}` : 'none', amount(row.usd)] : []),
      marksOf(run, row),
    ]),
    0,
  );
  return { ...block, columns: columns.map(({ title }) => ({ title, numeric: title !== '' && title !== WORKERS })) };
}

function notes({ plans: [plan], predictions, report, usd, deadlineMs, sparkVersion }: RunAnalysis): Block[] {
  const caveat = 'Times are estimates: a replay sees no contention or caching.';
  if (!plan) return [{ kind: 'footnote', text: caveat }];
  const { slots, highMs, usd: planUsd } = plan.prediction;
  const cheaper = predictions.filter((row) => row.usd !== null && row.usd < (planUsd ?? 0) * (1 - NOTABLE_SAVING));
  const passedOver = cheaper.some((row) => row.slots > slots);
  const slower = deadlineMs === null && cheaper.findLast((row) => row.slots < slots);
  const upgrade = sparkVersion && sparkLine(plan.spark) !== sparkLine(sparkVersion);
  const cost =
    usd === null
      ? '--machine and --workers name what the run had, to show the saving.'
      : report?.sources.machine === 'file' && "The run's machine is inferred; --machine and --workers correct it.";
  const texts = [
    caveat,
    deadlineMs !== null && highMs > deadlineMs && 'At the slow end of its range the plan misses the deadline.',
    passedOver && 'More slots may cost less, but not at the slow end of their range.',
    slower && `The plan is no slower than the run; --deadline ${deadlineText(slower.durationMs)} allows a cheaper one.`,
    cost,
    upgrade && `The plan's image has Spark ${plan.spark}.`,
  ];
  return [{ kind: 'footnote', text: texts.filter(Boolean).join(' ') }, ...basisNotes(plan)];
}
