import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandRows, interleaved, node, type Row, ratioRow, SIZER } from './measure.js';

const example = (name: string): string => fileURLToPath(new URL(`../examples/${name}`, import.meta.url));

const PARSE_ONLY =
  "const fs = require('fs'), dir = process.argv[1]; for (const name of fs.readdirSync(dir)) JSON.parse(fs.readFileSync(dir + '/' + name, 'utf8'))";

/** Exports of about 10 kB, as real ones are, with 48 different sizes among them. */
function writePipelines(folder: string, count: number): string {
  mkdirSync(folder);
  const { config, ...pipeline } = JSON.parse(readFileSync(example('pipelines/orders.json'), 'utf8'));
  const fields = Array.from({ length: 16 }, (_, index) => ({ name: `column_${index}`, type: ['string', 'null'] }));
  const schema = JSON.stringify({ type: 'record', name: 'row', fields });
  for (let index = 0; index < count; index++) {
    const [source, grouping, sink] = config.stages;
    const numSplits = String(2 ** (index % 4));
    const stages = [
      { ...source, plugin: { ...source.plugin, properties: { ...source.plugin.properties, numSplits } } },
      Math.floor(index / 24) % 2 ? grouping : { name: 'Clean', plugin: { name: 'Wrangler', type: 'transform' } },
      sink,
    ].map((stage) => ({
      ...stage,
      inputSchema: [{ name: 'in', schema }],
      outputSchema: [{ name: 'out', schema }],
      schema,
    }));
    const resources = { memoryMB: 1024 * (1 + (Math.floor(index / 4) % 6)), virtualCores: 1 };
    const text = JSON.stringify({ ...pipeline, name: `p${index}`, config: { ...config, resources, stages } }, null, 4);
    writeFileSync(join(folder, `p${index}.json`), text);
  }
  return folder;
}

export function measure(): Row[] {
  const scratch = mkdtempSync(join(tmpdir(), 'sizer-bench-'));
  try {
    const [some, many] = [1000, 10_000].map((count) => writePipelines(join(scratch, String(count)), count)) as [
      string,
      string,
    ];
    const log = join(scratch, 'long.log');
    const [line, error] = readFileSync(example('last-night.log'), 'utf8').split('\n');
    writeFileSync(log, `${`${line}\n`.repeat(500_000)}${error}\n`);
    const clusters = join(scratch, 'clusters.yaml');
    const cluster = readFileSync(example('cluster.yaml'), 'utf8');
    const nth = (_: unknown, index: number): string =>
      `---\n${cluster.replace('nightly', `c${index}`).replace('numInstances: 6', `numInstances: ${2 + (index % 20)}`)}`;
    writeFileSync(clusters, Array.from({ length: 300 }, nth).join(''));
    const team = ['pipelines', 'profiles', 'hours.csv'].map(example);
    const [parsed = 0, checked = 0, json = 0, grouped = 0, tenfold = 0, read = 0, scanned = 0] = interleaved(
      [
        node(['-e', PARSE_ONLY, some]),
        node([SIZER, 'check', some]),
        node([SIZER, 'check', some, '--json']),
        node([SIZER, 'recommend', some, '--profiles', '3']),
        node([SIZER, 'check', many]),
        node(['-e', "require('fs').readFileSync(process.argv[1], 'utf8').split('\\n')", log]),
        node([SIZER, 'check', log]),
      ],
      9,
    );
    const parsing = { name: 'reading and parsing them', ms: parsed };
    return [
      ...commandRows([
        {
          name: 'check a pipeline and a profile',
          args: ['check', example('pipelines/orders.json'), example('profiles/large.json')],
          limit: 3,
        },
        { name: 'check three pipelines, with profiles and hours', args: ['check', ...team], limit: 3 },
        { name: 'recommend two profiles for them', args: ['recommend', ...team, '--profiles', '2'], limit: 3 },
        { name: 'check a pipeline with --fix', args: ['check', example('pipelines/orders.json'), '--fix'], limit: 3 },
        { name: 'check an error message', args: ['check', example('last-night.log')], limit: 3 },
        { name: 'check a cluster in YAML', args: ['check', example('cluster.yaml')], limit: 5 },
        { name: 'check a list of 300 clusters in YAML', args: ['check', clusters] },
      ]),
      ratioRow('check 1,000 pipelines', checked, parsing, 3),
      ratioRow('check 1,000 pipelines, as JSON', json, parsing),
      ratioRow('recommend three profiles for them', grouped, parsing),
      ratioRow('check 10,000 pipelines', tenfold, { name: '1,000', ms: checked }, 10),
      ratioRow('check a 44 MB log', scanned, { name: 'splitting it into lines', ms: read }),
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
