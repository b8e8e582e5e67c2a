import type { Job } from '../../../core/types.ts';
import type { Database, NodeRecord, Reading } from '../store/database.ts';
import { allMatches } from '../store/scan.ts';
import { encodeEmbedding, HEADER_LINE } from './format.ts';

/** An export's lines for these nodes. */
export async function exportedLines(transaction: Reading, records: NodeRecord[]): Promise<string> {
  const lines = records.map(async ({ sessionId, syncKey, timestamp, updatedAt, raw, entry }) => {
    const embedding = (await transaction.objectStore('entries').get(entry))?.embedding;
    const line = { sessionId, syncKey, timestamp, updatedAt, raw, embedding: embedding && encodeEmbedding(embedding) };
    return `${JSON.stringify(line)}\n`;
  });
  return (await Promise.all(lines)).join('');
}

/** One snapshot, oldest first. The same store always gives the same bytes. */
export function exportMemory(database: Database, { signal, onProgress }: Job): Promise<Blob> {
  return database.read(async (transaction) => {
    const total = await transaction.objectStore('nodes').count();
    const parts: BlobPart[] = [HEADER_LINE];
    let loaded = 0;
    for await (const records of allMatches(transaction, {}, signal)) {
      parts.push(new TextEncoder().encode(await exportedLines(transaction, records)));
      loaded += records.length;
      onProgress?.({ stage: 'export', loaded, total });
    }
    return new Blob(parts, { type: 'application/jsonl' });
  }, signal);
}
