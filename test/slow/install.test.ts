// `npm run test:install`. It installs from the registry, and the git URL gives the last commit, not the working tree.
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { assistantPage, setTimer, TOOLS } from '../runtime/main-job.ts';
import { ROOT } from '../support/build.ts';
import { startRealModel } from '../support/real-model.ts';
import { pack, run, whileServing } from './newcomer.ts';

const HUB = 'http://hub.localhost';
const REACT_APP = {
  'package.json': '{ "private": true, "type": "module" }',
  'tools.js': TOOLS,
  'vite.config.js': `
    import react from '@vitejs/plugin-react';
    import sayso from 'sayso/vite';
    export default { plugins: [react(), sayso()] };`,
  'index.html': '<!doctype html><div id="root"></div><script type="module" src="/main.jsx"></script>',
  'app.js': `
    import { createElement, useEffect, useRef } from 'react';
    import 'sayso/elements';
    import { tools } from './tools.js';
    export function App() {
      const assistant = useRef();
      useEffect(() => {
        const mounted = new AbortController();
        for (const tool of tools) assistant.current.registerTool(tool, { signal: mounted.signal });
        return () => mounted.abort();
      }, []);
      return createElement('sayso-agent', { ref: assistant, hub: '${HUB}' });
    }`,
  'main.jsx': `
    import { StrictMode } from 'react';
    import { createRoot } from 'react-dom/client';
    import { App } from './app.js';
    createRoot(document.getElementById('root')).render(<StrictMode><App /></StrictMode>);`,
};

async function setTimerAt(path: string, routes: object, hosts = {}) {
  const real = await startRealModel(routes, { hosts });
  try {
    const page = await real.browser.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    await page.goto(real.site + path, { timeout: 120_000 });
    await setTimer(page);
    expect(faults).toEqual([]);
  } finally {
    await real.close();
  }
}

describe.each([
  ['npm pack', pack],
  ['a git URL', async () => `git+${pathToFileURL(ROOT).href}`],
])('installed from %s', (_, locate) => {
  let project: string;
  const vite = 'node_modules/vite/bin/vite.js';
  const evaluate = (code: string) => run(project, process.execPath, '--input-type=module', '--eval', code);

  beforeAll(async () => {
    project = mkdtempSync(join(tmpdir(), 'sayso-install-'));
    for (const [name, text] of Object.entries(REACT_APP)) writeFileSync(join(project, name), text);
    const others = ['react@19', 'react-dom@19', 'vite@8', '@vitejs/plugin-react@6'];
    await run(project, 'npm', 'install', '--no-audit', '--no-fund', await locate(project), ...others);
  });
  afterAll(() => rmSync(project, { recursive: true }));

  test('it brings no native module, and renders on a server', async () => {
    const packages = readdirSync(join(project, 'node_modules'));
    expect(packages.filter((name) => /onnx|sharp|huggingface|playwright/.test(name))).toEqual([]);
    const html = await evaluate(`
      import { createElement } from 'react';
      import { renderToString } from 'react-dom/server';
      import { App } from './app.js';
      console.log(renderToString(createElement(App)));`);
    expect(html).toContain('<sayso-agent');
  });

  test('a plain HTML page sets the timer', async () => {
    await run(project, 'npx', '--no', 'sayso', 'runtime', 'plain/runtime');
    cpSync(join(project, 'node_modules/sayso/dist/sayso.js'), join(project, 'plain/sayso.js'));
    const routes = { '/plain/': join(project, 'plain'), ...assistantPage('/plain/sayso.js', { hub: HUB }) };
    await setTimerAt('/app/index.html', routes);
  });

  test("a React app sets the timer on Vite's dev server", async () => {
    const dev = [vite, '--host', '127.0.0.1', '--port', '0'];
    await whileServing(project, dev, (port) => setTimerAt('/', {}, { 'sayso.localhost': port }));
  });

  test('and in its production build', async () => {
    await run(project, process.execPath, vite, 'build', '--base', '/shop/');
    await setTimerAt('/shop/', { '/shop/': join(project, 'dist') });
  });

  test('Node sets the timer', async () => {
    const output = await evaluate(`
      import { Host } from 'sayso/node';
      import { tools } from './tools.js';
      const host = await Host.open({ folder: 'models' });
      const agent = await host.agent();
      for (const tool of tools) await agent.registerTool(tool);
      const { proposal } = await agent.run('Set a timer for 18 minutes.');
      const before = [...ran];
      await agent.confirm(proposal, true);
      await host.close();
      console.log(JSON.stringify({ before, after: ran }));`);
    expect(JSON.parse(output)).toEqual({ before: [], after: [{ minutes: 18 }] });
  });
});
