import Table from 'cli-table3';
import stringWidth from 'string-width';
import { sum } from '../core/numbers.js';
import { inert, wrap } from './plain-text.js';
import type { TableBlock } from './view.js';

const GAP = '  ';
const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid';
const CHARS = { ...Object.fromEntries(BORDERS.split(' ').map((name) => [name, ''])), middle: GAP };

/** The table's heading and body as lines. Where it is too wide, headings wrap first, then text cells. */
export function textTable({ columns, rows }: TableBlock, width: number): { head: string[]; body: string[] } {
  const titles = columns.map(({ title }) => inert(title));
  const cells = rows.map((row) => row.map((cell) => inert(String(cell))));
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, stringWidth(text)), 1);
  const sizes = titles.map((title, index) => {
    const body = cells.map((row) => row[index] ?? '');
    const [titleWord, cell] = [widest(title.split(' ')), widest(body)];
    const cellWord = widest(body.join(' ').split(' '));
    return {
      width: Math.max(widest([title]), cell),
      floors: [Math.max(titleWord, cell), Math.max(titleWord, cellWord)],
    };
  });
  let excess = sum(sizes, (size) => size.width + GAP.length) - GAP.length - width;
  for (const pass of [0, 1]) {
    for (; excess > 0; excess--) {
      const slack = (size: (typeof sizes)[number]): number => size.width - (size.floors[pass] ?? 0);
      const loosest = sizes.reduce((a, b) => (slack(b) > slack(a) ? b : a));
      if (slack(loosest) <= 0) break;
      loosest.width--;
    }
  }
  const colWidths = sizes.map((size) => size.width);
  const colAligns = columns.map(({ numeric }) => (numeric ? 'right' : 'left'));
  // cli-table3 lays out in quadratic time, so each row is a table of its own.
  const drawWrapped = (row: string[]): string[] => {
    const style = { head: [], border: [], 'padding-left': 0, 'padding-right': 0 };
    const drawn = new Table({ chars: CHARS, colWidths, colAligns, style });
    drawn.push(row.map((text, index) => wrap(text, colWidths[index] ?? 0).join('\n')));
    return drawn.toString().split('\n');
  };
  // A row with nothing to wrap needs only padding, in a twentieth of the time.
  const draw = (row: string[]): string[] => {
    let line = '';
    for (let index = 0; index < colWidths.length; index++) {
      const text = row[index] ?? '';
      const spare = (colWidths[index] ?? 0) - stringWidth(text);
      if (spare < 0) return drawWrapped(row);
      line +=
        (index > 0 ? GAP : '') + (colAligns[index] === 'right' ? ' '.repeat(spare) + text : text + ' '.repeat(spare));
    }
    return [line];
  };
  return { head: draw(titles), body: cells.flatMap(draw) };
}
