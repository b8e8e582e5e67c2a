import { test } from 'vitest';
import { readCases, readTools } from '../../cli/eval/cases.ts';
import { expectMostlyRight } from '../planner/in-chromium.ts';
import { withSharedData } from '../support/shared-data.ts';

withSharedData('commands', "people's own commands", (folder) => {
  test('every tenth comes out right in Chromium', { timeout: 300_000 }, async () => {
    const cases = await readCases(`${folder}/cases.jsonl`, await readTools(`${folder}/tools.json`));
    await expectMostlyRight(cases.filter((_, index) => index % 10 === 0));
  });
});
