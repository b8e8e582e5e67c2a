import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { generateDrafts } from '../../bench/memory/generator.ts';
import { openMemory } from '../../worker/memory/index.ts';
import { writeSttp } from '../../worker/memory/sttp/write.ts';

export const fixture = (name) => readFileSync(new URL(`../fixtures/memory/${name}`, import.meta.url), 'utf8');
export const avec = (stability, friction, logic, autonomy) => ({ stability, friction, logic, autonomy });
export const texts = (items) => items.map(({ text }) => text);
export const invalid = (message) => ({ code: 'invalid_argument', message: expect.stringMatching(message) });

/** An empty store. `again()` opens it as a second tab would. */
export function newMemory({ embedder, ...options } = {}) {
  const settings = { origin: 'https://example.test', namespace: crypto.randomUUID(), ...options };
  const again = () => openMemory({ ...settings, embedder: embedder && (async () => embedder) });
  return Object.assign(again(), { again });
}

/** Stores a node whose summary is its name. */
export function add(memory, contextSummary, { syncKey, sessionId = 's', ...draft } = {}) {
  const sttp = writeSttp({ contextSummary, content: { filler: 1 }, timestamp: '2026-01-01T00:00:00Z', ...draft });
  return memory.ingest({ sttp, sessionId, syncKey });
}

export async function generatedMemory(count, options) {
  const memory = newMemory(options);
  const drafts = generateDrafts(count);
  await memory.import(drafts.map((draft) => writeSttp(draft)).join('\n'));
  return memory;
}

/** Every node of a `find` or `recall`, page after page. */
export async function allPages(call, request = {}, limit = 200) {
  const nodes = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await call({ ...request, page: { limit, cursor } });
    if (page.hasMore !== (page.nextCursor !== null)) throw new Error('hasMore and nextCursor disagree.');
    if (page.hasMore && page.retrieved !== limit) throw new Error('A page before the last is short.');
    nodes.push(...page.nodes);
    cursor = page.nextCursor;
  }
  return nodes;
}

/** A provider that gives each text the vector listed for it, and fails on any other. */
export function tableProvider(vectors, rest = {}) {
  const embedSemantic = ({ text }) => vectors[text] ?? Promise.reject(new Error(`no vector for ${text}`));
  return { id: 'table', capabilities: ['semantic_embedding'], embedSemantic, ...rest };
}
