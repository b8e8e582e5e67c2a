// biome-ignore-all lint/correctness/noComponentHookFactories: a function that goes to the page must hold its components
import { beforeEach, expect, test } from 'vitest';
import { pageWith } from '../ui/support.ts';

const { page, origin } = await pageWith('test/integrations/page.ts');

beforeEach(async () => {
  await page.goto(origin);
  await page.evaluate(async () => {
    globalThis.agent = await (await lib.Host.open()).agent();
    globalThis.tools = new Map();
    globalThis.stop = new AbortController();
    const registerTool = (tool, options) => {
      tools.set(tool.name, tool);
      options.signal.addEventListener('abort', () => tools.get(tool.name) === tool && tools.delete(tool.name));
      return agent.registerTool(tool, options);
    };
    globalThis.connect = () => lib.connectForms({ registerTool }, document, stop);
    globalThis.schemaOf = (name) =>
      JSON.parse(JSON.stringify(tools.get(name).parameters['~standard'].jsonSchema.input()));
    globalThis.approve = async (name, args) => agent.confirm((await agent.propose(name, args)).proposal, true);
    globalThis.data = () => [...new FormData(document.forms[0])].map((entry) => entry.join('=')).join('&');
  });
});

const show = (html: string) =>
  page.evaluate((html) => {
    document.body.innerHTML = html;
    return connect();
  }, html);
const approve = (name: string, args: object) => page.evaluate(([name, args]) => approve(name, args), [name, args]);
const data = () => page.evaluate(() => data());
const names = () => page.evaluate(() => [...tools.keys()].sort());

const ORDER = `<form toolname="Order cake" tooldescription="Order a cake." id="order">
  <label>Name: <b aria-hidden="true">*</b> <input name="elements" required minlength="2" toolparamdescription="Who collects it"></label>
  <label for="n">Tiers</label><input id="n" name="tiers" type="number" min="1" max="7" step="2">
  <input name="code" aria-label="Code" pattern="[A-Z]{3}"><input name="odd" pattern="(?!x)\\w+">
  <label>Day <input name="day" type="date" min="2030-01-01"></label>
  <label>Size <select name="size"><option value="">Pick</option><option value="1">Small</option><option value="2">Large</option><option disabled>Huge</option></select></label>
  <fieldset><legend>Base</legend><label><input type="radio" name="base" value="s">Sponge</label><label><input type="radio" name="base" value="f">Fruit</label></fieldset>
  <fieldset toolparamdescription="On top"><legend>Extras</legend><label><input type="checkbox" name="extras" value="c">Candles</label><label><input type="checkbox" name="extras" value="n" checked>Nuts</label></fieldset>
  <label>Gift <input type="checkbox" name="gift"></label>
  <button>Order</button>
</form><input form="order" name="at" type="time">`;

test('the schema comes from the controls', async () => {
  await show(ORDER);
  expect(await page.evaluate(() => schemaOf('Order_cake'))).toMatchObject({
    required: ['elements'],
    properties: {
      elements: { type: 'string', title: 'Name', description: 'Name. Who collects it', minLength: 2 },
      tiers: { type: 'integer', title: 'Tiers', minimum: 1, maximum: 7 },
      code: { title: 'Code', pattern: '^(?:[A-Z]{3})$' },
      day: { format: 'date' },
      size: { title: 'Size', enum: ['Small', 'Large'] },
      base: { title: 'Base', enum: ['Sponge', 'Fruit'] },
      extras: { description: 'Extras. On top', items: { enum: ['Candles', 'Nuts'] } },
      gift: { type: 'boolean' },
      at: { pattern: expect.stringContaining(':[0-5]') },
    },
  });
});

test.each([{ tiers: 2 }, { day: '2029-12-31' }, { odd: 'xy' }, { code: 'ABCD' }, { size: 'Huge' }, { at: '25:00' }])(
  'it refuses %o, as the browser would',
  async (wrong) => {
    await show(ORDER);
    await expect(approve('Order_cake', { elements: 'Li', ...wrong })).rejects.toThrow(Object.keys(wrong)[0]);
  },
);

test('it fills and marks, and leaves sending to the person', async () => {
  await show(ORDER);
  await page.evaluate(() => {
    globalThis.heard = [];
    for (const type of ['toolactivated', 'toolcanceled', 'submit'])
      addEventListener(type, (event) => heard.push(`${type} ${event.toolName}`));
  });
  const args = { elements: 'Li', tiers: 3, size: 'Large', base: 'Fruit', extras: ['Candles'], gift: true, at: '09:30' };
  expect((await approve('Order_cake', args)).text).toMatch(/Check it/);
  expect(await data()).toBe('elements=Li&tiers=3&code=&odd=&day=&size=2&base=f&extras=c&gift=on&at=09:30');
  expect(await page.locator('[data-tool-form-active] [data-tool-submit-active]:focus').count()).toBe(1);
  expect(await page.locator('#n').evaluate((input) => getComputedStyle(input).boxShadow)).not.toBe('none');
  const marked = page.locator('[data-sayso-filled]');
  expect(await marked.count()).toBe(8);
  await page.locator('#n').pressSequentially('1');
  expect(await marked.count()).toBe(7);
  await page.evaluate(() => document.forms[0].reset());
  expect(await marked.count()).toBe(0);
  expect(await page.evaluate(() => heard)).toEqual(['toolactivated Order cake', 'toolcanceled Order cake']);
});

test('hidden, disabled, read-only, file and password controls are never offered or changed', async () => {
  await show(`<form toolname="a" tooldescription="A."><input name="open"><input name="late">
    <input name="b" type="hidden"><input name="c" hidden><p id="gone"><input name="d"></p><input name="e" disabled>
    <fieldset disabled><input name="f"></fieldset><input name="g" readonly><input name="h" type="file">
    <input name="i" type="password"><input name="j" autocomplete="new-password"><p aria-hidden="true"><input name="k"></p></form>`);
  await page.evaluate(() => {
    gone.style.display = 'none';
    document.querySelector('[name=i]').type = 'text';
    const [open, late] = document.forms[0];
    open.addEventListener('input', () => late.setAttribute('readonly', ''));
  });
  expect(await page.evaluate(() => Object.keys(schemaOf('a').properties))).toEqual(['open', 'late']);
  await expect(approve('a', { b: 'x' })).rejects.toThrow();
  await approve('a', { open: 'x', late: 'y' });
  expect(await data()).toMatch(/^open=x&late=&b=&c=&d=&g=/);
});

const SEND = `<form toolname="send" tooldescription="Send." toolautosubmit action="https://shop.example/x">
  <label>To <input name="to"></label><label>Note <input name="note" value="hi"></label>
  <label>PIN <input name="pin" type="password" value="1234" required></label><button name="go" value="1">Send it</button></form>`;

test('toolautosubmit sends once, only after approval, and the page can respond', async () => {
  await show(SEND);
  const proposal = await page.evaluate(async () => {
    globalThis.sent = [];
    document.forms[0].addEventListener('submit', (event) => {
      try {
        event.respondWith?.('too early');
      } catch ({ name }) {
        sent.push(name);
      }
      event.preventDefault();
      sent.push([event.agentInvoked === true, event.submitter.name, data()]);
      if (event.agentInvoked) event.respondWith(Promise.resolve('On its way.'));
    });
    await agent.confirm((await agent.propose('send', { to: 'Bo' })).proposal, false);
    return (await agent.propose('send', { to: 'Li' })).proposal;
  });
  expect(proposal).toMatchObject({ effect: 'state_changing', destination: 'shop.example', confirmLabel: 'Send it' });
  expect(proposal.summary).toMatch(/holds: Note: hi\.$/);
  expect([await data(), await page.evaluate(() => sent)]).toEqual(['to=&note=hi&pin=1234', []]);

  await page.getByLabel('Note').fill('bye');
  const again = await page.evaluate((shown) => agent.confirm(shown, true), proposal);
  expect(again.proposal.summary).toContain('Note: bye');
  expect((await page.evaluate((shown) => agent.confirm(shown, true), again.proposal)).text).toBe('On its way.');
  await page.getByRole('button').click();
  const all = 'to=Li&note=bye&pin=1234';
  expect(await page.evaluate(() => sent)).toEqual(['InvalidStateError', [true, 'go', all], [false, 'go', all]]);
});

test('a form that the browser or the page refuses is a failure, and one that then goes away is not', async () => {
  await show(SEND.replace(' value="1234"', ''));
  expect(await approve('send', { to: 'Li' })).toMatchObject({
    code: 'tool_failed',
    reason: expect.stringContaining('PIN'),
  });
  await page.getByLabel('PIN').fill('1');
  await page.evaluate(() => {
    const responses = [() => Promise.reject(new Error('Sold out.')), () => document.forms[0].remove()];
    addEventListener('submit', (event) => {
      event.preventDefault();
      event.respondWith(responses.shift()());
    });
  });
  expect((await approve('send', { to: 'Li' })).reason).toContain('Sold out.');
  expect((await approve('send', { to: 'Li' })).kind).toBe('answer');
});

test('forms are followed as they come, change and go', async () => {
  await show(
    '<dialog><form toolname="later" tooldescription="L."><input name="a"></form></dialog><div id="slot"></div>',
  );
  expect(await names()).toEqual([]);
  await page.evaluate((html) => {
    document.querySelector('dialog').show();
    slot.innerHTML = html;
  }, SEND);
  expect(await names()).toEqual(['later', 'send']);
  await page.evaluate(async (html) => {
    globalThis.waiting = await agent.propose('send', { to: 'Li' });
    slot.innerHTML = html;
    await new Promise((resolve) => setTimeout(resolve, 150));
  }, SEND);
  expect(await page.evaluate(() => waiting.lapsed.aborted)).toBe(false);
  await page.evaluate(() => document.forms[0].setAttribute('toolname', 'renamed'));
  await page.evaluate(() => slot.remove());
  expect(await names()).toEqual(['renamed']);
  await expect.poll(() => page.evaluate(() => waiting.lapsed.aborted)).toBe(true);
  await page.evaluate(() => stop.abort());
  expect(await names()).toEqual([]);
});

test('a nav goes to its links, by a click', async () => {
  await show(`<nav toolname="go" tooldescription="Go to a page."><a href="#a">Orders</a><a href="#a">Orders</a>
    <a href="#b" aria-label="Billing">$</a><a href="mailto:a@example.com">Mail</a><a href="/out" data-method="delete">Leave</a></nav>`);
  expect(await page.evaluate(() => tools.get('go').parameters.properties.page.enum)).toEqual(['Orders', 'Billing']);
  await approve('go', { page: 'Billing' });
  expect(page.url()).toMatch(/#b$/);
});

const FRAMEWORKS = {
  React: () => {
    const { createElement: h, useState } = lib.React;
    function Form() {
      const [state, setState] = useState({ who: '', size: 'S', base: '', extras: [] });
      globalThis.state = state;
      const set = ({ target: { name, value } }) => setState({ ...state, [name]: value });
      const add = ({ target }) => setState({ ...state, extras: [...state.extras, target.value] });
      return h(
        'form',
        { toolname: 'a', tooldescription: 'A.' },
        h('input', { name: 'who', value: state.who, onChange: set }),
        h('select', { name: 'size', value: state.size, onChange: set }, h('option', {}, 'S'), h('option', {}, 'L')),
        ...['x', 'y'].flatMap((value) => [
          h('input', { type: 'radio', name: 'base', value, checked: state.base === value, onChange: set }),
          h('input', { type: 'checkbox', name: 'extras', value, checked: state.extras.includes(value), onChange: add }),
        ]),
      );
    }
    lib.createRoot(document.body.appendChild(document.createElement('div'))).render(h(Form));
  },
  Vue: () => {
    const { createApp, h, reactive, vModelDynamic, withDirectives } = lib.Vue;
    globalThis.state = reactive({ who: '', size: 'S', base: '', extras: [] });
    const model = (tag, name, props, children) =>
      withDirectives(h(tag, { name, ...props, 'onUpdate:modelValue': (value) => (state[name] = value) }, children), [
        [vModelDynamic, state[name]],
      ]);
    const render = () =>
      h('form', { toolname: 'a', tooldescription: 'A.' }, [
        model('input', 'who'),
        model('select', 'size', {}, [h('option', 'S'), h('option', 'L')]),
        ...['x', 'y'].flatMap((value) => [
          model('input', 'base', { type: 'radio', value }),
          model('input', 'extras', { type: 'checkbox', value }),
        ]),
      ]);
    createApp({ render }).mount(document.body);
  },
};

test.each(Object.keys(FRAMEWORKS))('%s notices what is filled in', async (name) => {
  await show('');
  await page.evaluate(FRAMEWORKS[name]);
  await expect.poll(names).toEqual(['a']);
  const args = { who: 'Li', size: 'L', base: 'y', extras: ['x', 'y'] };
  await approve('a', args);
  expect(await page.evaluate(() => JSON.parse(JSON.stringify(state)))).toEqual(args);
});
