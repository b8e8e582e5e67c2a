import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { built, ROOT } from '../support/build.ts';

/** A newcomer's shell: nothing from this run of npm or Vitest but the way to the registry. */
const inherited = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|VITEST|npm_(?!config_(registry|.*proxy|ca)))/.test(name)),
);
const env = { ...inherited, NEXT_TELEMETRY_DISABLED: '1' };

export async function run(cwd: string, command: string, ...args: string[]) {
  return (await promisify(execFile)(command, args, { cwd, env })).stdout.trim();
}

export async function pack(folder: string) {
  await built({ types: true });
  const output = await run(ROOT, 'npm', 'pack', '--ignore-scripts', '--silent', '--pack-destination', folder);
  return join(folder, output.split('\n').at(-1));
}

/** Runs a script that serves on loopback and prints its address, for as long as `work` takes. */
export async function whileServing(cwd: string, args: string[], work: (port: number) => Promise<void>) {
  const server = spawn(process.execPath, args, { cwd, env });
  try {
    let output = '';
    server.stdout.on('data', (chunk) => (output += stripVTControlCharacters(String(chunk))));
    await expect.poll(() => output, { timeout: 120_000 }).toMatch(/127\.0\.0\.1:\d+\D/);
    await work(Number(output.match(/127\.0\.0\.1:(\d+)/)[1]));
  } finally {
    if (server.kill()) await once(server, 'exit');
  }
}
