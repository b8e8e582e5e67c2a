/** Puts the values of a new row under the columns that they belong to. */
import { bestBy } from '../../../../core/best-by.ts';
import { isFunctionWord } from '../../../../core/text/function-words.ts';
import { escapeRegex } from '../../../../core/text/patterns.ts';
import { fold, stemOf, stemsOf } from '../../../../core/text/words.ts';
import type { Prepared } from '../../adapter.ts';
import { refuse } from '../../shared/refuse.ts';
import { quote } from '../../shared/words.ts';
import { meant } from './meant.ts';
import type { Column } from './model.ts';
import { isFilled } from './model.ts';
import { headingOf, isIdentifier, isNamePart, partsOfName } from './naming.ts';
import { splitRows } from './tools-cells.ts';
import { readDate, readNumber } from './values.ts';
import type { View } from './view.ts';
import { type Entry, write } from './writing.ts';

type Placed = { column: number; value: string };

const BEAM = 40;
/** What speaks for or against a value's place. Values are mostly said from left to right, with none left out. */
const WORTH = { known: 2.5, alike: 1, unlike: -1, wrongType: -4, skip: -0.15, back: -2 };

/** "Price 3", "a price of 3" and "3 nights" say their column. */
function labelled(view: View, said: string): Placed | undefined {
  const headings = view.table.columns
    .flatMap((column) => [column.name, headingOf(column).bare].map((name) => ({ column, name: escapeRegex(name) })))
    .sort((a, b) => b.name.length - a.name.length);
  for (const { column, name } of headings) {
    const [, article, rest] = new RegExp(`^(?:(\\p{L}+) )??${name}[\\s:=]+(\\S.*)$`, 'isu').exec(said) ?? [];
    if (rest && (!article || (article === article.toLowerCase() && isFunctionWord(article)))) {
      // The "to" of "note to call back" is part of the value, which the "of" of "city of York" is not.
      const [, link = '', value = ''] = /^(\p{Ll}+) (.+)$/su.exec(rest) ?? [];
      const isLink = isFunctionWord(link) && (!/^\p{Ll}/u.test(value) || fitOf(view, value, column) === WORTH.known);
      return { column: column.index, value: isLink ? value : rest };
    }
    const [, amount] = new RegExp(`^(\\S*\\d) (?:\\p{Ll}{2} )?${name}s?$`, 'iu').exec(said) ?? [];
    if (amount && view.sampleOf(column)?.amount !== undefined) return { column: column.index, value: amount };
  }
  // One word of a heading will do before a number or a date that suits it: "due 3 May".
  const [, word = '', value = ''] = /^(\p{L}+)[\s:=]+(?:(?:on|by|of) )?(\S.*)$/su.exec(said) ?? [];
  const [column, other] = view.table.columns.filter(
    (each) => isMeasure(view, each) && stemsOf(each.name).includes(stemOf(word.toLowerCase())),
  );
  return column && !other && fitOf(view, value, column) > 0 ? { column: column.index, value } : undefined;
}

/** It holds numbers or dates. */
const isMeasure = (view: View, column: Column): boolean => view.sampleOf(column)?.amount !== undefined;

/** "Crime, 2019" is two values where a piece is plainly one of its own, and there are columns to spare. */
function withCommasParted(view: View, values: string[]): string[] {
  const { columns, keys } = view.table;
  const isKnown = (value: string): boolean =>
    columns.some(
      (column) => !keys.includes(column) && fitOf(view, labelled(view, value)?.value ?? value, column) === WORTH.known,
    );
  const standsAlone = (piece: string): boolean =>
    Boolean(labelled(view, piece)) ||
    isKnown(piece) ||
    columns.some((column) => isMeasure(view, column) && fitOf(view, piece, column) > 0);
  const parted = values.flatMap((value) => {
    const pieces = isKnown(value) ? [value] : value.split(', ');
    const items = [pieces[0]];
    for (const [i, piece] of pieces.slice(1).entries())
      items.push(standsAlone(piece) || standsAlone(pieces[i]) ? piece : `${items.pop()}, ${piece}`);
    return items;
  });
  return parted.length <= columns.length ? parted : values;
}

/** Words in a column of nothing but numbers or dates show that the values were not understood. */
function checked(view: View, value: string, column: Column): string {
  const isAmount = (row: number): boolean => !view.cell(row, column) || view.cell(row, column)?.amount !== undefined;
  const isStrict =
    isMeasure(view, column) && !isIdentifier(column) && !view.answersIn(column) && view.table.records.every(isAmount);
  if (isStrict && /\p{L}/u.test(value) && fitOf(view, value, column) === WORTH.wrongType) {
    const kind = view.sampleOf(column)?.type === 'date' ? 'dates' : 'numbers';
    refuse(
      `${quote(value)} would go under ${column.name}, which holds ${kind}. Say each value with its column, or leave it out.`,
    );
  }
  return meant(view, value, column);
}

const shapeOf = (text: string): string =>
  text.includes('@') ? '@' : /\p{L}{3}|^\D*$/u.test(text) ? (/\d/.test(text) ? 'a1' : 'a') : '1';

function fitOf(view: View, said: string, column: Column): number {
  const sample = view.sampleOf(column);
  if (!sample) return 0;
  const value = meant(view, said, column);
  const number = readNumber(value, '.') ?? readNumber(value, ',');
  if (sample.type === 'date')
    return readDate(value, { ...view.workbook.file, dateOrder: 'dmy' }) ? WORTH.known : WORTH.wrongType;
  if (view.answersIn(column)) return view.answersIn(column)?.includes(value) ? WORTH.known : WORTH.wrongType;
  if (sample.type === 'time') return /\d:\d/.test(value) ? WORTH.known : WORTH.unlike;
  if (sample.amount !== undefined) {
    if (!number) return WORTH.wrongType;
    if (isIdentifier(column) && value.length !== sample.text.length) return WORTH.unlike;
    if (number.type === 'float') return WORTH.alike;
    return number.type === sample.type || headingOf(column).unit === value.replace(/[\d.,\s]/g, '')
      ? WORTH.known
      : WORTH.unlike;
  }
  if (view.textsIn(column).has(fold(value)) && !view.table.keys.includes(column)) return WORTH.known;
  const [own, usual] = [shapeOf(value), shapeOf(sample.text)];
  if (own === usual) return own === '@' ? WORTH.known : WORTH.alike;
  return own[0] === usual[0]
    ? WORTH.alike / 2
    : number || own === '@' || usual === '@'
      ? WORTH.wrongType
      : WORTH.unlike;
}

/** The columns that suit the values best. With more values than columns, they go in the order said. */
function arranged(view: View, values: string[], free: Column[]): Placed[] {
  const beyond = (view.table.columns.at(-1)?.index ?? -1) + 1;
  if (values.length > free.length)
    return values.map((value, i) => ({ value, column: free[i]?.index ?? beyond + i - free.length }));
  let beam = [{ taken: [] as number[], worth: 0 }];
  for (const value of values) {
    const fits = free.map((column) => fitOf(view, value, column));
    const extended = beam.flatMap(({ taken, worth }) =>
      free.flatMap((_, at) => {
        const step = at - (taken.at(-1) ?? -1);
        const order = step < 0 ? WORTH.back : (step - 1) * WORTH.skip;
        return taken.includes(at) ? [] : { taken: [...taken, at], worth: worth + fits[at] + order };
      }),
    );
    beam = bestBy(extended, BEAM, ({ worth }) => worth);
  }
  return values.map((value, i) => ({ value, column: free[beam[0].taken[i]].index }));
}

/** A column's name, given as an item of its own, labels the next. */
function withLabelsJoined({ table }: View, values: string[]): string[] {
  const names = new Set(table.columns.flatMap((column) => [fold(column.name), fold(headingOf(column).bare)]));
  const isLabel = (i: number): boolean =>
    names.has(fold(values[i] ?? '')) && i + 1 < values.length && !names.has(fold(values[i + 1]));
  return values.flatMap((value, i) => (isLabel(i) ? [] : isLabel(i - 1) ? `${values[i - 1]}: ${value}` : value));
}

/** Columns that a formula fills are passed over, unless there is a value for each. */
function placed(view: View, said: string[]): Placed[] {
  const values = withCommasParted(view, withLabelsJoined(view, said));
  const { table, sheet } = view;
  const above = sheet.rows[table.records.at(-1) ?? -1] ?? [];
  const labels = values.map((value) => labelled(view, value));
  const fixed = labels.filter(
    (one, i) => one && labels.findIndex((other) => other?.column === one.column) === i,
  ) as Placed[];
  const others = values.filter((_, i) => !fixed.includes(labels[i] as Placed));
  const free = table.columns.filter(
    ({ index }) =>
      (values.length >= table.columns.length || !above[index]?.formula) &&
      !fixed.some(({ column }) => column === index),
  );
  // A whole name is parted between the columns for its parts.
  const parts = free.filter(isNamePart);
  const isNew = (value: string): boolean =>
    !/\d/.test(value) && free.every((column) => fitOf(view, value, column) < WORTH.known);
  const whole = parts.length === 2 && others.length < free.length ? others.find(isNew) : undefined;
  const named = partsOfName(whole ?? '', parts);
  if (!named) return [...fixed, ...arranged(view, others, free)];
  const rest = arranged(
    view,
    others.toSpliced(others.indexOf(whole as string), 1),
    free.filter((each) => !parts.includes(each)),
  );
  return [...fixed, ...named, ...rest];
}

/** Values that are each a row, as "Jan=10" and "Feb=12" are, make a row each. */
function rowsIn({ table: { columns } }: View, values: string[]): string[][] {
  const rows = splitRows(values.join(';'));
  const isLabel = (word: string): boolean => columns.some(({ name }) => name.toLowerCase() === word.toLowerCase());
  // "Lee, Ann", "10:30" and "1,200" are single cells. A row has both a name and a number.
  const isRow = (cells: string[]): boolean =>
    cells.length === rows[0].length &&
    cells.length <= columns.length &&
    !isLabel(cells[0]) &&
    cells.some((cell) => /^\p{L}\D*$/u.test(cell)) &&
    cells.some((cell) => readNumber(cell, '.'));
  return rows.length >= values.length && rows.every(isRow) ? rows : [values];
}

export function appendRows(view: View, values: string[]): Prepared {
  const { table, sheet } = view;
  const last = table.records.at(-1) ?? table.header;
  const top = last === undefined ? sheet.rows.findLastIndex((cells) => cells?.some(isFilled)) + 1 : last + 1;
  const rows = rowsIn(view, values).map((cells, i) =>
    placed(view, cells)
      .sort((a, b) => a.column - b.column)
      .map(({ column, value }) => {
        const own = table.columns.find(({ index }) => index === column);
        return { row: top + i, column, value: own ? checked(view, value, own) : value };
      }),
  );
  const shown = ({ column, value }: Entry): string =>
    [table.columns.find(({ index }) => index === column)?.name, quote(value)].join(' ').trim();
  const what = rows.length > 1 ? `rows ${top + 1} to ${top + rows.length}` : `row ${top + 1}`;
  const first = last === undefined ? undefined : rows.map((_, i) => ({ action: 'insert_row', after: top + i }));
  const cells = rows.map((entries) => entries.map(shown).join(', ')).join('; ');
  return write(view, rows.flat(), `Add ${what} to ${sheet.name}: ${cells}`, { first });
}
