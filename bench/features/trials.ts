// What is timed. Each trial checks that its steps did their work, so that no failure passes for speed.
import assert from 'node:assert/strict';
import type { Step, ToolData } from '../../bindings/scenario/steps.ts';
import type { Outcome } from '../../core/types.ts';
import { MINILM } from '../../test/support/hub.ts';
import { BULK_EDITS, type BulkEdit } from '../documents/generator.ts';
import { generateNotes, generateQuestions } from '../memory/generator.ts';
import {
  formsOf,
  generateExport,
  generateOpenApi,
  generatePlaylists,
  generateTools,
  HOME_REQUESTS,
  HOME_TOOLS,
  itineraryOf,
  proseOf,
  toolsOf,
} from './inputs.ts';
import type { Interface } from './interfaces.ts';
import type { Session } from './session.ts';

/** Rows that share their set-up. It runs on `small` of its `unit`, and then on ten times as many. */
export interface Trial {
  rows: string[];
  small: number;
  unit: string;
  through: Interface[];
  run(session: Session, size: number): Promise<unknown>;
}

const IN_PAGE: Interface[] = ['element', 'page'];
const IN_TYPESCRIPT: Interface[] = [...IN_PAGE, 'node'];
const WITH_HOST: Interface[] = [...IN_TYPESCRIPT, 'python', 'c'];
const ROUNDS = 12;

const step = (name: string, given?: unknown): Step => ({ do: name, with: given });
const memory = (method: string, request?: unknown): Step => step('memory', { method, request });
const registering = (tools: ToolData[]): Step[] => tools.map((tool) => step('register', tool));
const sayso = (...args: string[]): Step => step('sayso', args);
const [PREPARE, RESET, APPROVE, CLOSE] = ['prepare', 'reset', 'approve', 'close'].map((name) => step(name));
const makesCall = ({ kind, calls }: Outcome): boolean => kind === 'action_proposal' || calls.length > 0;

/** An agent with these tools, which has answered one request and so has loaded all its code. */
function warmUp(session: Session, tools: ToolData[], more?: object): Promise<unknown> {
  return session.play(session.opening(more), ...registering(tools), PREPARE, step('run', 'Ready in 3 minutes?'), RESET);
}

/** Each in a new conversation. The reader may miss some. */
async function timeRequests(session: Session, row: string, requests: string[]): Promise<void> {
  let calls = 0;
  for (const request of requests) {
    calls += Number(makesCall(await session.time(row, step('run', request))));
    await session.play(RESET);
  }
  assert(2 * calls >= requests.length, `Only ${calls} of ${requests.length} requests made a call.`);
}

const someRequests = (count: number): string[] =>
  Array.from({ length: count }, (_, i) => HOME_REQUESTS[Math.floor((i * HOME_REQUESTS.length) / count)].request);

async function timeEval(session: Session, row: string, tools: ToolData[], count: number): Promise<void> {
  const cases = Array.from({ length: count }, (_, index) => {
    const { request, tool } = HOME_REQUESTS[index % HOME_REQUESTS.length];
    return JSON.stringify({ id: `${index}`, request, expect: [{ name: tool, arguments: {} }] });
  });
  const [casesFile, toolsFile] = [
    session.path('cases', cases.join('\n')),
    session.path('tools', JSON.stringify(tools)),
  ];
  await session.time(row, sayso('eval', casesFile, '--tools', toolsFile));
}

const AGENT: Trial[] = [
  {
    rows: ['Start to first call'],
    small: 2,
    unit: 'tools',
    through: [...WITH_HOST, 'command'],
    async run(session, size) {
      const [[row], tools, [request]] = [this.rows, toolsOf(size), someRequests(1)];
      if (session.through === 'command') return timeEval(session, row, tools, 1);
      // A browser fetches the reader once. That belongs to a first visit, which `npm run bench` times.
      if (IN_PAGE.includes(session.through)) await warmUp(session, tools.slice(0, 1)).then(() => session.play(CLOSE));
      assert(makesCall(await session.time(row, session.opening(), ...registering(tools), step('run', request))));
    },
  },
  {
    rows: ['Register and prepare', 'Request'],
    small: 20,
    unit: 'tools',
    through: WITH_HOST,
    async run(session, size) {
      await warmUp(session, generateTools(size).slice(-1));
      await session.time(this.rows[0], ...registering(toolsOf(size)), PREPARE);
      await timeRequests(session, this.rows[1], someRequests(2 * ROUNDS));
    },
  },
  {
    rows: ['Long request'],
    small: 200,
    unit: 'characters',
    through: WITH_HOST,
    async run(session, size) {
      await warmUp(session, HOME_TOOLS);
      for (const seed of [1, 2]) {
        await session.time(this.rows[0], step('run', `Add a note: ${proseOf(size, seed)}`));
        await session.play(RESET);
      }
    },
  },
  {
    rows: ['Request about a thing'],
    small: 500,
    unit: 'things',
    through: WITH_HOST,
    async run(session, size) {
      const playlist = generatePlaylists(size);
      const parameters = { type: 'object', properties: { playlist: { type: 'string' } }, required: ['playlist'] };
      const tool = { name: 'play_playlist', description: 'Play a playlist.', effect: 'state_changing', parameters };
      await warmUp(session, [{ ...tool, lists: { playlist } }]);
      const named = playlist.slice(-ROUNDS + 3).map(({ label }) => `Play ${label}`);
      const described = ['Play the third one', 'Play the playlist with the most songs', 'Play the last playlist'];
      await timeRequests(session, this.rows[0], [...named, ...described]);
    },
  },
  {
    rows: ['Follow-up', 'Approval'],
    small: 3,
    unit: 'earlier calls',
    through: WITH_HOST,
    async run(session, size) {
      await warmUp(session, HOME_TOOLS.slice(0, 3));
      for (let turn = 0; turn < size; turn++)
        await session.play(step('run', `Set a ${turn + 20} minute timer.`), APPROVE);
      for (let round = 0; round < 5; round++) {
        await session.play(step('run', 'Set a timer.'));
        assert(makesCall(await session.time(this.rows[0], step('run', `${round + 2} minutes`))));
        assert.equal((await session.time<Outcome>(this.rows[1], APPROVE)).kind, 'answer');
      }
    },
  },
  {
    rows: ['Palette, a key'],
    small: 10,
    unit: 'tools',
    through: IN_TYPESCRIPT,
    async run(session, size) {
      await warmUp(session, toolsOf(size), { mode: 'palette' });
      const [, request] = someRequests(2);
      // A space changes no word, so nothing is read again.
      for (const { index } of request.matchAll(/\S/g))
        await session.time(this.rows[0], step('type', request.slice(0, index + 1)));
    },
  },
  {
    rows: ['Forms, connect', 'Forms, fill'],
    small: 10,
    unit: 'forms',
    through: IN_PAGE,
    async run(session, size) {
      const { html, requests } = formsOf(size);
      await warmUp(session, HOME_TOOLS.slice(0, 1));
      await session.time(this.rows[0], step('forms', html), PREPARE);
      await timeRequests(session, this.rows[1], requests);
    },
  },
];

const exports = new Map<number, string>();
const LOAD_EMBEDDER = memory('embed', { text: 'Ready?' });
const showing = ({ through }: Session): Step[] => (through === 'element' ? [step('showMemories')] : []);

const MEMORY: Trial[] = [
  {
    rows: ['Memory, store'],
    small: 5,
    unit: 'notes',
    through: WITH_HOST.filter((through) => through !== 'element'),
    async run(session, size) {
      await session.play(session.opening(), memory('remember', generateNotes(3, 2)));
      assert.equal((await session.time<[]>(this.rows[0], memory('remember', generateNotes(size)))).length, size);
    },
  },
  {
    rows: ['Memory, import', 'Memory, first search', 'Memory, later search', 'Memory, export'],
    small: 500,
    unit: 'notes',
    through: WITH_HOST,
    async run(session, size) {
      const [importing, first, later, exporting] = this.rows;
      exports.set(size, exports.get(size) ?? (await generateExport(size, MINILM)));
      await session.play(session.opening(), ...showing(session));
      const { created } = await session.time<{ created: number }>(importing, memory('import', exports.get(size)));
      assert.equal(created, size);
      await session.play(CLOSE, session.opening(), LOAD_EMBEDDER, ...showing(session));
      for (const [index, text] of generateQuestions(6, 2).entries()) {
        const found = await session.time<{ results: { why: { meaning: number } }[] }>(
          index === 0 ? first : later,
          memory('search', { text }),
        );
        assert(found.results[0].why.meaning !== 0, 'The vectors were not searched.');
      }
      await session.time(exporting, memory('export'));
    },
  },
];

/** A row for the travel policy, with texts that pass it. */
function gateTrial(row: string, examines: boolean): Trial {
  async function run(session: Session, size: number): Promise<void> {
    const { prompt, candidate } = itineraryOf(size);
    if (session.through === 'command') {
      const file = session.path('answer', candidate);
      const flags = ['--prompt', prompt, '--candidate-file', file, ...(examines ? [] : ['--no-examine'])];
      return session.time(row, sayso('policy', 'run', 'travel', ...flags));
    }
    await session.play(session.opening(), step('gate', { examines, ...itineraryOf(100) }));
    for (let round = 0; round < 3; round++) {
      const checking = step('gate', { examines, ...itineraryOf(size + 100 * round) });
      assert((await session.time<{ final_answer: string | null }>(row, checking)).final_answer);
    }
  }
  return { rows: [row], small: 2000, unit: 'characters', through: ['page', 'node', 'command'], run };
}

const loading = (name: string, bytes: Uint8Array): Step =>
  step('file', { name, base64: Buffer.from(bytes).toString('base64') });

function documentTrial({ name, size: large, make, tool, args }: BulkEdit): Trial {
  const [unit, format] = name.split('.');
  const rows = ['open', 'edit all', 'save'].map((action) => `Document, ${format.toUpperCase()}, ${action}`);
  const steps = [step('openFile'), step('editFile', { tool, args }), step('saveFile')];
  async function run(session: Session, size: number): Promise<void> {
    await session.play(loading(name, make(20)), ...steps, loading(name, make(size)));
    for (const [index, row] of rows.entries()) await session.time(row, steps[index]);
  }
  return { rows, small: large / 10, unit, through: ['page'], run };
}

const APPLICATIONS: Trial[] = [
  ...BULK_EDITS.map(documentTrial),
  {
    rows: ['Document, CSV, request', 'Document, CSV, approval'],
    small: 500,
    unit: 'rows',
    through: IN_PAGE,
    async run(session, size) {
      const playlists = generatePlaylists(size);
      const csv = ['Name,Songs', ...playlists.map(({ label }, index) => `${label},${index % 90}`)].join('\n');
      await session.play(session.opening(), loading('songs.csv', Buffer.from(csv)), step('openFile'));
      await session.play(step('connectFile'), PREPARE, step('run', 'How many rows are there?'), RESET);
      for (const { label } of playlists.slice(100, 104)) {
        const outcome = await session.time<Outcome>(this.rows[0], step('run', `Set the songs of ${label} to 120`));
        assert.equal(outcome.kind, 'action_proposal');
        await session.time(this.rows[1], APPROVE);
      }
    },
  },
  {
    rows: ['MCP import'],
    small: 100,
    unit: 'tools',
    through: ['page', 'node'],
    async run(session, size) {
      await session.play(session.opening());
      const { registered } = await session.time<{ registered: [] }>(this.rows[0], step('mcp', generateTools(size)));
      assert.equal(registered.length, size);
    },
  },
  {
    rows: ['OpenAPI import'],
    small: 20,
    unit: 'endpoints',
    through: ['page', 'command'],
    run(session, size) {
      const { document, endpoints } = generateOpenApi(size);
      // No request is made: the address only goes into the bundle.
      const runtime = { base_url: 'https://office.example', allowed_hosts: ['office.example'] };
      if (session.through === 'page')
        return session.time(this.rows[0], step('openApi', { document, endpoints, runtime }));
      const flags = ['--out', session.path('out'), '--base-url', runtime.base_url, '--endpoint', ...endpoints];
      return session.time(this.rows[0], sayso('app', 'generate', '--openapi', session.path('api', document), ...flags));
    },
  },
];

export const TRIALS: Trial[] = [
  ...AGENT,
  ...MEMORY,
  gateTrial('Gate, by rules', false),
  gateTrial('Gate, with the examiner', true),
  ...APPLICATIONS,
  {
    rows: ['Eval'],
    small: 20,
    unit: 'cases',
    through: ['command'],
    run: (session, size) => timeEval(session, 'Eval', HOME_TOOLS, size),
  },
];
