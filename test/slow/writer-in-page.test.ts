// The real language model in Chromium, as a page comes to need it.
import { afterAll, expect, test, vi } from 'vitest';
import { pageRoutes } from '../runtime/support.ts';
import { GRANITE } from '../support/hub.ts';
import { startRealModel } from '../support/real-model.ts';

// Long enough to download and convert it on a slow machine.
vi.setConfig({ testTimeout: 900_000 });

const real = await startRealModel(pageRoutes(), { writer: true });
const page = await real.browser.newPage();
afterAll(() => real.close());

async function open(options: object, approves: boolean) {
  await page.goto(`${real.site}/page.html`);
  await page.evaluate(
    async ({ options, approves }) => {
      const text = (description) => ({ type: 'string', description });
      const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
      globalThis.asked = [];
      globalThis.host = await sayso.Host.open(options);
      globalThis.agent = await host.agent({ approveDownload: (request) => asked.push(request) && approves });
      await agent.registerTool({
        name: 'send_email',
        description: 'Write and send an email.',
        effect: 'state_changing',
        parameters: object({ to: text('The recipient.'), body: text('The text of the email.') }),
        compose: ['body'],
        handler() {},
      });
      await agent.registerTool({
        name: 'get_forecast',
        description: 'Get the weather forecast for a city.',
        effect: 'read_only',
        parameters: object({ city: text('The city.') }),
        handler: () => ({ celsius: 7, sky: 'light rain' }),
      });
    },
    { options: { hub: real.hubUrl, ...options }, approves },
  );
}

const run = (message: string) =>
  page.evaluate(async (message) => ({ ...(await agent.run(message)), lapsed: undefined }), message);
const UNDICTATED = 'Write Ines a friendly birthday email';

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
