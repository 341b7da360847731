/** Finds the line of an offset. It goes on from the last one asked for, so rising offsets take one pass in all. */
export function lineFinder(text: string): (offset: number) => number {
  let [start, line] = [0, 1];
  return (offset) => {
    if (offset < start) [start, line] = [0, 1];
    for (let end = text.indexOf('\n', start); end >= 0 && end < offset; end = text.indexOf('\n', start)) {
      [start, line] = [end + 1, line + 1];
    }
    return line;
  };
}

/** The source of a regular expression that matches just this text. */
export function literalPattern(text: unknown): string {
  return String(text).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
