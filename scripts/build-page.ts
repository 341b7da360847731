import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import { build, type Plugin, transform } from 'esbuild';
import { h } from 'preact';
import { render } from 'preact-render-to-string';
import manifest from '../package.json' with { type: 'json' };
import { addSizingFlags } from '../src/cli/sizing-flags.js';
import { Document } from '../src/render/html/document.js';
import { PAGE_GENERATOR, packPrices, pricesElement } from '../src/web/file.js';
import type { Flag } from '../src/web/flags.js';
import { lazyData } from './lazy-data.js';
import { noticesOf } from './notices.js';

/** The flags of `recommend`, but for the one that names a file. */
function sizingFlags(): Flag[] {
  const { options } = addSizingFlags(new Command(), (flag) => flag !== '--prices');
  const negated = options.filter(({ negate }) => negate).map((option) => option.attributeName());
  return options
    .filter(({ negate }) => !negate)
    .map((option) => ({
      name: option.attributeName(),
      group: option.helpGroupHeading?.replace(/:$/, '') ?? '',
      help: option.description,
      takes: option.required ? 'value' : negated.includes(option.attributeName()) ? 'toggle' : 'switch',
    }));
}

const packedPrices: Plugin = {
  name: 'packed-prices',
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]data[\\/]prices\.json$/ }, async ({ path }) => {
      const packed = JSON.stringify(packPrices(JSON.parse(await readFile(path, 'utf8'))));
      const contents = `import { unpackPrices } from './file.js'; export default unpackPrices(${packed})`;
      return { contents, resolveDir: 'src/web' };
    });
  },
};

/** The calculator as one HTML file. */
export async function buildPage(): Promise<string> {
  const { outputFiles, metafile } = await build({
    entryPoints: ['src/web/main.tsx'],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    legalComments: 'none',
    target: 'es2023',
    external: ['@cdktn/hcl2json'],
    define: { SIZING_FLAGS: JSON.stringify(sizingFlags()) },
    plugins: [packedPrices, lazyData()],
  });
  const script = outputFiles[0]?.text ?? '';
  const { code: styles } = await transform(await readFile('src/web/page.css'), { loader: 'css', minify: true });
  // The page travels alone, so it carries every notice itself.
  const own = await Promise.all(['NOTICE', 'LICENSE'].map((file) => readFile(file, 'utf8')));
  const notices = h(
    'footer',
    { class: 'notices footnote' },
    h('p', null, `sizer ${manifest.version}. This page makes no request: what you type or drop stays in your browser.`),
    h(
      'details',
      null,
      h('summary', null, 'Data sources and licences'),
      h('pre', { tabIndex: 0 }, [...own, noticesOf(metafile)].join('\n\n')),
    ),
  );
  const page = h(
    Document,
    {
      generator: PAGE_GENERATOR,
      title: 'sizer: Spark worker and executor calculator',
      styles,
      scriptHash: createHash('sha256').update(script).digest('base64'),
    },
    h('noscript', null, h('p', null, 'The calculator needs JavaScript.')),
    h('div', { id: 'app' }),
    notices,
  );
  const scripts = `${pricesElement(null)}<script>${script}</script>`;
  return `<!doctype html>${render(page).replace('</body>', () => `${scripts}</body>`)}\n`;
}
