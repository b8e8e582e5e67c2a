// `npm run bench:bindings`: a request through each binding, as a ratio to the same request in Node.
import { parseArgs } from 'node:util';
import { buildBindings, type Step, startPlayers } from '../../bindings/scenario/players.ts';

const WARM_UP = 10;
const CITIES = ['Paris', 'Oslo', 'Lima', 'Cairo', 'Tokyo', 'Porto', 'Delhi', 'Quito', 'Perth', 'Dublin'];
const DAYS = ['', ' now', ' right now', ' at the moment'];
const OPENINGS = ['What is the weather in', 'How is the weather in', 'Tell me the weather in'];
/** Each round has new words, so that no cache answers for the reader. */
const REQUESTS: Record<string, (round: number) => Step[]> = {
  'A read, with its handler': (round) => [
    {
      do: 'run',
      with: `${OPENINGS[Math.floor(round / 40) % 3]} ${CITIES[round % 10]}${DAYS[Math.floor(round / 10) % 4]}?`,
    },
  ],
  'A proposal, its approval and its handler': (round) => [
    { do: 'run', with: `Set a timer for ${round + 2} minutes.` },
    { do: 'approve' },
  ],
};

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

const rounds = Number(parseArgs({ options: { rounds: { type: 'string', default: '100' } } }).values.rounds);
const players = Object.entries(startPlayers(buildBindings({ sanitize: false })));
const table: Record<string, Record<string, string>> = {};

for (const [name, stepsOf] of Object.entries(REQUESTS)) {
  const times: number[][] = players.map(() => []);
  for (let round = 0; round < WARM_UP + rounds; round++) {
    // They take turns, each going first as often, so that a busy machine slows all alike.
    for (let turn = 0; turn < players.length; turn++) {
      const index = (round + turn) % players.length;
      const [language, player] = players[index];
      await player.play({ do: 'reset' });
      let ms = 0;
      for (const step of stepsOf(round)) {
        const played = await player.play(step);
        if (played.fails) throw new Error(`${language}: ${played.message}`);
        ms += played.ms;
      }
      if (round >= WARM_UP) times[index].push(ms);
    }
  }
  const [node, ...others] = times;
  table[name] = { node: `${median(node).toFixed(1)} ms` };
  for (const [index, own] of others.entries()) {
    table[name][players[index + 1][0]] = `${median(own.map((ms, round) => ms / node[round])).toFixed(2)}×`;
  }
}
await Promise.all(players.map(([, player]) => player.end()));
console.table(table);
