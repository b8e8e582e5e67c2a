import type { Job } from '../../../core/types.ts';
import type { Database } from '../store/database.ts';
import { allMatches } from '../store/scan.ts';
import { encodeEmbedding, HEADER } from './format.ts';

/** One snapshot, oldest first. The same store always gives the same bytes. */
export function exportMemory(database: Database, { signal, onProgress }: Job): Promise<Blob> {
  return database.read(async (transaction) => {
    const total = await transaction.objectStore('nodes').count();
    const parts: BlobPart[] = [`${JSON.stringify(HEADER)}\n`];
    let loaded = 0;
    for await (const records of allMatches(transaction, {}, signal)) {
      const lines = records.map(async ({ sessionId, syncKey, timestamp, updatedAt, raw, entry }) => {
        const embedding = (await transaction.objectStore('entries').get(entry))?.embedding;
        const line = {
          sessionId,
          syncKey,
          timestamp,
          updatedAt,
          raw,
          embedding: embedding && encodeEmbedding(embedding),
        };
        return `${JSON.stringify(line)}\n`;
      });
      parts.push(new TextEncoder().encode((await Promise.all(lines)).join('')));
      loaded += records.length;
      onProgress?.({ stage: 'export', loaded, total });
    }
    return new Blob(parts, { type: 'application/jsonl' });
  }, signal);
}
