import { describe, expect, test, vi } from 'vitest';
import { withoutForgotten } from '../../worker/agent/forgetting.ts';
import { newMemory, texts } from '../memory/support.ts';
import { codeOf, FORECAST, literalPlan, object, scripted, step, TIMER } from './support.ts';

const FACT = 'my locker code is 4512';
const LOCKER = { name: 'open_locker', effect: 'state_changing', parameters: object({ code: { type: 'string' } }) };

async function plan(request) {
  const { message, tools } = request;
  if (message === 'Open my locker') return [step(message, 'open_locker', {}, { parameters: ['code'] })];
  if (!message.startsWith('Forget')) return literalPlan(request);
  const options = await tools.find(({ name }) => name === 'memory.forget').choices.memory(message.slice(7));
  const found = { sources: { '/memory': { from: 'choice' } }, labels: { '/memory': options[0].label } };
  return [step(message, 'memory.forget', { memory: options[0].value }, found)];
}

/** Spells the code in another way, as a conversion might. */
const refill = ({ words }) =>
  step(words.message, 'open_locker', { code: '45-12' }, { sources: { '/code': { from: 'memory' } } });

async function assistant(memory = newMemory(), history = undefined) {
  const world = await scripted([TIMER, FORECAST, LOCKER], {
    plan,
    refill,
    memory,
    settings: { memory: true, history },
  });
  await world.agent.opened;
  const approve = async (message) => world.agent.confirm((await world.agent.run(message)).proposal, true);
  const stored = async () => texts((await memory.find({})).nodes).sort();
  return { ...world, memory, approve, stored };
}

async function afterTalking() {
  const world = await assistant();
  await world.agent.run('get_forecast city=Oslo');
  await world.approve(`Remember that ${FACT}`);
  expect((await world.agent.run('What is my locker code?')).text).toContain('4512');
  await world.agent.run('It was 4,512 all along');
  await world.approve('open_locker code=#4512');
  await world.approve('Open my locker');
  return world;
}

const TRACE = /\b4,?512\b|\b45-12\b(?!-)/;
const messagesIn = (history) => history.turns.map(({ message }) => message);

describe('a forgotten fact', () => {
  test('is in no outcome, history, example or export, and the rest of the conversation stays', async () => {
    const { approve, seen, memory, agent } = await afterTalking();
    const outcome = await approve('Forget my locker code');
    expect(outcome.text).toBe('I’ve forgotten it.');
    expect(messagesIn(seen.history)).toEqual(['get_forecast city=Oslo']);
    const later = await agent.run('What is my locker code?');
    const returned = [outcome.calls[0].labels, later, seen.history, await memory.examples()];
    expect(JSON.stringify(returned) + (await (await memory.export()).text())).not.toMatch(TRACE);
  });

  test.each([
    ['the page', (memory) => memory.forget({ scope: { sessionIds: ['default'] } })],
    ['the page, with everything else', (memory) => memory.forget({ all: true })],
    ['another agent', async (memory) => (await assistant(memory)).approve('Forget my locker code')],
  ])('leaves the history at once when it is forgotten by %s', async (_, forget) => {
    const { memory, seen } = await afterTalking();
    await memory.forget({ all: true, dryRun: true });
    expect(JSON.stringify(seen.history)).toMatch(TRACE);
    await forget(memory);
    expect(JSON.stringify(seen.history)).not.toMatch(TRACE);
  });

  test('does not take with it another note, whose id has its figure by chance', () => {
    const results = [{ tool: 'memory.remember', result: { nodeId: 'ab3cd' } }];
    const turns = [{ message: 'Remember that Li is vegan', results }];
    expect(withoutForgotten({ version: 1, turns }, [{ nodeId: 'other', text: 'level 3' }]).turns).toEqual(turns);
  });

  test('leaves the history in another tab', async () => {
    const { memory, seen } = await afterTalking();
    await memory.again().forget({ scope: { sessionIds: ['default'] } });
    await vi.waitFor(() => expect(messagesIn(seen.history)).toEqual(['get_forecast city=Oslo']), 5_000);
  });

  test('leaves a history that was saved before, when that is opened', async () => {
    const { agent, memory, seen } = await afterTalking();
    await agent.close();
    expect((await assistant(memory, seen.history)).seen.history).toBeUndefined();
    await memory.forget({ scope: { sessionIds: ['default'] } });
    const { history } = (await assistant(memory, seen.history)).seen;
    expect([messagesIn(history), history.previous]).toEqual([['get_forecast city=Oslo'], undefined]);
  });

  test('lapses a proposal that holds it, and does not come back with one that does not', async () => {
    for (const [message, code] of [
      ['Open my locker', 'lapsed'],
      ['set_timer minutes=3', 'no error'],
    ]) {
      const { agent, memory, seen } = await afterTalking();
      const { proposal } = await agent.run(message);
      await memory.forget({ scope: { sessionIds: ['default'] } });
      expect(await codeOf(agent.confirm(proposal, true))).toBe(code);
      expect(JSON.stringify(seen.history)).not.toMatch(TRACE);
    }
  });
});

describe('a fact that was remembered more than once', () => {
  test('goes with all its copies, which the person is shown, and with nothing else', async () => {
    const { agent, approve, memory, stored } = await assistant();
    const copies = ['My locker code is 4512!', '4512 is the code of my locker', `At the gym ${FACT}`];
    const others = ['my bike code is 4512', 'my locker code is not 4512', 'my locker code is 45120'];
    await approve(`Remember that ${FACT}`);
    const [{ nodeId }] = await memory.remember(
      [FACT, ...copies, ...others].map((text) => ({ text, sessionId: 'page' })),
    );
    const { proposal } = await agent.propose('memory.forget', { memory: nodeId });
    for (const copy of copies) expect(proposal.summary).toContain(copy);
    await agent.confirm(proposal, true);
    expect(await stored()).toEqual(others.sort());
  });

  test('is offered once, and a copy made during the decision is asked about', async () => {
    const { agent, approve, memory, seen, stored } = await assistant();
    await approve(`Remember that ${FACT}`);
    await approve('Remember that My locker code is 4512');
    const { proposal } = await agent.run('Forget my locker code');
    const forget = seen.plans.at(-1).tools.find(({ name }) => name === 'memory.forget');
    expect(await forget.choices.memory('locker code')).toHaveLength(1);
    await memory.remember({ text: FACT, sessionId: 'page' });
    await agent.confirm((await agent.confirm(proposal, true)).proposal, true);
    expect(await stored()).toEqual([]);
  });

  test('is not the same fact about someone else', async () => {
    const { approve, memory, stored } = await assistant();
    const [{ nodeId }] = await memory.remember(['I am vegan', 'he is vegan', 'Li is vegan'].map((text) => ({ text })));
    await approve(`memory.forget memory=${nodeId}`);
    expect(await stored()).toEqual(['Li is vegan', 'he is vegan']);
  });
});
