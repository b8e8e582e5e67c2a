export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).toWellFormed()}…`;
}

/** Someone's text, short and on one line, for a label or a summary. */
export function quote(text: string): string {
  return `“${clip(text.replace(/\s+/g, ' ').trim(), 60)}”`;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

const MOST_LISTED = 8;

/** "a, b, c", or the first few "and 40 more". */
export function listed<T>(items: T[], nameOf: (item: T) => string): string {
  const more = items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : '';
  return items.slice(0, MOST_LISTED).map(nameOf).join(', ') + more;
}

export function distinct(words: (string | false | null | undefined)[]): string[] {
  return [...new Set(words)].filter((word): word is string => Boolean(word));
}

/** `wanted`, or `wanted_2` and so on when it is taken. */
export function unusedName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let suffix = 2; isTaken(name); suffix++) name = `${wanted}_${suffix}`;
  return name;
}

export function numberedName(stem: string, isTaken: (name: string) => boolean): string {
  let number = 1;
  while (isTaken(`${stem}${number}`)) number++;
  return `${stem}${number}`;
}

/** The members that have a value. */
export function given<T>(members: Record<string, T | undefined>): Record<string, T> {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => value !== undefined)) as Record<string, T>;
}

/** "x 10, y 20". */
export function spelledOut(members: Record<string, number | undefined>): string {
  return Object.entries(given(members))
    .map((pair) => pair.join(' '))
    .join(', ');
}
