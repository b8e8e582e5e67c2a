import { messageOf, SaysoError } from '../../../core/errors.ts';
import type { Memory } from '../../../core/memory/index.ts';
import { timeSlices } from '../../../core/time-slices.ts';
import type { Job } from '../../../core/types.ts';
import { Fields, refuseOversized } from '../fields.ts';
import { inBatches } from '../jobs.ts';
import { type Notes, readIdentifier } from '../notes.ts';
import type { Database } from '../store/database.ts';
import { type Incoming, identify } from '../store/records.ts';
import { upsert } from '../store/write.ts';
import { readSttp } from '../sttp/parse.ts';
import { type Layer, readLayers } from '../sttp/syntax.ts';
import { checkHeader, decodeEmbedding } from './format.ts';
import { badLine, type Line, linesOf } from './lines.ts';

const BATCH_SIZE = 500;
/** Checking waits for nothing, so an abort would not be heard. */
const YIELD_EVERY_MS = 50;
/** What may stand around nodes and lines that were copied out of Markdown. */
const SEPARATORS = /^(\s*(```\w*|---+))*\s*/;

function blame(number: number, error: unknown): SaysoError {
  return badLine(number, messageOf(error), error instanceof SaysoError ? error.code : undefined);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new Error(`An export has one whole JSON object on each line: ${messageOf(error)}`);
  }
}

function fromExportedNode(fields: Fields): Incoming {
  const [sessionId, syncKey] = ['sessionId', 'syncKey'].map(
    (key) => readIdentifier(fields, key) ?? fields.refuse(key, 'a string'),
  );
  const [timestamp, updatedAt] = ['timestamp', 'updatedAt'].map(
    (key) => fields.timestamp(key) ?? fields.refuse(key, 'an RFC 3339 time'),
  );
  const raw = fields.string('raw') ?? fields.refuse('raw', 'STTP text');
  const { result, content, refusal } = readSttp(raw, { sessionId });
  if (!result.node || refusal) throw new Error(`Its raw text is not a valid node. ${refusal?.message}`);
  refuseOversized(content.note ?? content.values, 'It');
  const embedding = fields.get('embedding') === undefined ? undefined : decodeEmbedding(fields.object('embedding'));
  // The timestamp is the line's, since a node without one was dated when it was first stored.
  return Object.assign(identify({ ...result.node, timestamp }, content, syncKey), { updatedAt, embedding });
}

/** A header may come again, as it does where two exports were joined. */
function fromExportLine({ number, text }: Line, isFirst: boolean): Incoming[] {
  try {
    const fields = new Fields(parseJson(text), 'memory');
    if (!isFirst && fields.get('format') === undefined) return [fromExportedNode(fields)];
    checkHeader(fields);
    return [];
  } catch (error) {
    throw blame(number, error);
  }
}

/** A node ends with its metrics layer, or where the next provenance layer begins. */
function* nodeRanges(text: string): Generator<{ start: number; end: number }> {
  let first: Layer | undefined;
  for (const layer of readLayers(text)) {
    if (first && layer.name === 'provenance') yield { start: first.start, end: layer.start };
    if (!first || layer.name === 'provenance') first = layer;
    if (layer.name !== 'metrics') continue;
    yield { start: first.start, end: layer.fault?.end ?? layer.end };
    first = undefined;
  }
  if (first) yield { start: first.start, end: text.length };
}

async function fromSttp(text: string, signal?: AbortSignal): Promise<Incoming[]> {
  const lineAt = (index: number): number => text.slice(0, index).split('\n').length;
  const refuseStrayText = (start: number, end: number): void => {
    const stray = start + (SEPARATORS.exec(text.slice(start, end))?.[0].length ?? 0);
    if (stray < end) throw badLine(lineAt(stray), 'It is neither a line of a Sayso export nor part of an STTP node.');
  };
  const nodes: Incoming[] = [];
  const pause = timeSlices(YIELD_EVERY_MS);
  let previousEnd = 0;
  for (const { start, end } of nodeRanges(text)) {
    await pause();
    signal?.throwIfAborted();
    refuseStrayText(previousEnd, start);
    previousEnd = end;
    const raw = text.slice(start, end);
    const { result, content, refusal } = readSttp(raw);
    if (!result.node || refusal) throw badLine(lineAt(start + (refusal?.span?.start ?? 0)), refusal?.message ?? '');
    try {
      refuseOversized(raw, 'The node');
    } catch (error) {
      throw blame(lineAt(start), error);
    }
    nodes.push(identify(result.node, content));
  }
  refuseStrayText(previousEnd, text.length);
  return nodes;
}

export async function readFile(data: Blob | string, job: Job): Promise<{ nodes: Incoming[]; isExport: boolean }> {
  const nodes: Incoming[] = [];
  const sttp: string[] = [];
  let isExport: boolean | undefined;
  const pause = timeSlices(YIELD_EVERY_MS);
  for await (const lines of linesOf(data, job)) {
    await pause();
    for (const line of lines) {
      const isBlank = !line.text.replace(SEPARATORS, '');
      const isFirst = isExport === undefined && !isBlank;
      if (isFirst) isExport = /^\s*[{[]/.test(line.text);
      if (!isExport) sttp.push(line.text);
      else if (!isBlank) nodes.push(...fromExportLine(line, isFirst));
    }
  }
  // Even an export of nothing has a header, so this is what a failed download leaves.
  if (isExport === undefined) throw new SaysoError('invalid_argument', 'Nothing was imported: the file is empty.');
  return { nodes: isExport ? nodes : await fromSttp(sttp.join('\n'), job.signal), isExport };
}

/** Checks the whole file before it writes. An export keeps its vectors; STTP text is embedded as `ingest` would. */
export async function importMemory(
  { database, notes }: { database: Database; notes: Notes },
  data: unknown,
  job: Job,
): ReturnType<Memory['import']> {
  if (typeof data !== 'string' && !(data instanceof Blob)) {
    throw new SaysoError('invalid_argument', 'import takes a Blob, a File or a string.');
  }
  await database.ready();
  const { nodes, isExport } = await readFile(data, job);
  const results = isExport
    ? await inBatches(nodes, { ...job, stage: 'import', size: BATCH_SIZE }, (batch) =>
        database.write((transaction) => upsert(transaction, batch), job.signal),
      )
    : await notes.storeAll(nodes, { ...job, stage: 'import' });
  const [created, updated] = ['created', 'updated'].map(
    (wanted) => results.filter(({ status }) => status === wanted).length,
  );
  return { created, duplicate: results.length - created - updated, ...(updated > 0 && { updated }) };
}
