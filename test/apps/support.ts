import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { findGitea, GITEA_ADVICE, GITEA_PREFIX } from '../../cli/app/bench/gitea-server.ts';
import { findOnPath } from '../../cli/chromium.ts';
import { launch } from '../support/browser.ts';
import { built, bundle, ROOT } from '../support/build.ts';
import { serve } from '../support/server.ts';

export const FIXTURES = join(ROOT, 'test/fixtures/apps');
export const fixture = (name: string) => readFileSync(join(FIXTURES, name));
export const sample = (name: string) => readFileSync(join(ROOT, 'bench/documents/sets/practice/files', name));
export const fixtureJson = (name: string) => JSON.parse(fixture(name).toString());

/** Undefined where Gitea cannot be had, except in CI, where that is a failure. */
export function giteaProgram() {
  if (!findGitea() && findOnPath(['micromamba'])) {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', GITEA_PREFIX, '-c', 'conda-forge', 'gitea'], {
      stdio: 'inherit',
    });
  }
  const program = findGitea();
  if (!program && process.env.CI) throw new Error(`The tests need Gitea. ${GITEA_ADVICE}`);
  if (!program) console.warn(`The Gitea tests are skipped. ${GITEA_ADVICE}`);
  return program;
}

/** The built command. */
export async function sayso(args: string[], env = {}) {
  const cli = join(await built(), 'node/cli.js');
  return new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
    const command = [cli, 'app', ...args];
    execFile(process.execPath, command, { cwd: ROOT, env: { ...process.env, ...env } }, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}

/** What `sayso app bench` reports. */
export async function bench(args: string[], env = {}) {
  const { stdout, stderr } = await sayso(['bench', ...args, '--json'], env);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

/** A page with `sayso/apps` as `lib`, for the whole test file. */
export function useAppsPage() {
  const apps = {
    page: undefined,
    server: undefined,
    /** The adapter stays in the page. Each method here calls it there. */
    async open(content: string | Uint8Array, name = 'file') {
      const handle = await apps.page.evaluateHandle(
        async ([base64, name]) =>
          lib.openDocument(new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], name)),
        [Buffer.from(content).toString('base64'), name],
      );
      const call = (method, ...args) =>
        handle.evaluate((adapter, [method, args]) => adapter[method](...args), [method, args]);
      return {
        name,
        handle,
        call,
        edit: (...operations) => call('execute', { action_type: 'modify_file', target: name, params: { operations } }),
        values: async () =>
          Object.fromEntries((await call('observe')).interactive_elements.map(({ id, value }) => [id, value])),
        save: async () =>
          Buffer.from(
            await handle.evaluate(async (adapter) => [...new Uint8Array(await (await adapter.save()).arrayBuffer())]),
          ),
        choices: (tool, parameter) =>
          handle.evaluate(
            ({ application }, [tool, parameter]) =>
              application.operations.find(({ name }) => name === tool).choices[parameter](''),
            [tool, parameter],
          ),
        /** Runs one of the typed tools, and gives its summary. */
        use: (tool, args) =>
          handle.evaluate(
            async (adapter, [tool, args]) => {
              const { action, summary } = await adapter.application.operations
                .find(({ name }) => name === tool)
                .prepare(args);
              if (action.action_type !== 'done') await adapter.execute(action);
              return summary;
            },
            [tool, args],
          ),
      };
    },
  };
  let browser: Awaited<ReturnType<typeof launch>>;
  beforeAll(async () => {
    [apps.server, browser] = await Promise.all([
      bundle('web/apps/index.ts').then((folder) => serve({ '/': folder })),
      launch(),
    ]);
    apps.page = await browser.newPage();
    await apps.page.goto(apps.server.origin);
  });
  afterAll(() => Promise.all([browser?.close(), apps.server?.close()]));
  return apps;
}
