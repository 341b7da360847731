import { SizerError } from '../../core/errors.js';
import { type Finding, placeText } from '../../core/findings.js';
import { nearest } from '../../core/suggest.js';
import { quoted } from '../../core/words.js';
import { PROFILE_NAME } from './datafusion/arguments.js';
import { builtInProfiles, DEFAULT_PROFILE } from './datafusion/built-in.js';
import type { Entry } from './field.js';
import type { Given } from './given.js';
import {
  type Assignment,
  type ClusterPart,
  type JobPart,
  type Part,
  type PipelinePart,
  type ProfilePart,
  partsOf,
} from './parts.js';

/** What an application runs on. */
interface Host {
  profile?: ProfilePart;
  cluster?: ClusterPart;
  /** Set where nothing named the profile, so that it is Data Fusion's default. */
  assumed?: boolean;
  /** Set where the profile that was named is not there. */
  finding?: Finding;
}

/** An application and its host. Either may be missing. */
export interface Pairing extends Host {
  app?: PipelinePart | JobPart;
  hours?: Entry;
}

interface Choices {
  given: Given;
  hosts: Host[];
  clusters: ClusterPart[];
  byName: Map<string, Host>;
  /** The host of a pipeline that is given none: what the flags or YARN's files describe, or else the default profile. */
  otherwise: Host;
  hasRows: boolean;
  /** Whether there is one application at most, which is then tried on every host. */
  isAlone: boolean;
}

const DEFAULT_KEY = folded(DEFAULT_PROFILE);
const CLUSTER_FLAGS = ['machine', 'workerCpus', 'workerMem', 'yarnMem', 'workers', 'singleNode'] as const;

/** Puts each pipeline and job on its profile or cluster. One that nothing runs on stands alone. */
export function pair(given: Given): { pairings: Pairing[]; unmatched: Assignment[] } {
  const { parts, args } = given;
  const apps = [...partsOf(parts, 'pipeline'), ...partsOf(parts, 'job')];
  const hosts = hostsOf(parts);
  const rows = assignmentsByPipeline(parts);
  const byName = hostsByName(hosts);
  const isDescribed = given.kinds.has('yarn') || CLUSTER_FLAGS.some((flag) => given.flags[flag] !== undefined);
  const choices: Choices = {
    given,
    hosts,
    clusters: partsOf(parts, 'cluster'),
    byName,
    otherwise: isDescribed ? {} : { ...byName.get(DEFAULT_KEY), assumed: true },
    hasRows: rows.size > 0,
    isAlone: apps.length <= 1,
  };
  const unmatched = new Set(rows.values());
  // Runtime arguments with no pipeline stand for one.
  const pairings = (apps.length === 0 && args.size > 0 ? [undefined] : apps).flatMap((app) => {
    const row =
      app && choices.hasRows ? (rows.get(folded(app.name)) ?? rows.get(folded(baseName(app.place.file)))) : undefined;
    if (row) unmatched.delete(row);
    const found = app?.kind === 'job' ? hostsForJob(app, choices) : hostsForPipeline(row, choices);
    return found.map(
      ({ profile, cluster, assumed, finding }): Pairing => ({
        app,
        hours: row?.hours,
        profile,
        cluster,
        assumed,
        finding,
      }),
    );
  });
  const used = new Set(pairings.flatMap(({ profile, cluster }) => [profile, cluster]));
  // A list that one application picks from is given for that choice, not to be checked whole.
  const list = pairings.length === 1 ? pairings[0]?.profile?.place.file : undefined;
  const idle = hosts.filter(
    ({ profile, cluster }) => !used.has(profile ?? cluster) && !(list && profile?.place.file === list),
  );
  return { pairings: [...pairings, ...idle], unmatched: [...unmatched] };
}

/** Each profile, with the static cluster that it points to, and each other cluster. */
function hostsOf(parts: readonly Part[]): Host[] {
  const clusters = partsOf(parts, 'cluster');
  const only = clusters.length === 1 ? clusters[0] : undefined;
  const clusterNamed = ({ text, variable }: Entry): ClusterPart | undefined =>
    clusters.find(({ name }) => name === text) ?? (variable || !only?.name ? only : undefined);
  const profiles = partsOf(parts, 'profile').map((profile) => ({
    profile,
    cluster: profile.existing && clusterNamed(profile.existing),
  }));
  const taken = new Set(profiles.map(({ cluster }) => cluster));
  return [...profiles, ...clusters.filter((cluster) => !taken.has(cluster)).map((cluster) => ({ cluster }))];
}

/** By name, with and without its scope. A given profile beats a built-in one, and one with no scope fits either. */
function hostsByName(hosts: Host[]): Map<string, Host> {
  const all: Host[] = [...hosts, ...builtInProfiles().map((profile) => ({ profile }))];
  return new Map(
    all.reverse().flatMap((host) => {
      const name = (host.profile ?? host.cluster)?.name;
      const scopes = host.profile?.scope ? [host.profile.scope] : ['system', 'user'];
      return name
        ? [name, ...scopes.map((scope) => `${scope}:${name}`)].map((key) => [folded(key), host] as const)
        : [];
    }),
  );
}

function hostsForJob(job: JobPart, { clusters, isAlone }: Choices): Host[] {
  const named = job.cluster && clusters.find(({ name }) => name === job.cluster?.text);
  const fitting = named ? [named] : isAlone || clusters.length === 1 ? clusters : [];
  return fitting.length > 0 ? fitting.map((cluster) => ({ cluster })) : [{}];
}

function hostsForPipeline(
  row: Assignment | undefined,
  { given, hosts, byName, hasRows, isAlone, otherwise }: Choices,
): Host[] {
  const name = row?.profile ?? given.args.get(PROFILE_NAME);
  const named = name && byName.get(folded(name.text));
  if (named) return [named];
  const finding = name && missingProfile(name, hosts);
  const takesGiven = !row?.profile && (isAlone || (hosts.length === 1 && (row || !hasRows)));
  if (takesGiven && hosts.length > 0) return hosts.map((host) => ({ ...host, finding }));
  return [finding ? { ...otherwise, finding } : otherwise];
}

function missingProfile({ text, place }: Entry, hosts: Host[]): Finding {
  const [meant] = nearest(
    text,
    hosts.flatMap(({ profile }) => profile?.name ?? []),
  );
  return {
    code: 'missing-input',
    severity: 'warning',
    message: `The profile ${quoted(text)} is not among the files.`,
    fix: meant ? `Did you mean ${meant}?` : 'Export it, and give it too.',
    where: place,
  };
}

function folded(name = ''): string {
  return name.normalize('NFKC').trim().toLowerCase().replace(/ ?: ?/, ':');
}

function assignmentsByPipeline(parts: readonly Part[]): Map<string, Assignment> {
  const rows = new Map<string, Assignment>();
  for (const row of partsOf(parts, 'assignments').flatMap((part) => part.rows)) {
    const name = folded(baseName(row.pipeline.text));
    const first = rows.get(name);
    if (first && (first.profile?.text !== row.profile?.text || first.hours?.text !== row.hours?.text)) {
      const message = `This pipeline has another row, at ${placeText(first.pipeline.place)}. Keep one.`;
      throw new SizerError('unreadable-input', message, { where: row.pipeline.place });
    }
    rows.set(name, row);
  }
  return rows;
}

/** A file's name without its folder, its ending, or the suffix that Studio's export adds. */
export function baseName(file: string): string {
  const name = file.slice(Math.max(file.lastIndexOf('/'), file.lastIndexOf('\\')) + 1);
  return name.replace(/(?:-cdap-data-(?:pipeline|streams))?\.json$/, '');
}
