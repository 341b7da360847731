import { times } from '../../core/numbers.js';
import { amount, dollars, gb, idleText, percent, plural } from '../../core/words.js';
import type { Recommendation } from '../../sizing/recommendation.js';
import type { Figures, Report } from '../../sizing/report.js';
import { type Block, findingsBlock, table, type View, view } from '../view.js';
import { findingsView } from './findings.js';
import { settingsBlock } from './plan-settings.js';
import {
  basisNotes,
  clusterFacts,
  executorFact,
  executorSpan,
  idleSpan,
  memoryBar,
  reportRecord,
  shapeText,
  stepsBlock,
  workerName,
} from './report-parts.js';

interface Choice {
  role: 'plan' | 'dense' | 'guide' | 'present';
  label: string;
  report: Figures;
}

export function recommendView(result: Recommendation): View {
  const [plan] = result.plans;
  if (!plan) return findingsView(result.findings);
  const choices = choicesOf(result);
  const isWhole = plan.workload !== undefined || result.addedWorkers !== undefined;
  const headline = isWhole ? clusterHeadline(plan, result) : workerHeadline(plan);
  // The advice says all that the plan's own finding would.
  const findings = plan.findings.filter(({ code }) => code !== 'idle-cores' || result.findings.length === 0);
  return view(
    [
      ...result.findings.map(({ message, fix }): Block => ({ kind: 'headline', text: `${message} ${fix}` })),
      {
        kind: 'headline',
        text: result.findings.length > 0 ? headline.replace(/^Use /, 'For the executor as it is, use ') : headline,
      },
      { kind: 'facts', rows: [executorFact(plan)] },
      memoryBar(plan),
      (isWhole || (plan.cluster?.autoscaling ?? plan.cluster?.hours) !== undefined) && {
        kind: 'facts',
        rows: [...clusterFacts(plan), ...quotaFacts(plan)],
      },
      choices.length > 1 && (isWhole ? clusterTable(choices) : workerTable(choices, plan)),
      savingText(result, plan, isWhole),
      findingsBlock(findings),
      settingsBlock(plan, isWhole),
      stepsBlock(plan),
      ...basisNotes(plan).map((note) =>
        isWhole || note.kind !== 'footnote'
          ? note
          : { ...note, text: `${note.text} --splits N sizes a whole cluster.` },
      ),
    ],
    choices.map(({ role, report }) => ({ role, ...reportRecord(report) })),
  );
}

function choicesOf({ plans, dense, guide, present }: Recommendation): Choice[] {
  const from = dense?.cheaperFromWorkers;
  const choices: (Choice | undefined)[] = [
    ...plans.map((report): Choice => ({ role: 'plan', label: workerName(report), report })),
    dense && from ? { role: 'dense', label: `${workerName(dense.report)}, dense`, report: dense.report } : undefined,
    guide && {
      role: 'guide',
      label: `Google's guide: ${guide.worker.vcpus} vCPUs, ${gb(guide.worker.memoryMb ?? 0)}`,
      report: guide,
    },
    present && { role: 'present', label: `Now: ${workerName(present)}`, report: present },
  ];
  return choices.filter((choice) => choice !== undefined);
}

function workerHeadline(plan: Report): string {
  const { usableExecutors, idleCores } = plan.worker;
  return `Use ${shapeText(plan)} per worker: ${plural(usableExecutors, 'executor')} each${idleText(idleCores)}.`;
}

function clusterHeadline(plan: Report, { addedWorkers, pendingExecutors, present }: Recommendation): string {
  const { cluster, workload } = plan;
  if (!cluster) return '';
  const price = cluster.usdPerHour === null ? '' : `, ${dollars(cluster.usdPerHour)} an hour`;
  const slots = cluster.slots === cluster.usableExecutors ? '' : ` with ${cluster.slots} task slots`;
  const runs = workload && workload.runs > 1 ? ` for ${workload.runs} runs` : '';
  const outcome = `${plural(cluster.usableExecutors, 'executor')}${slots}${runs}${price}`;
  if (addedWorkers !== undefined && addedWorkers > 0 && present?.cluster) {
    const reason = pendingExecutors ? ` for the ${plural(pendingExecutors, 'pending executor')}` : '';
    return `Add ${plural(addedWorkers, 'worker')}${reason}. With ${cluster.workers} in all: ${outcome}.`;
  }
  if (plan.findings.some(({ code }) => code === 'autoscaling-stalls')) {
    const { reachedWorkers = 0, reachedExecutors = 0 } = cluster.autoscaling ?? {};
    const stops = `Autoscaling stops at ${plural(reachedWorkers, 'worker')} and ${plural(reachedExecutors, 'executor')} (inferred)`;
    return `${stops}. It takes ${cluster.workers} of ${shapeText(plan)} for ${outcome}.`;
  }
  const nodes = cluster.singleNode ? 'a single node' : plural(cluster.workers, 'worker');
  return `Use ${nodes}${plan.worker.vcpus ? ` of ${shapeText(plan)}` : ''}: ${outcome}.`;
}

function quotaFacts({ cluster }: Report): [string, string][] {
  const needs = Object.entries(cluster?.quota ?? {}).map(([metric, needed]) => `${metric} ${needed}`);
  return needs.length > 0 ? [['Quota', needs.join(', ')]] : [];
}

function workerTable(choices: Choice[], { cluster, prices }: Report): Block {
  const rows = choices.map(({ label, report }) => [
    label,
    executorSpan(report),
    idleSpan(report),
    amount(report.worker.usdPerHour),
    executorPrice(report),
  ]);
  return table(
    [
      `On ${plural(cluster?.workers ?? 0, 'worker')}${prices?.pricing === 'spot' ? ', were they spot' : ''}`,
      'Executors',
      'Idle cores',
      '$/worker',
      '$/executor',
    ],
    rows,
  );
}

/** At the worker's own price, which under `--pricing spot` is that of a secondary worker. */
function executorPrice({ worker, cluster }: Figures): string {
  return cluster?.usableExecutors ? amount(times(worker.usdPerHour, cluster.workers / cluster.usableExecutors)) : '-';
}

function clusterTable(choices: Choice[]): Block {
  const rows = choices.map(({ label, report }) => [
    label,
    report.cluster?.workers ?? '',
    executorSpan(report),
    idleSpan(report),
    amount(report.cluster?.usdPerHour ?? null),
  ]);
  return table(['Worker', 'Workers', 'Executors', 'Idle cores', '$/hour'], rows);
}

function savingText(
  { saving, present, dense, addedWorkers }: Recommendation,
  plan: Report,
  isWhole: boolean,
): Block | undefined {
  const sentences = dense?.cheaperFromWorkers
    ? [`The dense worker is cheaper from ${dense.cheaperFromWorkers} workers on.`]
    : [];
  const now = present?.cluster;
  const change = (usd: number, base: number): string =>
    `${dollars(Math.abs(usd))} an hour (${percent(Math.abs(usd) / base)}) ${usd < 0 ? 'more' : 'less'}`;
  if (now?.usableExecutors === 0) sentences.push('The present cluster cannot be counted on to run any executor.');
  else if (isWhole && saving?.usdPerHour && now?.usdPerHour) {
    const hours = plan.cluster?.hours;
    const total = hours ? `, or ${dollars(Math.abs(saving.usdPerHour) * hours)} in ${plural(hours, 'hour')}` : '';
    const short = addedWorkers === undefined && now.usableExecutors < (plan.workload?.executors ?? 0);
    sentences.push(`That is ${change(saving.usdPerHour, now.usdPerHour)} than now${total}.`);
    if (short)
      sentences.push(
        `The present cluster runs only ${now.usableExecutors} of the ${plan.workload?.executors} executors.`,
      );
  } else if (!isWhole && saving?.usdPerExecutorHour && now?.usdPerExecutorHour) {
    // The table has the price of one kind of worker.
    const each = now.spot && now.secondaryWorkers > 0 ? 'Over primary and spot workers, each' : 'Each';
    sentences.push(`${each} executor costs ${change(saving.usdPerExecutorHour, now.usdPerExecutorHour)} than now.`);
  }
  return sentences.length > 0 ? { kind: 'text', text: sentences.join(' ') } : undefined;
}
