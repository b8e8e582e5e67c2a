// The samples of the released docs, unchanged, on this build.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformWithOxc } from 'vite';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { built, ROOT } from '../support/build.ts';
import { startRealModel } from '../support/real-model.ts';
import { say } from './main-job.ts';
import { modulesOf, samplesOf } from './samples.ts';
import { CHECKS, typeErrors } from './type-check.ts';

const read = (path: string) => readFileSync(join(ROOT, 'test/fixtures', path), 'utf8');
const pages = read('release-0.1/programs.md')
  .split(/^## /m)
  .slice(1)
  .map((text) => ({ name: text.slice(0, text.indexOf('\n')), text }));
const samplesIn = (page: string) => samplesOf(pages.find(({ name }) => name === page).text);

/** Only their types are checked: they need the language model, a server of the reader's own, React or Vite. */
const NOT_RUN = /host\.generate\(\{|sayso\/node|sayso\/vite|sha256|git\.example|useEffect|'\/embed'|waitForChange/;

const imports = {
  sayso: '/sayso/sayso.js',
  'sayso/elements': '/sayso/sayso.js',
  'sayso/gate': '/sayso/gate.js',
  'sayso/apps': '/sayso/apps.js',
  zod: '/modules/zod/index.js',
  valibot: '/modules/valibot/dist/index.mjs',
  '@valibot/to-json-schema': '/modules/@valibot/to-json-schema/dist/index.mjs',
};

await built({ types: true });
const real = await startRealModel({
  '/modules/': join(ROOT, 'node_modules'),
  '/docs/page.html': `<!doctype html><html lang="en"><meta charset="utf-8"><title>Docs</title>
    <script type="importmap">${JSON.stringify({ imports })}</script><sayso-agent></sayso-agent>`,
  '/docs/gitea/extension.json': read('apps/bundle/extension.json'),
  '/poster.svg': read('apps/poster.svg'),
});
afterAll(() => real.close());

/** What the samples take as given. Hosts get the local hub. */
const GIVEN = `(async () => {
  const { Host } = await import('sayso');
  const open = Host.open.bind(Host);
  Host.open = (options) => open({ hub: '${real.hubUrl}', ...options });
  const host = await Host.open({ namespace: crypto.randomUUID() });
  const listTools = async () => ({ tools: [{ name: 'list_issues', annotations: { readOnlyHint: true } }, { name: 'broken', inputSchema: { type: 'text' } }] });
  Object.assign(globalThis, {
    Host,
    host,
    agent: await host.agent(),
    assistant: document.querySelector('sayso-agent'),
    signal: new AbortController().signal,
    token: 'unused',
    file: new File([await (await fetch('/poster.svg')).blob()], 'poster.svg'),
    client: { listTools, callTool: async () => ({ content: [{ type: 'text', text: 'None open.' }] }) },
    said: [],
    confirm: () => true,
  });
  console.log = console.warn = (...parts) => said.push(parts.join(' '));
})()`;

/** Runs a page's samples in order, in one tab. `evaluate` reads what they declared. */
async function run(name: string, before = '') {
  const page = await real.browser.newPage();
  onTestFinished(() => page.close());
  await page.goto(`${real.site}/docs/page.html`);
  await page.evaluate(GIVEN);
  await page.evaluate(before);
  const samples = samplesIn(name)
    .filter(({ language, code }) => language in CHECKS && !NOT_RUN.test(code))
    .map((sample) => ({ ...sample, code: sample.code.replace(/^declare const \w+: (?:\{[\s\S]*?^\}|\w+);/gm, '') }));
  for (const [file, source] of modulesOf(name, samples)) {
    const { code } = await transformWithOxc(source, file);
    real.server.routes[`/docs/${file}`] = (_, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(code);
    await page.evaluate(`import('/docs/${file}').then((module) => void Object.assign(globalThis, module))`);
  }
  return { page, said: await page.evaluate('said'), evaluate: (expression: string) => page.evaluate(expression) };
}

test.each(Object.keys(CHECKS))('every %s sample passes the type checker', (language) => {
  expect(typeErrors(pages, language)).toEqual([]);
});

test.each([
  ['README', 'Set a timer for 18 minutes.', /^Done/],
  ['elements', 'Rename the page to Holiday plans', /^Done/],
])('%s: the element proposes "%s", and runs it on approval', async (name, request, reply) => {
  const { page } = await run(name);
  expect(await say(page, request)).toBeUndefined();
  await page.locator('[part=approve]:visible').click();
  expect(await page.locator('[part=reply]').textContent()).toMatch(reply);
  expect(await page.title()).toBe(name === 'elements' ? 'Holiday plans' : 'Docs');
});

test.each(['agent', 'api'])('%s: the loop sets a timer', async (name) => {
  // The page's second sample goes on with an agent that its first has closed.
  const { said, evaluate } = await run(name, name === 'api' ? 'Host.prototype.close = async () => {}' : '');
  expect(said).toEqual([expect.stringMatching(/^Done/)]);
  expect(await evaluate('$outcome.calls')).toMatchObject([{ tool: 'set_timer', arguments: { minutes: 18 } }]);
});

test('tools: a note is deleted by its label', async () => {
  const { evaluate } = await run('tools');
  const deleting = `agent.run('Delete the milk note').then(({ proposal }) => agent.confirm(proposal, true))`;
  expect(await evaluate(deleting)).toMatchObject({ text: 'Deleted "Buy milk".' });
});

test('applications: a drawing is edited by words and by an operation', async () => {
  const { evaluate } = await run('applications');
  expect(await evaluate('$outcome.proposal.arguments')).toMatchObject({ color: 'red' });
  expect(await evaluate('$edited.text()')).toContain('#ff0000');
  expect(await evaluate('$drawing.save().then((blob) => blob.text())')).toContain('rx="8"');
});

test('applications-onboarding: a bundle becomes tools', async () => {
  const { evaluate } = await run('applications-onboarding');
  const { proposal } = await evaluate(`agent.run('Create a repository called notes')`);
  expect(proposal).toMatchObject({ tool: expect.stringMatching(/^gitea_create/), arguments: { name: 'notes' } });
});

test('memory-primitives: the program prints what its page says', async () => {
  const printed = samplesIn('memory-primitives').find(({ language }) => !(language in CHECKS));
  expect((await run('memory-primitives')).said).toEqual(printed.code.trim().split('\n'));
});

test.each([
  ['memory', 'said', ['I parked on level 3, row F']],
  ['memory-sttp', '[$success, $valid, $diagnostics]', [true, true, []]],
  ['memory-element', '$memories.updateComplete.then(() => $memories.shadowRoot.childElementCount > 0)', true],
  ['models', 'host.models.status().then(({ stored }) => stored)', true],
  ['hosting', '$host.info.isolated', true],
  ['policies-reference', '[$recommended_action, $execution_allowed]', ['ask', false]],
  [
    'webmcp',
    `agent.propose('tracker.list_issues', {}).then(({ calls }) => [calls[0].result, $skipped.length])`,
    ['None open.', 1],
  ],
])('%s: %s', async (name, expression, expected) => {
  expect(await (await run(name)).evaluate(expression)).toEqual(expected);
});

test('policies: a taxi is held back, and a rewrite is shown', async () => {
  const rewrite = 'Tram to Belém: €3. Lunch: €20. Total: €23.';
  const generate = `void (host.generate = async ({ schema }) => (schema ? '{"verdict": "pass"}' : '${rewrite}'))`;
  expect((await run('policies', generate)).said).toEqual([rewrite]);
});
