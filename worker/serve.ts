// Wires the worker's parts together, in a browser and in Node alike.
import type { AgentApi } from '../core/agent-protocol.ts';
import { SaysoError } from '../core/errors.ts';
import { type Context, Link } from '../core/link.ts';
import type { HostInfo, PageService, WorkerService, WorkerSettings } from '../core/protocol.ts';
import type { Job, Progress } from '../core/types.ts';
import { askerOf, callbacksOf, notify, providerOf, underGuard } from './callbacks.ts';
import type { MemoryOptions, WorkerMemory } from './memory/index.ts';
import { modelsForAgent } from './models/consent.ts';
import { openModels } from './models/index.ts';
import type { ModelHooks, ModelInfo, Models, Platform } from './models/platform.ts';
import { loadPart } from './parts.ts';
import { lazyPlanner } from './planner/lazy.ts';
import type { GenerateRequest } from './writer/generate/index.ts';

/** What differs between a browser and Node. */
export interface Place {
  /** Of the page. With the namespace, it keys memory. */
  origin: string;
  isolated: boolean;
  platform(hooks: ModelHooks): Platform;
  /** Where memory is kept, if not in IndexedDB. */
  database?(namespace?: string): Promise<MemoryOptions['database']>;
}

const jobOf = ({ signal, emit }: Context<Progress>): Job => ({ signal, onProgress: emit });

export function serve(port: MessagePort, place: Place): void {
  const agents = new Map<number, AgentApi>();
  const providers = new Map<number, AbortController>();
  let settings: WorkerSettings;
  let models: Models;
  let memory: Promise<WorkerMemory> | undefined;

  const infoOf = (info: ModelInfo): HostInfo => ({ ...info, isolated: place.isolated });

  const generate = async (request: GenerateRequest): Promise<string> =>
    (await loadPart(import('./writer/generate/index.ts'))).generateWith(models, request);

  function getMemory(): Promise<WorkerMemory> {
    models.expectMemory();
    memory ??= loadPart(import('./memory/index.ts')).then(async ({ openMemory }) =>
      openMemory({
        origin: place.origin,
        namespace: settings.namespace,
        database: await place.database?.(settings.namespace),
        embedder: (signal, consent) => models.embedder(signal, consent),
        generate,
      }),
    );
    return memory;
  }

  function find(id: number): AgentApi {
    const agent = agents.get(id);
    if (!agent) throw new SaysoError('closed', 'This agent is closed. Make another with host.agent().');
    return agent;
  }

  const service: WorkerService = {
    async open(given) {
      settings = given;
      const { namespace, ...options } = given;
      const platform = place.platform({
        warn: (message) => notify(page, 'warn', message),
        onProgress: (progress) => notify(page, 'progress', progress),
        onInfo: (info) => notify(page, 'info', infoOf(info)),
        guard: (work) => underGuard(page, work),
        persist: () => page.call('persist', undefined),
      });
      models = openModels(options, platform);
      const storage = await platform.store.durability().catch(() => 'session' as const);
      return infoOf({ ...models.info, storage });
    },
    async close() {
      await Promise.allSettled([...agents.values()].map((agent) => agent.close()));
      await Promise.allSettled([memory?.then((opened) => opened.close()), models.close()]);
    },
    generate: (request, { signal, emit }) => generate({ ...request, signal, onText: emit }),
    async examine(request, { signal }) {
      const { examine } = await loadPart(import('./examiner/index.ts'));
      return examine(() => models.examiner(signal), { ...request, signal });
    },

    'models.status': ({ only }) => models.status(only),
    'models.load': ({ only }, context) => models.load(only, jobOf(context)),
    'models.remove': ({ only }) => models.remove(only),

    async 'memory.call'({ method, request }, context) {
      const opened = await getMemory();
      if (method === 'export') return opened.export(jobOf(context));
      return (opened[method] as (request: unknown, job: Job) => Promise<unknown>)(request, jobOf(context));
    },
    async 'memory.addProvider'(description) {
      const registration = new AbortController();
      await (await getMemory()).registerProvider(providerOf(page, description), { signal: registration.signal });
      providers.set(description.key, registration);
    },
    async 'memory.removeProvider'(key) {
      providers.get(key)?.abort();
      providers.delete(key);
    },

    async 'agent.open'({ agent, settings }) {
      const parts = Promise.all([import('./agent/index.ts'), import('./writer/index.ts')]);
      const [{ createAgent }, { createWriter }] = await loadPart(parts);
      const own = modelsForAgent(models, settings.hasApproveDownload ? askerOf(page, agent) : undefined);
      const planner = lazyPlanner(models, createWriter(own));
      agents.set(agent, createAgent(settings, callbacksOf(page, agent), { planner, models: own, memory: getMemory }));
      if (settings.memory) models.expectMemory();
      await find(agent).opened;
    },
    'agent.registerTool': ({ agent, tool }) => find(agent).registerTool(tool),
    'agent.removeTool': ({ agent, tool }) => find(agent).removeTool(tool),
    'agent.run': ({ agent, message, tool }, { signal }) => find(agent).run(message, { tool, signal }),
    'agent.propose': ({ agent, tool, args }, { signal }) => find(agent).propose(tool, args, { signal }),
    'agent.confirm': ({ agent, proposal, approve }, { signal }) => find(agent).confirm(proposal, approve, { signal }),
    'agent.amend': ({ agent, proposal, args }, { signal }) => find(agent).amend(proposal, args, { signal }),
    'agent.choose': ({ agent, value }, { signal }) => find(agent).choose(value, { signal }),
    'agent.undo': ({ agent }, { signal }) => find(agent).undo({ signal }),
    'agent.plan': ({ agent, message, tool }, { signal }) => find(agent).plan(message, { tool, signal }),
    'agent.explain': ({ agent, message, tool }, { signal }) => find(agent).explain(message, { tool, signal }),
    'agent.prepare': ({ agent }, context) => find(agent).prepare(jobOf(context)),
    'agent.anticipate': ({ agent, draft }) => find(agent).anticipate(draft),
    'agent.reset': ({ agent }) => find(agent).reset(),
    async 'agent.close'({ agent }) {
      await agents.get(agent)?.close();
      agents.delete(agent);
    },
  };
  const page: Link<PageService> = new Link(port, service);
}
