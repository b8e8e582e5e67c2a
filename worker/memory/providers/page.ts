import { abortable } from '../../../core/abortable.ts';
import { SaysoError } from '../../../core/errors.ts';
import type { Capability, Provider, ProviderRequest } from '../../../core/memory/index.ts';
import { Fields } from '../fields.ts';
import type { Backend } from './types.ts';

const TIMEOUT_SECONDS = 30;

const METHODS = {
  semantic_embedding: 'embedSemantic',
  avec_embedding: 'embedAvec',
  avec_scoring: 'scoreAvec',
} as const satisfies Record<Capability, keyof Provider>;

/** Checks a provider that a page registers, and everything that it later returns. */
export function pageBackend(provider: Provider): Backend {
  const fields = new Fields(provider, 'provider');
  const id = fields.name('id') ?? fields.refuse('id', 'a string');
  const model = fields.name('model') ?? id;
  const names = Object.keys(METHODS) as Capability[];
  const capabilities = (fields.strings('capabilities') ?? fields.refuse('capabilities', 'a list')).map((name) => {
    const capability =
      names.find((known) => known === name) ?? fields.refuse('capabilities', `from ${names.join(', ')}`, name);
    const method = METHODS[capability];
    return typeof provider[method] === 'function' ? capability : fields.refuse(method, `a function, for ${name}`);
  });

  async function call(capability: Capability, request: ProviderRequest, signal?: AbortSignal): Promise<Fields> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const deadline = new Promise<never>((_, reject) => {
      const message = `The provider "${id}" did not answer within ${TIMEOUT_SECONDS} seconds.`;
      timer = setTimeout(() => reject(new SaysoError('runtime', message)), TIMEOUT_SECONDS * 1000);
    });
    try {
      const result = await abortable(Promise.race([provider[METHODS[capability]]?.(request), deadline]), signal);
      return new Fields({ result }, `${id}.${METHODS[capability]}`);
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    id,
    model,
    capabilities,
    async embed(request, { signal }) {
      const reply = await call(request.task ?? 'semantic_embedding', request, signal);
      const vector = reply.vector('result');
      return { model, vectors: [vector?.length ? vector : reply.refuse('result', 'a vector that is not empty')] };
    },
    async score(request, signal) {
      return (await call('avec_scoring', request, signal)).object('result').asAvec();
    },
  };
}
