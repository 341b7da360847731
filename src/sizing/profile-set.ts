import * as z from 'zod/mini';
import { SizerError } from '../core/errors.js';
import { append } from '../core/lists.js';
import { sum, sumKnown, times } from '../core/numbers.js';
import { field, parseOptions, refuse, whole } from '../core/options.js';
import { listed } from '../core/words.js';
import { type Options, without } from '../platforms/options.js';
import { briefOf } from './brief.js';
import { type Judging, refusalsOf, unparsableSizes } from './check.js';
import { choose, searchOf } from './choose.js';
import { clusterReport } from './cluster-report.js';
import { cheapestCover } from './cover.js';
import { evaluate } from './evaluate.js';
import { nothingFits } from './nothing-fits.js';
import { planOf } from './plan.js';
import { type ProfileOffer, profileOffers } from './profile-offers.js';
import type { Report, SizingFinding } from './report.js';

const MAX_KINDS = 1000;
/** What one profile fixes for every pipeline on it. */
const SHARED = [
  'region',
  'image',
  'calculator',
  'launchMode',
  'minAllocation',
  'diskType',
  'masters',
  'masterDisk',
  'amShare',
] as const;
const SIZED = ['workers', 'secondaryWorkers', 'singleNode', 'autoscale', 'policy', 'efm', 'concurrent'] as const;

const profileSetSchema = z.strictObject({
  profiles: field(whole(1, 100)),
  pipelines: field((pipelines: Options[]) => (Array.isArray(pipelines) ? pipelines : refuse('must be a list.'))),
});

export interface Assignment {
  pipeline: string;
  profile: string;
  /** The runtime argument or preference that puts the pipeline on its profile. */
  arguments: { 'system.profile.name': string };
  /** Its workload, or else what its present cluster runs. */
  executorsWanted: number;
  usableExecutors: number;
  presentExecutors: number;
  hours: number | null;
  usdPerHour: number | null;
  presentUsdPerHour: number | null;
}

export interface ProfileSet {
  /** One named plan for each profile, cheapest first, shown with its largest executor. */
  plans: Report[];
  assignments: Assignment[];
  /** Over each pipeline's hours, or one hour of a pipeline that has none. */
  saving: { presentUsd: number | null; usd: number | null };
  /** False if the search was cut short, so that a cheaper set may exist. */
  exact: boolean;
  findings: SizingFinding[];
}

type Present = Pick<Assignment, 'presentExecutors' | 'presentUsdPerHour'>;

/** Pipelines that ask the same of a cluster. */
interface Kind {
  brief: Options;
  members: { options: Options; present: Present }[];
}

/** The cheapest few Data Fusion profiles on which every pipeline runs its workload, or as many executors as it does now. */
export function recommendProfiles(input: { pipelines: Options[]; profiles: number | string }): ProfileSet {
  const { pipelines = [], profiles = 1 } = parseOptions(profileSetSchema, input);
  const { kinds, findings } = kindsOf(pipelines);
  const searches = kinds.map(({ brief }) => searchOf(brief));
  const weights = kinds.map(({ members }) => sum(members, ({ options }) => options.hours ?? 1));
  const cover = cheapestCover(searches[0] ? profileOffers(searches[0].site, searches) : [], weights, profiles);
  if (kinds.length > 0 && cover.offers.length === 0) {
    const fix = 'Size them one at a time, or lift --series and --worker-cpus.';
    findings.push({ code: 'nothing-fits', severity: 'error', message: 'No one worker runs all these pipelines.', fix });
  }
  const offerOf = (kind: number): ProfileOffer | undefined =>
    cover.offers.find(({ covers }) => (covers >> BigInt(kind)) & 1n);
  const groups = cover.offers.map((offer) =>
    profileFor(
      offer,
      kinds.filter((_, kind) => offerOf(kind) === offer),
    ),
  );
  const assignments = groups.flatMap((group) => group.assignments);
  const total = (price: 'usdPerHour' | 'presentUsdPerHour'): number | null =>
    sumKnown(assignments.map((assignment) => times(assignment[price], assignment.hours ?? 1)));
  const presentUsd = total('presentUsdPerHour');
  const saving = { presentUsd, usd: sumKnown([presentUsd, times(total('usdPerHour'), -1)]) };
  return { plans: groups.map(({ plan }) => plan), assignments, saving, exact: cover.exact, findings };
}

/** The values of the shared options on which all pipelines agree. The rest take their defaults. */
function sharedOptions(briefs: Options[]): Options {
  const valuesOf = (name: (typeof SHARED)[number]): unknown[] => [...new Set(briefs.map((brief) => brief[name]))];
  const regions = valuesOf('region').filter(Boolean).map(String);
  if (regions.length > 1) {
    throw new SizerError(
      'missing-option',
      `These pipelines run in ${listed(regions, 'and')}: choose one with --region.`,
      { option: 'region' },
    );
  }
  const agreed = SHARED.flatMap((name) => (valuesOf(name).length === 1 ? [[name, valuesOf(name)[0]]] : []));
  return { ...Object.fromEntries(agreed), region: regions[0] };
}

function keyOf({ name, hours, origins = {}, prices, ...options }: Options): string {
  return JSON.stringify([options, Object.keys(origins)]);
}

function kindsOf(pipelines: Options[]): { kinds: Kind[]; findings: SizingFinding[] } {
  const findings: SizingFinding[] = [];
  const alike = new Map<string, Options[]>();
  for (const options of pipelines) append(alike, keyOf(options), options);
  const sized = [...alike.values()].flatMap((group) => {
    const [options = {}] = group;
    const outcome = needOf(options);
    if ('brief' in outcome) return [{ ...outcome, group }];
    const names = listed(
      group.slice(0, 3).map(({ name }) => name ?? 'a pipeline'),
      'and',
    );
    findings.push(
      ...outcome.map((finding) => ({
        ...finding,
        message: `${names}${group.length > 3 ? ' and more' : ''}: ${finding.message}`,
      })),
    );
    return [];
  });
  const shared = sharedOptions(sized.map(({ brief }) => brief));
  const kinds = new Map<string, Kind>();
  for (const { brief: own, group, present } of sized) {
    const brief = { ...without(own, SHARED), ...shared };
    const kind = kinds.get(keyOf(brief)) ?? { brief, members: [] };
    kinds.set(keyOf(brief), {
      brief,
      members: kind.members.concat(group.map((options) => ({ options, present }))),
    });
  }
  if (kinds.size > MAX_KINDS) {
    throw new SizerError(
      'limit-exceeded',
      `--profiles takes pipelines of at most ${MAX_KINDS} different sizes; these have ${kinds.size}.`,
    );
  }
  return { kinds: [...kinds.values()], findings };
}

/** What a pipeline asks of a profile, or why none can run it. */
function needOf(options: Options): { brief: Options; present: Present } | SizingFinding[] {
  if ((options.platform ?? 'datafusion') !== 'datafusion') {
    throw new SizerError('invalid-option', '--profiles takes Data Fusion pipelines only.', { option: 'profiles' });
  }
  const unparsable = unparsableSizes(options);
  if (unparsable) return unparsable;
  const evaluation = evaluate(without(options, ['series', 'concurrent']));
  const refused = refusalsOf(evaluation);
  if (refused.length > 0) return refused;
  const { workload } = evaluation;
  const cluster = evaluation.cluster && clusterReport(evaluation, evaluation.cluster);
  const present = { presentExecutors: cluster?.usableExecutors ?? 0, presentUsdPerHour: cluster?.usdPerHour ?? null };
  const executors = workload?.executorsPerRun ?? Math.max(1, present.presentExecutors);
  const brief = {
    ...without(briefOf(options), [...SIZED, 'splits', 'inputSize', 'pendingMem', 'hours', 'origins']),
    executors,
  };
  return choose(searchOf(brief)).length > 0 ? { brief, present } : [nothingFits(brief)];
}

function profileFor(
  { machine, workers, disk }: ProfileOffer,
  kinds: Kind[],
): { plan: Report; assignments: Assignment[] } {
  const name = `sized-${workers}x-${machine.replace('custom-', '')}-${disk}gb`;
  const planFor = ({ brief }: Kind, judging: Judging): Report =>
    planOf({ ...without(brief, ['workerCpus']), name, machine, workers, disk }, judging);
  const placed = kinds.map((kind) => ({ kind, report: planFor(kind, { rules: [] }) }));
  const reports = placed.map(({ report }) => report);
  const { kind: ofLargest, report: largest } = placed.reduce((a, b) =>
    b.report.executor.requestMb > a.report.executor.requestMb ? b : a,
  );
  const { settings } = reports.reduce((a, b) =>
    (b.cluster?.amShareNeeded ?? 0) > (a.cluster?.amShareNeeded ?? 0) ? b : a,
  );
  // One pipeline's Spark properties must not reach the others through the profile.
  const spark = Object.entries(largest.settings.spark).filter(([key, value]) =>
    reports.every((report) => report.settings.spark[key] === value),
  );
  const assignments = placed.flatMap(({ kind, report }) =>
    kind.members.map(({ options, present }) => ({
      pipeline: options.name ?? '',
      profile: name,
      arguments: { 'system.profile.name': `USER:${name}` },
      executorsWanted: kind.brief.executors ?? 0,
      usableExecutors: report.cluster?.usableExecutors ?? 0,
      hours: options.hours ?? null,
      usdPerHour: report.cluster?.usdPerHour ?? null,
      ...present,
    })),
  );
  const findings = planFor(ofLargest, { only: 'error' }).findings;
  return {
    plan: { ...largest, settings: { spark: Object.fromEntries(spark), cluster: settings.cluster }, findings },
    assignments,
  };
}
