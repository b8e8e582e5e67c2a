import type { Choice } from '../../core/types.ts';
import type { Tool } from '../../node/index.ts';

function object(properties: Record<string, object>, required: string[] = Object.keys(properties)): object {
  return { type: 'object', properties, required };
}

const text = (description: string): object => ({ type: 'string', description });

/** A small page with fresh state: a forecast, timers, a list, orders, mail and a selected photo. */
export function pageTools(): Tool[] {
  const items = ['oat milk', 'whole milk', 'eggs', 'rye bread', 'coffee'];
  const listed = (): Choice[] => items.map((label, index) => ({ value: index + 1, label }));
  const done = (): null => null;
  return [
    {
      name: 'get_forecast',
      description: 'Get the weather forecast for a city.',
      effect: 'read_only',
      parameters: object({ city: text('The city'), day: { type: 'string', format: 'date' } }, ['city']),
      handler: done,
      reply: (_, { city }): string => `7 degrees in ${city}.`,
    },
    {
      name: 'set_timer',
      description: 'Start a countdown timer.',
      effect: 'state_changing',
      parameters: object({ minutes: { type: 'integer', minimum: 1, maximum: 600 } }),
      handler: done,
    },
    {
      name: 'add_item',
      description: 'Add an item to the shopping list.',
      effect: 'state_changing',
      parameters: object({ item: text('What to buy') }),
      handler: ({ item }): number => items.push(String(item)),
    },
    {
      name: 'remove_item',
      description: 'Remove an item from the shopping list.',
      effect: 'state_changing',
      parameters: object({ id: { type: 'integer', description: 'The item' } }),
      choices: { id: listed },
      handler: done,
    },
    {
      name: 'book_table',
      description: 'Book a table at a restaurant.',
      effect: 'state_changing',
      parameters: object({
        restaurant: text('The name of the restaurant'),
        guests: { type: 'integer', description: 'Number of people' },
        time: { type: 'string', pattern: '^\\d\\d:\\d\\d$', description: 'The time, as HH:MM' },
      }),
      handler: done,
    },
    {
      name: 'track_order',
      description: 'Find where an order is.',
      effect: 'read_only',
      parameters: object({ order: { type: 'integer', description: 'The order number' } }),
      handler: (): object => ({ status: 'in transit', city: 'Tromsø' }),
      reply: (): string => 'It is in Tromsø.',
    },
    {
      name: 'send_message',
      description: 'Send a message to a person.',
      effect: 'state_changing',
      parameters: object({ to: text('The name of the recipient'), body: text('The text of the message') }),
      compose: ['body'],
      handler: done,
    },
    {
      name: 'rotate_photo',
      description: 'Rotate a photo.',
      effect: 'state_changing',
      parameters: object({ photo: text('The photo'), direction: { enum: ['left', 'right'] } }),
      defaults: { photo: (): Choice => ({ value: 'p42', label: 'Harbour at dusk' }) },
      handler: done,
    },
  ];
}
