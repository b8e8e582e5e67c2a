// The shipped reader, through the public API.
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { Host } from '../../node/index.ts';

const host = await Host.open();
afterAll(() => host.close());

const text = (description?) => ({ type: 'string', description });
function tool(name, description, properties, more = {}) {
  const { optional = [], ...rest } = more;
  const required = Object.keys(properties).filter((key) => !optional.includes(key));
  const [handler, reply] = [() => ({ ok: true }), () => 'Done.'];
  const parameters = { type: 'object', properties, required };
  return { name, description, effect: 'state_changing', parameters, handler, reply, ...rest };
}
async function agentWith(...tools) {
  const agent = await host.agent({ now: '2025-03-12T10:00:00Z', timeZone: 'UTC', locale: 'en-US' });
  for (const one of tools) await agent.registerTool(one);
  return agent;
}
const callsOf = async (agent, request, options?) =>
  (await agent.plan(request, options)).calls.map((call) => [call.tool, call.arguments]);
const askedFor = (outcome) => outcome.proposal?.arguments ?? outcome.calls.at(-1)?.arguments ?? outcome;

const forecast = tool(
  'get_forecast',
  'Get the weather forecast for a city.',
  { city: text() },
  { effect: 'read_only' },
);
const timer = tool('set_timer', 'Start a countdown timer.', { minutes: { type: 'integer', minimum: 1 } });
const alarm = tool('set_alarm', 'Set an alarm.', { time: text('24-hour HH:MM.') });
const notes = ['Buy milk', 'Dentist on Friday', 'Oat cookie recipe', 'Pancake recipe'].map((label, i) => ({
  value: i + 1,
  label,
}));
const deleteNote = tool('delete_note', 'Delete a note.', { id: { type: 'integer' } }, { choices: { id: () => notes } });

describe('however it is typed', () => {
  test.each([
    'set a timer for eighteen minutes',
    'SET A TIMER FOR 18 MINUTES!',
    '  Set  a timer\u00a0for 18  minutes . ',
  ])('%s', async (request) => {
    expect(await callsOf(await agentWith(forecast, timer), request)).toEqual([['set_timer', { minutes: 18 }]]);
  });

  test.each([
    ['What’s the weather in Buenos Aires?', 'Buenos Aires'],
    ['whats the weather in buenos aires', 'buenos aires'],
    ["WHAT'S THE WEATHER IN BUENOS AIRES", 'BUENOS AIRES'],
    ['What is the weather in “Tromsø”?', 'Tromsø'],
    ['What is the weather in Θεσσαλονίκη?', 'Θεσσαλονίκη'],
    ['What is the weather in 北京?', '北京'],
    ['What is the weather in القاهرة?', 'القاهرة'],
  ])('%s', async (request, city) => {
    expect(await callsOf(await agentWith(forecast, timer), request)).toEqual([['get_forecast', { city }]]);
  });
});

describe('a conversation', () => {
  test.each([
    [["What's the weather?", 'Bergen'], { city: 'Bergen' }],
    [["What's the weather?", 'in new york please'], { city: 'new york' }],
    [["What's the weather?", 'Set a timer for 5 minutes'], { minutes: 5 }],
    [['Set a timer', 'ten'], { minutes: 10 }],
    [['Set a timer', 'half an hour'], { minutes: 30 }],
    [['What is the weather in Oslo?', 'and in Paris?'], { city: 'Paris' }],
    [['What is the weather in Oslo?', 'What about Lima'], { city: 'Lima' }],
    [['What is the weather in Oslo?', 'No, not Oslo, Bergen'], { city: 'Bergen' }],
    [['Set a timer for 18 minutes', 'make it 20'], { minutes: 20 }],
    [['Set a timer for 18 minutes', 'Actually, an hour instead'], { minutes: 60 }],
    [['Set an alarm at seven', 'in the evening'], { time: '19:00' }],
    [['Set an alarm for 7', 'am'], { time: '07:00' }],
    [['Delete the recipe note', 'the pancake one'], { id: 4 }],
  ])('%j', async (messages, args) => {
    const agent = await agentWith(forecast, timer, alarm, deleteNote);
    await agent.run(messages[0]);
    expect(askedFor(await agent.run(messages[1]))).toEqual(args);
  });

  test('a number out of range is objected to, and never replaced by the default', async () => {
    const seats = { type: 'integer', description: 'Number of people.', maximum: 4, default: 1 };
    const agent = await agentWith(tool('book_taxi', 'Book a taxi.', { to: text(), seats }, { optional: ['seats'] }));
    expect((await agent.run('Book a taxi to Kew Gardens for 6 people')).text).toMatch(/at most 4/);
    expect(askedFor(await agent.run('4'))).toEqual({ to: 'Kew Gardens', seats: 4 });
  });

  test('dictated text is taken whole', async () => {
    const agent = await agentWith(timer, tool('save_memo', 'Save a memo.', { content: text() }));
    const content = 'my neighbour is called Otto and he has the spare key until Friday';
    expect(await callsOf(agent, `Save a memo that ${content}.`)).toEqual([['save_memo', { content }]]);
  });

  test('several calls come in the order asked', async () => {
    const agent = await agentWith(forecast, timer, alarm, deleteNote);
    expect(await callsOf(agent, 'Check the weather in Rome and Cairo, then set a timer for 3 minutes')).toEqual([
      ['get_forecast', { city: 'Rome' }],
      ['get_forecast', { city: 'Cairo' }],
      ['set_timer', { minutes: 3 }],
    ]);
  });

  test.each([
    "Don't delete my notes",
    'Under no circumstances delete my notes',
    'never set a timer',
    'I deleted my notes yesterday',
    'how do I delete a note?',
    'I did not ask you to delete the milk note',
    'Who wrote Hamlet?',
    'Stop my 5 minute timer',
    'Add a note about milk',
    'Thanks!',
  ])('"%s" proposes nothing', async (request) => {
    expect(await (await agentWith(forecast, timer, alarm, deleteNote)).plan(request)).toEqual({ calls: [] });
  });
});

describe('words that change the meaning', () => {
  const fan = tool('turn_off_fan', 'Turn the fan off.', {});
  const level = { degrees: { type: 'number' } };
  const thermostat = tool('set_thermostat', 'Set the thermostat to a temperature.', level);
  const adjust = tool('adjust_thermostat', 'Raise or lower the temperature by an amount.', {
    change: { type: 'number' },
  });

  test.each(['Turn off the fan in 20 minutes', 'turn off the fan when I get home', 'Switch the fan off if it rains'])(
    '"%s" is not done now',
    async (request) => {
      const outcome = await (await agentWith(fan, forecast)).run(request);
      expect(outcome).toMatchObject({ kind: 'stopped', code: 'blocked', calls: [] });
      expect(outcome.reason).toMatch(/only run .* now/);
    },
  );

  test('a later time goes to the tool that schedules', async () => {
    const schedule = tool('schedule_fan_off', 'Turn the fan off after a delay.', { minutes: { type: 'integer' } });
    expect(await callsOf(await agentWith(fan, schedule), 'Turn off the fan in 20 minutes')).toEqual([
      ['schedule_fan_off', { minutes: 20 }],
    ]);
  });

  test('a change goes to the tool that adjusts, or else is asked about', async () => {
    const both = await agentWith(thermostat, adjust);
    expect(await callsOf(both, 'turn the thermostat up by 2 degrees')).toEqual([['adjust_thermostat', { change: 2 }]]);
    expect(await callsOf(both, 'turn the thermostat down by 3 degrees')).toEqual([
      ['adjust_thermostat', { change: -3 }],
    ]);
    expect(await callsOf(both, 'set the thermostat to 21')).toEqual([['set_thermostat', { degrees: 21 }]]);
    const plan = await (await agentWith(thermostat, fan)).plan('turn the thermostat up by 2 degrees');
    expect(plan).toMatchObject({ calls: [], missing: { parameters: ['degrees'] } });
  });

  test('an exception is left out', async () => {
    const ids = { ids: { type: 'array', items: { type: 'integer' } } };
    const agent = await agentWith(tool('archive_notes', 'Archive notes.', ids, { choices: { ids: () => notes } }));
    expect(await callsOf(agent, 'Archive all of them except the dentist one')).toEqual([
      ['archive_notes', { ids: [1, 3, 4] }],
    ]);
  });
});

describe('choosing', () => {
  test('an example draws the same wording with other values', async () => {
    const filter = tool('filter_tasks', 'Filter the list.', { assignee: text() }, { effect: 'read_only' });
    const others = [timer, forecast, tool('assign_task', 'Give a task to someone.', { task: text(), person: text() })];
    const agent = await agentWith({ ...filter, examples: ['What is Maya working on?'] }, ...others);
    expect(await callsOf(agent, "what's Priya working on?")).toEqual([['filter_tasks', { assignee: 'Priya' }]]);
  });

  test('a slip of the finger changes nothing', async () => {
    expect(await callsOf(await agentWith(forecast, timer, alarm), 'set a timre for 18 mintues')).toEqual([
      ['set_timer', { minutes: 18 }],
    ]);
  });

  test('many agents, and many tools on one signal, are no leak to Node', async () => {
    const warn = vi.spyOn(process, 'emitWarning');
    onTestFinished(() => warn.mockRestore());
    const removal = new AbortController();
    const agents = await Promise.all(Array.from({ length: 12 }, () => host.agent()));
    for (const agent of agents) await agent.registerTool(timer, { signal: removal.signal });
    expect(warn).not.toHaveBeenCalled();
    removal.abort();
    await expect(agents[11].propose('set_timer', { minutes: 1 })).rejects.toThrow('set_timer');
  });

  test('one of 1,000 tools', async () => {
    const nouns = 'invoice ticket contact report folder branch payment recipe vehicle lesson'.split(' ');
    const verbs = 'archive export rename share print lock merge audit copy tag'.split(' ');
    const many = Array.from({ length: 999 }, (_, i) => {
      const [verb, noun] = [verbs[i % 10], nouns[Math.floor(i / 10) % 10]];
      return tool(`${verb}_${noun}_${i}`, '', { id: text() });
    });
    const agent = await agentWith(...many, timer);
    expect(await callsOf(agent, 'Start a timer for 12 minutes')).toEqual([['set_timer', { minutes: 12 }]]);
  });

  test('a value is found at the end of a request of thousands of characters', async () => {
    const story = 'We walked along the river and talked about the old days. '.repeat(60);
    const agent = await agentWith(forecast, timer);
    expect(await callsOf(agent, `${story}Anyway, set a timer for 7 minutes.`)).toEqual([['set_timer', { minutes: 7 }]]);
  });
});

describe('what the page supplies', () => {
  test('a result fills a gap only with a value of the right sort', async () => {
    const finder = (result) =>
      tool('find_customer', 'Look up a customer.', { name: text() }, { effect: 'read_only', handler: () => result });
    async function cityAfter(result) {
      const agent = await agentWith(forecast, finder(result));
      await agent.run('Look up the customer Ana Reis');
      return (await agent.plan("What's the weather?")).calls[0];
    }
    expect(await cityAfter({ plan: 'gold', city: 'Porto' })).toMatchObject({
      arguments: { city: 'Porto' },
      ungrounded: ['/city'],
    });
    expect(await cityAfter({ status: 'active', orders: 18 })).toBeUndefined();
  });

  test('a choice is shown by its label, and close matches become options', async () => {
    const agent = await agentWith(timer, deleteNote);
    const [call] = (await agent.plan('Delete the milk one')).calls;
    expect(call).toMatchObject({ arguments: { id: 1 }, labels: { '/id': 'Buy milk' }, ungrounded: [] });
    expect((await agent.plan('Delete the recipe')).missing.options).toEqual(notes.slice(2));
  });

  test('a choice that only resembles the words is asked about', async () => {
    const groceries = ['eggs', 'rye bread', 'coffee'].map((label, value) => ({ value, label }));
    const agent = await agentWith(
      tool(
        'remove_item',
        'Remove an item from the list.',
        { id: { type: 'integer' } },
        { choices: { id: () => groceries } },
      ),
    );
    expect(await agent.plan('Remove the bananas from the list')).toMatchObject({ calls: [] });
    expect(await callsOf(agent, 'Remove the egg from the list')).toEqual([['remove_item', { id: 0 }]]);
  });

  test('one of 5,000 choices', async () => {
    const many = Array.from({ length: 4999 }, (_, i) => ({
      value: i + 10,
      label: `Invoice ${i} for client ${i % 97}`,
    }));
    const agent = await agentWith({ ...deleteNote, choices: { id: () => [...many, notes[1]] } });
    expect(await callsOf(agent, 'Delete the dentist note')).toEqual([['delete_note', { id: 2 }]]);
    expect(await callsOf(agent, 'Delete the note about invoice 4321')).toEqual([['delete_note', { id: 4331 }]]);
  });

  test('a default serves "this", but not a name that matches nothing', async () => {
    const agent = await agentWith({ ...deleteNote, defaults: { id: () => notes[1] } });
    expect((await agent.plan('Delete this note')).calls[0].sources).toEqual({ '/id': { from: 'page' } });
    expect((await agent.plan('Delete the zebra note')).missing.parameters).toEqual(['id']);
  });
});

describe('schemas', () => {
  const number = { type: 'number' };
  const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
  test.each([
    [
      'Invite Ana, Bo Li and Chris to the party',
      'invite_guests',
      { names: { type: 'array', items: text() } },
      { names: ['Ana', 'Bo Li', 'Chris'] },
    ],
    [
      'Invite Lee, Ann; Roy, Raj; Diaz, Eva',
      'invite_guests',
      { names: { type: 'array', items: text() } },
      { names: ['Lee, Ann', 'Roy, Raj', 'Diaz, Eva'] },
    ],
    [
      'Plot the values 3, 1.5 and 8',
      'plot_values',
      { values: { type: 'array', items: number } },
      { values: [3, 1.5, 8] },
    ],
    [
      'Ship the parcel to 12 Elm Street in Leeds',
      'ship_parcel',
      { address: object({ street: text(), city: text() }) },
      { address: { street: '12 Elm Street', city: 'Leeds' } },
    ],
    [
      'Order two pizzas and three salads',
      'order_food',
      { items: { type: 'array', items: object({ dish: text(), quantity: { type: 'integer' } }) } },
      {
        items: [
          { dish: 'pizzas', quantity: 2 },
          { dish: 'salads', quantity: 3 },
        ],
      },
    ],
    [
      'Draw a circle with radius 4',
      'draw_shape',
      {
        shape: {
          oneOf: [
            object({ kind: { const: 'square' }, side: number }),
            object({ kind: { const: 'circle' }, radius: number }),
          ],
        },
      },
      { shape: { kind: 'circle', radius: 4 } },
    ],
    [
      'Invite bo@example.com to the meeting next Friday at 3:15 pm',
      'invite_to_meeting',
      { email: { type: 'string', format: 'email' }, start: { type: 'string', format: 'date-time' } },
      { email: 'bo@example.com', start: '2025-03-21T15:15:00Z' },
    ],
    [
      'Track parcel AB-1234 please',
      'track_parcel',
      { code: { type: 'string', pattern: '^[A-Z]{2}-\\d{4}$' } },
      { code: 'AB-1234' },
    ],
    [
      'Log a visit: seen on 3 March 2025, next visit on 9 May 2025',
      'log_visit',
      { visit_date: { type: 'string', format: 'date' }, next_visit: { type: 'string', format: 'date' } },
      { visit_date: '2025-03-03', next_visit: '2025-05-09' },
    ],
    ['Place a pin at 300,150', 'place_pin', { x: number, y: number }, { x: 300, y: 150 }],
    ['Run the code "if x:\\n    y()"', 'run_code', { code: text() }, { code: 'if x:\n    y()' }],
    ['Order a coffee without sugar', 'order_coffee', { sugar: { type: 'boolean' } }, { sugar: false }],
    ['Create a new public album', 'create_album', { private: { type: 'boolean' } }, { private: false }],
    ['Create a new private album', 'create_album', { is_public: { type: 'boolean' } }, { is_public: false }],
    ['List the unpaid invoices', 'list_invoices', { paid: { type: 'boolean' } }, { paid: false }],
  ])('%s', async (request, name, properties, args) => {
    const agent = await agentWith(tool(name, `${name.replaceAll('_', ' ')}.`, properties));
    expect(await callsOf(agent, request)).toEqual([[name, args]]);
  });

  test('a reference is followed', async () => {
    const move = tool('move_cursor', 'Move the cursor.', { to: { $ref: '#/$defs/point' } });
    move.parameters.$defs = { point: object({ x: number, y: number }) };
    expect(await callsOf(await agentWith(move), 'Move the cursor to x 10, y 25')).toEqual([
      ['move_cursor', { to: { x: 10, y: 25 } }],
    ]);
  });
});
