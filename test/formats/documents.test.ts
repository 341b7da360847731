import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isPair, LineCounter, parseDocument, stringify } from 'yaml';
import { readJson } from '../../src/formats/json.js';
import { readYaml } from '../../src/formats/yaml.js';

const failure = (message, line) =>
  expect.objectContaining({ name: 'SizerError', message: expect.stringMatching(message), where: { file: 'f', line } });

describe('JSON', () => {
  it('finds the line of a key, an item or their nearest ancestor', () => {
    const { value, lineOf } = readJson('\n{"a": [\n1,\n{"b":\n2}],\n"c": 3}', 'f');
    expect(value).toEqual({ a: [1, { b: 2 }], c: 3 });
    expect([[], ['a', 0], ['a', 1, 'b'], ['c'], ['c', 'x']].map(lineOf)).toEqual([2, 3, 4, 6, 6]);
  });

  it.each([
    ['{"a": "secret"\n"b": 1}', /^It is not valid JSON: a comma is missing\.$/, 2],
    ['{"a": 1,\n}', /comma is left over/, 2],
    ['{"a":\n["secr', /cut off/, 2],
    ['{\n// why\n}', /comments/, 2],
    ['['.repeat(1e5), /200 levels/, undefined],
    ['['.repeat(1e5) + ']'.repeat(1e5), /200 levels/, undefined],
  ])('refuses bad input %#', (text, message, line) => {
    expect(() => readJson(text, 'f')).toThrow(failure(message, line));
  });
});

describe('YAML', () => {
  it('keeps the spelling of versions, and reads every document', () => {
    const documents = readYaml('---\na: 2.10\nb: [2.0, 8, "8", true]\n---\n---\nc:\n  - x\n  - d: 1\n', 'f');
    expect(documents.map(({ value }) => value)).toEqual([
      { a: '2.10', b: ['2.0', 8, '8', true] },
      { c: ['x', { d: 1 }] },
    ]);
    expect([['c'], ['c', 1, 'd'], ['c', 0, 'e']].map(documents[1].lineOf)).toEqual([6, 8, 7]);
  });

  it('reads what another parser reads, and finds each key on its line', () => {
    const word = fc.stringMatching(/^[a-z][\w :#'-]{0,8}$/);
    const { tree } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        word,
        fc.nat(),
        fc.constantFrom(null, true, 'a\nb\n'),
        tie('tree'),
        fc.array(tie('tree'), { maxLength: 3 }),
      ),
      tree: fc.dictionary(word, tie('value'), { minKeys: 1, maxKeys: 4, noNullPrototype: true }),
    }));
    const law = (value, indentSeq, nullStr) => {
      const text = `# note\n${stringify(value, { indentSeq, nullStr, aliasDuplicateObjects: false })}`;
      const lineCounter = new LineCounter();
      const [document] = readYaml(text, 'f');
      expect(document.value).toEqual(value);
      const compare = ({ items = [] }, path) =>
        items.forEach((item, index) => {
          const [marker, inner] = isPair(item) ? [item.key, item.value] : [item, item];
          const own = [...path, isPair(item) ? item.key.value : index];
          expect(document.lineOf(own), text).toBe(lineCounter.linePos(marker.range[0]).line);
          compare(inner, own);
        });
      compare(parseDocument(text, { lineCounter }).contents, []);
    };
    fc.assert(fc.property(tree, fc.boolean(), fc.constantFrom('', 'null'), law), { seed: 20270102, numRuns: 200 });
  });

  it('takes the spaces of a copy from a web page', () => {
    expect(readYaml('a:\n\u00a0\u00a0b:\u00a01\n', 'f')[0].value).toEqual({ a: { b: 1 } });
  });

  it('takes a closing bracket under its key', () => {
    const [{ value, lineOf }] = readYaml('a: [\n  1\n]\nb:\n  - c: {\n      d: 2\n    }\n    e: 3\n', 'f');
    expect([value, lineOf(['b', 0, 'e'])]).toEqual([{ a: [1], b: [{ c: { d: 2 }, e: 3 }] }, 8]);
  });

  it.each([' ', ':', '='])('names the line of a key that has %j for its colon and space', (slip) => {
    const lines = ['a: 1', 'b:', '  c: 2', '  d: 3', '', '  # note', '  e: 4', 'f: 5', 'g: 6'];
    for (const index of [0, 2, 3, 6, 7]) {
      const text = lines.with(index, lines[index].replace(': ', slip)).join('\n');
      expect(() => readYaml(text, 'f'), text).toThrow(failure(/a key has no colon/, index + 1));
    }
  });

  it('takes merges, repeated keys, unknown tags and templates', () => {
    const text =
      'a: &a {x: 1}\nb:\n  <<: *a\nc: 1\nc: !vault 2\nd: !!python/tuple [1]\ne: {{ size }}\nf: !own {y: 2}\n';
    const [{ value, lineOf }] = readYaml(text, 'f');
    expect(value).toMatchObject({ b: { x: 1 }, c: '2', d: [1], f: { y: 2 } });
    expect([['c'], ['f', 'y'], ['b', 'x']].map(lineOf)).toEqual([5, 8, 2]);
  });

  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');
  it.each([
    ['a: 1\n\tb: secret', /^It is not valid YAML: [a-z ,]+\.$/, 2],
    ['a: 1\nb: "secret\nc: 2\n', /a quote or a bracket never closes/, 3],
    ['a: *secret', /an alias has no anchor/, 1],
    [`a0: &a0 [x]\n${laughs}`, /aliases expand/, undefined],
    ['a: &a [*a, *a]', /200 levels|aliases/, undefined],
    ['['.repeat(1e4) + ']'.repeat(1e4), /200 levels/, undefined],
  ])('refuses bad input %#', (text, message, line) => {
    expect(() => readYaml(text, 'f')).toThrow(failure(message, line));
  });
});
