import { SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { MEMORY_METHODS, type Memory, type Provider } from '../../core/memory/index.ts';
import { postable } from '../../core/memory/request.ts';
import {
  type MemoryMethod,
  type PageService,
  PROVIDER_METHODS,
  type ProviderDescription,
} from '../../core/protocol.ts';
import type { Abortable, Job } from '../../core/types.ts';
import { persist } from './persist.ts';
import { plain } from './plain.ts';
import { Attachment, type Runtime } from './runtime.ts';

const WRITES: MemoryMethod[] = ['remember', 'import', 'ingest'];

/** `host.memory`, and the way by which the worker calls the page's providers. */
export function createMemory(runtime: Runtime): { memory: Memory; provide: PageService['memory.provide'] } {
  const providers = new Map<number, { provider: Provider; description: ProviderDescription }>();
  let nextKey = 0;
  let routing: unknown;
  let askedToPersist = false;

  const worker = new Attachment(runtime, async (connection) => {
    for (const { description } of known()) await connection.call('memory.addProvider', description);
    if (routing) await connection.call('memory.call', { method: 'routeProviders', request: routing });
  });

  function known(): { description: ProviderDescription }[] {
    return [...providers.values()];
  }

  async function call(method: MemoryMethod, given: unknown, { signal, onProgress }: Job = {}): Promise<unknown> {
    const request = method === 'import' ? given : postable(given);
    const work = worker.call('memory.call', { method, request }, { signal, onEvent: onProgress });
    const result = await runtime.settle(work, signal);
    if (method === 'routeProviders') routing = request;
    if (WRITES.includes(method) && !askedToPersist) {
      askedToPersist = true;
      void persist();
    }
    return result;
  }

  async function registerProvider(provider: Provider, { signal }: Abortable = {}): Promise<void> {
    if (!isRecord(provider)) throw new SaysoError('invalid_argument', 'A provider must be an object.');
    const { id, capabilities, model } = provider;
    const key = nextKey++;
    const methods = PROVIDER_METHODS.filter((method) => typeof provider[method] === 'function');
    const description = plain({ key, id, capabilities, model, methods }, 'The provider');
    if (signal?.aborted) return;
    await runtime.settle(worker.call('memory.addProvider', description));
    for (const earlier of known()) if (earlier.description.id === id) providers.delete(earlier.description.key);
    providers.set(key, { provider, description });

    function remove(): void {
      providers.delete(key);
      if (worker.attached) worker.call('memory.removeProvider', key).catch(() => {});
    }
    if (signal?.aborted) remove();
    else signal?.addEventListener('abort', remove, { once: true });
  }

  const calls = MEMORY_METHODS.map((method) => [method, (request: unknown, job?: Job) => call(method, request, job)]);
  return {
    memory: { ...Object.fromEntries(calls), export: (job) => call('export', undefined, job), registerProvider },
    provide({ key, method, request }) {
      const provider = providers.get(key)?.provider;
      if (!provider) throw new Error('The provider has been removed.');
      return provider[method]?.(request as never);
    },
  };
}
