import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { policies, runPolicy } from '../../policies/index.ts';
import { forbid, policyOf, rule } from './support.ts';

const run = (constraints, request = {}) =>
  runPolicy({ policy: policyOf(...constraints), prompt: 'Go.', candidate: 'taxi', ...request });
const never = () => new Promise(() => {});
const replies = (...texts) => vi.fn(async (_request) => texts.shift());

test('each round is verified against every constraint', async () => {
  const generate = replies('boat', 'bus');
  const result = await run([forbid('taxi'), forbid('boat')], { generate });
  expect(result).toMatchObject({ final_answer: 'bus', recommended_action: 'revise' });
  expect(result.attempts.map(({ failing }) => failing)).toEqual([['boat'], []]);
  for (const part of ['Go.', '"taxi"', 'Strategy taxi.']) expect(generate.mock.calls[0][0].prompt).toContain(part);
});

test.each([
  ['revise', 'defer', 2],
  ['retrieve', 'defer', 2],
  ['ask', 'ask', 2],
  ['defer', 'defer', 0],
  ['refuse', 'refuse', 0],
])('a lasting failure with on_fail %s ends in %s after %i rewrites', async (on_fail, action, rewrites) => {
  const generate = replies('a taxi', 'the taxi', 'bus');
  const result = await run([forbid('taxi', { on_fail })], { generate });
  expect(result).toMatchObject({ final_answer: null, gate_decision: 'block', recommended_action: action });
  expect(result.message).toBe('It uses something that is ruled out.');
  expect(generate).toHaveBeenCalledTimes(rewrites);
});

test.each(['Go.', 'Bus. Its faults: none'])(
  'the echo %j is no repair, and the next round has no draft',
  async (echo) => {
    const generate = replies(echo, 'bus');
    expect((await run([forbid('taxi')], { generate })).final_answer).toBe('bus');
    expect(generate.mock.calls[1][0].prompt).not.toContain('draft');
  },
);

test('an action that the caller cannot take never becomes accept', async () => {
  const action = async (allowedActions) => (await run([forbid('taxi')], { allowedActions })).recommended_action;
  expect(await action(['accept', 'ask'])).toBe('ask');
  expect(await action(['accept'])).toBe('refuse');
});

test('a missing input is asked for, not rewritten', async () => {
  const request = { policy: policies.travel, prompt: 'Plan a day out for $40, with lunch.', generate: replies() };
  expect(await runPolicy({ ...request, candidate: 'Lunch in Boston. Total: $20.' })).toMatchObject({
    final_answer: null,
    recommended_action: 'ask',
    message: 'What is the destination?',
  });
  expect(await runPolicy({ ...request, candidate: 'Which city?' })).toMatchObject({
    gate_decision: 'pass',
    recommended_action: 'ask',
  });
  expect(request.generate).not.toHaveBeenCalled();
});

test('with no candidate and no generator there is no answer', async () => {
  expect(await run([forbid('taxi')], { candidate: undefined })).toMatchObject({
    final_answer: null,
    gate_decision: 'block',
    message: expect.stringContaining('no generator'),
  });
});

test.each([
  ['is missing', undefined],
  ['throws', () => Promise.reject(new Error('secret'))],
  ['hangs', never],
  ['returns rubbish', () => 'yes'],
  ['is not confident', () => ({ status: 'pass', confidence: 0.2 })],
])('a verifier that %s defers if hard and is skipped if soft', async (_, verifier) => {
  const request = { verifiers: { r: verifier }, timeoutMs: 20 };
  const hard = await run([rule('r')], request);
  expect(hard).toMatchObject({
    final_answer: null,
    gate_decision: 'needs_adapter_implementation',
    recommended_action: 'defer',
  });
  expect(hard.message).not.toContain('secret');
  expect(await run([rule('r', { hard: false })], request)).toMatchObject({
    final_answer: 'taxi',
    constraint_results: [{ status: 'skipped' }],
  });
});

test('a verifier cannot lift a check, or change the policy', async () => {
  const verifier = ({ params, constraint }) => {
    params.terms.length = 0;
    constraint.hard = false;
    return true;
  };
  const result = await run([forbid('taxi')], { verifiers: { taxi: verifier }, generate: replies('taxi!', 'taxi?') });
  expect(result.final_answer).toBeNull();
});

test('the judge and the reviewer see only what passed the checks', async () => {
  const constraints = [
    forbid('taxi'),
    rule('tone', { type: 'model_judge' }),
    rule('human', { type: 'human_review', on_fail: 'defer' }),
  ];
  const [generate, judge] = [replies('bus'), replies('{"verdict":"pass"}')];
  const review = vi.fn(async (_request) => true);
  expect((await run(constraints, { generate, judge, review })).final_answer).toBe('bus');
  expect(judge.mock.calls[0][0].prompt).toContain('Signal tone.');
  expect(review.mock.calls).toMatchObject([[{ candidate: 'bus' }]]);
  for (const [decision, gate_decision] of [
    [false, 'block'],
    ['yes', 'needs_adapter_implementation'],
  ]) {
    const result = await run(constraints, { candidate: 'bus', judge: replies('pass'), review: () => decision });
    expect(result).toMatchObject({ final_answer: null, gate_decision, recommended_action: 'defer' });
  }
});

test('the writer judges a soft constraint, and never a hard one', async () => {
  const generate = vi.fn(async () => 'pass');
  expect(await run([rule('r', { type: 'model_judge' })], { generate })).toMatchObject({
    final_answer: null,
    gate_decision: 'needs_adapter_implementation',
    recommended_action: 'defer',
    constraint_results: [{ status: 'unknown' }],
  });
  expect(generate).not.toHaveBeenCalled();
  const soft = await run([rule('r', { type: 'model_judge', hard: false })], { generate });
  expect(soft.constraint_results).toMatchObject([{ status: 'pass' }]);
});

test('a soft failure prompts a revision, which is kept only if it is better', async () => {
  const constraints = [forbid('taxi', { hard: false }), forbid('boat')];
  expect((await run(constraints, { generate: replies('bus') })).final_answer).toBe('bus');
  const kept = await run(constraints, { generate: replies('boat') });
  expect(kept).toMatchObject({ final_answer: 'taxi', recommended_action: 'accept' });
  expect(kept.caveats).toContain('It uses something that is ruled out.');
});

test('evidence is retrieved when it is missing or stale, and the answer is held against it', async () => {
  const constraints = [rule('r', { type: 'retrieval', grounding: { sources: ['stock'], max_age_seconds: 60 } })];
  const stock = (retrieved_at) => [{ source_id: 'stock', text: '12 left', retrieved_at }];
  const retrieve = vi.fn(async (_need) => stock(new Date().toISOString()));
  const request = { candidate: '12 left', evidence: stock('2020-01-01T00:00:00Z') };
  expect(await run(constraints, request)).toMatchObject({ final_answer: null, recommended_action: 'defer' });
  expect(await run(constraints, { ...request, retrieve })).toMatchObject({
    final_answer: '12 left',
    attempts: [{ method: 'retrieve' }],
  });
  expect(retrieve.mock.calls[0][0].constraints).toMatchObject([{ id: 'r', sources: ['stock'] }]);
  expect(await run(constraints, { candidate: '13 left', retrieve })).toMatchObject({ gate_decision: 'block' });
});

test('an unsupported claim gets evidence first, and is rewritten if that does not help', async () => {
  const constraints = [rule('r', { check: { kind: 'supported_claims' }, on_fail: 'retrieve' })];
  const result = await run(constraints, {
    candidate: '13 left',
    retrieve: () => [{ source_id: 's', text: '12 left' }],
    generate: replies('12 left'),
  });
  expect(result).toMatchObject({
    final_answer: '12 left',
    attempts: [{ method: 'retrieve' }, { method: 'regenerate' }],
  });
});

test('AIx follows the worked example, and a hard failure is never accepted', async () => {
  const constraints = [forbid('a', { layer: 'P' }), ...['b', 'c', 'd', 'taxi'].map((term) => forbid(term))];
  expect((await run(constraints)).aix).toMatchObject({
    components: { P: 1, C: 0.75 },
    base_score: 0.875,
    penalty: 0.25,
    score: 0.625,
    decision: 'defer',
    hard_blockers: ['taxi'],
  });
  const lenient = await run([], { policy: { ...policyOf(...constraints), aix: { beta: -1 } } });
  expect(lenient.aix).toMatchObject({ beta: 0, score: 0.84, decision: 'revise' });
  expect((await run([forbid('a'), rule('unchecked')])).aix).toMatchObject({
    base_score: 0.75,
    score: 0.5,
    decision: 'defer',
  });
});

test('an abort throws its reason and stops the generator', async () => {
  const controller = new AbortController();
  let given: AbortSignal;
  const generate = ({ signal }) => {
    given = signal;
    controller.abort(new Error('enough'));
    return never();
  };
  await expect(run([forbid('taxi')], { generate, signal: controller.signal })).rejects.toThrow('enough');
  expect(given.aborted).toBe(true);
});

test('whatever the hooks do, no final answer breaks a hard constraint', async () => {
  const text = fc
    .array(fc.constantFrom('Take a taxi.', 'Take the bus home.', 'Code k-7.', 'Swim.'), { maxLength: 4 })
    .map((parts) => parts.join(' '));
  const returns = (values) => values.map((value) => ({ value }));
  const script = (likely) =>
    fc.array(
      fc.oneof(
        { weight: 6, arbitrary: returns(likely) },
        returns(fc.anything()),
        fc.constantFrom('throw', 'reject', 'hang'),
      ),
      { minLength: 1, maxLength: 4 },
    );
  const play = (steps) => {
    let turn = 0;
    return () => {
      const step = steps[turn++ % steps.length];
      if (step === 'throw') throw new Error('broken');
      return step === 'reject' ? Promise.reject(null) : step === 'hang' ? never() : step.value;
    };
  };
  const seen = { released: 0, repaired: 0, held: 0 };
  const world = fc.record({
    candidate: fc.option(text, { nil: undefined }),
    on_fail: fc.constantFrom('revise', 'revise', 'retrieve', 'ask', 'defer', 'refuse'),
    writer: script(text),
    judge: script(fc.constantFrom('pass', 'fail')),
    verifier: script(fc.constantFrom(true, true, false, { status: 'needs_evidence' })),
    retriever: script(fc.constant([{ source_id: 's', text: 'A taxi is fine.' }])),
    reviewer: script(fc.constantFrom(true, true, false)),
  });
  await fc.assert(
    fc.asyncProperty(world, async ({ candidate, on_fail, ...scripts }) => {
      const [writer, judge, verifier, retrieve, reviewer] = [
        'writer',
        'judge',
        'verifier',
        'retriever',
        'reviewer',
      ].map((name) => play(scripts[name]));
      const [verified, approved] = [new Set(), new Set()];
      const noting = (hook, texts, isYes) => (input) => {
        const verdict = hook();
        if (isYes(verdict)) texts.add(input.candidate);
        return verdict;
      };
      const constraints = [
        forbid('taxi', { on_fail }),
        rule('code', { check: { kind: 'pattern', pattern: 'k-\\d', redact: true } }),
        rule('page', { on_fail }),
        rule('tone', { type: 'model_judge', hard: false }),
        rule('human', { type: 'human_review' }),
      ];
      const result = await run(constraints, {
        candidate,
        timeoutMs: 2,
        generate: ({ schema }) => (schema ? judge() : writer()),
        verifiers: {
          page: noting(
            verifier,
            verified,
            (verdict) => verdict === true || (Array.isArray(verdict) && verdict.length === 0),
          ),
        },
        review: noting(reviewer, approved, (verdict) => verdict === true),
        retrieve,
      });
      const answer = result.final_answer;
      seen[answer === null ? 'held' : answer === candidate ? 'released' : 'repaired']++;
      if (answer === null) return void expect(result.message).toMatch(/\w/);
      expect(answer).not.toMatch(/taxi|k-\d/);
      expect(verified.has(answer) && approved.has(answer)).toBe(true);
    }),
    { seed: 7, numRuns: 600 },
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(15);
});
