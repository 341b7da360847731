import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SizerError } from '../core/errors.js';
import { plural } from '../core/words.js';
import { causeOf } from '../formats/system-error.js';
import { emit } from '../formats/write/emit.js';
import { profileName } from '../formats/write/names.js';
import { inert } from '../render/plain-text.js';
import type { Report } from '../sizing/report.js';
import { remark } from './streams.js';
import { writeWhole } from './write-file.js';

/** Writes each plan's profile to the folder. If a file there holds something else, nothing is written without `force`. */
export async function writeProfiles(plans: Report[], folder: string, force = false): Promise<void> {
  const files = plans.map((plan) => ({
    path: join(folder, `${profileName(plan)}.json`),
    text: emit(plan, { emit: 'profile' }).text,
  }));
  for (const { path, text } of force ? [] : files) {
    const held = await readFile(path, 'utf8').catch((error) => (error.code === 'ENOENT' ? text : ''));
    if (held !== text)
      throw new SizerError('write-failed', 'It exists and differs; --force replaces it.', { where: { file: path } });
  }
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new SizerError('write-failed', `Cannot make the folder: ${causeOf(error)}.`, { where: { file: folder } });
  });
  for (const { path, text } of files) await writeWhole(path, text);
  remark(`Wrote ${plural(files.length, 'profile')} to ${inert(folder)}\n`);
}
