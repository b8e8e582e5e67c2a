import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseApp } from '../../train/data/notation.ts';
import { isHeldBack, writtenApps } from '../../train/data/sources.ts';
import { Course } from '../../train/lessons/course.ts';
import { Random } from '../../train/lessons/random.ts';
import { framed, sentencesOf } from '../../train/lessons/sentence.ts';

const TOOLS = '= shop | A shop\n@ add | write | Add.\n. item* | string |\n. size | enum: small, extra_large |\n';

test('every training file is well formed', () => {
  const files = readdirSync('train/data/apps');
  const faults = files.flatMap((file) => parseApp(readFileSync(`train/data/apps/${file}`, 'utf8')).faults);
  expect(faults).toEqual([]);
  expect(files.length).toBeGreaterThan(300);
});

test('a line with a fault is named, and the others are kept', () => {
  const { app, faults } = parseApp(`${TOOLS}add > add [tea|colour]\nadd > add [tea|item]\nadd > [huge|size] tea`);
  expect(app.requests).toHaveLength(1);
  expect(faults).toEqual([expect.stringMatching(/^5: .*"colour"/), expect.stringMatching(/^7: "huge"/)]);
});

test('labels stay on their words when a message is cut and reworded', () => {
  const { app } = parseApp(`${TOOLS}add + add > Add [tea|item], && and [large|size] [oat milk|item] {at noon|when}.`);
  const [, second, whole] = sentencesOf(app.requests[0]);
  const { text, marks, roles } = framed(second, 'ok _, thanks');
  expect(text).toBe('ok and large oat milk at noon, thanks');
  expect(marks.map(({ span, value }) => [text.slice(span.start, span.end), value])).toEqual([
    ['large', 'extra_large'],
    ['oat milk', 'oat milk'],
  ]);
  expect(text.slice(roles[0].start, roles[0].end)).toBe('at noon');
  expect(whole.text.slice(whole.cuts[0])).toMatch(/^and large/);
});

test('a seed gives the same lesson again, so that a run can resume', () => {
  const course = new Course(writtenApps().filter(isHeldBack));
  const textsOf = (seed) => course.lesson(new Random(seed)).exercises.map(({ sentence }) => sentence.text);
  expect(textsOf(7)).toEqual(textsOf(7));
  expect(textsOf(7)).not.toEqual(textsOf(8));
});
