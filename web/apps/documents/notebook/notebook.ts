import * as z from 'zod/mini';
import { isRecord } from '../../../../core/json.ts';
import { carrySpellings, stringifyExact } from '../../shared/exact-json.ts';
import { refuse } from '../../shared/refuse.ts';
import { conform } from '../../shared/shape.ts';

export const CELL_TYPES = ['code', 'markdown', 'raw'] as const;

type Lines = string | string[];
export type NotebookCell = { cell_type: string; source: Lines; outputs?: unknown[]; [key: string]: unknown };
/** The parsed file itself, so that metadata, attachments and rich outputs stay as they are. */
export type Notebook = { cells: NotebookCell[]; nbformat_minor?: number; [key: string]: unknown };

const notebookShape = z.object({
  nbformat: z.optional(z.number()),
  cells: z.array(
    z.object({
      cell_type: z.enum(CELL_TYPES),
      source: z.union([z.string(), z.array(z.string())]),
      outputs: z.optional(z.array(z.unknown())),
    }),
  ),
});

export function readNotebook(json: unknown, subject: string): Notebook {
  if (isRecord(json) && typeof json.nbformat === 'number' && json.nbformat !== 4) {
    refuse(`${subject} is in notebook format ${json.nbformat}, not 4. Open and save it in Jupyter first.`);
  }
  conform(notebookShape, json, `The notebook ${subject}`);
  return json as Notebook;
}

export function blankNotebook(): Notebook {
  return { cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 };
}

export function copyNotebook(notebook: Notebook): Notebook {
  return carrySpellings(notebook, { ...notebook, cells: notebook.cells.map((cell) => ({ ...cell })) });
}

/** In Jupyter's own layout, so that a diff shows only the edit. */
export function writeNotebook(notebook: Notebook): string {
  return `${stringifyExact(notebook, { indent: ' ' })}\n`;
}

export function joined(lines: unknown): string {
  return [lines ?? ''].flat().join('');
}

export function toLines(text: string): string[] {
  return text.replace(/\r\n/g, '\n').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function newCell(notebook: Notebook, type: string, source: string): NotebookCell {
  const isCode = type === 'code';
  const hasIds = (notebook.nbformat_minor ?? 0) >= 5;
  return {
    cell_type: type,
    ...(isCode && { execution_count: null }),
    ...(hasIds && { id: unusedId(notebook) }),
    metadata: {},
    ...(isCode && { outputs: [] }),
    source: toLines(source),
  };
}

/** Not random, as undo replays edits. */
function unusedId({ cells }: Notebook): string {
  const taken = new Set(cells.map(({ id }) => id));
  for (let seed = cells.length + 1; ; seed++) {
    const id = (Math.imul(seed, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
    if (!taken.has(id)) return id;
  }
}

/** What a cell shows as text, less the final line break. */
export function outputOf({ outputs = [] }: NotebookCell): string {
  const texts = outputs.filter(isRecord).map((output) => {
    if (output.output_type === 'error') return `${output.ename}: ${output.evalue}\n`;
    return isRecord(output.data) ? `${joined(output.data['text/plain'])}\n` : joined(output.text);
  });
  return texts.join('').trimEnd();
}
