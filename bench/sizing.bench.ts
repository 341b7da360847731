import { commandRows, interleaved, peakMb, type Row, SIZER } from './measure.js';

const MAIN_JOB = 'recommend --executor-mem 4096';
const START_LIMIT = 3;
const MEMORY_LIMIT_MB = 100;
const SEARCH_LIMIT_MS = 10;

const COMMANDS = [
  MAIN_JOB,
  'recommend --executor-mem 7g --executor-cores 2 --splits 300',
  'recommend --platform dataproc --executor-mem 11g --executor-cores 4 --executors 20000',
  'recommend --executor-mem 5g --splits 60 --emit profile',
  'recommend --executor-mem 4g --splits 40 --concurrent 3',
  'recommend --executor-mem 4g --splits 40 --concurrent 5',
  'recommend --executor-mem 900g',
  'check --executor-mem 8g --machine n2-custom-4-15360',
  'tune --platform dataproc --machine n2-standard-16',
  'table yarn',
  'table workers',
  'table waste',
  'table profiles --executor-mem 4g',
  'machines',
  'explain idle-cores',
  '--help',
];
const UNLIMITED = ['table waste --executor-mem 1g..20g --series n2', 'recommend --executor-mem 3*1024'];

export async function measure(): Promise<Row[]> {
  const { check, recommend, tune }: typeof import('../src/index.js') = await import(
    new URL('../dist/index.js', import.meta.url).href
  );
  const command = (line: string, limit?: number): { name: string; args: string[]; limit?: number } => ({
    name: `\`${line}\``,
    args: line.split(' '),
    limit,
  });
  const peak = peakMb([SIZER, ...MAIN_JOB.split(' ')]);

  // Each call gets a heap that no earlier call had.
  let calls = 0;
  const heap = (): number => 1024 + ((++calls * 977) % 11_000);
  const searches = (['datafusion', 'dataproc'] as const).flatMap((platform) =>
    [10, 20_000].map((executors) => ({
      name: `Library: whole cluster of ${executors} executors, ${platform}`,
      run: () => recommend({ platform, executorMem: heap(), executors }),
      limit: SEARCH_LIMIT_MS,
    })),
  );
  const jobs: { name: string; run(): unknown; limit?: number }[] = [
    ...searches,
    {
      name: 'Library: whole cluster for 5 runs at once',
      run: () => recommend({ executorMem: heap(), executors: 8, concurrent: 5 }),
    },
    { name: 'Library: recommend a worker', run: () => recommend({ executorMem: heap() }) },
    { name: 'Library: check', run: () => check({ executorMem: heap(), machine: 'e2-custom-8-32768' }) },
    { name: 'Library: tune', run: () => tune({ workerCpus: 16, workerMem: 32768 + (heap() >> 8) * 256 }) },
  ];
  const times = interleaved(
    jobs.map(({ run }) => run),
    100,
  );
  return [
    ...commandRows([...COMMANDS.map((line) => command(line, START_LIMIT)), ...UNLIMITED.map((line) => command(line))]),
    {
      name: 'Peak memory of the main job',
      measured: `${peak.toFixed(0)} MB`,
      goal: `${MEMORY_LIMIT_MB} MB`,
      met: peak <= MEMORY_LIMIT_MB,
    },
    ...jobs.map(({ name, limit }, index) => {
      const ms = times[index] ?? Number.NaN;
      return { name, measured: `${ms.toFixed(2)} ms`, ...(limit && { goal: `${limit} ms`, met: ms <= limit }) };
    }),
  ];
}
