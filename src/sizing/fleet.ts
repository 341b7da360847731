import type { Machine } from '../compute/machines.js';
import type { Site } from '../platforms/site.js';
import { bootDisk, type Vms } from '../platforms/vms.js';
import type { Worker } from '../platforms/worker.js';
import type { Layout } from './evaluate.js';

export function workerVms(
  site: Site,
  { machine, gpu }: Pick<Worker, 'gpu'> & { machine: Machine },
  count: number,
  spot = false,
): Vms {
  const { disk, diskType, localSsds } = site.options;
  return { count, machine, gpu, disk: bootDisk(machine, disk, diskType), localSsds, spot };
}

export function masterVms({ options }: Site, machine: Machine): Vms {
  return { count: options.masters ?? 1, machine, disk: bootDisk(machine, options.masterDisk, options.masterDiskType) };
}

/** The workers' VMs. Undefined if a machine is unknown. */
export function workerFleet(site: Site, worker: Worker, { primaries, secondaries, others }: Layout): Vms[] | undefined {
  const { machine, gpu } = worker;
  if (!machine) return undefined;
  const fleet = [
    workerVms(site, { machine, gpu }, primaries),
    workerVms(site, { machine, gpu }, secondaries, site.spot),
  ];
  for (const { machine, gpu, count, spot } of others) {
    if (!machine) return undefined;
    fleet.push(workerVms(site, { machine, gpu }, count, spot));
  }
  return fleet;
}

/** Every VM of the cluster. A single node is its own master, and plain YARN's masters are not known. */
export function wholeFleet(site: Site, worker: Worker, master: Machine | undefined, layout: Layout): Vms[] | undefined {
  const workers = workerFleet(site, worker, layout);
  return workers && master && !site.options.singleNode ? [masterVms(site, master), ...workers] : workers;
}

/** An autoscaling cluster at its policy's upper bounds. */
export function atLargest(layout: Layout): Layout {
  const { policy } = layout;
  return policy ? { ...layout, primaries: policy.maxWorkers, secondaries: policy.maxSecondaryWorkers } : layout;
}
