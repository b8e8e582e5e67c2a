/** Tools for what people name inside cells: headings, and variables that are settings. */
import type { Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, quote } from '../../shared/words.ts';
import { perState } from '../format.ts';
import { joined } from './notebook.ts';
import { change, notebookOf } from './tools-cells.ts';
import type { Workspace } from './workspace.ts';

/** `old` is the text to change, which is at `start` in the cell's source. */
type Part = { cell: number; start: number; old: string; choice: Choice };

/** Fenced code is matched so that its comments are passed over. */
const HEADING = /^```[\s\S]*?^```|^#{1,6} +(?<old>\S.*)$/dgm;
const SETTING =
  /^(?<name>[A-Za-z_]\w*) *= *(?<old>-?\d[\d_.e-]*|True|False|None|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*') *(?:#.*)?$/dgm;

function partsIn(workspace: Workspace, type: string, pattern: RegExp): Part[] {
  return (notebookOf(workspace)?.cells ?? []).flatMap(({ source, cell_type }, cell) =>
    [...(cell_type === type ? joined(source).matchAll(pattern) : [])].flatMap(({ groups, indices }, i) => {
      const old = groups?.old;
      const choice = { value: `cell ${cell + 1} part ${i + 1}`, label: clip(groups?.name ?? old ?? '', 80) };
      return old ? { cell, start: indices?.groups?.old[0] as number, old, choice } : [];
    }),
  );
}

const headingsOf = perState((workspace: Workspace) =>
  partsIn(workspace, 'markdown', HEADING).map((part, i) =>
    i === 0 ? { ...part, choice: { ...part.choice, aliases: ['title'] } } : part,
  ),
);
const settingsOf = perState((workspace: Workspace) => partsIn(workspace, 'code', SETTING));

/** A string keeps its quotation marks, and a flag Python's spelling. */
function literalOf(said: string, old: string): string {
  if (/^["']/.test(old) && !/^(["']).*\1$|^None$/.test(said))
    return old[0] + said.replaceAll('\\', '\\\\').replaceAll(old[0], `\\${old[0]}`) + old[0];
  return ['True', 'False', 'None'].find((word) => word.toLowerCase() === said.toLowerCase()) ?? said;
}

export function contentTools(current: () => Workspace): Operation[] {
  const find = (parts: Part[], value: string): Part =>
    parts.find(({ choice }) => choice.value === value) ?? refuse(`The notebook has no "${value}".`);
  function rewrite({ cell, start, old }: Part, words: string, summary: string): Prepared {
    const { path, cells } = notebookOf(current()) ?? refuse('Open a notebook first.');
    const whole = joined(cells[cell].source);
    const source = whole.slice(0, start) + words + whole.slice(start + old.length);
    return change(path, `${summary} in cell ${cell + 1} of ${path}.`, {
      action: 'set_cell_source',
      cell_index: cell,
      source,
    });
  }
  return [
    operation<{ heading: string; text: string }>({
      name: 'set_heading',
      title: 'Rewrite a heading',
      description: 'Rename a heading, or the title.',
      parameters: parameters({ heading: text('The existing heading'), text: text('The new text') }),
      examples: ['Change the Sources heading to References'],
      choices: { heading: () => headingsOf(current()).map(({ choice }) => choice) },
      prepare({ heading, text }) {
        const part = find(headingsOf(current()), heading);
        return rewrite(part, text, `Change the heading ${quote(part.old)} to ${quote(text)}`);
      },
    }),
    operation<{ variable: string; value: string }>({
      name: 'set_variable',
      title: 'Set a value',
      description: 'Set a parameter or a constant to a new value.',
      parameters: parameters({ variable: text('The existing parameter'), value: text('The new value') }),
      examples: ['Set seed to 7'],
      choices: { variable: () => settingsOf(current()).map(({ choice }) => choice) },
      prepare({ variable, value }) {
        const part = find(settingsOf(current()), variable);
        // "Change x = 1 to x = 2" says the name again.
        const literal = literalOf(value.replace(new RegExp(`^${part.choice.label} *= *`), ''), part.old);
        return rewrite(
          part,
          literal,
          `Set ${part.choice.label} to ${clip(literal, 60)}, in place of ${clip(part.old, 60)},`,
        );
      },
    }),
  ];
}
