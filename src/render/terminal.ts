import { type Finding, placeText } from '../core/findings.js';
import { fill, inert, wrap } from './plain-text.js';
import { GLYPHS, textBar } from './text-bar.js';
import { textChart } from './text-chart.js';
import { textTable } from './text-table.js';
import type { BarBlock, Block, View } from './view.js';

export type Paint = (style: 'bold' | 'dim' | 'red' | 'yellow' | 'cyan' | 'green' | 'blue', text: string) => string;

interface Screen {
  width: number;
  paint: Paint;
  /** Labels of facts and bars share one column. */
  labelWidth: number;
}

const INDENT = '  ';
const SEVERITY_COLORS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;
const SEGMENT_COLORS = {
  heap: 'green',
  overhead: 'green',
  rounding: 'yellow',
  other: 'blue',
  idle: 'yellow',
  outside: 'dim',
} as const;

export function renderTerminal(
  { blocks }: View,
  { width = 80, paint = (_, text) => text }: Partial<Pick<Screen, 'width' | 'paint'>> = {},
): string {
  const lines = paragraphs(blocks).flatMap((paragraph) => {
    const labelWidth = paragraph.flatMap(labelsOf).reduce((most, label) => Math.max(most, label.length), 0);
    return ['', ...paragraph.flatMap((block) => draw(block, { width, paint, labelWidth }))];
  });
  return `${lines
    .slice(1)
    .map((line) => line.trimEnd())
    .join('\n')}\n`;
}

function labelsOf(block: Block): string[] {
  if (block.kind === 'bar') return [block.label];
  return block.kind === 'facts' ? block.rows.map(([label]) => label) : [];
}

/** Facts and bars run on with no blank line between them, as do footnotes. */
function paragraphs(blocks: Block[]): Block[][] {
  const groups: Block[][] = [];
  blocks.forEach((block, index) => {
    const previous = blocks[index - 1];
    const labelled = previous && labelsOf(previous).length > 0 && labelsOf(block).length > 0 && !('title' in block);
    if (labelled || (block.kind === 'footnote' && previous?.kind === 'footnote')) groups.at(-1)?.push(block);
    else groups.push([block]);
  });
  return groups;
}

function draw(block: Block, screen: Screen): string[] {
  const { width, paint } = screen;
  if (block.kind === 'headline') return wrap(block.text, width).map((line) => paint('bold', line));
  if (block.kind === 'footnote') return wrap(block.text, width).map((line) => paint('dim', line));
  const inner = { ...screen, width: width - INDENT.length };
  const title =
    'title' in block && block.title ? wrap(block.title, inner.width).map((line) => paint('bold', line)) : [];
  return indented([...title, ...drawBody(block, inner)]);
}

function drawBody(block: Exclude<Block, { kind: 'headline' | 'footnote' }>, screen: Screen): string[] {
  const { width, paint, labelWidth } = screen;
  const valueWidth = width - labelWidth - INDENT.length;
  switch (block.kind) {
    case 'text':
      return wrap(block.text, width);
    case 'facts':
      return block.rows.flatMap(([label, text]) => labelled(label, wrap(text, valueWidth), labelWidth));
    case 'bar':
      return labelled(block.label, drawBar(block, valueWidth, paint), labelWidth);
    case 'code':
      return block.title ? indented(block.lines.map(inert)) : block.lines.map(inert);
    case 'chart':
      return textChart(block, width).map(inert);
    case 'findings':
      return block.findings.flatMap((finding) => drawFinding(finding, screen));
    case 'table': {
      const { head, body } = textTable(block, width);
      return [...head.map((line) => paint('bold', line.trimEnd())), ...body];
    }
  }
}

function drawBar(bar: BarBlock, width: number, paint: Paint): string[] {
  // Small segments are drawn a whole character wide, so the bar needs room to grow.
  const parts = textBar(bar, Math.floor(width * 0.7)).map(({ kind, text }) => paint(SEGMENT_COLORS[kind], text));
  const legend = bar.legend.map(({ kind, text }) => `${GLYPHS[kind]} ${inert(text)}`);
  return [parts.join(''), ...fill(legend, width, INDENT)];
}

function drawFinding({ severity, code, message, fix, where }: Finding, { width, paint }: Screen): string[] {
  const place = where ? `${inert(placeText(where))}: ` : '';
  const heading = `${place}${paint(SEVERITY_COLORS[severity], severity)} ${paint('bold', code)}`;
  return [heading, ...indented([message, `Fix: ${fix}`].flatMap((text) => wrap(text, width - INDENT.length)))];
}

function labelled(label: string, lines: string[], labelWidth: number): string[] {
  return lines.map((line, index) => (index === 0 ? inert(label) : '').padEnd(labelWidth) + INDENT + line);
}

function indented(lines: string[]): string[] {
  return lines.map((line) => INDENT + line);
}
