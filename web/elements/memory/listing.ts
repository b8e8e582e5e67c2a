import type { Found, Memory } from '../../../core/memory/index.ts';

export type Item = Pick<Found, 'nodeId' | 'sessionId' | 'text' | 'timestamp'> & { why?: Found['why']; tool?: string };

export interface Listing {
  /** Blank for the timeline. */
  query: string;
  items: Item[];
  hasMore: boolean;
}

const RESULTS = 20;
/** Every memory has some cosine with a query. Below this, a person sees no connection. */
const FAINT = 0.2;

/** The newest `count` memories. */
export async function timeline(memory: Memory, count: number, signal: AbortSignal): Promise<Listing> {
  const items: Item[] = [];
  let cursor: string | null = null;
  do {
    const page = await memory.find({ page: { limit: count - items.length, cursor } }, { signal });
    items.push(...page.nodes);
    cursor = page.nextCursor;
  } while (cursor && items.length < count);
  return { query: '', items, hasMore: cursor !== null };
}

/** First by relevance. Then, since that takes a scan, also what merely holds the text: half a word, a learned wording. */
export async function* matches(memory: Memory, query: string, signal: AbortSignal): AsyncGenerator<Listing> {
  const { results } = await memory.search({ text: query, limit: RESULTS }, { signal });
  const ranked = results.filter(({ relevance, why }) => relevance >= FAINT || why.matched.length > 0 || why.date > 0);
  if (ranked.length > 0) yield { query, items: ranked, hasMore: false };
  if (ranked.length === RESULTS) return;
  const { nodes } = await memory.find({ filter: { textContains: query }, page: { limit: 200 } }, { signal });
  const isNew = ({ nodeId }: Item): boolean => !ranked.some((item) => item.nodeId === nodeId);
  // The filter also looks at a node's STTP syntax, which nobody is searching for.
  const holding = nodes.filter((node) => isNew(node) && node.text.toLowerCase().includes(query.toLowerCase()));
  yield { query, items: [...ranked, ...holding].slice(0, RESULTS), hasMore: false };
}
