import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import type { PriceFile } from '../compute/price-list.js';
import { SizerError } from '../core/errors.js';
import { field, parseOptions, type Reader, refuse, text, whole } from '../core/options.js';
import { percent } from '../core/words.js';
import { coverage, ratesOfSkus } from '../formats/prices/skus.js';
import { causeOf } from '../formats/system-error.js';
import { fetchSkus } from './billing-catalog.js';
import { storedPath, storedText } from './stored-prices.js';
import { remark } from './streams.js';
import { writeWhole } from './write-file.js';

const GOOGLE = new URL('https://cloudbilling.googleapis.com');
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
/** Below this, the list was cut short or Google has reworded it. */
const MIN_COVERAGE = 0.75;

/** Neither of these two quotes a value that it refuses: it may be, or hold, the key. */
const apiKey: Reader<string, string> = (value) =>
  /^[\w.-]{1,200}$/.test(value.trim())
    ? value.trim()
    : refuse('or SIZER_API_KEY must be the key alone: letters, digits, "-" and "_", with no quotes or spaces.');

const endpoint: Reader<string, URL> = (value) => {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && LOOPBACK.test(url.hostname))) {
    return refuse('must be an https:// address. Plain http:// would expose the key, so it is for localhost only.');
  }
  return url.username || url.password || url.search || url.hash
    ? refuse('must have no user, password or query. Give the key in SIZER_API_KEY.')
    : url;
};

const updateSchema = z.object({
  apiKey: field(apiKey),
  endpoint: field(endpoint),
  timeout: field(whole(1, 3600)),
  out: field((path: string) => (path === '-' ? refuse('must be a file, not standard output.') : text(path))),
});

/** Fetches today's prices, and writes them only once they are known to be whole. */
export async function updatePrices(flags: Record<string, unknown>): Promise<{ prices: PriceFile; file: string }> {
  const options = parseOptions(updateSchema, { apiKey: process.env.SIZER_API_KEY || undefined, ...flags });
  const { apiKey, endpoint = GOOGLE, timeout = 60, out } = options;
  if (!apiKey) {
    const message = 'Set SIZER_API_KEY, or give --api-key: a key of a project that has the Cloud Billing API enabled.';
    throw new SizerError('missing-option', message, { option: 'apiKey' });
  }
  const file = out ?? storedPath();
  if (!file)
    throw new SizerError('missing-option', 'There is no cache folder. Set XDG_CACHE_HOME, or give --out FILE.');
  const progress = (line: string): void => remark(`${line}\n`);
  progress(`Fetching Compute Engine's prices from ${endpoint.host}.`);
  const regions = await fetchSkus({ endpoint, apiKey, timeoutSeconds: timeout, progress })
    .then(ratesOfSkus)
    .then(plausible)
    .catch((error) => {
      throw error instanceof SizerError
        ? new SizerError(error.code, `${error.message} No prices were changed.`)
        : error;
    });
  const prices: PriceFile = {
    version: 1,
    name: 'Cloud Billing prices',
    asOf: new Date().toISOString().slice(0, 10),
    source: `Cloud Billing Catalog API at ${endpoint.host}`,
    regions,
  };
  if (!out) {
    await mkdir(dirname(file), { recursive: true }).catch((error) => {
      const message = `Cannot make its folder: ${causeOf(error)}. --out FILE writes elsewhere.`;
      throw new SizerError('write-failed', message, { where: { file } });
    });
  }
  await writeWhole(file, out ? `${JSON.stringify(prices, null, 2)}\n` : storedText(prices));
  return { prices, file };
}

function plausible(regions: PriceFile['regions']): PriceFile['regions'] {
  const share = coverage(regions);
  if (share >= MIN_COVERAGE) return regions;
  const found = `The catalogue gave only ${percent(share)} of the machine rates that sizer knows`;
  throw new SizerError('network', `${found}, so it is incomplete or worded in a new way.`);
}
