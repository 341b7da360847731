import { bySeverity, type Finding } from '../../core/findings.js';
import { sum } from '../../core/numbers.js';
import { amount, continued, dollars, plural } from '../../core/words.js';
import type { FileReport, FilesResult } from '../../formats/read/check-inputs.js';
import { ASSUMED_PROFILE } from '../../formats/read/gaps.js';
import type { RequestReport } from '../../formats/read/partial-report.js';
import type { PutOffFinding } from '../../sizing/check.js';
import type { Report } from '../../sizing/report.js';
import { partsText } from '../../spark/request.js';
import { type Block, type CsvRecord, findingsBlock, table, type View, view } from '../view.js';
import { checkView } from './check.js';
import { findingRecord, findingsView } from './findings.js';
import { pricesText } from './prices-used.js';
import { executorSpan, reportRecord, workerName } from './report-parts.js';

/** What fits a screen or two. JSON and CSV hold all. */
const MAX_ROWS = 20;
const MAX_FINDINGS = 10;

/** Whatever `check` makes of files. */
export function filesView(result: FilesResult): View {
  if ('reports' in result) return reportsView(result.reports);
  if (result.worker) return checkView(result);
  return result.executor ? requestView(result) : findingsView(result.findings);
}

function requestView({ executor, sources, findings }: RequestReport): View {
  const cores = executor.cores ? ` and ${plural(executor.cores, 'core')}` : '';
  const assumed = "The heap is Spark's default. If the cluster has a spark-defaults.conf, give that too.";
  return view(
    [
      { kind: 'headline', text: `Each executor asks for ${executor.requestMb} MB (${partsText(executor)})${cores}.` },
      findingsBlock(findings),
      sources.executorMem === 'default' && { kind: 'footnote', text: assumed },
    ],
    findings.map(findingRecord),
  );
}

function hasError({ findings }: { findings: Finding[] }): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

function reportsView(reports: FileReport[]): View {
  const timed = reports.some(({ cluster }) => cluster?.hours);
  const wasteOf = ({ cluster }: FileReport): number | undefined => {
    const hours = timed ? cluster?.hours : 1;
    return hours && typeof cluster?.wastedUsdPerHour === 'number' ? cluster.wastedUsdPerHour * hours : undefined;
  };
  const rows = reports.slice(0, MAX_ROWS).map((report) => {
    const usd = wasteOf(report);
    return [
      shortened(report.name ?? ''),
      report.worker ? workerName(report) : 'unknown',
      report.executor?.heapMb ?? '',
      hasError(report) ? 'fails' : report.worker ? executorSpan(report) : '',
      report.cluster?.cost ? amount(report.cluster.usdPerHour) : '',
      usd === undefined ? '' : amount(usd),
    ];
  });
  const assumed = reports.filter(({ findings }) => findings.some(({ message }) => message === ASSUMED_PROFILE)).length;
  const assumption = `${plural(assumed, 'pipeline')} taken to be on Data Fusion's default profile: give their profiles, and a CSV of pipeline, profile and hours.`;
  const wasted = sum(reports, (report) => wasteOf(report) ?? 0);
  const waste = ` Idle cores and memory cost ${dollars(wasted)} ${timed ? 'over the hours given' : 'for an hour of each'}.`;
  const failing = reports.filter(hasError).length;
  const errors = `${failing || 'none'} ${failing > 1 ? 'have' : 'has'} an error`;
  return view(
    [
      { kind: 'headline', text: `${reports.length} checked; ${errors}.${wasted > 0 ? waste : ''}` },
      table(['Name', 'Worker', 'Heap', 'Executors', '$/hour', timed ? '$ wasted' : '$/hour wasted'], rows, 2),
      ...groupedFindings(reports),
      assumed > 0 && { kind: 'footnote', text: assumption },
      ...footnotes(reports.map((report) => (report.worker ? report : undefined))),
    ],
    () => recordsOf(reports),
  );
}

/** The rows left out, and the prices used. */
function footnotes(rows: (Report | undefined)[]): Block[] {
  const prices = new Set(rows.flatMap((report) => report?.prices ?? []));
  return [
    ...(rows.length > MAX_ROWS ? [`${rows.length - MAX_ROWS} more rows: see --format csv or json.`] : []),
    ...new Set([...prices].map((used) => `Prices: ${pricesText(used)}.`)),
  ].map((text) => ({ kind: 'footnote', text }));
}

function recordsOf(reports: FileReport[]): CsvRecord[] {
  const records = reports.map((report): CsvRecord => {
    const { name, file, runsOn, cluster, findings } = report;
    const figures = report.worker ? reportRecord(report) : { findings: findings.map(({ code }) => code).join(' ') };
    return { name, file, runsOn, ...figures, hours: cluster?.hours };
  });
  const columns = Object.fromEntries(records.flatMap((record) => Object.keys(record)).map((key) => [key, undefined]));
  return records.map((record) => ({ ...columns, ...record }));
}

function shortened(name: string): string {
  return name.length > 26 ? `${name.slice(0, 12)}…${name.slice(-13)}` : name;
}

/** Errors and warnings, each told once however many reports share it, with the fix for the first of them. */
function groupedFindings(reports: { name?: string; findings: PutOffFinding[] }[]): (Block | undefined)[] {
  const groups = new Map<string, { finding: PutOffFinding; name?: string; count: number }>();
  for (const { name, findings } of reports) {
    for (const finding of findings) {
      if (finding.severity === 'note') continue;
      const group = groups.get(finding.message);
      if (group) group.count++;
      else groups.set(finding.message, { finding, name, count: 1 });
    }
  }
  const findings = [...groups.values()]
    .sort((a, b) => bySeverity(a.finding, b.finding))
    .slice(0, MAX_FINDINGS)
    .map(({ finding: { laterFix, ...finding }, name, count }) => {
      const fix = laterFix?.() ?? finding.fix;
      if (count === 1) return { ...finding, message: `${name}: ${finding.message}`, fix };
      return {
        ...finding,
        message: `${name} and ${count - 1} more: ${finding.message}`,
        fix: `For ${name}, ${continued(fix)}`,
      };
    });
  const left = groups.size - MAX_FINDINGS;
  return [
    findingsBlock(findings),
    left > 0 ? { kind: 'footnote', text: `${plural(left, 'more finding')}: see --format json.` } : undefined,
  ];
}

/** The first plan of `recommend` or `tune` for each of many inputs. */
export function manyPlansView({
  reports,
}: {
  reports: { name?: string; plans: Report[]; findings: Finding[] }[];
}): View {
  const rows = reports
    .slice(0, MAX_ROWS)
    .map(({ name = '', plans: [plan] }) =>
      plan
        ? [
            shortened(name),
            workerName(plan),
            plan.cluster?.workers ?? '',
            plan.executor.heapMb,
            plan.executor.cores,
            executorSpan(plan),
            amount(plan.cluster?.usdPerHour ?? null),
          ]
        : [shortened(name), 'nothing fits', '', '', '', '', ''],
    );
  return view(
    [
      { kind: 'headline', text: `The best plan for each of ${reports.length}. Give one alone to see its settings.` },
      table(['Name', 'Worker', 'Workers', 'Heap', 'Cores', 'Executors', '$/hour'], rows, 2),
      ...groupedFindings(reports),
      ...footnotes(reports.map(({ plans }) => plans[0])),
    ],
    () => reports.flatMap(({ name, plans: [plan] }) => (plan ? [reportRecord({ ...plan, name })] : [])),
  );
}
