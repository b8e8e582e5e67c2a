// Where else a fact is held: in its copies, and by whoever has read it.
import { EXAMPLES_SESSION } from '../../core/memory/index.ts';
import { keyTermsOf, stating, termsOf } from '../../core/text/terms.ts';
import type { Database, NodeRecord } from './store/database.ts';
import { allMatches, getRecords } from './store/scan.ts';
import type { Forgotten, Held } from './types.ts';

/** A shorter figure is too common to give a fact away. */
const CODE = /^\p{N}{3}/u;

/** The memory, then the others that state the same, and the learned wordings that would give it away. */
export function copiesOf(database: Database, nodeId: string): Promise<Held[]> {
  return database.read(async (transaction) => {
    const [original] = await getRecords(transaction, [nodeId]);
    if (!original) return [];
    const states = stating(original.text);
    const codes = [...keyTermsOf(original.text)].filter((term) => CODE.test(term));
    const holds = ({ text, sessionId }: NodeRecord): boolean =>
      states(text) || (sessionId === EXAMPLES_SESSION && termsOf(text).some((term) => codes.includes(term)));
    const copies = [original];
    for await (const records of allMatches(transaction, {})) {
      copies.push(...records.filter((record) => record.nodeId !== nodeId && holds(record)));
    }
    return copies.map(({ nodeId, text }) => ({ nodeId, text }));
  });
}

/** Tells listeners what was forgotten: at once in this worker, and by a message in other tabs. */
export class ForgetNews {
  readonly #database: Database;
  readonly #listeners = new Set<(forgotten: Forgotten) => void>();
  /** Open while anyone listens. A channel does not hear its own messages. */
  #channel?: BroadcastChannel;

  constructor(database: Database) {
    this.#database = database;
  }

  listen(listener: (forgotten: Forgotten) => void, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.#listeners.add(listener);
    this.#channel ??= this.#database.channel();
    this.#channel.onmessage = ({ data }): void => data?.forgotten && this.#tell(data.forgotten);
    signal.addEventListener('abort', () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.close();
    });
  }

  announce(forgotten: Forgotten): void {
    this.#tell(forgotten);
    const channel = this.#channel ?? this.#database.channel();
    channel.postMessage({ forgotten });
    if (channel !== this.#channel) channel.close();
  }

  close(): void {
    this.#channel?.close();
    this.#channel = undefined;
  }

  #tell(forgotten: Forgotten): void {
    for (const listener of this.#listeners) listener(forgotten);
  }
}
