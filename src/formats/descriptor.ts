import { closeSync, openSync, readSync } from 'node:fs';

const CHUNK_BYTES = 2 ** 16;

/** A read or write on a pipe that does not block fails while the other end is not ready, so it is tried again. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** A file's bytes, or those of standard input for `-`. It throws the system's own errors. */
export function* chunksAt(file: string): Generator<Uint8Array> {
  const descriptor = file === '-' ? 0 : openSync(file, 'r');
  try {
    for (let chunk = nextChunk(descriptor); chunk.length > 0; chunk = nextChunk(descriptor)) yield chunk;
  } finally {
    if (descriptor !== 0) closeSync(descriptor);
  }
}

function nextChunk(descriptor: number): Uint8Array {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    return buffer.subarray(
      0,
      whenReady(() => readSync(descriptor, buffer)),
    );
  } catch (error) {
    // Windows ends a pipe with an error.
    if ((error as NodeJS.ErrnoException).code === 'EOF') return buffer.subarray(0, 0);
    throw error;
  }
}
