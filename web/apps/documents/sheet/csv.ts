/** Delimited text. Each field keeps its spelling and each row its line end, so a save changes only what was edited. */
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { decodeText } from '../../../../core/text/decode.ts';
import { refuse } from '../../shared/refuse.ts';
import { type Bytes, encode } from '../../shared/text.ts';
import { type Cell, cellCounter, type Sheet, type SheetFile, type Workbook } from './model.ts';
import { positionAfter } from './moves.ts';
import { type Conventions, dateOrderOf, decimalMarkOf, readStored } from './values.ts';

type Line = { fields: string[]; end: string };

const DELIMITERS = ['\t', ';', ',', '|'];
const SAMPLED_LINES = 50;

/** Undefined if a quoted field never ends. */
function split(text: string, delimiter: string, most = Infinity): Line[] | undefined {
  const field = new RegExp(
    `( *"[^"]*(?:""[^"]*)*" *|(?!")[^${delimiter}\\r\\n]*)([${delimiter}]|\\r\\n|\\r|\\n|$)`,
    'y',
  );
  const lines: Line[] = [];
  let fields: string[] = [];
  while ((field.lastIndex < text.length || fields.length > 0) && lines.length < most) {
    const [, written, end] = field.exec(text) ?? [];
    if (written === undefined) return undefined;
    fields.push(written);
    if (end === delimiter) continue;
    lines.push({ fields, end });
    fields = [];
  }
  return lines;
}

/** The one that parts most lines into the same number of fields. On a tie the comma loses, as it may be decimal. */
function delimiterOf(text: string, name: string): string {
  const agreeing = DELIMITERS.map((delimiter) => {
    const widths = (split(text, delimiter, SAMPLED_LINES) ?? []).map(({ fields }) => fields.length);
    const groups = Map.groupBy(widths, (width) => width);
    return Math.max(0, ...[...groups].map(([width, lines]) => (width > 1 ? lines.length : 0)));
  });
  const best = Math.max(...agreeing);
  return best > 0 ? DELIMITERS[agreeing.indexOf(best)] : /\.(tsv|tab)$/i.test(name) ? '\t' : ',';
}

const isQuoted = (field: string): boolean => /^ *".*" *$/s.test(field);
const unquoted = (field: string): string =>
  isQuoted(field) ? field.trim().slice(1, -1).replaceAll('""', '"').replaceAll('\r\n', '\n') : field;

/** With the byte order mark that the file had, and so in its encoding. */
function encoded(content: string, mark: string | null): Bytes {
  const text = mark ? `\uFEFF${content}` : content;
  if (!mark || mark === 'utf-8') return encode(text);
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let i = 0; i < text.length; i++) view.setUint16(i * 2, text.charCodeAt(i), mark === 'utf-16le');
  return new Uint8Array(view.buffer);
}

/** Whether a spreadsheet program would run this text. It is then saved after an apostrophe. */
export const looksLikeFormula = ({ type, text }: Cell): boolean =>
  type === 'string' && /^\s*(=|[-+@].)/s.test(text) && !/^[-+]\d+$/.test(text);

function cellOf(notation: string, conventions: Conventions): Cell {
  const text = unquoted(notation).trim();
  if (/^=./.test(text)) return { type: 'string', text: '', formula: text.slice(1), isStale: true, notation };
  return { type: 'string', text: text.replace(/^'(?=\s*[-+=@])/, ''), notation, ...readStored(text, conventions) };
}

export function readCsv(bytes: Bytes, subject: string): Workbook {
  const whole = decodeText(bytes, subject);
  const mark = getBOMEncoding(bytes);
  const [hint = '', named] = /^sep=([\t;,|])\r?\n/.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const delimiter = named ?? delimiterOf(text, subject);
  const lines = split(text, delimiter) ?? refuse(`${subject} is damaged: a quoted field does not end where it should.`);
  const texts = lines.flatMap(({ fields }) => fields.map((field) => unquoted(field).trim()).filter(Boolean));
  cellCounter()(texts.length);
  const conventions: Conventions = {
    kind: 'CSV',
    decimalMark: decimalMarkOf(texts, delimiter === ';' ? ',' : '.'),
    dateOrder: dateOrderOf(texts),
  };
  const rows = lines.map(({ fields }) => fields.map((field) => cellOf(field, conventions)));
  const quotesAll = lines.every(({ fields }) => fields.every((field) => field === '' || isQuoted(field)));
  const ends = lines.map(({ end }) => end);

  function fieldOf(cell: Cell | undefined): string {
    if (!cell?.isEdited) return cell?.notation ?? '';
    const content = cell.formula ? `=${cell.formula}` : looksLikeFormula(cell) ? `'${cell.text}` : cell.text;
    // Another program may part fields at another delimiter, and so find a formula inside this one.
    const needsQuotes = quotesAll || content.includes(delimiter) || /["\r\n]|^\s|\s$|[\t;,]\s*[-+=@]/.test(content);
    return needsQuotes ? `"${content.replaceAll('"', '""')}"` : content;
  }

  const write: SheetFile['write'] = ({ sheets: [sheet], moves }) => {
    const endOf = new Map(
      ends.map((end, row) => [positionAfter(moves.filter(isOfRows), { row, column: 0 })?.row, end]),
    );
    const width = sheet.rows.reduce((most, cells) => Math.max(most, cells.length), 0);
    const isWider = width > rows.reduce((most, cells) => Math.max(most, cells.length), 0);
    const written = Array.from(sheet.rows, (cells = [], row) => {
      const isPadded = cells.some(({ isEdited }) => isEdited) || (isWider && cells.length > 1);
      const fields = Array.from({ length: isPadded ? width : cells.length }, (_, column) => fieldOf(cells[column]));
      const isLast = row === sheet.rows.length - 1;
      return fields.join(delimiter) + (isLast && ends.at(-1) === '' ? '' : endOf.get(row) || ends[0] || '\n');
    });
    const type = delimiter === '\t' ? 'text/tab-separated-values' : 'text/csv';
    return { bytes: encoded(hint + written.join(''), mark), type };
  };
  const sheet: Sheet = { name: 'Sheet1', rows, merges: [] };
  const file: SheetFile = { ...conventions, dialect: 'excel', write };
  return { file, sheets: [sheet], active: 0, moves: [], links: [], isEdited: false };
}

const isOfRows = ({ axis }: { axis: string }): boolean => axis === 'row';
