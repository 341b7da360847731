import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUNDLED_PRICES, type PriceFile } from '../compute/price-list.js';
import { isPriceFile } from '../compute/price-options.js';
import { SizerError } from '../core/errors.js';

/** The env-paths package imports node:process, which would add some milliseconds to every command. */
function cacheFolder(): string | undefined {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  if (XDG_CACHE_HOME) return XDG_CACHE_HOME;
  if (process.platform === 'win32') return LOCALAPPDATA;
  return HOME && join(HOME, process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/** The format's version is in the name, so that two versions of sizer can share a cache. */
export function storedPath(): string | undefined {
  const folder = cacheFolder();
  return folder ? join(folder, 'sizer', 'prices-v1.json') : undefined;
}

/** An ordinary price file, with each region on a line of its own, so that a run can parse just the one it needs. */
export function storedText({ regions, ...header }: PriceFile): string {
  const lines = Object.entries(regions).map(([region, rates]) => `"${region}":${JSON.stringify(rates)}`);
  return `${JSON.stringify(header).slice(0, -1)},"regions":{\n${lines.join(',\n')}\n}}\n`;
}

const REGION_LINE = /^"([a-z]+-[a-z]+\d+)":(\{.*\})/gm;

/** What `prices update` stored, if anything. Nearly every command comes here, so it loads no schema or parser. */
export function readStored(): PriceFile | undefined {
  const file = storedPath();
  if (!file || !existsSync(file)) return undefined;
  const unlessDamaged = <Value>(read: () => Value | false): Value => {
    try {
      const value = read();
      if (value) return value;
    } catch {
      // Whatever the cause, the cure is the same.
    }
    const cure = 'Run "sizer prices update" to fetch them again, or "sizer prices reset" to use the bundled ones.';
    throw new SizerError('unreadable-input', `The stored prices are damaged. ${cure}`, { where: { file } });
  };
  return unlessDamaged(() => {
    const unparsed = new Map<string, string>();
    const outline = readFileSync(file, 'utf8').replace(REGION_LINE, (_line, region, rates) => {
      unparsed.set(region, rates);
      return `"${region}":{}`;
    });
    const prices: unknown = JSON.parse(outline);
    if (!isPriceFile(prices) || !/^\d{4}-\d\d-\d\d$/.test(prices.asOf)) return false;
    for (const [region, text] of unparsed) {
      let rates: unknown;
      Object.defineProperty(prices.regions, region, { get: () => (rates ??= unlessDamaged(() => JSON.parse(text))) });
    }
    return prices;
  });
}

/** A newer sizer may bundle later prices than the stored ones. */
export function isOutdated(stored: PriceFile): boolean {
  return stored.asOf < BUNDLED_PRICES.asOf;
}

/** The rates of `--prices` over the stored ones. `PriceList` puts the bundled ones under both. */
export async function loadPrices(path: string | undefined): Promise<PriceFile | undefined> {
  const stored = readStored();
  const fallback = stored && !isOutdated(stored) ? stored : undefined;
  if (path === undefined) return fallback;
  const own = (await import('./contract-prices.js')).readContract(path);
  return { ...own, ...(fallback && { fallback }) };
}
