import type { Command } from 'commander';
import * as z from 'zod/mini';
import { sum } from '../../core/numbers.js';
import { field, oneOf, parseOptions } from '../../core/options.js';
import { checkDataflow } from '../../dataflow/check.js';
import { dataflowCost } from '../../dataflow/cost.js';
import type { DataflowFinding } from '../../dataflow/finding.js';
import { dataflowGpus } from '../../dataflow/gpus.js';
import { NO_HINTS } from '../../dataflow/hints.js';
import type { Sdk } from '../../dataflow/launch.js';
import { planDataflow } from '../../dataflow/plan.js';
import { DATAFLOW_TARGETS, writeDataflow } from '../../formats/dataflow/write.js';
import { checkView } from '../../render/views/dataflow/check.js';
import { costView } from '../../render/views/dataflow/cost.js';
import { gpusView } from '../../render/views/dataflow/gpus.js';
import { planView } from '../../render/views/dataflow/plan.js';
import { printFile } from '../emit.js';
import { tuneEngine } from '../engine.js';
import { readBytes } from '../files.js';
import { addFlags, type FlagSpec, type Flags, optionsOf, PRICE_FLAGS } from '../flags.js';
import { withExamples } from '../help.js';
import { addOutputFlags, GATE_FLAGS, present } from '../output.js';
import { COST_FLAGS, EMIT_FLAG, GPU_FLAGS, type Groups, JOB_FLAGS } from './dataflow-flags.js';

const LARGE_BYTES = 2 ** 19;
const FILES = 'launch commands, jobs, pipelines (proto or YAML) or errors; - for standard input';

export function define(parent: Command): void {
  parent.description('Pools, machines, GPUs, mistakes and cost of Beam pipelines on Dataflow.');
  withExamples(parent, [
    'sizer dataflow gpus --model-size 9g',
    'sizer dataflow plan pipeline.pb',
    'sizer dataflow check launch.sh pipeline.pb',
    'sizer dataflow cost --machine n2-standard-4 --workers 20 --hours 3',
  ]);

  const plan = subcommand(parent, 'plan', 'which workers each step gets', JOB_FLAGS, EMIT_FLAG);
  withExamples(plan, [
    'sizer dataflow plan pipeline.pb launch.sh',
    'sizer dataflow plan --min-ram 16GB --cpu-count 4',
    'sizer dataflow plan --machine n2-highmem-16 --shared-mem 9g',
  ]);
  plan.argument('[files...]', FILES).action(async (files: string[]) => {
    const result = planDataflow(await inputOf(plan, files));
    await (plan.opts().emit === undefined ? present(plan, result, planView) : emit(plan, result, result));
  });

  const gpus = subcommand(parent, 'gpus', 'the cheapest GPUs for a model', GPU_FLAGS, EMIT_FLAG);
  withExamples(gpus, [
    'sizer dataflow gpus --model-size 9g --emit python',
    'sizer dataflow gpus --model-size 2g --copies 4 --rate 3000 --rate-per-copy 40',
  ]);
  gpus.action(async () => {
    const result = dataflowGpus(await inputOf(gpus, []));
    if (gpus.opts().emit === undefined) return present(gpus, result, gpusView);
    const [best] = result.plans;
    const hints = { ...NO_HINTS, accelerator: best?.accelerator ?? null };
    await emit(gpus, result, best && { launch: best.launch, sdk: result.sdk, pools: [{ steps: [], hints }] });
  });

  const check = subcommand(parent, 'check', 'what will be refused, ignored or wasted', JOB_FLAGS);
  withExamples(check, [
    'sizer dataflow check launch.sh pipeline.pb',
    'sizer dataflow check job.json --fail-on warning',
    'sizer dataflow check - < error.txt',
  ]);
  check.argument('[files...]', FILES).action(async (files: string[]) => {
    await present(check, checkDataflow(await inputOf(check, files)), checkView);
  });

  const cost = subcommand(parent, 'cost', 'one workload priced in every mode', { ...COST_FLAGS, ...JOB_FLAGS });
  withExamples(cost, [
    'sizer dataflow cost --workers 20 --hours 3 --shuffle-size 2t',
    'sizer dataflow cost --streaming --workers 10 --units 20',
    'sizer dataflow cost launch.sh --workers 4 --hours 0.5 --scale 100',
  ]);
  cost.argument('[files...]', FILES).action(async (files: string[]) => {
    await present(cost, dataflowCost(await inputOf(cost, files)), costView);
  });
}

function subcommand(parent: Command, name: string, summary: string, groups: Groups, ...output: FlagSpec[]): Command {
  const command = parent.command(name).summary(summary).description(`Shows ${summary}.`);
  // Dataflow has no spot price, and cost shows the commitments side by side.
  const Prices = PRICE_FLAGS.filter(([flag]) => !flag.startsWith('--pricing'));
  for (const [heading, flags] of Object.entries({ ...groups, Prices })) addFlags(command, heading, flags);
  return addOutputFlags(command, [...output, ...GATE_FLAGS]);
}

async function inputOf(command: Command, paths: string[]): Promise<Flags> {
  const options: Flags = { today: new Date().toISOString().slice(0, 10), ...(await optionsOf(command)) };
  if (paths.length === 0) return options;
  const { readDataflow } = await import('../../formats/dataflow/read.js');
  const files = paths.map((name) => ({ name, content: readBytes(name) }));
  if (sum(files, ({ content }) => content.length) > LARGE_BYTES) await tuneEngine('onePass');
  const sdk = (options.sdk as string | undefined)?.toLowerCase() as Sdk | undefined;
  return { ...options, input: await readDataflow(files, { sdk, beam: options.beam as string | undefined }) };
}

/** Only the text to paste goes to stdout, and never a launch that would fail. */
async function emit(
  command: Command,
  result: { findings: DataflowFinding[] },
  plan?: Parameters<typeof writeDataflow>[1],
): Promise<void> {
  const flags = command.opts();
  const { emit: target = 'python' } = parseOptions(z.object({ emit: field(oneOf(DATAFLOW_TARGETS)) }), flags);
  await printFile(command, result, plan && { text: writeDataflow(target, plan), todo: [] });
}
