import * as z from 'zod/mini';
import guide from '../../data/guide.json' with { type: 'json' };
import { findMachine, PREDEFINED } from '../compute/machines.js';
import { findSeries } from '../compute/series.js';
import { SizerError } from '../core/errors.js';
import { field, listOf, lowerCase, parseOptions, rangesOf, whole } from '../core/options.js';
import { defaultExecutor, isFitted, type Shape, yarnShare } from '../platforms/dataproc.js';
import { findImage } from '../platforms/images.js';
import { LIMITS, type Options, readCores, readHeap, readMachineMemory, sizingFields } from '../platforms/options.js';
import { briefOf } from './brief.js';
import { choose, MAX_VCPUS, onWorker, searchOf } from './choose.js';
import { perExecutor } from './goals.js';
import { figuresOn } from './measure.js';
import { guideShape, recommendFor } from './recommend.js';
import type { Figures, Report, SizingFinding } from './report.js';
import { bestWorker } from './search.js';

const MAX_CELLS = 10_000;
const USUAL_HEAPS_MB = [2048, 4096, 6144, 8192, 16384];
const USUAL_SLOTS = [8, 16, 32, 64, 128, 256];

const heaps = field(rangesOf(readHeap, 1024));
const cores = field(rangesOf(readCores));

const yarnTableSchema = z.strictObject({
  image: sizingFields.image,
  series: sizingFields.series,
  machine: field(listOf(lowerCase)),
  workerCpus: cores,
  workerMem: field(rangesOf(readMachineMemory, 1024)),
});
const workersTableSchema = z.strictObject({ ...sizingFields, executorMem: heaps, executorCores: cores });
const wasteTableSchema = z.strictObject({ ...workersTableSchema.shape, ...yarnTableSchema.shape });
const profilesTableSchema = z.strictObject({ ...sizingFields, slots: field(listOf(whole(1, LIMITS.tasks), 100)) });

export type YarnTableOptions = z.input<typeof yarnTableSchema>;
export type WorkersTableOptions = z.input<typeof workersTableSchema>;
export type WasteTableOptions = z.input<typeof wasteTableSchema>;
export type ProfilesTableOptions = z.input<typeof profilesTableSchema>;

export interface YarnTable {
  image: string;
  rows: {
    machine: string | null;
    vcpus: number;
    memoryMb: number;
    yarnMemoryMb: number;
    yarnMemoryBasis: 'fitted' | 'estimated';
    minAllocationMb: number;
    defaultExecutor: { cores: number; heapMb: number };
  }[];
}

export interface WorkersTable {
  rows: {
    heapMb: number;
    cores: number;
    /** The cheapest worker by the guide's measure, which counts executors on an empty worker. */
    empty: Figures | null;
    /** The cheapest beside the driver and masters, as `recommend` gives it. */
    shared: Figures | null;
    guide: Figures | null;
  }[];
}

export interface WasteTable {
  /** One row for each machine, with the figures of each executor. */
  rows: { cells: Figures[] }[];
}

export interface ProfilesTable {
  /** One named plan for each size. */
  plans: Report[];
  findings: SizingFinding[];
}

function grid<A, B, Cell>(rows: readonly A[], columns: readonly B[], cell: (a: A, b: B) => Cell): Cell[] {
  if (rows.length * columns.length > MAX_CELLS) {
    throw new SizerError('limit-exceeded', `A table holds at most ${MAX_CELLS} cells; give shorter lists.`);
  }
  return rows.flatMap((a) => columns.map((b) => cell(a, b)));
}

type ListedShape = Shape & { name?: string };
type ShapeLists = z.output<typeof yarnTableSchema>;

/** The named machines; every pair of the listed sizes; or the predefined types of the listed series. */
function listedShapes({ machine, series, workerCpus, workerMem }: ShapeLists): ListedShape[] | undefined {
  if (machine) return machine.map((name) => findMachine(name));
  if (workerMem) return grid(workerCpus ?? [4], workerMem, (vcpus, memoryMb) => ({ vcpus, memoryMb }));
  if (!series) return workerCpus?.map((vcpus) => ({ vcpus, memoryMb: vcpus * 4096 }));
  const names = series.map((name) => findSeries(name).name);
  return PREDEFINED.filter(
    (type) => names.includes(type.series) && !type.sharedCore && !type.deprecated && !type.localSsdGb,
  )
    .filter(({ vcpus }) => workerCpus?.includes(vcpus) ?? vcpus <= MAX_VCPUS)
    .sort((a, b) => names.indexOf(a.series) - names.indexOf(b.series) || a.vcpus - b.vcpus || a.memoryMb - b.memoryMb);
}

/** What YARN gets of each worker. With no lists, the guide's shapes. */
export function tableYarn(input: YarnTableOptions = {}): YarnTable {
  const options = parseOptions(yarnTableSchema, input);
  const image = findImage(options.image);
  const rows = (listedShapes(options) ?? guide.shapes).map((shape: ListedShape) => {
    const share = yarnShare(image, shape);
    const isPredefined = PREDEFINED.some(({ vcpus, memoryMb }) => vcpus === shape.vcpus && memoryMb === shape.memoryMb);
    return {
      machine: shape.name ?? null,
      vcpus: shape.vcpus,
      memoryMb: shape.memoryMb,
      ...share,
      yarnMemoryBasis: isFitted(image, { custom: !isPredefined, ...shape })
        ? ('fitted' as const)
        : ('estimated' as const),
      defaultExecutor: defaultExecutor(shape.vcpus, share),
    };
  });
  return { image: image.name, rows };
}

function listedExecutors(heapsMb: number[], coreCounts = [1]): { executorMem: number; executorCores: number }[] {
  return grid(coreCounts, heapsMb, (executorCores, executorMem) => ({ executorMem, executorCores }));
}

function needCatalogue({ platform }: Options, table: string): void {
  if (platform !== 'yarn') return;
  throw new SizerError(
    'invalid-option',
    `table ${table} needs Google's machines: use --platform datafusion or dataproc.`,
    { option: 'platform' },
  );
}

/** The cheapest worker for each executor, by both measures. With no lists, the guide's executors. */
export function tableWorkers(input: WorkersTableOptions = {}): WorkersTable {
  const { executorMem, executorCores, ...options } = parseOptions(workersTableSchema, input);
  needCatalogue(options, 'workers');
  const executors =
    executorMem || executorCores
      ? listedExecutors(executorMem ?? USUAL_HEAPS_MB, executorCores)
      : guide.workers.map(({ heapMb, cores }) => ({ executorMem: heapMb, executorCores: cores }));
  const rows = executors.map((executor) => {
    const brief = briefOf({ ...options, ...executor });
    const search = searchOf(brief);
    const [chosen] = choose(search);
    const shared = chosen ? figuresOn(chosen) : null;
    const { site, app } = search;
    const empty = shared?.worker.vcpus && bestWorker(site, app, shared.worker.vcpus, perExecutor(site));
    const shape = guideShape(app.executor);
    return {
      heapMb: executor.executorMem,
      cores: executor.executorCores,
      empty: empty ? figuresOn(onWorker(brief, empty)) : null,
      shared,
      guide: shape
        ? figuresOn({ ...brief, series: undefined, workerCpus: shape.vcpus, workerMem: shape.memoryMb })
        : null,
    };
  });
  return { rows };
}

/** Each executor on each machine. With no lists, usual heaps on the guide's shapes. */
export function tableWaste(input: WasteTableOptions = {}): WasteTable {
  const parsed = parseOptions(wasteTableSchema, input);
  const { executorMem = USUAL_HEAPS_MB, executorCores, machine, workerCpus, workerMem, ...options } = parsed;
  needCatalogue(options, 'waste');
  const shapes = listedShapes(parsed) ?? guide.shapes.filter(({ vcpus }) => vcpus > 1);
  const executors = listedExecutors(executorMem, executorCores);
  const reports = grid(shapes, executors, (shape: ListedShape, executor) => {
    const worker = shape.name ? { machine: shape.name } : { workerCpus: shape.vcpus, workerMem: shape.memoryMb };
    return figuresOn({ ...options, ...worker, ...executor });
  });
  return {
    rows: shapes.map((_, row) => ({ cells: reports.slice(row * executors.length, (row + 1) * executors.length) })),
  };
}

/** A ladder of Data Fusion profiles for one executor: the cheapest cluster for each number of task slots. */
export function tableProfiles(input: ProfilesTableOptions = {}): ProfilesTable {
  const { slots = USUAL_SLOTS, name = 'sized', ...options } = parseOptions(profilesTableSchema, input);
  if ((options.platform ?? 'datafusion') !== 'datafusion') {
    throw new SizerError('invalid-option', 'Profiles belong to Data Fusion: leave out --platform.', {
      option: 'platform',
    });
  }
  const results = [...new Set(slots)]
    .sort((a, b) => a - b)
    .map((splits) => ({ splits, ...recommendFor({ ...options, splits }, 1) }));
  const plans = results.flatMap(({ splits, plans: [plan] }) => {
    if (!plan) return [];
    const { heapMb, cores } = plan.executor;
    const size = `${heapMb % 1024 === 0 ? `${heapMb / 1024}g` : `${heapMb}m`}${cores > 1 ? `${cores}c` : ''}`;
    return [{ name: `${name}-${size}-${splits}`, ...plan }];
  });
  return {
    plans,
    findings: results.find((result) => result.plans.length === 0)?.findings ?? results[0]?.findings ?? [],
  };
}
