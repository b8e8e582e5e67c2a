import { type ErrorCode, messageOf, SaysoError } from './errors.ts';
import type { Executed } from './types.ts';

export interface Context<Event = never> {
  /** Aborts when the caller's does, or when the link closes. */
  signal: AbortSignal;
  /** Reaches the caller's `onEvent`, in order and before the result. */
  emit(event: Event): void;
}

// biome-ignore lint/suspicious/noExplicitAny: the widest method, which every service's must extend
type Method = (input: any, context: Context<any>) => unknown;
export type Service<T> = Record<keyof T, Method>;
export type InputOf<M extends Method> = Parameters<M>[0];
export type ResultOf<M extends Method> = Awaited<ReturnType<M>>;
export interface CallOptions<M extends Method> {
  signal?: AbortSignal;
  onEvent?(event: Parameters<M>[1] extends Context<infer Event> ? Event : never): void;
}

type WireError = { code?: ErrorCode; message: string; stack?: string; calls?: Executed[] };
type Reply = { value: unknown } | { error: WireError };

/** All that crosses the port. `id` is the caller's. A call with no `method` is a ping. */
type Message = { id: number } & (
  | { kind: 'call'; method?: string; input?: unknown }
  | { kind: 'abort' }
  | { kind: 'event'; event: unknown }
  | { kind: 'reply'; reply: Reply }
);

type Outgoing = { resolve(reply: Reply): void; reject(error: unknown): void; onEvent?(event: never): void };

function toWire(thrown: unknown): WireError {
  const error = { message: messageOf(thrown), stack: thrown instanceof Error ? thrown.stack : undefined };
  return thrown instanceof SaysoError ? { ...error, code: thrown.code, calls: thrown.calls } : error;
}

function fromWire({ code, message, stack, calls }: WireError): SaysoError {
  const error = new SaysoError(code ?? 'runtime', message, { cause: stack });
  if (calls) error.calls = calls;
  return error;
}

/** Calls in both directions over one port, with signals, events, typed errors, and an end. */
export class Link<Remote extends Service<Remote>> {
  readonly #port: MessagePort;
  readonly #service: Record<string, Method>;
  readonly #outgoing = new Map<number, Outgoing>();
  readonly #pings = new Map<number, () => void>();
  readonly #incoming = new Map<number, AbortController>();
  #nextId = 0;
  #end?: SaysoError;

  constructor(port: MessagePort, service: object) {
    this.#port = port;
    this.#service = service as Record<string, Method>;
    port.addEventListener('message', this.#receive);
    port.start();
  }

  /** Whether a call still waits for its answer. */
  get waiting(): boolean {
    return this.#outgoing.size > 0;
  }

  /** An abort is passed on, and the call settles once the other end has stopped. */
  async call<Name extends keyof Remote & string>(
    method: Name,
    input: InputOf<Remote[Name]>,
    { signal, onEvent }: CallOptions<Remote[Name]> = {},
  ): Promise<ResultOf<Remote[Name]>> {
    signal?.throwIfAborted();
    if (this.#end) throw new SaysoError(this.#end.code, this.#end.message);
    const id = this.#nextId++;
    const abort = (): void => this.#post({ id, kind: 'abort' });
    signal?.addEventListener('abort', abort);
    try {
      const reply = await new Promise<Reply>((resolve, reject) => {
        this.#outgoing.set(id, { resolve, reject, onEvent });
        this.#post({ id, kind: 'call', method, input });
      });
      if ('value' in reply) return reply.value as ResultOf<Remote[Name]>;
      throw signal?.aborted ? signal.reason : fromWire(reply.error);
    } finally {
      this.#outgoing.delete(id);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Resolves when the other end next runs its event loop, and never if it has died. */
  async ping(): Promise<void> {
    if (this.#end) return;
    const id = this.#nextId++;
    await new Promise<void>((resolve) => {
      this.#pings.set(id, resolve);
      this.#post({ id, kind: 'call' });
    });
    this.#pings.delete(id);
  }

  /** Fails every call with `error`, now and later, and aborts those being served. */
  close(error: SaysoError): void {
    if (this.#end) return;
    this.#end = error;
    this.#port.removeEventListener('message', this.#receive);
    this.#port.close();
    // Each gets an error of its own, since callers add what had run.
    for (const call of this.#outgoing.values()) call.reject(new SaysoError(error.code, error.message));
    for (const controller of this.#incoming.values()) controller.abort(error);
  }

  #post(message: Message): void {
    try {
      if (!this.#end) this.#port.postMessage(message);
    } catch (cause) {
      const reason = `Only plain data can pass between the page and the worker: ${messageOf(cause)}`;
      throw new SaysoError('invalid_argument', reason, { cause });
    }
  }

  readonly #receive = ({ data }: MessageEvent<Message | undefined>): void => {
    if (data?.kind === 'call') this.#serve(data.id, data.method, data.input);
    else if (data?.kind === 'abort') this.#incoming.get(data.id)?.abort();
    else if (data?.kind === 'event') this.#deliver(data.id, data.event);
    else if (data?.kind === 'reply') (this.#outgoing.get(data.id)?.resolve ?? this.#pings.get(data.id))?.(data.reply);
  };

  /** A listener's fault is reported at its own end. Sent back, it would be an uncaught error at the other. */
  #deliver(id: number, event: unknown): void {
    const deliver = async (): Promise<void> => this.#outgoing.get(id)?.onEvent?.(event as never);
    deliver().catch((error) => console.error(error));
  }

  async #serve(id: number, method: string | undefined, input: unknown): Promise<void> {
    const controller = new AbortController();
    this.#incoming.set(id, controller);
    try {
      const emit = (event: unknown): void => this.#post({ id, kind: 'event', event });
      const value = method && (await this.#service[method](input, { signal: controller.signal, emit }));
      this.#post({ id, kind: 'reply', reply: { value } });
    } catch (thrown) {
      this.#post({ id, kind: 'reply', reply: { error: toWire(thrown) } });
    } finally {
      this.#incoming.delete(id);
    }
  }
}
