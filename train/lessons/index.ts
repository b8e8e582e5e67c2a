// Prints lessons as JSON lines, for train/train.py to read.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Vocabulary } from '../../worker/reader/vocabulary.ts';
import { isHeldBack, publicApps, writtenApps } from '../data/sources.ts';
import { Course, SHARES } from './course.ts';
import { encodeLesson } from './encode.ts';
import { Random } from './random.ts';

const { values: options } = parseArgs({
  options: {
    vocabulary: { type: 'string', default: '' },
    public: { type: 'string' },
    'held-back': { type: 'boolean', default: false },
    from: { type: 'string', default: '0' },
    to: { type: 'string', default: '1' },
  },
});

// The trainer closes the pipe when it is stopped.
process.stdout.on('error', () => process.exit());

const vocabulary = new Vocabulary(readFileSync(options.vocabulary, 'utf8').split('\n'));
const folder = options['held-back'] ? undefined : options.public;
const course = new Course([
  ...writtenApps().filter((app) => app.tools.length === 0 || isHeldBack(app) === options['held-back']),
  ...Object.keys(SHARES).flatMap((source) =>
    folder && !['written', 'hard'].includes(source) ? publicApps(folder, source) : [],
  ),
]);
for (let seed = Number(options.from); seed < Number(options.to); seed++) {
  const { offered, exercises } = course.lesson(new Random(seed));
  if (!process.stdout.write(`${JSON.stringify(encodeLesson(offered, exercises, vocabulary))}\n`))
    await once(process.stdout, 'drain');
}
