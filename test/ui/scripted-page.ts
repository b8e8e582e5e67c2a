// The elements over the real Host and the real agent, all in one page. Only the planner and the download are
// scripted, so that each state of the conversation can be reached at once. The site's tests use the real model.
import { SaysoError } from '../../core/errors.ts';
import { Link } from '../../core/link.ts';
import { policies } from '../../policies/index.ts';
import { Host } from '../../web/host/index.ts';
import { createAgent } from '../../worker/agent/index.ts';
import { askerOf, callbacksOf } from '../../worker/callbacks.ts';
import { modelsForAgent } from '../../worker/models/consent.ts';
import { Declined } from '../../worker/models/resident.ts';

export * from '../../web/elements/index.ts';
export { Host };

export const script = {
  /** Of the writer. */
  stored: false,
  prepared: 0,
  opened: [],
  closed: 0,
  drafts: [],
  /** While a download runs: `report(loaded)`, `finish()` and `fail(message)`. */
  download: undefined,
};

/** A policy of hard rules, each with an optional `check`. */
export function policyOf(...rules) {
  const [model] = policies.support.constraints;
  const constraints = rules.map(({ check, ...rule }) => ({
    ...model,
    ...rule,
    verifier: { ...model.verifier, check },
    grounding: { required: false, sources: [] },
  }));
  return { ...policies.support, adapter_name: 'test_rules', constraints };
}

const DOWNLOAD_BYTES = 730e6;

async function stepsFor(message, signal, models) {
  const step = (call) => [
    { call: { arguments: {}, sources: {}, labels: {}, ungrounded: [], ...call }, words: { message, start: 0, end: 0 } },
  ];
  const number = /\d+/.exec(message);
  if (message.includes('slowly')) return aborted(signal);
  if (message.includes('Write')) {
    const body = await models.withWriter('compose', async () => 'Dear Li', signal);
    return step({ tool: 'send_note', ...(body ? { arguments: { body } } : { parameters: ['body'] }) });
  }
  if (message.includes('weather')) return step({ tool: 'get_forecast' });
  if (message.includes('Cancel')) {
    const options = [
      { value: 1, label: 'Pasta' },
      { value: 2, label: 'Tea' },
    ];
    return step({ tool: 'cancel_timer', parameters: ['id'], options });
  }
  if (!number) return [];
  const source = { from: 'request', message, start: number.index, end: number.index + number[0].length };
  return step({ tool: 'set_timer', arguments: { minutes: Number(number[0]) }, sources: { '/minutes': source } });
}

function aborted(signal) {
  return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
}

const JOBS = {
  tool: 'set_job_state',
  arguments: { jobIds: [1, 2], state: 'in_progress', due: '2030-03-15' },
  sources: {
    '/jobIds/0': { from: 'choice' },
    '/jobIds/1': { from: 'choice' },
    '/state': { from: 'choice' },
    '/due': { from: 'page' },
  },
  labels: { '/jobIds': 'Gate, Shed', '/jobIds/0': 'Gate', '/jobIds/1': 'Shed' },
  ungrounded: [],
};

async function plan({ message, signal, tool, previous }, models) {
  if (message === 'yes' || message === 'no') return { steps: [], kind: message, isPlain: true };
  if (tool || message.includes('jobs'))
    return { steps: [{ call: JOBS, words: { message, start: 0, end: 0 } }], kind: 'request' };
  if (message === 'hmm') return { steps: [], kind: 'request', alternatives: [JOBS] };
  const replaces = message.startsWith('no, ') ? previous?.receipt : undefined;
  return { steps: (await stepsFor(message, signal, models)).map((step) => ({ ...step, replaces })), kind: 'request' };
}

const plannerOn = (models) => ({
  plan: (request) => plan(request, models),
  refill: async (step) => step,
  prepare: async () => void script.prepared++,
  anticipate: async ({ message }) => void script.drafts.push(message),
});

async function load({ only }, { signal, emit }) {
  if (script.stored || !only.includes('writer')) return;
  const download = new Promise((finish, reject) => {
    const report = (loaded) => emit({ stage: 'download', loaded, total: DOWNLOAD_BYTES });
    script.download = { report, finish, fail: (message) => reject(new SaysoError('download', message)) };
  });
  await Promise.race([download, aborted(signal)]).finally(() => {
    script.download = undefined;
  });
  script.stored = true;
}

const models = {
  isWriterChosen: false,
  isReaderStored: async () => true,
  status: async () => ({ stored: script.stored, downloadBytes: DOWNLOAD_BYTES, storedBytes: 0 }),
  load: async () => {},
  async withEngine(work, _, consent) {
    if (!script.stored && !(await consent())) throw new Declined();
    return work();
  },
};

function launch({ port }) {
  const agents = new Map();
  const page = new Link(port, {
    open: async () => ({ model: 'scripted', backend: null, threads: 1, isolated: false, storage: 'session' }),
    close: async () => void script.closed++,
    'models.load': load,
    'agent.open': async ({ agent, settings }) => {
      const own = modelsForAgent(models, askerOf(page, agent));
      agents.set(agent, createAgent(settings, callbacksOf(page, agent), { planner: plannerOn(own), models: own }));
    },
    'agent.prepare': ({ agent }) => agents.get(agent).prepare(),
    'agent.registerTool': ({ agent, tool }) => agents.get(agent).registerTool(tool),
    'agent.removeTool': ({ agent, tool }) => agents.get(agent).removeTool(tool),
    'agent.run': ({ agent, message, tool }, { signal }) => agents.get(agent).run(message, { tool, signal }),
    'agent.propose': ({ agent, tool, args }, context) => agents.get(agent).propose(tool, args, context),
    'agent.plan': ({ agent, message }, context) => agents.get(agent).plan(message, context),
    'agent.undo': ({ agent }, context) => agents.get(agent).undo(context),
    'agent.confirm': ({ agent, proposal, approve }, context) => agents.get(agent).confirm(proposal, approve, context),
    'agent.amend': ({ agent, proposal, args }, context) => agents.get(agent).amend(proposal, args, context),
    'agent.choose': ({ agent, value }, context) => agents.get(agent).choose(value, context),
    'agent.anticipate': ({ agent, draft }) => agents.get(agent).anticipate(draft),
    'agent.close': ({ agent }) => agents.get(agent).close(),
  });
  return {};
}

Host.open = (options = {}) => {
  script.opened.push(options);
  return new Host(launch, {}, options).start();
};
