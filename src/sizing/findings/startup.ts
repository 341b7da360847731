import { range, roundUp, sum } from '../../core/numbers.js';
import { plural } from '../../core/words.js';
import { driverRule, largestHeap, partsText } from '../../spark/request.js';
import { largestRequest } from '../../yarn/node.js';
import { isWithin, tenantsMb } from '../capacity.js';
import { heapFor } from '../cliff.js';
import type { Evaluation } from '../evaluate.js';
import {
  type Cure,
  clusterOutcome,
  fixFrom,
  heapTrial,
  moreWorkers,
  type Rule,
  runs,
  type Trial,
  trial,
  workerTrial,
} from './rule.js';

const ROLE_NAMES = {
  am: 'application master',
  'twill-am': 'Twill master',
  workflow: 'workflow driver',
  client: 'streaming client',
};

/** The cheapest worker that runs the application, with as few more vCPUs as will do. */
function largerWorker(evaluation: Evaluation): Trial | undefined {
  const { vcpus } = evaluation.worker.node;
  for (const count of evaluation.worker.machine ? range(roundUp(vcpus, 2), 96, 2) : []) {
    const found = workerTrial(evaluation, 1, count);
    if (found) return found;
  }
  return undefined;
}

/** The largest heap of which `count` fit a worker, with its cores shared among them. */
function sharedHeap(evaluation: Evaluation, count: number): Trial | undefined {
  const { vcpus } = evaluation.worker.node;
  const { node, scheduler } = evaluation.worker;
  const fills = Number.isFinite(vcpus) && scheduler.maxAllocationMb * (count + 1) > node.memoryMb;
  const cores = Math.min(Math.floor(vcpus / count), evaluation.load.ceiling.cores);
  return heapTrial(evaluation, heapFor(evaluation, count), fills && cores > 0 ? cores : undefined);
}

function tooLargeCure(evaluation: Evaluation): Cure {
  const { worker, app, load } = evaluation;
  const limitMb = largestRequest(worker.node.memoryMb, 1, worker.scheduler);
  const [one, two] = [sharedHeap(evaluation, 1), sharedHeap(evaluation, 2)];
  const overhead = limitMb - (app.executor.requestMb - app.executor.overheadMb);
  const capped = load.ceiling.containerMb < worker.node.memoryMb;
  const trials = [
    capped
      ? trial(evaluation, `Raise the maximum allocation to ${worker.node.memoryMb} MB`, {
          maxAllocation: worker.node.memoryMb,
        })
      : undefined,
    largerWorker(evaluation),
    one,
    two?.change.executorMem === one?.change.executorMem ? undefined : two,
    !one && overhead > 0 ? trial(evaluation, `Set the overhead to ${overhead} MB`, { overhead }) : undefined,
  ];
  const advice = `Keep heap and overhead within ${limitMb} MB${one ? `: a heap of ${one.change.executorMem} MB` : ''}.`;
  return fixFrom(trials, runs, advice);
}

const executorTooLarge: Rule = (evaluation) => {
  const { app, load } = evaluation;
  const { executor, ceiling } = load;
  if (executor.containerMb <= ceiling.containerMb) return undefined;
  const rounded = app.executor.requestMb <= ceiling.containerMb ? `, rounded up to ${executor.containerMb}` : '';
  return {
    code: 'executor-too-large',
    severity: 'error',
    message: `The executor asks for ${app.executor.requestMb} MB (${partsText(app.executor)})${rounded}, and YARN's largest container is ${ceiling.containerMb} MB.`,
    cure: () => tooLargeCure(evaluation),
    about: ['executorMem', 'overhead'],
  };
};

const tooManyCores: Rule = (evaluation) => {
  const { load, app } = evaluation;
  const most = load.ceiling.cores;
  const asked = { executor: app.executor.cores, driver: app.deployMode === 'cluster' ? app.driver.cores : 0 };
  return Object.entries(asked)
    .filter(([, cores]) => cores > most)
    .map(([role, cores]) => {
      const fewer = trial(evaluation, `Give it ${plural(most, 'core')}`, { [`${role}Cores`]: most });
      return {
        code: 'too-many-cores',
        severity: 'error',
        message: `The ${role} asks for ${cores} cores, and YARN grants a container at most ${most}.`,
        cure: () => fixFrom([fewer, largerWorker(evaluation)], runs, `${fewer.words} or fewer.`),
        about: [`${role}Cores`],
      };
    });
};

const tooManyGpus: Rule = (evaluation) => {
  const [asked, held] = [evaluation.app.executor.gpus, evaluation.worker.node.gpus];
  if (asked <= held) return undefined;
  const fewer = held > 0 ? trial(evaluation, `Ask for ${held}`, { executorGpus: held }) : undefined;
  return {
    code: 'too-many-gpus',
    severity: 'error',
    message: `The executor asks for ${plural(asked, 'GPU')}, and a worker has ${held}.`,
    ...fixFrom([fewer], runs, `Give each worker ${plural(asked, 'GPU')} with --gpu and --gpus.`),
    about: ['executorGpus'],
  };
};

/** The largest driver that a worker holds beside the run's other containers, with an executor too if there is one worker. */
function smallerDriver(evaluation: Evaluation): Trial | undefined {
  const { worker, app, load, cluster } = evaluation;
  if (app.deployMode !== 'cluster') return undefined;
  const others = sum(load.tenants, ({ role, containerMb }) => (role === 'am' ? 0 : containerMb));
  const roomMb = worker.node.memoryMb - others - (cluster?.workers === 1 ? load.executor.containerMb : 0);
  const driverMem = largestHeap(largestRequest(roomMb, 1, worker.scheduler), driverRule(app.settings));
  return driverMem && driverMem < app.driver.heapMb
    ? trial(evaluation, `Set the driver's heap to ${driverMem} MB`, { driverMem })
    : undefined;
}

const companionTooLarge: Rule = (evaluation) => {
  const { app, load } = evaluation;
  const { ceiling } = load;
  return load.tenants.map((tenant) => {
    const isDriver = tenant.role === 'am' && app.deployMode === 'cluster';
    // The driver's cores have a finding of their own.
    if (isWithin(isDriver ? { ...tenant, cores: 0 } : tenant, ceiling)) return undefined;
    const name = isDriver ? 'driver' : ROLE_NAMES[tenant.role];
    const size = ({ containerMb, cores }: typeof ceiling): string =>
      `${containerMb} MB${!isDriver && tenant.cores > ceiling.cores ? ` and ${plural(cores, 'core')}` : ''}`;
    return {
      code: 'driver-too-large',
      severity: 'error',
      message: `The ${name} needs a container of ${size(tenant)}, and YARN's largest is ${size(ceiling)}.`,
      cure: () =>
        fixFrom(
          [largerWorker(evaluation), isDriver ? smallerDriver(evaluation) : undefined],
          runs,
          `Keep the ${name}, overhead included, within ${size(ceiling)}.`,
          clusterOutcome,
        ),
      about: [isDriver ? 'driverMem' : 'clientMem'],
    };
  });
};

const noRoom: Rule = (evaluation) => {
  const { worker, load, fit, cluster } = evaluation;
  if (!cluster || !load.accepted || fit.executors === 0 || cluster.executors > 0) return undefined;
  const takenMb = tenantsMb(load);
  const never = cluster.executorsAtBest === 0;
  const taken = `${takenMb} MB${
    load.calculator === 'dominant'
      ? ` and ${plural(
          sum(load.tenants, (t) => t.count * t.cores),
          'core',
        )}`
      : ''
  }`;
  return {
    code: 'no-room',
    severity: never ? 'error' : 'warning',
    message: `The driver and masters take ${taken} first. ${never ? 'Wherever they land' : 'If they land badly'} on ${plural(cluster.workers, 'worker')}, no executor starts and the run waits for ever.`,
    cure: () =>
      fixFrom(
        [
          moreWorkers(evaluation, evaluation.workload?.executors ?? 1),
          largerWorker(evaluation),
          heapTrial(evaluation, heapFor(evaluation, 1, worker.node.memoryMb - takenMb)),
        ],
        runs,
        'Shrink the driver, or take larger workers.',
        clusterOutcome,
      ),
    about: ['executorMem', 'driverMem', 'workers'],
  };
};

export const STARTUP_RULES: Rule[] = [executorTooLarge, tooManyCores, tooManyGpus, companionTooLarge, noRoom];
