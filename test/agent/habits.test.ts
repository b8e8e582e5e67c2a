import { afterAll, expect, test } from 'vitest';
import { createPlanner } from '../../worker/planner/index.ts';
import { newMemory } from '../memory/support.ts';
import { openRealModels } from '../support/models.ts';
import { FORECAST, object, scripted, TIMER } from './support.ts';

const LOCK = { name: 'lock_up', effect: 'state_changing', parameters: object({}) };
const ADD = { name: 'add_item', effect: 'state_changing', parameters: object({ item: { type: 'string' } }) };
const TAUGHT = [
  ['lock_up', 'I’m off to bed'],
  ['set_timer', 'Eggs on for 6'],
  ['add_item', 'We’re out of butter'],
  ['add_item', 'Put milk on my list'],
  ['removed_tool', 'Movie time'],
];

const models = await openRealModels();
const planner = createPlanner(models, { compose: async () => undefined, complete: async () => undefined });
afterAll(() => models.close());

async function toolFor(message) {
  const memory = newMemory();
  for (const [tool, text] of TAUGHT) await memory.learn({ tool, text });
  const tools = [
    { ...LOCK, description: 'Lock all the doors and arm the alarm.' },
    { ...ADD, description: 'Add an item to the shopping list.' },
    { ...TIMER, description: 'Start a countdown timer.' },
    { ...FORECAST, description: 'Get the weather forecast for a city.' },
  ];
  const { agent } = await scripted(tools, { plan: planner.plan, memory, settings: { memory: true } });
  return (await agent.plan(message)).calls[0]?.tool;
}

test.each([
  ['I’m heading off to bed', 'lock_up'],
  ["i'm going to bed", 'lock_up'],
  ['The eggs are on for 4 minutes', 'set_timer'],
  ['Pasta on for 9', 'set_timer'],
  ['We ran out of butter', 'add_item'],
  ['We’re out of rice', 'add_item'],
  ['I just got out of bed', undefined],
  ['I’m not off to bed', undefined],
  ['I’m off to work', undefined],
  ['Remove milk from my list', undefined],
  ['Don’t put milk on my list', undefined],
  ['How do I put milk on my list?', undefined],
  ['Movie time', undefined],
])('after some wordings are taught, "%s" reaches %s', async (message, tool) => {
  expect(await toolFor(message)).toBe(tool);
});

// A known miss of the shipped weights, pinned so that new weights that mend it say so.
test.fails('a taught wording is known in a full sentence with no unit', async () => {
  expect(await toolFor('The eggs are on for 4')).toBe('set_timer');
});
