import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRealModel } from '../support/real-model.ts';

const PAGE = `<!doctype html><title>Memory</title><script type="module">
  import { Host } from '/sayso/sayso.js';
  globalThis.ready = (async () => {
    globalThis.host = await Host.open({ hub: 'http://hub.localhost' });
    globalThis.agent = await host.agent({ memory: true });
    await agent.registerTool({
      name: 'lock_up',
      description: 'Lock all the doors and arm the alarm.',
      effect: 'state_changing',
      parameters: { type: 'object', properties: {} },
      handler() {},
    });
  })();
</script>`;

let real: Awaited<ReturnType<typeof startRealModel>>;
let page: Awaited<ReturnType<typeof real.browser.newPage>>;

/** The outcome of a message, whose proposal is then approved or denied. */
function say(message, { approve = false, tool } = {}) {
  return page.evaluate(
    async ({ message, approve, tool }) => {
      await ready;
      const { lapsed, ...outcome } = await agent.run(message, { tool });
      if (outcome.proposal) await agent.confirm(outcome.proposal, approve);
      return outcome;
    },
    { message, approve, tool },
  );
}

beforeAll(async () => {
  real = await startRealModel({ '/agent.html': PAGE });
  page = await real.browser.newPage();
  await page.goto(`${real.site}/agent.html`);
});
afterAll(() => real.close());

test('a fact and an approved wording outlast a reload, until they are forgotten', async () => {
  const similar = 'I’m heading off to bed';
  expect((await say(similar)).code).toBe('no_tool');
  await say('I’m off to bed', { tool: 'lock_up', approve: true });
  const { proposal } = await say('Remember that my sister is called Ines', { approve: true });
  expect(proposal).toMatchObject({ arguments: { fact: 'my sister is called Ines' }, ungrounded: [] });

  await page.reload();
  expect(await say('what is my sister called?')).toMatchObject({
    text: 'I remember this: “my sister is called Ines”',
    memories: [{ text: 'my sister is called Ines' }],
  });
  expect((await say('what is my brother called?')).code).toBe('no_tool');
  expect((await say(similar)).proposal?.tool).toBe('lock_up');

  await page.evaluate(() => host.memory.forget({ scope: { sessionIds: ['sayso:examples'] } }));
  expect((await say(similar)).code).toBe('no_tool');
  await say('Forget what my sister is called', { approve: true });
  expect((await say('what is my sister called?')).code).toBe('no_tool');
});
