import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { SizerError } from '../../core/errors.js';
import { append } from '../../core/lists.js';
import type { Run } from '../../history/run.js';
import { chunksAt } from '../descriptor.js';
import { causeOf } from '../system-error.js';
import { MAX_LOGS, tooLarge } from './limits.js';

const ROLLING_PART = /^events_(\d{1,9})_(.+?)(?:\.(?:zstd|zst|lz4|snappy|lzf|gz))?(\.compact)?$/;
/** Hadoop's checksums and markers, and the status file of a rolling log. */
const NOT_A_LOG = /^(\.|_SUCCESS$|appstatus_)/;

/** One application's log. */
export interface LogFiles {
  /** The file, or the folder of a rolling log. */
  name: string;
  files: string[];
  /** Zero for a pipe. */
  bytes: number;
  /** What the files' names show to be lacking. */
  partial?: Run['partial'];
}

/** The logs at these paths. Folders are searched to any depth, and the parts of a rolling log are put in order. */
export function findLogs(paths: readonly string[]): LogFiles[] {
  const groups = new Map<string, string[]>();
  const files = new Map(paths.flatMap((path) => filesAt(path)).map((file) => [resolve(file), file]));
  for (const [absolute, file] of files) {
    const application = ROLLING_PART.exec(basename(file))?.[2];
    const key = application === undefined ? absolute : `${dirname(absolute)}\0${application}`;
    append(groups, key, file);
  }
  if (groups.size > MAX_LOGS) throw tooLarge(`There are over ${MAX_LOGS} logs`);
  return [...groups.values()].map(logOf);
}

/** A path that cannot be listed is passed on as a file, so that reading it names the cause and stops no other log. */
function filesAt(path: string): string[] {
  try {
    if (path === '-' || !statSync(path).isDirectory()) return [path];
    return readdirSync(path, { withFileTypes: true })
      .filter(({ name }) => !NOT_A_LOG.test(name))
      .sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))
      .flatMap((entry) => {
        const child = join(path, entry.name);
        if (entry.isDirectory()) return filesAt(child);
        // Links to folders could loop, and a pipe could block.
        return sizeOf(child) === undefined && !entry.isFile() ? [] : [child];
      });
  } catch {
    return [path];
  }
}

function sizeOf(file: string): number | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

function logOf(group: string[]): LogFiles {
  const numbered = group.map((file) => {
    const [, number, , compact] = ROLLING_PART.exec(basename(file)) ?? [];
    return { file, number: Number(number ?? 1), compact: compact !== undefined };
  });
  // A part that is there twice, packed and unpacked, is read once. A compact part stands for all up to its number.
  numbered.sort((a, b) => a.number - b.number || Number(a.compact) - Number(b.compact));
  const distinct = numbered.filter(({ number }, index) => number !== numbered[index + 1]?.number);
  const lastCompact = distinct.findLastIndex(({ compact }) => compact);
  const files = distinct.slice(Math.max(lastCompact, 0)).map(({ file }) => file);
  const [first = ''] = files;
  const gaps = distinct.some(({ number }, index) => number !== index + 1);
  return {
    name: basename(dirname(first)).startsWith('eventlog_v2_') ? dirname(first) : first,
    files,
    bytes: files.reduce((bytes, file) => bytes + (sizeOf(file) ?? 0), 0),
    partial: lastCompact >= 0 ? 'compacted' : gaps ? 'missing-parts' : undefined,
  };
}

/** A file's bytes, or those of standard input for `-`. Synchronous, as the zstd decoder demands. */
export function* chunksOf(file: string, onRead: (bytes: number) => void): Generator<Uint8Array> {
  try {
    for (const chunk of chunksAt(file)) {
      onRead(chunk.length);
      yield chunk;
    }
  } catch (error) {
    const message = /^[a-z0-9]+:\/\//.test(file)
      ? 'sizer reads local files. Pipe the log in: gcloud storage cat gs://BUCKET/LOG | sizer analyze -'
      : `Cannot read it: ${causeOf(error)}.`;
    throw new SizerError('unreadable-input', message, { where: { file } });
  }
}
