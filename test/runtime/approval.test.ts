// What runs is what was shown, through the page's API and the real worker.
import { beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { Host } from '../../node/index.ts';
import { connect, openDocument } from '../../web/apps/index.ts';

let host: Host;
let agent: Awaited<ReturnType<Host['agent']>>;
beforeAll(async () => {
  host = await Host.open();
  return () => host.close();
});
beforeEach(async () => {
  agent = await host.agent();
  return () => agent.close();
});

const PAY = { name: 'pay', description: 'Pay.', effect: 'state_changing', parameters: { type: 'object' } };

async function proposed(more) {
  const handler = vi.fn(more.handler);
  await agent.registerTool({ ...PAY, ...more, handler });
  return { ...(await agent.propose('pay', {})), handler };
}

test('a tool with no effect waits for approval', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const { proposal, handler } = await proposed({ effect: undefined });
  warn.mockRestore();
  expect([proposal.effect, handler.mock.calls]).toEqual(['state_changing', []]);
  expect((await agent.confirm(proposal, true)).kind).toBe('answer');
});

describe('an approval is previewed again', () => {
  test.each([{ summary: 'Pay $1,000' }, { confirmLabel: 'Pay monthly' }, { revision: '2' }])(
    'and after a change to %j it is a new proposal',
    async (change) => {
      let preview = { summary: 'Pay $10' };
      const { proposal, handler } = await proposed({ preview: () => preview });
      preview = { ...preview, ...change };
      const again = await agent.confirm(proposal, true);
      expect(again).toMatchObject({ calls: [], proposal: { ...preview, notice: expect.stringContaining('changed') } });
      await expect(agent.confirm(proposal, true)).rejects.toMatchObject({ code: 'confirmation' });
      expect(handler).not.toHaveBeenCalled();
      expect((await agent.confirm(again.proposal, true)).kind).toBe('answer');
      expect(handler).toHaveBeenCalledOnce();
    },
  );

  test.each([
    ['a refusal', () => ({ refuse: 'Sold out.' }), 'blocked'],
    ['a throw', () => Promise.reject(new Error('Sold out.')), 'tool_failed'],
  ])('and %s stops it', async (_, later, code) => {
    const preview = vi.fn(later).mockReturnValueOnce({ summary: 'Pay $10' });
    const { proposal, handler } = await proposed({ preview });
    expect(await agent.confirm(proposal, true)).toMatchObject({ code, reason: expect.stringContaining('Sold out.') });
    expect(handler).not.toHaveBeenCalled();
  });

  test('by the tool that would run, if that was replaced', async () => {
    const { proposal } = await proposed({ preview: () => ({ summary: 'Pay $10' }) });
    await agent.registerTool({ ...PAY, handler() {}, preview: () => ({ summary: 'Pay $99' }) });
    expect((await agent.confirm(proposal, true)).proposal.summary).toBe('Pay $99');
  });
});

describe('a value that was picked from the page’s list', () => {
  async function picked(notes) {
    const choices = { note: () => notes.map((label, value) => ({ value, label })) };
    const parameters = { type: 'object', properties: { note: { type: 'integer' } } };
    const { proposal } = await proposed({ parameters, choices, handler: ({ note }) => notes.splice(note, 1) });
    return (await agent.amend(proposal, { note: 0 })).proposal;
  }

  test('is asked about again, under its new label, when the thing shown has moved', async () => {
    const notes = ['Scrap'];
    const proposal = await picked(notes);
    notes.unshift('Keep');
    const again = (await agent.confirm(proposal, true)).proposal;
    expect([proposal.labels, again.labels, notes.length]).toEqual([{ '/note': 'Scrap' }, { '/note': 'Keep' }, 2]);
  });

  test('runs when only its label has ticked on', async () => {
    const notes = ['Pasta, 4:32 left'];
    const proposal = await picked(notes);
    notes[0] = 'Pasta, 4:29 left';
    expect([(await agent.confirm(proposal, true)).kind, notes]).toEqual(['answer', []]);
  });
});

describe('a returned value', () => {
  test.each([
    [new TypeError('Declined'), 'Declined'],
    [new DOMException('Declined'), 'Declined'],
    [{ error: 'Declined' }, 'Declined'],
    [{ data: null, error: { code: 7, message: 'Declined' } }, 'Declined'],
    [{ error: true, message: 'Declined' }, 'Declined'],
    [{ ok: false }, 'reported an error'],
    [{ success: false, reason: 'Declined' }, 'Declined'],
    [{ isError: true, content: [{ type: 'text', text: 'Declined' }] }, 'Declined'],
    [new Response('', { status: 402, statusText: 'Payment Required' }), '402 Payment Required'],
    [Response.error(), 'answered 0'],
  ])('%o is a failure', async (result, reason) => {
    const { proposal } = await proposed({ handler: () => result, reply: () => 'Paid.' });
    expect(await agent.confirm(proposal, true)).toMatchObject({
      code: 'tool_failed',
      reason: expect.stringContaining(reason),
      calls: [{ error: expect.stringContaining(reason) }],
    });
  });

  test.each([
    [{ data: 1, error: null }],
    [{ error: [] }],
    [{ ok: true }],
    [false],
    [[{ error: 'a row' }]],
    [new Response()],
  ])('%o is no failure', async (result) => {
    const { proposal } = await proposed({ handler: () => result });
    expect((await agent.confirm(proposal, true)).text).toBe('Done: Pay.');
  });

  test.each([
    [new Map([['pears', 3]]), { pears: 3 }],
    [{ stock: new Map([[7, new Set(['pears'])]]) }, { stock: { 7: ['pears'] } }],
    [new Map([[{ id: 1 }, 'pears']]), [[{ id: 1 }, 'pears']]],
    [new Map([[1, 'pears']]).values(), ['pears']],
    [new URLSearchParams('fruit=pears'), { fruit: 'pears' }],
    [Response.json({ fruit: 'pears' }), { fruit: 'pears' }],
  ])('%o is read for what it holds', async (result, json) => {
    const { text, calls } = await proposed({ effect: 'read_only', handler: () => result });
    expect([calls[0].result, text]).toEqual([json, expect.stringMatching(/pears/i)]);
  });
});

describe('a notebook cell', () => {
  async function afterAnEdit(sources) {
    const cells = sources.map((source) => ({ cell_type: 'markdown', metadata: {}, source }));
    const file = new File([JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: {}, cells })], 'a.ipynb');
    const notebook = await openDocument(file);
    const remove = (cell_index) => {
      const operations = [{ action: 'delete_cell', path: 'a.ipynb', cell_index }];
      return notebook.execute({ action_type: 'modify_file', target: 'workspace', params: { operations } });
    };
    await connect(agent, notebook);
    await remove(0);
    const { proposal } = await agent.propose('jupyterlab_delete_cell', { cells: [0] });
    const count = async () => JSON.parse(await (await notebook.save()).text()).cells.length;
    return { notebook, remove, proposal, count };
  }

  test.each([[['Keep', 'Scrap']], [['Notes\nKeep', 'Notes\nScrap']]])('of %j stays after an undo', async (sources) => {
    const { notebook, proposal, count } = await afterAnEdit(sources);
    await notebook.undo();
    expect([(await agent.confirm(proposal, true)).kind, await count()]).toEqual(['action_proposal', 2]);
  });

  test('is deleted if an edit meanwhile was taken back', async () => {
    const { notebook, remove, proposal, count } = await afterAnEdit(['a', 'b', 'c']);
    await remove(1);
    await notebook.undo();
    expect([(await agent.confirm(proposal, true)).kind, await count()]).toEqual(['answer', 1]);
  });
});
