import { readSize } from '../../../core/sizes.js';
import { MAX_TYPO_EDITS, nearest } from '../../../core/suggest.js';
import type { Word } from '../../shell.js';
import { type Entry, entryOf } from '../field.js';
import { Layer } from '../layer.js';
import type { ClusterPart, JobPart } from '../parts.js';
import { propertiesIn, refuseFlag, setProperties } from '../spark/submit.js';
import { type Flags, flagsOf } from '../spark/words.js';
import { clusterOf, type GroupSpec } from './cluster.js';

const SWITCH = /^--(single-node|async|quiet|no-.*|enable-.*|public-ip-address|shielded-.*|confidential-compute)$|^-q$/;
const SPARK_JOBS = ['spark', 'pyspark', 'spark-r', 'spark-sql'];
const ROLES = ['master', 'worker', 'secondary-worker'];
const SIZING_FLAGS = [
  ...ROLES.flatMap((role) => [`--num-${role}s`, `--${role}-boot-disk-size`, `--${role}-boot-disk-type`]),
  ...ROLES.flatMap((role) => [`--${role}-machine-type`, `--${role}-machine-types`]),
  ...['--image-version', '--properties', '--autoscaling-policy', '--secondary-worker-type', '--single-node'],
];

/** A gcloud command that creates a cluster or submits a Spark job. Any other gives nothing. */
export function readGcloud(program: Word, words: Word[], file: string): (ClusterPart | JobPart)[] {
  const read = flagsOf(words, file, (flag) => SWITCH.test(flag));
  const operands = read.operands.slice(read.operands.findIndex(({ text }) => text === 'dataproc'));
  const [product, group, verb, subject] = operands.map(({ text }) => text);
  const place = { file, line: program.line };
  if (product !== 'dataproc') return [];
  const creates = ['clusters create', 'workflow-templates set-managed-cluster'].includes(`${group} ${verb}`);
  if (creates) return [created({ ...read, operands: operands.slice(3) }, place)];
  if (group !== 'jobs' || verb !== 'submit' || !SPARK_JOBS.includes(subject ?? '')) return [];
  const layer = new Layer();
  for (const flag of read.flags) if (flag.key === '--properties') setProperties(layer, flag, true);
  if (subject === 'pyspark') layer.setSpark('spark.yarn.isPython', { key: subject, text: 'true', place });
  const cluster = read.flags.findLast(({ key }) => key === '--cluster');
  return [{ kind: 'job', place, layer, platform: 'dataproc', cluster, isJvm: subject !== 'pyspark' }];
}

function created({ flags, operands: [name, ...more] }: Flags, place: ClusterPart['place']): ClusterPart {
  const last = (...names: string[]): Entry | undefined => flags.findLast(({ key }) => names.includes(key.slice(2)));
  const listed = (flag: string): Entry[] =>
    flags.filter(({ key }) => key === flag).flatMap((entry) => propertiesIn(entry, true).pairs);
  const groupOf = (...roles: string[]): GroupSpec => {
    const flag = (pattern: string): Entry | undefined => last(...roles.map((role) => pattern.replace('*', role)));
    const gpu = listed(`--${roles[0]}-accelerator`);
    const disk = flag('*-boot-disk-size');
    const size = readSize(disk?.text ?? '');
    return {
      count: flag('num-*s'),
      machine: flag('*-machine-type') ?? firstMachine(flag('*-machine-types') ?? flag('*-instance-selection')),
      disk: disk && size?.unit ? { ...disk, text: String(Math.ceil(size.mb / 1024)) } : disk,
      diskType: flag('*-boot-disk-type'),
      localSsds: flag('num-*-local-ssds'),
      gpu: gpu.find(({ key }) => key === 'type'),
      gpus: gpu.find(({ key }) => key === 'count'),
    };
  };
  const type = last('cluster-type');
  const [customImage, flagsFile] = [last('image'), last('flags-file')];
  const cluster = clusterOf({
    name,
    place,
    locations: [last('region'), last('zone')],
    image: customImage ? { ...customImage, variable: 'a custom image' } : last('image-version'),
    master: groupOf('master'),
    worker: groupOf('worker'),
    zeroScale: type?.text === 'zero-scale' ? type : undefined,
    secondary: { ...groupOf('secondary-worker', 'preemptible-worker'), kind: last('secondary-worker-type') },
    properties: listed('--properties'),
    hidden: [
      ...flags.filter(({ key }) => key === '--properties').map((flag) => propertiesIn(flag, true).hidden),
      ...more.map((entry) => ({ ...entry, key: 'Part of the command' })),
      flagsFile && { ...flagsFile, key: 'Part of the command', variable: '--flags-file' },
    ],
    labels: listed('--labels'),
    policy: last('autoscaling-policy'),
    singleNode: last('single-node') ?? (type?.text === 'single-node' ? type : undefined),
    kerberos: last('enable-kerberos', 'kerberos-root-principal-password-uri'),
    recorded: false,
  });
  for (const flag of flags) {
    const [meant] = SIZING_FLAGS.includes(flag.key) ? [] : nearest(flag.key, SIZING_FLAGS, MAX_TYPO_EDITS);
    if (meant) refuseFlag(cluster.layer, flag, 'gcloud', meant);
  }
  return { ...cluster, command: true };
}

/** The first choice in a list of flexible machines. */
function firstMachine(flag: Entry | undefined): Entry | undefined {
  const name = /\b(?:[a-z]\d[a-z]?|custom)-[a-z\d-]{3,40}/.exec(flag?.text ?? '')?.[0];
  return flag && name ? entryOf(flag.key, name, flag.place) : flag;
}
