import { abortable } from '../../core/abortable.ts';
import { SaysoError } from '../../core/errors.ts';
import type { HostInfo, PageService, WorkerSettings } from '../../core/protocol.ts';
import { Connection, type Launch } from './connection.ts';

const closedError = (): SaysoError => new SaysoError('closed', 'This host is closed. Open another with Host.open().');

/** Keeps a worker available: when one dies, the next call starts another. */
export class Runtime {
  info!: HostInfo;
  readonly #start: () => Connection;
  readonly #settings: WorkerSettings;
  readonly #life = new AbortController();
  #current?: { connection: Connection; ready: Promise<Connection> };
  #closing?: Promise<void>;

  constructor(launch: Launch, settings: WorkerSettings, service: () => PageService) {
    this.#start = () => new Connection(launch, service());
    this.#settings = settings;
  }

  /** Aborts, with a `closed` error, as soon as closing begins. */
  get closed(): AbortSignal {
    return this.#life.signal;
  }

  get running(): boolean {
    return !this.closed.aborted && this.#current?.connection.ended.aborted === false;
  }

  /** The same promise for as long as one worker lives, so calls reach it in the order they were made. */
  connect(): Promise<Connection> {
    if (this.closed.aborted) return Promise.reject(closedError());
    if (this.#current && this.running) return this.#current.ready;
    const connection = this.#start();
    connection.ended.addEventListener('abort', () => {
      this.info = { ...this.info, backend: null };
    });
    const ready = connection.open(this.#settings).then((info) => {
      this.info = info;
      return connection;
    });
    this.#current = { connection, ready };
    return ready;
  }

  readonly call: Connection['call'] = (method, input, options) =>
    this.settle(
      this.connect().then((connection) => connection.call(method, input, options)),
      options?.signal,
    );

  /** What a caller sees of `work`: it ends at once on an abort, and with `closed` if the host closes meanwhile. */
  settle<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
    const outcome = work.catch((error) => {
      throw this.closed.aborted ? closedError() : error;
    });
    return abortable(outcome, signal);
  }

  close(): Promise<void> {
    this.#life.abort(closedError());
    this.#closing ??= this.#current?.connection.close(closedError()) ?? Promise.resolve();
    return this.#closing;
  }
}

/** State that the page keeps a copy of, and sets up in each new worker before anything else is asked of it. */
export class Attachment {
  readonly #runtime: Runtime;
  readonly #setUp: (connection: Connection) => Promise<void>;
  #current?: { base: Promise<Connection>; ready: Promise<Connection> };

  constructor(runtime: Runtime, setUp: (connection: Connection) => Promise<void>) {
    this.#runtime = runtime;
    this.#setUp = setUp;
  }

  /** Whether the present worker has it. If not, there is nothing to undo there. */
  get attached(): boolean {
    return this.#runtime.running && this.#current?.base === this.#runtime.connect();
  }

  readonly call: Connection['call'] = (method, input, options) =>
    this.connect().then((connection) => connection.call(method, input, options));

  connect(): Promise<Connection> {
    const base = this.#runtime.connect();
    if (this.#current?.base !== base) {
      const ready = base.then(async (connection) => {
        await this.#setUp(connection);
        return connection;
      });
      this.#current = { base, ready };
      ready.catch(() => {
        if (this.#current?.ready === ready) this.#current = undefined;
      });
    }
    return this.#current.ready;
  }
}
