import type { PriceFile } from '../compute/price-list.js';
import { SizerError } from '../core/errors.js';
import { type Finding, placeText } from '../core/findings.js';
import { flagOf } from '../core/words.js';
import { answerEach, checkSubject, checkSubjects } from '../formats/read/check-inputs.js';
import type { Subject } from '../formats/read/combine.js';
import { isBuiltIn } from '../formats/read/datafusion/built-in.js';
import type { InputFile } from '../formats/read/file-text.js';
import { readInputs } from '../formats/read/inputs.js';
import { ReportCache } from '../formats/read/report-cache.js';
import { without } from '../platforms/options.js';
import type { Block } from '../render/view.js';
import { filesView } from '../render/views/reports.js';
import { hasPresentCluster } from '../sizing/brief.js';
import { messageOf, outcomeOf } from './answer.js';
import { type Fields, filled, omit, optionsOf, withField } from './fields.js';
import { sizingFieldsOf } from './file-fields.js';
import { findFlag } from './flags.js';

/** What a set of files describes. */
export interface Reading {
  subjects: Subject[];
  /** Why a file was refused or passed over, each with its place. */
  problems: string[];
  /** The files that could not be read. */
  refused: string[];
  /** Where there are several subjects, all of them by their waste. */
  overview: Block[];
}

/** One subject, as the page takes it up. */
export interface Taken {
  /** Absent where the files hold nothing but error messages. */
  fields?: Fields;
  /** Those of the fields that the files gave. */
  fromFiles: Fields;
  /** What only the files could tell, such as a misspelt key or the cause of an error in a log. */
  findings: Finding[];
}

const CLUSTER_GROUPS = ['Cluster', 'YARN overrides'];
const CLUSTER_OPTIONS = ['platform', 'image', 'spark', 'otherWorkers', 'autoscale', 'policy', 'maxWorkers', 'efm'];
/** What no answer can do without. A file may leave these to a macro or a variable. */
const ESSENTIALS = ['executorMem', 'executorCores', 'machine', 'yarnMem', 'workers'];

function clusterNames(fields: Fields): string[] {
  return Object.keys(fields).filter(
    (name) => CLUSTER_OPTIONS.includes(name) || CLUSTER_GROUPS.includes(findFlag(name)?.group ?? ''),
  );
}

function describesCluster({ options: { origins = {} } }: Subject): boolean {
  const { machine, workerMem, yarnMem, workers } = origins;
  return [machine, workerMem, yarnMem, workers].some((place) => place && !isBuiltIn(place.file));
}

/** Reads the files together, as `sizer check` does. Where they describe no cluster, the one in the fields is meant. */
export async function read(files: InputFile[], typed: Fields, prices?: PriceFile): Promise<Reading> {
  let inputs = await readInputs(files, { prices });
  const cluster = Object.fromEntries(clusterNames(typed).map((name) => [name, typed[name] ?? '']));
  const hasCluster = hasPresentCluster(outcomeOf(cluster).answer?.options ?? {});
  if (hasCluster && !inputs.subjects.some(describesCluster)) {
    inputs = await readInputs(files, { ...optionsOf(cluster), prices });
  }
  const errors = [...inputs.errors];
  const cache = new ReportCache();
  const subjects = inputs.subjects.filter((subject) => {
    const refuse = (error: SizerError): number => errors.push(error);
    return answerEach([subject], () => checkSubject(subject, cache), refuse).length > 0;
  });
  return {
    subjects,
    problems: [...new Set([...errors, ...inputs.skipped].map(problemOf))],
    refused: inputs.errors.flatMap(({ where }) => where?.file ?? []),
    overview: subjects.length > 1 ? filesView(checkSubjects(subjects, undefined, cache)).blocks : [],
  };
}

export function problemOf(error: unknown): string {
  const where = error instanceof SizerError && error.where;
  return where ? `${placeText(where)}: ${messageOf(error)}` : messageOf(error);
}

/** The subject's values over the typed ones. A cluster in the files replaces the typed cluster whole. */
export function take(subject: Subject, typed: Fields): Taken {
  const { findings, worker } = checkSubject(subject);
  if (subject.messageOnly) return { fromFiles: {}, findings };
  const isUnknown = (name: string): boolean =>
    subject.findings.some(({ code, fix }) => code === 'unresolved-value' && fix.includes(`${flagOf(name)}.`));
  // A default in place of an unknown value would pass for the user's own, so its field asks for it instead.
  const unknown = Object.fromEntries(ESSENTIALS.filter(isUnknown).map((name) => [name, typed[name] || '?']));
  // Files that name no machine mean the platform's default, while fields that name none mean no present cluster.
  const { options } = subject;
  const isImplied = worker?.machine && !hasPresentCluster(options);
  const stated = isImplied ? { ...without(options, ['workerCpus']), machine: worker.machine ?? undefined } : options;
  const fromFiles = { ...sizingFieldsOf(stated), ...unknown };
  const kept = describesCluster(subject) ? omit(typed, clusterNames(typed)) : typed;
  const fields = { ...filled(fromFiles).reduce((all, [name, text]) => withField(all, name, text), kept), ...fromFiles };
  const shown = outcomeOf(fromFiles).answer?.present?.report.findings ?? [];
  return {
    fields,
    fromFiles: omit(
      fromFiles,
      Object.keys(typed).filter((name) => !subject.options.origins?.[name] && typed[name] === fromFiles[name]),
    ),
    findings: findings.filter(({ code }) => !shown.some((other) => other.code === code)),
  };
}
