import { abortable } from '../../core/abortable.ts';
import { SaysoError } from '../../core/errors.ts';
import type { Examine } from '../../core/gate/types.ts';
import { isRecord } from '../../core/json.ts';
import type { Memory } from '../../core/memory/index.ts';
import type { HostInfo, WorkerSettings } from '../../core/protocol.ts';
import { PageAgent } from './agent.ts';
import type { Launch } from './connection.ts';
import { guardLoading, lookForCrash } from './crash-guard.ts';
import { launchInFrame } from './frame.ts';
import { createMemory } from './memory.ts';
import { serveAgents } from './page-service.ts';
import { persist } from './persist.ts';
import { Runtime } from './runtime.ts';
import { toJsonSchema } from './schema.ts';
import type { Agent, AgentOptions, GenerateRequest, HostOptions, Models } from './types.ts';

const RELATIVE_URL = /^\.{0,2}\//;

/** The options that go to the worker, which checks their values. */
export function settingsOf(options: HostOptions): WorkerSettings {
  if (!isRecord(options as unknown)) throw new SaysoError('invalid_argument', "A host's options must be an object.");
  for (const name of ['model', 'sha256', 'embedder', 'hub', 'runtime', 'namespace'] as const) {
    if (options[name] !== undefined && typeof options[name] !== 'string') {
      throw new SaysoError('invalid_argument', `The option ${name} must be a string.`);
    }
  }
  const { model, sha256, embedder, hub, namespace, backend, threads } = options;
  return { model, sha256, embedder, hub, namespace, backend, threads };
}

/** A worker with its models and memory. Several agents may share one. */
export class Host {
  readonly models: Models;
  readonly memory: Memory;
  readonly #runtime: Runtime;
  readonly #agents = new Map<number, PageAgent>();
  #nextAgent = 0;

  /** Resolves when the worker answers. Models load on first need. */
  static async open(options: HostOptions = {}): Promise<Host> {
    const settings = settingsOf(options);
    const launch = launchInFrame(options.runtime);
    // The worker would resolve these against the runtime's folder.
    for (const name of ['model', 'embedder', 'hub'] as const) {
      const value = settings[name];
      if (value && RELATIVE_URL.test(value)) settings[name] = new URL(value, document.baseURI).href;
    }
    await lookForCrash();
    return new Host(launch, settings, options).start(options.signal);
  }

  protected constructor(launch: Launch, settings: WorkerSettings, { onProgress }: HostOptions) {
    const runtime: Runtime = new Runtime(launch, settings, () => ({
      ...serveAgents(this.#agents),
      'memory.provide': provide,
      progress: (progress) => onProgress?.(progress),
      warn: (message) => console.warn(`Sayso: ${message}`),
      guard: (_, { signal, emit }) =>
        guardLoading(() => {
          emit(undefined);
          return new Promise((resolve) => signal.addEventListener('abort', () => resolve()));
        }),
      persist,
      info: (info) => {
        runtime.info = info;
      },
    }));
    const { memory, provide } = createMemory(runtime);
    this.#runtime = runtime;
    this.memory = memory;
    this.models = {
      status: ({ only } = {}) => runtime.call('models.status', { only }),
      load: ({ only, signal, onProgress } = {}) =>
        runtime.call('models.load', { only }, { signal, onEvent: onProgress }),
      remove: ({ only } = {}) => runtime.call('models.remove', { only }),
    };
  }

  protected async start(signal?: AbortSignal): Promise<this> {
    signal?.throwIfAborted();
    try {
      await abortable(this.#runtime.connect(), signal);
      return this;
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  get info(): HostInfo {
    return this.#runtime.info;
  }

  async agent(options: AgentOptions = {}): Promise<Agent> {
    const id = this.#nextAgent++;
    const agent = new PageAgent(id, this.#runtime, options, () => this.#agents.delete(id));
    this.#agents.set(id, agent);
    try {
      await agent.open();
      return agent;
    } catch (error) {
      await agent.close();
      throw error;
    }
  }

  /** Plain generation. With a schema, the result is JSON text that passes it. */
  async generate(request: GenerateRequest): Promise<string> {
    if (typeof request?.prompt !== 'string') throw new SaysoError('invalid_argument', 'Pass { prompt } to generate.');
    const { prompt, schema, maxTokens, signal, onText } = request;
    const input = { prompt, maxTokens, schema: schema && toJsonSchema(schema) };
    return this.#runtime.call('generate', input, { signal, onEvent: onText });
  }

  /** For the gate's `examine` hook. It fetches the examiner from the runtime folder on first use. */
  readonly examine: Examine = ({ known, answer, signal }) =>
    this.#runtime.call('examine', { known, answer }, { signal });

  /** Ends the worker and every agent. Stored models and memories stay. */
  async close(): Promise<void> {
    const closing = this.#runtime.close();
    for (const agent of this.#agents.values()) agent.lapses.lapsePending('the host was closed');
    await closing;
    this.#agents.clear();
  }
}
