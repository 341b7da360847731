import type { Command } from 'commander';
import { SizerError } from '../../core/errors.js';
import { type Analysis, analyze, type OnProgress } from '../../formats/event-log/analyze.js';
import { findLogs } from '../../formats/event-log/files.js';
import { MB } from '../../history/run.js';
import type { View } from '../../render/view.js';
import { analysesView } from '../../render/views/analyses.js';
import { analysisView } from '../../render/views/analysis.js';
import { EMIT_FLAGS, presentOrEmit } from '../emit.js';
import { tuneEngine } from '../engine.js';
import { addFlags, optionsOf, PRICE_FLAGS } from '../flags.js';
import { withExamples } from '../help.js';
import { addOutputFlags, formatOf, GATE_FLAGS, present } from '../output.js';
import { CLUSTER_FLAGS, WORKLOAD_FLAGS } from '../sizing-flags.js';
import { complain, isTerminal } from '../streams.js';

const QUIET_MS = 700;
const LITTLE_BYTES = 2 ** 18;

export function define(command: Command): void {
  command
    .description('Says what a Spark run used, replays it on other clusters, and finds the cheapest that is no slower.')
    .argument('<logs...>', 'event logs, or folders of them; - is standard input');
  withExamples(command, [
    'sizer analyze application_1700000000000_0001',
    'sizer analyze eventlog_v2_app/ --deadline 45m --emit gcloud',
    'gcloud storage cat gs://BUCKET/LOG | sizer analyze -',
    'sizer analyze spark-job-history/',
  ]);
  addFlags(command, 'The run', [
    ['--machine <type>', 'the worker that it had (default: inferred on Dataproc)'],
    ['--workers <n>', 'how many (default: the hosts of its executors)'],
  ]);
  addFlags(command, 'The plan', [
    ['--deadline <time>', "such as 90s, 45m or 1h30m (default: the run's time)"],
    ['--slots <list>', 'predict the time on these numbers of task slots'],
    ['--platform <name>', "datafusion or dataproc (default: the log's, or dataproc)"],
    ['--image <version>', "Dataproc image (default: one with the run's Spark)"],
    ['--series <list>', "machine series, such as e2,n2d (default: the run's)"],
    ['--executor-mem <size>', "executor heap (default: the run's, or less if measured)"],
    ['--executor-cores <n>', "cores of each executor (default: the run's)"],
    ['--overhead <size>', "executor overhead (default: the run's)"],
    ...[...CLUSTER_FLAGS, ...WORKLOAD_FLAGS].filter(([flags]) => /^--(disk|master-machine|headroom)/.test(flags)),
    ['--name <name>', 'name of the profile or cluster (default: sized)'],
  ]);
  addFlags(command, 'Prices', PRICE_FLAGS);
  const explainFlag = ['--explain', "add the check of the run's cluster, and the plan's settings"] as const;
  addOutputFlags(command, [explainFlag, ...EMIT_FLAGS.slice(0, 1), ...GATE_FLAGS]).action(async (logs: string[]) => {
    const forDataFusion = ['profile', 'runtime-args'].includes(command.opts().emit);
    const options = { ...(forDataFusion && { platform: 'datafusion' as const }), ...(await optionsOf(command)) };
    if (isLittleZstd(logs)) await tuneEngine('littleWebAssembly');
    await show(command, await withProgress((onProgress) => analyze(logs, options, onProgress)));
  });
}

function isLittleZstd(paths: string[]): boolean {
  const [log, second] = findLogs(paths);
  return log !== undefined && !second && log.bytes < LITTLE_BYTES && log.files.some((file) => file.includes('.zst'));
}

async function show(command: Command, analysis: Analysis): Promise<void> {
  const { emit, explain } = command.opts();
  const { runs, unreadable } = analysis;
  const only = runs.length + unreadable.length === 1 ? runs[0] : undefined;
  const viewOf = (): View =>
    only ? analysisView(only, explain || formatOf(command) === 'html') : analysesView(runs, unreadable.length);
  if (emit === undefined) await present(command, analysis, viewOf);
  else if (only) await presentOrEmit(command, { ...analysis, findings: only.findings }, viewOf, () => only.plans[0]);
  else throw new SizerError('invalid-option', '--emit writes the plan of one log, and there are several.');
  for (const { message, where } of unreadable) complain(message, where);
  if (unreadable.length > 0) process.exitCode = 2;
}

/** Shows a bar on a terminal, once the reading has taken long enough to need one. */
async function withProgress<Result>(read: (onProgress?: OnProgress) => Promise<Result>): Promise<Result> {
  if (!isTerminal('stderr')) return read();
  const { SingleBar } = (await import('cli-progress')).default;
  const format = 'Reading {bar} {value} of {total} MB';
  let bar: InstanceType<typeof SingleBar> | undefined;
  try {
    return await read((bytes, totalBytes) => {
      if (performance.now() < QUIET_MS) return;
      if (!bar) {
        // With line wrapping left alone, an interrupt leaves the terminal as it was.
        bar = new SingleBar({ format: totalBytes ? format : 'Read {value} MB', clearOnComplete: true, linewrap: true });
        bar.start(Math.ceil(totalBytes / MB), 0);
      }
      bar.update(Math.floor(bytes / MB));
    });
  } finally {
    bar?.stop();
  }
}
