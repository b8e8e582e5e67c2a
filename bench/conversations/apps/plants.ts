import { type App, asks, corrects, DATE, ends, IDS, object, type Row, Screen, says, TEXT, WHOLE } from './app.ts';

const ROWS: Row[] = [
  { id: 1, label: 'Monstera', room: 'Living room', health: 'healthy', height: 120, due: '2031-05-16' },
  { id: 2, label: 'Basil', room: 'Kitchen', health: 'wilting', height: 18, due: '2031-05-12' },
  { id: 3, label: 'Snake plant', room: 'Bedroom', health: 'healthy', height: 65, due: '2031-05-28' },
  { id: 4, label: 'Rosemary', room: 'Kitchen', health: 'healthy', height: 30, due: '2031-05-17' },
  { id: 5, label: 'Boston fern', room: 'Bedroom', health: 'wilting', height: 45, due: '2031-05-10' },
  { id: 6, label: 'Lemon tree', room: 'Balcony', health: 'dormant', height: 150, due: '2031-05-20' },
  { id: 7, label: 'Orchid', room: 'Kitchen', health: 'wilting', height: 40, due: '2031-05-19' },
];
const ROOMS = ['Living room', 'Kitchen', 'Bedroom', 'Balcony'].map((label) => ({ value: label, label }));
const HEALTH = { enum: ['healthy', 'wilting', 'dormant'] };

export const plants: App = {
  tools({ select }) {
    const screen = new Screen(ROWS, select);
    const [room, plant, plants] = [() => ROOMS, screen.choices, screen.choices];
    return [
      {
        name: 'filter_plants',
        description: 'Show only the plants in a room or in a state of health.',
        parameters: object({ 'room?': TEXT, 'health?': HEALTH }),
        choices: { room },
        ...screen.reads((args) => screen.filter(args)),
      },
      {
        name: 'count_plants',
        description: 'Count the plants.',
        parameters: object({ 'room?': TEXT, 'health?': HEALTH }),
        choices: { room },
        ...screen.reads(),
      },
      {
        name: 'sort_plants',
        description: 'Sort the plants.',
        parameters: object({
          by: { enum: ['height', 'room', 'due'] },
          'order?': { enum: ['ascending', 'descending'], default: 'ascending' },
        }),
        ...screen.reads(({ by, order }) => screen.sort(`${by}`, order === 'descending')),
      },
      {
        name: 'open_plant',
        description: 'Open the details of a plant.',
        parameters: object({ plant: WHOLE }),
        choices: { plant },
        ...screen.reads(),
      },
      {
        name: 'water_plants',
        description: 'Record that plants were watered.',
        parameters: object({ plants: IDS }),
        choices: { plants },
        ...screen.changes((args) => screen.set(args.plants, { due: '2031-05-21' })),
      },
      {
        name: 'fertilize_plants',
        description: 'Record that plants were given fertilizer.',
        parameters: object({ plants: IDS }),
        choices: { plants },
        ...screen.changes((args) => screen.set(args.plants, { fertilized: true })),
      },
      {
        name: 'move_plants',
        description: 'Move plants to another room.',
        parameters: object({ plants: IDS, room: TEXT }),
        choices: { plants, room },
        ...screen.changes((args) => screen.set(args.plants, { room: args.room })),
      },
      {
        name: 'set_health',
        description: 'Set the health of plants.',
        parameters: object({ plants: IDS, health: HEALTH }),
        choices: { plants },
        ...screen.changes((args) => screen.set(args.plants, { health: args.health })),
      },
      {
        name: 'schedule_watering',
        description: 'Set when a plant is next due for watering.',
        parameters: object({ plant: WHOLE, date: DATE }),
        choices: { plant },
        ...screen.changes((args) => screen.set(args.plant, { due: args.date })),
      },
      {
        name: 'add_plant',
        description: 'Add a new plant.',
        parameters: object({ name: TEXT, room: TEXT }),
        choices: { room },
        ...screen.changes((args) => screen.add(args.name, { room: args.room, health: 'healthy' })),
      },
      {
        name: 'add_note',
        description: 'Add a note to a plant.',
        parameters: object({ plant: WHOLE, text: TEXT }),
        choices: { plant },
        ...screen.changes((args) => screen.set(args.plant, { note: args.text })),
      },
    ];
  },
  conversations: [
    { turns: [says('water the first three', 'water_plants', { plants: [1, 2, 3] })] },
    {
      turns: [
        says('just the kitchen plants please', 'filter_plants', { room: 'Kitchen' }),
        says('open the second one', 'open_plant', { plant: 4 }),
      ],
    },
    { select: [2, 4], turns: [says('put these on the balcony', 'move_plants', { plants: [2, 4], room: 'Balcony' })] },
    { select: [3], turns: [says('this one is wilting', 'set_health', { plants: [3], health: 'wilting' })] },
    {
      turns: [
        says('show me the orchid', 'open_plant', { plant: 7 }),
        says('add a note to it: repot in June', 'add_note', { plant: 7, text: 'repot in June' }),
      ],
    },
    {
      turns: [
        says('which plants are wilting?', 'filter_plants', { health: 'wilting' }),
        says('water them', 'water_plants', { plants: [2, 5, 7] }),
      ],
    },
    { turns: [says('I watered everything in the bedroom', 'water_plants', { plants: [3, 5] })] },
    { turns: [says('move the tallest plant to the living room', 'move_plants', { plants: [6], room: 'Living room' })] },
    { turns: [says('fertilize all the kitchen plants except the basil', 'fertilize_plants', { plants: [4, 7] })] },
    {
      turns: [
        says('water everything but the snake plant and the lemon tree', 'water_plants', { plants: [1, 2, 4, 5, 7] }),
      ],
    },
    { turns: [says('watr the monstra', 'water_plants', { plants: [1] })] },
    { turns: [says('move rosemarry to the balcny', 'move_plants', { plants: [4], room: 'Balcony' })] },
    {
      turns: [
        says('schedule watering for the fern on Friday', 'schedule_watering', { plant: 5, date: '2031-05-16' }),
        corrects('actually make that Saturday', 'schedule_watering', { plant: 5, date: '2031-05-17' }),
      ],
    },
    {
      turns: [
        says('watered the basil', 'water_plants', { plants: [2] }),
        corrects('no I meant the rosemary', 'water_plants', { plants: [4] }),
      ],
    },
    {
      turns: [
        says('add a plant called Aloe to the bedroom', 'add_plant', { name: 'Aloe', room: 'Bedroom' }),
        says('undo', 'undo'),
      ],
    },
    {
      turns: [
        says('how many plants are in the kitchen', 'count_plants', { room: 'Kitchen' }),
        says('what about the bedroom?', 'count_plants', { room: 'Bedroom' }),
        says('show me those', 'filter_plants', { room: 'Bedroom' }),
      ],
    },
    {
      turns: [asks('move the orchid', 'move_plants'), says('bedroom', 'move_plants', { plants: [7], room: 'Bedroom' })],
    },
    { turns: [ends('hey there', 'answer'), ends('what can I do here?', 'answer')] },
    { turns: [ends('delete the fern', 'stopped')] },
    { turns: [ends('order more potting soil', 'stopped')] },
  ],
};
