import * as z from 'zod/mini';
import type { Args } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { conform, filled, members, numeric, or, scalar } from '../../shared/shape.ts';
import { count, quote } from '../../shared/words.ts';
import {
  blankNotebook,
  CELL_TYPES,
  copyNotebook,
  type Notebook,
  type NotebookCell,
  newCell,
  toLines,
  writeNotebook,
} from './notebook.ts';
import { bytesOf, checkPath, type Entry, entryOf, foldersOf, openFile, type Workspace } from './workspace.ts';

const path = filled;
/** A new notebook may be given as an object. */
const asJson = z.pipe(
  members,
  z.transform((value) => JSON.stringify(value)),
);
const index = z.pipe(numeric, z.int().check(z.gte(0)));

const operationShape = z.discriminatedUnion('action', [
  z.object({ action: z.literal('open_file'), path }),
  z.object({ action: z.literal('create_file'), path, content: or(z.union([scalar, asJson]), '') }),
  z.object({ action: z.literal('set_file_text'), path, content: scalar }),
  z.object({ action: z.literal('append_text'), path, text: scalar }),
  z.object({
    action: z.literal('replace_text'),
    path,
    old: filled,
    new: scalar,
    count: z.nullish(z.union([numeric, z.literal('all')])),
  }),
  z.object({ action: z.literal('set_cell_source'), path, cell_index: index, source: scalar }),
  z.object({
    action: z.literal('set_cell_output'),
    path,
    cell_index: index,
    output: scalar,
    execution_count: z.nullish(index),
  }),
  z.object({
    action: z.literal('insert_cell'),
    path,
    cell_type: or(z.enum(CELL_TYPES), 'code'),
    source: or(scalar, ''),
    position: z.nullish(z.union([index, z.literal('end')])),
    output: z.optional(scalar),
    execution_count: z.nullish(index),
  }),
  z.object({ action: z.literal('delete_cell'), path, cell_index: index }),
  z.object({ action: z.literal('move_cell'), path, cell_index: index, position: index }),
  z.object({ action: z.literal('set_cell_type'), path, cell_index: index, cell_type: z.enum(CELL_TYPES) }),
  z.object({ action: z.literal('rename_path'), path, new_path: filled }),
  z.object({ action: z.literal('delete_path'), path }),
]);

export function applyToWorkspace(workspace: Workspace, raw: Args): void {
  const operation = conform(operationShape, raw, 'The operation');
  const { path } = operation;
  switch (operation.action) {
    case 'open_file':
      openFile(workspace, path);
      break;
    case 'create_file': {
      const isBlankNotebook = path.endsWith('.ipynb') && operation.content.trim() === '';
      add(workspace, path, entryOf(path, isBlankNotebook ? writeNotebook(blankNotebook()) : operation.content));
      break;
    }
    case 'set_file_text':
      editText(workspace, path, () => operation.content);
      break;
    case 'append_text':
      editText(workspace, path, (text) => text + operation.text);
      break;
    case 'replace_text':
      editText(workspace, path, (text) => {
        if (!text.includes(operation.old)) refuse(`${path} does not hold ${quote(operation.old)}.`);
        let left = typeof operation.count === 'number' && operation.count >= 0 ? operation.count : Infinity;
        return text.replaceAll(operation.old, (old) => (left-- > 0 ? operation.new : old));
      });
      break;
    case 'set_cell_source':
      cellAt(editable(workspace, path), operation.cell_index).source = toLines(operation.source);
      break;
    case 'set_cell_output':
      setOutput(cellAt(editable(workspace, path), operation.cell_index), operation.output, operation.execution_count);
      break;
    case 'insert_cell': {
      const notebook = editable(workspace, path);
      const cell = newCell(notebook, operation.cell_type, operation.source);
      if (operation.output) setOutput(cell, operation.output, operation.execution_count);
      notebook.cells.splice(
        typeof operation.position === 'number' ? operation.position : notebook.cells.length,
        0,
        cell,
      );
      break;
    }
    case 'delete_cell': {
      const notebook = editable(workspace, path);
      notebook.cells.splice(notebook.cells.indexOf(cellAt(notebook, operation.cell_index)), 1);
      break;
    }
    case 'move_cell': {
      const notebook = editable(workspace, path);
      const [cell] = [operation.cell_index, operation.position].map((at) => cellAt(notebook, at));
      notebook.cells.splice(operation.cell_index, 1);
      notebook.cells.splice(operation.position, 0, cell);
      break;
    }
    case 'set_cell_type': {
      const notebook = editable(workspace, path);
      const { id, metadata = {}, source } = cellAt(notebook, operation.cell_index);
      notebook.cells[operation.cell_index] = { ...newCell(notebook, operation.cell_type, ''), id, metadata, source };
      break;
    }
    case 'rename_path':
      rename(workspace, path, checkPath(operation.new_path));
      break;
    case 'delete_path':
      take(workspace, path);
      workspace.tabs = workspace.tabs.filter((tab) => workspace.files.has(tab));
      if (!workspace.files.has(workspace.active ?? '')) workspace.active = workspace.tabs.at(-1);
  }
}

const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

function add(workspace: Workspace, path: string, entry: Entry): void {
  const isFileAbove = ([other, { kind }]: [string, Entry]): boolean => kind !== 'folder' && isWithin(path, other);
  const taken =
    [...workspace.files].find(isFileAbove)?.[0] ??
    (entry.kind !== 'folder' && foldersOf(workspace).includes(path) && path);
  if (taken) refuse(`${taken} exists already.`);
  workspace.files.set(checkPath(path), entry);
}

/** Removes a file, or a folder with all that is in it. The folder above stays, even if that empties it. */
function take(workspace: Workspace, path: string): [string, Entry][] {
  const taken = [...workspace.files].filter(([other]) => isWithin(other, path));
  if (taken.length === 0) refuse(`The workspace has no file or folder ${path}.`);
  for (const [other] of taken) workspace.files.delete(other);
  const above = path.split('/').slice(0, -1).join('/');
  if (above && !foldersOf(workspace).includes(above)) workspace.files.set(above, { kind: 'folder' });
  return taken;
}

function rename(workspace: Workspace, from: string, to: string): void {
  if (isWithin(to, from)) refuse(`${from} cannot be moved onto or into itself.`);
  if (foldersOf(workspace).includes(to)) refuse(`${to} exists already.`);
  const moved = (path: string): string => (isWithin(path, from) ? to + path.slice(from.length) : path);
  for (const [path, entry] of take(workspace, from)) {
    const changesKind = path.endsWith('.ipynb') !== moved(path).endsWith('.ipynb');
    add(workspace, moved(path), changesKind ? entryOf(moved(path), new TextDecoder().decode(bytesOf(entry))) : entry);
  }
  workspace.tabs = workspace.tabs.map(moved);
  workspace.active &&= moved(workspace.active);
}

function entryAt({ files }: Workspace, path: string): Entry {
  return files.get(path) ?? refuse(`The workspace has no file ${path}.`);
}

function editText(workspace: Workspace, path: string, change: (text: string) => string): void {
  const entry = entryAt(workspace, path);
  if (entry.kind !== 'text')
    refuse(`${path} is a ${entry.kind === 'binary' ? 'binary file' : entry.kind}, not a text file.`);
  workspace.files.set(path, { ...entry, bytes: undefined, text: change(entry.text).replaceAll('\r\n', '\n') });
}

/** Entries are shared with earlier versions, so the notebook is replaced by a copy that may be changed. */
function editable(workspace: Workspace, path: string): Notebook {
  const entry = entryAt(workspace, path);
  if (entry.kind !== 'notebook') refuse(`${path} is not a notebook.`);
  if (workspace.owned?.has(entry.notebook)) return entry.notebook;
  const notebook = copyNotebook(entry.notebook);
  workspace.owned?.add(notebook);
  workspace.files.set(path, { kind: 'notebook', notebook });
  return notebook;
}

function cellAt({ cells }: Notebook, index: number): NotebookCell {
  return (
    cells[index] ??
    refuse(`There is no cell ${index}: the notebook has ${count(cells.length, 'cell')}, counted from 0.`)
  );
}

function setOutput(cell: NotebookCell, output: string, executionCount?: number | null): void {
  if (cell.cell_type !== 'code') refuse(`Only a code cell has an output, and this one is ${cell.cell_type}.`);
  cell.outputs = output === '' ? [] : [{ name: 'stdout', output_type: 'stream', text: toLines(output) }];
  if (executionCount !== undefined) cell.execution_count = executionCount;
}
