import { SaysoError } from '../../core/errors.ts';
import { sumOf } from '../engine/files.ts';
import { PrefixCache } from '../engine/prefixes.ts';
import { createTokenizer } from '../engine/tokenizer.ts';
import type { Engine, LanguageModel, ModelParts } from '../engine/types.ts';
import { type Piece, tensorsOf } from '../engine/weights/layout.ts';
import { configOf } from '../store/download/checkout.ts';
import type { Meter } from '../store/download/progress.ts';
import type { Contents } from '../store/storage/manifest.ts';
import { pieceReader } from '../store/storage/pieces.ts';
import { NotStored } from '../store/storage/shelf.ts';
import { type BackendChoice, loadBackend } from './backend.ts';
import { profile } from './profile.ts';

export interface LoadedEngine extends Engine {
  /** Set once the back end has broken down: a lost GPU, a dead thread. It will not work again. */
  failure?: Error;
}

export type EngineRequest = Pick<BackendChoice, 'backend' | 'threads' | 'platform' | 'shelf'> & {
  contents: Contents;
  meter: Meter;
  signal: AbortSignal;
};

/** Over 32 tokens, from where the GPU uses another attention shader. The trial's forks try the one for fewer. */
const TRIAL_REQUEST =
  'Mercury, Venus, Earth, Mars, Jupiter, Saturn, Uranus and Neptune go round the Sun. ' +
  'Which of them is the largest, and which is the smallest?';

/** Puts a stored model in memory. Throws `NotStored` on finding it damaged. */
export async function loadEngine(request: EngineRequest): Promise<LoadedEngine> {
  const { contents, shelf, meter, signal } = request;
  if (!contents.weights) throw new NotStored();
  const { shards, precision } = contents.weights;
  const files = await shelf.readFiles(contents);
  const config = configOf(files);
  const tokenizer = createTokenizer(files);
  const pieces = tensorsOf(config, precision).flatMap((tensor) => tensor.pieces);

  function parts(): ModelParts {
    const readPiece = pieceReader(shelf, shards, pieces);
    meter.set(
      0,
      sumOf(pieces, ({ storedBytes }) => storedBytes),
    );
    const read = (piece: Piece): Promise<Uint8Array> => readPiece(piece).finally(() => meter.add(piece.storedBytes));
    return { config, precision, read, signal };
  }

  const trialPrompt = (): number[] => tokenizer.encodeChat([{ role: 'user', content: TRIAL_REQUEST }]);
  const backend = await loadBackend({ ...request, parts, trialPrompt });
  profile.model = backend;

  const watched = around(backend, async (call) => {
    try {
      return await call();
    } catch (error) {
      if (isBreakdown(error)) engine.failure ??= error;
      throw error;
    }
  });
  const prefixes = new PrefixCache(watched);
  const model = around(watched, (call) => prefixes.withRoom(call));
  const engine: LoadedEngine = { family: config.family, model, tokenizer, prefixes };
  return engine;
}

function isBreakdown(error: unknown): error is Error {
  return error instanceof WebAssembly.RuntimeError || (error instanceof SaysoError && error.code === 'runtime');
}

/** The same model, with its work passed through `run`. */
function around(model: LanguageModel, run: <T>(call: () => Promise<T>) => Promise<T>): LanguageModel {
  return {
    backend: model.backend,
    threads: model.threads,
    vocabularySize: model.vocabularySize,
    contextLength: model.contextLength,
    empty: model.empty,
    extend: (branches, signal) => run(() => model.extend(branches, signal)),
    logprobs: (reads) => run(() => model.logprobs(reads)),
    release: (state) => model.release(state),
    close: () => model.close(),
  };
}
