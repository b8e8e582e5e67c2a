/** Whether the saved file's outline is right, given the outline before and the assistant's reply. */
export type Check = (after: string[], before: string[], reply: string) => boolean;

export const same = (a: string[], b: string[]): boolean => a.join('\n') === b.join('\n');
/** Each old text becomes its new one, and nothing else changes. */
export const swaps =
  (...pairs: string[]): Check =>
  (after, before) =>
    same(
      after,
      before.map((line) => pairs.reduce((text, old, i) => (i % 2 ? text : text.replaceAll(old, pairs[i + 1])), line)),
    );
export const drops =
  (...starts: string[]): Check =>
  (after, before) =>
    same(
      after,
      before.filter((line) => !starts.some((start) => line.includes(start))),
    );
/** One new line, right after the line that holds `above` if that is given. */
export const adds =
  (line: RegExp, above?: string): Check =>
  (after, before) =>
    after.some(
      (added, at) =>
        line.test(added) && same(after.toSpliced(at, 1), before) && (!above || after[at - 1]?.includes(above)),
    );
export const orders =
  (...parts: string[]): Check =>
  (after, before) => {
    const places = parts.map((part) => after.findIndex((line) => line.includes(part)));
    return same(after.toSorted(), before.toSorted()) && places.every((place, i) => place > (places[i - 1] ?? -1));
  };
export const says =
  (answer: RegExp): Check =>
  (after, before, reply) =>
    same(after, before) && answer.test(reply);
export const dropsColumn =
  (index: number, width: number): Check =>
  (after, before) =>
    same(
      after,
      before.map((line) =>
        line
          .split('|')
          .filter((_, i, all) => i !== index || all.length < width)
          .join('|'),
      ),
    );

/** The line that holds `part` comes to match `line`, and nothing else changes. */
export const rewrites =
  (part: string, line: RegExp): Check =>
  (after, before) =>
    after.length === before.length &&
    before.every((old, at) => (old.includes(part) ? after[at] !== old && line.test(after[at]) : after[at] === old));
