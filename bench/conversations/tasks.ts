// A task list's conversations, from a folder with tasks.json, tools.json and conversations.jsonl.
import { join } from 'node:path';
import { readRecords } from '../../cli/eval/records.ts';
import type { Args, Choice } from '../../core/types.ts';
import { type App, type Row, Screen } from './apps/app.ts';
import { measure } from './measure.ts';

const [TODAY, END_OF_WEEK] = ['2027-01-06', '2027-01-10'];
const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder: npm run bench:tasks -- FOLDER');

async function read<T>(name: string): Promise<T[]> {
  return (await readRecords(join(folder, name))).map(({ record }) => record as T);
}
type Described = {
  name: string;
  description: string;
  parameters: object;
  effect: string;
  choices?: Record<string, Choice[]>;
};
type Turn = { expect: object[]; question?: string };

const rows = (await read<Row>('tasks.json')).map(({ title, ...task }) => ({ ...task, label: `${title}` }) as Row);
const described = (await read<Described>('tools.json')).filter(({ name }) => name !== 'undo');

function fits(row: Row, { status, due, ...wanted }: Args): boolean {
  const isDue = {
    overdue: row.due < TODAY && row.status !== 'done',
    today: row.due === TODAY,
    this_week: row.due >= TODAY && row.due <= END_OF_WEEK,
  }[`${due}`];
  const hasStatus = status === undefined || (status === 'open' ? row.status !== 'done' : row.status === status);
  return hasStatus && isDue !== false && Object.entries(wanted).every(([name, value]) => row[name] === value);
}

const tools: App['tools'] = ({ select }) => {
  const screen = new Screen(rows, select);
  const handlers: Record<string, (args: Args) => unknown> = {
    filter_tasks: (args) => void Object.assign(screen, { shows: (row: Row) => fits(row, args) }),
    clear_filters: () => screen.filter({}),
    sort_tasks: ({ by, direction }) =>
      screen.sort({ title: 'label', due_date: 'due' }[`${by}`] ?? `${by}`, direction === 'descending'),
    count_tasks: (args) => screen.rows.filter((row) => fits(row, args)).length,
    set_task_status: ({ tasks, status }) => screen.set(tasks, { status }),
    assign_tasks: ({ tasks, assignee }) => screen.set(tasks, { assignee }),
    set_due_date: ({ task, date }) => screen.set(task, { due: date }),
    postpone_task({ task, days }) {
      const due = Date.parse(`${screen.rows.find(({ id }) => id === task)?.due}`) + Number(days) * 86_400_000;
      screen.set(task, { due: new Date(due).toISOString().slice(0, 10) });
    },
    create_task: ({ title, ...fields }) => screen.add(title, { status: 'todo', ...fields }),
  };
  return described.map(({ choices = {}, ...tool }) => {
    const handler = handlers[tool.name] ?? (() => {});
    const lists = Object.entries(choices).map(([name, list]) => [
      name,
      name === 'assignee' ? () => list : screen.choices,
    ]);
    const functions = tool.effect === 'read_only' ? screen.reads(handler) : screen.changes(handler);
    return { ...tool, ...functions, choices: Object.fromEntries(lists), defaults: undefined };
  });
};

// Where a turn only describes what it wants, that is an answer, or in the one case a refusal.
const conversations = (await read<{ id: string; turns: Turn[] }>('conversations.jsonl')).map(({ turns, ...rest }) => {
  const kind = rest.id === 'no-tool' ? 'stopped' : 'answer';
  return { ...rest, turns: turns.map((turn) => (turn.expect.length > 0 || turn.question ? turn : { ...turn, kind })) };
});
await measure({ tasks: { tools, conversations } }, `${TODAY}T10:00:00Z`);
