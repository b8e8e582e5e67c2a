import { EXAMPLES_SESSION, type Found } from '../../../core/memory/index.ts';
import { searchStemOf, searchWordsOf } from '../../../core/text/search-words.ts';
import { Fields } from '../fields.ts';
import { queryTerms } from '../lexicon.ts';
import { MAX_PAGE } from '../primitives/paging.ts';
import type { Providers } from '../providers/registry.ts';
import { readConditions } from '../selection.ts';
import type { Catalog } from '../store/catalog.ts';
import { textOfEntry } from '../store/records.ts';
import type { MemoryJob } from '../types.ts';
import { toUnit } from '../vectors.ts';
import { dateFit } from './dates.ts';
import { type Hit, type Query, rank } from './rank.ts';
import { relevanceOf } from './relevance.ts';
import { type Row, searchedText, type WordIndex } from './word-index.ts';

type Parts = { catalog: Catalog; index: WordIndex; providers: Providers };

/** Once for each provider behind the candidates' vectors. If they have none, no model is loaded. */
async function embedQuery(
  providers: Providers,
  text: string,
  candidates: Row[],
  job: MemoryJob,
): Promise<Query['vectors']> {
  const models = new Set<string>();
  for (const { entry } of candidates) if (entry.embeddingModel !== null) models.add(entry.embeddingModel);
  const byModel = new Map<string, Float32Array>();
  for (const providerId of new Set([...models].flatMap((model) => providers.makerOf(model) ?? []))) {
    const embedded = await providers.optionally(() => providers.embed(text, { providerId }, job), job.signal);
    if (embedded) byModel.set(embedded.model.toLowerCase(), toUnit(embedded.vectors[0]));
  }
  return new Map(Array.from(models, (model) => [model, byModel.get(model.toLowerCase())]));
}

function toFound({ entry, score, cosine, parts }: Hit, terms: Map<string, string>): Found {
  const { nodeId, syncKey, sessionId, timestamp } = entry;
  const text = textOfEntry(entry);
  const held = new Set(searchWordsOf(searchedText(entry)).map(searchStemOf));
  const matched = [...terms].flatMap(([stem, word]) => (held.has(stem) ? word : []));
  const relevance = relevanceOf([...terms.keys()], held, cosine);
  return { nodeId, syncKey, sessionId, text, timestamp, score, relevance, why: { ...parts, matched } };
}

export async function search(parts: Parts, request: unknown, job: MemoryJob): Promise<{ results: Found[] }> {
  const { catalog, index, providers } = parts;
  const fields = new Fields(request, 'search', ['text', 'scope', 'filter', 'limit']);
  const text = fields.query('text') ?? fields.refuse('text', 'a string');
  const limit = fields.count('limit', 10, MAX_PAGE);
  const conditions = readConditions(fields);
  const { inScope, passesFilter } = await catalog.select(conditions, job);
  if (!text) return { results: [] };

  const hidden = conditions.sessions ? undefined : EXAMPLES_SESSION;
  const isCandidate = (row: Row | undefined): row is Row =>
    row !== undefined && row.entry.session !== hidden && inScope(row.entry) && passesFilter(row.entry);
  const selected = index.rows.filter(isCandidate);
  const vectors = await embedQuery(providers, text, selected, job);
  // Another call may have brought in changes while the query was embedded.
  const candidates = selected.filter((row) => index.rows[row.slot] === row);

  index.link();
  const terms = queryTerms(text);
  const hits = rank(index, candidates, { stems: [...terms.keys()], vectors, dateFit: dateFit(text) }, limit);
  return { results: hits.map((hit) => toFound(hit, terms)) };
}
