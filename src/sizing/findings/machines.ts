import { cheapestOf, ladders } from '../../compute/catalogue.js';
import { brokenRule } from '../../compute/custom-shapes.js';
import { brokenGpuRule, findGpu } from '../../compute/gpus.js';
import type { Machine } from '../../compute/machines.js';
import { machinePrice } from '../../compute/prices.js';
import { isOffered } from '../../compute/regions.js';
import { findSeries } from '../../compute/series.js';
import { range, roundUp } from '../../core/numbers.js';
import { listed } from '../../core/words.js';
import { DATA_FUSION } from '../../platforms/datafusion.js';
import { DATAPROC } from '../../platforms/dataproc.js';
import { DEFAULT_IMAGE, isCreatable } from '../../platforms/images.js';
import { isProfiled, shapeFilter } from '../../platforms/site.js';
import type { Evaluation } from '../evaluate.js';
import {
  type Cure,
  clusterOutcome,
  type Draft,
  fixFrom,
  machineTrial,
  type Rule,
  trial,
  workerOutcome,
} from './rule.js';

type Role = 'machine' | 'masterMachine';

export function machinesOf({ worker, master, site }: Evaluation): [Role, Machine][] {
  const roles: [Role, Machine | undefined][] = [
    ['machine', worker.machine],
    ['masterMachine', site.options.singleNode ? undefined : master],
  ];
  return roles.filter((role): role is [Role, Machine] => role[1] !== undefined);
}

function replaced(evaluation: Evaluation, role: Role, machines: (Machine | undefined)[]): Cure {
  const trials = machines.map(
    (machine) =>
      machine &&
      (role === 'machine'
        ? machineTrial(evaluation, machine.name)
        : trial(evaluation, `Use ${machine.name}`, { [role]: machine.name })),
  );
  return fixFrom(
    trials,
    () => true,
    'Take another series or region.',
    role === 'machine' ? workerOutcome : clusterOutcome,
  );
}

/** The cheapest machine that the platform takes here and that is no smaller. */
function substitute({ site }: Evaluation, { vcpus, memoryMb }: Machine): Machine | undefined {
  const filter = { ...shapeFilter(site), minMemoryMb: Math.max(memoryMb, DATAPROC.minMemoryMb) };
  const prices = site.prices.unrecorded();
  const candidates = range(roundUp(vcpus, 2), Math.max(vcpus, 96), 2).flatMap((count) => ladders(count, filter));
  return cheapestOf(candidates, (machine) => machinePrice(machine, prices, 'on-demand'));
}

function refusal({ site }: Evaluation, machine: Machine): Pick<Draft, 'severity' | 'message'> | undefined {
  const { image } = site;
  const { name, series, memoryMb } = machine;
  if (!image) return undefined;
  const said = (severity: Draft['severity'], message: string): Pick<Draft, 'severity' | 'message'> => ({
    severity,
    message,
  });
  if (memoryMb < DATAPROC.minMemoryMb)
    return said('error', `${name} is under Dataproc's least memory, ${DATAPROC.minMemoryMb} MB.`);
  if (name === 'n1-standard-1' && image.formula === '2.x')
    return said('error', `Dataproc bars ${name} from image 2.0 on.`);
  if ((findSeries(series).arch === 'arm64') !== image.arm) {
    return said('error', `${name} does not run image ${image.name}: Arm machines and -arm images go together.`);
  }
  if (machine.sharedCore) return said('warning', `${name} shares its cores, which Dataproc does not support.`);
  if (!DATAPROC.series.includes(series) && !machine.gpuType) {
    return said('warning', `Dataproc's list of supported series lacks ${series.toUpperCase()}.`);
  }
  if (isProfiled(site) && (!DATA_FUSION.series.includes(series) || machine.extendedMb)) {
    return said('warning', `A Data Fusion profile cannot ask for ${name}; only a static cluster can have it.`);
  }
  return undefined;
}

const machines: Rule = (evaluation) =>
  machinesOf(evaluation).map(([role, machine]) => {
    const { region } = evaluation.site.prices;
    const about = [role, 'workerMem'];
    const broken = brokenRule(machine, shapeFilter(evaluation.site).extended);
    if (broken) {
      const message = `${machine.name} is not a legal shape: ${broken.rule}.`;
      return {
        code: 'illegal-machine',
        severity: 'error',
        message,
        ...replaced(evaluation, role, broken.neighbours),
        about,
      };
    }
    const fault = isOffered(machine, region)
      ? refusal(evaluation, machine)
      : { severity: 'error' as const, message: `${machine.name} is not offered in ${region}.` };
    const code = isOffered(machine, region) ? 'machine-not-accepted' : 'machine-not-offered';
    return fault && { code, ...fault, ...replaced(evaluation, role, [substitute(evaluation, machine)]), about };
  });

const gpus: Rule = ({ site, worker: { machine, gpu } }) => {
  if (!machine || !gpu) return undefined;
  const { region } = site.prices;
  const fix = `sizer recommend --platform dataproc --gpu ${gpu.type} finds a legal worker.`;
  const broken = brokenGpuRule(machine, gpu);
  if (broken) return { code: 'illegal-machine', severity: 'error', message: `${broken}.`, fix, about: ['gpu'] };
  const regions = Object.keys(findGpu(gpu.type).zones);
  if (!regions.includes(region)) {
    const message = `${gpu.type} is not offered in ${region}.`;
    const near = regions.filter((name) => name.split('-')[0] === region.split('-')[0]);
    return {
      code: 'machine-not-offered',
      severity: 'error',
      message,
      fix: `Use ${listed(near.length > 0 ? near : regions)}.`,
      about: ['gpu'],
    };
  }
  if (!isProfiled(site)) return undefined;
  return {
    code: 'machine-not-accepted',
    severity: 'warning',
    message: 'A Data Fusion profile cannot ask for GPUs.',
    fix,
    about: ['gpu'],
  };
};

const yarnMemory: Rule = (evaluation, { worker: { memoryMb } }) => {
  const { node, formula } = evaluation.worker;
  const usualMb = formula?.yarnMemoryMb;
  const usual =
    usualMb && usualMb !== node.memoryMb
      ? trial(evaluation, `Leave it to Dataproc, which gives ${usualMb} MB`, { yarnMem: usualMb })
      : undefined;
  if (memoryMb && node.memoryMb > memoryMb) {
    return {
      code: 'yarn-exceeds-machine',
      severity: 'error',
      message: `YARN is told that a worker has ${node.memoryMb} MB, and the machine has ${memoryMb} MB.`,
      ...fixFrom([usual], () => true, `Set it below ${memoryMb} MB, leaving room for the system.`),
      about: ['yarnMem'],
    };
  }
  if (!usual) return undefined;
  return {
    code: 'yarn-differs',
    severity: 'note',
    message: `YARN has ${node.memoryMb} MB a worker, where this image usually gives this machine ${usualMb} MB.`,
    fix: `If that was not meant, remove yarn.nodemanager.resource.memory-mb: ${workerOutcome(usual.result)}.`,
    about: ['yarnMem'],
  };
};

const image: Rule = (evaluation) => {
  const { image, platform } = evaluation.site;
  if (!image || (isCreatable(image) && (platform !== 'datafusion' || image.dataFusion))) return undefined;
  return {
    code: 'image-unavailable',
    severity: 'warning',
    message: isCreatable(image)
      ? `No Data Fusion release takes image ${image.version}.`
      : `Image ${image.version} can no longer be created.`,
    fix: `Use image ${DEFAULT_IMAGE}: ${workerOutcome(trial(evaluation, '', { image: DEFAULT_IMAGE }).result)}.`,
    about: ['image'],
  };
};

export const MACHINE_RULES: Rule[] = [machines, gpus, yarnMemory, image];
