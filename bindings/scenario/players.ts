// Starts a program in each language that plays steps of scenario.json. Its arguments are the path of cli.js and the
// scenario. For each step that it reads, as a line, it prints a `Played`. A tool returns `returns`, throws `throws`, or
// else gives back its arguments.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DIST, ROOT } from '../../scripts/build/common.ts';
import scenario from './scenario.json';

export type Step = { do: string; with?: unknown };
/** `handled` counts the calls of a handler or an undo. */
export type Played = { ms: number; handled: number; gives?: unknown; fails?: string; message?: string };
export type Player = { play(step: Step): Promise<Played>; end(): Promise<number> };
export type Builds = { python: string; c: string };

export const CLI: string = join(DIST, 'node/cli.js');
const BUILD = join(ROOT, 'build/bindings');

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { cwd: ROOT, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** Installs the Python package into a virtual environment, and builds the C with warnings as errors. */
export function buildBindings({ sanitize }: { sanitize: boolean }): Builds {
  const python = join(BUILD, 'venv/bin/python');
  run('python3', '-m', 'venv', join(BUILD, 'venv'));
  run(python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', './bindings/python');
  const c = join(BUILD, sanitize ? 'c-sanitized' : 'c');
  const flavour = sanitize ? '-DSAYSO_SANITIZE=ON' : '-DCMAKE_BUILD_TYPE=Release';
  run('cmake', '-S', 'bindings/c', '-B', c, '-DSAYSO_TESTS=ON', flavour);
  run('cmake', '--build', c);
  return { python, c };
}

function start(program: string, ...args: string[]): Player {
  const child = spawn(program, [...args, CLI, JSON.stringify(scenario)], {
    cwd: ROOT,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async play(step) {
      child.stdin.write(`${JSON.stringify(step)}\n`);
      const line = await lines.next();
      if (line.done) throw new Error(`${program} ended at ${JSON.stringify(step)}.`);
      return JSON.parse(line.value);
    },
    async end() {
      child.stdin.end();
      return (await ended)[0];
    },
  };
}

export function startPlayers({ python, c }: Builds): Record<'node' | 'python' | 'c', Player> {
  return {
    node: start(process.execPath, '--import', 'tsx', 'bindings/scenario/play.ts'),
    python: start(python, '-X', 'utf8', 'bindings/scenario/play.py'),
    c: start(join(c, 'play')),
  };
}
