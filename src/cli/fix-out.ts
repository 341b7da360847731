import { chmod, mkdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SizerError } from '../core/errors.js';
import { listed } from '../core/words.js';
import { causeOf } from '../formats/system-error.js';
import { inert } from '../render/plain-text.js';
import { remark } from './streams.js';
import { writeWhole } from './write-file.js';

const absent = (): undefined => undefined;

/** Writes one file to `out`, or several into it. Only a file's own source is replaced without `force`. */
export async function writeFixed(files: { name: string; text: string }[], out: string, force = false): Promise<void> {
  const fault = (message: string, file = out): SizerError =>
    new SizerError('write-failed', message, { where: { file } });
  const isFolder = /[\\/]$/.test(out) || (await stat(out).catch(absent))?.isDirectory();
  if (!isFolder && files.length > 1) {
    const names = files.map(({ name }) => name);
    throw fault(
      `The fix changes ${listed(names, 'and')}, so --out must name a folder. A new one ends with a slash: ${out}/`,
    );
  }
  const targets = files.map((file) => ({
    ...file,
    path: isFolder ? join(out, file.name === '-' ? 'pasted.txt' : basename(file.name)) : out,
  }));
  if (new Set(targets.map(({ path }) => path)).size < targets.length)
    throw fault('Two of the changed files have one name. Fix them one at a time.');
  for (const { name, path, text } of force ? [] : targets) {
    const [source, target] = await Promise.all([name, path].map((file) => realpath(file).catch(absent)));
    if (target && target !== source && (await readFile(path, 'utf8').catch(absent)) !== text) {
      throw fault('It exists and differs; --force replaces it.', path);
    }
  }
  if (isFolder) {
    await mkdir(out, { recursive: true }).catch((error) => {
      throw fault(`Cannot make the folder: ${causeOf(error)}.`);
    });
  }
  for (const { name, path, text } of targets) {
    const source = await stat(name).catch(absent);
    // A copy holds the same keys as its source, so at no moment is it more open.
    if (source?.isFile()) process.umask(0o077);
    await writeWhole(path, text);
    if (source?.isFile()) await chmod(path, source.mode | 0o200).catch(absent);
    remark(`Wrote ${inert(path)}\n`);
  }
}
