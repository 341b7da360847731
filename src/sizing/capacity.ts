import { smallest, sum } from '../core/numbers.js';
import type { Application, Companion } from '../platforms/application.js';
import { LIMITS } from '../platforms/options.js';
import type { Site } from '../platforms/site.js';
import type { Worker } from '../platforms/worker.js';
import { type Container, containerSize, usable } from '../yarn/node.js';
import { atWorst, type NodeGroup, type Packing, type Tenant } from '../yarn/placement.js';

/** The application's containers as YARN grants them on this worker. */
export interface Load extends Omit<Packing, 'groups'> {
  tenants: (Tenant & Companion)[];
  /** The largest request, in MB and in vcores, that YARN accepts and a node holds. */
  ceiling: Container;
  /** Whether every request is within that. */
  accepted: boolean;
}

export function loadOn({ options }: Site, app: Application, { node, scheduler }: Worker): Load {
  const { requestMb, cores, gpus } = app.executor;
  const executor = { containerMb: containerSize(requestMb, scheduler), cores, gpus };
  const tenants = app.companions.map(({ role, requestMb, cores }) => ({
    role,
    requestMb,
    cores,
    containerMb: containerSize(requestMb, scheduler),
    count: options.concurrent ?? 1,
  }));
  // YARN checks vcores against its largest node even under the calculator that then ignores them.
  const ceiling = {
    containerMb: Math.min(scheduler.maxAllocationMb, node.memoryMb),
    cores: Math.min(options.maxVcores ?? node.vcores, node.vcores),
  };
  const accepted = isWithin(executor, ceiling) && tenants.every((tenant) => isWithin(tenant, ceiling));
  return { executor, tenants, calculator: scheduler.calculator, ceiling, accepted };
}

export function isWithin(container: Container, ceiling: Container): boolean {
  return container.containerMb <= ceiling.containerMb && container.cores <= ceiling.cores;
}

/** The usable executors that these nodes run wherever the other containers land. */
export function assured(load: Load, groups: NodeGroup[]): number {
  const { executor, tenants, calculator } = load;
  return load.accepted ? atWorst({ groups, executor, tenants, calculator }) : 0;
}

/** The fewest such workers, from `atLeast`, that are sure to run this many usable executors. */
export function workersFor(
  executors: number,
  load: Load,
  { node }: Worker,
  atLeast = 1,
  atMost = LIMITS.workers,
): number | undefined {
  const each = load.accepted ? usable(node, load.executor, load.calculator) : 0;
  if (each === 0) return undefined;
  const floor = Math.max(atLeast, Math.ceil(executors / each));
  if (floor > atMost) return undefined;
  const onFloor = assured(load, [{ node, count: floor }]);
  if (onFloor >= executors) return floor;
  // Once the other containers all find room, a further worker adds no more than an empty one runs.
  const added = onFloor > 0 ? Math.ceil((executors - onFloor) / each) : 1;
  return smallest(floor + added, atMost, (count) => assured(load, [{ node, count }]) >= executors);
}

/** The memory that all the runs' other containers take. */
export function tenantsMb({ tenants }: Load): number {
  return sum(tenants, ({ count, containerMb }) => count * containerMb);
}

/** Pending memory in whole containers, and the workers to add. The other containers have their places, so those are empty. */
export function pendingNeed(pendingMb: number, load: Load, { node }: Worker): { executors: number; workers: number } {
  const executors = Math.ceil(pendingMb / load.executor.containerMb);
  return { executors, workers: Math.ceil(executors / usable(node, load.executor, load.calculator)) };
}
