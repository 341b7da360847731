import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ByteStream } from '../src/formats/event-log/byte-stream.js';
import { chunksOf } from '../src/formats/event-log/files.js';
import { load } from '../src/formats/event-log/zstd.js';
import { withHistoryServer } from '../test/conformance/spark/history-server.js';
import { writeLargeLog } from './large-log.js';
import { commandRows, interleaved, node, peakMb, type Row, ratioRow, SIZER } from './measure.js';

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
const DATAPROC_LOG = pathOf('../../shared/spark/samples/event-logs/dataproc-spark35-tpcds-q72.zstd');
const BARE_READ = `require('readline').createInterface({ input: fs.createReadStream(process.argv[1]) }).on('line', JSON.parse)`;

const analyze = (path: string): string[] => [SIZER, 'analyze', path];

export async function measure(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'sizer-bench-'));
  try {
    return [
      ...commandRows([
        {
          name: 'The example log, 723 kB in gzip',
          args: ['analyze', pathOf('../examples/nightly-events.gz')],
          limit: 3,
        },
        {
          name: 'A small log in zstd',
          args: ['analyze', pathOf('../test/formats/event-log/fixtures/small.zstd')],
          limit: 3,
        },
      ]),
      ...(await dataprocRows(folder)),
      ...largeRows(folder),
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function dataprocRows(folder: string): Promise<Row[]> {
  if (!existsSync(DATAPROC_LOG)) return [{ name: '48 MB Dataproc log', measured: 'skipped: ../shared is absent' }];
  const [plain, logs] = [join(folder, 'plain'), join(folder, 'logs')];
  const { decode } = await load();
  writeFileSync(plain, Buffer.concat([...decode(new ByteStream(chunksOf(DATAPROC_LOG, () => {})))]));
  mkdirSync(logs);
  copyFileSync(DATAPROC_LOG, join(logs, '0.zstd'));
  const jobs = [['-e', BARE_READ, plain], analyze(plain), analyze(DATAPROC_LOG)].map(node);
  const [bareMs = 0, plainMs = 0, zstdMs = 0] = interleaved(jobs, 7);
  const rows = [
    ratioRow('48 MB Dataproc log, plain', plainMs, { name: 'readline and JSON.parse', ms: bareMs }, 1.2),
    await historyServerRow(logs, zstdMs),
  ];
  for (let copy = 1; copy < 8; copy++) copyFileSync(DATAPROC_LOG, join(logs, `${copy}.zstd`));
  const [folderMs = 0] = interleaved([node(analyze(logs))], 3);
  return [...rows, ratioRow('A folder of 8 such logs', folderMs, { name: 'one of them', ms: zstdMs })];
}

/** The server's time runs from the first request for the application's stages, so its own start is not counted. */
async function historyServerRow(logs: string, zstdMs: number): Promise<Row> {
  const name = '48 MB Dataproc log, zstd';
  if (['java', 'micromamba'].some((program) => spawnSync(program, ['--version']).status !== 0)) {
    return {
      name,
      measured: `${zstdMs.toFixed(0)} ms`,
      ratio: 'skipped: the History Server needs Java and micromamba',
    };
  }
  const ms = await withHistoryServer(logs, async (get: (path: string) => Promise<{ id: string }[]>) => {
    const [application] = await get('applications');
    const start = performance.now();
    await get(`applications/${application?.id}/stages`);
    return performance.now() - start;
  });
  return ratioRow(name, zstdMs, { name: "a fresh History Server's load", ms }, 0.25);
}

function largeRows(folder: string): Row[] {
  const [quarter, whole] = [join(folder, 'quarter'), join(folder, 'whole')];
  writeLargeLog(quarter, 250_000);
  writeLargeLog(whole, 1_000_000);
  const mb = peakMb(analyze(whole));
  const [quarterMs = 0, wholeMs = 0] = interleaved([node(analyze(quarter)), node(analyze(whole))], 3);
  const name = `A million tasks in ${(statSync(whole).size / 2 ** 30).toFixed(1)} GB`;
  return [
    ratioRow(name, wholeMs, { name: 'a quarter of it', ms: quarterMs }, 4.5),
    { name: `${name}, peak memory`, measured: `${mb.toFixed(0)} MB`, goal: '300 MB', met: mb < 300 },
  ];
}
