// A program in each language that plays steps, such as those of scenario.json. Its argument is the path of cli.js.
// For each step that it reads, as a line, it prints a `Played`. The first step is `open`, and the last is `close`.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { DIST, ROOT } from '../../scripts/build/common.ts';
import type { Played, Step } from './steps.ts';

export type Player = { play(step: Step): Promise<Played>; end(): Promise<number> };
export type Builds = { python: string; c: string };

export const CLI: string = join(DIST, 'node/cli.js');
export const PLAY_PYTHON: string[] = ['-X', 'utf8', 'bindings/scenario/play.py'];
const BUILD = join(ROOT, 'build/bindings');

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { cwd: ROOT, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** Builds the C with warnings as errors, and gives its folder. */
export function buildC({ sanitize }: { sanitize: boolean }): string {
  const folder = join(BUILD, sanitize ? 'c-sanitized' : 'c');
  const flavour = sanitize ? '-DSAYSO_SANITIZE=ON' : '-DCMAKE_BUILD_TYPE=Release';
  run('cmake', '-S', 'bindings/c', '-B', folder, '-DSAYSO_TESTS=ON', flavour);
  run('cmake', '--build', folder);
  return folder;
}

/** Installs the Python package into a virtual environment, and builds the C with AddressSanitizer. */
export function buildBindings(): Builds {
  const python = join(BUILD, 'venv/bin/python');
  run('python3', '-m', 'venv', join(BUILD, 'venv'));
  run(python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', './bindings/python');
  return { python, c: buildC({ sanitize: true }) };
}

export function startPlayer(program: string, args: string[] = [], env: object = {}): Player {
  const child = spawn(program, [...args, CLI], {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async play(step) {
      child.stdin.write(`${JSON.stringify(step)}\n`);
      const line = await lines.next();
      if (line.done) throw new Error(`${program} ended at the step "${step.do}".`);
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
    node: startPlayer(process.execPath, ['--import', 'tsx', 'bindings/scenario/play.ts']),
    python: startPlayer(python, PLAY_PYTHON),
    c: startPlayer(join(c, 'play')),
  };
}
