import { html, nothing, type TemplateResult } from 'lit';
import type { Explanation } from '../../../core/types.ts';
import { quotesOf } from '../../elements/confirm/fields.ts';

export function renderExplanation(message: string, explanation: Explanation): TemplateResult {
  const { calls, missing, tools, values, leftover } = explanation;
  const [runs] = quotesOf(
    values.map((words) => ({ ...words, from: 'request', message })),
    message,
  );
  const made = missing ? [...calls, missing] : calls;
  const rows = values.map(
    ({ pointer, text, value }) =>
      html`<tr><td><code>${pointer.slice(1)}</code></td><td><mark>${text}</mark></td><td><code>${JSON.stringify(value)}</code></td></tr>`,
  );
  const verdict = missing
    ? `It would ask about: ${missing.parameters.join(', ')}.`
    : `It would call ${calls.map(({ tool }) => tool).join(', then ') || 'no tool'}.`;
  return html`
    <p class="notice ${calls.length > 0 && !missing ? 'good' : 'warning'}" role="status">${verdict}</p>
    <p dir="auto">${runs.map(({ text, marked }) => (marked ? html`<mark>${text}</mark>` : text))}</p>
    ${made.map((call) => html`<pre><code>${call.tool}(${JSON.stringify(call.arguments, null, 2)})</code></pre>`)}
    <h3>Tools weighed</h3>
    ${tools.length === 0 ? html`<p class="muted">None, as the words ask for nothing to be done.</p>` : nothing}
    ${tools.map(
      ({ title, score }) => html`<div class="score">
        <span>${title}</span><progress value=${score} aria-label=${title}></progress><span>${Math.round(score * 100)}%</span>
      </div>`,
    )}
    <h3>Values</h3>
    ${
      rows.length > 0
        ? html`<table><thead><tr><th>Parameter</th><th>Words</th><th>Value</th></tr></thead><tbody>${rows}</tbody></table>`
        : html`<p class="muted">None.</p>`
    }
    <h3>Words left over</h3>
    <p class="muted" id="leftover">${leftover.map(({ text }) => `“${text}”`).join(', ') || 'None.'}</p>
  `;
}
