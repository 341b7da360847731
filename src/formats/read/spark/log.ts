import type { Place } from '../../../core/findings.js';
import { DEFAULT_RULE, requestOf } from '../../../spark/request.js';
import { lineFinder } from '../../lines.js';
import { Layer } from '../layer.js';
import type { Part } from '../parts.js';
import { Passage, phrase, sieveOf, WINDOW } from './passage.js';

type Role = 'executor' | 'driver';

/** What an error message says, with its own numbers. Sizes are MB. */
export type Failure = { place: Place } & (
  | {
      kind: 'threshold';
      role: Role;
      heapMb: number;
      overheadMb: number;
      offHeapMb: number;
      pysparkMb: number;
      maxMb?: number;
    }
  | { kind: 'refused'; resource: 'cores' | 'memory'; asked?: number; most?: number }
  | { kind: 'killed'; memory: 'physical' | 'virtual'; usedMb?: number; limitMb?: number; firstContainer: boolean }
  | { kind: 'am-limit'; user: boolean; askedMb?: number; limitMb?: number; usedMb?: number }
  | { kind: 'small-heap'; role: Role; bytes: number }
  | { kind: 'task-cpus'; cores: number; cpus: number }
  | { kind: 'exit'; code: number }
  | { kind: Symptom }
);

export type Symptom = keyof typeof SYMPTOMS | 'accepted';

/** Messages that have no numbers to read. */
const SYMPTOMS = {
  'no-nodes': ['Skipping AM assignment as cluster resource is empty'],
  'no-room-for-am': [
    'Activated waiting for resources to be assigned for AM',
    'exceeds the available resources of the node',
  ],
  'queue-full': ['exceeds current queue or its parents maximum resource'],
  'no-executors': ['Initial job has not accepted any resources'],
  'heap-full': [
    'OutOfMemoryError Java heap space',
    'OutOfMemoryError GC overhead limit',
    'Unable to acquire # bytes of memory',
  ],
  'result-size': ['is bigger than spark driver maxResultSize'],
};

/** The first of each kind of sizing error in a log, and what its lines tell of the application. */
export function readLog(text: string, file: string): Part[] {
  const [lineAt, mayHold] = [lineFinder(text), sieveOf(text)];
  // Every application waits a little, so waiting is a fault only where the log ends with it.
  const hasStarted = text.lastIndexOf('state: RUNNING') > text.lastIndexOf('state: ACCEPTED');
  const find = (...wordings: string[]): Passage | undefined => {
    for (const pattern of wordings.filter(mayHold).map(phrase)) {
      for (const { index } of text.matchAll(pattern)) {
        const before = text.slice(Math.max(0, index - 300), index);
        // A comment in a script or in settings may quote an old error.
        if (/(?:^|\n)[ \t]*#[^\n]*$/.test(before)) continue;
        return new Passage(text.slice(index, index + WINDOW), before, { file, line: lineAt(index) });
      }
    }
    return undefined;
  };
  const failures = [
    threshold(find('Required executor memory #'), 'executor'),
    threshold(find('Required AM memory #'), 'driver'),
    refused(find('Invalid resource request')),
    killed(
      find(
        'killed by YARN for exceeding',
        'beyond physical memory limit',
        'beyond virtual memory limit',
        'beyond the physical memory limit',
        'beyond the virtual memory limit',
      ),
    ),
    amLimit(find('AM resource limit exceeded', 'Resource request memory # … exceeds maximum AM resource allowed')),
    smallHeap(find('Executor memory # must be at least'), 'executor'),
    smallHeap(find('System memory # must be at least'), 'driver'),
    taskCpus(find('number of cores per executor # has to be')),
    ...Object.entries(SYMPTOMS).map(([kind, wordings]) =>
      kind === 'no-room-for-am' && hasStarted ? undefined : symptom(kind as Symptom, find(...wordings)),
    ),
  ].filter((failure) => failure !== undefined);
  // An exit code or a state says less than any message.
  if (failures.length === 0) {
    const waiting = hasStarted ? undefined : symptom('accepted', find('state ACCEPTED'));
    const failure = exitOf(text, file, lineAt) ?? waiting;
    if (failure) failures.push(failure);
  }
  const layer = requestIn(failures, find('Will request # executor container'));
  const isLog = failures.length > 0 || layer.settings.size > 0 || (hasStarted && /application_\d/.test(text));
  return isLog ? [{ kind: 'log', place: { file }, layer, failures }] : [];
}

function symptom(kind: Symptom, found: Passage | undefined): Failure | undefined {
  return found && { kind, place: found.place };
}

function threshold(found: Passage | undefined, role: Role): Failure | undefined {
  if (!found) return undefined;
  // A number at the very end may have lost digits.
  const [whole = ''] = found.text.replace(/[\d,]+\s*$/, '').split(/of\s+this\s+cluster/i);
  const own = new Passage(whole, '', found.place);
  const [heapMb = 0] = own.numbers('memory #');
  const added = /^[^+]{0,60}\+\s*(\d+)/.exec(own.text)?.[1];
  const [overheadMb = added ? Number(added) : requestOf(heapMb, DEFAULT_RULE).overheadMb] = own.numbers('overhead #');
  const [[offHeapMb = 0], [pysparkMb = 0]] = [own.numbers('offHeap memory #'), own.numbers('PySpark memory #')];
  const [maxMb] = own.numbers('max threshold #');
  return { kind: 'threshold', place: found.place, role, heapMb, overheadMb, offHeapMb, pysparkMb, maxMb };
}

function refused(found: Passage | undefined): Failure | undefined {
  if (!found) return undefined;
  const { place } = found;
  for (const [resource, words] of [
    ['cores', 'requestedVirtualCores # maxVirtualCores #'],
    ['memory', 'requestedMemory # maxMemory #'],
  ] as const) {
    const [asked, most] = found.numbers(words);
    if (asked) return { kind: 'refused', place, resource, asked, most };
  }
  const [askedMb, askedCores] = found.numbers('Requested resource memory # … vCores #');
  const [mostMb, mostCores] = found.numbers('maximum allowed allocation memory # … vCores #');
  if (phrase('type memory').test(found.text))
    return { kind: 'refused', place, resource: 'memory', asked: askedMb, most: mostMb };
  const isCores = phrase('type vcores').test(found.text) || phrase('virtual cores').test(found.text);
  return isCores ? { kind: 'refused', place, resource: 'cores', asked: askedCores, most: mostCores } : undefined;
}

function killed(found: Passage | undefined): Failure | undefined {
  if (!found) return undefined;
  // Spark's advice names the virtual check for a physical kill too, so the first mention decides.
  const at = (words: string): number => phrase(words).exec(found.text)?.index ?? WINDOW;
  const memory = at('virtual memory') < at('physical memory') ? 'virtual' : 'physical';
  const [usedMb, limitMb] = found.numbers(`~ of ~ ${memory} memory used`);
  const firstContainer = /container_\w{1,60}_0+1\b[^\n]*$/.test(found.before);
  return { kind: 'killed', place: found.place, memory, usedMb, limitMb, firstContainer };
}

function amLimit(found: Passage | undefined): Failure | undefined {
  if (!found) return undefined;
  const user = /User\W{0,6}s\s*$/i.test(found.before);
  const [askedMb] = found.numbers('Resource Request memory #');
  const [limitMb] = found.numbers(user ? 'User AM Resource Limit of the queue memory #' : 'Limit for AM memory #');
  const [usedMb] = found.numbers('AM Resource Usage memory #');
  return { kind: 'am-limit', place: found.place, user, askedMb, limitMb, usedMb };
}

function smallHeap(found: Passage | undefined, role: Role): Failure | undefined {
  return found && { kind: 'small-heap', place: found.place, role, bytes: found.numbers('memory #')[0] ?? 0 };
}

function taskCpus(found: Passage | undefined): Failure | undefined {
  const [cores, cpus] = found?.numbers('executor # … per task #') ?? [];
  return found && cores && cpus ? { kind: 'task-cpus', place: found.place, cores, cpus } : undefined;
}

function exitOf(text: string, file: string, lineAt: (offset: number) => number): Failure | undefined {
  const match = /exit ?(?:status|code)(?: is)?:?\s{0,20}(52|137|143|-10[0234])\b/i.exec(text);
  if (!match || !/container|executor/i.test(text.slice(Math.max(0, match.index - 400), match.index + 400)))
    return undefined;
  const place = { file, line: lineAt(match.index) };
  const code = Number(match[1]);
  if (code === 52) return { kind: 'heap-full', place };
  if (code !== -104 && code !== -103) return { kind: 'exit', place, code };
  return { kind: 'killed', place, memory: code === -104 ? 'physical' : 'virtual', firstContainer: false };
}

/** The executor that the log shows. An overhead that Spark's own rule gives is left to that rule. */
function requestIn(failures: Failure[], request: Passage | undefined): Layer {
  const layer = new Layer();
  const set = (key: string, text: string, place: Place): void => layer.setSpark(key, { key, text, place });
  const setMemory = (heapMb: number, overheadMb: number, place: Place): void => {
    set('spark.executor.memory', `${heapMb}m`, place);
    if (overheadMb !== requestOf(heapMb, DEFAULT_RULE).overheadMb)
      set('spark.yarn.executor.memoryOverhead', `${overheadMb}m`, place);
  };
  const [cores] = request?.numbers('each with # core') ?? [];
  const [totalMb, overheadMb] = request?.numbers('# MB memory including # MB') ?? [];
  if (request && cores) set('spark.executor.cores', String(cores), request.place);
  if (request && totalMb && overheadMb && totalMb > overheadMb)
    setMemory(totalMb - overheadMb, overheadMb, request.place);
  for (const failure of failures) {
    const { kind, place } = failure;
    if (kind === 'refused' && failure.resource === 'cores' && failure.asked)
      set('spark.executor.cores', String(failure.asked), place);
    if (kind !== 'threshold' || failure.role !== 'executor' || !failure.heapMb) continue;
    setMemory(failure.heapMb, failure.overheadMb, place);
    if (failure.offHeapMb) set('spark.memory.offHeap.enabled', 'true', place);
    if (failure.offHeapMb) set('spark.memory.offHeap.size', `${failure.offHeapMb}m`, place);
    if (failure.pysparkMb) set('spark.yarn.isPython', 'true', place);
    if (failure.pysparkMb) set('spark.executor.pyspark.memory', `${failure.pysparkMb}m`, place);
  }
  return layer;
}
