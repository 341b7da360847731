export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** "a, b or c" */
export function listed(items: readonly (string | number)[], joiner: 'and' | 'or' = 'or'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${joiner} ${items.at(-1)}`;
}

/** A sentence as the rest of another. One that starts with a name, such as "YARN", stays as it is. */
export function continued(sentence: string): string {
  return sentence.replace(/^[A-Z](?=[a-z]* )/, (letter) => letter.toLowerCase());
}

/** "6-7", or "7" where the ends agree. */
export function span(low: number, high: number): string {
  return low === high ? `${low}` : `${low}-${high}`;
}

export function gb(mb: number): string {
  return `${Number((mb / 1024).toFixed(2))} GB`;
}

/** An amount of dollars with no sign, to three significant digits or to the cent. */
export function amount(usd: number | null): string {
  if (usd === null) return 'no price';
  return usd.toFixed(Math.abs(usd) < 0.1 && usd !== 0 ? 4 : Math.abs(usd) < 10 ? 3 : 2);
}

export function dollars(usd: number | null): string {
  return usd === null ? amount(usd) : `$${amount(usd)}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** `executorMem` as the user types it: `--executor-mem`. */
export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The user's own text inside a message: on one line, and short. */
export function quoted(value: unknown): string {
  const text = String(value);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** ", no idle core", to end a sentence with. Nothing where the count is unknown. */
export function idleText(idleCores: number | null): string {
  return idleCores === null ? '' : `, ${idleCores === 0 ? 'no idle core' : plural(idleCores, 'idle core')}`;
}
