import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { renderCsv } from '../../src/render/csv.js';
import { renderMarkdown } from '../../src/render/markdown.js';
import { renderTerminal } from '../../src/render/terminal.js';
import { table } from '../../src/render/view.js';

const hostile = '\u001b[2J<b>a|b</b>\n```\u202e';
const finding = { code: 'x', severity: 'error', message: hostile, fix: hostile, where: { file: hostile, line: 2 } };
const blocks = [
  { kind: 'headline', text: hostile },
  { kind: 'facts', rows: [[hostile, hostile]] },
  { kind: 'findings', findings: [finding] },
  table([hostile, 'n'], [[hostile, 1]]),
];

describe("a user's text stays text", () => {
  it('in a terminal', () => {
    const text = renderTerminal({ blocks: [...blocks, { kind: 'code', lines: [hostile] }], records: [] });
    expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  it('in Markdown', () => {
    const text = renderMarkdown({ blocks, records: [] });
    expect(text).not.toMatch(/(?<!\\)[<>]|```/);
    expect(
      text
        .trimEnd()
        .split('\n')
        .at(-1)
        .split(/(?<!\\)\|/),
    ).toHaveLength(4);
    expect(renderMarkdown({ blocks: [{ kind: 'code', lines: ['```'] }], records: [] })).toBe('````\n```\n````\n');
  });

  it('in a spreadsheet', () => {
    const csv = renderCsv({ blocks: [], records: [{ name: '=1+1', saving: -0.5, price: null, fits: false }] });
    expect(parse(csv)[1]).toEqual(["'=1+1", '-0.5', '', 'false']);
  });
});

describe('the terminal', () => {
  it('uses colour only when told', () => {
    const view = { blocks: [{ kind: 'headline', text: 'Yes' }], records: [] };
    expect([renderTerminal(view), renderTerminal(view, { paint: (style, text) => `<${style}>${text}` })]).toEqual([
      'Yes\n',
      '<bold>Yes\n',
    ]);
  });

  it('keeps a long table aligned and whole', () => {
    const rows = Array.from({ length: 95 }, (_, index) => [`row-${index}`, index ** 3]);
    const lines = renderTerminal({ blocks: [table(['Name', 'Cube'], rows)], records: [] })
      .trimEnd()
      .split('\n');
    expect(new Set(lines.map((line) => line.length)).size).toBe(1);
    expect(lines.slice(1).map((line) => line.trim().split(/ +/))).toEqual(rows.map((row) => row.map(String)));
  });

  it('cuts no name in a wide script', () => {
    expect(renderTerminal({ blocks: [table(['Name'], [['売上集計パイプライン']])], records: [] })).toContain(
      '売上集計パイプライン',
    );
  });
});
