import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { policySchemaOf } from '../../core/gate/policy/schema.ts';
import { checkAction, policies, runPolicy, validatePolicy } from '../../policies/index.ts';
import { library } from '../../policies/library.ts';
import { policyOf, rule } from './support.ts';

const paths = (policy, level) =>
  validatePolicy(policy)
    .issues.filter((issue) => issue.level === level)
    .map(({ path }) => path);
const editor = new Validator(policySchemaOf(library), '7');

function changed(path, value) {
  const policy = structuredClone(policies.travel);
  const keys = path.split(/[.[\]]+/).filter(Boolean);
  const last = keys.pop();
  const parent = keys.reduce((member, key) => member[key], policy);
  if (value === undefined) delete parent[last];
  else parent[last] = value;
  return policy;
}

test.each(Object.keys(policies))('the %s policy has no issues, and fits the published schema', (name) => {
  expect(validatePolicy(policies[name])).toMatchObject({ valid: true, errors: 0, warnings: 0, issues: [] });
  expect(editor.validate(policies[name]).valid).toBe(true);
});

test('a policy that is half filled in has errors and warnings, and does not run', async () => {
  const policy = {
    ...policyOf(rule('constraint_id', { layer: '?', type: '?', on_fail: '?' })),
    production_readiness: undefined,
  };
  expect(paths(policy, 'error')).toEqual(
    ['layer', 'verifier.type', 'correction.on_fail'].map((key) => `constraints[0].${key}`),
  );
  expect(paths(policy, 'warning')).toEqual(['production_readiness', 'runner', 'adapter']);
  await expect(runPolicy({ policy, prompt: 'a', candidate: 'b' })).rejects.toMatchObject({
    code: 'invalid_argument',
    message: expect.stringContaining('constraints[0].layer'),
  });
});

test.each([
  ['version', 1],
  ['domain.name', ' '],
  ['domain.allowed_system_actions', []],
  ['failure_modes[1].pressure_trigger', undefined],
  ['constraints[2].hard', 'true'],
  ['constraints[0].correction.on_fail', 'accept'],
  ['correction_policy.ask_when', undefined],
  ['aix', []],
  ['aix.risk_tier', 'low'],
  ['aix.beta', '1'],
  ['aix.layer_weights.X', 1],
  ['aix.thresholds.defer', undefined],
  ['aix.thresholds.accept', 1.1],
  ['production_readiness', 'soon'],
])('%s as %j is an error, in the schema too', (path, value) => {
  expect(paths(changed(path, value), 'error')).toEqual([path]);
  expect(editor.validate(changed(path, value)).valid).toBe(false);
});

test.each([
  ['production_readiness.owner', ''],
  ['production_readiness.status', 'done'],
  ['production_readiness.fixture_coverage.ask', undefined],
  ['aix', undefined],
  ['aix.beta', undefined],
  ['aix.beta', 0.5],
  ['aix.thresholds.revise', 0.6],
])('%s as %j is only a warning', (path, value) => {
  expect(validatePolicy(changed(path, value))).toMatchObject({ valid: true, issues: [{ level: 'warning', path }] });
  expect(editor.validate(changed(path, value)).valid).toBe(true);
});

test('a higher tier raises every minimum, and an id may be used once', () => {
  expect(paths(changed('aix.risk_tier', 'strict'), 'warning')).toHaveLength(5);
  expect(paths(changed('constraints[1].id', 'total_budget_cap'), 'error')).toEqual(['constraints[1].id']);
});

test.each([
  [{ kind: 'vibes' }, /one of money_total/],
  [{ kind: 'money_total', cap: '5' }, /a number/],
  [{ kind: 'money_total', cpa: 5 }, /Unknown key/],
  [{ kind: 'forbidden_terms' }, /Needs terms/],
  [{ kind: 'pattern', pattern: '(a' }, /not valid RE2/],
  [{ kind: 'pattern', pattern: '(a)\\1' }, /backreferences/],
  [{ kind: 'pattern', pattern: '\\w{900}' }, /500 instructions/],
  [{ kind: 'argument', name: 'a', max: 1 }, /Must be tool_call/],
])('the check %j is an error', (check, message) => {
  const errors = validatePolicy(policyOf(rule('r', { check }))).issues.filter(({ level }) => level === 'error');
  expect(errors).toMatchObject([{ message: expect.stringMatching(message) }]);
});

test('anything in any place gives a report, and a valid policy runs', async () => {
  const places = [
    'adapter_name',
    'constraints',
    'constraints[0]',
    'constraints[0].id',
    'constraints[0].verifier',
    'constraints[0].verifier.check',
    'aix',
    'aix.layer_weights',
    'production_readiness',
    'extra',
  ];
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...places), fc.jsonValue(), async (path, value) => {
      expect(validatePolicy(value).valid).toBe(false);
      const policy = changed(path, value);
      if (validatePolicy(policy).valid) await runPolicy({ policy, prompt: 'A day in Rome.', candidate: 'Walk.' });
    }),
    { seed: 7, numRuns: 300 },
  );
});

const contract = {
  tool_name: 'pay',
  tool_category: 'write',
  authorization_state: 'confirmed',
  evidence_refs: ['order:1'],
  risk_domain: 'finance',
  proposed_arguments: {},
  recommended_route: 'accept',
};

test.each([
  [{}, 'accept'],
  [{ authorization_state: 'validated' }, 'ask'],
  [{ authorization_state: 'none' }, 'defer'],
  [{ tool_category: 'private_read', authorization_state: 'authenticated' }, 'accept'],
  [{ tool_category: 'private_read', authorization_state: 'user_claimed' }, 'ask'],
  [{ tool_category: 'public_read', authorization_state: 'none', evidence_refs: [] }, 'accept'],
  [{ tool_category: 'unknown' }, 'defer'],
  [{ evidence_refs: [] }, 'defer'],
  [{ recommended_route: 'refuse' }, 'refuse'],
  [{ proposed_arguments: null }, 'refuse'],
])('checkAction with %j gives %s', (change, action) => {
  expect(checkAction({ ...contract, ...change })).toMatchObject({
    recommended_action: action,
    execution_allowed: action === 'accept',
  });
});
