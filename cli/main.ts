#!/usr/bin/env node
import { Command } from 'commander';
import { messageOf } from '../core/errors.ts';
import { RELEASE } from '../core/release.ts';
import { KERNELS } from '../node/paths.ts';
import { nodePlatform } from '../worker/engine/wasm/node.ts';
import { appCommand } from './app/index.ts';
import { evalCommand } from './eval/index.ts';
import { packCommand } from './pack.ts';
import { policyCommand } from './policy/index.ts';
import { runtimeCommand } from './runtime.ts';
import { serveCommand } from './serve/index.ts';

const program = new Command('sayso')
  .description('A private, on-device assistant for any web page.')
  .version(RELEASE)
  .addCommand(runtimeCommand())
  .addCommand(serveCommand())
  .addCommand(evalCommand())
  .addCommand(appCommand())
  .addCommand(policyCommand())
  .addCommand(packCommand(nodePlatform(KERNELS)));

try {
  await program.parseAsync();
} catch (error) {
  console.error(`sayso: ${messageOf(error)}`);
  process.exitCode = 1;
}
