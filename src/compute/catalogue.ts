import { append } from '../core/lists.js';
import { roundDown, roundUp } from '../core/numbers.js';
import { CUSTOM_RULES, customMachine, memoryLimits, takesVcpus } from './custom-shapes.js';
import { byPreference, type Machine, PREDEFINED } from './machines.js';
import { isOffered } from './regions.js';

/** Machines of one series and vCPU count, by rising memory and so by rising price. Custom shapes are made on demand. */
export interface Ladder {
  length: number;
  at(index: number): Machine;
}

export interface ShapeFilter {
  region: string;
  series: readonly string[];
  predefined: boolean;
  custom: boolean;
  extended: boolean;
  minMemoryMb?: number;
  maxMemoryMb?: number;
}

const BY_VCPUS = new Map<number, Machine[]>();
for (const machine of PREDEFINED) {
  if (machine.sharedCore || machine.bareMetal || machine.deprecated) continue;
  append(BY_VCPUS, machine.vcpus, machine);
}

/** Every legal shape with this many vCPUs that passes the filter. A predefined type is a ladder of one. */
export function ladders(vcpus: number, filter: ShapeFilter): Ladder[] {
  const { region, series, minMemoryMb = 0, maxMemoryMb = Number.POSITIVE_INFINITY } = filter;
  const found: Ladder[] = [];
  for (const machine of filter.predefined ? (BY_VCPUS.get(vcpus) ?? []) : []) {
    const fits = machine.memoryMb >= minMemoryMb && machine.memoryMb <= maxMemoryMb;
    if (fits && series.includes(machine.series) && isOffered(machine, region)) {
      found.push({ length: 1, at: () => machine });
    }
  }
  for (const name of filter.custom ? series : []) {
    const rule = CUSTOM_RULES.get(name);
    if (!rule || !takesVcpus(rule, vcpus) || !isOffered({ name, series: name }, region)) continue;
    const limits = memoryLimits(rule, vcpus, filter.extended);
    const first = Math.max(limits.minMb, roundUp(minMemoryMb, rule.stepMb));
    const last = Math.min(limits.maxMb, roundDown(maxMemoryMb, rule.stepMb));
    const at = (index: number): Machine => customMachine(rule, vcpus, first + index * rule.stepMb);
    if (first <= last) found.push({ length: (last - first) / rule.stepMb + 1, at });
  }
  return found;
}

/** The cheapest of the ladders' smallest machines, which no larger one undercuts. Unpriced ones come last. */
export function cheapestOf(candidates: Ladder[], price: (machine: Machine) => number | null): Machine | undefined {
  return candidates
    .map((ladder) => ladder.at(0))
    .map((machine) => ({ machine, usd: price(machine) ?? Number.MAX_VALUE }))
    .sort((a, b) => a.usd - b.usd || byPreference(a.machine, b.machine))[0]?.machine;
}
