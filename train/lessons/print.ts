// What a script that makes lessons is told by the trainer, and how it answers.
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { Random } from './random.ts';

export const { values: options } = parseArgs({
  options: {
    vocabulary: { type: 'string', default: '' },
    public: { type: 'string' },
    'held-back': { type: 'boolean', default: false },
    from: { type: 'string', default: '0' },
    to: { type: 'string', default: '1' },
  },
});

export async function printLessons(lessonOf: (random: Random) => object): Promise<void> {
  // The trainer closes the pipe when it is stopped.
  process.stdout.on('error', () => process.exit());
  for (let seed = Number(options.from); seed < Number(options.to); seed++) {
    if (!process.stdout.write(`${JSON.stringify(lessonOf(new Random(seed)))}\n`)) await once(process.stdout, 'drain');
  }
}
