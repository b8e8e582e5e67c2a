import type { Command } from 'commander';
import type { Host } from '../../web/host/host.ts';

export interface ModelFlags {
  model?: string;
  embedder?: string;
  hub?: string;
  models?: string;
}

export function withModelFlags(command: Command): Command {
  return command
    .option('--model <model>', 'a hub id, or the URL or path of a folder')
    .option('--embedder <model>', 'another embedder than the default')
    .option('--hub <url>', 'where hub ids are fetched from')
    .option('--models <folder>', 'where converted models are kept');
}

export async function openHost({ model, embedder, hub, models }: ModelFlags): Promise<Host> {
  const { Host } = await import('../../node/index.ts');
  return Host.open({ model, embedder, hub, folder: models });
}
