import type { Place } from '../../core/findings.js';
import type { Policy } from '../../platforms/autoscaling.js';
import type { Platform } from '../../platforms/options.js';
import type { Path } from '../document.js';
import type { Entry } from './field.js';
import type { Layer } from './layer.js';
import type { Failure } from './spark/log.js';

/** Runtime arguments and preferences, merged. */
export type Arguments = ReadonlyMap<string, Entry>;

interface Named {
  name?: string;
  place: Place;
}

export interface PipelinePart extends Named {
  kind: 'pipeline';
  /** Where its configuration stands in the file. */
  path: Path;
  /** Pipelines of one outline have the same settings, at the same paths. */
  outline: string;
  /** A place in another pipeline of this outline, as the same place in this one. Any other place stays. */
  moved(place: Place, from: PipelinePart): Place;
  /** Sets its own settings, under the arguments that override them. */
  addTo(layer: Layer, args: Arguments): void;
}

export interface ProfilePart extends Named {
  kind: 'profile';
  /** Where its list of properties stands in the file. */
  path: Path;
  scope?: string;
  /** The static cluster that it points to. Such a profile holds no size. */
  existing?: Entry;
  layerWith(args: Arguments): Layer;
  /** Its keys, under the arguments that override them. */
  keysWith(args: Arguments): ReadonlyMap<string, Entry>;
  policyWith(args: Arguments): Entry | undefined;
}

export interface ClusterPart extends Named {
  kind: 'cluster';
  platform: Platform;
  layer: Layer;
  policy?: Entry;
  /** Whether a gcloud command creates it. */
  command?: boolean;
  /** Whether it is Dataproc's or Terraform's record of a cluster, which editing would not change. */
  recorded?: boolean;
}

/** A submit command, or a spark-defaults.conf, which lies under any command. */
export interface JobPart extends Named {
  kind: 'job' | 'defaults';
  layer: Layer;
  /** Set where gcloud submits it. */
  platform?: 'dataproc';
  cluster?: Entry;
  /** Whether it is known to run no Python. */
  isJvm?: boolean;
}

export interface YarnPart extends Named {
  kind: 'yarn';
  source: 'queues' | 'scheduler' | 'site' | 'metrics' | 'nodes';
  layer: Layer;
  /** Hadoop's defaults for what it leaves unset. */
  fallback?: Layer;
}

export interface PolicyPart extends Named {
  kind: 'policy';
  policy?: Policy;
  /** Its address in Terraform. */
  address?: string;
  /** The value that keeps it from being known. */
  unresolved?: Entry;
}

export interface ArgumentsPart extends Named {
  kind: 'arguments';
  entries: Entry[];
  /** No key is Data Fusion's own, so it counts only if a pipeline has such a macro. */
  macrosOnly: boolean;
}

export interface Assignment {
  pipeline: Entry;
  profile?: Entry;
  hours?: Entry;
}

export type Part =
  | PipelinePart
  | ProfilePart
  | ClusterPart
  | JobPart
  | YarnPart
  | PolicyPart
  | ArgumentsPart
  | (Named & { kind: 'quota'; layer: Layer })
  | (Named & { kind: 'log'; layer: Layer; failures: Failure[] })
  | (Named & { kind: 'assignments'; rows: Assignment[] });

export type PartOf<Kind extends Part['kind']> = Part & { kind: Kind };

export function partsOf<Kind extends Part['kind']>(parts: readonly Part[], kind: Kind): PartOf<Kind>[] {
  return parts.filter((part): part is PartOf<Kind> => part.kind === kind);
}
