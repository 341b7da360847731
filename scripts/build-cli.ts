import { execFileSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import prices from '../data/prices.json' with { type: 'json' };
import { COMMANDS } from '../src/cli/command-list.js';
import { asciiWidth } from './ascii-width.js';
import { lazyData } from './lazy-data.js';

const FOLDER = 'dist/cli';

/** Large, and needed only for some inputs. */
const PACKAGES_APART = [
  '@rgrove/parse-xml',
  'cli-progress',
  'csv-parse/browser/esm/sync',
  'js-yaml',
  'mathjs/number',
  'zstddec/stream',
];

const bundleOf = (name: string): string => `packages/${name.replace(/\W+/g, '_')}`;

/** Start-up time grows with a bundle's size, so each command's holds no other command. */
function onlyCommand(command: string): Plugin {
  return {
    name: 'only-command',
    setup(bundler) {
      bundler.onResolve({ filter: /^\.\/commands\// }, ({ path }) =>
        path === `./commands/${command}.js` ? undefined : { external: true },
      );
      bundler.onResolve({ filter: new RegExp(`^(${PACKAGES_APART.join('|')})$`) }, ({ path }) => ({
        path: bundleOf(path),
        external: true,
      }));
    },
  };
}

/** commander loads this for subcommands that are programs, which sizer has none of. It brings all of Node's streams. */
const noChildProcess: Plugin = {
  name: 'no-child-process',
  setup(bundler) {
    const namespace = 'no-child-process';
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /[\\/]commander[\\/]/.test(importer) ? { path, namespace } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace }, () => ({ contents: '' }));
  },
};

async function write(path: string, text: string): Promise<void> {
  await mkdir(dirname(`${FOLDER}/${path}`), { recursive: true });
  await writeFile(`${FOLDER}/${path}`, text);
}

/** One function expression, which bin/sizer.js compiles, and calls with its own `require`. */
async function bundle(name: string, options: BuildOptions): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...options,
    format: 'cjs',
    metafile: true,
    write: false,
    supported: { 'dynamic-import': false },
    define: { 'import.meta': '__meta' },
    banner: {
      js: '(function(require,module,exports,__filename){"use strict";const __meta={get url(){return require("node:url").pathToFileURL(__filename).href}};',
    },
    footer: { js: '})' },
  });
  // ASCII is read in a fraction of the time, and esbuild leaves other characters in regular expressions.
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  await write(`${name}.js`, outputFiles[0]?.text.replace(/[\u0080-\uffff]/g, escaped) ?? '');
  return metafile;
}

export async function buildCli(shared: BuildOptions): Promise<Metafile[]> {
  for (const [region, rates] of Object.entries(prices.regions)) {
    await write(`prices/${region}.json`, JSON.stringify(rates));
  }
  const data = lazyData((region) => `require("../${FOLDER}/prices/${region}.json")`);
  return Promise.all([
    ...PACKAGES_APART.map((name) => bundle(bundleOf(name), { ...shared, entryPoints: [name] })),
    ...[...Object.keys(COMMANDS), 'no-command'].map((name) =>
      bundle(name, {
        ...shared,
        entryPoints: ['src/cli/main.ts'],
        external: [...(shared.external ?? []), `../${FOLDER}/prices/*`],
        plugins: [onlyCommand(name), noChildProcess, data, asciiWidth],
      }),
    ),
  ]);
}

/** The cache is valid only under the flags that made it, so a plain Node makes it, with no loader. */
export async function buildCodeCache(): Promise<void> {
  const { outputFiles } = await build({ entryPoints: ['scripts/warm-up.ts'], format: 'esm', write: false });
  execFileSync(process.execPath, ['--input-type=module'], {
    input: outputFiles[0]?.text,
    env: {},
    stdio: ['pipe', 'ignore', 'pipe'],
  });
}
