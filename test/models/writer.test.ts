// How a page comes to need the writer. test/slow/ has it write.
import { expect, test } from 'vitest';
import { UNDICTATED, writingPage } from './writing-page.ts';

const { page, open, run } = await writingPage();

test('approveDownload must be a function', async () => {
  await open({}, false);
  expect(await page.evaluate('failure(host.agent({ approveDownload: true }))')).toMatchObject({
    code: 'invalid_argument',
  });
});

test('dictated words need no writer', async () => {
  await open({ model: 'test/absent' }, false);
  expect((await run('Email Ines "See you at six"')).proposal?.arguments.body).toBe('See you at six');
  expect(await page.evaluate('asked')).toEqual([]);
});

test('declining the writer makes a question', async () => {
  await open({ model: 'test/absent' }, false);
  expect((await run(UNDICTATED)).missing?.parameters).toEqual(['body']);
  expect(await page.evaluate('asked')).toEqual([{ model: 'writer', purpose: 'compose', bytes: 0 }]);
});
