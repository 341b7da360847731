/** V8's defaults suit a program that runs for long. Each of these was measured to gain on its kind of job. */
const FLAGS = {
  /** Little outlives each file, and a young generation that stays small stays in the processor's cache. */
  manyFiles: '--semi-space-growth-factor=1',
  /** Each pass over the steps is made once, so inlining it takes longer than it wins back. */
  onePass: '--no-turbo-inlining',
  /** The decoder is done before its optimised code is ready, and the process would wait for that. */
  littleWebAssembly: '--liftoff-only',
};

/** V8 takes no code cache after this, so a package that is loaded later starts more slowly. */
export async function tuneEngine(job: keyof typeof FLAGS): Promise<void> {
  (await import('node:v8')).setFlagsFromString(FLAGS[job]);
}
