import { readSize } from '../../core/sizes.js';
import { MAX_TYPO_EDITS, nearest } from '../../core/suggest.js';
import { plural, quoted } from '../../core/words.js';
import type { Site } from '../../platforms/site.js';
import { isSettingKey, isSizeKey, KINDS, SETTINGS, type SettingKey, sparkSizeMb } from '../../spark/conf.js';
import { DEFAULT_RULE, MIN_HEAP_MB, requestOf } from '../../spark/request.js';
import type { Evaluation } from '../evaluate.js';
import { type Cure, type Draft, fixFrom, type PlainRule, type Rule, runs, trial, workerOutcome } from './rule.js';

const HEAP = 'spark.executor.memory';
const OFF_HEAP_SIZE = 'spark.memory.offHeap.size';
const OFF_HEAP_ON = 'spark.memory.offHeap.enabled';

/** Values that Spark cannot parse. They need no evaluation, and a bad size allows none. */
export function refusedValues({ conf, options }: Site): Draft[] {
  return conf.refused.map((key) => {
    const text = options.conf?.[key] ?? '';
    const mb = isSizeKey(key) ? Math.floor(readSize(text.replace(/,(?=\d{3})|(?<=g)igs?$/gi, ''))?.mb ?? 0) : 0;
    return {
      code: 'invalid-setting',
      severity: 'error',
      message: `Spark cannot read ${key}=${quoted(text)}.`,
      ...(mb > 0
        ? { fix: `Write ${key}=${mb}m.`, change: { conf: { [key]: `${mb}m` } } }
        : { fix: `Write ${KINDS[SETTINGS[key].kind].wants}.` }),
      about: [key],
    };
  });
}

function invalid(key: string, message: string, fix: Cure): Draft {
  return { code: 'invalid-setting', severity: 'error', message, ...fix, about: [key] };
}

function confFix(evaluation: Evaluation, words: string, conf: Record<string, string | null>): Cure {
  return fixFrom([trial(evaluation, words, { conf })], () => true, words);
}

const smallHeaps: PlainRule = (evaluation) => {
  const { site, app } = evaluation;
  const text = site.options.executorMem ? undefined : site.options.conf?.[HEAP]?.trim();
  if (text && /^\d+$/.test(text) && (sparkSizeMb(text, 'b') ?? 0) < MIN_HEAP_MB) {
    const meant = `${text}${Number(text) < MIN_HEAP_MB ? 'g' : 'm'}`;
    const message = `${HEAP}=${text} has no unit, so Spark checks it as bytes and refuses to start.`;
    return invalid(HEAP, message, confFix(evaluation, `Write ${HEAP}=${meant}`, { [HEAP]: meant }));
  }
  return (['executor', 'driver'] as const)
    .filter((role) => app[role].heapMb < MIN_HEAP_MB)
    .map((role) => {
      const words = `Set it to ${MIN_HEAP_MB} MB or more`;
      return {
        code: 'heap-too-small',
        severity: 'error',
        message: `Spark refuses the ${role}'s heap of ${app[role].heapMb} MB.`,
        ...fixFrom([trial(evaluation, words, { [`${role}Mem`]: MIN_HEAP_MB })], runs, `${words}.`),
        about: [`${role}Mem`],
      };
    });
};

const offHeapWithoutSize: PlainRule = (evaluation) => {
  const { settings } = evaluation.app;
  const text = evaluation.site.options.conf?.[OFF_HEAP_SIZE] ?? '0';
  if (!settings[OFF_HEAP_ON] || /[1-9]/.test(text)) return undefined;
  const fix = confFix(evaluation, `Set ${OFF_HEAP_SIZE}, or turn off-heap memory off`, { [OFF_HEAP_ON]: 'false' });
  return invalid(OFF_HEAP_ON, `${OFF_HEAP_ON} is true with no size, which Spark refuses.`, fix);
};

const taskOutgrowsExecutor: PlainRule = (evaluation) => {
  const { settings, executor } = evaluation.app;
  if (executor.slots > 0) return undefined;
  const [cpus, gpus] = [settings['spark.task.cpus'] ?? 1, Math.ceil(settings['spark.task.resource.gpu.amount'] ?? 0)];
  const [key, needs, has, change] =
    cpus > executor.cores
      ? ['spark.task.cpus', plural(cpus, 'core'), executor.cores, { executorCores: cpus }]
      : ['spark.task.resource.gpu.amount', plural(gpus, 'GPU'), executor.gpus, { executorGpus: gpus }];
  const fix = fixFrom([trial(evaluation, `Give each executor ${needs}`, change)], runs, `Lower ${key}.`);
  return invalid(key, `Each task asks for ${needs} (${key}), and an executor has ${has}.`, fix);
};

function ignored(key: string, why: string, fix: Cure, severity: Draft['severity'] = 'warning'): Draft {
  return { code: 'ignored-setting', severity, message: `${key} has no effect: ${why}.`, ...fix, about: [key] };
}

/** The overhead that a key of a later release would have given, written in the key that every release reads. */
const tooNew: Rule = (evaluation) => {
  const { site, app } = evaluation;
  return site.conf.tooNew.map(({ key, since }) => {
    const why = `it came with Spark ${since}, and this is ${site.spark.text}`;
    const [, role, kind] =
      /^spark\.(executor|driver)\.(memoryOverhead|memoryOverheadFactor|minMemoryOverhead)$/.exec(key) ?? [];
    const value = Number(KINDS[SETTINGS[key].kind].read(site.options.conf?.[key] ?? ''));
    if ((role !== 'executor' && role !== 'driver') || !value)
      return ignored(key, why, { fix: 'Remove it.', change: { conf: { [key]: null } } });
    const part = kind === 'memoryOverhead' ? 'overheadMb' : kind === 'minMemoryOverhead' ? 'floorMb' : 'factor';
    const { overheadMb } = requestOf(app[role].heapMb, { ...DEFAULT_RULE, [part]: value });
    const olderKey = `spark.${site.spark.atLeast('2.3') ? '' : 'yarn.'}${role}.memoryOverhead`;
    return ignored(
      key,
      why,
      confFix(evaluation, `Set ${olderKey}=${overheadMb}m instead`, { [key]: null, [olderKey]: `${overheadMb}m` }),
    );
  });
};

const overridden: Rule = ({ site, app }) => {
  const { settings } = app;
  const setOverhead = app.executorRule.overheadMb !== undefined && 'the overhead itself is set';
  const reasons: Partial<Record<SettingKey, string | false>> = {
    'spark.executor.memoryOverheadFactor': setOverhead,
    'spark.executor.minMemoryOverhead': setOverhead,
    'spark.yarn.executor.memoryOverhead':
      'spark.executor.memoryOverhead' in settings && 'spark.executor.memoryOverhead wins',
    [OFF_HEAP_SIZE]: !settings[OFF_HEAP_ON] && `${OFF_HEAP_ON} is not true`,
    'spark.executor.pyspark.memory':
      !settings['spark.yarn.isPython'] && 'it counts only for a Python application (--python)',
  };
  const drafts = Object.entries(reasons).map(([key, why]) =>
    why && key in settings
      ? ignored(key, why, { fix: 'Remove it.', change: { conf: { [key]: null } } }, 'note')
      : undefined,
  );
  if (site.platform !== 'datafusion' || site.options.deployMode !== 'client') return drafts;
  const fix = 'To move the workflow to the master, use --launch-mode client.';
  return [...drafts, ignored('--deploy-mode client', "Data Fusion always runs Spark's driver on a worker", { fix })];
};

const offHeapNotCounted: Rule = (evaluation) => {
  const { settings, executor } = evaluation.app;
  const offHeapMb = settings[OFF_HEAP_ON] && !evaluation.site.spark.atLeast('3.0') ? (settings[OFF_HEAP_SIZE] ?? 0) : 0;
  const overhead = requestOf(executor.heapMb, DEFAULT_RULE).overheadMb + offHeapMb;
  if (offHeapMb === 0 || executor.overheadMb >= overhead) return undefined;
  return {
    code: 'ignored-setting',
    severity: 'warning',
    message: `Before 3.0 Spark does not ask YARN for ${OFF_HEAP_SIZE}: its ${offHeapMb} MB must fit in the overhead of ${executor.overheadMb} MB.`,
    ...fixFrom([trial(evaluation, `Set the overhead to ${overhead} MB`, { overhead })], () => true, '', workerOutcome),
    about: [OFF_HEAP_SIZE],
  };
};

/** Only keys next to a sizing key are named: any other may be private. */
const misspelt: Rule = ({ site }) =>
  Object.entries(site.options.conf ?? {}).map(([key, value]) => {
    if (/^(yarn|capacity-scheduler)[:.].*(resource|allocation)[\w.-]*$/.test(key)) {
      return ignored(key, "it is YARN's setting, not Spark's", {
        fix: 'Use --yarn-mem, --min-allocation or --calculator.',
      });
    }
    const [meant] = isSettingKey(key) ? [] : nearest(key, Object.keys(SETTINGS), MAX_TYPO_EDITS);
    if (!meant) return undefined;
    const isValid = isSettingKey(meant) && KINDS[SETTINGS[meant].kind].read(value) !== undefined;
    const change = isValid && { change: { conf: { [key]: null, [meant]: value } } };
    return ignored(key, 'Spark has no such key', { fix: `Write ${meant}.`, ...change });
  });

/** What Spark refuses on any worker. */
export const REFUSAL_RULES: PlainRule[] = [
  ({ site }) => refusedValues(site),
  smallHeaps,
  offHeapWithoutSize,
  taskOutgrowsExecutor,
];

export const SPARK_RULES: Rule[] = [...REFUSAL_RULES, tooNew, overridden, offHeapNotCounted, misspelt];
