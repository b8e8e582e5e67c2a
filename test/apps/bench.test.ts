import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bench, FIXTURES } from './support.ts';

const INDEX = join(FIXTURES, 'tasks/index.json');
const DOCUMENTS = ['--software', 'inkscape,libreoffice,drawio,jupyterlab'];

test('replay passes a task for each kind of document, and a second parser agrees', async () => {
  const result = await bench([INDEX, ...DOCUMENTS, '--participant', 'deterministic', '--raw']);
  expect(Object.keys(result)[0]).toBe('aggregate');
  expect(result.tasks).toMatchObject(Array(4).fill({ success: true, raw_validation: { agrees: true } }));
});

test('doing nothing passes none', async () => {
  const { tasks } = await bench([INDEX, ...DOCUMENTS, '--participant', 'idle']);
  expect(tasks.map(({ success, error }) => error ?? success)).toEqual(Array(4).fill(false));
});
