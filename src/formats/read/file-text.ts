import { SizerError } from '../../core/errors.js';
import { MAX_FILE_BYTES, tooLarge } from '../file-limit.js';
import { decodeText } from '../text.js';

export interface InputFile {
  /** What findings call it. It does not choose the reader. */
  name: string;
  content: string | Uint8Array;
  /** Pass over it if it is of no known kind, as for a file that merely lies in a folder. */
  optional?: boolean;
  /** Set where `content` is a getter that reads the file. Its text is then not kept, but read again for a line. */
  isOnDisk?: boolean;
}

/** How gzip, zstd, lz4, snappy and lzf start, once decoded as UTF-8. */
const COMPRESSED = ['\x1f\ufffd', '(\ufffd/\ufffd', 'LZ4Block', '\ufffdSNAPPY', 'ZV\0', 'ZV\x01'];

export const FOR_DATAFLOW = 'It is for Dataflow: use sizer dataflow check.';

export function unreadable(file: string, message: string): SizerError {
  return new SizerError('unreadable-input', message, { where: { file } });
}

/** By a control character near its start, other than blanks and the escape of a coloured log. */
function isBinary(text: string): boolean {
  return (text.slice(0, 200).match(/[^\s -\uffff]/g) ?? []).some((sign) => sign < '\x1b' && sign !== '\b');
}

/** A file's text, or why it has none. */
export function textOf({ name, content }: InputFile): string {
  if (content.length > MAX_FILE_BYTES) throw tooLarge(name);
  const text = decodeText(content);
  if (!/\S/.test(text)) throw unreadable(name, 'It is empty.');
  if (COMPRESSED.some((start) => text.startsWith(start))) {
    throw unreadable(name, 'It is compressed. Unpack it or, for a Spark event log, use sizer analyze.');
  }
  if (!isBinary(text)) return text;
  if (text.startsWith('PK')) throw unreadable(name, 'It is a zip file or a workbook. Unpack it, or save it as CSV.');
  throw unreadable(name, text.includes('beam:') ? FOR_DATAFLOW : 'It is binary, or UTF-16 with no byte order mark.');
}
