import { html, nothing, type TemplateResult } from 'lit';
import type { Attempt, ConstraintResult, Issue, RunResult } from '../../../policies/index.ts';
import { difference, type Piece } from './difference.ts';

const TONES = { pass: 'good', fail: 'error', unknown: 'warning', skipped: '' };
const METHODS: Record<Attempt['method'], string> = {
  generate: 'Written by the model',
  regenerate: 'Rewritten by the model',
  edit: 'Redacted without the model',
  retrieve: 'Evidence retrieved',
};

export function headline({ final_answer, recommended_action: action }: RunResult): string {
  if (action === 'ask') return 'A question comes first';
  if (final_answer === null) return 'Held back';
  return action === 'revise' ? 'Repaired' : 'Passed';
}

function verdict({ id, description, hard, status, violations, note }: ConstraintResult): TemplateResult {
  return html`<li data-constraint=${id}>
    <span class="badge ${TONES[status]}">${status}</span>
    <div>
      <p>${description} ${hard ? nothing : html`<span class="muted">(soft)</span>`}</p>
      ${violations.map(({ message }) => html`<p class="violation">${message}</p>`)}
      ${note ? html`<p class="muted">${note}</p>` : nothing}
    </div>
  </li>`;
}

function attempt({ method, failing, note }: Attempt): TemplateResult {
  const outcome = failing.length > 0 ? `Still fails ${failing.join(', ')}.` : 'Checked again: nothing fails.';
  return html`<p class="muted">${METHODS[method]}. ${note ?? outcome}</p>`;
}

/** Screen readers do not announce `del` and `ins` by themselves. */
function piece({ change, text }: Piece): unknown {
  if (change === 'kept') return text;
  const labelled = html`<span class="visually-hidden"> (${change}:</span>${text}<span class="visually-hidden">)</span>`;
  return change === 'removed' ? html`<del>${labelled}</del>` : html`<ins>${labelled}</ins>`;
}

function repairView({ candidate_answer: before, final_answer: after }: RunResult): unknown {
  if (before === null || after === null || before === after) return nothing;
  return html`<h3>What changed</h3>
    <pre class="difference">${difference(before, after).map(piece)}</pre>`;
}

/** `offer` is the control that brings in the model. */
export function resultView(result: RunResult, offer: unknown): TemplateResult {
  const { final_answer: answer, candidate_aix: before, aix } = result;
  return html`<div class="card stack" id="outcome">
      <div class="row">
        <h2>${headline(result)}</h2>
        <span class="badge ${answer === null ? 'error' : 'good'}">Score ${aix.score.toFixed(2)} · ${result.recommended_action}</span>
      </div>
      ${answer === null ? html`<p class="notice error">${result.message}</p>` : html`<pre class="answer">${answer}</pre>`}
      ${repairView(result)} ${result.attempts.map(attempt)} ${offer}
    </div>
    <div class="card stack">
      <div class="row">
        <h2>Verdicts on your answer</h2>
        <span class="badge">Score ${(before ?? aix).score.toFixed(2)}</span>
      </div>
      <ul class="verdicts">${(result.candidate_constraint_results ?? result.constraint_results).map(verdict)}</ul>
    </div>
    <details class="card">
      <summary>Audit summary</summary>
      <p class="muted">It holds no word of the request or the answer, so it is safe to log.</p>
      <pre>${JSON.stringify(result.audit_summary, null, 2)}</pre>
    </details>`;
}

export function issuesView(issues: Issue[]): TemplateResult {
  return html`<div class="card stack">
    <h2>The policy has errors</h2>
    <ul class="verdicts">
      ${issues.map(
        ({ level, path, message }) => html`<li>
          <span class="badge ${level}">${level}</span>
          <div><p><code>${path}</code></p><p>${message}</p></div>
        </li>`,
      )}
    </ul>
  </div>`;
}
