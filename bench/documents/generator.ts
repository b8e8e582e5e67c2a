// Documents of any size, each with an edit that touches all of it.
import { readFileSync } from 'node:fs';
import { strToU8, unzipSync, zipSync } from 'fflate';
import type { Args } from '../../core/types.ts';

/** `size` counts rows, shapes or cells, in a large document. */
export type BulkEdit = { name: string; size: number; make(size: number): Uint8Array; tool: string; args: Args };

const times = (size: number, part: (i: number) => string): string =>
  Array.from({ length: size }, (_, i) => part(i + 1)).join('');

/** A sample file, with other content in one part. */
function refilled(name: string, path: string, old: RegExp, content: string): Uint8Array {
  const files = unzipSync(readFileSync(new URL(`sets/practice/files/${name}`, import.meta.url)));
  return zipSync(
    { ...files, [path]: strToU8(new TextDecoder().decode(files[path]).replace(old, () => content)) },
    { level: 1 },
  );
}

const odsCell = (text: string): string =>
  `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
const xlsxCell = (text: string): string => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
const replace = { tool: 'replace', args: { old: 'open', new: 'done' }, size: 10_000 };
export const BULK_EDITS: BulkEdit[] = [
  { ...replace, name: 'rows.csv', make: (size) => strToU8(times(size, (i) => `item ${i},open\n`)) },
  {
    ...replace,
    name: 'rows.ods',
    make: (size) =>
      refilled(
        'stock.ods',
        'content.xml',
        /<table:table-row.*<\/table:table-row>/s,
        times(size, (i) => `<table:table-row>${odsCell(`item ${i}`)}${odsCell('open')}</table:table-row>`),
      ),
  },
  {
    ...replace,
    name: 'rows.xlsx',
    make: (size) =>
      refilled(
        'stock.xlsx',
        'xl/worksheets/sheet1.xml',
        /<row.*<\/mergeCells>/s,
        `${times(size, (i) => `<row>${xlsxCell(`item ${i}`)}${xlsxCell('open')}</row>`)}</sheetData>`,
      ),
  },
  {
    name: 'shapes.svg',
    size: 5_000,
    make: (size) =>
      strToU8(
        `<svg xmlns="http://www.w3.org/2000/svg"><g id="all">${times(size, (i) => `<circle cx="${i}" r="1" fill="blue"/>`)}</g></svg>`,
      ),
    tool: 'set_fill',
    args: { element: 'all', color: 'red' },
  },
  {
    name: 'cells.ipynb',
    size: 2_000,
    make: (size) =>
      strToU8(
        JSON.stringify({
          nbformat: 4,
          cells: Array.from({ length: size }, (_, i) => ({ cell_type: 'code', source: `df = ${i}` })),
        }),
      ),
    tool: 'replace_text',
    args: { file: 'cells.ipynb', old: 'df', new: 'data' },
  },
];
