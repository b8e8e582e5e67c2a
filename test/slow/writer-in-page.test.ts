// The real language model in Chromium.
import { expect, test } from 'vitest';
import { UNDICTATED, writingPage } from '../models/writing-page.ts';
import { GRANITE } from '../support/hub.ts';

const { page, open, run } = await writingPage({ writer: true });

test('it composes and generates, and leaves replies alone until `model` is set', async () => {
  await open({}, true);
  expect((await run(UNDICTATED)).proposal).toMatchObject({
    arguments: { to: 'Ines', body: expect.stringMatching(/birthday/i) },
    ungrounded: ['/body'],
  });
  expect((await run('What is the weather in Oslo?')).text).toBe('Celsius: 7\nSky: light rain');

  const { text, streamed } = await page.evaluate(async () => {
    const properties = { name: { type: 'string' }, age: { type: 'integer' } };
    const schema = { type: 'object', properties, required: ['name', 'age'] };
    const deltas = [];
    const prompt = 'Extract the person: Ines Silva is 34 and lives in Porto.';
    return { text: await host.generate({ prompt, schema, onText: (delta) => deltas.push(delta) }), streamed: deltas };
  });
  expect(JSON.parse(text)).toEqual({ name: 'Ines Silva', age: 34 });
  expect(streamed.join('')).toBe(text);

  await open({ model: GRANITE }, true);
  expect((await run('What is the weather in Oslo?')).text).toMatch(/^[^:\n]*7[^:\n]*light rain/);
});
