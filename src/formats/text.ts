import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or UTF-16 by its byte order mark. */
export function decodeBytes(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

/** The text with no byte order mark, and with `\n` ending every line. */
export function decodeText(content: string | Uint8Array): string {
  const text = typeof content === 'string' ? content.replace(/^\ufeff/, '') : decodeBytes(content);
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}
