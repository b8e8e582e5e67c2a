// The page's functions, as the worker's parts expect to be given them.
import type { AgentCallbacks } from '../core/agent-protocol.ts';
import type { InputOf, Link } from '../core/link.ts';
import { ListReceiver } from '../core/lists.ts';
import type { Provider } from '../core/memory/index.ts';
import type { PageService, ProviderDescription } from '../core/protocol.ts';
import type { AskPage } from './models/consent.ts';

type Page = Link<PageService>;

/** For news that needs no answer. A page's listener that throws must not stop the work. */
export function notify<Name extends keyof PageService>(page: Page, name: Name, news: InputOf<PageService[Name]>): void {
  page.call(name, news).catch(() => {});
}

/** Runs `work` while the page stands guard over it, unless the page refuses. */
export function underGuard<T>(page: Page, work: () => Promise<T>): Promise<T> {
  const over = new AbortController();
  return new Promise<T>((resolve, reject) => {
    page.call('guard', undefined, { signal: over.signal, onEvent: () => work().then(resolve, reject) }).catch(reject);
  }).finally(() => over.abort());
}

export function askerOf(page: Page, agent: number): AskPage {
  return (request, signal) => page.call('agent.download', { agent, request }, { signal });
}

export function callbacksOf(page: Page, agent: number): AgentCallbacks {
  const lists = new ListReceiver();
  return {
    handler: (tool, args, { signal, ...rest }) => page.call('tool.handler', { agent, tool, args, ...rest }, { signal }),
    undo: (tool, result, args, { signal, receipt }) =>
      page.call('tool.undo', { agent, tool, result, args, receipt }, { signal }),
    fallback: (message, { signal }) => page.call('agent.fallback', { agent, message }, { signal }),
    preview: (tool, args) => page.call('tool.preview', { agent, tool, args }),
    choices: (tool, parameter, { query, signal }) =>
      lists.receive((known) => page.call('tool.choices', { agent, tool, parameter, query, known }, { signal })),
    defaults: (tool, parameter) => page.call('tool.defaults', { agent, tool, parameter }),
    // The page still holds the result as its handler gave it.
    reply: (tool, _result, args) => page.call('tool.reply', { agent, tool, args }),
    validate: (tool, args) => page.call('tool.validate', { agent, tool, args }),
    verify: (constraint, input) => page.call('policy.verify', { agent, constraint, input }),
    retrieve: (need) => page.call('policy.retrieve', { agent, need }),
    review: (request) => page.call('policy.review', { agent, request }),
    onLapse: (proposal, reason) => notify(page, 'agent.lapsed', { agent, proposal, reason }),
    onHistory: (history, forgot) => notify(page, 'agent.history', { agent, history, forgot }),
    onExecuted: (call) => notify(page, 'agent.executed', { agent, call }),
  };
}

export function providerOf(page: Page, { key, methods, ...data }: ProviderDescription): Provider {
  const calls = methods.map((method) => [
    method,
    (request: unknown) => page.call('memory.provide', { key, method, request }),
  ]);
  return { ...data, ...Object.fromEntries(calls) };
}
