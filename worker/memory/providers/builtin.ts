import type { Avec } from '../../../core/memory/index.ts';
import { avecFrom, DIMENSIONS } from '../avec.ts';
import { clamp } from '../fields.ts';
import type { MemoryOptions } from '../types.ts';
import type { Backend } from './types.ts';

/** About 150 tokens of English. The embedder reads 256, but a short passage blurs fewer topics together. */
const PASSAGE_LENGTH = 600;
const MAX_PASSAGES = 64;
const SCORED_LENGTH = 2000;

/** Cuts after a sentence where it can, else at a space. Of a very long text it takes an even sample. */
export function passagesOf(text: string): string[] {
  const passages: string[] = [];
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + PASSAGE_LENGTH);
    const isLast = start + PASSAGE_LENGTH >= text.length;
    const cut = isLast ? null : (/^.{200,}(?:[.!?]\s|[\n。！？])/s.exec(window) ?? /^.{200,}\s/s.exec(window));
    const passage = cut?.[0] ?? window;
    if (passage.trim()) passages.push(passage.trim());
    start += passage.length;
  }
  if (passages.length === 0) return [text];
  if (passages.length <= MAX_PASSAGES) return passages;
  const step = (passages.length - 1) / (MAX_PASSAGES - 1);
  return Array.from({ length: MAX_PASSAGES }, (_, index) => passages[Math.round(index * step)]);
}

const QUESTIONS = {
  stability: 'how calm and settled the writer is',
  friction: 'how much frustration or conflict there is',
  logic: 'how much the text reasons from facts',
  autonomy: 'how much the writer decides for themselves',
};

async function scoreWith(
  generate: NonNullable<MemoryOptions['generate']>,
  text: string,
  signal?: AbortSignal,
): Promise<Avec> {
  const rating = { type: 'integer', enum: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10] };
  const schema = {
    type: 'object',
    properties: Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, rating])),
    required: [...DIMENSIONS],
    additionalProperties: false,
  };
  const scales = DIMENSIONS.map((dimension) => `${dimension}: ${QUESTIONS[dimension]}`).join('\n');
  const prompt = `Text:\n${text.slice(0, SCORED_LENGTH)}\n\nRate the text from 0 (not at all) to 10 (very much), as JSON.\n${scales}`;
  const ratings = JSON.parse(await generate({ prompt, schema, maxTokens: 64, signal }));
  return avecFrom((dimension) => clamp(ratings[dimension] / 10, 0, 1));
}

export function builtInBackends({ embedder, generate }: MemoryOptions): Backend[] {
  const backends: Backend[] = [];
  if (embedder) {
    backends.push({
      id: 'sayso-embedder',
      capabilities: ['semantic_embedding', 'avec_embedding'],
      async embed({ text }, { passages, signal, consent }) {
        const loaded = await embedder(signal, consent);
        return { model: loaded.model, vectors: await loaded.embed(passages ? passagesOf(text) : [text], signal) };
      },
    });
  }
  if (generate) {
    backends.push({
      id: 'sayso-model',
      capabilities: ['avec_scoring'],
      score: ({ text }, signal) => scoreWith(generate, text, signal),
    });
  }
  return backends;
}
