import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';
import { DEFAULT_REGION } from '../src/compute/regions.js';

const parsed = (value: unknown): string => `JSON.parse(${JSON.stringify(JSON.stringify(value))})`;

/**
 * V8 reads JSON faster than object literals, and a run needs the prices of one region only. `elsewhere` gives the code
 * that reads a region's prices from outside the bundle.
 */
export function lazyData(elsewhere?: (region: string) => string): Plugin {
  return {
    name: 'lazy-data',
    setup(bundler) {
      bundler.onLoad({ filter: /[\\/]data[\\/][\w-]+\.json$/ }, async ({ path }) => {
        const table = JSON.parse(await readFile(path, 'utf8'));
        if (!path.endsWith('prices.json')) return { contents: `export default ${parsed(table)}` };
        const { regions, ...header } = table;
        const getters = Object.entries(regions).map(([name, rates]) => {
          const code = elsewhere && name !== DEFAULT_REGION ? elsewhere(name) : parsed(rates);
          return `get "${name}"() { return read["${name}"] ??= ${code} }`;
        });
        return { contents: `const read = {}; export default { ...${parsed(header)}, regions: { ${getters} } }` };
      });
    },
  };
}
