import { type App, asks, corrects, DATE, ends, IDS, object, type Row, Screen, says, TEXT, WHOLE } from './app.ts';

const ROWS: Row[] = [
  { id: 1, label: 'Garden Suite', cleaner: 'Marta', status: 'dirty', price: 240, checkout: '2031-05-15' },
  { id: 2, label: 'Harbour View', cleaner: 'Deniz', status: 'clean', price: 190, checkout: '2031-05-18' },
  { id: 3, label: 'Attic Studio', cleaner: 'Marta', status: 'dirty', price: 95, checkout: '2031-05-14' },
  { id: 4, label: 'Courtyard Twin', cleaner: 'Kwame', status: 'inspected', price: 130, checkout: '2031-05-20' },
  { id: 5, label: 'Penthouse', cleaner: 'Deniz', status: 'dirty', price: 420, checkout: '2031-05-17' },
  { id: 6, label: 'Family Loft', cleaner: 'Marta', status: 'clean', price: 210, checkout: '2031-05-22' },
  { id: 7, label: 'Lakeside Cabin', cleaner: 'Kwame', status: 'dirty', price: 160, checkout: '2031-05-16' },
];
const CLEANERS = ['Marta', 'Deniz', 'Kwame'].map((label) => ({ value: label, label }));
const STATUS = { enum: ['dirty', 'clean', 'inspected'] };

export const hotel: App = {
  tools({ select }) {
    const screen = new Screen(ROWS, select);
    const [cleaner, room, rooms] = [() => CLEANERS, screen.choices, screen.choices];
    return [
      {
        name: 'filter_rooms',
        description: 'Show only the rooms with a status or cleaner.',
        parameters: object({ 'status?': STATUS, 'cleaner?': TEXT }),
        choices: { cleaner },
        ...screen.reads((args) => screen.filter(args)),
      },
      {
        name: 'count_rooms',
        description: 'Count the rooms with a status or cleaner.',
        parameters: object({ 'status?': STATUS, 'cleaner?': TEXT }),
        choices: { cleaner },
        ...screen.reads(),
      },
      {
        name: 'sort_rooms',
        description: 'Sort the rooms.',
        parameters: object({
          by: { enum: ['price', 'checkout', 'cleaner'] },
          'order?': { enum: ['ascending', 'descending'], default: 'ascending' },
        }),
        ...screen.reads(({ by, order }) => screen.sort(`${by}`, order === 'descending')),
      },
      {
        name: 'open_room',
        description: 'Open the details of a room.',
        parameters: object({ room: WHOLE }),
        choices: { room },
        ...screen.reads(),
      },
      {
        name: 'set_room_status',
        description: 'Mark rooms as dirty, clean or inspected.',
        parameters: object({ rooms: IDS, status: STATUS }),
        choices: { rooms },
        ...screen.changes((args) => screen.set(args.rooms, { status: args.status })),
      },
      {
        name: 'assign_cleaner',
        description: 'Assign rooms to a cleaner.',
        parameters: object({ rooms: IDS, cleaner: TEXT }),
        choices: { rooms, cleaner },
        ...screen.changes((args) => screen.set(args.rooms, { cleaner: args.cleaner })),
      },
      {
        name: 'set_price',
        description: 'Set the nightly price of a room.',
        parameters: object({ room: WHOLE, price: { type: 'number' } }),
        choices: { room },
        ...screen.changes((args) => screen.set(args.room, { price: args.price })),
      },
      {
        name: 'change_checkout',
        description: 'Change the checkout date of a room.',
        parameters: object({ room: WHOLE, date: DATE }),
        choices: { room },
        ...screen.changes((args) => screen.set(args.room, { checkout: args.date })),
      },
      {
        name: 'restock_minibar',
        description: 'Restock the minibar in rooms.',
        parameters: object({ rooms: IDS }),
        choices: { rooms },
        ...screen.changes((args) => screen.set(args.rooms, { restocked: true })),
      },
      {
        name: 'block_rooms',
        description: 'Block rooms so that they cannot be booked.',
        parameters: object({ rooms: IDS }),
        choices: { rooms },
        ...screen.changes((args) => screen.set(args.rooms, { blocked: true })),
      },
      {
        name: 'report_problem',
        description: 'Report a maintenance problem in a room.',
        parameters: object({ room: WHOLE, problem: TEXT }),
        choices: { room },
        ...screen.changes((args) => screen.set(args.room, { problem: args.problem })),
      },
    ];
  },
  conversations: [
    { turns: [says('give the last two to Deniz', 'assign_cleaner', { rooms: [6, 7], cleaner: 'Deniz' })] },
    {
      turns: [
        says('show dirty rooms', 'filter_rooms', { status: 'dirty' }),
        says('mark the 3rd one clean', 'set_room_status', { rooms: [5], status: 'clean' }),
      ],
    },
    { select: [1, 3], turns: [says('these are clean now', 'set_room_status', { rooms: [1, 3], status: 'clean' })] },
    {
      select: [4],
      turns: [
        says('report a problem in this room: leaking tap', 'report_problem', { room: 4, problem: 'leaking tap' }),
      ],
    },
    { turns: [says('open the penthouse and block it', 'open_room', { room: 5 }, 'block_rooms', { rooms: [5] })] },
    {
      turns: [
        says("show Kwame's rooms", 'filter_rooms', { cleaner: 'Kwame' }),
        says('restock the minibars in them', 'restock_minibar', { rooms: [4, 7] }),
      ],
    },
    { turns: [says("mark Deniz's rooms as inspected", 'set_room_status', { rooms: [2, 5], status: 'inspected' })] },
    { turns: [says('restock the minibar in every room over 200', 'restock_minibar', { rooms: [1, 5, 6] })] },
    {
      turns: [
        says('assign all dirty rooms to Kwame apart from the penthouse', 'assign_cleaner', {
          rooms: [1, 3, 7],
          cleaner: 'Kwame',
        }),
      ],
    },
    { turns: [says('asign the penthuose to marta', 'assign_cleaner', { rooms: [5], cleaner: 'Marta' })] },
    {
      turns: [
        says('set the attic price to 110', 'set_price', { room: 3, price: 110 }),
        corrects('oops 115', 'set_price', { room: 3, price: 115 }),
      ],
    },
    { turns: [says('block the cabin', 'block_rooms', { rooms: [7] }), says('wait, take that back', 'undo')] },
    {
      turns: [
        says('family loft checks out on May 25 instead', 'change_checkout', { room: 6, date: '2031-05-25' }),
        says('undo that please', 'undo'),
      ],
    },
    {
      turns: [
        says('sort by price', 'sort_rooms', { by: 'price', order: 'ascending' }),
        says('reverse it', 'sort_rooms', { by: 'price', order: 'descending' }),
        says('open the top one', 'open_room', { room: 5 }),
      ],
    },
    {
      turns: [
        says('how many rooms does Marta have?', 'count_rooms', { cleaner: 'Marta' }),
        says('and Kwame?', 'count_rooms', { cleaner: 'Kwame' }),
      ],
    },
    {
      turns: [
        asks('change the price of the garden suite', 'set_price'),
        says('260', 'set_price', { room: 1, price: 260 }),
      ],
    },
    { turns: [asks('I need to block a room', 'block_rooms'), says('harbour view', 'block_rooms', { rooms: [2] })] },
    {
      turns: [
        ends('help', 'answer'),
        says('mark the attic clean', 'set_room_status', { rooms: [3], status: 'clean' }),
        ends('perfect thank you', 'answer'),
      ],
    },
    { turns: [says("restock all of Marta's rooms except the loft", 'restock_minibar', { rooms: [1, 3] })] },
    { turns: [ends('refund the guest in the garden suite', 'stopped')] },
  ],
};
