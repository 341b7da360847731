import { continued, plural } from '../../../core/words.js';
import { type Evaluation, evaluate } from '../../../sizing/evaluate.js';
import { applyChange, clusterOutcome, trial, workerOutcome } from '../../../sizing/findings/rule.js';
import type { SizingFinding } from '../../../sizing/report.js';
import { DEFAULT_RULE, largestHeap, MIN_HEAP_MB, partsText, type Request, requestOf } from '../../../spark/request.js';
import type { Failure } from './log.js';

type Kill = Failure & { kind: 'killed' };
type Diagnosis = Omit<SizingFinding, 'where'>;

/** What is known beside a message: the executor's settings, and its cluster. */
export interface Context {
  request?: Request & { cores?: number };
  evaluation?: Evaluation;
  /** Whether the settings are an application's own, and not just its cluster's defaults. */
  isOwn?: boolean;
}

/** YARN prints a limit to a tenth of a GB. */
const PRINT_ERROR_MB = 52;
const COARSEST_STEP_MB = 1024;
const VMEM_RATIO = 2.1;
/** Past this share of the container, more overhead is unlikely to be the cure. */
const AMPLE_SHARE = 0.25;

export function diagnoseKill(kill: Kill, context: Context): Diagnosis {
  const { memory, usedMb, limitMb, firstContainer } = kill;
  if (memory === 'virtual') {
    const limit = limitMb
      ? ` Its limit of ${tenths(limitMb)} is, by default, ${VMEM_RATIO} times a container of about ${Math.round(limitMb / VMEM_RATIO)} MB.`
      : '';
    return {
      code: 'killed-virtual-memory',
      severity: 'error',
      message: `YARN killed a container for its virtual memory, which counts address space, not RAM.${limit}`,
      fix: `Set yarn.nodemanager.vmem-check-enabled=false, or raise yarn.nodemanager.vmem-pmem-ratio${usedMb && limitMb ? ` from ${VMEM_RATIO} to over ${Math.ceil((10 * VMEM_RATIO * usedMb) / limitMb) / 10}` : ''}. Neither costs an executor.`,
    };
  }
  const head = { code: 'killed-physical-memory', severity: 'error' } as const;
  const seen = usedMb && limitMb ? `at ${tenths(usedMb)} of ${tenths(limitMb)} of` : 'for its';
  const cause = `YARN killed a container ${seen} physical memory: what lies outside the heap outgrew the overhead.${usedMb ? ' The first figure is the use at that moment, not the need.' : ''}`;
  const killed = killedExecutor(limitMb, context);
  const { basis, ...cure } = (firstContainer && masterCure(limitMb, context, killed)) || executorCure(context, killed);
  return { ...head, message: basis ? `${cause} ${basis}` : cause, ...cure };
}

type Cure = Pick<Diagnosis, 'fix' | 'change'> & { basis?: string };

/** The first container is the application master's, unless that runs inside a client-mode driver. */
function masterCure(limitMb: number | undefined, { evaluation, isOwn }: Context, killed?: Killed): Cure | undefined {
  const master = evaluation?.load.tenants.find(({ role }) => role === 'am');
  const matches = master && Math.abs((limitMb ?? master.containerMb) - master.containerMb) <= PRINT_ERROR_MB;
  if (evaluation?.app.deployMode === 'client' && (isOwn || matches || killed?.matches)) {
    const fix = 'Raise spark.yarn.am.memoryOverhead.';
    return master && { basis: 'It was the first container, which in client mode is the application master.', fix };
  }
  const basis = 'It was the first container, which in cluster mode is the driver.';
  if (evaluation && matches) {
    const { heapMb, overheadMb } = evaluation.app.driver;
    if (heapMb - overheadMb >= Math.max(MIN_HEAP_MB, 2 * overheadMb)) {
      const [driverMem, overhead] = [heapMb - overheadMb, `${2 * overheadMb}m`];
      const fix = `Set the driver's heap to ${driverMem} MB and spark.driver.memoryOverhead to ${overhead}, which keeps its container.`;
      return { basis, fix, change: { driverMem, conf: { 'spark.driver.memoryOverhead': overhead } } };
    }
  }
  const fix = 'Raise spark.driver.memoryOverhead, and lower spark.driver.memory by as much to keep its container.';
  return { basis, fix };
}

function executorCure({ isOwn }: Context, killed?: Killed): Cure {
  if (!killed) return { fix: 'Raise the overhead and lower the heap by as much, so that as many executors fit.' };
  if (killed.matches || !isOwn) return { basis: killed.basis, ...moreOverhead(killed) };
  // The log says nothing of these settings, so they are not changed.
  const { fix } = moreOverhead({ ...killed, evaluation: undefined });
  const advice = `See that these settings reach the run, or give those that it had. For that container, ${continued(fix)}`;
  return { basis: killed.basis, fix: advice };
}

function tenths(mb: number): string {
  return `${Number((mb < 1024 ? mb : mb / 1024).toFixed(1))} ${mb < 1024 ? 'MB' : 'GB'}`;
}

interface Killed extends Context {
  request: NonNullable<Context['request']>;
  containerMb: number;
  basis: string;
  /** Whether it is the executor of the settings. */
  matches?: boolean;
}

/** The executor of the settings if it matches the message's limit, and else the one that the limit implies. */
function killedExecutor(limitMb: number | undefined, { request, evaluation }: Context): Killed | undefined {
  const known = evaluation?.load.executor.containerMb ?? request?.requestMb ?? 0;
  const gap = (limitMb ?? known) - known;
  if (request && gap >= -PRINT_ERROR_MB && gap <= (evaluation ? PRINT_ERROR_MB : COARSEST_STEP_MB)) {
    const containerMb =
      gap > PRINT_ERROR_MB || (!evaluation && gap > 0 && Number(limitMb) % 1024 === 0)
        ? Math.floor(known + gap)
        : known;
    return { request, evaluation, containerMb, matches: true, basis: `The executor has ${partsText(request)}.` };
  }
  const containerMb = Math.floor(limitMb ?? 0);
  const heapMb = largestHeap(containerMb, DEFAULT_RULE);
  if (!heapMb) return undefined;
  const implied = { ...requestOf(heapMb, DEFAULT_RULE), cores: request?.cores };
  const differs = request ? `The settings given make a container of ${known} MB, so the run had others. ` : '';
  const change = { executorMem: heapMb, overhead: implied.overheadMb };
  return {
    request: implied,
    containerMb,
    evaluation: evaluation && evaluate(applyChange(evaluation.site.options, change)),
    basis: `${differs}If its overhead was the default, it had about ${partsText(implied)}.`,
  };
}

/** Doubling the overhead is a first step, not a measurement: no log tells how much is enough. */
function moreOverhead({ request, containerMb, evaluation, matches }: Killed): Cure {
  const roomMb = containerMb - request.offHeapMb - request.pysparkMb;
  const overhead = Math.min(2 * (roomMb - request.heapMb), Math.floor(roomMb / 2));
  const executorMem = roomMb - overhead;
  const fewer =
    request.cores === 1 ? 'use more partitions' : 'run fewer cores in each executor, or use more partitions';
  if (request.overheadMb >= roomMb * AMPLE_SHARE && request.overheadMb > DEFAULT_RULE.floorMb) {
    return { fix: `The overhead is ample already, so ${fewer}. A little more memory may well not be enough.` };
  }
  const added = Math.max(overhead, 2 * request.overheadMb);
  const alone = evaluation && trial(evaluation, '', { executorMem: request.heapMb, overhead: added });
  const count = ({ load, fit, cluster }: Evaluation): number => (load.accepted ? (cluster ?? fit).usableExecutors : 0);
  const setOverhead = `Set the ${matches ? '' : `heap to ${request.heapMb} MB and the `}overhead to ${added} MB`;
  const again = `If it is killed again, ${fewer}.`;
  if (evaluation && alone && count(alone.result) >= Math.max(1, count(evaluation))) {
    return {
      fix: `${setOverhead}: still ${clusterOutcome(alone.result)}. ${again}`,
      change: alone.change,
    };
  }
  if (executorMem < MIN_HEAP_MB || overhead <= request.overheadMb) {
    return {
      fix: `${setOverhead}, though fewer executors may then fit. ${again}`,
      change: { ...(!matches && { executorMem: request.heapMb }), overhead: added },
    };
  }
  const change = { executorMem, overhead };
  const kept = evaluation ? `still ${workerOutcome(trial(evaluation, '', change).result)}` : 'as many executors fit';
  const cost =
    evaluation && alone
      ? `Adding that overhead alone would cut the ${evaluation.cluster ? "cluster's" : "worker's"} ${plural(count(evaluation), 'executor')} to ${count(alone.result)}.`
      : "Adding overhead alone can cost an executor on each worker: half of them, with Dataproc's default size.";
  return {
    fix: `Set the heap to ${executorMem} MB and the overhead to ${overhead} MB, which keeps the container at ${containerMb} MB: ${kept}. ${cost} ${again}`,
    change,
  };
}
