import { SaysoError } from '../../../core/errors.ts';
import type { Avec, Capability, EmbeddingTask, Provider, ProviderRequest } from '../../../core/memory/index.ts';
import { timeSlices } from '../../../core/time-slices.ts';
import { Fields } from '../fields.ts';
import { now } from '../time.ts';
import type { MemoryJob } from '../types.ts';
import { type Embedding, toUnit } from '../vectors.ts';
import { pageBackend } from './page.ts';
import type { Backend } from './types.ts';

export type Route = Omit<ProviderRequest, 'text'>;

const MODEL_FIELDS: Record<Capability, string> = {
  semantic_embedding: 'semanticModel',
  avec_embedding: 'avecEmbeddingModel',
  avec_scoring: 'avecScoringModel',
};
/** After a failure, optional embedding pauses for this many times as long as the failure took. */
const PAUSE_FACTOR = 10;
const LONGEST_PAUSE_MS = 120_000;
const YIELD_EVERY_MS = 100;

export function readRoute(request: Fields): Route {
  return {
    providerId: request.name('providerId'),
    model: request.name('model'),
    policy: request.choice('policy', ['required', 'preferred', 'auto']),
  };
}

function refuse(message: string): never {
  throw new SaysoError('invalid_argument', message);
}

export class Providers {
  readonly #builtIn: Backend[];
  readonly #backends: Map<string, Backend>;
  #defaultId?: string;
  #routedModels = new Map<string, Record<string, string | undefined>>();
  #pausedUntil = 0;

  constructor(builtIn: Backend[]) {
    this.#builtIn = builtIn;
    this.#backends = new Map(builtIn.map((backend) => [backend.id, backend]));
  }

  register(provider: Provider, signal?: AbortSignal): void {
    const backend = pageBackend(provider);
    if (signal?.aborted) return;
    this.#backends.set(backend.id, backend);
    this.#pausedUntil = 0;
    signal?.addEventListener('abort', () => {
      if (this.#backends.get(backend.id) !== backend) return;
      const replaced = this.#builtIn.find(({ id }) => id === backend.id);
      if (replaced) this.#backends.set(backend.id, replaced);
      else this.#backends.delete(backend.id);
    });
  }

  route(routing: unknown): void {
    const fields = new Fields(routing, 'routeProviders', ['defaultProviderId', 'providers']);
    const providers = fields.object('providers');
    const routedModels = providers.keys().map((id) => {
      const models = providers.object(id, Object.values(MODEL_FIELDS));
      return [id, Object.fromEntries(models.keys().map((key) => [key, models.name(key)]))] as const;
    });
    this.#defaultId = fields.name('defaultProviderId');
    this.#routedModels = new Map(routedModels);
    this.#pausedUntil = 0;
  }

  list(): { id: string; capabilities: Capability[] }[] {
    return Array.from(this.#backends.values(), ({ id, capabilities }) => ({ id, capabilities: [...capabilities] }));
  }

  #capable(capability: Capability): Backend[] {
    return [...this.#backends.values()].filter(({ capabilities }) => capabilities.includes(capability));
  }

  #routedModel(id: string, capability: Capability): string | undefined {
    return this.#routedModels.get(id)?.[MODEL_FIELDS[capability]];
  }

  #resolve(capability: Capability, { providerId, model, policy = 'auto' }: Route): { backend: Backend; route: Route } {
    const capable = this.#capable(capability);
    const wanted = providerId ?? this.#defaultId;
    const named = capable.find(({ id }) => id === wanted);
    // A default that only embeds must not stop the model from scoring.
    const insists = policy === 'required' || (policy === 'auto' && providerId !== undefined);
    if (!named && insists) {
      if (wanted === undefined) refuse('The policy "required" needs a providerId.');
      if (this.#backends.has(wanted)) refuse(`The provider "${wanted}" does not offer ${capability}.`);
      refuse(`No provider is called "${wanted}". Add it with registerProvider.`);
    }
    const backend = named ?? capable[0] ?? refuse(`No provider offers ${capability}. Add one with registerProvider.`);
    const routedModel = model ?? this.#routedModel(backend.id, capability);
    return { backend, route: { providerId: backend.id, policy, ...(routedModel && { model: routedModel }) } };
  }

  async embed(
    text: string,
    requested: Route,
    { task = 'semantic_embedding', passages = false, ...job }: { task?: EmbeddingTask; passages?: boolean } & MemoryJob,
  ): Promise<{ vectors: ArrayLike<number>[]; providerId: string; model: string }> {
    const { backend, route } = this.#resolve(task, requested);
    const result = await backend.embed?.({ ...route, text, task }, { ...job, passages });
    if (!result) refuse(`The provider "${backend.id}" does not embed.`);
    return { vectors: result.vectors, providerId: backend.id, model: route.model ?? result.model };
  }

  async scoreAvec(text: string, requested: Route, signal?: AbortSignal): Promise<Avec> {
    const { backend, route } = this.#resolve('avec_scoring', requested);
    return (
      (await backend.score?.({ ...route, text }, signal)) ?? refuse(`The provider "${backend.id}" does not score.`)
    );
  }

  /** Embeds texts for the store. A model that cannot be loaded is not tried again for every text. */
  embedderFor(route: Route, { signal, consent }: MemoryJob): (text: string) => Promise<Embedding> {
    let loadFailure: SaysoError | undefined;
    const pause = timeSlices(YIELD_EVERY_MS);
    return async (text) => {
      if (loadFailure) throw loadFailure;
      // Embedding never leaves the microtask queue, so an abort or a search would not be heard.
      await pause();
      signal?.throwIfAborted();
      const { vectors, model } = await this.embed(text, route, { passages: true, signal, consent }).catch((error) => {
        const codes = ['download', 'integrity', 'unsupported_model', 'storage'];
        if (error instanceof SaysoError && codes.includes(error.code)) loadFailure = error;
        throw error;
      });
      const dimensions = vectors[0].length;
      const joined = new Float32Array(vectors.length * dimensions);
      for (const [index, vector] of vectors.entries()) joined.set(toUnit(vector), index * dimensions);
      return { model, dimensions, vectors: joined, embeddedAt: now() };
    };
  }

  /** For storing and searching, which go on without vectors rather than fail or wait for each text in turn. */
  async optionally<T>(embedding: () => Promise<T>, signal?: AbortSignal): Promise<T | undefined> {
    const start = Date.now();
    if (start < this.#pausedUntil) return undefined;
    try {
      return await embedding();
    } catch {
      signal?.throwIfAborted();
      const took = Date.now() - start;
      if (took >= 250) this.#pausedUntil = Date.now() + Math.min(LONGEST_PAUSE_MS, PAUSE_FACTOR * took);
      return undefined;
    }
  }

  /** The provider that makes vectors of that model, else one that names its model only once loaded. */
  makerOf(model: string): string | undefined {
    const capable = this.#capable('semantic_embedding');
    const modelOf = (backend: Backend): string | undefined =>
      (this.#routedModel(backend.id, 'semantic_embedding') ?? backend.model)?.toLowerCase();
    const maker = capable.find((backend) => modelOf(backend) === model.toLowerCase());
    return (maker ?? capable.find((backend) => modelOf(backend) === undefined))?.id;
  }
}
