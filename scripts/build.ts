import { execFileSync } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';
import { type BuildOptions, build } from 'esbuild';
import { asciiWidth } from './ascii-width.js';
import { buildCli, buildCodeCache } from './build-cli.js';
import { buildPage } from './build-page.js';
import { lazyData } from './lazy-data.js';
import { noticesOf } from './notices.js';

const FOR_NODE: BuildOptions = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20.19',
  external: ['@cdktn/hcl2json'],
};

await rm('dist', { recursive: true, force: true });
const library = await build({
  ...FOR_NODE,
  entryPoints: { index: 'src/index.ts', node: 'src/node.ts', 'event-log-worker': 'src/formats/event-log/worker.ts' },
  plugins: [lazyData(), asciiWidth],
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
  metafile: true,
  format: 'esm',
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: { js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);" },
});
await writeFile('dist/THIRD-PARTY-NOTICES', noticesOf(library.metafile, ...(await buildCli(FOR_NODE))));
await writeFile('dist/sizer.html', await buildPage());
await buildCodeCache();
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
