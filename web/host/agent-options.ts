import type { AgentSettings, PolicyDescription } from '../../core/agent-protocol.ts';
import { SaysoError } from '../../core/errors.ts';
import type { Hooks } from '../../core/gate/types.ts';
import { isRecord } from '../../core/json.ts';
import { plain } from './plain.ts';
import type { AgentOptions } from './types.ts';

/** Parts the options into the data that goes to the worker, which checks it, and the functions that stay. */
export function splitOptions(options: AgentOptions): { settings: AgentSettings; hooks: Hooks } {
  if (!isRecord(options as unknown)) throw new SaysoError('invalid_argument', "An agent's options must be an object.");
  const { policy: given, approveDownload, fallback, ...data } = options;
  if (approveDownload !== undefined) checkHook('approveDownload', approveDownload);
  if (fallback !== undefined) checkHook('fallback', fallback);
  const rest = { ...data, hasApproveDownload: approveDownload !== undefined, hasFallback: fallback !== undefined };
  if (given === undefined) return { settings: plain(rest, "The agent's options"), hooks: {} };

  const hooks = (isRecord(given) && 'policy' in given ? given : { policy: given }) as Hooks & { policy: unknown };
  const { retrieve, review, verifiers = {} } = hooks;
  const optional = Object.entries({ retrieve, review }).filter(([, hook]) => hook !== undefined);
  for (const [name, hook] of [...optional, ...Object.entries(verifiers)]) checkHook(name, hook);
  const policy = {
    policy: hooks.policy,
    params: hooks.params,
    verifiers: Object.keys(verifiers),
    hasRetrieve: Boolean(retrieve),
    hasReview: Boolean(review),
  } as PolicyDescription;
  return { settings: plain({ ...rest, policy }, "The agent's options"), hooks };
}

function checkHook(name: string, hook: unknown): void {
  if (typeof hook !== 'function') throw new SaysoError('invalid_argument', `The hook "${name}" must be a function.`);
}
