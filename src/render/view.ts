import type { Finding } from '../core/findings.js';

/** What fills a part of a bar. Each kind has its own glyph and pattern, so colour is never the only signal. */
export type SegmentKind = 'heap' | 'overhead' | 'rounding' | 'other' | 'idle' | 'outside';

interface Column {
  title: string;
  /** Numbers stand right-aligned. */
  numeric?: boolean;
}

export interface TableBlock {
  kind: 'table';
  title?: string;
  columns: Column[];
  rows: (string | number)[][];
}

export interface BarBlock {
  kind: 'bar';
  label: string;
  segments: { kind: SegmentKind; size: number }[];
  legend: { kind: SegmentKind; text: string }[];
}

export interface ChartBlock {
  kind: 'chart';
  title: string;
  xLabel: string;
  yLabel: string;
  /** Points are `[x, y]` by rising x. A stepped series holds each value until the next point. */
  series: { name: string; points: [number, number][]; stepped?: boolean }[];
  marks?: { x: number; label: string }[];
}

export type Block =
  /** The answer, in a sentence or two. */
  | { kind: 'headline'; text: string }
  | { kind: 'text'; text: string }
  /** What the answer rests on. */
  | { kind: 'footnote'; text: string }
  | { kind: 'facts'; title?: string; rows: [label: string, text: string][] }
  /** Lines to copy or drawn with characters, never wrapped. */
  | { kind: 'code'; title?: string; lines: string[] }
  | { kind: 'findings'; findings: Finding[] }
  | TableBlock
  | BarBlock
  | ChartBlock;

export type CsvRecord = Record<string, string | number | boolean | null | undefined>;

/** A result laid out once for the terminal, Markdown and HTML, with its flat rows for CSV. */
export interface View {
  blocks: Block[];
  records: CsvRecord[];
}

/** Builds a view from blocks of which some may be absent. Only CSV reads the records, so many are given as a function. */
export function view(blocks: (Block | false | undefined)[], records: CsvRecord[] | (() => CsvRecord[])): View {
  return {
    blocks: blocks.filter((block) => block !== false && block !== undefined),
    get records() {
      return Array.isArray(records) ? records : records();
    },
  };
}

export function findingsBlock(findings: Finding[]): Block | undefined {
  return findings.length > 0 ? { kind: 'findings', findings } : undefined;
}

/** A table whose first `textColumns` columns hold text, and the rest numbers. */
export function table(titles: string[], rows: TableBlock['rows'], textColumns = 1): TableBlock {
  return { kind: 'table', columns: titles.map((title, index) => ({ title, numeric: index >= textColumns })), rows };
}
