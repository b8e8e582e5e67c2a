import { strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { fixture, useAppsPage } from './support.ts';

const apps = useAppsPage();
const open = (name) => apps.open(fixture(name), name);

describe('Jupyter', () => {
  const path = 'sales.ipynb';

  test('an edit changes only its own lines of the file', async () => {
    const notebook = await open(path);
    expect(await notebook.values()).toMatchObject({
      'notebook:sales.ipynb': { cell_count: 3 },
      'cell:sales.ipynb:1': { source: 'total = 6 * 7\ntotal', output: '42' },
      'cell:sales.ipynb:2': { output: 'ZeroDivisionError: division by zero' },
    });
    await notebook.edit({ action: 'set_cell_source', path, cell_index: 2, source: '1 / 2' });
    expect((await notebook.save()).toString()).toBe(fixture(path).toString().replace('1 / 0', '1 / 2'));
  });

  test('cells are inserted with an id, given output, and deleted', async () => {
    const notebook = await open(path);
    await notebook.edit(
      { action: 'insert_cell', path, cell_type: 'code', source: 'print(1)' },
      { action: 'set_cell_output', path, cell_index: 3, output: '1', execution_count: 9 },
      { action: 'delete_cell', path, cell_index: 0 },
    );
    const { cells } = JSON.parse((await notebook.save()).toString());
    expect(cells).toHaveLength(3);
    expect(cells[2]).toMatchObject({
      id: expect.stringMatching(/^\w{8}$/),
      execution_count: 9,
      outputs: [{ text: ['1'] }],
    });
    await expect(notebook.edit({ action: 'delete_cell', path, cell_index: 3 })).rejects.toThrow('has 3 cells');
  });

  test('a workspace keeps line ends, marks and binary files through edits and moves', async () => {
    const picture = new Uint8Array([0x89, 0, 0xff]);
    const workspace = await apps.open(
      zipSync({ [path]: fixture(path), 'docs/a.md': strToU8('\uFEFFx x\r\nx\r\n'), 'docs/b.png': picture }),
    );
    await workspace.edit(
      { action: 'open_file', path: 'docs/a.md' },
      { action: 'replace_text', path: 'docs/a.md', old: 'x', new: '$&y', count: 2 },
      { action: 'append_text', path: 'docs/a.md', text: 'end\n' },
      { action: 'rename_path', path: 'docs', new_path: 'notes' },
      { action: 'delete_path', path },
    );
    const values = await workspace.values();
    expect(Object.keys(values)).toEqual([
      'folder:notes',
      'file:notes/a.md',
      'file:notes/b.png',
      'tab:notes/a.md',
      'editor:notes/a.md',
    ]);
    const files = unzipSync(await workspace.save());
    expect(Buffer.from(files['notes/a.md']).toString()).toBe('\uFEFF$&y $&y\r\nx\r\nend\r\n');
    expect(files['notes/b.png']).toEqual(picture);
    await expect(workspace.edit({ action: 'create_file', path: 'notes/a.md' })).rejects.toThrow('exists already');
    await expect(workspace.edit({ action: 'create_file', path: '../a.md' })).rejects.toThrow('not a path inside');
  });
});

test('a connected tool undoes its own edit, but not past a later one', async () => {
  const drawing = await open('poster.svg');
  const seen = await drawing.handle.evaluate(async (adapter) => {
    const tools = new Map();
    let changes = 0;
    await lib.connect({ registerTool: async (tool) => void tools.set(tool.name, tool) }, adapter, {
      onChange: () => changes++,
    });
    const { handler, undo } = tools.get('inkscape_set_fill');
    const saved = async () => (await adapter.save()).text();
    const original = await saved();
    const [first, second] = [
      await handler({ element: 'card', color: 'red' }),
      await handler({ element: 'card', color: 'green' }),
    ];
    const early = await undo(first).catch(({ message }) => message);
    await undo(second);
    await undo(first);
    return { early, changes, isRestored: (await saved()) === original, hasMore: await adapter.undo() };
  });
  expect(seen).toEqual({
    early: expect.stringContaining('has changed since'),
    changes: 4,
    isRestored: true,
    hasMore: false,
  });
});

test('connect offers typed tools that change nothing before their handler runs', async () => {
  const drawing = await open('poster.svg');
  const seen = await drawing.handle.evaluate(async (adapter) => {
    const tools = new Map();
    const agent = { registerTool: async (tool) => void tools.set(tool.name, tool) };
    await lib.connect(agent, adapter);
    const edits = async () => (await adapter.observe()).environment.undo_stack_depth;
    const tool = tools.get('inkscape_set_fill');
    const previews = [
      await tool.preview({ element: 'card', color: 'red' }),
      await tool.preview({ element: 'card', color: 'loud' }),
    ];
    const before = await edits();
    await tool.handler({ element: 'card', color: 'red' }, {});
    return {
      effects: [...new Set([...tools.values()].map(({ effect }) => effect))],
      closed: [...tools.values()].every(({ parameters }) => parameters.additionalProperties === false),
      previews,
      edits: [before, await edits()],
      again: await lib.connect(agent, adapter).catch(({ message }) => message),
    };
  });
  expect(seen).toEqual({
    effects: ['read_only', 'state_changing'],
    closed: true,
    previews: [
      { summary: 'Make the blue rectangle (card) red.', revision: expect.any(String) },
      { refuse: expect.stringContaining('not a colour') },
    ],
    edits: [0, 1],
    again: expect.stringContaining('Two tools would be named "inkscape_observe"'),
  });
});
