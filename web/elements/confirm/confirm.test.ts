import { beforeEach, expect, test } from 'vitest';
import { accessibilityFaults, approveByKeyboard, focusedLabel, pageWith, tabTo } from '../../../test/ui/support.ts';

const message = 'Send 40 euros to Ines';
const payment = {
  id: 'p1',
  digest: 'd1',
  tool: 'send_money',
  title: 'Send money',
  effect: 'state_changing',
  summary: '€40 leaves your account today.',
  destination: 'bank.example',
  scope: 'Your current account',
  expiresAt: '2030-01-01T00:00:00Z',
  arguments: { amount: 40, payee: 7, note: 'Thanks for dinner', instant: false },
  sources: {
    '/amount': { from: 'request', message, start: 5, end: 7 },
    '/payee': { from: 'choice' },
    '/note': { from: 'model' },
    '/instant': { from: 'default' },
  },
  labels: { '/payee': 'Ines Duarte' },
  ungrounded: ['/note'],
};
const parameters = {
  type: 'object',
  properties: {
    amount: { type: 'integer', minimum: 1, title: 'Amount in euros' },
    payee: { type: 'integer' },
    note: { type: 'string' },
    instant: { type: 'boolean' },
    dueDate: { type: 'string', format: 'date' },
  },
  required: ['amount', 'payee'],
};

const { page, origin } = await pageWith('web/elements/index.ts');

beforeEach(async () => {
  await page.goto(origin);
  await page.evaluate((parameters) => {
    document.documentElement.style.colorScheme = 'light dark';
    document.body.innerHTML = '<button>Before</button><sayso-confirm></sayso-confirm><div id="elsewhere"></div>';
    document.querySelector('button').focus();
    const payees = [
      { value: 7, label: 'Ines Duarte' },
      { value: 9, label: 'Ines Berg' },
    ];
    globalThis.dialog = document.querySelector('sayso-confirm');
    globalThis.results = [];
    globalThis.ask = (proposal, options) => {
      const asked = dialog.ask(proposal, { parameters, choices: { payee: () => payees }, ...options });
      results.push(asked.catch((error) => ({ threw: error.code ?? error })));
    };
  }, parameters);
});

async function ask(changes = {}) {
  await page.evaluate((proposal) => ask(proposal), { ...payment, ...changes });
  await page.getByRole('dialog').waitFor();
}
const results = () => page.evaluate(() => Promise.all(results));
const text = async (locator) => (await locator.innerText()).replace(/\s+/g, ' ').trim();
const field = (name) => text(page.locator('[part=field]', { hasText: name }));

test('shows the call, where each value came from, and which did not come from the person', async () => {
  await ask();
  const dialog = await text(page.getByRole('dialog', { name: 'Send money' }));
  for (const shown of ['Makes a change', payment.summary, 'Not everything here came from you']) {
    expect(dialog).toContain(shown);
  }
  expect(dialog).not.toContain('send_money');
  expect(await page.locator('mark').allInnerTexts()).toEqual(['40']);
  expect(await text(page.locator('[part=quote]'))).toBe(`You said ${message}`);
  expect(await field('Amount')).toBe('Amount in euros 40 Edit From your words');
  expect(await field('Payee')).toBe('Payee Ines Duarte Edit Matched to your words');
  expect(await field('Note')).toBe('Note Thanks for dinner Edit Written by the assistant, not by you');
  expect(await field('Instant')).toBe('Instant No Edit The default');
  expect(await field('Sends to')).toBe('Sends to bank.example');
  expect(await field('Affects')).toBe('Affects Your current account');
  expect(await accessibilityFaults(page, 'sayso-confirm')).toEqual([]);
});

test.each(['Enter', 'Escape'])('starts on Deny, so %s denies and gives the focus back', async (key) => {
  await ask();
  expect(await focusedLabel(page)).toBe('Deny');
  await page.keyboard.press(key);
  expect(await results()).toEqual([{ approve: false }]);
  expect(await focusedLabel(page)).toBe('Before');
});

test('takes neither a scripted click nor an early one as approval', async () => {
  const approve = page.getByRole('button', { name: 'Approve' });
  await page.evaluate(() => {
    globalThis.held = [];
    globalThis.setTimeout = (callback, delay) => held.push({ callback, delay });
  });
  await ask();
  await tabTo(page, 'Approve');
  await page.keyboard.press('Enter');
  await approve.click({ force: true });
  expect(await page.getByRole('dialog').isVisible()).toBe(true);

  expect(await page.evaluate(() => held.at(-1).delay)).toBeGreaterThanOrEqual(400);
  await page.evaluate(() => held.at(-1).callback());
  await approve.evaluate((button) => button.click());
  await approve.dispatchEvent('click');
  expect(await page.getByRole('dialog').isVisible()).toBe(true);

  await approve.click();
  expect(await results()).toEqual([{ approve: true }]);
});

test('edits, clears and adds values by keyboard, keeping their types', async () => {
  await ask();
  async function open(button, editor) {
    await tabTo(page, button);
    await page.keyboard.press('Enter');
    await expect.poll(() => focusedLabel(page)).toBe(editor);
  }
  await open('Edit Amount in euros', 'Amount in euros');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.type('55\n');
  await open('Edit Payee', 'Payee');
  await page.keyboard.press('ArrowDown');
  await open('Edit Note', 'Note');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('Backspace');
  await open('Edit Instant', 'Instant');
  await page.keyboard.press('ArrowUp');
  await open('Add Due date', 'Due date');
  await page.keyboard.type('03032031');

  expect(await text(page.getByRole('dialog'))).toContain('This describes the values before your edit.');
  expect(await page.locator('[part=warning]').isVisible()).toBe(false);
  expect(await accessibilityFaults(page, 'sayso-confirm')).toEqual([]);
  await approveByKeyboard(page);
  const edited = { amount: 55, payee: 9, instant: true, dueDate: '2031-03-03' };
  expect(await results()).toEqual([{ approve: false, arguments: edited }]);
});

test('stays open on a value that the schema refuses, and an edit undone is no edit', async () => {
  await ask();
  await page.getByRole('button', { name: 'Edit Amount' }).click();
  for (const refused of ['0', '1.5', '']) {
    await page.getByRole('spinbutton').fill(refused);
    await page.getByRole('button', { name: 'Approve' }).click();
    expect(await page.getByRole('dialog').isVisible()).toBe(true);
  }
  await page.getByRole('spinbutton').fill('40');
  await page.getByRole('button', { name: 'Approve' }).click();
  expect(await results()).toEqual([{ approve: true }]);
});

test('shows markup as text, and hidden characters by their codes', async () => {
  const ordinary = '👩‍👩‍👧 ❤️ می‌خواهم 東京';
  await ask({
    title: '<img src=x>',
    destination: 'bank\u200b.example',
    arguments: { note: 'invoice\u202efdp.exe\u{e0041}', other: ordinary, 'k\u2066ey': 'a\u200db' },
  });
  expect(await text(page.locator('[part=title]'))).toBe('<img src=x>');
  expect(await field('Note')).toContain('invoiceU+202Efdp.exeU+E0041 Edit');
  expect(await field('Note')).toContain('Contains hidden characters');
  expect(await field('Other')).toBe(`Other ${ordinary} Edit`);
  expect(await field('U+2066')).toContain('aU+200Db');
  expect(await field('Sends to')).toBe('Sends to bankU+200B.example');
});

test('keeps its buttons in view and wraps long values on a small screen', async () => {
  await page.setViewportSize({ width: 320, height: 480 });
  await ask({ arguments: { note: 'x'.repeat(3000) } });
  const box = await page.getByRole('button', { name: 'Approve' }).boundingBox();
  expect(box.y + box.height).toBeLessThanOrEqual(480);
  expect(await page.locator('form').evaluate((form) => form.scrollWidth - form.clientWidth)).toBe(0);
});

test('shows proposals one by one, and an abort closes or skips its own', async () => {
  await page.evaluate((proposal) => {
    globalThis.first = new AbortController();
    const second = new AbortController();
    ask({ ...proposal, title: 'First' }, { signal: first.signal });
    ask({ ...proposal, title: 'Second' }, { signal: second.signal });
    ask({ ...proposal, title: 'Third' });
    ask({ ...proposal, title: 'Fourth' });
    second.abort('skipped');
  }, payment);
  await page.getByRole('dialog', { name: 'First' }).waitFor();
  await page.evaluate(() => first.abort('closed'));
  await page.getByRole('dialog', { name: 'Third' }).waitFor();
  await approveByKeyboard(page);
  await page.getByRole('dialog', { name: 'Fourth' }).waitFor();
  await page.keyboard.press('Enter');
  expect(await results()).toEqual([{ threw: 'closed' }, { threw: 'skipped' }, { approve: true }, { approve: false }]);
});

test('stays modal when moved, denies when removed, and refuses to ask from outside the page', async () => {
  await ask();
  await page.evaluate(() => document.getElementById('elsewhere').append(dialog));
  expect(await page.getByRole('dialog').evaluate((dialog) => dialog.matches(':modal'))).toBe(true);
  await approveByKeyboard(page);
  await ask();
  await page.evaluate(() => dialog.remove());
  await page.evaluate((proposal) => ask(proposal), payment);
  expect(await results()).toEqual([{ approve: true }, { approve: false }, { threw: 'invalid_argument' }]);
});

test("takes the page's font, colour scheme, theme and sentences", async () => {
  await page.evaluate(() => {
    document.body.style.cssText = 'font-family: serif; color-scheme: dark; --sayso-accent: rgb(200, 180, 255)';
    dialog.strings = { approve: 'Godkjenn', editField: 'Endre {name}' };
  });
  await ask();
  const style = (locator, name) => locator.evaluate((element, name) => getComputedStyle(element)[name], name);
  const approve = page.getByRole('button', { name: 'Godkjenn' });
  await page.mouse.move(0, 0);
  expect(await style(approve, 'fontFamily')).toBe('serif');
  await expect.poll(() => style(approve, 'backgroundColor')).toBe('rgb(200, 180, 255)');
  expect(await style(page.getByRole('dialog'), 'backgroundColor')).toBe('rgb(27, 31, 30)');
  expect(await page.getByRole('button', { name: 'Endre Payee' }).count()).toBe(1);
});
