import { test } from 'vitest';
import { readCases, readTools } from '../../cli/eval/cases.ts';
import { expectMostlyRight } from './in-chromium.ts';

test('a sample of everyday commands comes out right in Chromium', { timeout: 300_000 }, async () => {
  const folder = 'bench/accuracy/data/home';
  const cases = await readCases(`${folder}/cases.jsonl`, await readTools(`${folder}/tools.json`));
  await expectMostlyRight(cases.filter((_, index) => index % 4 === 0).slice(0, 30));
});
