import { SizerError } from '../../core/errors.js';
import { type Finding, type Place, placeText } from '../../core/findings.js';
import type { Options, Platform } from '../../platforms/options.js';
import { isBuiltIn } from './datafusion/built-in.js';
import { setResources } from './datafusion/pipeline.js';
import { standIn } from './field.js';
import { gapOf, type Lack, lackOf, unresolved } from './gaps.js';
import { type Given, givenOf, isMessageOnly } from './given.js';
import { hostLayer, platformOf } from './host.js';
import { Layer, optionIn } from './layer.js';
import { optionsOf, yieldTo } from './overrides.js';
import { baseName, type Pairing, pair } from './pairing.js';
import type { Arguments, Part, PipelinePart } from './parts.js';
import type { Failure } from './spark/log.js';

/** One cluster, or one application on its cluster. */
export interface Subject {
  /** The files' settings under the user's own, with the place of each in `origins`. Spark's are in `conf`. */
  options: Options;
  /** What reading found, such as a misspelt key or a variable. */
  findings: Finding[];
  /** The errors in the logs. */
  failures: Failure[];
  /** What is too unknown to evaluate. */
  lacks?: Lack;
  isPipeline: boolean;
  /** Whether there is a pipeline or a command, and not just a cluster. */
  hasApplication: boolean;
  /** Set where there is nothing but error messages. */
  messageOnly?: boolean;
  /** The file that it is mainly from. */
  file?: string;
  /** The profile or cluster that the application runs on. */
  runsOn?: string;
}

/** A subject that may share parts with others, and so must not be changed. */
export interface SharedSubject extends Subject {
  /** Options that differ from its own only in name, hours and places. */
  like?: Options;
}

/** A subject, with what it was made of. */
export interface Combined extends Pick<Pairing, 'app' | 'profile' | 'cluster'> {
  subject: SharedSubject;
  /** Its settings with their entries, which only a fix needs. */
  layer(): Layer;
  args: Arguments;
}

/** A profile or cluster on one platform. */
interface Host {
  layer: Layer;
  flags: Options;
  searching: boolean;
  /** The first pipeline of each outline on it. A team's many pipelines have few outlines. */
  firsts: Map<string, { app: PipelinePart; subject: Subject; ownOrigins: [string, Place][] }>;
}

const MAX_NAME_LENGTH = 200;
const PYTHON_KEY = 'spark.yarn.isPython';

/** Lays the files over one another as the platform would, and the user's options over them all. */
export function combine(
  parts: readonly Part[],
  flags: Options,
  { searching = false, flagsAlone = false },
): { combined: Combined[]; refused: SizerError[]; skipped: SizerError[] } {
  const given = givenOf(parts, flags);
  const { pairings, unmatched } = pair(given);
  // Settings, logs or flags may stand alone; a spreadsheet cannot.
  if (pairings.length === 0 && (flagsAlone || parts.some(({ kind }) => kind !== 'assignments'))) pairings.push({});
  const hosts = new Map<unknown, Partial<Record<Platform, Host>>>();
  const refused = new Map<string, SizerError>();
  const combined: Combined[] = [];
  for (const pairing of pairings) {
    try {
      const platform = platformOf(given, pairing);
      const byPlatform = hosts.get(pairing.profile ?? pairing.cluster) ?? {};
      hosts.set(pairing.profile ?? pairing.cluster, byPlatform);
      byPlatform[platform] ??= {
        layer: hostLayer(given, pairing, platform),
        flags: { ...flags, platform },
        searching,
        firsts: new Map(),
      };
      combined.push(combineOne(byPlatform[platform], given, pairing));
    } catch (error) {
      if (!(error instanceof SizerError && error.where)) throw error;
      refused.set(`${placeText(error.where)} ${error.message}`, error);
    }
  }
  if (combined.length > 1) nameApart(combined);
  const layers = [...hosts.values()].flatMap((byPlatform) => Object.values(byPlatform));
  const used = new Set(layers.map(({ layer }) => layer.settings.get('policy')?.entry.place));
  const idle = given.policies.filter(({ place, policy }) => policy && !used.has(place));
  const skipped = [
    ...unmatched.map(({ pipeline }) => stray('This row names none of the pipelines given.', pipeline.place)),
    ...idle.map(({ place }) => stray('No cluster or profile given uses this policy.', place)),
  ];
  return { combined, refused: [...refused.values()], skipped };
}

function stray(message: string, where: Place): SizerError {
  return new SizerError('unknown-name', message, { where });
}

function combineOne(host: Host, given: Given, pairing: Pairing): Combined {
  const { app, profile, cluster, hours, finding } = pairing;
  const subject =
    app?.kind === 'pipeline' ? pipelineSubject(host, given, pairing, app) : subjectOf(host, given, pairing);
  const { options } = subject;
  if (hours && host.flags.hours === undefined && options.origins) {
    options.hours = optionIn('hours', hours);
    options.origins.hours = hours.place;
  }
  if (finding) subject.findings.unshift(finding);
  return { app, profile, cluster, subject, layer: () => withApplication(host, given, pairing), args: given.args };
}

/** A copy of the subject of the first pipeline of its outline, with its own name and places. */
function pipelineSubject(host: Host, given: Given, pairing: Pairing, app: PipelinePart): SharedSubject {
  const key = `${pairing.assumed} ${!app.name} ${app.outline}`;
  let first = host.firsts.get(key);
  if (!first) {
    const subject = subjectOf(host, given, pairing);
    const ownOrigins = Object.entries(subject.options.origins ?? {}).filter(([, { file }]) => file === app.place.file);
    first = { app, subject, ownOrigins };
    host.firsts.set(key, first);
  }
  const { app: from, subject } = first;
  const origins = { ...subject.options.origins };
  for (const [name, place] of first.ownOrigins) origins[name] = app.moved(place, from);
  const options = { ...subject.options, origins };
  if (origins.name === app.place) options.name = nameOf(app);
  const findings = subject.findings.map((found) => ({ ...found, where: found.where && app.moved(found.where, from) }));
  return { ...subject, options, findings, file: app.place.file, like: subject.options };
}

/** All of a subject but what a spreadsheet says of it. */
function subjectOf(host: Host, given: Given, pairing: Pairing): SharedSubject {
  const { app, profile, cluster } = pairing;
  const layer = withApplication(host, given, pairing);
  const options = optionsOf(layer, host.flags);
  const place = (mainOf(pairing) ?? given.parts[0])?.place;
  const lacks = lackOf(given, pairing, layer, options);
  const gap = gapOf(given, pairing, layer, lacks, place);
  return {
    options,
    findings: [...layer.findings, ...unresolved(layer, lacks), ...(gap ? [gap] : [])],
    failures: given.failures,
    lacks,
    messageOnly: lacks === 'cluster' && isMessageOnly(given),
    isPipeline: app?.kind === 'pipeline',
    hasApplication: app !== undefined,
    file: place?.file,
    runsOn: app && ((profile ?? cluster)?.name ?? (profile ?? cluster)?.place.file),
    like: undefined,
  };
}

function mainOf({ app, profile, cluster }: Pairing): Part | undefined {
  return app ?? (profile && !isBuiltIn(profile.place.file) ? profile : cluster);
}

function nameOf(part?: Part): string | undefined {
  return part?.name?.slice(0, MAX_NAME_LENGTH);
}

function withApplication(host: Host, { args, ignored }: Given, pairing: Pairing): Layer {
  const { app } = pairing;
  const isDataFusion = host.flags.platform === 'datafusion';
  const job = app?.kind === 'pipeline' ? undefined : app;
  const layer = Layer.of([host.layer, job?.layer, isDataFusion ? ignored : undefined]);
  if (app?.kind === 'pipeline') app.addTo(layer, args);
  else if (isDataFusion && !app) setResources(layer, undefined, args);
  // PySpark's memory is set for Python's sake, so it counts unless the application is known to be another.
  if (!isDataFusion && !job?.isJvm && !layer.settings.has(PYTHON_KEY)) {
    layer.setSpark(PYTHON_KEY, layer.settings.get('spark.executor.pyspark.memory')?.entry, 'true');
  }
  const main = mainOf(pairing);
  if (main?.name) layer.settings.set('name', { value: nameOf(main), entry: standIn('name', main.place) });
  yieldTo(host.flags, layer, host.searching);
  return layer;
}

function nameApart(combined: Combined[]): void {
  const counts = new Map<unknown, number>();
  for (const { app } of combined) counts.set(app, (counts.get(app) ?? 0) + 1);
  for (const { app, profile, cluster, subject } of combined) {
    const part = app ?? profile ?? cluster;
    const own = nameOf(part) ?? baseName(part?.place.file ?? 'arguments');
    subject.options.name = app && Number(counts.get(app)) > 1 ? `${own} on ${subject.runsOn}` : own;
    if (part && subject.options.origins) subject.options.origins.name = part.place;
  }
}
