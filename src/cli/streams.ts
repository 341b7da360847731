import { fstatSync, writeSync } from 'node:fs';
import { styleText } from 'node:util';
import { SizerError } from '../core/errors.js';
import { type Place, placeText } from '../core/findings.js';
import { whenReady } from '../formats/descriptor.js';
import { causeOf } from '../formats/system-error.js';
import { inert } from '../render/plain-text.js';
import type { Paint } from '../render/terminal.js';

const DESCRIPTORS = { stdout: 1, stderr: 2 };
type Stream = keyof typeof DESCRIPTORS;

/** The descriptor is asked first, since making Node's stream takes some milliseconds. */
export function isTerminal(stream: Stream): boolean {
  return fstatSync(DESCRIPTORS[stream]).isCharacterDevice() && process[stream].isTTY;
}

/** Done when it returns. Node's own stream would queue for a pipe, and take a full disk's short write for a whole one. */
function write(stream: Stream, text: string): void {
  if (isTerminal(stream)) return void process[stream].write(text);
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(DESCRIPTORS[stream], bytes, done));
}

/** Sends a result to stdout. */
export function print(text: string): void {
  try {
    write('stdout', text);
  } catch (error) {
    // A reader such as `head` may leave early.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
    throw new SizerError('write-failed', `Cannot write the output: ${causeOf(error)}.`);
  }
}

/** Sends a remark to stderr. */
export function remark(text: string): void {
  try {
    write('stderr', text);
  } catch {
    // There is nowhere left to say so.
  }
}

/** Says on stderr, in one line, what went wrong. */
export function complain(message: string, where?: Place): void {
  remark(`sizer: ${inert(where ? `${placeText(where)}: ${message}` : message)}\n`);
}

/** How wide the stream's terminal is, and its colours. A pipe gets 80 plain columns. */
export function screenOf(stream: Stream): { width: number; paint?: Paint } {
  if (!isTerminal(stream)) return { width: 80 };
  const width = Math.min(Math.max(process[stream].columns || 80, 60), 110);
  if (process.env.NO_COLOR || !process[stream].hasColors()) return { width };
  return { width, paint: (style, text) => styleText(style, text, { validateStream: false }) };
}
