import { SizerError } from '../core/errors.js';
import { chunksAt } from '../formats/descriptor.js';
import { MAX_FILE_BYTES, tooLarge } from '../formats/file-limit.js';
import { causeOf } from '../formats/system-error.js';

export function readFailure(file: string, error: unknown): SizerError {
  if (error instanceof SizerError) return error;
  return new SizerError('unreadable-input', `Cannot read it: ${causeOf(error)}.`, { where: { file } });
}

/** A whole file, or standard input for `-`. */
export function readBytes(path: string): Uint8Array {
  const chunks: Uint8Array[] = [];
  let length = 0;
  try {
    for (const chunk of chunksAt(path)) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > MAX_FILE_BYTES) break;
    }
  } catch (error) {
    throw readFailure(path, error);
  }
  if (length <= MAX_FILE_BYTES) return Buffer.concat(chunks);
  throw tooLarge(path);
}
