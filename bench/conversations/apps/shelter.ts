import { type App, asks, corrects, DATE, ends, IDS, object, type Row, Screen, says, TEXT, WHOLE } from './app.ts';

const ROWS: Row[] = [
  { id: 1, label: 'Biscuit', species: 'dog', carer: 'ines', vaccinated: true, age: 7, weight: 21 },
  { id: 2, label: 'Mango', species: 'cat', carer: 'dmitri', vaccinated: false, age: 2, weight: 4 },
  { id: 3, label: 'Pepper', species: 'rabbit', carer: 'ines', vaccinated: true, age: 1, weight: 2 },
  { id: 4, label: 'Juno', species: 'dog', carer: '', vaccinated: false, age: 4, weight: 32 },
  { id: 5, label: 'Clementine', species: 'cat', carer: 'wanjiru', vaccinated: true, age: 12, weight: 5 },
  { id: 6, label: 'Otis', species: 'dog', carer: 'dmitri', vaccinated: true, age: 3, weight: 11 },
];
const CARERS = [
  { value: 'ines', label: 'Ines Duarte', aliases: ['me'] },
  { value: 'dmitri', label: 'Dmitri Volkov' },
  { value: 'wanjiru', label: 'Wanjiru Kamau' },
  { value: 'leo-b', label: 'Leo Brandt' },
  { value: 'leo-f', label: 'Leo Fontaine' },
];

export const shelter: App = {
  tools({ select }) {
    const screen = new Screen(ROWS, select);
    const [carer, animal, animals] = [() => CARERS, screen.choices, screen.choices];
    return [
      {
        name: 'filterAnimals',
        description: 'List the animals of a species or carer.',
        parameters: object({ 'species?': { enum: ['dog', 'cat', 'rabbit'] }, 'carer?': TEXT }),
        choices: { carer },
        ...screen.reads((args) => screen.filter(args)),
      },
      {
        name: 'viewRecord',
        description: 'Open the record of an animal.',
        parameters: object({ animal: WHOLE }),
        choices: { animal },
        ...screen.reads(),
      },
      {
        name: 'assignCarer',
        description: 'Give animals to a carer.',
        parameters: object({ animals: IDS, carer: TEXT }),
        choices: { animals, carer },
        ...screen.changes((args) => screen.set(args.animals, { carer: args.carer })),
      },
      {
        name: 'bookVet',
        description: 'Book a vet visit for animals.',
        parameters: object({ animals: IDS, day: DATE }),
        choices: { animals },
        ...screen.changes((args) => screen.set(args.animals, { vet: args.day })),
      },
      {
        name: 'recordWeight',
        description: 'Record what an animal weighs.',
        parameters: object({ animal: WHOLE, kilograms: { type: 'number' } }),
        choices: { animal },
        ...screen.changes((args) => screen.set(args.animal, { weight: args.kilograms })),
      },
      {
        name: 'markAdopted',
        description: 'Mark an animal as adopted.',
        parameters: object({ animal: WHOLE }),
        choices: { animal },
        ...screen.changes((args) => screen.remove(args.animal)),
      },
    ];
  },
  conversations: [
    {
      turns: [
        ends('what can you help me with?', 'answer'),
        says("give Dmitri's animals to Wanjiru", 'assignCarer', { animals: [2, 6], carer: 'wanjiru' }),
      ],
    },
    {
      turns: [
        says('book the vet for the unvaccinated ones tomorrow', 'bookVet', { animals: [2, 4], day: '2031-05-15' }),
        corrects('actually make it Monday', 'bookVet', { animals: [2, 4], day: '2031-05-19' }),
      ],
    },
    {
      turns: [
        says('list the cats', 'filterAnimals', { species: 'cat' }),
        says('assign them to me', 'assignCarer', { animals: [2, 5], carer: 'ines' }),
      ],
    },
    { turns: [says('open the oldest', 'viewRecord', { animal: 5 })] },
    {
      turns: [
        asks('give Juno to Leo', 'assignCarer'),
        says('Fontaine', 'assignCarer', { animals: [4], carer: 'leo-f' }),
      ],
    },
    {
      turns: [
        says('Otis weighs 12 kg', 'recordWeight', { animal: 6, kilograms: 12 }),
        corrects('I meant 13', 'recordWeight', { animal: 6, kilograms: 13 }),
      ],
    },
    { select: [3], turns: [says('this one has been adopted', 'markAdopted', { animal: 3 }), says('undo', 'undo')] },
    {
      turns: [
        says('book a vet visit on Friday for all the dogs except Biscuit', 'bookVet', {
          animals: [4, 6],
          day: '2031-05-16',
        }),
      ],
    },
    {
      turns: [
        says('show the dogs', 'filterAnimals', { species: 'dog' }),
        says('what about rabbits', 'filterAnimals', { species: 'rabbit' }),
      ],
    },
    {
      turns: [
        says('open Mango and assign it to Ines', 'viewRecord', { animal: 2 }, 'assignCarer', {
          animals: [2],
          carer: 'ines',
        }),
      ],
    },
    { turns: [says('assign the last two to Dmitri', 'assignCarer', { animals: [5, 6], carer: 'dmitri' })] },
    { turns: [says('give my animals to Leo Brandt', 'assignCarer', { animals: [1, 3], carer: 'leo-b' })] },
    {
      turns: [
        says('mark Peper as adopted', 'markAdopted', { animal: 3 }),
        corrects('no, Mango', 'markAdopted', { animal: 2 }),
      ],
    },
    { turns: [ends('rename Biscuit to Cookie', 'stopped')] },
  ],
};
