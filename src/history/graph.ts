import { append } from '../core/lists.js';
import { clamp } from '../core/numbers.js';
import { forEachTask, type Run, type Stage, TASK_FIELDS } from './run.js';
import { jobsAwaited } from './threads.js';

/** A stage's attempt, or a moment such as a job's start or end. Times are as recorded, from the run's start. */
export interface Node {
  startMs: number;
  endMs: number;
  /** The driver's time from the end of all that it waits for to its start, and from its last task to its end. */
  leadMs: number;
  tailMs: number;
  /** Its tasks' durations, in the order of their launch. */
  tasks: readonly number[];
  /** Its job's place in the order of submission, in which Spark serves the jobs of a pool. */
  job: number;
  pool: string;
  /** Its own place in the graph, the places of the nodes that wait for it, and how many it waits for. */
  place: number;
  next: number[];
  waitsFor: number;
}

type Clock = (epochMs?: number) => number;

const NONE: never[] = [];

/** What waited for what in the run. The first node is its start and the last its end; edges only lead forward. */
export function graphOf(run: Run): Node[] {
  const time: Clock = (ms = run.endMs) => clamp(ms, run.startMs, run.endMs) - run.startMs;
  const jobs = run.jobs.toSorted((a, b) => a.submittedMs - b.submittedMs);
  const starts = jobs.map((job, index) => moment(time(job.submittedMs), index));
  const ends = jobs.map((job, index) => moment(Math.max(time(job.endMs), time(job.submittedMs)), index));
  const listedBy = new Map<number, number[]>();
  for (const [index, job] of jobs.entries()) for (const id of job.stageIds) append(listedBy, id, index);

  const stages = run.stages.map((stage) => {
    const node = nodeOf(stage, time);
    const listing = listedBy.get(stage.id) ?? NONE;
    node.job = listing.find((job) => (ends[job] as Node).endMs >= node.startMs) ?? listing.at(-1) ?? -1;
    node.pool = jobs[node.job]?.pool ?? '';
    return { stage, node };
  });
  stages.sort((a, b) => a.node.startMs - b.node.startMs);
  // The sort is stable, so within one millisecond a job starts, its stages run, and it ends.
  const inner = [...starts, ...stages.map(({ node }) => node), ...ends].sort(
    (a, b) => a.startMs - b.startMs || a.job - b.job,
  );
  const [first, last] = [moment(0, -1), moment(time(), jobs.length)];
  const nodes = [first, ...inner, last];
  for (const [place, node] of nodes.entries()) node.place = place;

  const attemptsOf = new Map<number, Node[]>();
  const lastOfJob: Node[] = [];
  const computedBy = new Map<number | undefined, Node>();
  for (const { stage, node } of stages) {
    const earlier = [stage.id, ...stage.parentIds].map((id) => attemptsOf.get(id)?.at(-1));
    // A retry follows the failure that caused it, which may be that of a later stage.
    link(node, [starts[node.job], stage.attempt > 0 ? lastOfJob[node.job] : undefined, ...earlier], first);
    append(attemptsOf, stage.id, node);
    lastOfJob[node.job] = node;
    if (!computedBy.has(run.outputOfStage.get(stage.id))) computedBy.set(run.outputOfStage.get(stage.id), node);
  }
  computedBy.delete(undefined);
  for (const [index, awaited] of jobsAwaited(jobs).entries()) {
    const [start, end, stageIds] = [starts[index] as Node, ends[index] as Node, jobs[index]?.stageIds ?? NONE];
    const inputs = stageIds.filter((id) => !attemptsOf.has(id)).map((id) => computedBy.get(run.outputOfStage.get(id)));
    const ran = stageIds.map((id) => attemptsOf.get(id)?.findLast(({ endMs }) => endMs <= end.startMs));
    link(start, [...awaited.map((job) => ends[job]), ...inputs], first);
    link(end, [start, ...ran], first);
  }
  const looseEnds = inner.filter(({ next }) => next.length === 0);
  link(last, looseEnds, first);
  return nodes;
}

function moment(ms: number, job: number): Node {
  return {
    startMs: ms,
    endMs: ms,
    leadMs: 0,
    tailMs: 0,
    tasks: NONE,
    job,
    pool: '',
    place: 0,
    next: NONE,
    waitsFor: 0,
  };
}

function nodeOf(stage: Stage, time: Clock): Node {
  const durations = new Array<number>(stage.tasks.length / TASK_FIELDS);
  const limit = time(stage.completedMs);
  let [firstMs, lastMs] = [limit, 0];
  forEachTask(stage, (launchMs, durationMs, index) => {
    // Nothing waits for a task that outlives its stage, such as the loser of a speculative race.
    const from = Math.min(time(launchMs), limit);
    const to = Math.min(time(launchMs + durationMs), limit);
    durations[index] = to - from;
    firstMs = Math.min(firstMs, from);
    lastMs = Math.max(lastMs, to);
  });
  const node = moment(Math.min(firstMs, time(stage.submittedMs)), -1);
  const idOf = (index: number): number => stage.tasks[index * TASK_FIELDS] as number;
  const launchOrder = durations.map((_, index) => index).sort((a, b) => idOf(a) - idOf(b));
  node.tasks = launchOrder.map((index) => durations[index] as number);
  node.endMs = stage.completedMs ? limit : Math.max(node.startMs, lastMs);
  node.tailMs = node.endMs - Math.max(node.startMs, lastMs);
  return node;
}

/** Makes a node wait for those that the record shows to have ended before it, so that no log can make a cycle. */
function link(node: Node, candidates: (Node | undefined)[], otherwise: Node): void {
  const before = candidates.filter(
    (other): other is Node => !!other && other.place < node.place && other.endMs <= node.startMs,
  );
  node.leadMs = node.startMs;
  for (const other of before.length > 0 ? before : [otherwise]) {
    // An array that is pushed to takes room for many more, and most nodes have one successor.
    if (other.next === NONE) other.next = [node.place];
    else other.next.push(node.place);
    node.waitsFor++;
    node.leadMs = Math.min(node.leadMs, node.startMs - other.endMs);
  }
}
