import { createAgent } from '../../worker/agent/index.ts';
import { modelsForAgent } from '../../worker/models/consent.ts';
import { wishfulEngine } from '../generate/support.ts';

export const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });

export const TIMER = {
  name: 'set_timer',
  effect: 'state_changing',
  parameters: object({ minutes: { type: 'integer', minimum: 1 } }),
};
export const FORECAST = {
  name: 'get_forecast',
  effect: 'read_only',
  parameters: object({ city: { type: 'string' } }),
  handler: ({ city }) => ({ city, degrees: 7 }),
  reply: ({ city, degrees }) => `${degrees} degrees in ${city}.`,
};

/** A step that quotes each value that `message` holds, and credits the rest to the model. */
export function step(message, tool, args, extra = {}) {
  const sourceOf = (value) => {
    const start = message.indexOf(String(value));
    return start < 0 ? { from: 'model' } : { from: 'request', message, start, end: start + String(value).length };
  };
  const sources = Object.fromEntries(Object.entries(args).map(([name, value]) => [`/${name}`, sourceOf(value)]));
  return {
    call: { tool, arguments: args, sources, labels: {}, ungrounded: [], ...extra },
    words: { message, start: 0, end: message.length },
  };
}

/** Reads requests such as `set_timer minutes=5; get_forecast city=?`, where `?` is a value that is missing. */
export function literalPlan({ message }) {
  return message.split('; ').map((clause) => {
    const [tool, ...pairs] = clause.split(' ');
    const entries = pairs.map((pair) => pair.split('='));
    const given = entries.filter(([, value]) => value !== '?');
    const parameters = entries.filter(([, value]) => value === '?').map(([name]) => name);
    const args = Object.fromEntries(
      given.map(([name, value]) => [
        name,
        /^\[\d+\]$/.test(value) ? JSON.parse(value) : /^\d+$/.test(value) ? Number(value) : value,
      ]),
    );
    return step(message, tool, args, parameters.length > 0 ? { parameters } : {});
  });
}

/** An agent with a scripted planner, a writer if it `says` something, and a record of all that reached the page and the planner. */
export async function scripted(tools = [TIMER, FORECAST], script = {}) {
  const { plan = literalPlan, refill = (planned) => planned, says, settings = {}, hooks, memory } = script;
  const registered = [];
  const seen = { runs: [], lapses: [], plans: [], refills: [], prompts: [], history: undefined };
  const page = {
    async handler(id, args, context) {
      seen.runs.push({ tool: registered[id].name, args: structuredClone(args) });
      return registered[id].handler?.(args, context);
    },
    undo: async (id, result, args) => registered[id].undo(result, args),
    preview: async (id, args) => registered[id].preview(args),
    choices: async (id, name, context) => registered[id].choices[name](context),
    defaults: async (id, name) => registered[id].defaults[name](),
    reply: async (id, result, args) => registered[id].reply(result, args),
    validate: async (id, args) => registered[id].validate(args),
    onLapse: (id) => seen.lapses.push(id),
    onHistory(history) {
      seen.history = history;
    },
    onExecuted() {},
    ...hooks,
  };
  const planner = {
    async plan(request) {
      seen.plans.push(request);
      const planned = await plan(request);
      return Array.isArray(planned) ? { steps: planned, kind: 'request' } : planned;
    },
    async refill(planned, context) {
      seen.refills.push(context);
      return refill(planned, context);
    },
    prepare: async () => {},
    anticipate: async (request) => plan(request),
  };
  const models = {
    isWriterChosen: says !== undefined,
    isReaderStored: async () => true,
    load: async () => {},
    async withEngine(work) {
      let asked = false;
      const wish = (prompt) => {
        if (!asked) seen.prompts.push(prompt);
        asked = true;
        return typeof says === 'function' ? says(prompt) : says;
      };
      return work(wishfulEngine(wish));
    },
  };
  const parts = { planner, models: modelsForAgent(models), memory: memory && (() => memory) };
  const agent = createAgent(settings, page, parts);

  async function register(tool) {
    const { handler, undo, preview, reply, validate, choices, defaults, ...data } = tool;
    const id = registered.push(tool) - 1;
    await agent.registerTool({
      description: 'A tool.',
      ...data,
      id,
      choices: choices && Object.keys(choices),
      defaults: defaults && Object.keys(defaults),
      hasPreview: Boolean(preview),
      hasUndo: Boolean(undo),
      hasReply: Boolean(reply),
      hasValidator: Boolean(validate),
    });
    return id;
  }
  for (const tool of tools) await register(tool);
  return { agent, register, seen };
}

export const never = () => new Promise(() => {});
export const tick = () => new Promise((resolve) => setImmediate(resolve));
export const codeOf = (promise) =>
  promise.then(
    () => 'no error',
    (error) => error.code,
  );
