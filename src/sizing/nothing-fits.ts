import { DEFAULT_REGION } from '../compute/regions.js';
import { largest } from '../core/numbers.js';
import { flagOf, listed, plural } from '../core/words.js';
import { maxSize, namedPolicy } from '../platforms/autoscaling.js';
import { LIMITS, type Options, without } from '../platforms/options.js';
import { acceptedSeries, PLATFORM_NAMES, type Site } from '../platforms/site.js';
import { MIN_HEAP_MB } from '../spark/request.js';
import { choose, MAX_VCPUS, searchOf } from './choose.js';
import type { SizingFinding } from './report.js';
import { WORKLOAD_OPTIONS } from './workload.js';

const LARGE_VCPUS = [48, 64, 80, 96, 128];
/** Limits that the user may have set, in the order in which they are lifted. */
const LIMIT_OPTIONS: (keyof Options)[][] = [
  ['diskType'],
  ['rank'],
  ['pricing'],
  ['series'],
  ['gpus'],
  ['gpu'],
  ['maxAllocation', 'maxVcores'],
  ['workerCpus'],
  ['maxWorkers'],
  ['workers', 'secondaryWorkers', 'singleNode'],
  ['concurrent'],
  ['driverMem', 'driverCores'],
];

/** The constraint that rules out every worker, found by lifting each in turn, and the nearest thing that works. */
export function nothingFits(brief: Options): SizingFinding {
  const [message, fix] = policyCeiling(brief) ?? usersLimit(brief) ?? platformLimit(brief);
  return { code: 'nothing-fits', severity: 'error', message, fix };
}

type Verdict = [message: string, fix: string];

/** The best cluster or worker for a brief, in a few words. */
function nearest(brief: Options): string | undefined {
  const search = searchOf(brief);
  const [best] = choose(search);
  const workers = (best?.workers ?? 0) + (best?.secondaryWorkers ?? 0);
  return best && (search.workload && workers ? `${workers} × ${best.machine}` : best.machine);
}

/** A sentence for each of these one-flag changes with which something runs. */
function alternatives(brief: Options, changes: Options[]): string {
  return changes
    .flatMap((change) => {
      const [[name = '', value] = []] = Object.entries(change);
      const found = value && nearest({ ...brief, ...change });
      return found ? `With ${flagOf(name)} ${value}, ${found} does.` : [];
    })
    .join(' ');
}

function policyCeiling(brief: Options): Verdict | undefined {
  const policy = namedPolicy(searchOf(brief).site);
  const fix = typeof policy === 'object' && alternatives(brief, [{ policy: 'own' }]);
  return fix
    ? [`The policy stops at ${maxSize(policy)} workers, and that many of the largest do not run this.`, fix]
    : undefined;
}

function seriesText(site: Site): string {
  return `${PLATFORM_NAMES[site.platform]} takes ${listed(acceptedSeries(site))}`;
}

/** First each limit alone, then ever more of them together. */
function usersLimit(brief: Options): Verdict | undefined {
  const { site } = searchOf(brief);
  const set = LIMIT_OPTIONS.map((names) => names.filter((name) => brief[name] !== undefined)).filter(
    (names) => names.length > 0,
  );
  const asTyped = (name: keyof Options): string =>
    `${flagOf(name)}${typeof brief[name] === 'boolean' ? '' : ` ${brief[name]}`}`;
  for (const names of [...set, ...set.slice(1).map((_, index) => set.slice(0, index + 2).flat())]) {
    const found = nearest(without(brief, names));
    if (!found) continue;
    const odd = names.includes('workerCpus') && (brief.workerCpus ?? 0) % 2 === 1 && " A worker's vCPUs are even.";
    const rule = odd || (names.includes('series') ? ` ${seriesText(site)}.` : '');
    const message = `With ${listed(names.map(asTyped), 'and')}, no priced worker in ${site.prices.region} runs this.${rule}`;
    return [message, `Without that limit, ${found} does.`];
  }
  return undefined;
}

function platformLimit(brief: Options): Verdict {
  const { site, app, workload } = searchOf(brief);
  const { requestMb, heapMb, cores } = app.executor;
  const { region } = site.prices;
  const runs = (change: Options): boolean => choose(searchOf({ ...brief, ...change })).length > 0;
  if (
    workload &&
    choose(searchOf(without(brief, [...WORKLOAD_OPTIONS, 'conf']))).length > 0 &&
    workload.executors > LIMITS.workers
  ) {
    return [`${workload.executors} executors take more than ${LIMITS.workers} workers.`, 'Run fewer at once.'];
  }
  if (region !== DEFAULT_REGION && runs({ region: DEFAULT_REGION })) {
    const fix = alternatives(brief, [{ platform: 'dataproc' }, { region: DEFAULT_REGION }]);
    return [`${seriesText(site)}, and ${region} has no priced worker of those that runs this.`, fix];
  }
  const workerCpus = LARGE_VCPUS.find((vcpus) => runs({ workerCpus: vcpus }));
  const executorMem = largest(MIN_HEAP_MB, heapMb, (mb) => runs({ executorMem: mb }));
  const executorCores = executorMem ? undefined : largest(1, cores, (count) => runs({ executorCores: count }));
  const worker = `${PLATFORM_NAMES[site.platform]} worker of up to ${brief.workerCpus ?? MAX_VCPUS} vCPUs in ${region}`;
  return [
    `No ${worker} runs an executor of ${requestMb} MB and ${plural(cores, 'core')}${app.companions.length > 0 ? ' beside the driver' : ''}.`,
    alternatives(brief, [{ workerCpus }, { executorMem }, { executorCores }, { platform: 'dataproc' }]) ||
      'Shrink the overhead, the driver or the workload.',
  ];
}
