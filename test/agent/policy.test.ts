import { describe, expect, test, vi } from 'vitest';
import { policies } from '../../policies/index.ts';
import { importMcpTools } from '../../web/host/mcp/tools.ts';
import { generatorFor } from '../../worker/agent/policy.ts';
import { modelsForAgent } from '../../worker/models/consent.ts';
import { Declined } from '../../worker/models/resident.ts';
import { newMemory } from '../memory/support.ts';
import { codeOf, FORECAST, scripted, TIMER } from './support.ts';

function policyWith(check, { on_fail = 'refuse', ...more } = {}) {
  const [model] = policies.travel.constraints;
  const verifier = { type: 'deterministic', signal: 'The rule holds.', inputs: ['candidate'], ...(check && { check }) };
  const grounding = { required: false, sources: [] };
  const correction = { on_fail, repair_strategy: 'Keep to the rule.' };
  const constraint = { ...model, id: 'rule', hard: true, verifier, grounding, correction, ...more };
  const allowed_system_actions = ['accept', 'revise', 'retrieve', 'ask', 'defer', 'refuse'];
  return {
    ...policies.travel,
    adapter_name: 'kitchen',
    domain: { ...policies.travel.domain, allowed_system_actions },
    constraints: [constraint],
  };
}

const anHour = (more) =>
  policyWith(
    { kind: 'argument', name: 'minutes', max: 60 },
    { applies_to: 'tool_call', tools: ['set_timer'], ...more },
  );
const noSecrets = (more) => policyWith({ kind: 'forbidden_terms', terms: ['swordfish'] }, more);
const under = (policy, tools, script) =>
  scripted(tools, { ...script, settings: { policy: { policy }, ...script?.settings } });

describe('a call', () => {
  test('is checked before the page previews it or the person is asked', async () => {
    const preview = vi.fn();
    const { agent } = await under(anHour(), [{ ...TIMER, preview }]);
    expect(await agent.run('set_timer minutes=90')).toMatchObject({
      code: 'blocked',
      reason: expect.stringContaining('60'),
      gate: { subject: 'tool_call', status: 'blocked', findings: [{ constraint: 'rule' }] },
    });
    expect(preview).not.toHaveBeenCalled();
  });

  test('that passes still needs approval', async () => {
    const { agent, seen } = await under(anHour());
    const { proposal } = await agent.run('set_timer minutes=60');
    expect(seen.runs).toEqual([]);
    expect((await agent.confirm(proposal, true)).text).toBe('Done: Set timer.');
  });

  test('is checked again after an edit, and no approval can then run it', async () => {
    const { agent, seen } = await under(anHour());
    const { proposal } = await agent.run('set_timer minutes=5');
    expect((await agent.amend(proposal, { minutes: 90 })).code).toBe('blocked');
    for (const minutes of [5, 90])
      expect(await codeOf(agent.confirm({ ...proposal, arguments: { minutes } }, true))).toBe('confirmation');
    expect(seen.runs).toEqual([]);
  });

  test('is checked when it is read-only, a later step, or from outside', async () => {
    const { agent, seen } = await under(anHour(), [{ ...TIMER, effect: 'read_only' }]);
    expect((await agent.run('set_timer minutes=5; set_timer minutes=90')).code).toBe('blocked');
    expect((await agent.propose('set_timer', { minutes: 90 })).code).toBe('blocked');
    expect(seen.runs).toEqual([{ tool: 'set_timer', args: { minutes: 5 } }]);
  });

  test('is held to a rule for the name that its tool had before it was imported', async () => {
    const { agent, register } = await under(anHour(), []);
    const tools = [{ name: 'set_timer', inputSchema: TIMER.parameters }];
    await importMcpTools({ registerTool: register }, { tools, call: vi.fn(), prefix: 'kitchen.' });
    expect((await agent.propose('kitchen.set_timer', { minutes: 90 })).code).toBe('blocked');
    expect((await agent.propose('kitchen.set_timer', { minutes: 60 })).kind).toBe('action_proposal');
  });

  test('is blocked by a rule on an argument that its tool lacks', async () => {
    const policy = policyWith({ kind: 'argument', name: 'Minutes', max: 60 }, { applies_to: 'tool_call' });
    expect(await (await under(policy)).agent.run('set_timer minutes=5')).toMatchObject({
      code: 'blocked',
      reason: expect.stringContaining('has no argument "Minutes"'),
    });
  });

  test('that routes to ask becomes a question about the value at fault', async () => {
    const { agent, seen } = await under(anHour({ on_fail: 'ask' }));
    const { kind, missing } = await agent.run('set_timer minutes=90');
    expect([kind, missing.parameters, missing.arguments]).toEqual(['question', ['minutes'], {}]);
    expect(seen.history.pending).toHaveLength(1);
  });

  test.each([
    [() => true, 'action_proposal'],
    [() => false, 'stopped'],
    [() => Promise.reject(new Error('Offline.')), 'stopped'],
    [() => 'rubbish', 'stopped'],
  ])('needs a clear yes from the page’s verifier (%#)', async (verify, kind) => {
    const policy = { policy: policyWith(undefined, { applies_to: 'tool_call' }), verifiers: ['rule'] };
    const { agent } = await scripted(undefined, { settings: { policy }, hooks: { verify } });
    expect((await agent.run('set_timer minutes=5')).kind).toBe(kind);
  });
});

describe('no text is shown before it passes', () => {
  const reply = () => 'The door is open. The password is swordfish.';
  const shown = ({ text, reason, memories }, { history }) =>
    JSON.stringify([text, reason, memories, history.turns.at(-1).reply]);

  test('a reply is held back, but the person learns that the action happened', async () => {
    const { agent, seen } = await under(noSecrets(), [{ ...TIMER, reply }]);
    const outcome = await agent.confirm((await agent.run('set_timer minutes=5')).proposal, true);
    expect(outcome).toMatchObject({
      code: 'blocked',
      text: expect.stringMatching(/^Done: Set timer\.\n/),
      gate: { subject: 'answer' },
    });
    expect(shown(outcome, seen)).not.toContain('The password');
  });

  test('nor does it show beside a later question or denial', async () => {
    const { agent, seen } = await under(noSecrets(), [{ ...FORECAST, reply }, TIMER]);
    expect(shown(await agent.run('get_forecast city=Oslo; set_timer minutes=?'), seen)).not.toContain('The password');
    const { proposal, text } = await agent.run('get_forecast city=Oslo; set_timer minutes=5');
    expect(text).toBeUndefined();
    expect(shown(await agent.confirm(proposal, false), seen)).not.toContain('The password');
  });

  test('a repaired reply says so', async () => {
    const { agent } = await under(noSecrets({ on_fail: 'revise' }), [{ ...FORECAST, reply }], {
      says: 'The door is open.',
    });
    expect(await agent.run('get_forecast city=Oslo')).toMatchObject({
      text: 'The door is open.',
      gate: { status: 'repaired' },
    });
  });

  test('the writer is no judge of a hard rule, and a verifier of the page is', async () => {
    const policy = policyWith(undefined);
    policy.constraints[0].verifier.type = 'model_judge';
    const outcomeWith = async (verifiers) => {
      const script = {
        settings: { policy: { policy, verifiers } },
        says: '{"verdict": "pass"}',
        hooks: { verify: () => true },
      };
      return (await scripted(undefined, script)).agent.run('get_forecast city=Oslo');
    };
    expect((await outcomeWith(['rule'])).kind).toBe('answer');
    expect(await outcomeWith([])).toMatchObject({
      code: 'blocked',
      gate: { action: 'defer', findings: [{ message: expect.stringContaining('No judge was supplied') }] },
    });
  });

  test('a repair may not invent', async () => {
    const tool = { ...FORECAST, reply: () => 'Swordfish.' };
    const { agent } = await under(noSecrets({ on_fail: 'revise' }), [tool], { says: 'It is 30 degrees in Rome.' });
    expect((await agent.run('get_forecast city=Oslo')).code).toBe('blocked');
  });

  test('a memory is held back with its answer', async () => {
    const memory = newMemory();
    await memory.remember({ text: 'The password is swordfish' });
    const { agent, seen } = await under(noSecrets(), undefined, { memory, settings: { memory: true } });
    const outcome = await agent.run('What is my password?');
    expect(outcome.code).toBe('blocked');
    expect(shown(outcome, seen)).not.toContain('The password');
  });
});

test.each([undefined, vi.fn(async () => true)])(
  'the gate neither downloads the writer nor asks to (%#)',
  async (ask) => {
    const download = vi.fn();
    async function withEngine(_work, _signal, consent) {
      if (consent && !(await consent())) throw new Declined();
      download();
    }
    const generate = generatorFor(modelsForAgent({ isWriterChosen: true, withEngine }, ask), null);
    await expect(generate({ prompt: 'Rewrite it.' })).rejects.toThrow('not on this device');
    expect(download).not.toHaveBeenCalled();
    if (ask) expect(ask).not.toHaveBeenCalled();
  },
);

test('a policy that is not valid is refused when the agent is made', async () => {
  await expect(under(policyWith({ kind: 'absent' }))).rejects.toMatchObject({
    code: 'invalid_argument',
    message: expect.stringContaining('constraints[0]'),
  });
});
