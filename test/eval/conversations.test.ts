// `sayso eval` on the real reader.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { readTools } from '../../cli/eval/cases.ts';
import { evalCommand } from '../../cli/eval/index.ts';
import { loadCases } from '../../cli/eval/load.ts';

const folder = mkdtempSync(join(tmpdir(), 'sayso-eval-'));
afterAll(() => rmSync(folder, { recursive: true }));
function file(name, content) {
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  return join(folder, name);
}

async function report(cases, tools) {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await evalCommand().parseAsync([file('cases.json', cases), '--tools', tools, '--json', '--threads', '1'], {
    from: 'user',
  });
  const [printed] = log.mock.lastCall;
  log.mockRestore();
  return JSON.parse(printed);
}

const parameters = { type: 'object', properties: { note: { type: 'integer' } }, required: ['note'] };
const described = { name: 'delete_note', description: 'Delete a note.', effect: 'state_changing', parameters };
const notes = ['Dentist', 'Recipes', 'Holiday'].map((label, i) => ({ value: i + 1, label }));
const deletes = (say, note) => ({ say, expect: [{ tool: 'delete_note', args: { note } }] });

test('a module’s real tools hold a conversation, each from a fresh page', async () => {
  const module = `export function tools() {
    let notes = ${JSON.stringify(notes)};
    function handler({ note }) {
      const before = notes;
      notes = notes.filter(({ value }) => value !== note);
      return before;
    }
    return [{ ...${JSON.stringify(described)}, choices: { note: () => notes }, handler, undo: (before) => { notes = before; } }];
  }`;
  const [first, undo] = ['Delete the first note', { say: 'Undo that', expect: [{ tool: 'undo' }] }];
  const cases = [
    { turns: [deletes(first, 1), deletes(first, 2), undo, deletes(first, 2)] },
    {
      turns: [
        { ...deletes(first, 1), dialog: 'leave' },
        deletes('Yes', 1),
        { say: 'Thank you', expect: [], kind: 'answer' },
      ],
    },
    { turns: [{ say: 'Delete a note', expect: [], question: 'delete_note' }, deletes('The holiday one', 1)] },
  ];
  expect(await report(cases, file('page.mjs', module))).toMatchObject({
    conversations: { correct: 2, total: 3 },
    failures: [{ id: '3.2', detail: 'note is 3, not 1' }],
  });
});

test('tools in JSON have choices, a selection and defaults', async () => {
  const tools = file('tools.json', {
    tools: [{ ...described, choices: { note: notes }, defaults: { note: notes[2] } }],
  });
  const cases = [[2], []].map((select) => ({
    select,
    request: 'Delete this note',
    expect: deletes('', select[0] ?? 3).expect,
  }));
  expect((await report(cases, tools)).overall).toMatchObject({ correct: 2, total: 2 });
});

test('an MCP list is read indented, on one line, or inside its answer', async () => {
  const list = { tools: [{ name: 'a', inputSchema: { type: 'object' } }] };
  for (const content of [list, JSON.stringify(list), { jsonrpc: '2.0', result: list }])
    expect(await readTools(file('mcp.json', content))).toMatchObject([{ name: 'a', effect: 'state_changing' }]);
  await expect(readTools(file('mcp.json', '{\n  "tools": [\n'))).rejects.toThrow(/mcp.json: this is not JSON/);
});

test.each([
  [{ turns: [] }, [], /at least one turn/],
  [{ turns: [{ expect: [] }] }, [], /turn 1: a turn needs the message/],
  [{ turns: [{ say: 'a', expect: [], dialog: 'maybe' }] }, [], /approve, deny or leave/],
  [{ request: 'a', expect: [] }, [['empty.mjs', 'export {}']], /export "tools"/],
  [{ request: 'a', expect: [] }, [['throws.mjs', 'throw new Error("No DOM")']], /the module failed \(No DOM\)/],
])('bad input is refused: %#', async (record, modules, message) => {
  const paths = modules.map(([name, source]) => file(name, source));
  await expect(loadCases(file('bad.json', [{ tools: [], ...record }]), paths)).rejects.toThrow(message);
});
