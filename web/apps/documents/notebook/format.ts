import { type AppElement, element, type Report } from '../../protocol.ts';
import { type Drawing, drawLines, type Line } from '../../shared/picture.ts';
import { count } from '../../shared/words.ts';
import type { Format } from '../format.ts';
import { writeZip } from '../zip.ts';
import { blankNotebook, joined, type Notebook, outputOf } from './notebook.ts';
import { applyToWorkspace } from './operations.ts';
import { workspaceTools } from './tools.ts';
import { TARGET } from './tools-cells.ts';
import { bytesOf, filesOf, foldersOf, openFile, type Workspace, workspaceOfNotebook } from './workspace.ts';

export const jupyterlab: Format<Workspace> = {
  id: 'jupyterlab',
  name: 'JupyterLab',
  description: 'A workspace of notebooks and text files.',
  limitations: ['There is no kernel, so no cell is ever run.'],
  actionTypes: ['modify_file', 'navigate'],
  target: TARGET,
  blank: () => workspaceOfNotebook('Untitled.ipynb', blankNotebook()),
  copy: (workspace) => ({
    ...workspace,
    files: new Map(workspace.files),
    tabs: [...workspace.tabs],
    owned: new WeakSet(),
  }),
  apply: applyToWorkspace,
  navigate: openFile,
  report,
  draw,
  write,
  operations: workspaceTools,
};

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

function report(workspace: Workspace): Report {
  const { files, tabs, active = '' } = workspace;
  const listed = (type: string, path: string, more: object = {}): AppElement =>
    element({ id: `${type}:${path}`, type, label: nameOf(path), value: { path, name: nameOf(path), ...more } });
  const shown = files.get(active);
  const elements = [
    ...foldersOf(workspace).map((path) => listed('folder', path)),
    ...filesOf(workspace).map(([path, { kind }]) => listed('file', path, { kind })),
    ...tabs.map((path) => listed('tab', path, { active: path === active })),
    ...tabs.flatMap((path) => {
      const entry = files.get(path);
      if (entry?.kind !== 'notebook') return [];
      const cells = cellElements(path, entry.notebook);
      return [
        { ...listed('notebook', path, { cell_count: cells.length }), children: cells.map(({ id }) => id) },
        ...cells,
      ];
    }),
    ...(shown?.kind === 'text' ? [listed('editor', active, { content: shown.text })] : []),
  ];
  const size = shown?.kind === 'notebook' ? `, with ${count(shown.notebook.cells.length, 'cell')}` : '';
  return {
    elements,
    summary: `A workspace of ${count(filesOf(workspace).length, 'file')}.${active && ` ${active} is open${size}.`}`,
    state: {
      current_view: shown?.kind === 'notebook' ? 'notebook' : shown ? 'editor' : 'launcher',
      active_document: active,
    },
    navigation: { current_path: active, breadcrumb: active.split('/').filter(Boolean), reachable_from_here: tabs },
  };
}

function cellElements(path: string, { cells }: Notebook): AppElement[] {
  return cells.map((cell, index) =>
    element({
      id: `cell:${path}:${index}`,
      type: 'cell',
      label: `Cell ${index + 1}`,
      value: {
        cell_type: cell.cell_type,
        source: joined(cell.source),
        output: outputOf(cell),
        execution_count: typeof cell.execution_count === 'number' ? cell.execution_count : null,
      },
      actions: ['set_cell_source', 'set_cell_output', 'move_cell', 'delete_cell'],
      metadata: { path, index },
    }),
  );
}

function draw(workspace: Workspace): Drawing {
  const { files, active = '' } = workspace;
  const shown = files.get(active);
  const linesOf = (text: string, kind?: Line['kind']): Line[] =>
    text ? text.split('\n').map((line) => ({ text: line, kind })) : [];
  const others = filesOf(workspace).flatMap(([path]) => (path === active ? [] : [{ text: path }]));
  return drawLines([
    { text: active, kind: 'heading' },
    ...(shown?.kind === 'text' ? linesOf(shown.text, 'code') : []),
    ...(shown?.kind === 'notebook' ? shown.notebook.cells : []).flatMap((cell) => [
      { text: '' },
      ...linesOf(joined(cell.source) || ' ', cell.cell_type === 'code' ? 'code' : undefined),
      ...linesOf(outputOf(cell)).map(({ text }) => ({ text: `→ ${text}` })),
    ]),
    ...(others.length > 0 ? [{ text: '' }, ...linesOf('Other files', 'heading'), ...others] : []),
  ]);
}

/** A lone notebook is saved as itself. Once it has company, the workspace is saved as an archive. */
function write(workspace: Workspace): ReturnType<Format<Workspace>['write']> {
  const files = filesOf(workspace);
  if (!workspace.isArchive && files.length === 1 && files[0][1].kind === 'notebook') {
    return { bytes: bytesOf(files[0][1]), type: 'application/x-ipynb+json', filename: nameOf(files[0][0]) };
  }
  const entries = [...workspace.files].map(
    ([path, entry]) => [entry.kind === 'folder' ? `${path}/` : path, bytesOf(entry)] as const,
  );
  return {
    bytes: writeZip(new Map(entries)),
    type: 'application/zip',
    filename: workspace.isArchive ? undefined : 'workspace.zip',
  };
}
