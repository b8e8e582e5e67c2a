/** Checks that allow for the several right ways to spell or place a change. */
import { type Check, same } from '../checks.ts';

export const either =
  (...checks: Check[]): Check =>
  (...seen) =>
    checks.some((check) => check(...seen));
/** New words may differ in case and in a closing full stop. */
const alike = (a: string, b: string): boolean => {
  const [left, right] = [a, b].map((text) => text.trim().replace(/\.$/, '').toLowerCase());
  return left === right;
};
const headerOf = (lines: string[]): number => lines.findIndex((line) => line.split('|').length > 2);
/** Each line that holds `key` changes as `right` wants, and no other line changes. */
export const changes =
  (key: string, right: (line: string, old: string, before: string[]) => boolean): Check =>
  (after, before) =>
    after.length === before.length &&
    before.every((old, at) => (old.includes(key) ? right(after[at], old, before) : after[at] === old));
/** In the rows that hold `key`, the column has one of these spellings of the value. */
export const sets = (key: string, column: string, ...values: string[]): Check =>
  changes(key, (line, old, before) => {
    const index = before[headerOf(before)].split('|').indexOf(column);
    const cells = line.split('|');
    return (
      same(cells.toSpliced(index, 1), old.split('|').toSpliced(index, 1)) &&
      values.some((value) => alike(cells[index] ?? '', value))
    );
  });
export const rewrites = (key: string, text: string): Check => changes(key, (line) => alike(line, text));
/** One new line, right after the line that holds `above`, or else first. */
export const inserts =
  (text: string, above?: string): Check =>
  (after, before) => {
    const at = above ? before.findIndex((line) => line.includes(above)) + 1 : 0;
    return alike(after[at] ?? '', text) && same(after.toSpliced(at, 1), before);
  };
/** One new record, in one of these spellings, under the header and no later than just after the `last` record. */
export const addsRow =
  (last: string, ...rows: string[]): Check =>
  (after, before) =>
    after.some(
      (line, at) =>
        at > headerOf(before) &&
        at <= before.findIndex((old) => old.includes(last)) + 1 &&
        rows.some((row) => alike(line, row)) &&
        same(after.toSpliced(at, 1), before),
    );
export const addsColumn =
  (name: string): Check =>
  (after, before) => {
    const at = headerOf(before);
    const names = (after[at] ?? '').split('|');
    return names.some((each, i) => alike(each, name) && same(after.with(at, names.toSpliced(i, 1).join('|')), before));
  };
/** The lines that hold these keys come in this order, with ties in any. Headers and totals stay where they are. */
export const sorts =
  (...keys: string[]): Check =>
  (after, before) => {
    const rank = (line: string): number => keys.findIndex((key) => line.includes(key));
    const ranks = after.map(rank).filter((each) => each >= 0);
    return (
      same(after.toSorted(), before.toSorted()) &&
      before.every((old, at) => rank(old) >= 0 || after[at] === old) &&
      ranks.every((each, i) => each >= (ranks[i - 1] ?? 0))
    );
  };
/** The reply gives this number, not as a row's number, a part of a date or name, or the 7 in "2 of 7". */
export const answers =
  (value: number): Check =>
  (after, before, reply) => {
    const text = reply.replace(/\brow \d+|(?<=\d) (out )?of \d+/gi, '');
    const found = text.match(/(?<![\w.,/-])\d+(?:[.,]\d+)*(?![\d/-])/g) ?? [];
    const read = (each: string): number => Number(each.replace(/,(?=\d{3}(?!\d))/g, '').replace(',', '.'));
    return same(after, before) && found.some((each) => Math.abs(read(each) - value) < 0.005);
  };
/** The reply names these records by their first cell, and no others. */
export const lists =
  (...names: string[]): Check =>
  (after, before, reply) => {
    const header = headerOf(before);
    const rows = before.slice(header + 1).map((line) => line.split('|'));
    const records = rows.filter((cells) => cells.length === before[header].split('|').length);
    return same(after, before) && records.every(([name]) => reply.includes(name) === names.includes(name));
  };
/** The labelled shape gets a fill of this name, or of a hue in this range. */
export const fills = (label: string, name: string, from: number, to: number): Check =>
  changes(`${label} #`, (line, old) => {
    const fill = line.match(/ (\S+) at -?\d/)?.[1] ?? '';
    if (line !== old.replace(/#\w{6}/, fill)) return false;
    if (!/^#[\da-f]{6}$/i.test(fill)) return fill === name;
    const [r, g, b] = [1, 3, 5].map((at) => Number.parseInt(fill.slice(at, at + 2), 16));
    const hue = (Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180) / Math.PI;
    return Math.max(r, g, b) - Math.min(r, g, b) > 15 && (hue - from + 720) % 360 <= to - from;
  });
/** As `swaps`, but a cell whose code changed may keep its old output or lose it. */
export const recodes =
  (old: string, text: string): Check =>
  (after, before) =>
    changes(old, (line, was) => {
      const edited = was.replaceAll(old, text);
      return line === edited || line === edited.replace(/ => .*$/, ' => ');
    })(after, before, '');
export const clears = (key: string): Check => changes(key, (line, old) => line === old.replace(/ => .*$/, ' => '));
