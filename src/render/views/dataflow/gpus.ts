import { amount, dollars, gb, listed, plural } from '../../../core/words.js';
import type { GpuPlan } from '../../../dataflow/gpu-plans.js';
import type { GpuPlans } from '../../../dataflow/gpus.js';
import { launchOptions } from '../../../formats/dataflow/write.js';
import { type Block, findingsBlock, table, type View, view } from '../../view.js';
import { gpuText, priceNotes } from './common.js';

const MOST_PLANS = 5;

export function gpusView(result: GpuPlans): View {
  const { plans, findings, prices, sdk, workingMb, workingMemAssumed } = result;
  const [best] = plans;
  const records = plans.map(({ gpu, zones, regions, launch, ...plan }) => ({
    gpuType: gpu.type,
    gpuCount: gpu.count,
    ...plan,
  }));
  if (!best) return view([{ kind: 'headline', text: 'No GPU fits.' }, findingsBlock(findings)], records);
  const shown = plans.slice(0, MOST_PLANS);
  const rows = shown.map((plan) => [
    `${gpuText(plan.gpu)}${plan.ending ? `, ends ${plan.endOfLife}` : plan.flexStart ? ', flex-start' : ''}`,
    plan.machine,
    plan.copiesPerGpu || 'split',
    gb(plan.idleGpuMemoryMb),
    amount(plan.usdPerHour),
  ]);
  // Python and Go also take a value as the next word, which lets the accelerator fit the screen.
  const options = launchOptions(best.launch, sdk).flatMap((option) =>
    sdk === 'java' ? option : option.replace("='", "\n  '").split('\n'),
  );
  const standIns = prices.standIns.filter((item) => shown.some(({ gpu }) => item.endsWith(gpu.type)));
  const missing = prices.missing.filter(
    (item) => !item.includes('nvidia') || shown.some(({ gpu }) => item.endsWith(gpu.type)),
  );
  const cheaper = shown.find(({ ending, usdPerHour }) => ending && usdPerHour && usdPerHour < (best.usdPerHour ?? 0));
  const fleet = best.workers > 1 ? `${best.workers} workers of ` : '';
  const price =
    best.usdPerHour === null ? '' : `: about ${dollars(best.usdPerHour)} ${fleet ? 'an hour' : 'a worker-hour'}`;
  return view(
    [
      { kind: 'headline', text: `Use ${fleet}${best.machine} with ${best.gpu.count} × ${best.gpu.type}${price}.` },
      memoryBar(result, best),
      {
        kind: 'facts',
        rows: [
          ['Loading', sharingText(result, best)],
          ['Quota', `${best.gpus} of ${best.quota ?? best.gpu.type}; in ${listed(best.zones, 'and')}`],
        ],
      },
      table(['GPU', 'Machine', 'Copies/GPU', 'Idle', '$/hour'], rows, 2),
      cheaper && {
        kind: 'text',
        text: `${cheaper.gpu.type} costs less, but ends within a year. --gpu ${cheaper.gpu.type} takes it anyway.`,
      },
      { kind: 'code', title: 'Launch options', lines: options },
      findingsBlock(findings),
      workingMemAssumed && {
        kind: 'footnote',
        text: `Working memory is assumed to be ${gb(workingMb)} a copy; measure it, and pass --working-mem.`,
      },
      { kind: 'footnote', text: 'The image must hold CUDA. To keep other steps off GPUs, use --emit python-hints.' },
      ...priceNotes({ ...prices, standIns, missing }),
    ],
    records,
  );
}

function memoryBar({ modelMb, workingMb, copies }: GpuPlans, { idleGpuMemoryMb }: GpuPlan): Block {
  const parts = [
    { kind: 'heap', size: copies * modelMb, name: 'model' },
    { kind: 'overhead', size: copies * workingMb, name: 'working' },
    { kind: 'idle', size: idleGpuMemoryMb, name: 'idle' },
  ] as const;
  return {
    kind: 'bar',
    label: 'GPU',
    segments: parts.map(({ kind, size }) => ({ kind, size })),
    legend: parts.map(({ kind, size, name }) => ({ kind, text: `${gb(size)} ${name}` })),
  };
}

function sharingText({ copies, sdk }: GpuPlans, { sharing, vcpus, gpu }: GpuPlan): string {
  const wanted = copies === 1 ? 'one copy' : `${copies} copies`;
  const placing = gpu.count > 1 ? ` Your code must spread the work over the ${plural(gpu.count, 'GPU')}.` : '';
  if (sharing === 'mps') return `Each of the ${vcpus} processes loads a copy, and MPS shares the GPU among them.`;
  if (sharing === 'shared-model') {
    return `Give RunInference's model handler large_model=True and model_copies=${copies}, or all ${vcpus} processes load one.${placing}`;
  }
  const otherwise = sdk === 'python' && vcpus > 1 ? `; by default Python would start ${vcpus}, each with its own` : '';
  return `One process holds ${wanted}${otherwise}.${placing}`;
}
