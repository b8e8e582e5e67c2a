import { html, nothing } from 'lit';
import type { Choice } from '../../../core/types.ts';
import type { Tool } from '../../host/types.ts';
import type { Turn } from './conversation.ts';
import type { AgentString } from './strings.ts';
import type { Wording } from './transcript.ts';

const SUGGESTIONS = 4;

/** Buttons for what could come next: a question's options, another try, or sample requests. */
export function renderNextSteps(
  last: Turn | undefined,
  tools: Tool[],
  { text }: Wording,
  submit: (message: string, option?: Choice) => void,
): unknown {
  const outcome = last?.outcome;
  const chip = (part: string, label: string, message: string, option?: Choice): unknown =>
    html`<button class="chip" part=${part} dir="auto" @click=${() => submit(message, option)}>${label}</button>`;
  const group = (name: AgentString, chips: unknown[] = []): unknown =>
    chips.length > 0 ? html`<div class="row" role="group" aria-label=${text(name)}>${chips}</div>` : nothing;

  if (outcome?.kind === 'question') {
    const chips = outcome.missing.options?.map((option) => chip('option', option.label, option.label, option));
    return group('options', chips);
  }
  if (last?.retryable) return group('options', [chip('option', text('retry'), last.message)]);
  if (last && !(outcome?.kind === 'stopped' && outcome.code === 'no_tool')) return nothing;
  const chips = suggestionsOf(tools).map((example) => chip('suggestion', example, example));
  return group('suggestions', chips);
}

/** Every tool's first example comes before any tool's second. */
function suggestionsOf(tools: Tool[]): string[] {
  const rounds = Array.from({ length: SUGGESTIONS }, (_, round) =>
    tools.flatMap((tool) => tool.examples?.[round] ?? []),
  );
  return [...new Set(rounds.flat())].slice(0, SUGGESTIONS);
}
