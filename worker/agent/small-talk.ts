// What to say to a message that calls no tool.
import { shorten } from '../../core/text/words.ts';
import type { Planned } from '../planner/types.ts';
import { REMEMBER } from './facts.ts';
import { type Pause, type Request, type Session, stop } from './request.ts';
import { uncapitalise } from './strings.ts';
import type { Tool } from './tools.ts';

const [TOOLS_NAMED, TOOLS_IN_HELP] = [6, 30];
const DESCRIPTION_CHARACTERS = 100;

function builtInLast({ tools }: Session): Tool[] {
  return [...tools.values()].sort((a, b) => Number(a.definition.id < 0) - Number(b.definition.id < 0));
}

/** The memory tools' own examples are for the reader: they name no topic, so nobody would say them. */
function exampleOf(tool: Tool, { memory, phrases }: Session): string | undefined {
  if (!memory?.tools.includes(tool)) return tool.definition.examples?.[0];
  return phrases.say(tool.name === REMEMBER ? 'rememberExample' : 'forgetExample');
}

function help(session: Session): string {
  const { phrases } = session;
  const tools = builtInLast(session);
  const lines = tools.slice(0, TOOLS_IN_HELP).map((tool) => {
    const example = exampleOf(tool, session);
    if (example) return phrases.say('helpExample', { tool: tool.title, example });
    const description = shorten(tool.definition.description, DESCRIPTION_CHARACTERS);
    return phrases.say('helpDescription', { tool: tool.title, description });
  });
  if (tools.length > TOOLS_IN_HELP) lines.push(phrases.say('more', { count: tools.length - TOOLS_IN_HELP }));
  return [phrases.say('help'), ...lines.map((line) => `• ${line}`)].join('\n');
}

/** Whether the conversation had stopped at a question or a proposal. A turn without a reply ended at a proposal. */
function wasWaiting({ history }: Request): boolean {
  return history.pending !== undefined || history.turns.slice(-1).some(({ reply }) => reply === undefined);
}

/** "Cancel that" just after an action means it too. A page's own undo tool serves where ours has nothing to reverse. */
export function asksForUndo({ ledger }: Session, request: Request, kind: Planned['kind']): boolean {
  const { steps, history } = request;
  if (wasWaiting(request)) return false;
  if (kind === 'undo') return steps.length === 0 || ledger.reversible.length > 0;
  const hasJustActed = Boolean(history.turns.at(-1)?.results.length) && ledger.endsWith(history.previous?.receipt);
  return kind === 'no' && steps.length === 0 && hasJustActed;
}

/** Nothing for a message that asks for something. */
export function smallTalk(session: Session, request: Request, kind: Planned['kind']): Pause | undefined {
  const { phrases } = session;
  if (wasWaiting(request) && ['no', 'dont', 'thanks', 'undo'].includes(kind))
    return stop('denied', phrases.say('dropped'));
  if (kind === 'help') return { kind: 'answer', text: help(session) };
  if (kind === 'greeting' || kind === 'thanks') return { kind: 'answer', text: phrases.say(kind) };
  if (kind === 'yes' || kind === 'no') return { kind: 'answer', text: phrases.say('nothingOpen') };
  return kind === 'dont' ? stop('no_tool', phrases.say('dropped')) : undefined;
}

export function closeCall({ phrases }: Session, { alternatives }: Request): Pause {
  const titles = alternatives.map(({ title }) => uncapitalise(title));
  return stop('no_tool', phrases.say('notSure', { tools: phrases.list('notSure', titles, 'disjunction') }));
}

export function miss(session: Session, { alternatives }: Request): Pause {
  const { phrases, tools } = session;
  if (tools.size === 0) return stop('no_tool', phrases.say('noTools'));
  const near = alternatives.map(({ tool }) => tool);
  const all = builtInLast(session).sort((a, b) => Number(near.includes(b.name)) - Number(near.includes(a.name)));
  const titles = all.slice(0, TOOLS_NAMED).map(({ title }) => uncapitalise(title));
  if (tools.size > TOOLS_NAMED) titles.push(phrases.say('more', { count: tools.size - TOOLS_NAMED }));
  return stop('no_tool', phrases.say('noTool', { tools: phrases.list('noTool', titles) }));
}
