import { type Entry, entryOf, textIn, variableIn } from '../field.js';
import type { Arguments } from '../parts.js';

/** A property of the stage at this index. Its text may be a macro. */
export interface StageValue {
  index: number;
  key: string;
  text?: string;
}

/** What sizing needs of a pipeline's stages. */
export interface Stages {
  streaming: boolean;
  /** Whether any stage moves data. Actions and conditions start no engine. */
  hasFlow: boolean;
  forcesSpark: boolean;
  /** Unknown where a stage runs the user's own code. */
  shuffle?: boolean;
  /** One for each batch source: with no text where the run decides. */
  splits: StageValue[];
  /** One for each streaming source: with no text where it has the usual one. */
  readers: StageValue[];
}

interface Plugin {
  type?: unknown;
  name?: unknown;
  properties?: Record<string, unknown> | null;
}

const MAX_MACRO_DEPTH = 10;

export function readStages(list: ({ plugin?: Plugin | null } | null)[], pushdown: boolean): Stages {
  const stages: Stages = {
    streaming: false,
    hasFlow: false,
    forcesSpark: false,
    shuffle: false,
    splits: [],
    readers: [],
  };
  list.forEach((stage, index) => {
    const plugin = stage?.plugin ?? {};
    const type = textIn(plugin.type) ?? '';
    const valueAt = (key: string): StageValue => ({ index, key, text: textIn(plugin.properties?.[key]) });
    stages.hasFlow ||= type !== 'action' && type !== 'condition';
    stages.forcesSpark ||= type.startsWith('spark');
    stages.streaming ||= type === 'streamingsource';
    if (type === 'batchsource') stages.splits.push(valueAt('numSplits'));
    if (type === 'streamingsource') stages.readers.push(valueAt('numberOfReaders'));
    const shuffle = shuffleOf(type, plugin);
    // With pushdown, BigQuery may do the join or the grouping.
    if (shuffle !== false) stages.shuffle ||= pushdown ? undefined : shuffle;
  });
  return stages;
}

function shuffleOf(type: string, plugin: Plugin): boolean | undefined {
  const name = textIn(plugin.name);
  if (type === 'batchaggregator' || name === 'WindowAggregation') return true;
  // Broadcast inputs need no shuffle, but the other inputs may.
  if (type === 'batchjoiner') return textIn(plugin.properties?.inMemoryInputs) ? undefined : true;
  if (name !== 'Repartitioner') return type.startsWith('spark') ? undefined : false;
  const shuffle = textIn(plugin.properties?.shuffle) ?? '';
  return variableIn(shuffle) ? undefined : shuffle.toLowerCase() === 'true';
}

/** A value that is one macro takes the argument's value, if that is given. */
export function resolved(entry: Entry, args: Arguments): Entry {
  if (!entry.variable) return entry;
  let { text } = entry;
  for (let depth = 0; depth < MAX_MACRO_DEPTH; depth++) {
    text = args.get(/^\$\{([^{}]*)\}$/.exec(text)?.[1] ?? '')?.text ?? text;
  }
  return text === entry.text ? entry : entryOf(entry.key, text, entry.place);
}
