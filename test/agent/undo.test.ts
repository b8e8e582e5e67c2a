import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SaysoError } from '../../core/errors.ts';
import { FORECAST, literalPlan, object, scripted, TIMER, tick } from './support.ts';

/** "undo", "yes" and "no" are those kinds of message, and "no, …" corrects the last step. */
function plan({ message, previous }) {
  if (['undo', 'yes', 'no'].includes(message)) return { steps: [], kind: message };
  if (!message.startsWith('no, ')) return literalPlan({ message });
  const [step] = literalPlan({ message: message.slice(4) });
  return [{ ...step, replaces: previous?.receipt ?? previous?.replaces }];
}

async function postponing(more = {}) {
  const page = { day: 10 };
  const tool = {
    name: 'postpone',
    effect: 'state_changing',
    parameters: object({ days: { type: 'integer' } }),
    handler({ days }) {
      page.day += days;
      return page.day - days;
    },
    undo: (day) => void Object.assign(page, { day }),
    ...more,
  };
  const made = await scripted([tool, TIMER, FORECAST], { plan });
  const approve = async (message) => made.agent.confirm((await made.agent.run(message)).proposal, true);
  return { ...made, page, tool, approve };
}

describe('undo', () => {
  test('in words is a proposal, and reverses the last request once', async () => {
    const { agent, page, approve } = await postponing();
    expect((await approve('postpone days=2')).undoable).toBe(true);
    expect((await agent.run('get_forecast city=Oslo')).undoable).toBeUndefined();
    const { proposal } = await agent.run('undo');
    expect(proposal).toMatchObject({
      tool: 'sayso.undo',
      summary: 'This reverses “Postpone” (2 days).',
      undoes: [{ tool: 'postpone' }],
    });
    expect(page.day).toBe(12);
    expect((await agent.confirm(proposal, true)).text).toBe('Undone: “Postpone” (2 days).');
    expect([page.day, (await agent.run('undo')).reason, (await agent.undo()).code]).toEqual([
      10,
      'There is nothing to undo.',
      'blocked',
    ]);
  });

  test('takes back a request’s calls in reverse, and says which stay', async () => {
    const { agent, page } = await postponing();
    let outcome = await agent.run('postpone days=1; set_timer minutes=3; postpone days=5');
    while (outcome.proposal) outcome = await agent.confirm(outcome.proposal, true);
    expect((await agent.undo()).text).toBe(
      'Undone: “Postpone” (5 days) and “Postpone” (days: 1). I can’t undo “Set timer”.',
    );
    expect(page.day).toBe(10);
  });

  test('never reaches past a later action, a reset or a removed tool, but outlasts a new registration', async () => {
    const { agent, page, approve, register, tool } = await postponing();
    await approve('postpone days=1');
    await approve('set_timer minutes=1');
    expect((await agent.undo()).reason).toBe('I can’t undo “Set timer”.');
    await approve('postpone days=1');
    await agent.reset();
    expect((await agent.undo()).code).toBe('blocked');
    await approve('postpone days=1');
    await agent.removeTool(0);
    expect([(await agent.undo()).code, page.day]).toEqual(['blocked', 13]);
    await register(tool);
    expect([(await agent.undo()).kind, page.day]).toEqual(['answer', 12]);
  });

  test('is proposed for "no" just after an action, and not later', async () => {
    const { agent, approve } = await postponing();
    await approve('postpone days=1');
    await agent.confirm((await agent.run('no')).proposal, false);
    expect((await agent.run('no')).kind).toBe('answer');
  });

  test('only drops a proposal that is waiting', async () => {
    const { agent, page, approve } = await postponing();
    await approve('postpone days=1');
    await agent.run('postpone days=4');
    expect([(await agent.run('undo')).code, page.day]).toEqual(['denied', 11]);
  });
});

describe('a correction', () => {
  test('is one proposal that reverses and redoes, however often it is corrected or edited', async () => {
    const { agent, page, approve } = await postponing();
    await approve('postpone days=2');
    await agent.run('no, postpone days=9');
    const { proposal } = await agent.amend((await agent.run('no, postpone days=4')).proposal, { days: 3 });
    expect([proposal.summary, page.day]).toEqual(['This first reverses “Postpone” (2 days).', 12]);
    const outcome = await agent.confirm(proposal, true);
    expect([outcome.calls.map(({ tool }) => tool), page.day]).toEqual([['sayso.undo', 'postpone'], 13]);
    await agent.undo();
    expect([page.day, (await agent.run('no, postpone days=1')).proposal.summary]).toEqual([10, undefined]);
  });

  test('that is denied reverses nothing', async () => {
    const { agent, page, approve } = await postponing();
    await approve('postpone days=2');
    await agent.confirm((await agent.run('no, postpone days=3')).proposal, false);
    expect(page.day).toBe(12);
  });

  test('says that the first action stays, without an undo or after a navigation', async () => {
    const { seen, tool, approve } = await postponing();
    await approve('postpone days=2');
    const reopened = await scripted([tool], { plan, settings: { history: seen.history } });
    const bare = await postponing({ undo: undefined });
    await bare.approve('postpone days=2');
    for (const { agent } of [reopened, bare])
      expect((await agent.run('no, postpone days=3')).proposal.summary).toMatch(/has already happened, and it stays/);
  });

  test('does not run if the reversal fails', async () => {
    const { page, approve } = await postponing({ undo: () => Promise.reject(new Error('Too late.')) });
    await approve('postpone days=2');
    expect([(await approve('no, postpone days=3')).code, page.day]).toEqual(['tool_failed', 12]);
  });

  test('is asked about again only if the reversal changes its preview', async () => {
    let revision = 0;
    const steady = await postponing({
      preview: ({ days }) => ({ summary: `By ${days}.`, revision: `${revision}` }),
      undo: () => revision++,
    });
    await steady.approve('postpone days=2');
    expect((await steady.approve('no, postpone days=3')).kind).toBe('answer');

    const { page, approve } = await postponing({ preview: ({ days }) => ({ summary: `To day ${page.day + days}.` }) });
    await approve('postpone days=2');
    expect([(await approve('no, postpone days=3')).proposal.summary, page.day]).toEqual(['To day 13.', 10]);
  });
});

test('in any sequence, nothing is reversed twice, or without the person asking', async () => {
  const kinds = [
    'act',
    'act',
    'two',
    'correct',
    'correct',
    'say undo',
    'say yes',
    'undo',
    'approve',
    'approve',
    'approve',
    'approve',
    'deny',
    'stale',
    'abort',
    'replace',
    'read',
    'reset',
  ];
  const pace = fc.oneof({ weight: 3, arbitrary: fc.constant('finish') }, { weight: 1, arbitrary: fc.nat(12) });
  const totals = { byButton: 0, byApproval: 0 };

  async function play(operations, isSlow) {
    const [done, reversed, approved, faults, shown, pending] = [[], new Set(), new Set(), [], [], []];
    let [serial, pressed, controller] = [0, 0, new AbortController()];
    const tool = {
      name: 'act',
      effect: 'state_changing',
      parameters: object({ n: { type: 'integer' } }),
      async handler({ n }) {
        done.push(n);
        if (isSlow) await tick();
        return n;
      },
      async undo(result, { n }) {
        if (reversed.has(n)) faults.push('reversed twice');
        if (result !== n || !done.includes(n)) faults.push('reversed what never ran');
        if (!approved.has(n) && pressed === 0) faults.push('reversed unasked');
        reversed.add(n);
        totals[approved.has(n) ? 'byApproval' : 'byButton']++;
        if (isSlow) await tick();
      },
    };
    const { agent, register } = await scripted([tool, FORECAST], { plan });

    async function perform(kind) {
      const options = { signal: controller.signal };
      const proposal = shown.at(kind === 'stale' ? -2 : -1);
      const message = {
        act: `act n=${++serial}`,
        two: `act n=${++serial}; act n=${++serial}`,
        correct: `no, act n=${++serial}`,
        'say undo': 'undo',
        'say yes': 'yes',
        read: 'get_forecast city=undo',
      }[kind];
      if (message) return agent.run(message, options);
      if (kind === 'undo') return ++pressed && agent.undo(options).finally(() => pressed--);
      if (kind === 'replace') return void (await register(tool));
      if (kind === 'reset') return agent.reset();
      if (kind === 'abort') {
        controller.abort('stop');
        controller = new AbortController();
        return undefined;
      }
      if (kind === 'approve') for (const call of proposal?.undoes ?? []) approved.add(call.arguments.n);
      return agent.confirm(proposal, kind !== 'deny', options);
    }
    for (const [kind, wait] of operations) {
      const work = perform(kind).then(
        (outcome) => outcome?.proposal && shown.push(outcome.proposal),
        (error) => error === 'stop' || error instanceof SaysoError || error.name === 'AbortError' || faults.push(error),
      );
      pending.push(work);
      if (wait === 'finish') await work;
      else for (let turn = 0; turn < wait; turn++) await (turn % 4 === 3 ? tick() : undefined);
    }
    await Promise.all(pending);
    await agent.close();
    expect(faults).toEqual([]);
  }

  const sequences = fc.array(fc.tuple(fc.constantFrom(...kinds), pace), { minLength: 30, maxLength: 50 });
  await fc.assert(fc.asyncProperty(sequences, fc.boolean(), play), { seed: 14, numRuns: 300 });
  // The sequences must reach `undo` both ways, or the property says nothing.
  expect(Math.min(totals.byButton, totals.byApproval)).toBeGreaterThan(30);
});
