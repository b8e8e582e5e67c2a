import type { AgentOutcome } from '../../core/agent-protocol.ts';
import type { GateReport } from '../../core/gate/summary.ts';
import { UNDO } from '../../core/tools.ts';
import type { Alternative, Executed, Proposal, UsedMemory } from '../../core/types.ts';
import type { Forgotten } from '../memory/types.ts';
import type { AgentModels } from '../models/types.ts';
import type { Earlier, Planner, Step } from '../planner/types.ts';
import type { Gate } from './gate.ts';
import type { History } from './history.ts';
import type { Recollection } from './memory.ts';
import type { Done } from './replies.ts';
import type { Settings } from './settings.ts';
import type { Tool } from './tools.ts';
import type { Ledger } from './undo.ts';

/** What all of an agent's requests work with. */
export interface Session extends Settings {
  planner: Planner;
  models: AgentModels;
  /** Live: the page may change it at any `await`. */
  tools: Map<string, Tool>;
  gate?: Gate;
  memory?: Recollection;
  ledger: Ledger;
  /** The last few steps that ran, for "it" and "them". */
  earlier: Earlier[];
  fallback?(message: string, signal: AbortSignal): Promise<string | undefined>;
  onExecuted(call: Executed): void;
}

/** One request, from the person's words to its end, across any proposals on the way. */
export interface Request {
  /** Empty for a call from outside, which is no part of the conversation. */
  message: string;
  /** The conversation before this request. */
  history: History;
  /** The tools when it was planned. A step never runs on a tool whose terms have changed since. */
  tools: Map<string, Tool>;
  /** Still to do. Set once, from the person's words, before any result exists. After that it only shrinks. */
  steps: Step[];
  /** The last step that ran or was proposed. */
  previous?: Step;
  /** What was behind the proposal that this request makes lapse. */
  displaced?: { steps: Step[]; tool: Tool };
  alternatives: Alternative[];
  calls: Executed[];
  done: Done[];
  memories: UsedMemory[];
  /** What has been forgotten since it began, and must not return to the history with it. */
  forgotten: Forgotten[];
  report?: GateReport;
}

type Bare<T> = T extends unknown ? Omit<T, 'calls'> : never;
/** Where the loop came to rest: an outcome, without what the request has gathered. */
export type Pause = Bare<AgentOutcome>;

export function stop(code: Extract<Pause, { kind: 'stopped' }>['code'], reason: string): Pause {
  return { kind: 'stopped', code, reason };
}

export type Waiting = { proposal: Proposal; request: Request; tool: Tool };

export function newRequest(session: Session, history: History, message: string): Request {
  return {
    message,
    history,
    tools: new Map(session.tools),
    steps: [],
    alternatives: [],
    calls: [],
    done: [],
    memories: [],
    forgotten: [],
  };
}

export function wordsOf({ words }: Step): string {
  return words.message.slice(words.start, words.end);
}

/** Everything that the person has said in this conversation. */
export function saidIn(request: Request): string[] {
  return [...request.history.turns.map(({ message }) => message), request.message];
}

/** The tool that a step was planned for, as it is registered now. */
export function toolFor(session: Session, request: Request, step: Step): Tool | undefined {
  if (step.call.tool === UNDO) return request.tools.get(UNDO);
  const current = session.tools.get(step.call.tool);
  return request.tools.get(step.call.tool)?.hasTermsOf(current) ? current : undefined;
}
