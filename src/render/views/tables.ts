import { amount, gb, percent, plural } from '../../core/words.js';
import type { Figures } from '../../sizing/report.js';
import type { ProfilesTable, WasteTable, WorkersTable, YarnTable } from '../../sizing/tables.js';
import { findingsBlock, table, type View, view } from '../view.js';
import { findingsView } from './findings.js';
import { basisNotes, executorSpan, reportRecord, workerName } from './report-parts.js';

export function yarnTableView({ image, rows }: YarnTable): View {
  const named = rows.some(({ machine }) => machine);
  const cells = rows.map(
    ({ machine, vcpus, memoryMb, yarnMemoryMb, yarnMemoryBasis, minAllocationMb, defaultExecutor }) => [
      ...(named ? [machine ?? ''] : []),
      vcpus,
      gb(memoryMb),
      gb(yarnMemoryMb),
      `${yarnMemoryBasis === 'estimated' ? '~' : ''}${yarnMemoryMb}`,
      minAllocationMb,
      `${defaultExecutor.cores} × ${defaultExecutor.heapMb}`,
    ],
  );
  const titles = [...(named ? ['Machine'] : []), 'vCPUs', 'VM', 'YARN', 'YARN MB', 'Step MB', 'Default executor'];
  const text = `Image ${image}, by a formula fitted to recorded clusters; ~ marks an estimate beyond them. Step is the minimum allocation. Dataproc's default executor is cores × heap MB.`;
  return view(
    [table(titles, cells, Number(named)), { kind: 'footnote', text }],
    rows.map(({ defaultExecutor, ...row }) => ({
      image,
      ...row,
      defaultCores: defaultExecutor.cores,
      defaultHeapMb: defaultExecutor.heapMb,
    })),
  );
}

export function workersTableView({ rows }: WorkersTable): View {
  const shape = (report: Figures | null): string =>
    report ? `${report.worker.vcpus} / ${gb(report.worker.memoryMb ?? 0)}` : '-';
  const runs = (report: Figures | null): string => (report ? executorSpan(report) : '');
  const cells = rows.map(({ heapMb, cores, empty, shared, guide }) => [
    `${plural(cores, 'core')}, ${heapMb} MB`,
    ...[shared, empty, guide].flatMap((report) => [shape(report), runs(report)]),
  ]);
  const sample = rows.find(({ shared }) => shared)?.shared;
  const text = `Workers are vCPUs / memory. "Cheapest" leaves room for the driver and masters; "Dense" is the cheapest by the guide's measure, an empty worker. "Run" is the usable executors on ${plural(sample?.cluster?.workers ?? 0, 'worker')}.`;
  return view(
    [
      table(['Executor', 'Cheapest', 'Run', 'Dense', 'Run', "Google's guide", 'Run'], cells),
      { kind: 'footnote', text },
      ...(sample ? basisNotes(sample) : []),
    ],
    rows.flatMap(({ empty, shared, guide }) =>
      Object.entries({ shared, empty, guide }).flatMap(([measure, report]) =>
        report ? [{ measure, ...reportRecord(report) }] : [],
      ),
    ),
  );
}

export function wasteTableView({ rows }: WasteTable): View {
  const cell = ({ worker, executor }: Figures): string => {
    const { usableExecutors: count, vcpus, yarnMemoryMb } = worker;
    const idleMemory = percent(1 - (count * executor.requestMb) / yarnMemoryMb);
    return count === 0 ? 'none' : `${count}/${(vcpus ?? 0) - count * executor.cores}/${idleMemory}`;
  };
  const executors =
    rows[0]?.cells.map(
      ({ executor }) => `${executor.heapMb} MB${executor.cores > 1 ? ` ${executor.cores} cores` : ''}`,
    ) ?? [];
  const cells = rows.map(({ cells }) => [cells[0] ? workerName(cells[0]) : '', ...cells.map(cell)]);
  const sample = rows[0]?.cells[0];
  const title = 'Usable executors/idle cores/idle memory, on an empty worker';
  const text = "Idle memory is the share of YARN's memory that the executors do not ask for.";
  return view(
    [
      { ...table(['Machine', ...executors], cells), title },
      { kind: 'footnote', text },
      ...(sample ? basisNotes({ ...sample, prices: undefined }) : []),
    ],
    rows.flatMap(({ cells }) => cells.map(reportRecord)),
  );
}

export function profilesTableView({ plans, findings }: ProfilesTable): View {
  const [first] = plans;
  if (!first) return findingsView(findings);
  const cells = plans.map((plan) => [
    plan.name ?? '',
    workerName(plan),
    plan.cluster?.workers ?? '',
    plan.cluster?.slots ?? '',
    plan.cluster?.totalCores ?? '',
    amount(plan.cluster?.usdPerHour ?? null),
  ]);
  return view(
    [
      {
        kind: 'headline',
        text: `Profiles for executors of ${first.executor.heapMb} MB and ${plural(first.executor.cores, 'core')}.`,
      },
      table(['Profile', 'Worker', 'Workers', 'Slots', 'Total cores', '$/hour'], cells, 2),
      findingsBlock(findings),
      ...basisNotes(first),
    ],
    plans.map((plan) => ({ ...reportRecord(plan), slots: plan.cluster?.slots, totalCores: plan.cluster?.totalCores })),
  );
}
