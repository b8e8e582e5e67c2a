import { type App, asks, corrects, DATE, ends, IDS, object, type Row, Screen, says, TEXT, WHOLE } from './app.ts';

const ROWS: Row[] = [
  { id: 1, label: 'Logo refresh', client: 'Halvorsen Bakery', amount: 850, status: 'sent', due: '2031-05-02' },
  { id: 2, label: 'Spring catalogue', client: 'Nordlys Outdoor', amount: 4200, status: 'paid', due: '2031-04-20' },
  { id: 3, label: 'Shop signage', client: 'Halvorsen Bakery', amount: 1300, status: 'draft', due: '2031-06-01' },
  { id: 4, label: 'Website hosting', client: 'Okoro Dental', amount: 120, status: 'sent', due: '2031-05-09' },
  { id: 5, label: 'Trade fair banners', client: 'Nordlys Outdoor', amount: 2650, status: 'sent', due: '2031-05-23' },
  { id: 6, label: 'Appointment cards', client: 'Okoro Dental', amount: 240, status: 'draft', due: '2031-06-10' },
];
const CLIENTS = ['Halvorsen Bakery', 'Nordlys Outdoor', 'Okoro Dental'].map((label) => ({ value: label, label }));
const FILTER = object({ 'status?': { enum: ['draft', 'sent', 'paid'] }, 'client?': TEXT });

export const invoices: App = {
  tools({ select }) {
    const screen = new Screen(ROWS, select);
    const [client, invoice, invoices] = [() => CLIENTS, screen.choices, screen.choices];
    return [
      {
        name: 'filter_invoices',
        description: 'Show only the invoices with a status or client.',
        parameters: FILTER,
        choices: { client },
        ...screen.reads((args) => screen.filter(args)),
      },
      {
        name: 'total_invoices',
        description: 'Add up the amounts of invoices.',
        parameters: FILTER,
        choices: { client },
        ...screen.reads(),
      },
      {
        name: 'sort_invoices',
        description: 'Sort the invoices.',
        parameters: object({
          by: { enum: ['amount', 'due', 'client'] },
          'order?': { enum: ['ascending', 'descending'], default: 'ascending' },
        }),
        ...screen.reads(({ by, order }) => screen.sort(`${by}`, order === 'descending')),
      },
      {
        name: 'open_invoice',
        description: 'Open an invoice.',
        parameters: object({ invoice: WHOLE }),
        choices: { invoice },
        ...screen.reads(),
      },
      {
        name: 'mark_paid',
        description: 'Mark invoices as paid.',
        parameters: object({ invoices: IDS }),
        choices: { invoices },
        ...screen.changes((args) => screen.set(args.invoices, { status: 'paid' })),
      },
      {
        name: 'send_reminder',
        description: 'Email the client a payment reminder for invoices.',
        parameters: object({ invoices: IDS }),
        choices: { invoices },
        effect: 'state_changing',
        handler: () => null,
      },
      {
        name: 'change_due_date',
        description: 'Change when an invoice is due.',
        parameters: object({ invoice: WHOLE, date: DATE }),
        choices: { invoice },
        ...screen.changes((args) => screen.set(args.invoice, { due: args.date })),
      },
      {
        name: 'create_invoice',
        description: 'Create a draft invoice.',
        parameters: object({ title: TEXT, client: TEXT, amount: { type: 'number' } }),
        choices: { client },
        ...screen.changes(({ title, ...fields }) => screen.add(title, { ...fields, status: 'draft' })),
      },
    ];
  },
  conversations: [
    {
      turns: [
        ends('good morning', 'answer'),
        says('send a reminder for everything overdue', 'send_reminder', { invoices: [1, 4] }),
      ],
    },
    {
      turns: [
        says('show the sent invoices', 'filter_invoices', { status: 'sent' }),
        says('open the third one', 'open_invoice', { invoice: 5 }),
        says('mark it as paid', 'mark_paid', { invoices: [5] }),
      ],
    },
    { turns: [says("mark Okoro's invoices paid", 'mark_paid', { invoices: [4, 6] }), says('oops, undo that', 'undo')] },
    { turns: [says('open the biggest invoice', 'open_invoice', { invoice: 2 })] },
    {
      turns: [
        says('make the signage invoice due on June 15', 'change_due_date', { invoice: 3, date: '2031-06-15' }),
        corrects('sorry, June 16', 'change_due_date', { invoice: 3, date: '2031-06-16' }),
      ],
    },
    { select: [1, 5], turns: [says('these have been paid', 'mark_paid', { invoices: [1, 5] })] },
    {
      turns: [
        says('what is the total for Nordlys', 'total_invoices', { client: 'Nordlys Outdoor' }),
        says('and Halvorsen?', 'total_invoices', { client: 'Halvorsen Bakery' }),
        says('show me those', 'filter_invoices', { client: 'Halvorsen Bakery' }),
      ],
    },
    {
      turns: [
        says('sort by amount', 'sort_invoices', { by: 'amount', order: 'ascending' }),
        says('the other way round', 'sort_invoices', { by: 'amount', order: 'descending' }),
        says('open the first one', 'open_invoice', { invoice: 2 }),
      ],
    },
    { turns: [says('mark all the sent ones as paid except the banners', 'mark_paid', { invoices: [1, 4] })] },
    { turns: [asks('send a reminder', 'send_reminder'), says('the hosting one', 'send_reminder', { invoices: [4] })] },
    {
      turns: [
        says('create an invoice called Menu design for Halvorsen Bakery for 600', 'create_invoice', {
          title: 'Menu design',
          client: 'Halvorsen Bakery',
          amount: 600,
        }),
        corrects('no, 650', 'create_invoice', { title: 'Menu design', client: 'Halvorsen Bakery', amount: 650 }),
        says('open it', 'open_invoice', { invoice: 7 }),
      ],
    },
    { turns: [ends('delete the logo invoice', 'stopped')] },
    { turns: [says('mark everything under $500 as paid', 'mark_paid', { invoices: [4, 6] })] },
    { turns: [says('opne the catalouge invoice', 'open_invoice', { invoice: 2 }), ends('great, thanks', 'answer')] },
  ],
};
