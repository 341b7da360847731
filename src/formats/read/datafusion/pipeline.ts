import type { Place } from '../../../core/findings.js';
import { sum } from '../../../core/numbers.js';
import { isRecord } from '../../../core/records.js';
import type { Path } from '../../document.js';
import { readJson } from '../../json.js';
import { type Entry, entryOf, type Field, standIn, textIn } from '../field.js';
import { type Layer, shown } from '../layer.js';
import type { Arguments, PipelinePart } from '../parts.js';
import { ENGINE_PREFIX, isPositive, meantMb, OVERWRITE_KEY, resourceArgument } from './arguments.js';
import { readStages, resolved, type Stages, type StageValue } from './stages.js';

/** What a pipeline gets where its file has no resources. */
const UNSET = { memoryMB: '1024', virtualCores: '1' };
const INSTANCES = 'spark.executor.instances';

const RESOURCE_BLOCKS = { executor: 'resources', driver: 'driverResources', client: 'clientResources' } as const;
type Role = keyof typeof RESOURCE_BLOCKS;
type Resources = Record<Role, { memory: Entry; cores: Entry }>;

/** An export, a bare configuration, or an application's detail with the configuration as text. */
export function readPipeline(root: Field): PipelinePart | undefined {
  const detail = root.get('configuration');
  const inner = root.get('config');
  const whole = detail.text?.startsWith('{')
    ? detail.holding(readJson(detail.text, root.file).value)
    : inner.exists
      ? inner
      : root;
  const values = isRecord(whole.value) ? whole.value : {};
  if (!Array.isArray(values.stages) || !whole.get('connections').exists) return undefined;
  const stages = readStages(values.stages, textIn(values.pushdownEnabled) === 'true');
  stages.streaming ||= root.get('artifact').get('name').text === 'cdap-data-streams';
  const { resources, driverResources, clientResources, engine } = values;
  const properties = isRecord(values.properties) ? Object.entries(values.properties).filter(isSparkProperty) : [];
  const config = whole.cutTo({
    resources,
    driverResources,
    clientResources,
    engine,
    properties: Object.fromEntries(properties),
  });
  return new Pipeline(root.get('name').text, config, stages);
}

function isSparkProperty([key]: [string, unknown]): boolean {
  return key.startsWith(ENGINE_PREFIX);
}

/** It holds all that bears on size and nothing else, so that equal outlines mean equal settings. */
class Pipeline implements PipelinePart {
  readonly kind = 'pipeline';
  readonly place: Place;

  constructor(
    readonly name: string | undefined,
    private readonly config: Field,
    private readonly stages: Stages,
  ) {
    this.place = { file: config.file };
  }

  get path(): Path {
    return this.config.path;
  }

  get outline(): string {
    return JSON.stringify([this.path, this.config.value, this.stages]);
  }

  moved(place: Place, from: Pipeline): Place {
    return place === from.place ? this.place : this.config.moved(place, from.config);
  }

  addTo(layer: Layer, args: Arguments): void {
    const { config, stages } = this;
    const resources = {
      executor: resourcesOf(config, 'executor', layer),
      driver: resourcesOf(config, 'driver', layer),
      client: resourcesOf(config, 'client', layer),
    };
    const whole = standIn('stages', config.get('stages').place('stages'));
    layer.set('shuffle', stages.shuffle === undefined ? undefined : whole, stages.shuffle);
    if (stages.streaming) layer.set('streaming', whole, true);
    noteEngine(layer, config, stages, whole);
    setResources(layer, resources, args, stages.streaming);
    for (const entry of args.has(OVERWRITE_KEY) ? args.values() : config.get('properties').entries()) {
      if (entry.key.startsWith(ENGINE_PREFIX))
        layer.setSpark(entry.key.slice(ENGINE_PREFIX.length), resolved(entry, args));
    }
    const stated = ({ index, key, text }: StageValue): Entry | undefined => {
      const field = config.get('stages').get(index).get('plugin').get('properties').get(key);
      return text ? resolved(entryOf(key, text, field.place(key), field.path), args) : undefined;
    };
    if (stages.streaming) setStreamingExecutors(layer, stages.readers.map(stated), whole);
    else setSplits(layer, stages.splits.map(stated));
  }
}

function noteEngine(layer: Layer, config: Field, { hasFlow, forcesSpark, streaming }: Stages, whole: Entry): void {
  const engine = config.get('engine');
  if (!hasFlow) {
    const message = 'The pipeline has only actions, so it starts no executor.';
    layer.note('not-spark', 'note', whole.place, message, 'Give it the smallest profile.');
  } else if (engine.text?.toLowerCase() === 'mapreduce' && !forcesSpark && !streaming) {
    const message = 'The pipeline runs on MapReduce. The figures are those that it would have on Spark.';
    layer.note('not-spark', 'note', engine.place('engine'), message, 'Set its engine to Spark.');
  }
}

function resourcesOf(config: Field, role: Role, layer: Layer): Resources[Role] {
  const name = RESOURCE_BLOCKS[role];
  const block = config.get(name);
  for (const entry of block.keys.some((key) => !(key in UNSET)) ? block.entries() : []) {
    layer.misspelt(entry, Object.keys(UNSET), 'A pipeline');
  }
  const read = (field: keyof typeof UNSET): Entry => {
    const key = `${name}.${field}`;
    const entry = block.get(field).entry(key);
    if (!entry) return { key, text: UNSET[field], place: block.place(key), path: [...block.path, field] };
    if (entry.variable || isPositive(entry)) return entry;
    const meant = field === 'memoryMB' ? meantMb(entry.text) : undefined;
    const message = `Data Fusion refuses ${key}=${shown(entry.text)}: it takes a whole number above 0.`;
    layer.note('refused-value', 'error', entry.place, message, `Write ${meant ?? 'a whole number'}.`);
    if (meant) layer.repairs.push({ entry, text: String(meant) });
    return { ...entry, text: String(meant ?? UNSET[field]) };
  };
  return { memory: read('memoryMB'), cores: read('virtualCores') };
}

/** Sets what the arguments say and, where they are silent, what the pipeline does. */
export function setResources(layer: Layer, own: Resources | undefined, args: Arguments, streaming = false): void {
  for (const role of ['executor', 'driver'] as const) {
    const memory = resourceArgument(args, [role], 'memory') ?? own?.[role].memory;
    layer.setSpark(`spark.${role}.memory`, memory, `${memory?.text}m`);
    layer.setSpark(`spark.${role}.cores`, resourceArgument(args, [role], 'cores') ?? own?.[role].cores);
    const reserved = resourceArgument(args, [role], 'reserved.memory.override');
    if (reserved && !(Number(reserved.text) >= Number(memory?.text))) {
      layer.setSpark(`spark.yarn.${role}.memoryOverhead`, reserved, `${reserved.text}m`);
    } else if (reserved) {
      const message = `Data Fusion ignores ${reserved.key}: it must be under the ${role}'s ${memory?.text} MB.`;
      layer.note('ignored-value', 'warning', reserved.place, message, `Set spark.${role}.memoryOverhead instead.`);
    }
  }
  const scopes = streaming ? ['client'] : ['workflow', 'client'];
  layer.setMb('clientMem', resourceArgument(args, scopes, 'memory') ?? own?.client.memory);
  layer.set('clientCores', resourceArgument(args, scopes, 'cores') ?? own?.client.cores);
}

/** The splits are known only if every source states its own. */
function setSplits(layer: Layer, splits: (Entry | undefined)[]): void {
  const stated = splits.filter((entry) => entry !== undefined);
  const macro = stated.find(({ variable }) => variable);
  if (macro) layer.set('splits', macro);
  else if (stated.length === splits.length && stated.every(isPositive)) {
    layer.set(
      'splits',
      stated[0],
      sum(stated, ({ text }) => Number(text)),
    );
  }
}

/** Each reader holds an executor, so Data Fusion asks for two more, and never for less than one more. */
function setStreamingExecutors(layer: Layer, readers: (Entry | undefined)[], whole: Entry): void {
  const macro = readers.find((entry) => entry?.variable);
  const held = sum(readers, (entry) => (entry && isPositive(entry) ? Number(entry.text) : 1));
  const asked = layer.settings.get(INSTANCES)?.entry;
  if (macro) layer.setSpark(INSTANCES, macro);
  else if (!asked) layer.setSpark(INSTANCES, whole, String(held + 2));
  else if (Number(asked.text) <= held) layer.setSpark(INSTANCES, asked, String(held + 1));
}
