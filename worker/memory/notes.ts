import { SaysoError } from '../../core/errors.ts';
import { sha256Sync } from '../../core/hash-sync.ts';
import { EXAMPLES_SESSION, type Ingested, type Stored } from '../../core/memory/index.ts';
import type { Job } from '../../core/types.ts';
import { Fields } from './fields.ts';
import { createQueue, inBatches } from './jobs.ts';
import type { Providers } from './providers/registry.ts';
import type { Database } from './store/database.ts';
import { revisionOf } from './store/ledger.ts';
import { type Incoming, identify, textOfNode } from './store/records.ts';
import { firstMatches, getRecords } from './store/scan.ts';
import { statusAgainst, upsert } from './store/write.ts';
import { describeDiagnostic } from './sttp/diagnostics.ts';
import { PROFILES, readSttp } from './sttp/parse.ts';
import { writeSttp } from './sttp/write.ts';
import { now } from './time.ts';
import type { Example, MemoryJob } from './types.ts';

const BATCH_SIZE = 50;
const SUMMARY_LENGTH = 200;
const MAX_EXAMPLES = 500;

type CheckedNote = { text: string; sessionId: string; timestamp: string; tool?: string };

function readNote(value: unknown, path: string, defaultTime: string): CheckedNote {
  const fields = new Fields(value, path);
  const text = fields.text('text');
  if (!text.trim()) fields.refuse('text', 'a string that is not blank');
  return {
    text,
    sessionId: readIdentifier(fields, 'sessionId') ?? 'default',
    timestamp: fields.timestamp('timestamp') ?? defaultTime,
  };
}

/** Ids and keys are copied into every index, so they are kept short. */
export function readIdentifier(fields: Fields, key: string): string | undefined {
  const value = fields.name(key);
  if (value && value.length > 1000) throw new SaysoError('limit', `${fields.path}.${key} is over 1,000 characters.`);
  return value;
}

function summaryOf(text: string): string {
  const trimmed = text.trim();
  if (trimmed.length <= SUMMARY_LENGTH) return trimmed;
  return `${trimmed.slice(0, SUMMARY_LENGTH).replace(/\s+\S{0,30}$|\p{Surrogate}$/u, '')}…`;
}

function fromNote({ text, sessionId, timestamp, tool }: CheckedNote, syncKey?: string): Incoming {
  const draft = { sessionId, timestamp, contextSummary: summaryOf(text), content: { text, tool } };
  const { result, content } = readSttp(writeSttp(draft, tool === undefined ? 'note' : 'example'), { sessionId });
  if (!result.node) throw new SaysoError('invalid_argument', `The note cannot be stored. ${result.error}`);
  return identify(result.node, content, syncKey);
}

/** Stores notes, STTP nodes and learned examples. */
export class Notes {
  readonly #database: Database;
  readonly #providers: Providers;
  /** Calls that were not awaited still store in the order that they were made. */
  readonly #queue = createQueue();
  #examples?: { revision: string; list: Example[] };

  constructor(database: Database, providers: Providers) {
    this.#database = database;
    this.#providers = providers;
  }

  /** Embeds what is new, and commits it all together. */
  async #store(nodes: Incoming[], job: MemoryJob): Promise<Stored[]> {
    const { signal } = job;
    const nodeIds = nodes.map(({ nodeId }) => nodeId);
    const stored = await this.#database.read((transaction) => getRecords(transaction, nodeIds), signal);
    const embed = this.#providers.embedderFor({}, job);
    for (const [index, incoming] of nodes.entries()) {
      const text = textOfNode(incoming.node, incoming.content).trim();
      if (!text || statusAgainst(stored[index], incoming) === 'duplicate') continue;
      incoming.embedding = await this.#providers.optionally(() => embed(text), signal);
    }
    return this.#database.write((transaction) => upsert(transaction, nodes), signal);
  }

  storeAll(nodes: Incoming[], job: Job & { stage: string }): Promise<Stored[]> {
    return inBatches(nodes, { ...job, size: BATCH_SIZE }, (batch) =>
      this.#queue(() => this.#store(batch, job), job.signal),
    );
  }

  async remember(request: unknown, job: MemoryJob): Promise<Stored | Stored[]> {
    const time = now();
    const isList = Array.isArray(request);
    const notes = isList
      ? Array.from(request, (note, index) => readNote(note, `notes[${index}]`, time))
      : [readNote(request, 'note', time)];
    const storeBatch = async (batch: CheckedNote[]): Promise<Stored[]> =>
      this.#store(
        batch.map((note) => fromNote(note)),
        job,
      );
    const results = await inBatches(notes, { ...job, stage: 'remember', size: BATCH_SIZE }, (batch) =>
      this.#queue(() => storeBatch(batch), job.signal),
    );
    return isList ? results : results[0];
  }

  async ingest(request: unknown, { signal }: Job): Promise<Ingested> {
    const fields = new Fields(request, 'ingest', ['sttp', 'sessionId', 'profile', 'syncKey']);
    const syncKey = readIdentifier(fields, 'syncKey');
    const options = { sessionId: readIdentifier(fields, 'sessionId'), profile: fields.choice('profile', PROFILES) };
    const { result, content, refusal } = readSttp(fields.text('sttp'), options);
    const { node } = result;
    if (!node || refusal) {
      const validationError = refusal && describeDiagnostic(refusal);
      return { nodeId: '', syncKey: '', status: 'skipped', psi: 0, valid: false, validationError };
    }
    const [stored] = await this.#queue(async () => this.#store([identify(node, content, syncKey)], { signal }), signal);
    return { ...stored, psi: node.psi, valid: true };
  }

  async learn(example: Example): Promise<void> {
    const fields = new Fields(example, 'example');
    const tool = fields.name('tool') ?? fields.refuse('tool', 'a string');
    const note = { ...readNote(example, 'example', now()), sessionId: EXAMPLES_SESSION, tool };
    const wording = note.text.toLowerCase().replace(/\s+/g, ' ').trim();
    const incoming = fromNote(note, sha256Sync(wording));
    await this.#database.write((transaction) => upsert(transaction, [incoming]));
  }

  /** The agent asks before every request, so the list is read again only after the store has changed. */
  examples(): Promise<Example[]> {
    return this.#database.read(async (transaction) => {
      const revision = await revisionOf(transaction);
      if (this.#examples?.revision !== revision) {
        const records = await firstMatches(transaction, { conditions: { sessions: [EXAMPLES_SESSION] } }, MAX_EXAMPLES);
        const list = records.reverse().flatMap(({ tool, text }) => (tool === undefined ? [] : { tool, text }));
        this.#examples = { revision, list };
      }
      return structuredClone(this.#examples.list);
    });
  }
}
