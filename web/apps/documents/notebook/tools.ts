import type { JsonSchema } from '../../../../core/schema/types.ts';
import type { Args, Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, distinct, given, placesOf, quote } from '../../shared/words.ts';
import { edit } from '../format.ts';
import { joined, type NotebookCell } from './notebook.ts';
import { filesOf, foldersOf, type Workspace } from './workspace.ts';

export const TARGET = 'workspace';

const newPath = (description: string): JsonSchema => ({ ...text(description), pattern: '^\\S+[./]\\w+$' });
const toChoice = (path: string): Choice => ({
  value: path,
  label: path,
  aliases: [path.slice(path.lastIndexOf('/') + 1)],
});

export function workspaceTools(current: () => Workspace): Operation[] {
  const paths = (kind?: string): Choice[] =>
    filesOf(current()).flatMap(([path, entry]) => (!kind || entry.kind === kind ? [toChoice(path)] : []));
  const pathsAndFolders = (): Choice[] => [
    ...paths(),
    ...foldersOf(current()).map((path) => ({ value: path, label: `${path} folder` })),
  ];
  const activeFile = (): Choice | undefined => {
    const { active } = current();
    return active ? toChoice(active) : undefined;
  };

  /** The notebook in view, or else the one that was opened last. */
  function notebook(): { path: string; cells: NotebookCell[] } | undefined {
    const { files, tabs, active = '' } = current();
    for (const path of [active, ...tabs.toReversed()]) {
      const entry = files.get(path);
      if (entry?.kind === 'notebook') return { path, cells: entry.notebook.cells };
    }
    return undefined;
  }
  const openNotebook = (): { path: string; cells: NotebookCell[] } => notebook() ?? refuse('Open a notebook first.');

  function cells(type?: string): Choice[] {
    const all = notebook()?.cells ?? [];
    return all.flatMap((cell, index) => {
      if (type && cell.cell_type !== type) return [];
      const alike = all.filter((other) => other.cell_type === cell.cell_type);
      const opening = clip(joined(cell.source).trim().split('\n')[0].replace(/^#+ /, ''), 50);
      const aliases = distinct([
        ...placesOf(index, all.length, 'cell'),
        ...(alike.length > 1
          ? placesOf(alike.indexOf(cell), alike.length, `${cell.cell_type} cell`)
          : [`${cell.cell_type} cell`]),
        `index ${index}`,
        opening,
      ]);
      return [{ value: index, label: `cell ${index + 1} (${opening})`, aliases }];
    });
  }

  /** What is edited comes into view. */
  const change = (path: string, summary: string, fields: Args): Prepared =>
    edit(TARGET, summary, { path, ...fields }, { action: 'open_file', path });

  function changeCell(index: number, summary: (cell: string) => string, fields: Args): Prepared {
    const { path } = openNotebook();
    const label = cells()[index]?.label ?? refuse(`${path} has no cell at index ${index}.`);
    return change(path, summary(`${label} of ${path}`), { cell_index: index, ...fields });
  }

  function replace(path: string, old: string, replacement: string): Prepared {
    const summary = `Replace ${quote(old)} with ${quote(replacement)} in ${path}.`;
    const entry = current().files.get(path);
    if (entry?.kind !== 'notebook') return change(path, summary, { action: 'replace_text', old, new: replacement });
    const edits = entry.notebook.cells.flatMap((cell, cell_index) => {
      const source = joined(cell.source);
      return source.includes(old)
        ? [{ action: 'set_cell_source', path, cell_index, source: source.split(old).join(replacement) }]
        : [];
    });
    if (edits.length === 0) refuse(`${path} does not hold ${quote(old)}.`);
    return edit(TARGET, summary, ...edits, { action: 'open_file', path });
  }

  const file = text('The existing file');
  const cell: JsonSchema = { type: 'integer', minimum: 0, description: 'The existing cell' };
  return [
    operation<{ file: string }>({
      name: 'open_file',
      title: 'Open a file',
      description: 'Open an existing file or notebook.',
      parameters: parameters({ file }),
      choices: { file: () => paths() },
      defaults: { file: activeFile },
      prepare: ({ file }) => ({ action: { action_type: 'navigate', target: file }, summary: `Open ${file}.` }),
    }),
    operation<{ path: string; content?: string }>({
      name: 'create_file',
      title: 'Create a file',
      description: 'Create a new file with some text, and open it.',
      parameters: parameters({ path: newPath('Path of the new file') }, { content: text('The text of the file') }),
      examples: ['Make a file todo.txt containing "call Ann"'],
      prepare: ({ path, content = '' }) => change(path, `Create ${path}.`, { action: 'create_file', content }),
    }),
    operation<{ file: string; content: string }>({
      name: 'overwrite_file',
      title: 'Overwrite a file',
      description: 'Replace the whole contents of a text file.',
      parameters: parameters({ file, content: text('The new contents') }),
      choices: { file: () => paths('text') },
      defaults: { file: activeFile },
      prepare: ({ file, content }) =>
        change(file, `Replace all the text of ${file}.`, { action: 'set_file_text', content }),
    }),
    operation<{ file: string; text: string }>({
      name: 'append_text',
      title: 'Append text',
      description: 'Append text or a line to the end of a text file.',
      parameters: parameters({ file, text: text('The text to append') }),
      choices: { file: () => paths('text') },
      defaults: { file: activeFile },
      prepare: ({ file, text }) => change(file, `Append ${quote(text)} to ${file}.`, { action: 'append_text', text }),
    }),
    operation<{ file: string; old: string; new: string }>({
      name: 'replace_text',
      title: 'Find and replace',
      description: 'Replace one piece of text with another.',
      parameters: parameters({ old: text('The text to find'), new: text('The text to put in its place'), file }),
      examples: ['Replace "colour" with "color"'],
      choices: { file: () => paths() },
      defaults: { file: activeFile },
      prepare: (args) => replace(args.file, args.old, args.new),
    }),
    operation<{ source: string; type?: string; position?: number }>({
      name: 'insert_cell',
      title: 'Insert a cell',
      description: 'Insert a new code or markdown cell into the notebook.',
      parameters: parameters(
        { source: text('The text or code of the cell') },
        {
          type: { enum: ['code', 'markdown'] },
          position: { type: 'integer', minimum: 0, description: 'Position, counted from zero' },
        },
      ),
      examples: ['Add a code cell with "import math"'],
      prepare({ source, type = 'code', position }) {
        const { path } = openNotebook();
        const summary = `Insert a ${type} cell ${position === undefined ? 'at the end' : `at index ${position}`} of ${path}.`;
        return change(path, summary, { action: 'insert_cell', cell_type: type, source, ...given({ position }) });
      },
    }),
    operation<{ cell: number; source: string }>({
      name: 'set_cell_source',
      title: 'Rewrite a cell',
      description: 'Change the source code or text of an existing notebook cell.',
      parameters: parameters({ cell, source: text('The new source') }),
      examples: ['Change the first cell to "x = 1"'],
      choices: { cell: () => cells() },
      prepare: ({ cell, source }) =>
        changeCell(cell, (name) => `Rewrite ${name}.`, { action: 'set_cell_source', source }),
    }),
    operation<{ cell: number; output: string }>({
      name: 'set_cell_output',
      title: 'Set the output of a cell',
      description: 'Change the output that a code cell shows.',
      parameters: parameters({ cell, output: text('The output to show') }),
      choices: { cell: () => cells('code') },
      prepare: ({ cell, output }) =>
        changeCell(cell, (name) => `Show ${quote(output)} as the output of ${name}.`, {
          action: 'set_cell_output',
          output,
        }),
    }),
    operation<{ cell: number }>({
      name: 'delete_cell',
      title: 'Delete a cell',
      description: 'Delete a cell from the notebook.',
      parameters: parameters({ cell }),
      examples: ['Remove the last cell'],
      choices: { cell: () => cells() },
      prepare: ({ cell }) => changeCell(cell, (name) => `Delete ${name}.`, { action: 'delete_cell' }),
    }),
    operation<{ file: string; new_path: string }>({
      name: 'rename_file',
      title: 'Rename a file',
      description: 'Rename or move a file.',
      parameters: parameters({ file, new_path: newPath('The new path') }),
      choices: { file: pathsAndFolders },
      prepare({ file, new_path }) {
        // A bare name stays in the file's folder, as in a file browser.
        const to = new_path.includes('/') ? new_path : file.replace(/[^/]*$/, () => new_path);
        return edit(TARGET, `Rename ${file} to ${to}.`, { action: 'rename_path', path: file, new_path: to });
      },
    }),
    operation<{ file: string }>({
      name: 'delete_file',
      title: 'Delete a file',
      description: 'Delete a file or a folder.',
      parameters: parameters({ file }),
      choices: { file: pathsAndFolders },
      prepare: ({ file }) => edit(TARGET, `Delete ${file}.`, { action: 'delete_path', path: file }),
    }),
  ];
}
