import { SizerError } from '../../core/errors.js';
import type { Run } from '../../history/run.js';
import { ByteStream, CutShort } from './byte-stream.js';
import { RunCollector } from './collector.js';
import { decoded } from './decode.js';
import { readEvent } from './events.js';
import { checkExpansion } from './limits.js';
import { LineSplitter } from './lines.js';

/** Reading is synchronous, so it lets timers and messages through this often. */
const TURN_BYTES = 2 ** 24;
const NOT_A_LOG = 'It is not a Spark event log, which has one JSON event on each line.';

/** One file of a log. */
interface Part {
  file: string;
  chunks: Iterable<Uint8Array>;
}

/** Reads the files of one log, in order. */
export async function readRun(parts: readonly Part[]): Promise<Run> {
  const collector = new RunCollector();
  let cut = false;
  for (const part of parts) cut = !(await readPart(part, collector)) || cut;
  const run = collector.finish();
  if (run) return cut ? { ...run, partial: 'cut' } : run;
  const message = 'It holds no Spark application: the log is empty, or its start is missing.';
  throw new SizerError('unreadable-input', message, { where: { file: parts[0]?.file ?? '' } });
}

/** False if the file stops inside a block or a line. */
async function readPart({ file, chunks }: Part, collector: RunCollector): Promise<boolean> {
  let [packedBytes, bytes, nextTurn] = [0, 0, TURN_BYTES];
  const lines = new LineSplitter((line) => {
    if (readEvent(line, collector)) return;
    const message = collector.started
      ? 'This line is not a whole event, so the log is damaged. Fetch it again.'
      : NOT_A_LOG;
    throw new SizerError('unreadable-input', message, { where: { file, line: lines.count + 1 } });
  });
  const counted = (function* () {
    for (const chunk of chunks) {
      packedBytes += chunk.length;
      yield chunk;
    }
  })();
  try {
    for await (const chunk of await decoded(new ByteStream(counted))) {
      bytes += chunk.length;
      checkExpansion(packedBytes, bytes, lines.count);
      lines.push(chunk);
      if (bytes < nextTurn) continue;
      nextTurn += TURN_BYTES;
      await new Promise(setImmediate);
    }
    if (readEvent(lines.rest, collector)) return true;
    if (collector.started) return false;
    throw new SizerError('unreadable-input', NOT_A_LOG);
  } catch (error) {
    if (error instanceof CutShort) return false;
    if (error instanceof SizerError && !error.where)
      throw new SizerError(error.code, error.message, { where: { file } });
    throw error;
  } finally {
    counted.return();
  }
}
