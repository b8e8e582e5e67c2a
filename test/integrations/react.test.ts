// biome-ignore-all lint/correctness/noComponentHookFactories: a function that goes to the page must hold its components
import { beforeEach, expect, test } from 'vitest';
import { approveByKeyboard, pageWith, say } from '../ui/support.ts';

const { page, origin } = await pageWith('test/integrations/page.ts');

beforeEach(async () => {
  await page.goto(origin);
  await page.evaluate(() => {
    const { createElement: h, createContext, StrictMode, useContext, useState } = lib.React;
    const Unit = createContext('');
    const root = lib.createRoot(document.body.appendChild(document.createElement('div')));
    function Row({ city }) {
      const [picked, pick] = useState(false);
      const unit = useContext(Unit);
      return h('button', { onClick: () => pick(true) }, picked ? `${city} in ${unit}` : city);
    }
    function Tools({ version }) {
      globalThis.hook = lib.useAgent();
      lib.useTool({
        name: 'set_timer',
        description: 'Start a timer.',
        effect: 'state_changing',
        parameters: { type: 'object', properties: { minutes: { type: 'integer' } } },
        handler({ minutes }) {
          // As a handler that sets state does, between its result and its reply.
          draw({ version, key: 'after' });
          return { minutes, version };
        },
        reply: ({ minutes, version }) => `${minutes} by ${version}`,
      });
      lib.useTool({
        name: 'get_forecast',
        description: 'The weather.',
        effect: 'read_only',
        parameters: {},
        handler: () => ['Oslo', 'Rome'],
        render: (cities) => cities.map((city) => h(Row, { key: city, city })),
      });
      return null;
    }
    globalThis.draw = ({ version, key, placed = true }) =>
      root.render(
        h(
          StrictMode,
          {},
          h(
            Unit,
            { value: '°C' },
            h(
              lib.SaysoProvider,
              { strings: { send: 'Go' } },
              placed && h(lib.Assistant),
              version && h(Tools, { version, key }),
            ),
          ),
        ),
      );
    globalThis.unmount = () => root.unmount();
    draw({ version: 1 });
  });
});

const reply = () => page.locator('[part=reply]').last().textContent();

test.each([
  ['a re-render', { version: 2 }],
  ['a remount', { version: 2, key: 'other' }],
])('%s keeps the proposal, which reaches the latest handler', async (_, props) => {
  await say(page, 'Timer for 5');
  await page.locator('[part=approve]').waitFor();
  await page.evaluate((props) => draw(props), props);
  await approveByKeyboard(page);
  expect(await reply()).toBe('5 by 2');
});

test('unmounting the tool makes its proposal lapse, and unmounting the provider removes the element', async () => {
  await say(page, 'Timer for 5');
  await page.locator('[part=approve]').waitFor();
  await page.evaluate(() => draw({}));
  expect(await reply()).toContain('no longer valid');
  await page.evaluate(() => unmount());
  await page.locator('sayso-agent').waitFor({ state: 'detached' });
});

test('a result is rendered as rows with state and context, until the conversation is reset', async () => {
  await page.getByRole('button', { name: 'Go', exact: true }).waitFor();
  await page.evaluate(() => hook.run('weather'));
  await page.getByRole('button', { name: 'Rome' }).click();
  await page.getByRole('button', { name: 'Rome in °C' }).waitFor();
  expect(await page.locator('[part=reply]').count()).toBe(0);
  expect(await page.evaluate(() => hook.outcome.calls[0].result)).toEqual(['Oslo', 'Rome']);
  await page.evaluate(() => hook.reset());
  await page.getByRole('button', { name: 'Oslo' }).waitFor({ state: 'detached' });
});

test('with no <Assistant>, run still asks', async () => {
  await page.evaluate(() => draw({ version: 1, placed: false }));
  await page.locator('sayso-agent').waitFor({ state: 'hidden' });
  const running = page.evaluate(() => hook.run('Timer for 5'));
  await approveByKeyboard(page);
  expect((await running).text).toBe('5 by 1');
});
