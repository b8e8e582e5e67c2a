// Prints lessons as JSON lines, for train/train.py to read.
import { readFileSync } from 'node:fs';
import { Vocabulary } from '../../worker/reader/vocabulary.ts';
import { isHeldBack, publicApps, writtenApps } from '../data/sources.ts';
import { Course, SHARES } from './course.ts';
import { encodeLesson } from './encode.ts';
import { options, printLessons } from './print.ts';

const vocabulary = new Vocabulary(readFileSync(options.vocabulary, 'utf8').split('\n'));
const folder = options['held-back'] ? undefined : options.public;
const course = new Course([
  ...writtenApps().filter((app) => app.tools.length === 0 || isHeldBack(app) === options['held-back']),
  ...Object.keys(SHARES).flatMap((source) =>
    folder && !['written', 'hard', 'documents'].includes(source) ? publicApps(folder, source) : [],
  ),
]);
await printLessons((random) => {
  const { offered, exercises } = course.lesson(random);
  return encodeLesson(offered, exercises, vocabulary);
});
