import type { Memory } from '../../core/memory/index.ts';
import type { Job } from '../../core/types.ts';
import { compress } from './compress.ts';
import { buildContentFromText } from './content.ts';
import { Fields } from './fields.ts';
import { forget } from './forget.ts';
import { Notes } from './notes.ts';
import { aggregate, dailyRollup } from './primitives/aggregate.ts';
import { find } from './primitives/find.ts';
import { readRecall, recallWithExplain } from './primitives/recall.ts';
import { schema } from './primitives/schema.ts';
import { readTransform, transform } from './primitives/transform.ts';
import { builtInBackends } from './providers/builtin.ts';
import { Providers, readRoute } from './providers/registry.ts';
import { search } from './search/index.ts';
import { WordIndex } from './search/word-index.ts';
import { Catalog } from './store/catalog.ts';
import { Database, databaseName } from './store/database.ts';
import { nextRevision } from './store/ledger.ts';
import { PROFILES, readSttp } from './sttp/parse.ts';
import { writeSttp } from './sttp/write.ts';
import { copiesOf, ForgetNews } from './traces.ts';
import { exportMemory } from './transfer/export.ts';
import { importMemory } from './transfer/import.ts';
import type { MemoryOptions, WorkerMemory } from './types.ts';

export type { Example, MemoryOptions, WorkerMemory } from './types.ts';

const PROVIDER_FIELDS = ['text', 'providerId', 'model', 'policy'];

/** Opens nothing until the first call. */
export function openMemory(options: MemoryOptions): WorkerMemory {
  const database = options.database ?? new Database(databaseName(options.origin, options.namespace));
  const providers = new Providers(builtInBackends(options));
  const notes = new Notes(database, providers);
  const news = new ForgetNews(database);
  const index = new WordIndex();
  const catalog = new Catalog(database, (changes) => index.apply(changes));
  const parts = { database, providers, notes, index, catalog };

  const explained: Memory['recallWithExplain'] = async (request, job = {}) =>
    recallWithExplain(parts, await readRecall(request), job);

  return {
    remember: ((request: unknown, job: Job = {}) => notes.remember(request, job)) as Memory['remember'],
    search: (request, job = {}) => search(parts, request, job),
    forget: (request, job = {}) => forget(database, request, job, (forgotten) => news.announce(forgotten)),
    copiesOf: (nodeId) => copiesOf(database, nodeId),
    onForget: (listener, signal) => news.listen(listener, signal),
    export: (job = {}) => exportMemory(database, job),
    import: (data, job = {}) => importMemory(parts, data, job),
    async waitForChange(request, { signal } = {}) {
      const since = new Fields(request, 'waitForChange', ['since']).string('since');
      return { revision: await nextRevision(database, since, signal) };
    },
    learn: (example) => notes.learn(example),
    examples: () => notes.examples(),

    ingest: (request, job = {}) => notes.ingest(request, job),
    writeSttp: async (draft) => writeSttp(draft),
    async parseSttp(request) {
      const fields = new Fields(request, 'parseSttp', ['sttp', 'sessionId', 'profile']);
      const parsing = { sessionId: fields.name('sessionId'), profile: fields.choice('profile', PROFILES) };
      return readSttp(fields.text('sttp'), parsing).result;
    },

    find: (request, job = {}) => find(database, request, job),
    recall: async (request, job) => (await explained(request, job)).recall,
    async explain(request, job = {}) {
      const query = await readRecall(new Fields(request, 'explain', ['recall']).get('recall'));
      return (await recallWithExplain(parts, query, job)).explain;
    },
    aggregate: (request, job = {}) => aggregate(database, request, job),
    transform: async (request, job = {}) => transform(parts, readTransform(request), job),
    schema: async () => schema(),
    compress: async (request) => compress(request),

    recallWithExplain: explained,
    dailyRollup: (request, job = {}) => dailyRollup(database, request, job),
    async transformThenRecallVerify(request, job = {}) {
      const fields = new Fields(request, 'transformThenRecallVerify', ['transform', 'recall']);
      // Both halves are checked before the first one writes.
      const plan = readTransform(fields.get('transform'));
      const query = await readRecall(fields.get('recall'));
      const transformed = await transform(parts, plan, job);
      return { transform: transformed, recall: (await recallWithExplain(parts, query, job)).recall };
    },
    capabilityBundle: async () => schema(),
    buildContentFromText: (request, job = {}) => buildContentFromText(providers, request, job),

    registerProvider: async (provider, { signal } = {}) => providers.register(provider, signal),
    routeProviders: async (routing) => providers.route(routing),
    listProviders: async () => providers.list(),
    async embed(request, { signal } = {}) {
      const fields = new Fields(request, 'embed', [...PROVIDER_FIELDS, 'task']);
      const task = fields.choice('task', ['semantic_embedding', 'avec_embedding']);
      const { vectors, ...source } = await providers.embed(fields.text('text'), readRoute(fields), { task, signal });
      return { vector: Array.from(vectors[0]), ...source };
    },
    async scoreAvec(request, { signal } = {}) {
      const fields = new Fields(request, 'scoreAvec', PROVIDER_FIELDS);
      return providers.scoreAvec(fields.text('text'), readRoute(fields), signal);
    },

    close() {
      news.close();
      return database.close();
    },
  };
}
