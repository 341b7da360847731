import { sum } from '../core/numbers.js';
import { type Calculator, type Container, started, usable, type YarnNode } from './node.js';

/** Like nodes. */
export interface NodeGroup {
  node: YarnNode;
  count: number;
}

/** Like containers that start before any executor. A list of them is in the order of their start. */
export interface Tenant extends Container {
  count: number;
}

export interface Packing {
  groups: NodeGroup[];
  tenants: Tenant[];
  executor: Container;
  calculator: Calculator;
}

/** Counts the executors of an empty node: `started` or `usable`. */
type Counter = typeof started;

/** Past this many steps, a safe bound replaces the search. It allows five Data Fusion runs at once. */
const MAX_STEPS = 150_000;

export function isExact(tenants: Tenant[]): boolean {
  const moves = tenants.reduce((product, { count }) => (product * (count + 1) * (count + 2)) / 2, 1);
  return moves * sum(tenants, ({ count }) => count) <= MAX_STEPS;
}

/** The executors that run wherever the tenants land. None, if a tenant can be left without room. */
export function atWorst(packing: Packing, counter: Counter = usable): number {
  return canStrandTenant(packing) ? 0 : fewest(packing, counter);
}

/** The executors that start in the luckiest placement. Undefined if the tenants fit in none. */
export function atBest(packing: Packing, counter: Counter = started): number | undefined {
  if (!isExact(packing.tenants)) return mostByVolume(packing, counter);
  const loss = searchLoss(packing, counter, -1);
  return loss === undefined ? undefined : onEmptyNodes(packing, counter) - loss;
}

/** What is left of a node that takes all the tenants. Undefined if it cannot. */
function besideAll(node: YarnNode, { tenants, calculator }: Packing): YarnNode | undefined {
  let { memoryMb, vcores } = node;
  for (const { count, containerMb, cores } of tenants) {
    memoryMb -= count * containerMb;
    if (calculator === 'dominant') vcores -= count * cores;
  }
  return memoryMb < 0 || vcores < 0 ? undefined : { memoryMb, vcores, vcpus: node.vcpus, gpus: node.gpus };
}

/** The executors that would run if every node took all the tenants, which no placement falls below. */
function onFullNodes(packing: Packing, counter: Counter): number {
  return sum(packing.groups, ({ node, count }) => {
    const rest = besideAll(node, packing);
    return rest ? count * counter(rest, packing.executor, packing.calculator) : 0;
  });
}

function onEmptyNodes({ groups, executor, calculator }: Packing, counter: Counter): number {
  return sum(groups, ({ node, count }) => count * counter(node, executor, calculator));
}

function fewest(packing: Packing, counter: Counter): number {
  const all = onEmptyNodes(packing, counter);
  const least = onFullNodes(packing, counter);
  if (least === all) return all;
  const loss = isExact(packing.tenants) ? searchLoss(packing, counter, 1) : lossBound(packing, counter);
  return Math.max(least, all - (loss ?? all));
}

/** Whether those before a tenant can land so that no node has room for it. */
function canStrandTenant(all: Packing): boolean {
  const { groups, tenants, calculator } = all;
  if (groups.some(({ node, count }) => count > 0 && besideAll(node, all))) return false;
  const total = sum(tenants, ({ count }) => count);
  return tenants.some((tenant, position) => {
    const hosts = sum(groups, ({ node, count }) => (started(node, tenant, calculator) > 0 ? count : 0));
    if (hosts >= total) return false;
    const before = tenants.map((other, index) => ({ ...other, count: other.count - Number(index >= position) }));
    const packing = { groups, tenants: before, executor: tenant, calculator };
    // The bound is far cheaper than the search, and nearly always settles it.
    return lossBound(packing, started) >= onEmptyNodes(packing, started) && fewest(packing, started) === 0;
  });
}

/** A search asks about the same counts of tenants thousands of times. */
const partsCache = new Map<string, number[][]>();
const MAX_CACHED = 32;

/**
 * For each subset of the tenants, the parts that can be split off it. A subset's index is a mixed-radix number of its
 * counts, so taking a part from it subtracts the part's index.
 */
function partsOf(tenants: Tenant[]): number[][] {
  const key = tenants.map(({ count }) => count).join();
  const cached = partsCache.get(key);
  if (cached) return cached;
  let subsets = [[0]];
  for (const { count } of tenants) {
    const wider: number[][] = [];
    for (const parts of subsets) {
      for (let n = 0; n <= count; n++) {
        const own: number[] = [];
        for (const part of parts) for (let taken = 0; taken <= n; taken++) own.push(part * (count + 1) + taken);
        wider.push(own);
      }
    }
    subsets = wider;
  }
  if (partsCache.size >= MAX_CACHED) partsCache.clear();
  partsCache.set(key, subsets);
  return subsets;
}

const IMPOSSIBLE = Number.NEGATIVE_INFINITY;

/** For each subset of the tenants, the largest signed loss that it can cause on some set of nodes. */
type Losses = number[];

/** The largest loss that a subset causes when it is split between two sets of nodes. */
function bestSplit(first: Losses, second: Losses, whole: number, parts: number[]): number {
  let most = IMPOSSIBLE;
  // Between like sets, the second half of the splits mirrors the first.
  const splits = first === second ? (parts.length + 1) >> 1 : parts.length;
  for (let index = 0; index < splits; index++) {
    const part = parts[index] ?? 0;
    const loss = (first[whole - part] ?? 0) + (second[part] ?? 0);
    if (loss > most) most = loss;
  }
  return most;
}

/** The most (`sign` 1) or fewest (-1) executors that the tenants displace, over every placement. */
function searchLoss(
  { groups, tenants, executor, calculator }: Packing,
  counter: Counter,
  sign: 1 | -1,
): number | undefined {
  const parts = partsOf(tenants);
  const total = sum(tenants, ({ count }) => count);
  const onNode = (node: YarnNode): Losses => {
    const empty = counter(node, executor, calculator);
    const rest = { ...node };
    const losses: Losses = [];
    const take = (position: number, memoryMb: number, vcores: number): void => {
      const tenant = tenants[position];
      if (tenant) {
        const cores = calculator === 'dominant' ? tenant.cores : 0;
        for (let n = 0; n <= tenant.count; n++)
          take(position + 1, memoryMb - n * tenant.containerMb, vcores - n * cores);
        return;
      }
      rest.memoryMb = memoryMb;
      rest.vcores = vcores;
      losses.push(memoryMb < 0 || vcores < 0 ? IMPOSSIBLE : sign * (empty - counter(rest, executor, calculator)));
    };
    take(0, node.memoryMb, node.vcores);
    return losses;
  };
  const joined = (first: Losses, second: Losses): Losses =>
    parts.map((choices, whole) => bestSplit(first, second, whole, choices));
  // Like nodes are taken by halves, so that 8 of them need two joins.
  const pieces = (one: Losses, nodes: number): Losses[] => {
    if (nodes < 2) return nodes === 1 ? [one] : [];
    const half = pieces(one, Math.floor(nodes / 2)).reduce(joined);
    return nodes % 2 === 0 ? [half, half] : [half, half, one];
  };
  const onNoNode = parts.map((_, index) => (index === 0 ? 0 : IMPOSSIBLE));
  // With a node for each tenant, any part can be repeated on as many nodes as the tenants last for.
  const unlimited = (one: Losses): Losses => {
    const losses = [...onNoNode];
    one.forEach((loss, part) => {
      // Most parts do no more on one node than their pieces do on several.
      if (loss <= (losses[part] ?? 0)) return;
      for (const rest of parts[parts.length - 1 - part] ?? []) {
        losses[rest + part] = Math.max(losses[rest + part] ?? 0, (losses[rest] ?? 0) + loss);
      }
    });
    return losses;
  };
  const all: Losses[] = [];
  for (const { node, count } of groups)
    all.push(...(count >= total ? [unlimited(onNode(node))] : pieces(onNode(node), count)));
  const last = all.pop() ?? onNoNode;
  // The last join matters only for the whole set of tenants.
  const loss = bestSplit(all.length > 0 ? all.reduce(joined) : onNoNode, last, parts.length - 1, parts.at(-1) ?? []);
  return loss === IMPOSSIBLE ? undefined : Math.abs(loss);
}

interface Resource {
  offered(node: YarnNode): number;
  taken(container: Container): number;
}

function resourcesOf(calculator: Calculator): Resource[] {
  const memory: Resource = { offered: (node) => node.memoryMb, taken: (container) => container.containerMb };
  const cores: Resource = { offered: (node) => node.vcores, taken: (container) => container.cores };
  return calculator === 'dominant' ? [memory, cores] : [memory];
}

/** No placement displaces more executors than this. */
function lossBound({ groups, tenants, executor, calculator }: Packing, counter: Counter): number {
  const resources = resourcesOf(calculator);
  const oneByOne = sum(
    tenants,
    (tenant) => tenant.count * Math.max(...resources.map(({ taken }) => Math.ceil(taken(tenant) / taken(executor)))),
  );
  const byVolume = sum(groups, ({ node, count }) => {
    const held = counter(node, executor, calculator);
    if (held === 0) return 0;
    return sum(resources, ({ offered, taken }) => {
      const [size, load] = [taken(executor), sum(tenants, (tenant) => tenant.count * taken(tenant))];
      // A node loses its first executor to this much load, and one more to each further executor's worth.
      const first = offered(node) - held * size + 1;
      if (first >= size) return Math.floor((load * held) / (first + (held - 1) * size));
      return Math.floor((load + Math.min(count, Math.floor(load / first)) * (size - first)) / size);
    });
  });
  return Math.min(oneByOne, byVolume);
}

/** No placement starts more executors than the cluster's leftover volume holds. */
function mostByVolume(packing: Packing, counter: Counter): number | undefined {
  const { groups, tenants, executor, calculator } = packing;
  const rooms = resourcesOf(calculator).map(({ offered, taken }) => {
    const left = sum(groups, ({ node, count }) => count * offered(node)) - sum(tenants, (t) => t.count * taken(t));
    return Math.floor(left / taken(executor));
  });
  const most = Math.min(onEmptyNodes(packing, counter), ...rooms);
  return most < 0 ? undefined : most;
}
