import type { JSHandle } from 'playwright-core';
import type { Application, DocumentAdapter, Operation } from '../../../web/apps/adapter.ts';
import { type AppsPage, unwrapped } from '../browser.ts';

export type RemoteDocument = Pick<DocumentAdapter, 'application' | 'setup' | 'observe' | 'execute' | 'context'> & {
  saved(): Promise<Uint8Array>;
};

type Member = (...args: unknown[]) => unknown;

/** A document that is open in the page, for an agent and an evaluator that run here. */
export async function openRemotely({ apps }: AppsPage, name: string, bytes: Uint8Array): Promise<RemoteDocument> {
  const handle: JSHandle<DocumentAdapter> = await apps
    .evaluateHandle(
      ({ openDocument }, file) =>
        openDocument(new File([Uint8Array.from(atob(file.base64), (each) => each.charCodeAt(0))], file.name)),
      { name, base64: Buffer.from(bytes).toString('base64') },
    )
    .catch(unwrapped);

  /** The function at this path from the adapter. Arguments and results cross as JSON. */
  function remote<T>(...path: (string | number)[]): (...args: unknown[]) => Promise<T> {
    return async (...args) => {
      const answer = await handle
        .evaluate(
          async (adapter, [keys, json]) => {
            const owner = keys
              .slice(0, -1)
              .reduce((node, key) => node[key] as never, adapter as unknown as Record<string, unknown>);
            return JSON.stringify({ value: await (owner[keys[keys.length - 1]] as Member)(...JSON.parse(json)) });
          },
          [path, JSON.stringify(args)] as const,
        )
        .catch(unwrapped);
      return JSON.parse(answer).value;
    };
  }

  const described = await handle.evaluate(({ application }) =>
    JSON.stringify(application, (_, value) => (typeof value === 'function' ? true : value)),
  );
  const application: Application = JSON.parse(described);
  application.operations = application.operations.map((operation, index): Operation => {
    const at = ['application', 'operations', index];
    const group = (key: 'choices' | 'defaults'): never =>
      (operation[key] &&
        Object.fromEntries(Object.keys(operation[key]).map((each) => [each, remote(...at, key, each)]))) as never;
    return { ...operation, choices: group('choices'), defaults: group('defaults'), prepare: remote(...at, 'prepare') };
  });
  return {
    application,
    setup: remote('setup'),
    observe: remote('observe'),
    execute: remote('execute'),
    context: remote('context'),
    saved: async () =>
      Uint8Array.from(
        await handle.evaluate(async (adapter) => [...new Uint8Array(await (await adapter.save()).arrayBuffer())]),
      ),
  };
}
