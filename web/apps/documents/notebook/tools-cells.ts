import type { JsonSchema } from '../../../../core/schema/types.ts';
import type { Args, Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { numbers, operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, count, distinct, given, listed, quote } from '../../shared/words.ts';
import { edit, perState } from '../format.ts';
import { type Destination, destination, indexOfNew, insertion, lastFirst, movesOf, swapMoves } from '../order.ts';
import { joined, type NotebookCell } from './notebook.ts';
import type { Workspace } from './workspace.ts';

export const TARGET = 'workspace';

/** What is edited comes into view. */
export const change = (path: string, summary: string, ...operations: Args[]): Prepared =>
  edit(
    TARGET,
    summary,
    operations.map((fields) => ({ path, ...fields })),
    { action: 'open_file', path },
  );

/** The notebook in view, or else the one that was opened last. */
export function notebookOf({
  files,
  tabs,
  active = '',
}: Workspace): { path: string; cells: NotebookCell[] } | undefined {
  for (const path of [active, ...tabs.toReversed()]) {
    const entry = files.get(path);
    if (entry?.kind === 'notebook') return { path, cells: entry.notebook.cells };
  }
  return undefined;
}

/** Valued by index, and named by number from 1. */
export const cellChoices: (workspace: Workspace) => Choice[] = perState((workspace: Workspace): Choice[] =>
  (notebookOf(workspace)?.cells ?? []).map(({ source, cell_type, outputs = [] }, index) => {
    const whole = joined(source).trim();
    const opening = clip(whole.split('\n')[0].replace(/^#+ /, ''), 50);
    return {
      value: index,
      label: `cell ${index + 1} (${opening})`,
      aliases: distinct([`cell ${index + 1}`, `${index + 1}`, opening, clip(whole, 300)]),
      fields: {
        type: cell_type,
        empty: whole === '',
        error: outputs.some((each) => (each as Args)?.output_type === 'error'),
      },
    };
  }),
);

const toOperation = ([cell_index, position]: number[]): Args => ({ action: 'move_cell', cell_index, position });

export function cellTools(current: () => Workspace): Operation[] {
  const cells = (): Choice[] => cellChoices(current());
  const openNotebook = (): { path: string; cells: NotebookCell[] } =>
    notebookOf(current()) ?? refuse('Open a notebook first.');
  const labelOf = (index: number): string =>
    cells()[index]?.label ?? refuse(`${openNotebook().path} has no cell at index ${index}.`);

  function changeCell(index: number, summary: (cell: string) => string, fields: Args): Prepared {
    const { path } = openNotebook();
    return change(path, summary(`${labelOf(index)} of ${path}`), { cell_index: index, ...fields });
  }

  const cell: JsonSchema = { type: 'integer', minimum: 0, description: 'The existing cell' };
  return [
    operation<{ source: string; type?: string; position?: number; where?: string; target?: number }>({
      name: 'insert_cell',
      title: 'Insert a cell',
      description: 'Insert a new code or markdown cell into the notebook.',
      parameters: parameters(
        { source: text('The text or code of the cell') },
        {
          type: { enum: ['code', 'markdown'] },
          position: { type: 'integer', minimum: 0, description: 'Zero-based position' },
          ...insertion('cell'),
        },
      ),
      examples: ['Add a code cell with "import math"'],
      choices: { target: cells },
      prepare({ source, type = 'code', where, target, position: index }) {
        const { path } = openNotebook();
        const position = target === undefined && index !== undefined ? index : indexOfNew({ where, target });
        const summary = `Insert a ${type} cell ${position === undefined ? 'at the end' : `as cell ${position + 1}`} of ${path}.`;
        return change(path, summary, { action: 'insert_cell', cell_type: type, source, ...given({ position }) });
      },
    }),
    operation<{ cell: number; source: string }>({
      name: 'set_cell_source',
      title: 'Rewrite a cell',
      description: 'Change the source code or text of an existing notebook cell.',
      parameters: parameters({ cell, source: text('The new source') }),
      examples: ['Change the first cell to "x = 1"'],
      choices: { cell: cells },
      prepare: ({ cell, source }) =>
        changeCell(cell, (name) => `Rewrite ${name} as ${quote(source)}.`, { action: 'set_cell_source', source }),
    }),
    operation<{ cell: number; output: string }>({
      name: 'set_cell_output',
      title: 'Set the output of a cell',
      description: 'Change the output that a code cell shows.',
      parameters: parameters({ cell, output: text('The output to show') }),
      choices: { cell: cells },
      prepare: ({ cell, output }) =>
        changeCell(cell, (name) => `Show ${quote(output)} as the output of ${name}.`, {
          action: 'set_cell_output',
          output,
        }),
    }),
    operation<{ cells: number[] }>({
      name: 'delete_cell',
      title: 'Delete a cell',
      description: 'Delete a cell from the notebook.',
      parameters: parameters({ cells: numbers('The existing cells') }),
      examples: ['Remove the last cell'],
      choices: { cells },
      prepare(args) {
        const { path } = openNotebook();
        const deletions = lastFirst(args.cells).map((cell_index) => ({ action: 'delete_cell', cell_index }));
        return change(path, `Delete ${listed(args.cells, labelOf)} of ${path}.`, ...deletions);
      },
    }),
    operation<{ cells?: number[] }>({
      name: 'clear_outputs',
      title: 'Clear outputs',
      description: 'Remove the outputs of all cells, or of some, and keep their code.',
      parameters: parameters({}, { cells: numbers('Only these cells') }),
      examples: ['Clear all outputs'],
      choices: { cells },
      prepare(args) {
        const { path, cells: all } = openNotebook();
        const hasRun = (index: number): boolean => Boolean(all[index]?.outputs?.length || all[index]?.execution_count);
        const indexes = (args.cells ?? [...all.keys()]).filter(hasRun);
        if (indexes.length === 0) refuse('That would change nothing: there is no output to clear.');
        const cleared = { action: 'set_cell_output', path, output: '', execution_count: null };
        const what = indexes.length === 1 ? labelOf(indexes[0]) : count(indexes.length, 'cell');
        return edit(
          TARGET,
          `Clear the output of ${what} of ${path}.`,
          indexes.map((cell_index) => ({ ...cleared, cell_index })),
        );
      },
    }),
    operation<{ cells: number[] } & Destination>({
      name: 'move_cell',
      title: 'Move a cell',
      description: 'Move a cell to another place in the notebook.',
      parameters: parameters({ cells: numbers('The cell to move') }, destination('cell')),
      examples: ['Move cell 7 before cell 6'],
      choices: { cells, target: cells },
      prepare({ cells: moved, ...to }) {
        const [{ path }, what] = [openNotebook(), listed(moved, labelOf)];
        const { places, moves } = movesOf(moved, cells().length, to);
        return change(path, `Move ${what} of ${path} to ${places}.`, ...moves.map(toOperation));
      },
    }),
    operation<{ cell: number; line: string }>({
      name: 'append_to_cell',
      title: 'Add a line to a cell',
      description: 'Add a line at the end of an existing cell, and keep what is in it.',
      parameters: parameters({ cell, line: text('The line to add') }),
      examples: ['Add "x += 1" to cell 3'],
      choices: { cell: cells },
      prepare({ cell, line }) {
        const source = `${joined(openNotebook().cells[cell]?.source).trimEnd()}\n${line}`.replace(/^\n/, '');
        return changeCell(cell, (name) => `Add ${quote(line)} to ${name}.`, { action: 'set_cell_source', source });
      },
    }),
    operation<{ cell: number }>({
      name: 'duplicate_cell',
      title: 'Duplicate a cell',
      description: 'Make a copy of an existing cell.',
      parameters: parameters({ cell }),
      choices: { cell: cells },
      prepare({ cell }) {
        const { path, cells: all } = openNotebook();
        const summary = `Put a copy of ${labelOf(cell)} of ${path} below it.`;
        const { cell_type, source } = all[cell];
        return change(path, summary, { action: 'insert_cell', cell_type, source: joined(source), position: cell + 1 });
      },
    }),
    operation<{ cell: number; other: number }>({
      name: 'swap_cells',
      title: 'Swap two cells',
      description: 'Make two cells change places.',
      parameters: parameters({ cell, other: { ...cell, description: 'The other cell' } }),
      choices: { cell: cells, other: cells },
      prepare({ cell, other }) {
        const { path } = openNotebook();
        const moves = swapMoves(cell, other).map(toOperation);
        return change(path, `Swap ${labelOf(cell)} and ${labelOf(other)} of ${path}.`, ...moves);
      },
    }),
    operation<{ cell: number; type: string }>({
      name: 'convert_cell',
      title: 'Convert a cell',
      description: 'Change the type of a cell.',
      parameters: parameters({ cell, type: { enum: ['code', 'markdown', 'raw'] } }),
      choices: { cell: cells },
      prepare({ cell, type }) {
        if (openNotebook().cells[cell]?.cell_type === type)
          refuse(`That would change nothing: it is a ${type} cell already.`);
        return changeCell(cell, (name) => `Make ${name} a ${type} cell, with no output.`, {
          action: 'set_cell_type',
          cell_type: type,
        });
      },
    }),
  ];
}
