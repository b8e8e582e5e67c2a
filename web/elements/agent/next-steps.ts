import { html, nothing } from 'lit';
import { valuesInWords } from '../../../core/text/wording.ts';
import type { Alternative } from '../../../core/types.ts';
import type { Tool } from '../../host/types.ts';
import { icon } from '../shared/icons.ts';
import type { Turn, Way } from './conversation.ts';
import type { AgentString } from './strings.ts';
import type { Wording } from './transcript.ts';

const SUGGESTIONS = 4;

/** Buttons for what could come next: a question's options, Undo, other tools, another try, or sample requests. */
export function renderNextSteps(
  last: Turn | undefined,
  tools: Tool[],
  wording: Wording,
  submit: (message: string, way?: Way) => void,
): unknown {
  const { text } = wording;
  const outcome = last?.outcome;
  const chip = (part: string, label: string, message: string, way?: Way): unknown =>
    html`<button class="chip" part=${part} dir="auto" @click=${() => submit(message, way)}>${label}</button>`;
  const group = (name: AgentString, chips: unknown[] = []): unknown =>
    chips.length > 0 ? html`<div class="row" role="group" aria-label=${text(name)}>${chips}</div>` : nothing;

  const others = renderAlternatives(outcome?.alternatives, wording, (tool) => submit(last?.asked ?? '', { tool }));
  if (outcome?.kind === 'question') {
    const chips = outcome.missing.options?.map((option) => chip('option', option.label, option.label, { option }));
    return [group('options', chips), others];
  }
  if (outcome?.undoable) {
    // The second half of a double click on Approve may land here.
    const undo = (event: MouseEvent): unknown =>
      event.isTrusted && event.detail < 2 && submit(text('undo'), { undo: true });
    return html`<div class="row"><button class="chip" part="undo" @click=${undo}>${icon('undo')} ${text('undo')}</button></div>`;
  }
  if (others !== nothing) return others;
  if (last?.retryable) return group('options', [chip('option', text('retry'), last.message)]);
  const isAtLoss = outcome?.kind === 'stopped' && outcome.code === 'no_tool';
  if (last && !isAtLoss) return nothing;
  const chips = suggestionsOf(tools).map((example) => chip('suggestion', example, example));
  return group('suggestions', chips);
}

export function renderAlternatives(
  alternatives: Alternative[] | undefined,
  { text, language }: Wording,
  pick: (tool: string) => void,
): unknown {
  if (!alternatives?.length) return nothing;
  const chips = alternatives.map((alternative) => {
    const values = valuesInWords({ ...alternative, sources: {} }, language);
    return html`<button class="chip" part="alternative" dir="auto" @click=${() => pick(alternative.tool)}>
      ${alternative.title}${values ? html`<span class="muted">: ${values}</span>` : nothing}
    </button>`;
  });
  return html`<div class="row" role="group" aria-labelledby="alternatives">
    <p class="aside" id="alternatives">${text('alternatives')}</p>${chips}
  </div>`;
}

/** Every tool's first example comes before any tool's second. */
function suggestionsOf(tools: Tool[]): string[] {
  const rounds = Array.from({ length: SUGGESTIONS }, (_, round) =>
    tools.flatMap((tool) => tool.examples?.[round] ?? []),
  );
  return [...new Set(rounds.flat())].slice(0, SUGGESTIONS);
}
