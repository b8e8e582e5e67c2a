/** Which of a table's columns name its records, and what its headings say besides a name. */
import type { Cell, Column } from './model.ts';

/** How forms and exports head the two parts of a person's name. */
const NAME_PART = /^(first|given|fore|last|family|sur)[ _]?(name)?$/i;
const IDENTIFIER = /(^|[ _])(id|no|nr|number|code|ref|sku)\.?$|#$/i;
const UNIT = /\s*(?:[([]([^()[\]]+)[)\]]|([%\p{Sc}]))$/u;
/** Texts with more words than this, on average, are remarks. */
const MOST_WORDS = 6;
const MOST_PAIRED = 4;

/** "Weight (kg)" is the weight, in kg. */
export function headingOf({ name }: Column): { bare: string; unit?: string } {
  const found = UNIT.exec(name);
  return found?.index ? { bare: name.slice(0, found.index), unit: found[1] ?? found[2] } : { bare: name };
}

/** Its numbers tell records apart, and measure nothing. */
export const isIdentifier = ({ name }: Column): boolean => IDENTIFIER.test(name);

export const isNamePart = ({ name }: Column): boolean => NAME_PART.test(name);

/** A whole name, under the two columns for its parts. The surname is its last word. */
export function partsOfName(whole: string, parts: Column[]): { column: number; value: string }[] | undefined {
  const [, given, surname] = /^([^,@]+?) ((?:\p{Ll}+ )*\S+)$/u.exec(whole) ?? [];
  if (!given || parts.length !== 2 || !parts.every(isNamePart)) return undefined;
  return parts.map(({ index, name }) => ({
    column: index,
    value: /^(first|given|fore)/i.test(name) ? given : surname,
  }));
}

/** One column, or two where it takes both: a first name and a surname, or a region and a product. */
export function keysOf(columns: Column[], records: Cell[][]): Column[] {
  const parts = columns.filter(isNamePart);
  if (parts.length === 2) return parts;
  const textsIn = (...some: Column[]): string[] =>
    records.map((cells) => some.map(({ index }) => cells[index]?.text ?? '').join('\n')).filter((text) => text.trim());
  const variety = (...some: Column[]): number => new Set(textsIn(...some)).size / records.length;
  const isCoded = (column: Column): boolean =>
    textsIn(column).filter((text) => /[\d@]/.test(text)).length * 2 > records.length;
  const isRemark = (column: Column): boolean =>
    textsIn(column).join(' ').split(' ').length > records.length * MOST_WORDS;

  const worded = columns.filter(({ sample }) => sample?.type === 'string' && !sample.formula);
  const names = worded.filter((column) => !isCoded(column) && !isRemark(column));
  const one =
    names.find((column) => variety(column) > 0.9) ??
    names.find((column) => variety(column) > 0.7) ??
    worded.find((column) => variety(column) > 0.7);
  if (one) return [one];
  const pairs = names.slice(0, MOST_PAIRED).flatMap((second, i) => names.slice(0, i).map((first) => [first, second]));
  // A log goes by its dates, and a ledger by its numbers.
  const serial = columns.slice(0, 1).filter((column) => variety(column) === 1);
  return (
    [pairs.find((pair) => variety(...pair) === 1) ?? [], serial, worded.slice(0, 1), columns.slice(0, 1)].find(
      ({ length }) => length > 0,
    ) ?? []
  );
}
