// The ways to reach Sayso. Each plays steps on the build, and times them from where its caller would stand.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import type { BrowserContext } from 'playwright-core';
import { buildC, CLI, PLAY_PYTHON, type Player, startPlayer } from '../../bindings/scenario/players.ts';
import { type Played, Stage, type Step } from '../../bindings/scenario/steps.ts';
import { DIST, ROOT } from '../../scripts/build/common.ts';
import { launch } from '../../test/support/browser.ts';
import { bundle } from '../../test/support/build.ts';
import { type Server, serve } from '../../test/support/server.ts';
import type * as Lib from './page.ts';
import { apiSteps } from './steps.ts';

export const INTERFACES = {
  element: 'Element',
  page: 'Page API',
  node: 'Node',
  command: 'Command',
  python: 'Python',
  c: 'C',
} as const;
export type Interface = keyof typeof INTERFACES;

export interface Client {
  /** Hands the steps over, and gives the function that plays them. */
  hold(steps: Step[]): Promise<() => Promise<Played[]>>;
  end(): Promise<unknown>;
}

// A global of the page.
declare const lib: typeof Lib;

function inTurn({ play, end }: Pick<Player, 'play'> & Pick<Client, 'end'>): Client {
  const hold: Client['hold'] = async (steps) => async () => {
    const played: Played[] = [];
    for (const step of steps) played.push(await play(step));
    return played;
  };
  return { hold, end };
}

async function inNode(): Promise<Client> {
  const [api, gate] = await Promise.all(
    ['node/index.js', 'gate.js'].map((name) => import(pathToFileURL(join(DIST, name)).href)),
  );
  const stage = new Stage();
  const steps = apiSteps(stage, api, gate);
  return inTurn({ play: (step) => stage.play(steps, step), end: async () => {} });
}

/** A step's `with` is the command's arguments, and it gives what was printed. */
async function runCommand(step: Step): Promise<Played> {
  const start = performance.now();
  const child = spawn(process.execPath, [CLI, ...(step.with as string[])]);
  const [gives, message, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  const ms = performance.now() - start;
  return { ms, handled: 0, gives, ...(status !== 0 && { fails: `status ${status}`, message: message || gives }) };
}

/** Starts Chromium, and builds the C, when they are first needed. */
export class Clients {
  #chromium?: Promise<[Server, BrowserContext]>;
  #c?: string;

  async start(through: Interface): Promise<Client> {
    if (through === 'element' || through === 'page') return this.#inPage(through === 'element');
    if (through === 'node') return inNode();
    if (through === 'command') return inTurn({ play: runCommand, end: async () => {} });
    if (through === 'python')
      return inTurn(startPlayer('python3', PLAY_PYTHON, { PYTHONPATH: join(ROOT, 'bindings/python/src') }));
    this.#c ??= buildC({ sanitize: false });
    return inTurn(startPlayer(join(this.#c, 'play')));
  }

  async #inPage(isElement: boolean): Promise<Client> {
    this.#chromium ??= Promise.all([
      bundle('bench/features/page.ts').then((page) => serve({ '/': page, '/sayso/': DIST })),
      launch({ args: ['--disable-gpu'] }),
    ]);
    const [server, browser] = await this.#chromium;
    const page = await browser.newPage();
    await page.goto(server.origin);
    await page.waitForFunction('globalThis.lib');
    return {
      async hold(steps) {
        await page.evaluate((steps) => lib.hold(steps), JSON.stringify(steps));
        return async () => JSON.parse(await page.evaluate((isElement) => lib.play(isElement), isElement));
      },
      end: () => page.close(),
    };
  }

  async close(): Promise<void> {
    await Promise.all((await this.#chromium)?.map((each) => each.close()) ?? []);
  }
}
