import type { Explanation } from '../core/findings.js';

export const INPUT_CODES = {
  'misspelt-key': {
    title: 'A key is misspelt',
    cause: 'Data Fusion and YARN accept any key, so a misspelt one leaves the default in force without a word.',
    cure: 'Write the key as the finding shows. Letter case counts. --fix does it.',
  },
  'ignored-value': {
    title: 'Data Fusion passes over a value',
    cause:
      "A resource argument must be a whole number, so 16g does nothing. A profile drops arguments for the keys that it locks, and each pipeline's own executor size beats any in the profile.",
    cure: 'Write whole MB, unlock the key, or move the setting to where the finding says.',
  },
  'refused-value': {
    title: 'A file or command will be refused',
    cause:
      'A profile takes plain whole numbers and a bare series, and no worker counts beside predefined autoscaling. Cluster properties need a prefix, such as spark:. spark-submit and gcloud stop at an option that they do not know.',
    cure: 'Write it as the finding shows. The figures beside it are for the corrected value, where that is clear.',
  },
  'unresolved-value': {
    title: 'A value comes from a variable or a macro',
    cause:
      'sizer runs and expands nothing. It leaves out every figure that rests on an unknown executor, machine or number of workers; any other value is taken as unset.',
    cure: 'Give the value as a flag. For a macro, give the runtime arguments; for Terraform, the output of terraform show -json.',
  },
  'missing-input': {
    title: 'The files do not say all that is needed',
    cause: 'A pipeline names no profile, a command holds no cluster, and a cluster holds only the name of its policy.',
    cure: 'Give the file or the flag that the finding names.',
  },
  'lost-slots': {
    title: 'Far fewer tasks run than in the baseline',
    cause:
      'Since the result given with --baseline, the cluster has lost a third or more of its task slots, and no stated workload shows the rest to be enough.',
    cure: 'Undo the change or, if it is meant, make a new baseline.',
  },
  'not-spark': {
    title: 'It runs no Spark executors on YARN',
    cause:
      'The pipeline has only actions or uses MapReduce, the command names another master, or the cluster runs on GKE.',
    cure: 'Read the executor figures as what it would get as Spark on YARN.',
  },
  'killed-physical-memory': {
    title: 'YARN killed a container for its physical memory',
    cause:
      'The heap has a fixed size, so what grew lies outside it: Python workers, native code or network buffers. The message shows the use when YARN looked, not the need.',
    cure: 'Move memory from the heap to the overhead, so that the container stays the same size, or run fewer tasks in each executor. sizer starts by doubling the overhead.',
  },
  'killed-virtual-memory': {
    title: 'YARN killed a container for its virtual memory',
    cause: 'YARN limits address space to 2.1 times the container, and a JVM reserves far more than it uses.',
    cure: 'Set yarn.nodemanager.vmem-check-enabled=false, as Dataproc does, or raise yarn.nodemanager.vmem-pmem-ratio.',
  },
  'heap-exhausted': {
    title: 'The heap ran out',
    cause: "An executor's tasks share its heap, and the driver's holds all that is collected.",
    cure: 'Use more partitions, fewer cores or a larger heap. Overhead lies outside the heap, and does not help.',
  },
  'container-exited': {
    title: 'A container ended with a code that has several causes',
    cause: 'Codes 137 and 143 only name a signal. Codes -100 and -102 mean that YARN took the container back.',
    cure: "Give the whole log, and look in the node's own.",
  },
  'waits-for-room': {
    title: 'No node has room for a container',
    cause: 'Other applications fill the cluster, or the executor fits an empty node but not one that holds the driver.',
    cure: "Give the cluster's description beside the log, to see which.",
  },
  'no-nodes': {
    title: 'The cluster has no running node',
    cause: 'No healthy NodeManager is registered with the ResourceManager.',
    cure: 'Start or repair the NodeManagers. A node also turns unhealthy when its disk is 90% full.',
  },
} satisfies Record<string, Explanation>;

export type InputCode = keyof typeof INPUT_CODES;
