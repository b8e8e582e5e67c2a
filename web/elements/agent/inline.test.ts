import { beforeEach, expect, test } from 'vitest';
import { accessibilityFaults, focusedLabel, pageWith, say } from '../../../test/ui/support.ts';

const { page, origin } = await pageWith('test/ui/scripted-page.ts');

beforeEach(async () => {
  await page.goto(origin);
  await page.evaluate(async () => {
    document.documentElement.style.colorScheme = 'light dark';
    document.body.innerHTML = '<sayso-agent confirm="inline"></sayso-agent>';
    const element = document.querySelector('sayso-agent');
    Object.assign(globalThis, { element, timers: new Set(), ran: [] });
    const tool = { description: 'A tool.', effect: 'state_changing' };
    await element.registerTool({
      ...tool,
      name: 'set_timer',
      parameters: { type: 'object', properties: { minutes: { type: 'integer' } } },
      // Only the very object that was returned can be deleted again.
      handler: ({ minutes }) => [...timers.add({ minutes })].at(-1),
      undo: (timer) => timers.delete(timer),
    });
    await element.registerTool({
      ...tool,
      name: 'set_job_state',
      title: 'Change state',
      parameters: {
        type: 'object',
        properties: {
          jobIds: { type: 'array', items: { type: 'integer' } },
          state: { enum: ['in_progress', 'on_hold'] },
          due: { type: 'string', format: 'date' },
        },
        required: ['jobIds'],
      },
      choices: { jobIds: () => ['Gate', 'Shed', 'Hall'].map((label, i) => ({ value: i + 1, label })) },
      handler: (args) => ran.push(args),
    });
  });
});

const minutes = () => page.evaluate('[...timers].map(({ minutes }) => minutes)');
// A string matches without case, so 'Done' would also find "Not done".
const replied = (text) => page.locator('[part=reply]', { hasText: text }).last().waitFor();
const button = (name) => page.getByRole('button', { name, exact: true });
const card = page.locator('section[part=dialog]');
const armed = (text = '') => card.filter({ hasText: text }).locator('[part=approve][aria-disabled=false]').waitFor();

test('a card is answered by typing, corrected, and undone once by its button', async () => {
  await say(page, 'Time 5');
  await armed();
  expect([await focusedLabel(page), await accessibilityFaults(page, 'sayso-agent')]).toEqual([
    'Message the assistant',
    [],
  ]);
  await say(page, 'no');
  await replied('Cancelled');
  await say(page, 'Time 6');
  await armed();
  await say(page, 'no, 7');
  await armed('no, 7');
  await say(page, 'yes');
  await replied(/Done/);
  expect(await minutes()).toEqual([7]);

  await say(page, 'no, 8');
  await armed('This first reverses “Set timer” (7 minutes).');
  await button('Approve').click();
  await replied('Undone');
  expect(await focusedLabel(page)).toBe('Message the assistant');
  await button('Undo').evaluate((undo) => undo.click());
  expect(await minutes()).toEqual([8]);
  await button('Undo').click();
  await replied('Undone: “Set timer” (8 minutes).');
  expect([await minutes(), await button('Undo').count()]).toEqual([[], 0]);
});

test('only a person’s "yes", once the card has been in sight, approves', async () => {
  await page.clock.install();
  await say(page, 'Time 5');
  await armed();
  await button('Approve').evaluate((approve) => approve.click());
  expect(await page.evaluate('element.run("yes").catch(({ code }) => code)')).toBe('busy');
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.locator('[part=input]').evaluate((input) => {
    input.value = 'yes';
    input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
  });
  await card.getByText('To go ahead, approve it here.').waitFor();
  // The new card is still locked, as the clock stands.
  await say(page, 'yes');
  await expect.poll(() => page.getByText('Not done, as you went on.').count()).toBe(2);
  expect(await minutes()).toEqual([]);
  await page.clock.resume();
});

test('a proposal is in people’s words, lists each thing, and its list can be edited', async () => {
  await say(page, 'Start those jobs');
  await armed();
  const text = await card.evaluate((section) => section.textContent);
  expect(text).toMatch(/You said\s*Start those jobs.*Jobs.*in progress.*Friday, March 15, 2030/s);
  expect(text).not.toMatch(/_|2030-/);
  expect(await card.getByRole('listitem').allInnerTexts()).toEqual(['Gate', 'Shed']);

  await button('Edit Jobs').click();
  for (const name of ['Gate', 'Shed']) await page.getByRole('checkbox', { name }).uncheck();
  await button('Approve').click();
  await page.getByRole('checkbox', { name: 'Hall' }).check();
  expect(await accessibilityFaults(page, 'sayso-agent')).toEqual([]);
  await button('Approve').click();
  await replied(/Done/);
  expect(await page.evaluate('ran')).toEqual([{ jobIds: [3], state: 'in_progress', due: '2030-03-15' }]);
});

test('a miss goes to the fallback, and its alternatives are buttons', async () => {
  await page.evaluate('element.fallback = (message) => "No page about " + message; 0');
  await say(page, 'hmm');
  await replied('No page about hmm');
  await page.locator('[part=alternative]', { hasText: 'Change state: Gate, Shed; in progress' }).click();
  await card.filter({ hasText: 'hmm' }).waitFor();
});
