import { SaysoError } from '../../../core/errors.ts';
import { isRecord } from '../../../core/json.ts';
import { type ModelConfig, parseConfig } from '../../engine/config.ts';
import { type Bytes, type ModelFiles, parseObject, requireFile, sumOf } from '../../engine/files.ts';
import { createTokenizer } from '../../engine/tokenizer.ts';
import { type Precision, type Tensor, tensorsOf, WEIGHT_FORMAT } from '../../engine/weights/layout.ts';
import type { Codec } from '../../engine/weights/layout-codec.ts';
import { EMBEDDER_GRAPHS } from '../pins.ts';
import { type Contents, shardsOf, type Weights } from '../storage/manifest.ts';
import type { Published, Shelf } from '../storage/shelf.ts';
import { type Bookmark, convertFile, endOf } from './convert.ts';
import type { Meter } from './progress.ts';
import { Changed, checkHash, readOptional, readWhole, type Transfer } from './reader.ts';
import { Absent, type Source } from './source.ts';

export type Download = { transfer: Transfer; shelf: Shelf; meter: Meter };
export type ModelRequest = { sha256?: string; precision: Precision; shardBytes: number };

/** Everything that is needed to go on with a download in another tab or on another day. */
type Checkpoint = {
  /** The small files, and the shards of the safetensors files that are done. */
  contents: Contents & { weights: Weights };
  /** The safetensors files still to read. The bookmark is in the first. */
  pending: string[];
  bookmark?: Bookmark;
  sharded: boolean;
  /** Downloaded bytes: of the files that are done, and of all. The latter is 0 until known. */
  doneBytes: number;
  totalBytes: number;
};

const CHECKPOINT = 'checkpoint';
const WEIGHTS = 'model.safetensors';
const WEIGHT_INDEX = 'model.safetensors.index.json';
const OPTIONAL_FILES = ['tokenizer_config.json', 'generation_config.json', 'chat_template.jinja'];

export function configOf(files: ModelFiles): ModelConfig {
  return parseConfig(parseObject(requireFile(files, 'config.json'), 'config.json'));
}

/** Downloads and converts a language model as the hub lays it out. */
export async function downloadModel(download: Download, request: ModelRequest, codec: Codec): Promise<Published> {
  const { source, signal } = download.transfer;
  const pinned = source.pins?.[WEIGHTS];
  if (pinned) checkHash(source.locate(WEIGHTS), pinned.sha256, request.sha256);
  const checked = { ...request, sha256: request.sha256 ?? pinned?.sha256 };

  const saved = await savedCheckpoint(download.shelf, request.precision);
  try {
    return await convertAll(download, checked, codec, saved ?? (await firstCheckpoint(download, checked)));
  } catch (error) {
    const resumable = error instanceof SaysoError && error.code === 'download' && !(error instanceof Changed);
    if (resumable || signal.aborted) throw error;
    await download.shelf.sweep();
    if (saved && error instanceof Changed) return downloadModel(download, request, codec);
    // The pinned file is known to be supported, so this is not that file.
    if (pinned && error instanceof SaysoError && error.code === 'unsupported_model') {
      throw new SaysoError('integrity', `The model's download was damaged. ${error.message}`, { cause: error });
    }
    throw error;
  }
}

export async function downloadEmbedder({ transfer, shelf, meter }: Download): Promise<Published> {
  const { name } = transfer.source;
  meter.set(0, pinnedBytes(transfer.source) ?? 0);
  const files = await readFiles(transfer, ['tokenizer.json'], ['tokenizer_config.json']);
  for (const graph of EMBEDDER_GRAPHS) {
    const bytes = await (transfer.source.pins ? readWhole(transfer, graph) : readOptional(transfer, graph));
    if (bytes) return { contents: { name, files: await shelf.writeFiles(files.set(graph, bytes)) }, packed: false };
  }
  const wanted = EMBEDDER_GRAPHS.join(', ');
  throw new SaysoError('unsupported_model', `The embedder ${name} has no ONNX file. It needs one of ${wanted}.`);
}

export function pinnedBytes({ pins }: Source): number | undefined {
  return pins && sumOf(Object.values(pins), ({ bytes }) => bytes);
}

/** How far a download has come, also one that another tab is running. */
export async function checkpointProgress(shelf: Shelf): Promise<{ loaded: number; total: number } | undefined> {
  const checkpoint = await shelf.readNote<Checkpoint>(CHECKPOINT);
  return checkpoint && { loaded: loadedBytes(checkpoint), total: checkpoint.totalBytes };
}

/** Asks the server, without downloading anything large. */
export async function checkoutBytes(transfer: Transfer): Promise<number> {
  const { source, signal } = transfer;
  const sizeOf = (file: string): Promise<number | undefined> => source.size(file, signal);
  const small = await Promise.all(['config.json', 'tokenizer.json', ...OPTIONAL_FILES].map(sizeOf));
  const weights = (await sizeOf(WEIGHTS)) ?? (await readWeightIndex(transfer))?.bytes;
  return sumOf([...small, weights], (bytes) => bytes ?? 0);
}

export async function embedderBytes({ source, signal }: Transfer): Promise<number> {
  const sizes = await Promise.all(['tokenizer.json', ...EMBEDDER_GRAPHS].map((file) => source.size(file, signal)));
  return (sizes[0] ?? 0) + (sizes.slice(1).find(Boolean) ?? 0);
}

async function savedCheckpoint(shelf: Shelf, precision: Precision): Promise<Checkpoint | undefined> {
  const checkpoint = await shelf.readNote<Checkpoint>(CHECKPOINT);
  if (checkpoint?.contents.weights.format !== WEIGHT_FORMAT) return undefined;
  if (checkpoint.contents.weights.precision !== precision) return undefined;
  for (const shard of [...shardsOf(checkpoint.contents), ...(checkpoint.bookmark?.shards ?? [])]) {
    if (!(await shelf.holds(shard))) return undefined;
  }
  return checkpoint;
}

/** Whatever can refuse the model does so here, before its weights are asked for. */
async function firstCheckpoint({ transfer, shelf, meter }: Download, request: ModelRequest): Promise<Checkpoint> {
  const pinned = pinnedBytes(transfer.source);
  meter.set(0, pinned ?? 0);
  const config = await readFiles(transfer, ['config.json'], []);
  configOf(config);
  const files = new Map([...config, ...(await readFiles(transfer, ['tokenizer.json'], OPTIONAL_FILES))]);
  if (!pinned) createTokenizer(files);

  const index = request.sha256 ? undefined : await readWeightIndex(transfer);
  const doneBytes = sumOf(files.values(), (bytes) => bytes.length);
  const weights = { format: WEIGHT_FORMAT, precision: request.precision, shards: [] };
  return {
    contents: { name: transfer.source.name, files: await shelf.writeFiles(files), weights },
    pending: index?.files ?? [WEIGHTS],
    sharded: index !== undefined,
    doneBytes,
    totalBytes: pinned ?? (index ? doneBytes + index.bytes : 0),
  };
}

async function convertAll(
  download: Download,
  request: ModelRequest,
  codec: Codec,
  checkpoint: Checkpoint,
): Promise<Published> {
  const { transfer, shelf, meter } = download;
  const { contents, pending } = checkpoint;
  const configOnly = { ...contents, files: { 'config.json': contents.files['config.json'] } };
  const tensors = tensorsOf(configOf(await shelf.readFiles(configOnly)), request.precision);

  async function onBookmark(bookmark: Bookmark): Promise<void> {
    if (!checkpoint.sharded)
      requireTensors(
        tensors,
        bookmark.entries.map(({ name }) => name),
      );
    checkpoint.bookmark = bookmark;
    checkpoint.totalBytes = Math.max(checkpoint.totalBytes, checkpoint.doneBytes + endOf(bookmark.entries));
    meter.set(loadedBytes(checkpoint), checkpoint.totalBytes);
    await shelf.writeNote(CHECKPOINT, checkpoint);
  }

  let sha256: string | undefined;
  while (pending.length > 0) {
    const conversion = { transfer, shelf, codec, tensors, shardBytes: request.shardBytes, onBookmark };
    const converted = await convertFile(conversion, pending[0], checkpoint.bookmark).catch((error) => {
      throw error instanceof Absent && request.sha256 && !transfer.source.pins ? withShardingHint(error) : error;
    });
    checkHash(transfer.source.locate(pending[0]), converted.sha256, request.sha256);
    if (!checkpoint.sharded) sha256 = converted.sha256;
    contents.weights.shards.push(...converted.shards);
    checkpoint.doneBytes += checkpoint.bookmark ? endOf(checkpoint.bookmark.entries) : 0;
    checkpoint.bookmark = undefined;
    pending.shift();
  }
  const keys = new Set(contents.weights.shards.flatMap(({ pieces }) => pieces.map(([key]) => key)));
  requireTensors(
    tensors,
    tensors.filter(({ pieces }) => keys.has(pieces[0].key)).map(({ name }) => name),
  );
  return { contents, packed: false, sha256 };
}

function loadedBytes({ doneBytes, bookmark }: Checkpoint): number {
  return doneBytes + (bookmark?.offset ?? 0);
}

function requireTensors(tensors: Tensor[], names: string[]): void {
  const found = new Set(names);
  const missing = tensors.find(({ name }) => !found.has(name));
  if (missing)
    throw new SaysoError('unsupported_model', `The weights lack ${missing.name}, which config.json implies.`);
}

function withShardingHint(error: Absent): Absent {
  return new Absent(`${error.message} To pin a model that is split over several files, use "sayso pack".`);
}

async function readFiles(transfer: Transfer, required: string[], optional: string[]): Promise<Map<string, Bytes>> {
  const names = [...required, ...optional];
  const found = await Promise.all(
    names.map((name) => (required.includes(name) ? readWhole : readOptional)(transfer, name)),
  );
  return new Map(found.flatMap((bytes, i) => (bytes ? [[names[i], bytes] as const] : [])));
}

async function readWeightIndex(transfer: Transfer): Promise<{ files: string[]; bytes: number } | undefined> {
  const bytes = await readOptional(transfer, WEIGHT_INDEX);
  if (!bytes) return undefined;
  const { weight_map: map, metadata } = parseObject(bytes, WEIGHT_INDEX);
  const files = [...new Set(Object.values(isRecord(map) ? map : {}).map(String))].sort();
  if (files.length === 0 || !files.every((file) => /^[\w.-]+\.safetensors$/.test(file))) {
    throw new SaysoError('unsupported_model', `${WEIGHT_INDEX} should list safetensors files in its own folder.`);
  }
  return { files, bytes: (isRecord(metadata) && Number(metadata.total_size)) || 0 };
}
