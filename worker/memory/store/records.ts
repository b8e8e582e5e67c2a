import { sha256Sync } from '../../../core/hash-sync.ts';
import type { MemoryNode, ParsedNode } from '../../../core/memory/index.ts';
import type { Content } from '../sttp/parse.ts';
import type { Embedding } from '../vectors.ts';
import type { Entry, NodeRecord } from './database.ts';

/**
 * Ties in time are ordered by sync key. So that notes keep their order, a note's key is `0000`, then 8 hex digits
 * that count the notes with its timestamp, then the rest of its hash. The count is no part of its identity.
 */
export const NOTE_PREFIX = '0000';
const NOTE_KEY = /^0000[\da-f]{60}$/;
const HASH_START = 12;

export function noteKey(position: number, hash: string): string {
  return NOTE_PREFIX + Math.min(position, 0xffffffff).toString(16).padStart(8, '0') + hash.slice(HASH_START);
}

export function notePosition(syncKey: string): number {
  return NOTE_KEY.test(syncKey) ? Number.parseInt(syncKey.slice(NOTE_PREFIX.length, HASH_START), 16) : -1;
}

/** A node on its way into the store. */
export interface Incoming {
  nodeId: string;
  syncKey: string;
  /** A new note, whose key still lacks its position. */
  unplaced: boolean;
  node: ParsedNode;
  content: Content;
  /** Given by an import. Otherwise the time of the write. */
  updatedAt?: string;
  embedding?: Embedding;
}

/** The same node, however its file was saved. */
export function normalizeRaw(raw: string): string {
  return raw.replaceAll('\r\n', '\n').trim();
}

export function identify(node: ParsedNode, content: Content, givenKey?: string): Incoming {
  // Every other field of a node follows from its text.
  const key = givenKey ?? sha256Sync(JSON.stringify([node.sessionId, normalizeRaw(node.raw)]));
  const unplaced = givenKey === undefined && content.note !== undefined;
  const syncKey = unplaced ? noteKey(0, key) : key;
  const identity = NOTE_KEY.test(syncKey) ? noteKey(0, syncKey) : syncKey;
  const nodeId = sha256Sync(JSON.stringify([node.sessionId, identity])).slice(0, 32);
  return { nodeId, syncKey, unplaced, node, content };
}

/** What a node shows and what is embedded: a note's text, else the summary, else the content's values. */
export function textOfNode(node: ParsedNode, content: Content): string {
  return content.note ?? (node.contextSummary?.trim() || content.values.trim());
}

export function textOfEntry({ isNote, summary, content }: Entry): string {
  return isNote ? content : summary.trim() || content.trim();
}

export function toRecords(incoming: Incoming, key: number, updatedAt: string): { record: NodeRecord; entry: Entry } {
  const { nodeId, syncKey, node, content, embedding } = incoming;
  const { sessionId, timestamp, tier, psi, rho, kappa, modelAvec } = node;
  const time = Date.parse(timestamp);
  const shared = {
    nodeId,
    syncKey,
    session: sessionId.toLowerCase(),
    time,
    updated: Date.parse(updatedAt),
    embeddingModel: embedding?.model ?? null,
  };
  // Not spread: V8 takes several times as long to add fields to a spread object.
  const record: NodeRecord = Object.assign({}, node, shared, {
    text: textOfNode(node, content),
    ...(content.tool !== undefined && { tool: content.tool }),
    updatedAt,
    embeddingDimensions: embedding?.dimensions ?? null,
    embeddedAt: embedding?.embeddedAt ?? null,
    age: 0 - time,
    entry: key,
  });
  const entry: Entry = Object.assign({}, shared, {
    key,
    sessionId,
    timestamp,
    tier,
    psi,
    rho,
    kappa,
    modelAvec,
    summary: node.contextSummary ?? '',
    content: content.note ?? content.values,
    isNote: content.note !== undefined,
    ...(embedding && { embedding }),
  });
  return { record, entry };
}

export function toNode(record: NodeRecord): MemoryNode {
  const { session: _session, time: _time, age: _age, updated: _updated, entry: _entry, ...node } = record;
  return node;
}
