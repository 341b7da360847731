import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import * as z from 'zod/mini';
import { priceFields } from '../../compute/price-options.js';
import { SizerError } from '../../core/errors.js';
import { field, parseOptions, text, yesOrNo } from '../../core/options.js';
import { PAGE_GENERATOR, pricesElement } from '../../web/file.js';
import { readBytes } from '../files.js';
import { addFlags, optionsOf, PRICE_FLAGS } from '../flags.js';
import { withExamples } from '../help.js';
import { print, remark } from '../streams.js';
import { writeWhole } from '../write-file.js';

/** The build leaves the page in dist/, and this module in dist/cli/. */
const PAGE = new URL('../sizer.html', import.meta.url);
const HEAD_BYTES = 200;

const webSchema = z.strictObject({ out: field(text), force: field(yesOrNo), prices: priceFields.prices });

export function define(command: Command): void {
  command.description('Writes the calculator as one HTML file, which works offline and makes no request.');
  withExamples(command, ['sizer web --out sizer.html']);
  addFlags(command, 'Options', [
    ['--out <file>', 'where to write it, or - for stdout (default: sizer.html)'],
    ['--force', 'replace a file that is not an earlier sizer page'],
    ...PRICE_FLAGS.filter(([flag]) => flag.startsWith('--prices ')),
  ]).action(async () => {
    const { out = 'sizer.html', force = false, prices = null } = parseOptions(webSchema, await optionsOf(command));
    const page = (await readFile(PAGE, 'utf8')).replace(pricesElement(null), () => pricesElement(prices));
    if (out === '-') return print(page);
    await refuseToLose(out, force);
    await writeWhole(out, page);
    remark(`Wrote the calculator. Open ${pathToFileURL(resolve(out))}\n`);
  });
}

async function refuseToLose(file: string, force: boolean): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  const refusal = (message: string): SizerError => new SizerError('write-failed', message, { where: { file } });
  if (found && !found.isFile()) throw refusal('It is not a file. Give a name such as sizer.html.');
  if (!found || found.size === 0 || force) return;
  const head = new TextDecoder().decode(readBytes(file).subarray(0, HEAD_BYTES));
  if (!head.includes(`<meta name="generator" content="${PAGE_GENERATOR}"`)) {
    throw refusal('It exists and is not a sizer page; --force replaces it.');
  }
}
