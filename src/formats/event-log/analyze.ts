import { dirname, join } from 'node:path';
import { SizerError } from '../../core/errors.js';
import { sum } from '../../core/numbers.js';
import { parseOptions } from '../../core/options.js';
import { idleCoreMs, type RunAnalysis } from '../../history/analysis.js';
import { type AnalyzeOptions, analyzeSchema, checkNames } from '../../history/options.js';
import { type Batch, BYTES_READ, type Outcome, type Unreadable, work } from './analyze-log.js';
import { findLogs } from './files.js';

/** A thread takes a moment to start, which this much input, or this many logs, repay. */
const PER_THREAD = { bytes: 2 ** 21, logs: 16 };
const PROGRESS_MS = 200;

export interface Analysis {
  /** The most wasteful first, by idle core-time. */
  runs: RunAnalysis[];
  /** The logs that could not be read, where there were several. */
  unreadable: Unreadable[];
}

/** Told the bytes read so far, and their total, which is zero for a pipe. */
export type OnProgress = (bytes: number, totalBytes: number) => void;

/**
 * Analyses the Spark event logs in these files and folders, on all cores. `-` is standard input.
 * One log alone that cannot be read throws; among several, it is listed and the rest go on.
 */
export async function analyze(
  paths: string | readonly string[],
  input: AnalyzeOptions = {},
  onProgress?: OnProgress,
): Promise<Analysis> {
  const options = parseOptions(analyzeSchema, input);
  checkNames(options);
  const list = [paths].flat();
  if (list.length === 0 || list.some((path) => typeof path !== 'string')) {
    throw new SizerError('missing-option', 'Give the path of an event log, or of a folder of them.');
  }
  // The largest go first, so that no thread is left with one at the end.
  const logs = findLogs(list).sort((a, b) => b.bytes - a.bytes);
  if (logs.length === 0)
    throw new SizerError('unreadable-input', 'It holds no event log.', { where: { file: list[0] ?? '' } });

  const batch = { logs, options, counters: new BigInt64Array(new SharedArrayBuffer(16)) };
  const totalBytes = sum(logs, ({ bytes }) => bytes);
  const outcomes = await workThrough(batch, totalBytes, () =>
    onProgress?.(Number(Atomics.load(batch.counters, BYTES_READ)), totalBytes),
  );
  const unreadable = outcomes.flatMap((outcome) => ('unreadable' in outcome ? outcome.unreadable : []));
  const [only] = unreadable;
  if (only && logs.length === 1) throw new SizerError(only.code, only.message, only);
  const runs = outcomes.flatMap((outcome) => ('run' in outcome ? outcome.run : []));
  return { runs: runs.sort((a, b) => idleCoreMs(b) - idleCoreMs(a)), unreadable };
}

async function workThrough(batch: Batch, totalBytes: number, showProgress: () => void): Promise<Outcome[]> {
  const { logs } = batch;
  const outcomes: Outcome[] = [];
  const keep = ([index, outcome]: [number, Outcome]): void => {
    outcomes[index] = outcome;
  };
  const repaid = Math.floor(totalBytes / PER_THREAD.bytes + logs.length / PER_THREAD.logs);
  const wanted = Math.min(logs.length, repaid);
  const threads = wanted > 1 ? Math.min(wanted, (await import('node:os')).availableParallelism()) : 1;
  const others = await Promise.all(Array.from({ length: threads - 1 }, () => startThread(batch, keep)));
  const own = async (): Promise<void> => {
    for await (const done of work(batch, showProgress)) keep(done);
  };
  const timer = setInterval(showProgress, PROGRESS_MS);
  try {
    await Promise.all([...others.map(({ ended }) => ended), own()]);
  } finally {
    clearInterval(timer);
    for (const { stop } of others) stop();
  }
  return outcomes;
}

async function startThread(
  batch: Batch,
  keep: (done: [number, Outcome]) => void,
): Promise<{ ended: Promise<unknown>; stop(): void }> {
  const [{ Worker }, { createRequire }] = await Promise.all([import('node:worker_threads'), import('node:module')]);
  const built = dirname(createRequire(import.meta.url).resolve('sizer/node'));
  const worker = new Worker(join(built, 'event-log-worker.js'), { workerData: batch, execArgv: [] });
  const ended = new Promise((resolve, reject) => worker.on('message', keep).on('error', reject).on('exit', resolve));
  return { ended, stop: () => worker.terminate() };
}
