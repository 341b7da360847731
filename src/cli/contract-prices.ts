import type { PriceFile } from '../compute/price-list.js';
import { readPriceFile } from '../formats/prices/read.js';
import { decodeText } from '../formats/text.js';
import { readBytes } from './files.js';

export function readContract(path: string): PriceFile {
  return readPriceFile(decodeText(readBytes(path)), path);
}
