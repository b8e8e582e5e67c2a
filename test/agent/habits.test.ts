import { beforeAll, expect, test } from 'vitest';
import { newMemory } from '../memory/support.ts';
import { loadEmbedder } from '../support/models.ts';
import { FORECAST, object, scripted, step, TIMER } from './support.ts';

const LOCK = { name: 'lock_up', effect: 'state_changing', parameters: object({}) };
const ADD = { name: 'add_item', effect: 'state_changing', parameters: object({ item: { type: 'string' } }) };
const TAUGHT = [
  ['lock_up', 'I’m off to bed'],
  ['set_timer', 'Eggs on for 6'],
  ['add_item', 'We’re out of butter'],
  ['add_item', 'Put milk on my list'],
  ['removed_tool', 'Movie time'],
];

let embedder: Awaited<ReturnType<typeof loadEmbedder>>;
beforeAll(async () => {
  embedder = await loadEmbedder();
});

/** The planner chooses only `guess`, and fills any tool that it is given. */
async function toolFor(message, guess) {
  function plan({ tool = guess }) {
    const args = {
      set_timer: { minutes: 4 },
      add_item: { item: message.split(' ').at(-1) },
      get_forecast: { city: 'Oslo' },
    };
    return tool ? [step(message, tool, args[tool] ?? {})] : [];
  }
  const memory = newMemory();
  for (const [tool, text] of TAUGHT) await memory.learn({ tool, text });
  const { agent } = await scripted([LOCK, ADD, TIMER, FORECAST], {
    plan,
    memory,
    embedder,
    settings: { memory: true },
  });
  return (await agent.plan(message)).calls[0]?.tool;
}

test.each([
  ['I’m heading off to bed', 'lock_up'],
  ["i'm going to bed", 'lock_up'],
  ['The eggs are on for 4', 'set_timer'],
  ['We ran out of butter', 'add_item'],
  ['We’re out of rice', 'add_item'],
  ['I just got out of bed', undefined],
  ['I’m not off to bed', undefined],
  ['I’m off to work', undefined],
  ['Remove milk from my list', undefined],
  ['Don’t put milk on my list', undefined],
  ['How do I put milk on my list?', undefined],
  ['Movie time', undefined],
])('when no tool was chosen, "%s" reaches %s', async (message, tool) => {
  expect(await toolFor(message)).toBe(tool);
});

test('only nearly the same wording overrules the planner', async () => {
  expect(await toolFor('Eggs on for 4', 'add_item')).toBe('set_timer');
  expect(await toolFor('We’re out of rice', 'get_forecast')).toBe('get_forecast');
});
