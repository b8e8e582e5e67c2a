import { type App, asks, corrects, ends, IDS, object, type Row, Screen, says, WHOLE } from './app.ts';

const ROWS: Row[] = [
  { id: 1, label: 'Why glaciers sing', show: 'Field Notes', minutes: 42, played: false, published: '2031-05-13' },
  { id: 2, label: 'The salt trade', show: 'Long Ago', minutes: 71, played: true, published: '2031-04-02' },
  { id: 3, label: 'Sourdough myths', show: 'Kitchen Table', minutes: 18, played: false, published: '2031-05-10' },
  { id: 4, label: 'Counting moths', show: 'Field Notes', minutes: 35, played: true, published: '2031-03-18' },
  { id: 5, label: 'The lost library', show: 'Long Ago', minutes: 64, played: false, published: '2031-05-06' },
  { id: 6, label: 'Knife skills', show: 'Kitchen Table', minutes: 25, played: false, published: '2031-04-27' },
];
const SHOWS = ['Field Notes', 'Long Ago', 'Kitchen Table'].map((label) => ({ value: label, label }));

export const podcasts: App = {
  tools({ select }) {
    const screen = new Screen(ROWS, select);
    const [show, episode, episodes] = [() => SHOWS, screen.choices, screen.choices];
    return [
      {
        name: 'episodes.filter',
        description: 'Show the episodes of one podcast.',
        parameters: object({ show: { type: 'string' } }),
        choices: { show },
        ...screen.reads((args) => screen.filter(args)),
      },
      {
        name: 'player.play',
        description: 'Play an episode.',
        parameters: object({ episode: WHOLE }),
        choices: { episode },
        ...screen.reads(),
      },
      {
        name: 'player.skip',
        description: 'Skip forward by some seconds.',
        parameters: object({ seconds: WHOLE }),
        ...screen.changes(() => {}),
      },
      {
        name: 'queue.add',
        description: 'Add episodes to the queue.',
        parameters: object({ episodes: IDS }),
        choices: { episodes },
        ...screen.changes((args) => screen.set(args.episodes, { queued: true })),
      },
      {
        name: 'episodes.download',
        description: 'Download episodes for offline listening.',
        parameters: object({ episodes: IDS }),
        choices: { episodes },
        ...screen.changes((args) => screen.set(args.episodes, { downloaded: true })),
      },
      {
        name: 'episodes.archive',
        description: 'Archive episodes.',
        parameters: object({ episodes: IDS }),
        choices: { episodes },
        ...screen.changes((args) => screen.remove(args.episodes)),
      },
    ];
  },
  conversations: [
    { turns: [ends('hey there', 'answer'), says('play the newest episode', 'player.play', { episode: 1 })] },
    {
      turns: [
        says('archive all the played ones', 'episodes.archive', { episodes: [2, 4] }),
        says('put them back, undo', 'undo'),
      ],
    },
    {
      turns: [
        says('show Long Ago', 'episodes.filter', { show: 'Long Ago' }),
        says('download them', 'episodes.download', { episodes: [2, 5] }),
        says('play the second one', 'player.play', { episode: 5 }),
      ],
    },
    { turns: [says('queue everything under 30 minutes', 'queue.add', { episodes: [3, 6] })] },
    {
      turns: [
        says('skip ahead 30 seconds', 'player.skip', { seconds: 30 }),
        corrects('no, 45', 'player.skip', { seconds: 45 }),
      ],
    },
    {
      turns: [
        says('download the glaciers episode', 'episodes.download', { episodes: [1] }),
        says('the moths one too', 'episodes.download', { episodes: [4] }),
      ],
    },
    {
      select: [2, 3, 6],
      turns: [
        says('add these to the queue', 'queue.add', { episodes: [2, 3, 6] }),
        says('now download them', 'episodes.download', { episodes: [2, 3, 6] }),
      ],
    },
    { turns: [says('play the shortest one', 'player.play', { episode: 3 })] },
    { turns: [asks('play an episode', 'player.play'), says('the third one', 'player.play', { episode: 3 })] },
    { turns: [says('queue the first three', 'queue.add', { episodes: [1, 2, 3] })] },
    { turns: [says('download all the Kitchen Table episodes', 'episodes.download', { episodes: [3, 6] })] },
    {
      turns: [
        { ...says('archive the salt trade', 'episodes.archive', { episodes: [2] }), dialog: 'leave' },
        says('yes please', 'episodes.archive', { episodes: [2] }),
      ],
    },
    { turns: [says('archive everything older than a month', 'episodes.archive', { episodes: [2, 4] })] },
    { turns: [ends('share the sourdough episode with my sister', 'stopped')] },
  ],
};
