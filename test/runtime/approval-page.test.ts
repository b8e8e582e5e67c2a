// What runs is what was shown, where that needs a document: the dialog, and the formats that are XML.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { launch } from '../support/browser.ts';
import { built } from '../support/build.ts';
import { serve } from '../support/server.ts';
import { pageRoutes } from './support.ts';

let server: Awaited<ReturnType<typeof serve>>;
let browser: Awaited<ReturnType<typeof launch>>;
let page: Awaited<ReturnType<typeof browser.newPage>>;

beforeAll(async () => {
  server = await serve({ '/sayso/': await built(), ...pageRoutes() });
  browser = await launch();
  page = await browser.newPage();
  await page.goto(`${server.origin}/page.html`);
  await page.evaluate(`Promise.all([sayso.Host.open({ hub: origin }), import('/sayso/apps.js')]).then(([host, apps]) => {
    Object.assign(globalThis, { host, apps, dialog: document.body.appendChild(document.createElement('sayso-confirm')) });
  })`);
});
beforeEach(() => page.evaluate(async () => void Object.assign(globalThis, { agent: await host.agent(), ran: [] })));
afterAll(() => Promise.all([browser.close(), server.close()]));

describe('<sayso-confirm> alone', () => {
  const approve = () => page.locator('[part=approve][aria-disabled=false]').click();
  const editor = () => page.locator('[part=editor]');

  beforeEach(() =>
    page.evaluate(async () => {
      const amount = { type: 'integer', multipleOf: 5 };
      globalThis.fee = 1;
      await agent.registerTool({
        name: 'pay',
        description: 'Pay.',
        effect: 'state_changing',
        parameters: { type: 'object', properties: { amount }, required: ['amount'] },
        preview: () => ({ summary: `The fee is ${fee}.` }),
        handler: ({ amount }) => ran.push(amount),
      });
      globalThis.first = await agent.propose('pay', { amount: 500 });
    }),
  );

  test('an edit never approves the old values', async () => {
    const outcome = page.evaluate(async () =>
      agent.confirm(first.proposal, (await dialog.ask(first.proposal)).approve),
    );
    await page.getByRole('button', { name: 'Edit Amount' }).click();
    await editor().fill('5');
    await approve();
    expect([(await outcome).code, await page.evaluate(() => ran)]).toEqual(['denied', []]);
  });

  test('the documented loop lets the person put a slip right, and shows a change', async () => {
    const outcome = page.evaluate(async () => {
      let outcome = first;
      while (outcome.kind === 'action_proposal') {
        const { proposal, lapsed } = outcome;
        const decision = await dialog.ask(proposal, { signal: lapsed });
        outcome = decision.arguments
          ? await agent.amend(proposal, decision.arguments)
          : await agent.confirm(proposal, decision.approve);
      }
      return outcome;
    });
    await page.getByRole('button', { name: 'Edit Amount' }).click();
    for (const slip of ['', '2.5']) {
      await editor().fill(slip);
      await approve();
      expect(await editor().evaluate((input) => input.validity.valid)).toBe(false);
    }
    // No control knows this rule.
    await editor().fill('7');
    await approve();
    await page.getByText('must be a multiple of 5').waitFor();
    expect(await editor().inputValue()).toBe('7');
    await editor().fill('5');
    await approve();
    await editor().waitFor({ state: 'detached' });
    await page.getByText('The fee is 1.').waitFor();
    await page.evaluate(() => fee++);
    await approve();
    await page.getByText('This changed while you were deciding').waitFor();
    expect(await page.evaluate(() => ran)).toEqual([]);
    await approve();
    expect([(await outcome).kind, await page.evaluate(() => ran)]).toEqual(['answer', [5]]);
  });
});

test('a forgotten fact is out of `agent.history` when the call resolves, and out of a saved one', async () => {
  const seen = await page.evaluate(async () => {
    const text = 'my locker code is 4512';
    const [result] = await host.memory.remember([{ text }, { text, sessionId: 'again' }]);
    const turns = [
      { message: `Remember that ${text}`, results: [{ tool: 'memory.remember', result }] },
      { message: 'Hello', results: [] },
    ];
    const open = () => host.agent({ memory: true, history: { version: 1, turns } });
    const [first, second] = [await open(), await open()];
    const before = first.history.turns.length;
    await first.confirm((await first.propose('memory.forget', { memory: result.nodeId })).proposal, true);
    const after = [first.history, second.history, (await open()).history].map(({ turns }) => turns);
    return { before, after, stored: (await host.memory.find({})).nodes };
  });
  expect(seen).toEqual({ before: 2, after: Array(3).fill([{ message: 'Hello', results: [] }]), stored: [] });
});

describe('a document proposal does not pass to another target', () => {
  const ODF = 'urn:oasis:names:tc:opendocument:xmlns';
  const sheet = (name) =>
    `<t:table t:name="${name}"><t:table-row><t:table-cell o:value-type="string"><x:p>Total</x:p></t:table-cell></t:table-row></t:table>`;
  const BOOK = `<o:document xmlns:o="${ODF}:office:1.0" xmlns:t="${ODF}:table:1.0" xmlns:x="${ODF}:text:1.0"
    o:mimetype="application/vnd.oasis.opendocument.spreadsheet"><o:body><o:spreadsheet>${sheet('Draft')}${sheet('Payroll')}</o:spreadsheet></o:body></o:document>`;
  const tab = (name) =>
    `<diagram id="${name}" name="${name}"><mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>
    <mxCell id="2" value="Start" vertex="1" parent="1"><mxGeometry width="9" height="9" as="geometry"/></mxCell></root></mxGraphModel></diagram>`;
  const DRAWING =
    '<svg xmlns="http://www.w3.org/2000/svg"><rect width="1" height="2"/><rect width="3" height="4"/></svg>';

  test.each([
    ['on another sheet', BOOK, 'libreoffice_clear_cell', { cell: 'A1' }, 'Payroll'],
    ['on another page', `<mxfile>${tab('One')}${tab('Two')}</mxfile>`, 'drawio_delete_shape', { shape: '2' }, 'Two'],
    ['that an undo has put in its place', DRAWING, 'inkscape_delete', { elements: ['rectangle 1'] }, undefined],
  ])('%s', async (_, content, tool, args, view) => {
    const seen = await page.evaluate(
      async ([content, tool, args, view]) => {
        const file = await apps.openDocument(new File([content], 'file'));
        const saved = async () => (await file.save()).text();
        await apps.connect(agent, file);
        const before = await saved();
        if (!view) await agent.confirm((await agent.propose(tool, args)).proposal, true);
        const { proposal } = await agent.propose(tool, args);
        await (view ? file.execute({ action_type: 'navigate', target: view }) : file.undo());
        const { kind } = await agent.confirm(proposal, true);
        return { kind, isIntact: before === (await saved()) };
      },
      [content, tool, args, view],
    );
    expect(seen).toEqual({ kind: 'action_proposal', isIntact: true });
  });
});
