import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { SaysoError } from '../core/errors.ts';
import { sha256 } from '../core/hash.ts';
import type { Progress } from '../core/types.ts';
import { shippedWeights } from '../node/runtime-files.ts';
import { encodeJson, sumOf } from '../worker/engine/files.ts';
import type { WasmPlatform } from '../worker/engine/wasm/platform.ts';
import { nodePlatform } from '../worker/models/node.ts';
import { settingsOf } from '../worker/models/options.ts';
import type { ModelOptions } from '../worker/models/platform.ts';
import { Depot } from '../worker/store/download/depot.ts';
import { ProgressBoard } from '../worker/store/download/progress.ts';
import { ifAbsent } from '../worker/store/storage/disk.ts';
import {
  type Contents,
  PACK_MANIFEST,
  type PackManifest,
  shardName,
  shardsOf,
} from '../worker/store/storage/manifest.ts';

export type PackOptions = Pick<ModelOptions, 'model' | 'embedder' | 'sha256' | 'hub'> & {
  onProgress?(progress: Progress): void;
};
export type Packed = { manifest: PackManifest; sha256: string };

/** Holds the download until it is whole, so that a second run resumes it. */
const UNFINISHED = '.unfinished';
const SHARD_FILE = /^[0-9a-f]{64}\.bin$/;

export function packCommand(wasm: WasmPlatform): Command {
  return new Command('pack')
    .description('convert a model ahead of time, with the embedder, into a folder that any static host can serve')
    .argument('<model>', 'a hub id, or the URL or path of a folder')
    .argument('<dir>', 'where to write: a new or empty folder, or an earlier pack to replace')
    .option('--embedder <model>', 'another embedder than the default')
    .option('--sha256 <hash>', 'the hash that model.safetensors must have')
    .option('--hub <url>', 'where hub ids are fetched from')
    .action(async (model: string, folder: string, flags: PackOptions) => {
      const onProgress = process.stderr.isTTY ? showProgress : undefined;
      const packed = await pack({ ...flags, model, onProgress }, folder, wasm).finally(() => {
        if (onProgress) process.stderr.write('\r\x1b[K');
      });
      const parts = [packed.manifest.model, packed.manifest.embedder].map(describe).join(' and ');
      console.log(`Packed ${parts} into ${folder}. Serve that folder, and open the host with:`);
      console.log(`  { model: '<its URL>', sha256: '${packed.sha256}' }`);
    });
}

/** The same model always gives the same bytes. An earlier pack in `folder` stays whole until the new one is. */
export async function pack(
  { onProgress, ...options }: PackOptions,
  folder: string,
  wasm: WasmPlatform,
): Promise<Packed> {
  const settings = settingsOf(options);
  await refuseForeignFolder(folder);
  const unfinished = join(folder, UNFINISHED);
  const platform = nodePlatform({ wasm, shipped: shippedWeights, folder: unfinished, warn: console.warn });
  const board = new ProgressBoard();
  if (onProgress) board.listeners.add(onProgress);

  const depots = (['model', 'embedder'] as const).map((role) => new Depot(role, settings, platform, board));
  for (const depot of depots) await depot.download(new AbortController().signal);
  const [model, embedder] = await Promise.all(depots.map((depot) => moveShards(depot, unfinished, folder)));

  const manifest: PackManifest = { format: 'sayso-model', version: 1, model, embedder };
  const bytes = encodeJson(manifest);
  await writeFile(join(unfinished, PACK_MANIFEST), bytes);
  await rename(join(unfinished, PACK_MANIFEST), join(folder, PACK_MANIFEST));
  // Git on Windows would otherwise change the line endings of the shards that hold text.
  await writeFile(join(folder, '.gitattributes'), '*.bin binary\n', { flag: 'wx' }).catch(() => {});

  const needed = new Set([model, embedder].flatMap(shardsOf).map(shardName));
  const stale = (await readdir(folder)).filter((name) => SHARD_FILE.test(name) && !needed.has(name));
  for (const name of [...stale, UNFINISHED]) await rm(join(folder, name), { recursive: true });
  return { manifest, sha256: await sha256(bytes) };
}

/** Packing deletes the shards of an earlier pack, so it keeps out of folders that hold anything else. */
async function refuseForeignFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((cause) => {
    throw new SaysoError('invalid_argument', `${folder} cannot be used as a folder (${cause.code}).`, { cause });
  });
  const names = await readdir(folder);
  const manifest = await readFile(join(folder, PACK_MANIFEST), 'utf8').catch(ifAbsent);
  const isOurs = manifest === undefined ? names.includes(UNFINISHED) : manifest.includes('"sayso-model"');
  if (isOurs || names.every((name) => name.startsWith('.'))) return;
  throw new SaysoError('invalid_argument', `${folder} holds other files. Choose a new or empty folder.`);
}

async function moveShards(depot: Depot, unfinished: string, folder: string): Promise<Contents> {
  const { contents } = await depot.published();
  const shelf = await depot.shelf();
  for (const name of shardsOf(contents).map(shardName))
    await rename(join(unfinished, shelf.folder, name), join(folder, name));
  return contents;
}

function describe(contents: Contents): string {
  return `${contents.name} (${megabytes(sumOf(shardsOf(contents), ({ bytes }) => bytes))} MB)`;
}

function showProgress({ loaded, total }: Progress): void {
  process.stderr.write(`\r\x1b[KReading and converting: ${megabytes(loaded)} of ${megabytes(total)} MB`);
}

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}
