// Recall@10 of `search` on LoCoMo conversations.
//   npm run bench:recall -- FOLDER [--cache FILE] [--words-only]
import 'fake-indexeddb/auto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { loadEmbedder } from '../../test/support/models.ts';
import { openMemory } from '../../worker/memory/index.ts';
import type { Embedder } from '../../worker/models/types.ts';

interface Conversation {
  turns: { id: string; session: number; timestamp: string; speaker: string; text: string }[];
  questions: { question: string; category: number; evidence: string[] }[];
}
type Outcome = { file: string; category: number; recall: number };

const CATEGORIES = ['multi-hop', 'temporal', 'open-domain', 'single-hop'];

/** `vectors` maps each text to its vector in base64. */
function cached(embedder: Embedder, vectors: Map<string, string>): Embedder {
  async function embedOne(text: string): Promise<Float32Array> {
    const known = vectors.get(text);
    if (known) return new Float32Array(Uint8Array.from(Buffer.from(known, 'base64')).buffer);
    const [vector] = await embedder.embed([text]);
    vectors.set(text, Buffer.from(vector.slice().buffer).toString('base64'));
    return vector;
  }
  return { model: embedder.model, embed: (texts) => Promise.all(texts.map(embedOne)) };
}

async function evaluate(folder: string, file: string, embedder?: Embedder): Promise<Outcome[]> {
  const { turns, questions }: Conversation = JSON.parse(readFileSync(join(folder, file), 'utf8'));
  const memory = openMemory({ origin: 'bench', namespace: file, embedder: embedder && (async () => embedder) });
  const stored = await memory.remember(
    turns.map(({ speaker, text, session, timestamp }) => ({
      text: `${speaker}: ${text}`,
      sessionId: `${session}`,
      timestamp,
    })),
  );
  const nodeIds = new Map(turns.map(({ id }, index) => [id, stored[index].nodeId]));
  const outcomes: Outcome[] = [];
  for (const { question, category, evidence } of questions) {
    const { results } = await memory.search({ text: question, limit: 10 });
    const found = evidence.filter((id) => results.some(({ nodeId }) => nodeId === nodeIds.get(id)));
    outcomes.push({ file, category, recall: found.length / evidence.length });
  }
  await memory.close();
  return outcomes;
}

function report(label: string, outcomes: Outcome[]): void {
  const recall = outcomes.reduce((sum, outcome) => sum + outcome.recall, 0) / outcomes.length;
  console.log(`${label.padEnd(16)} ${recall.toFixed(3)}  (${outcomes.length} questions)`);
}

const command = new Command('locomo')
  .argument('<folder>', 'one JSON file a conversation')
  .option('--cache <file>', 'keep the vectors here between runs')
  .option('--words-only', 'search without the embedder')
  .parse();
const [folder] = command.args;
const { cache, wordsOnly } = command.opts<{ cache?: string; wordsOnly?: boolean }>();

const vectors = new Map<string, string>(
  cache && existsSync(cache) ? Object.entries(JSON.parse(readFileSync(cache, 'utf8'))) : [],
);
const embedder = wordsOnly ? undefined : cached(await loadEmbedder(), vectors);
const all: Outcome[] = [];
for (const file of readdirSync(folder).filter((name) => name.endsWith('.json'))) {
  const outcomes = await evaluate(folder, file, embedder);
  report(file, outcomes);
  all.push(...outcomes);
}
for (const [index, name] of CATEGORIES.entries()) {
  const own = all.filter(({ category }) => category === index + 1);
  report(name, own);
}
report('Recall@10', all);
if (cache) writeFileSync(cache, JSON.stringify(Object.fromEntries(vectors)));
