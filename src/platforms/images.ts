import table from '../../data/images.json' with { type: 'json' };
import { SizerError } from '../core/errors.js';
import { suggestion, unknownName } from '../core/suggest.js';
import { quoted } from '../core/words.js';
import type { Calculator } from '../yarn/node.js';

export interface Image {
  /** As it should be written: `major.minor[-os]`, since old sub-minors get barred. */
  name: string;
  version: string;
  spark: string;
  formula: '1.x' | '2.x';
  /** Whether the formula was checked against a real cluster of this image. */
  recorded: boolean;
  calculator: Calculator;
  /** In client mode the application master runs inside the driver. */
  unmanagedAm: boolean;
  amLikeExecutor?: boolean;
  dataFusion: boolean;
  supportedUntil?: string;
  creatableUntil?: string;
  suffixes?: string[];
  arm: boolean;
}

const ROWS = table.rows as Omit<Image, 'name' | 'arm'>[];
export const IMAGE_VERSIONS: readonly string[] = ROWS.map((row) => row.version);
export const DEFAULT_IMAGE: string = table.default;

/** Every evaluation asks, and nearly always for the same one. */
let last: { text: string; image: Image } | undefined;

/** Takes `2.2`, `2.2-ubuntu22`, `2.2.84-debian12` or `3.0.0-RC2-debian13`. */
export function findImage(text: string = DEFAULT_IMAGE): Image {
  if (last?.text !== text) last = { text, image: parseImage(text) };
  return last.image;
}

function parseImage(text: string): Image {
  const [, version, suffix] = /^(\d+\.\d+)(?:\.\d+)?(?:-rc\d+)?(?:-([a-z0-9-]+))?$/.exec(text) ?? [];
  const row = ROWS.find((image) => image.version === (version ?? `${text}.0`));
  if (!row) throw unknownName('image', version ?? text, IMAGE_VERSIONS, { option: 'image' });
  if (suffix && row.suffixes && !row.suffixes.includes(suffix)) {
    const names = row.suffixes.map((known) => `${row.version}-${known}`);
    const message = `Unknown image ${quoted(text)}. ${suggestion(`${row.version}-${suffix}`, names)}`;
    throw new SizerError('unknown-name', message, { option: 'image' });
  }
  return { ...row, name: suffix ? `${row.version}-${suffix}` : row.version, arm: suffix?.endsWith('-arm') ?? false };
}

/** Judged by the table's own date, since the model has no clock. */
export function isCreatable({ creatableUntil = '' }: Pick<Image, 'creatableUntil'>): boolean {
  return creatableUntil >= table.asOf;
}
