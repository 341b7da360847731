import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { SizerError } from '../core/errors.js';
import { MAX_FILE_BYTES, tooLarge } from '../formats/file-limit.js';
import { type InputFile, unreadable } from '../formats/read/file-text.js';
import { decodeBytes } from '../formats/text.js';
import { readBytes, readFailure } from './files.js';

/** What is read from a folder. A file named on the command line is read whatever it is called. */
const READABLE = /\.(json|ya?ml|tf|tfstate|conf|properties|xml|csv|tsv|sh|log|txt)$/i;

type OnError = (error: SizerError) => void;

/** A file that is read whenever its content is asked for, so that thousands need not be held at once. */
class FileOnDisk implements InputFile {
  readonly isOnDisk = true;

  constructor(
    readonly name: string,
    readonly optional?: boolean,
  ) {}

  get content(): string {
    try {
      return readLimited(this.name);
    } catch (error) {
      throw readFailure(this.name, error);
    }
  }
}

/** The files behind the arguments, each once. */
export function inputFiles(paths: string[], onError: OnError): InputFile[] {
  const found = new Map<string, InputFile>();
  for (const name of new Set(paths)) {
    const stats = name === '-' ? undefined : attempt(name, (path) => statSync(path), onError);
    if (stats?.isFile()) found.set(realpathSync.native(name), new FileOnDisk(name));
    else if (stats?.isDirectory()) {
      const [prefix, real] = [join(name, '_').slice(0, -1), realpathSync.native(name)];
      const inside = filesUnder(prefix, '', onError);
      if (inside.length === 0) onError(unreadable(name, 'The folder holds no file that sizer reads.'));
      for (const path of inside) {
        if (!found.has(real + sep + path)) found.set(real + sep + path, new FileOnDisk(prefix + path, true));
      }
    } else if (stats || name === '-') {
      const content = attempt(name, readBytes, onError);
      if (content) found.set(name, { name, content });
    }
  }
  return [...found.values()];
}

/** The files with their contents in memory, for a command that may write over them. */
export function loaded(files: InputFile[], onError: OnError): InputFile[] {
  return files.flatMap(
    (file) => attempt(file.name, (name) => ({ name, optional: file.optional, content: file.content }), onError) ?? [],
  );
}

function attempt<Value>(file: string, act: (file: string) => Value, onError: OnError): Value | undefined {
  try {
    return act(file);
  } catch (error) {
    onError(readFailure(file, error));
    return undefined;
  }
}

/** The paths from `root` of the files in one of its folders. Both end with a separator. */
function filesUnder(root: string, folder: string, onError: OnError): string[] {
  const entries = attempt(root + folder || '.', (path) => readdirSync(path, { withFileTypes: true }), onError) ?? [];
  return entries
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = folder + entry.name;
      if (entry.isDirectory()) return filesUnder(root, path + sep, onError);
      if (!READABLE.test(path)) return [];
      // A link to a folder is not followed: it may lead in a circle.
      const target = entry.isSymbolicLink() ? attempt(root + path, (path) => statSync(path), onError) : entry;
      return target?.isFile() ? [path] : [];
    });
}

/** Most files fit it, which spares thousands a buffer and a look at their size. */
const scratch = Buffer.allocUnsafe(2 ** 18);

function readLimited(file: string): string {
  const descriptor = openSync(file, 'r');
  try {
    for (let length = 0; length < scratch.length; ) {
      const read = readSync(descriptor, scratch, length, scratch.length - length, length);
      if (read === 0) return decodeBytes(scratch.subarray(0, length));
      length += read;
    }
    if (fstatSync(descriptor).size > MAX_FILE_BYTES) throw tooLarge(file);
    return decodeBytes(readFileSync(descriptor));
  } finally {
    closeSync(descriptor);
  }
}
