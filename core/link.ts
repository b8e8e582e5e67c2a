import { expose, releaseProxy, wrap } from 'comlink';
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

/** What each end exposes through Comlink. Nothing is proxied, so a call leaves no port behind. */
interface Wire {
  call(id: number, method: string, input: unknown): Promise<Reply>;
  abort(id: number): void;
  emit(id: number, event: unknown): void;
  ping(): void;
}

function toWire(thrown: unknown): WireError {
  const error = { message: messageOf(thrown), stack: thrown instanceof Error ? thrown.stack : undefined };
  return thrown instanceof SaysoError ? { ...error, code: thrown.code, calls: thrown.calls } : error;
}

function fromWire({ code, message, stack, calls }: WireError): SaysoError {
  const error = new SaysoError(code ?? 'runtime', message, { cause: stack });
  if (calls) error.calls = calls;
  return error;
}

/** Calls in both directions over one port. It adds to Comlink: signals, events, typed errors, and an end. */
export class Link<Remote extends Service<Remote>> {
  readonly #port: MessagePort;
  #wire?: Wire & { [releaseProxy](): void };
  readonly #outgoing = new Map<number, { reject(error: unknown): void; onEvent?(event: never): void }>();
  readonly #incoming = new Map<number, AbortController>();
  #nextId = 0;
  #end?: SaysoError;

  constructor(port: MessagePort, service: object) {
    this.#port = port;
    this.#wire = wrap(port) as never;
    const wire: Wire = {
      call: (id, method, input) => this.#serve(id, (service as Record<string, Method>)[method], input),
      abort: (id) => this.#incoming.get(id)?.abort(),
      emit: (id, event) => this.#deliver(id, event),
      ping: () => {},
    };
    expose(wire, port);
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
    const abort = (): void => this.#wire?.abort(id);
    signal?.addEventListener('abort', abort);
    try {
      const reply = await new Promise<Reply>((resolve, reject) => {
        this.#outgoing.set(id, { reject, onEvent });
        this.#wire?.call(id, method, input).then(resolve, (cause) => {
          const message = `Only plain data can pass between the page and the worker: ${messageOf(cause)}`;
          reject(new SaysoError('invalid_argument', message, { cause }));
        });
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
    await this.#wire?.ping();
  }

  /** Fails every call with `error`, now and later, and aborts those being served. */
  close(error: SaysoError): void {
    if (this.#end) return;
    this.#end = error;
    // Comlink holds the port until the proxy is collected, and the port's listener holds the proxy.
    this.#wire?.[releaseProxy]();
    this.#wire = undefined;
    this.#port.close();
    // Each gets an error of its own, since callers add what had run.
    for (const call of this.#outgoing.values()) call.reject(new SaysoError(error.code, error.message));
    for (const controller of this.#incoming.values()) controller.abort(error);
  }

  /** A listener's fault is reported at its own end. Sent back, it would be an uncaught error at the other. */
  #deliver(id: number, event: unknown): void {
    const deliver = async (): Promise<void> => this.#outgoing.get(id)?.onEvent?.(event as never);
    deliver().catch((error) => console.error(error));
  }

  async #serve(id: number, method: Method, input: unknown): Promise<Reply> {
    const controller = new AbortController();
    this.#incoming.set(id, controller);
    try {
      if (this.#end) throw this.#end;
      const emit = (event: unknown): void => this.#wire?.emit(id, event);
      return { value: await method(input, { signal: controller.signal, emit }) };
    } catch (thrown) {
      return { error: toWire(thrown) };
    } finally {
      this.#incoming.delete(id);
    }
  }
}
