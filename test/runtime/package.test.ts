import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { publint } from 'publint';
import { build, createServer } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { filesIn } from '../../node/runtime-files.ts';
import { launch } from '../support/browser.ts';
import { built, ROOT } from '../support/build.ts';
import { serve } from '../support/server.ts';

/** A project outside the checkout, with the packed package and its declared dependencies and nothing else. */
const project = mkdtempSync(join(tmpdir(), 'sayso-project-'));
const installed = join(project, 'node_modules/sayso');
let dist: string;
let tarball: string;

function link(name: string) {
  mkdirSync(join(project, 'node_modules', name, '..'), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules', name), join(project, 'node_modules', name), 'junction');
}

function write(files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
}

function node(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: project,
    encoding: 'utf8',
    timeout: 50_000,
  });
  return { status, output: `${stdout}${stderr}`.trim() };
}

const evaluate = (code: string) => node('--input-type=module', '--eval', code);
const sayso = (...args: string[]) => node(join(installed, 'dist/node/cli.js'), ...args);

beforeAll(async () => {
  dist = await built({ types: true });
  const packed = execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', project], {
    cwd: ROOT,
  });
  tarball = join(project, String(packed).trim().split('\n').at(-1));
  mkdirSync(installed, { recursive: true });
  execFileSync('tar', ['-xzf', tarball, '-C', installed, '--strip-components=1']);
  Object.keys(JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8')).dependencies).forEach(link);
  write({ 'package.json': '{ "type": "module" }' });
});
afterAll(() => rmSync(project, { recursive: true }));

test('the script is at most 45 kB gzipped, and no file is over 25 MB or native', () => {
  expect(gzipSync(readFileSync(join(dist, 'sayso.js'))).length).toBeLessThanOrEqual(45_000);
  expect(filesIn(dist).filter((file) => statSync(join(dist, file)).size > 25_000_000)).toEqual([]);
  expect(filesIn(installed).filter((file) => /\.(node|so|dll|dylib)$/.test(file))).toEqual([]);
  expect(
    filesIn(dist).filter((file) => !file.endsWith('.wasm') && readFileSync(join(dist, file)).includes(ROOT)),
  ).toEqual([]);
});

test('publint and attw find nothing', async () => {
  expect((await publint({ pkgDir: installed, pack: false, level: 'suggestion' })).messages).toEqual([]);
  const attw = join(ROOT, 'node_modules/@arethetypeswrong/cli/dist/index.js');
  const { status, output } = node(attw, tarball, '--profile', 'esm-only', '--no-definitely-typed');
  expect(status, output).toBe(0);
});

test('the manifest describes each element', () => {
  const [{ declarations }] = JSON.parse(readFileSync(join(installed, 'dist/custom-elements.json'), 'utf8')).modules;
  const byTag = Object.fromEntries(declarations.map((element) => [element.tagName, element]));
  expect(Object.keys(byTag).sort()).toEqual(['sayso-agent', 'sayso-confirm', 'sayso-memory']);
  const listed = ['attributes', 'events', 'members', 'cssParts'].flatMap((kind) => byTag['sayso-agent'][kind]);
  const names = listed.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['max-steps', 'sayso-outcome', 'registerTool', 'composer']));
  expect(names.filter((name) => name.startsWith('#'))).toEqual([]);
});

test('every entry can be imported on a server, and their errors are one class', () => {
  const code = `
    const entries = ['', '/elements', '/gate', '/apps', '/vite', '/node'].map((entry) => import('sayso' + entry));
    const [page, , , , , node] = await Promise.all(entries);
    const error = await page.Host.open().catch((error) => error);
    console.log(error instanceof node.SaysoError, new Error() instanceof node.SaysoError, error.message);`;
  expect(evaluate(code)).toEqual({ status: 0, output: expect.stringMatching(/^true false .*'sayso\/node'\.$/) });
});

test('the Node host reads the reader from the package', () => {
  const code = `
    import { Host } from 'sayso/node';
    const host = await Host.open({ folder: 'models' });
    await host.models.load();
    console.log(host.info.backend, (await host.models.status()).stored);`;
  expect(evaluate(code)).toEqual({ status: 0, output: 'wasm true' });
});

test('in Node, the gate examines an answer with the weights in the package', () => {
  const code = `
    import { policies, runPolicy } from 'sayso/gate';
    const { gate_decision, tool_report } = await runPolicy({ policy: policies.support, prompt: 'Greet Ola.', candidate: 'Hi Ola.' });
    console.log(gate_decision, tool_report.checks.some(({ name }) => name === 'examiner'));`;
  expect(evaluate(code)).toEqual({ status: 0, output: 'pass true' });
});

test('the Node host runs from the package, and an idle one lets the process end', () => {
  const code = `
    import { Host } from 'sayso/node';
    const agent = await (await Host.open({ folder: 'models' })).agent();
    await agent.registerTool({ name: 'a', description: 'A.', effect: 'state_changing', parameters: {}, handler: () => 7 });
    console.log((await agent.confirm((await agent.propose('a', {})).proposal, true)).calls[0].result);`;
  expect(evaluate(code)).toEqual({ status: 0, output: '7' });
});

test('handlers take their types from Zod and Valibot', () => {
  ['zod', 'valibot', '@valibot/to-json-schema'].forEach(link);
  write({
    'typed.ts': `
      import { toStandardJsonSchema } from '@valibot/to-json-schema';
      import { Host, SaysoError } from 'sayso';
      import 'sayso/apps';
      import 'sayso/elements';
      import 'sayso/gate';
      import 'sayso/node';
      import * as v from 'valibot';
      import { z } from 'zod';
      const agent = await (await Host.open()).agent();
      const tool = { name: 'set_timer', description: 'Start a timer.' };
      await agent.registerTool({
        ...tool,
        parameters: z.object({ minutes: z.number() }),
        handler: ({ minutes }) => ({ seconds: minutes * 60 }),
        // @ts-expect-error: the result's type is known too
        reply: ({ seconds }) => seconds.toUpperCase(),
      });
      await document.querySelector('sayso-agent')?.registerTool({
        ...tool,
        parameters: toStandardJsonSchema(v.object({ minutes: v.number() })),
        // @ts-expect-error: there is no such parameter
        preview: ({ hours }) => ({ summary: hours }),
        handler: ({ minutes }) => minutes.toFixed(),
      });
      export const codeOf = (error: unknown) => error instanceof SaysoError && error.code;`,
  });
  const options = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'esnext', '--pretty', 'false'];
  expect(node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, 'typed.ts')).toEqual({
    status: 0,
    output: '',
  });
});

test('defineTool keeps types in a list, and the React and AI SDK entries have theirs', () => {
  ['react', 'react-dom', '@types/react', 'ai'].forEach(link);
  write({
    'app.tsx': `
      import { tool } from 'ai';
      import { type Agent, defineTool, type Tool } from 'sayso';
      import { registerAiTools } from 'sayso/ai-sdk';
      import { SaysoProvider, useTool } from 'sayso/react';
      import { z } from 'zod';
      declare const agent: Agent;
      const about = { name: 'a', description: 'A.' };
      const tools = [
        defineTool({ ...about, parameters: z.object({ n: z.number() }), handler: ({ n }) => n, reply: (n) => n.toFixed() }),
        // @ts-expect-error: it is a string
        defineTool({ ...about, parameters: z.object({ s: z.string() }), handler: ({ s }) => [s, s.toFixed()] }),
      ];
      for (const each of tools) await agent.registerTool(each);
      export const plain: Tool[] = tools;
      const theirs = { find: tool({ inputSchema: z.object({ q: z.string() }), execute: ({ q }) => q }) };
      await registerAiTools(agent, theirs, { reads: ['find'] });
      // @ts-expect-error: there is no such tool
      await registerAiTools(agent, theirs, { reads: ['lose'] });
      export function App() {
        useTool({ ...about, parameters: z.object({ n: z.number() }), handler: ({ n }) => [n], render: ([n]) => <b>{n.toFixed()}</b> });
        // @ts-expect-error: there is no such mode
        const wrong = <sayso-agent mode="sidebar" />;
        return <SaysoProvider mode="palette" maxSteps={3}>
          <sayso-agent forms mode="launcher" time-zone="UTC" onsayso-outcome={({ detail }) => detail.calls} />
          <sayso-memory namespace="a" /><form toolname="a" toolautosubmit="" />{wrong}
        </SaysoProvider>;
      }`,
  });
  const options = ['--strict', '--noEmit', '--skipLibCheck', '--jsx', 'react-jsx', '--module', 'nodenext'];
  expect(node(join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, 'app.tsx')).toEqual({ status: 0, output: '' });
  expect(readFileSync(join(installed, 'dist/react.js'), 'utf8')).toMatch(/^['"]use client['"]/);
  const onServer = `
    import { createElement } from 'react';
    import { renderToString } from 'react-dom/server';
    import { Assistant, SaysoProvider } from 'sayso/react';
    import 'sayso/ai-sdk';
    console.log(renderToString(createElement(SaysoProvider, {}, createElement(Assistant))));`;
  expect(evaluate(onServer)).toEqual({ status: 0, output: '<div></div>' });
});

describe('sayso runtime', () => {
  test("replaces an earlier copy, and leaves the user's files", () => {
    const folder = join(project, 'copy');
    expect(sayso('runtime', 'copy').status).toBe(0);
    const frame = readFileSync(join(folder, 'frame.html'), 'utf8');
    const earlier = frame.replace('"small":[', '"small":["assets/old.js","../mine.txt",');
    write({ 'copy/frame.html': earlier, 'copy/assets/old.js': '', 'copy/mine.txt': '', 'mine.txt': '' });
    expect(sayso('runtime', 'copy').status).toBe(0);
    expect(filesIn(folder)).toEqual([...filesIn(join(dist, 'runtime')), 'mine.txt'].sort());
    expect(existsSync(join(project, 'mine.txt'))).toBe(true);
  });

  test('refuses a folder that holds an app', () => {
    mkdirSync(join(project, 'app'));
    write({ 'app/service-worker.js': 'mine' });
    expect(sayso('runtime', 'app')).toEqual({ status: 1, output: expect.stringContaining('a folder of its own') });
    expect(filesIn(join(project, 'app'))).toEqual(['service-worker.js']);
    // As an unset variable in a script gives.
    expect(sayso('runtime', '')).toEqual({ status: 1, output: expect.stringContaining('a folder of its own') });
    expect(sayso('runtime', 'package.json').output).toContain('cannot be used as a folder');
  });

  test('finishes a copy that was cut short', () => {
    sayso('runtime', 'cut');
    rmSync(join(project, 'cut/frame.html'));
    expect(sayso('runtime', 'cut').status).toBe(0);
    expect(filesIn(join(project, 'cut'))).toEqual(filesIn(join(dist, 'runtime')));
  });
});

test('with the Vite plugin a host opens with no options, in dev and built, under a sub-path', async () => {
  write({
    'index.html': '<script type="module" src="/main.js"></script>',
    'main.js': `import { Host } from 'sayso'; globalThis.opening = Host.open().then((host) => host.models.load().then(() => host.info));`,
  });
  const { default: plugin } = await import(/* @vite-ignore */ pathToFileURL(join(installed, 'dist/node/vite.js')).href);
  const config = { root: project, configFile: false, base: '/shop/', logLevel: 'error', plugins: [plugin()] };
  await build(config);
  const production = await serve({ '/shop/': join(project, 'dist') });
  const dev = await (await createServer({ ...config, server: { host: '127.0.0.1', port: 0 } })).listen();
  const browser = await launch();
  try {
    for (const url of [`${production.origin}/shop/`, dev.resolvedUrls.local[0]]) {
      const page = await browser.newPage();
      await page.goto(url);
      expect(await page.evaluate(() => opening)).toMatchObject({ isolated: true, backend: 'wasm' });
    }
  } finally {
    await Promise.all([browser.close(), production.close(), dev.close()]);
  }
});
