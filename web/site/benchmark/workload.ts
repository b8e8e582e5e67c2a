import type { Args } from '../../../core/types.ts';
import type { Tool } from '../../host/types.ts';

export type Case = { request: string; tool: string; arguments: Args };

function tool(name: string, description: string, properties: Record<string, object>): Tool {
  const parameters = { type: 'object', properties, required: Object.keys(properties) };
  return { name, description, parameters, effect: 'state_changing', handler: () => null };
}

export const TOOLS: Tool[] = [
  tool('set_timer', 'Start a countdown timer.', { minutes: { type: 'integer', minimum: 1 } }),
  tool('get_forecast', 'Get the weather forecast for a city.', { city: { type: 'string' } }),
  tool('add_to_list', 'Add an item to the shopping list.', { item: { type: 'string' } }),
  tool('set_volume', 'Set the volume of the music player.', { percent: { type: 'integer', minimum: 0, maximum: 100 } }),
  tool('set_theme', 'Change the colour theme.', { theme: { type: 'string', enum: ['light', 'dark'] } }),
  tool('find_train', 'Find a train between two cities.', { from: { type: 'string' }, to: { type: 'string' } }),
];

export const CASES: Case[] = [
  { request: 'Set a timer for 25 minutes.', tool: 'set_timer', arguments: { minutes: 25 } },
  { request: 'What is the weather in Lisbon?', tool: 'get_forecast', arguments: { city: 'Lisbon' } },
  { request: 'Add lemons to my shopping list.', tool: 'add_to_list', arguments: { item: 'lemons' } },
  { request: 'Turn the volume down to 30.', tool: 'set_volume', arguments: { percent: 30 } },
  { request: 'Switch to the dark theme.', tool: 'set_theme', arguments: { theme: 'dark' } },
  { request: 'Find a train from Vienna to Prague.', tool: 'find_train', arguments: { from: 'Vienna', to: 'Prague' } },
  { request: 'Will it rain in Nairobi?', tool: 'get_forecast', arguments: { city: 'Nairobi' } },
  { request: 'Count down twelve minutes.', tool: 'set_timer', arguments: { minutes: 12 } },
];
