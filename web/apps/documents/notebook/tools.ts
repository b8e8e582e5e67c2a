import type { JsonSchema } from '../../../../core/schema/types.ts';
import type { Args, Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { integer, operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { count, quote } from '../../shared/words.ts';
import { edit } from '../format.ts';
import {
  countMatches,
  finderFor,
  finderOf,
  REMOVAL,
  REMOVED,
  REPLACED,
  replacementOf,
  withoutRepeats,
} from '../runs.ts';
import { joined } from './notebook.ts';
import { cellChoices, cellTools, change, TARGET } from './tools-cells.ts';
import { contentTools } from './tools-contents.ts';
import { filesOf, foldersOf, type Workspace } from './workspace.ts';

type Replacement = { file: string; old: string; new: string; cell?: number };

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

  function replace({ file: path, cell, ...asked }: Replacement): Prepared {
    const entry = current().files.get(path);
    const texts =
      entry?.kind === 'notebook'
        ? entry.notebook.cells.map(({ source }, index) => (index === (cell ?? index) ? joined(source) : ''))
        : entry?.kind === 'text'
          ? [entry.text]
          : refuse(`${path} is no notebook or text file of the workspace.`);
    const where = cell === undefined || entry?.kind === 'text' ? path : `cell ${cell + 1} of ${path}`;
    const finder =
      finderOf(asked.old, texts, { keepsCase: true }) ?? refuse(`${where} does not hold ${quote(asked.old)}.`);
    const args = { ...asked, new: withoutRepeats(asked, finder, texts) };
    const wider = finderFor(finder, args.new);
    const edits = texts.flatMap((text, cell_index): Args[] => {
      if (text.search(finder) < 0) return [];
      const source = text.replace(wider, () => args.new);
      return [
        entry?.kind === 'text'
          ? { action: 'set_file_text', path, content: source }
          : { action: 'set_cell_source', path, cell_index, source },
      ];
    });
    const summary = `${replacementOf(args)} in ${count(countMatches(finder, texts), 'place')} of ${where}.`;
    return edit(TARGET, summary, edits, { action: 'open_file', path });
  }

  const file = text('The existing file');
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
    operation<Replacement>({
      name: 'replace_text',
      title: 'Find and replace',
      description: 'Replace one piece of text with another.',
      parameters: parameters({ ...REPLACED, file }, { cell: integer('Only in this cell') }),
      examples: ['Replace "colour" with "color"', 'Rename the variable x to count'],
      choices: { file: () => paths(), cell: () => cellChoices(current()) },
      defaults: { file: activeFile },
      prepare: replace,
    }),
    operation<{ file: string; words: string; cell?: number }>({
      ...REMOVAL,
      description: 'Delete a word or a piece of code, and keep the rest.',
      examples: [...REMOVAL.examples, 'Remove inplace=False'],
      parameters: parameters({ ...REMOVED, file }, { cell: integer('Only in this cell') }),
      choices: { file: () => paths(), cell: () => cellChoices(current()) },
      defaults: { file: activeFile },
      prepare: ({ words, ...where }) => replace({ ...where, old: words, new: '' }),
    }),
    ...cellTools(current),
    ...contentTools(current),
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
