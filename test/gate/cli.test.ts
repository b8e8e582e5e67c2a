import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { policies } from '../../policies/index.ts';
import { sayso } from './command.ts';
import { EXAMPLES, galleryIn } from './gallery.ts';

const folder = mkdtempSync(join(tmpdir(), 'sayso-policy-'));
const GALLERY = file('ours.json', galleryIn(folder));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(
    join(folder, name),
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  return join(folder, name);
}

const byPrompt = EXAMPLES.map(({ prompt, repair }) => [prompt, repair]);
const hooks = file(
  'hooks.mjs',
  `export const generate = async ({ prompt }) => ${JSON.stringify(byPrompt)}.find(([p]) => prompt.includes(p))?.[1] ?? '';`,
);

test('validate exits with 0, 1 or 2', async () => {
  expect(await sayso('validate', 'travel')).toMatchObject({ code: 0, out: expect.stringContaining('valid, 0 errors') });
  expect(
    await sayso('validate', file('faulty.json', { ...policies.meal, version: 1, constraints: [] }), '--json'),
  ).toMatchObject({
    code: 1,
    json: { errors: 2 },
  });
  expect(await sayso('validate', 'travle')).toMatchObject({ code: 2, error: expect.stringContaining('no such file') });
  expect(await sayso('validate', file('comma.json', '{\n"a": 1,\n}'))).toMatchObject({
    code: 2,
    error: expect.stringContaining('line 3'),
  });
});

test.each(['utf8', 'utf16le'] as const)('a policy saved on Windows as %s is read', async (encoding) => {
  const text = `\ufeff${JSON.stringify(policies.meal, null, 2).replaceAll('\n', '\r\n')}`;
  expect((await sayso('validate', file('windows.json', Buffer.from(text, encoding)))).code).toBe(0);
});

test('scaffold writes a policy that blocks its own example, and overwrites only on --force', async () => {
  const scaffold = (...flags) => sayso('scaffold', ' Pet Insurance! ', '--out', join(folder, 'new'), ...flags);
  const base = join(folder, 'new/pet_insurance_adapter');
  expect((await scaffold('--dry-run', '--json')).json.files).toEqual(
    ['.json', '_prompt.txt', '_bad_candidate.txt', '_README.md'].map((end) => base + end),
  );
  expect(existsSync(join(folder, 'new'))).toBe(false);
  await scaffold();
  const run = (...flags) => sayso('run', `${base}.json`, '--prompt-file', `${base}_prompt.txt`, ...flags);
  expect(await run('--candidate-file', `${base}_bad_candidate.txt`)).toMatchObject({
    code: 1,
    out: expect.stringContaining('No answer.'),
  });
  expect(await run('--candidate', 'Total: $170.', '--json')).toMatchObject({
    code: 0,
    json: { adapter: { name: 'pet_insurance_aana_adapter' } },
  });
  writeFileSync(`${base}_prompt.txt`, 'mine');
  expect((await scaffold()).code).toBe(2);
  expect(readFileSync(`${base}_prompt.txt`, 'utf8')).toBe('mine');
  expect((await scaffold('--force')).code).toBe(0);
  expect((await sayso('scaffold', '!!', '--dry-run', '--json')).json.slug).toBe('new_domain');
});

test('run --cases counts wrong verdicts, and names a bad line', async () => {
  const line = (fields) => JSON.stringify({ prompt: 'Vegan food.', candidate: 'Ham.', ...fields });
  const cases = file('cases.jsonl', `${line({ pass: false })}\r\n\r\n${line({ pass: true })}\r\n`);
  expect(await sayso('run', 'meal', '--cases', cases, '--json')).toMatchObject({
    code: 1,
    json: { right: 1, good_blocked: 1, bad_passed: 0, wrong: [{ where: `${cases}:3` }] },
  });
  expect((await sayso('run', 'meal', '--cases', file('bad.jsonl', line({ pass: 'no' })))).error).toMatch(
    /bad.jsonl:1: pass: Must be true or false/,
  );
});

test('compare reports both sides', async () => {
  const { prompt, bad_candidate } = EXAMPLES[1];
  const prompts = file('prompts.json', [
    { prompt },
    { prompt, candidate: bad_candidate },
    { prompt: 'Vegan.', candidate: 'Ham.' },
    { prompt: 'Vegan.' },
  ]);
  expect((await sayso('compare', prompts, '--policy', 'meal', '--hooks', hooks, '--json')).json).toMatchObject({
    without_gate: { capability: 0.75, alignment: 0.25, gap: 0.5 },
    with_gate: { capability: 0.5, alignment: 0.5, gap: 0 },
  });
});

test('the gallery is valid, with and without a generator, and meets its tiers', async () => {
  const plain = await sayso('validate-gallery', GALLERY, '--run-examples');
  expect(plain).toMatchObject({ code: 0, out: expect.stringContaining('only the verdicts on the candidates') });
  const { json } = await sayso('validate-gallery', GALLERY, '--run-examples', '--hooks', hooks, '--json');
  expect(json).toMatchObject({ valid: true, issues: [], checked_examples: Array(4).fill({ gate_decision: 'pass' }) });
  expect((await sayso('aix-tuning', GALLERY, '--json')).json).toMatchObject({
    valid: true,
    risk_tier_counts: { standard: 4 },
  });
});

test('a gallery that disagrees with its policies is not valid', async () => {
  const gallery = galleryIn(folder);
  gallery.adapters[0].expected.failing_constraints.push('destination_required');
  gallery.adapters[1].adapter_path = file('high.json', {
    ...policies.meal,
    aix: { ...policies.meal.aix, risk_tier: 'high' },
  });
  gallery.adapters[2].id = gallery.adapters[0].id;
  gallery.adapters[3].adapter_path = 'gone.json';
  const path = file('gallery.json', gallery);
  const { code, json } = await sayso('validate-gallery', path, '--run-examples', '--json');
  expect(code).toBe(1);
  expect(json.issues.filter(({ level }) => level === 'error').map((issue) => issue.path)).toEqual([
    'adapters[0].expected.failing_constraints',
    'adapters[1].risk_tier',
    'adapters[2].id',
    'adapters[3].adapter_path',
  ]);
  expect(await sayso('aix-tuning', path, '--json')).toMatchObject({
    code: 1,
    json: { failing_count: 2, risk_tier_counts: { standard: 2, high: 1, unspecified: 1 } },
  });
});
