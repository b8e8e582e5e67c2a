// `npm run test:examples`. Each folder of examples/ is installed from the registry with the tarball, built and used.
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { say } from '../runtime/main-job.ts';
import { launch } from '../support/browser.ts';
import { ROOT } from '../support/build.ts';
import { serve } from '../support/server.ts';
import { pack, run, whileServing } from './newcomer.ts';

const folder = mkdtempSync(join(tmpdir(), 'sayso-examples-'));
let tarball: string;
let browser: Awaited<ReturnType<typeof launch>>;

beforeAll(async () => {
  tarball = await pack(folder);
  browser = await launch();
});
afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

async function build(name: string) {
  const project = join(folder, name);
  cpSync(join(ROOT, 'examples', name), project, { recursive: true });
  await run(project, 'npm', 'install', '--no-audit', '--no-fund', tarball);
  await run(project, 'npm', 'run', 'build');
  return project;
}

async function setTimer(port: number) {
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (line) => line.type() === 'error' && !/404/.test(line.text()) && faults.push(line.text()));
  await page.goto(`http://127.0.0.1:${port}/`, { timeout: 120_000 });
  await page.locator('[part=opener]').click({ timeout: 120_000 });
  expect(await say(page, 'Set a timer for 18 minutes.')).toBeUndefined();
  expect(await page.locator('#timers li').count()).toBe(0);
  await page.locator('[part=approve]').click();
  await page.locator('[part=reply]').waitFor();
  expect(await page.locator('#timers li').allTextContents()).toEqual(['18 minutes']);
  expect(faults).toEqual([]);
  await page.close();
}

async function setTimerIn(site: string) {
  const server = await serve({ '/': site });
  await setTimer(server.port).finally(() => server.close());
}

test('plain HTML with only a form, which brings neither React nor the AI SDK', async () => {
  const project = await build('html');
  expect(['react', 'react-dom', 'ai'].filter((name) => existsSync(join(project, 'node_modules', name)))).toEqual([]);
  await setTimerIn(join(project, 'public'));
});

test('Vite and React, built, and on the dev server where StrictMode acts', async () => {
  const project = await build('vite-react');
  await setTimerIn(join(project, 'dist'));
  await whileServing(project, ['node_modules/vite/bin/vite.js', '--host', '127.0.0.1', '--port', '0'], setTimer);
});

test('Next.js, with an AI SDK tool', async () => {
  const start = ['node_modules/next/dist/bin/next', 'start', '--hostname', '127.0.0.1', '--port', '0'];
  await whileServing(await build('next'), start, setTimer);
});
