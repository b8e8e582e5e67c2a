#!/usr/bin/env node
import { Command } from 'commander';
import { messageOf } from '../core/errors.ts';
import { RELEASE } from '../core/release.ts';
import { KERNELS } from '../node/paths.ts';

const COMMANDS: Record<string, () => Promise<Command>> = {
  runtime: async () => (await import('./runtime.ts')).runtimeCommand(),
  serve: async () => (await import('./serve/index.ts')).serveCommand(),
  eval: async () => (await import('./eval/index.ts')).evalCommand(),
  app: async () => (await import('./app/index.ts')).appCommand(),
  policy: async () => (await import('./policy/index.ts')).policyCommand(),
  pack: async () => {
    const [{ packCommand }, { nodePlatform }] = await Promise.all([
      import('./pack.ts'),
      import('../worker/engine/wasm/node.ts'),
    ]);
    return packCommand(nodePlatform(KERNELS));
  },
};

const program = new Command('sayso').description('A private, on-device assistant for any web page.').version(RELEASE);
// Loading them all would double the time to start. Only help and a mistyped name need that.
const name = process.argv[2];
const needed = Object.hasOwn(COMMANDS, name) ? [COMMANDS[name]] : Object.values(COMMANDS);
for (const load of needed) program.addCommand(await load());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`sayso: ${messageOf(error)}`);
  process.exitCode = 1;
}
