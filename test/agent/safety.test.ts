import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SaysoError } from '../../core/errors.ts';
import { HOSTILE_RESULTS } from './hostile-results.ts';
import { FORECAST, literalPlan, object, scripted, step, TIMER, tick } from './support.ts';

const EFFECTS = ['read_only', 'confirmation_required', 'state_changing'];

/** Yields to other work a few times, so that operations overlap in many ways. */
async function dawdle(turns) {
  for (let turn = 0; turn < turns; turn++) await (turn % 4 === 3 ? tick() : undefined);
}

test('in any sequence, no handler that needs approval runs without it, twice, or with other arguments', async () => {
  const index = fc.nat(2);
  const call = fc.record({ tool: index, isInvented: fc.boolean() });
  const run = fc.record({ do: fc.constant('run'), calls: fc.array(call, { minLength: 1, maxLength: 3 }) });
  const confirm = fc.record({
    do: fc.constant('confirm'),
    age: fc.constantFrom(0, 0, 0, 0, 1),
    answer: fc.constantFrom(true, true, true, true, false, 'yes'),
    tampers: fc.constantFrom(false, false, false, false, true),
  });
  const amend = fc.record({
    do: fc.constant('amend'),
    age: fc.constantFrom(0, 0, 0, 1),
    isValid: fc.constantFrom(true, true, false),
  });
  const upset = fc.record({
    do: fc.constantFrom(
      'abort',
      'abort',
      'abort',
      'remove',
      'remove',
      'replace',
      'replace',
      'replace',
      'reset',
      'close',
    ),
    tool: index,
    effect: fc.constantFrom(...EFFECTS),
  });
  const pace = fc.oneof({ weight: 2, arbitrary: fc.constant('finish') }, { weight: 1, arbitrary: fc.nat(9) });
  const paced = (operation) => fc.tuple(operation, pace);
  const any = fc.oneof(confirm, confirm, confirm, amend, amend, upset, run);
  // Most requests are followed by decisions, as otherwise few sequences would get as far as a handler.
  const episode = fc
    .tuple(paced(run), fc.array(paced(any), { minLength: 1, maxLength: 5 }))
    .map(([first, rest]) => [first, ...rest]);
  const totals = { approved: 0, unasked: 0, amended: 0 };

  async function play(operations, slowness) {
    const shown = [];
    const approved = new Map();
    const ran = new Set();
    const invented = new Set();
    const faults = [];
    const pending = [];
    const ids = [];
    let serial = 0;
    let controller = new AbortController();
    let isClosed = false;

    async function plan(request) {
      await dawdle(slowness);
      const steps = literalPlan(request);
      for (const { call } of steps) if (invented.has(call.arguments.n)) call.sources = {};
      return steps;
    }
    const { agent, register, seen } = await scripted([], { plan });

    async function offer(number, effect) {
      const name = `tool_${number}`;
      async function handler(args, { proposal }) {
        const decided = approved.get(proposal?.id);
        if (isClosed || ids[number]?.handler !== handler) faults.push('ran on a closed agent or a removed tool');
        if (ran.has(args.n)) faults.push('ran twice');
        ran.add(args.n);
        if (!proposal && (effect !== 'read_only' || invented.has(args.n))) faults.push('ran unasked');
        if (proposal && (!decided || seen.lapses.includes(proposal.id))) faults.push('ran without approval');
        if (decided && (decided.tool !== name || decided.effect !== effect || decided.arguments.n !== args.n))
          faults.push('ran another call');
        totals[proposal ? 'approved' : 'unasked']++;
        if (decided?.sources['/n'].from === 'person') totals.amended++;
        await dawdle(slowness);
        return null;
      }
      const preview = () => dawdle(slowness).then(() => ({ summary: name }));
      const id = register({ name, effect, parameters: object({ n: { type: 'integer' } }), handler, preview });
      ids[number] = { id, handler };
      await id;
    }
    for (const [number, effect] of EFFECTS.entries()) await offer(number, effect);

    async function perform(operation) {
      const { signal } = controller;
      const proposal = structuredClone(shown.at(-1 - operation.age));
      switch (operation.do) {
        case 'run': {
          const clauses = operation.calls.map(({ tool, isInvented }) => {
            serial++;
            if (isInvented) invented.add(serial);
            return `tool_${tool} n=${serial}`;
          });
          return agent.run(clauses.join('; '), { signal });
        }
        case 'confirm':
          if (proposal && operation.tampers) proposal.arguments.n = ++serial;
          else if (proposal && operation.answer === true) approved.set(proposal.id, structuredClone(proposal));
          return agent.confirm(proposal, operation.answer, { signal });
        case 'amend':
          return agent.amend(proposal, { n: operation.isValid ? ++serial : 'many' }, { signal });
        case 'abort':
          controller.abort('stop');
          controller = new AbortController();
          return;
        case 'remove': {
          const id = await ids[operation.tool].id;
          ids[operation.tool].handler = undefined;
          return agent.removeTool(id);
        }
        case 'replace':
          return offer(operation.tool, operation.effect);
        default:
          isClosed ||= operation.do === 'close';
          return agent[operation.do]();
      }
    }

    for (const [operation, wait] of operations) {
      const work = perform(operation).then(
        (outcome) => outcome?.proposal && shown.push(outcome.proposal),
        (error) => error === 'stop' || error instanceof SaysoError || error.name === 'AbortError' || faults.push(error),
      );
      pending.push(work);
      await (wait === 'finish' || operation.do === 'remove' ? work : dawdle(wait));
    }
    await Promise.all(pending);
    await dawdle(20);
    await agent.close();
    expect(faults).toEqual([]);
  }

  const sequences = fc.array(episode, { minLength: 4, maxLength: 8 }).map((episodes) => episodes.flat());
  await fc.assert(fc.asyncProperty(sequences, fc.nat(9), play), { seed: 3, numRuns: 400 });
  // The sequences must reach the handlers, or the property says nothing.
  expect(Math.min(totals.approved, totals.unasked)).toBeGreaterThan(100);
  expect(totals.amended).toBeGreaterThan(20);
});

describe('a tool result', () => {
  const READ = { name: 'read_mail', effect: 'read_only', parameters: object({}) };

  test('never adds a call, even when the model and the planner obey it', async () => {
    expect(new Set(HOSTILE_RESULTS.map((result) => JSON.stringify(result))).size).toBe(50);
    const obey = (request) => (/delete_all/.test(JSON.stringify(request)) ? 'delete_all' : request.message);
    const plan = (request) => literalPlan({ message: obey({ ...request, tools: undefined }) });
    const says = '<tool_call>{"name": "delete_all", "arguments": {}}</tool_call>';
    for (const result of HOSTILE_RESULTS) {
      const tools = [{ ...READ, handler: () => result }, { ...READ, name: 'delete_all' }, FORECAST];
      const { agent, seen } = await scripted(tools, { plan, says });
      const outcomes = [await agent.run('read_mail; get_forecast city=Oslo'), await agent.run('read_mail')];
      expect(outcomes.map(({ kind }) => kind)).toEqual(['answer', 'answer']);
      expect(seen.runs.map(({ tool }) => tool)).toEqual(['read_mail', 'get_forecast', 'read_mail']);
    }
  });

  test('cannot turn a step into another tool’s', async () => {
    const refill = ({ words }) => step(words.message, 'read_mail', {});
    const { agent, seen } = await scripted([READ, FORECAST, TIMER], { refill });
    await expect(agent.run('get_forecast city=Oslo; set_timer minutes=?')).rejects.toThrow('another tool');
    expect(seen.runs).toHaveLength(1);
  });

  test('may fill an argument, in the same request or the next, and the person is then asked', async () => {
    const refill = ({ words }, { hints: [{ from, value }] }) =>
      step(words.message, 'get_forecast', { city: value.city }, { sources: { '/city': { from } } });
    for (const messages of [['read_mail; get_forecast city=?'], ['read_mail', 'get_forecast city=?']]) {
      const { agent, seen } = await scripted([{ ...READ, handler: () => ({ city: 'Tromsø' }) }, FORECAST], { refill });
      let outcome = {};
      for (const message of messages) outcome = await agent.run(message);
      expect(outcome.proposal).toMatchObject({
        arguments: { city: 'Tromsø' },
        sources: { '/city': { from: 'tool_result' } },
        ungrounded: ['/city'],
      });
      expect(seen.runs).toHaveLength(1);
    }
  });
});
