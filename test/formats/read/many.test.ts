import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkFiles, checkSubjects, readInputs } from '../../../src/index.js';
import { checked, filesOf, pipeline, profile, stage } from './support.js';

const plain = (value) => JSON.parse(JSON.stringify(value));
const macro = (name) => `\${${name}}`;

/** Few sizes, so that many pipelines are alike, and any layout, so that their lines differ. */
const exported = fc
  .record({
    memoryMB: fc.constantFrom(2048, 8192, '16g', macro('heap')),
    numSplits: fc.constantFrom(undefined, '40'),
    overhead: fc.constantFrom(undefined, undefined, '3g'),
    indent: fc.constantFrom(0, 2, 4),
    shape: fc.constantFrom('export', 'export', 'bare', 'detail'),
    blankLines: fc.nat(5),
    hours: fc.constantFrom('', '10', '250'),
    profile: fc.constantFrom('', 'team', 'gone'),
  })
  .map(({ memoryMB, numSplits, overhead, indent, shape, blankLines, ...row }) => {
    const { config } = pipeline({
      resources: { memoryMB, virtualCores: 1 },
      properties: { 'system.spark.spark.executor.memoryOverhead': overhead },
      stages: [stage('batchsource', 'Database', { numSplits }), stage('batchsink', 'BigQueryTable')],
    });
    const valueFor = (name) =>
      ({ export: { name, config }, bare: config, detail: { name, configuration: JSON.stringify(config) } })[shape];
    return { ...row, textFor: (name) => '\n'.repeat(blankLines) + JSON.stringify(valueFor(name), null, indent) };
  });

describe('many pipelines', () => {
  it('each get the report that they get alone, with their own name, hours and lines', async () => {
    const law = async (pipelines) => {
      const texts = Object.fromEntries(pipelines.map(({ textFor }, index) => [`p${index}.json`, textFor(`p${index}`)]));
      const rows = pipelines.map((row, index) => `p${index},${row.profile || 'dataproc'},${row.hours}\n`);
      const withRows = (kept) => ({ 'team.json': profile(), 'rows.csv': `pipeline,profile,hours\n${kept.join('')}` });
      const { reports } = await checked({ ...texts, ...withRows(rows) });
      for (const [index, [file, text]] of Object.entries(texts).entries()) {
        const alone = await checked({ [file]: text, ...withRows(rows.map((row, at) => (at === index ? row : '\n'))) });
        const [got, wanted] = [reports, alone.reports ?? [alone]].map((all) => all.find((each) => each.file === file));
        const findings = wanted.findings.map((finding) => ({ ...finding, where: finding.where ?? { file } }));
        expect(plain(got)).toEqual(plain({ ...wanted, name: `p${index}`, findings }));
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(exported, { minLength: 12, maxLength: 30 }), law), {
      seed: 20270102,
      numRuns: 12,
    });
  });

  it("are the caller's to change, one by one", async () => {
    const { subjects } = await readInputs(
      filesOf({ a: pipeline({}, 'a'), b: pipeline({}, 'b'), c: pipeline({}, 'c') }),
    );
    subjects[1].options.conf['spark.executor.memory'] = '3000m';
    subjects[2] = { ...subjects[2], options: { ...subjects[2].options, executorMem: 1000 } };
    const heaps = checkSubjects(subjects).reports.map(({ name, executor }) => [name, executor.heapMb]);
    expect(Object.fromEntries(heaps)).toEqual({ a: 2048, b: 3000, c: 1000 });
  });

  it('keep their lines when the caller reuses its buffer', async () => {
    const content = Buffer.from(JSON.stringify(pipeline({ resources: { memoryMB: 9000 } }), null, 2));
    const { findings } = await checkFiles([{ name: 'a.json', content }]);
    content.fill(32);
    expect(findings[0].where.line).toBe(5);
  });

  it('on disk are not held in memory: a file is asked for again only for a line', async () => {
    const reads = [];
    const files = filesOf({ 'a.json': pipeline({ resources: { memoryMB: 9000 } }), 'b.json': pipeline() }).map(
      ({ name, content }) => ({
        name,
        isOnDisk: true,
        get content() {
          reads.push(name);
          return content;
        },
      }),
    );
    const { reports } = await checkFiles(files);
    expect(reads).toEqual(['a.json', 'b.json']);
    expect(reports.find(({ file }) => file === 'a.json').findings[0].where.line).toBe(5);
    expect(reads).toEqual(['a.json', 'b.json', 'a.json']);
  });
});
