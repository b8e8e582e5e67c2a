import { describe, expect, test } from 'vitest';
import { agentParticipant, deterministic } from '../../cli/app/bench/participants.ts';
import { element, observation } from '../../web/apps/protocol.ts';
import { evaluate } from '../../web/apps/tasks/evaluate.ts';
import { readTask } from '../../web/apps/tasks/task.ts';

const state = observation('Test', 'file_parse', {
  summary: '',
  state: { current_view: 'home' },
  elements: [
    element({
      id: 'a',
      type: 'rect',
      label: 'Big box',
      value: { x: '10', open: false, tags: ['bug', 'ui'] },
      metadata: { parent: 'p' },
    }),
    element({ id: 'label:7', type: 'label', value: { name: 'bug' } }),
    element({ id: 'connector:c', type: 'connector', value: { source: 'a', label: 'go' } }),
    element({ id: 'calc::A1', type: 'cell', value: '500' }),
  ],
});
const YES = { element_exists: 'a' };
const NO = { element_exists: 'z' };
const score = (task) => evaluate(readTask({ id: 't', ...task }), state);
const field = (key, expected, id = 'a') => ({ id, key, expected });

describe('rules', () => {
  test.each([
    ['element_exists', 'a', 'label:1'],
    ['element_not_exists', 'label:1', 'a'],
    ['element_value', field('x', 10.0009), field('x', 10.002)],
    ['element_value', field('x', '10'), field('x', '10.0')],
    ['element_value', field('open', false), field('open', 0)],
    ['element_value', field('tags', ['bug', 'ui']), field('tags', ['ui', 'bug'])],
    ['element_value', field(null, { x: 10 }), field(null, { x: 10, y: 0 })],
    ['element_value', field('name', 'bug', 'label:1'), field('name', 'bug', 'issue:1')],
    ['element_contains', field('tags', 'bug'), field('absent', '')],
    ['element_metadata_value', field('parent', 'p'), field('x', '10')],
    ['any_element_value', { key: 'name', expected: 'bug' }, { type: 'rect', key: 'name', expected: 'bug' }],
    ['any_element_contains', { type: 'cell', key: null, expected: '50' }, { type: 'cell', key: null, expected: '51' }],
    ['any_element_matches', { label_contains: 'box', metadata: { parent: 'p' } }, { label: 'box' }],
    ['no_element_matches', { id: 'a', type: 'label' }, { id_prefix: 'label:' }],
    ['count_elements_matching', { type: 'issue', expected: 0 }, { type: 'rect', expected: 2 }],
    ['count_equals', 4, 3],
    ['count_at_least', 4, 5],
    ['app_view', 'home', 'away'],
    ['app_rule', { app: 'calc', rule: { element_exists: 'A1' } }, { app: 'calc', rule: YES }],
  ])('%s passes %j and fails %j', (name, passing, failing) => {
    expect([passing, failing].map((argument) => score({ validation: { [name]: argument } }).score)).toEqual([1, 0]);
  });

  test('an unknown rule fails and is named', () => {
    expect(score({ validation: { conditions: [YES, { image_size: 1 }] } })).toMatchObject({
      success: false,
      score: 0,
      unsupported_rules: ['image_size'],
    });
  });
});

describe('paths', () => {
  const path = (path_id, ...checkpoints) => ({ path_id, checkpoints });
  const partial = path('partial', { rule: YES, weight: 9 }, { rule: NO, weight: 1 });
  const lenient = path('lenient', { rule: YES, weight: 1 }, { rule: NO, weight: 3, required: false }, { rule: YES });
  const whole = { path_id: 'whole', exclusive_group: 'other', conditions: [YES, YES] };

  test('a complete path beats a higher score, then score and order decide', () => {
    expect(score({ evaluator: { paths: [partial] } })).toMatchObject({ success: false, score: 0.9 });
    expect(score({ evaluator: { paths: [partial, lenient] } })).toMatchObject({
      success: true,
      score: 0.25,
      matched_path_id: 'lenient',
    });
    expect(score({ evaluator: { paths: [lenient, whole, { ...whole, path_id: 'later' }] } }).matched_path_id).toBe(
      'whole',
    );
    expect(
      score({ evaluator: { selection: 'first_complete', paths: [partial, lenient, whole] } }).matched_path_id,
    ).toBe('lenient');
    expect(score({ evaluator: { paths: [path('even', { rule: YES }, { rule: NO, weight: 0 })] } }).score).toBe(0.5);
  });

  test('a checkpoint that must be visible fails when it is unlisted or reads a hidden value', () => {
    const passes = (key, expected, checkpoint_visibility) =>
      score({
        gui_expectations: { checkpoint_visibility },
        evaluator: {
          paths: [
            path('p', {
              id: 'c',
              gui_visible_required: true,
              rule: { element_value: field(key, expected, 'connector:c') },
            }),
          ],
        },
      }).success;
    expect([passes('label', 'go', { c: 'x' }), passes('label', 'go', {}), passes('source', 'a', { c: 'x' })]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test.each([{}, { validation: {} }, { validation: { conditions: [] } }, { evaluator: { paths: [path('p')] } }])(
    '%j is a load error',
    (task) => {
      expect(() => score(task)).toThrow(/checks nothing|empty check/);
    },
  );

  test('_asil overrides the top level', () => {
    expect(score({ validation: NO, _asil: { validation: YES } }).success).toBe(true);
  });
});

describe('participants', () => {
  const application = { id: 'app', operations: [] };

  test('replay fills the context, records a failed step and goes on', async () => {
    const targets = [];
    const execute = async ({ target }) => (targets.push(target) === 1 ? Promise.reject(new Error('No.')) : state);
    const actions = [{ target: '{{name}}' }, { target: '{{unknown}}' }, { action_type: 'done' }, { target: 'never' }];
    const { trajectory } = await deterministic({ actions }, { execute, context: async () => ({ name: 'a"b' }) });
    expect(targets).toEqual(['a"b', '{{unknown}}']);
    expect(trajectory).toMatchObject([
      { step_num: 1, success: false, error: 'No.' },
      { step_num: 2, success: true },
    ]);
  });

  test('an agent is stopped after five steps that change nothing', async () => {
    const calls = [];
    const propose = async () => ({ kind: 'action_proposal', calls });
    const confirm = () => calls.push({ tool: 'again', arguments: {} }) && propose();
    const agent = { registerTool() {}, close() {}, run: propose, confirm };
    const attempt = await agentParticipant(async () => agent)(
      { instruction: 'Go' },
      { application, observe: async () => state },
    );
    expect([attempt.deadlocked, attempt.trajectory.length]).toEqual([true, 5]);
  });
});
