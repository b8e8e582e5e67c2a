import { beforeEach, expect, test } from 'vitest';
import {
  accessibilityFaults,
  approveByKeyboard,
  focusedLabel,
  pageWith,
  say,
  tabTo,
} from '../../../test/ui/support.ts';

const { page, origin } = await pageWith('test/ui/scripted-page.ts');

beforeEach(async () => {
  await page.goto(origin);
  await page.evaluate(async () => {
    document.documentElement.style.colorScheme = 'light dark';
    document.body.innerHTML = '<sayso-agent hub="/hub" threads="2" max-steps="3"></sayso-agent><div></div>';
    const element = document.querySelector('sayso-agent');
    const timer = {
      name: 'set_timer',
      title: 'Set a timer',
      description: 'Start a timer.',
      effect: 'state_changing',
      examples: ['Time 18 minutes', 'Time 5 minutes'],
      parameters: { type: 'object', properties: { minutes: { type: 'integer', multipleOf: 1, not: { const: 13 } } } },
      handler: ({ minutes }) => ran.push(minutes),
      reply: (_, { minutes }) => `Started ${minutes}.`,
    };
    Object.assign(globalThis, { element, timer, script: lib.script, ran: [], events: [] });
    document.addEventListener('sayso-outcome', ({ detail }) => events.push(detail.code ?? detail.kind));
    document.addEventListener('sayso-error', ({ detail }) => events.push(`error ${detail.code}`));
    await element.registerTool(timer);
    await element.registerTool({
      name: 'get_forecast',
      description: 'Get the weather.',
      effect: 'read_only',
      examples: ['How is the weather?'],
      parameters: { type: 'object' },
      handler: () => ({ sky: 'clear' }),
      reply: () => globalThis.forecast ?? '<b>Clear</b> skies.',
    });
  });
});

const read = (expression) => page.evaluate(expression);
const eventually = (expression) => expect.poll(() => read(expression), { timeout: 15_000 });
const replied = (text) => page.locator('[part=reply]', { hasText: text }).last().waitFor();
const button = (name) => page.getByRole('button', { name, exact: true });

async function approveMinutes(minutes) {
  await button('Edit Minutes').click();
  await page.getByRole('spinbutton').fill(minutes);
  await button('Approve').click();
}

test('opens nothing until it has the focus, then prepares once and reads ahead at a pause', async () => {
  const suggestions = await page.locator('[part=suggestion]').allInnerTexts();
  expect(suggestions).toEqual(['Time 18 minutes', 'How is the weather?', 'Time 5 minutes']);
  expect(await accessibilityFaults(page, 'sayso-agent')).toEqual([]);
  expect(await read('script.opened')).toEqual([]);
  await tabTo(page, 'Message the assistant');
  await eventually('script.prepared').toBe(1);

  const draft = 'Tell me all about the weather';
  await page.keyboard.type(draft);
  await eventually('script.drafts.at(-1)').toBe(draft);
  expect(await read('script.drafts.length')).toBeLessThan(draft.length / 2);
  expect(await read('script.opened')).toEqual([{ hub: '/hub', threads: 2 }]);

  await page.keyboard.press('Enter');
  await replied('<b>Clear</b> skies.');
  expect(await read('[events, script.prepared]')).toEqual([['answer'], 1]);
});

test('runs an action only on Approve, and returns the focus to the input', async () => {
  await tabTo(page, 'Time 18 minutes');
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor();
  await page.keyboard.press('Escape');
  await replied('Cancelled');
  expect(await read('ran')).toEqual([]);
  expect(await focusedLabel(page)).toBe('Message the assistant');

  await page.keyboard.type('Time 7\n');
  await approveByKeyboard(page);
  await replied('Started 7.');
  expect(await read('[ran, events]')).toEqual([[7], ['denied', 'answer']]);
  expect(await page.locator('[part=call]').innerText()).toContain('Set a timer');
});

const addNoteTool = () =>
  page.evaluate(() => {
    const parameters = { type: 'object', properties: { body: { type: 'string' } }, required: ['body'] };
    return element.registerTool({ ...timer, name: 'send_note', parameters, compose: ['body'] });
  });

test("asks before the writer's download, shows its progress, and recovers from no, stop and failure", async () => {
  await addNoteTool();
  await say(page, 'Write to Li');
  await page
    .getByText(/I can write this for you.*\s+.*a download of 730 MB first.\s+Storage is full or blocked/)
    .waitFor();
  expect(await accessibilityFaults(page, 'sayso-agent')).toEqual([]);
  await tabTo(page, 'Not now');
  await page.keyboard.press('Enter');
  await replied('What body should I use?');
  await page.getByText('Nothing was downloaded.').waitFor();
  expect(await read('script.download')).toBe(undefined);

  async function download() {
    await say(page, 'Write to Li');
    await button('Download').click();
    await eventually('Boolean(script.download)').toBe(true);
  }
  await download();
  await read('script.download.report(100e6)');
  await page.getByText('100 MB of 730 MB').waitFor();
  await read('{ const later = performance.now() + 60_000; performance.now = () => later; }');
  await read('script.download.report(310e6)');
  await page.getByText('About 2 minutes left').waitFor();
  expect(await accessibilityFaults(page, 'sayso-agent')).toEqual([]);
  await button('Stop').click();
  await replied('Stopped.');
  await eventually('script.download').toBe(undefined);

  await download();
  await read('script.download.fail("The connection was cut.")');
  await replied('The connection was cut.');
  await download();
  await read('script.download.finish()');
  await page.getByRole('dialog').getByText('Dear Li').waitFor();
  await page.keyboard.press('Escape');
  await eventually('events').toEqual(['question', 'error download', 'denied']);
  expect(await accessibilityFaults(page, 'sayso-agent')).toEqual([]);
});

test('goes on without the writer while hidden, since nobody could answer', async () => {
  await addNoteTool();
  await read('element.hidden = true');
  expect(await read('element.run("Write to Li").then(({ kind }) => kind)')).toBe('question');
  expect(await read('script.download')).toBe(undefined);
});

test('keeps what is typed during a request, refuses a second one, and stops by keyboard', async () => {
  await say(page, 'Think slowly');
  await page.keyboard.type('weather\n');
  expect(await read('element.run("weather").catch((error) => error.code)')).toBe('busy');
  await tabTo(page, 'Stop');
  await page.keyboard.press('Enter');
  await replied('Stopped.');
  await page.keyboard.press('Enter');
  await replied('skies');
  expect(await page.locator('[part=request]').allInnerTexts()).toEqual(['Think slowly', 'weather']);
});

test("offers a question's options as buttons, and suggestions again when no tool fits", async () => {
  await page.evaluate(() => {
    const parameters = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
    return element.registerTool({ ...timer, name: 'cancel_timer', parameters, handler: ({ id }) => ran.push(id) });
  });
  await say(page, 'Cancel it');
  await button('Tea').click();
  await approveByKeyboard(page);
  await eventually('[ran, events]').toEqual([[2], ['question', 'answer']]);
  expect(await page.locator('[part=option], [part=suggestion]').count()).toBe(0);
  await say(page, 'Sing');
  await button('How is the weather?').waitFor();
});

test('runs an edit at once, asks again when it is refused, and again when the preview changes', async () => {
  await say(page, 'Time 7');
  await approveMinutes('13');
  await page.locator('[part=warning]', { hasText: 'minutes' }).waitFor();
  expect(await page.getByRole('spinbutton').inputValue()).toBe('13');
  await page.getByRole('spinbutton').fill('8');
  await button('Approve').click();
  await replied('Started 8.');

  await read('element.registerTool({ ...timer, preview: ({ minutes }) => ({ summary: "Costs €" + minutes * 2 }) })');
  await say(page, 'Time 7');
  await approveMinutes('20');
  await page.getByText('Costs €40').waitFor();
  expect(await read('ran')).toEqual([8]);
  await approveByKeyboard(page);
  await eventually('ran').toEqual([8, 20]);
});

test('lets the page decide with respondWith, where only true approves', async () => {
  const codes = await page.evaluate(async () => {
    const responses = [() => true, async () => true, () => 'yes', () => Promise.reject(new Error('No idea.'))];
    const codes = [];
    for (const [index, respond] of responses.entries()) {
      element.addEventListener('sayso-proposal', ({ detail }) => detail.respondWith(respond()), { once: true });
      codes.push(await element.run(`Time ${index}`).then((outcome) => outcome.code ?? outcome.kind, String));
    }
    return codes;
  });
  expect(codes).toEqual(['answer', 'answer', 'denied', 'Error: No idea.']);
  expect(await read('ran')).toEqual([0, 1]);
});

test('closes the dialog when its proposal lapses', async () => {
  await read('globalThis.registration = new AbortController(); element.registerTool(timer, registration)');
  await say(page, 'Time 7');
  await page.getByRole('dialog').waitFor();
  await read('registration.abort()');
  await replied('no longer valid');
  expect(await page.getByRole('dialog').count()).toBe(0);
  expect(await read('[ran, events]')).toEqual([[], ['error lapsed']]);
});

test('shows what a policy blocked or repaired, and why', async () => {
  await page.evaluate(() => {
    element.policy = lib.policyOf(
      {
        id: 'short',
        description: 'Timers last an hour at most.',
        applies_to: 'tool_call',
        tools: ['set_timer'],
        check: { kind: 'argument', name: 'minutes', max: 60 },
      },
      { id: 'keys', description: 'Keys stay secret.', check: { kind: 'pattern', pattern: 'KEY-\\d+', redact: true } },
      { id: 'calm', description: 'No talk of storms.', check: { kind: 'pattern', pattern: 'storm' } },
    );
    globalThis.forecast = 'The skies over Oslo stay clear all day. The key is KEY-123.';
  });
  await say(page, 'Time 90');
  await page.locator('[part=gate]', { hasText: /Held back.*Timers last an hour at most\./s }).waitFor();
  await say(page, 'weather');
  await page.locator('[part=gate]', { hasText: /Corrected.*Keys stay secret\./s }).waitFor();
  expect(await page.getByRole('log').innerText()).toContain(
    'The skies over Oslo stay clear all day. The key is [redacted].',
  );
  // No sentence is cut to make an answer pass, so the harmless one is held back too.
  await read('forecast = "The morning is mild. A storm arrives at noon."');
  await say(page, 'weather');
  await page.locator('[part=gate]', { hasText: /Held back.*No talk of storms\./s }).waitFor();
  expect(await page.getByRole('log').innerText()).not.toMatch(/KEY-123|morning is mild|arrives at noon/);
  expect(await read('[ran, events]')).toEqual([[], ['blocked', 'answer', 'blocked']]);
  expect(await accessibilityFaults(page, 'sayso-agent')).toEqual([]);
});

test('reports a faulty queued tool on first use, and keeps the others', async () => {
  await read('element.registerTool({ ...timer, name: "bad", parameters: { type: "whatever" } })');
  expect(await read('element.run("weather").then(({ kind }) => [kind, events])')).toEqual([
    'answer',
    ['error invalid_schema', 'answer'],
  ]);
  expect(await read('element.registerTool({ ...timer, effect: "x" }).catch(({ code }) => code)')).toBe(
    'invalid_argument',
  );
  await say(page, 'Time 7');
  await page.getByRole('dialog', { name: 'Set a timer' }).waitFor();
});

test.each(['before', 'after'])("survives StrictMode's mount, unmount and mount %s first use", async (when) => {
  if (when === 'after') await read('element.run("weather")');
  await page.evaluate(() => {
    const mount = (name) => {
      const effect = new AbortController();
      element.strings = { send: 'Go', approve: 'Ja', denied: 'Nei.' };
      element.registerTool({ ...timer, handler: () => ran.push(name) }, effect);
      return effect;
    };
    mount('first').abort();
    mount('second');
  });
  await say(page, 'Time 7');
  await approveByKeyboard(page, 'Ja');
  await eventually('ran').toEqual(['second']);
  await say(page, 'Time 7');
  await button('Deny').click();
  await replied('Nei.');
  await button('Go').waitFor();
  expect(await read('script.opened.length')).toBe(1);
});

test('keeps its dialog when moved, and comes back from removal with its tools and history', async () => {
  await say(page, 'Time 7');
  await page.getByRole('dialog').waitFor();
  await read('document.querySelector("div").append(element)');
  await approveByKeyboard(page);
  await replied('Started 7.');
  await read('element.getAgent().then((agent) => agent.registerTool({ ...timer, reply: () => "Direct." }))');
  expect(await read('[script.opened.length, script.closed]')).toEqual([1, 0]);

  await read('element.remove()');
  await eventually('script.closed').toBe(1);
  await read('document.body.append(element)');
  await say(page, 'Time 9');
  await approveByKeyboard(page);
  await replied('Direct.');
  expect(await read('element.getAgent().then((agent) => agent.history.turns.length)')).toBe(2);
});

test('leaves a shared host open, and shows the dialog even while hidden', async () => {
  await read('lib.Host.open().then((host) => { element.host = host; element.hidden = true; element.run("Time 7"); })');
  await approveByKeyboard(page);
  await eventually('ran').toEqual([7]);
  await read('element.getAgent().then((agent) => { globalThis.agent = agent; element.remove(); })');
  await eventually('agent.run("weather").then(() => "open", ({ code }) => code)').toBe('closed');
  expect(await read('[script.opened.length, script.closed]')).toEqual([1, 0]);
});

test("forgets one account's conversation when the namespace changes", async () => {
  await read('element.run("weather")');
  await say(page, 'Time 7');
  await page.getByRole('dialog').waitFor();
  await read('element.setAttribute("namespace", "ola")');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await page.getByRole('log').innerText()).toBe('');
  expect(await read('element.getAgent().then((agent) => agent.history.turns)')).toEqual([]);
  expect(await read('[script.opened.at(-1).namespace, ran]')).toEqual(['ola', []]);
});

test('starts afresh on reset, even in the middle of a request, and keeps the host', async () => {
  await read('element.run("weather")');
  await say(page, 'Think slowly');
  expect(await read('element.reset(), element.run("More weather").then(({ kind }) => kind)')).toBe('answer');
  expect(await page.locator('[part=request]').allInnerTexts()).toEqual(['More weather']);
  expect(await read('element.getAgent().then((agent) => agent.history.turns.length)')).toBe(1);
  expect(await read('script.opened.length')).toBe(1);
});

test('keeps a pending proposal when its options change', async () => {
  await say(page, 'Time 7');
  await page.getByRole('dialog').waitFor();
  await read('element.instructions = "Be brief."; element.threads = 1; element.getAgent().then(() => {})');
  await approveByKeyboard(page);
  await replied('Started 7.');
});

test("refuses a policy attribute that is not JSON, and calls a policy's latest hooks", async () => {
  await read('element.setAttribute("policy", "support")');
  expect(await read('element.run("weather").catch(({ code }) => code)')).toBe('invalid_argument');

  const kinds = await page.evaluate(async () => {
    const policy = lib.policyOf({ id: 'open', description: 'The shop is open.' });
    const kinds = [];
    for (const open of [true, false]) {
      element.policy = { policy, verifiers: { open: () => open } };
      kinds.push((await element.run('weather')).kind);
    }
    return kinds;
  });
  expect(kinds).toEqual(['answer', 'stopped']);
});

test('can be approved from inside a closed drawer', async () => {
  for (const drawer of ['<details></details>', '<div></div>']) {
    await page.evaluate((markup) => {
      const outer = document.querySelector('div');
      outer.innerHTML = markup;
      outer.style.cssText = 'opacity: 0; visibility: hidden; pointer-events: none';
      outer.firstChild.append(element);
      globalThis.outcome = element.run('Time 7');
    }, drawer);
    await button('Approve').click();
    expect(await read('outcome.then(({ kind }) => kind)')).toBe('answer');
  }
});

test('shows the memories that an answer used', async () => {
  await page.evaluate(async () => {
    const memories = [{ nodeId: 'n1', text: 'My <i>sister</i> is Ines', timestamp: '2031-03-03T12:00:00Z' }];
    (await element.getAgent()).run = async () => ({ kind: 'answer', text: 'Ines.', calls: [], memories });
    await element.run('Who is my sister?');
  });
  expect(await page.locator('[part=memories]').innerText()).toMatch(
    /From memory\s+My <i>sister<\/i> is Ines\s+Mar 3, 2031/,
  );
});
