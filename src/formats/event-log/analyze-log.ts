import { type ErrorCode, SizerError } from '../../core/errors.js';
import type { Place } from '../../core/findings.js';
import type { RunAnalysis } from '../../history/analysis.js';
import { analyzeRun } from '../../history/analyze-run.js';
import type { Options } from '../../history/options.js';
import { chunksOf, type LogFiles } from './files.js';
import { readRun } from './read.js';

/** A log that could not be read, and why. */
export interface Unreadable {
  code: ErrorCode;
  message: string;
  where: Place;
}

export type Outcome = { run: RunAnalysis } | { unreadable: Unreadable };

/** What the threads share. */
export interface Batch {
  logs: LogFiles[];
  options: Options;
  /** On shared memory: the next log to take, and the bytes read so far. */
  counters: BigInt64Array;
}

const NEXT_LOG = 0;
export const BYTES_READ = 1;

/** Analyses logs of the batch until none is left. */
export async function* work(
  { logs, options, counters }: Batch,
  onRead?: () => void,
): AsyncGenerator<[number, Outcome]> {
  const count = (bytes: number): void => {
    Atomics.add(counters, BYTES_READ, BigInt(bytes));
    onRead?.();
  };
  for (;;) {
    const index = Number(Atomics.add(counters, NEXT_LOG, 1n));
    const log = logs[index];
    if (!log) return;
    yield [index, await analyzeLog(log, options, count)];
  }
}

async function analyzeLog(log: LogFiles, options: Options, onRead: (bytes: number) => void): Promise<Outcome> {
  try {
    const run = await readRun(log.files.map((file) => ({ file, chunks: chunksOf(file, onRead) })));
    return { run: analyzeRun(log.name, { ...run, partial: log.partial ?? run.partial }, options) };
  } catch (error) {
    if (!(error instanceof SizerError)) throw error;
    return { unreadable: { code: error.code, message: error.message, where: error.where ?? { file: log.name } } };
  }
}
