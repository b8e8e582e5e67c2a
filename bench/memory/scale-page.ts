// The half of the scale benchmark that runs in Chromium.
import { create, insertMultiple, search } from '@orama/orama';
import type { Note } from '../../core/memory/index.ts';
import { openMemory, type WorkerMemory } from '../../worker/memory/index.ts';
import type { Embedder } from '../../worker/models/types.ts';
import { generateNotes, generateQuestions, wordEmbedder } from './generator.ts';

const DIMENSIONS = 384;
const words = wordEmbedder(DIMENSIONS);
const questions = generateQuestions(100, 2);
const questionVectors = await words.embed(questions);
let embeddingMs = 0;

/** Embedding is no part of what is compared: queries are embedded ahead, and notes' time is taken off. */
const embedder: Embedder = {
  model: words.model,
  async embed(texts) {
    const known = questionVectors[questions.indexOf(texts[0])];
    if (known) return [known];
    const start = performance.now();
    const vectors = await words.embed(texts);
    embeddingMs += performance.now() - start;
    return vectors;
  },
};

const orama = create({ schema: { text: 'string', embedding: `vector[${DIMENSIONS}]` } as const });
const memory: WorkerMemory = openMemory({ origin: location.origin, embedder: async () => embedder });

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function expectCount(found: unknown[], count: number): void {
  if (found.length !== count) throw new Error(`Expected ${count} results, but got ${found.length}.`);
}

let notes: Note[] | undefined;

/** Stores one part of `count` notes. */
export async function remember(count: number, start: number, end: number): Promise<number> {
  notes ??= generateNotes(count);
  const part = notes.slice(start, end);
  embeddingMs = 0;
  return (await timed(() => memory.remember(part))) - embeddingMs;
}

export async function fillOrama(count: number): Promise<void> {
  const texts = generateNotes(count).map(({ text }) => text);
  const vectors = await words.embed(texts);
  await insertMultiple(
    orama,
    texts.map((text, index) => ({ text, embedding: Array.from(vectors[index]) })),
  );
}

export function searchSayso(question: number): Promise<number> {
  return timed(async () => expectCount((await memory.search({ text: questions[question], limit: 10 })).results, 10));
}

/** With Orama's defaults. They drop cosines under 0.8 before sorting, which is its fastest case. */
export function searchOrama(question: number): Promise<number> {
  const vector = { value: questionVectors[question], property: 'embedding' };
  return timed(async () =>
    expectCount((await search(orama, { mode: 'hybrid', term: questions[question], vector, limit: 10 })).hits, 10),
  );
}

let cursor: string | null = null;

export function findNextPage(): Promise<number> {
  return timed(async () => {
    const page = await memory.find({ page: { limit: 50, cursor } });
    expectCount(page.nodes, 50);
    cursor = page.nextCursor;
  });
}
