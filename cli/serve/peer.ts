// JSON-RPC 2.0 in both directions, one UTF-8 message a line. Either end may `cancel` a request that it sent.
import { isUtf8 } from 'node:buffer';
import type { Readable, Writable } from 'node:stream';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';

export type Params = Record<string, unknown>;
export type Method = (params: Params, signal: AbortSignal) => unknown;
type Id = string | number | null;

const CODES = { parse: -32700, request: -32600, method: -32601, params: -32602, sayso: -32000 };
const NEWLINE = 0x0a;

async function* linesOf(input: Readable): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  for await (let chunk of input as AsyncIterable<Buffer>) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...parts, chunk.subarray(0, end)]);
      parts = [];
      chunk = chunk.subarray(end + 1);
    }
    parts.push(chunk);
  }
  yield Buffer.concat(parts);
}

export class Peer {
  readonly #output: Writable;
  readonly #outgoing = new Map<unknown, { resolve(value: unknown): void; reject(error: unknown): void }>();
  readonly #incoming = new Map<unknown, AbortController>();
  readonly #serving = new Set<Promise<void>>();
  #methods = new Map<string, Method>();
  #nextId = 1;
  #gone?: Error;

  constructor(output: Writable) {
    this.#output = output;
  }

  /** Resolves when the input ends, or either stream breaks. */
  async listen(input: Readable, methods: Record<string, Method>): Promise<void> {
    this.#methods = new Map(Object.entries(methods));
    this.#output.on('error', () => input.destroy());
    try {
      for await (const line of linesOf(input)) this.#receive(line);
    } catch {
      // A broken pipe means the same as a closed one, and nobody is left to tell.
    }
    this.#gone = new Error('The caller has gone.');
    for (const { reject } of this.#outgoing.values()) reject(this.#gone);
  }

  /** Resolves when every request so far has its answer. */
  async answered(): Promise<void> {
    await Promise.all(this.#serving);
  }

  async call(method: string, params: Params, signal?: AbortSignal): Promise<unknown> {
    signal?.throwIfAborted();
    if (this.#gone) throw this.#gone;
    const id = this.#nextId++;
    const cancel = (): void => {
      this.#send({ method: 'cancel', params: { id } });
      this.#outgoing.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#outgoing.set(id, { resolve, reject });
        this.#send({ id, method, params });
      });
    } finally {
      this.#outgoing.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  #send(message: object): void {
    if (this.#output.writable) this.#output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  #refuse(id: Id | undefined, code: number, message: string, data: object = { code: 'invalid_argument' }): void {
    if (id !== undefined) this.#send({ id, error: { code, message, data } });
  }

  #receive(line: Buffer): void {
    const text = line.toString().trim();
    if (text === '') return;
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch (error) {
      this.#refuse(null, CODES.parse, `Each line must be one JSON object: ${messageOf(error)}`);
      return;
    }
    const fault = isUtf8(line) ? undefined : 'The text is not valid UTF-8.';
    if (isRecord(message) && !('method' in message) && ('result' in message || 'error' in message)) {
      this.#settle(message, fault);
    } else this.#accept(isRecord(message) ? message : {}, fault);
  }

  /** An answer that comes after its call was cancelled is dropped. */
  #settle({ id, result, error }: Params, fault?: string): void {
    const call = this.#outgoing.get(id);
    if (fault) call?.reject(new Error(fault));
    else if (error) call?.reject(new Error(String((error as Params).message ?? error)));
    else call?.resolve(result);
  }

  #accept({ jsonrpc, id: given, method: name, params = {} }: Params, fault?: string): void {
    const id = given === undefined || typeof given === 'string' || typeof given === 'number' ? given : null;
    const method = this.#methods.get(name as string);
    if (jsonrpc !== '2.0' || typeof name !== 'string' || id !== given) {
      this.#refuse(id ?? null, CODES.request, 'A request is one object, with jsonrpc "2.0", an id and a method.');
    } else if (fault || !isRecord(params)) this.#refuse(id, CODES.params, fault ?? 'params must be an object.');
    else if (name === 'cancel') this.#incoming.get(params.id)?.abort();
    else if (!method) this.#refuse(id, CODES.method, `There is no method ${JSON.stringify(name)}.`);
    else {
      const serving: Promise<void> = this.#serve(id, method, params).finally(() => this.#serving.delete(serving));
      this.#serving.add(serving);
    }
  }

  async #serve(id: Id | undefined, method: Method, params: Params): Promise<void> {
    const controller = new AbortController();
    this.#incoming.set(id, controller);
    try {
      const result = (await method(params, controller.signal)) ?? null;
      if (id !== undefined) this.#send({ id, result });
    } catch (error) {
      const { code, calls } = error instanceof SaysoError ? error : { code: 'runtime', calls: undefined };
      this.#refuse(id, CODES.sayso, messageOf(error), { code: controller.signal.aborted ? 'aborted' : code, calls });
    } finally {
      this.#incoming.delete(id);
    }
  }
}
