import { html, nothing, type TemplateResult } from 'lit';
import type { Executed, Outcome } from '../../../core/types.ts';
import { formatBytes, formatTimeLeft } from '../shared/format.ts';
import { icon } from '../shared/icons.ts';
import type { Activity, Turn } from './conversation.ts';
import type { Results } from './results.ts';
import type { AgentString } from './strings.ts';

export interface Wording {
  text(key: AgentString, values?: Record<string, string>): string;
  titleOf(tool: string): string;
  language?: string;
  results: Pick<Results, 'slotOf' | 'speaksFor'>;
}

/** A result can run to megabytes, and this is only a glimpse of it. */
const DETAIL_LENGTH = 2000;
const REASONS = { compose: 'consentForCompose', model: 'consentForModel', memory: 'consentForMemory' } as const;

export function renderTurn({ message, outcome, failure, calls, declined }: Turn, wording: Wording): TemplateResult {
  const { text, results } = wording;
  const isShown = outcome?.kind === 'answer' && calls.length > 0 && calls.every(results.speaksFor);
  const reply = !isShown && (outcome?.text ?? outcome?.reason ?? failure?.message);
  const tone = failure && !failure.expected ? 'notice error' : failure || outcome?.kind === 'stopped' ? 'stopped' : '';
  const speaker = (key: AgentString): TemplateResult => html`<span class="visually-hidden">${text(key)} </span>`;
  return html`<div class="turn">
    <div class="request">${speaker('you')}<p class="words" part="request" dir="auto">${message}</p></div>
    ${declined ? html`<p class="muted">${text('notDownloaded')}</p>` : nothing}
    ${calls.map((call) => renderCall(call, wording))}
    ${
      reply
        ? html`<div class=${tone}>${speaker('assistant')}<p class="words" part="reply" dir="auto">${withBullets(reply)}</p></div>`
        : nothing
    }
    ${calls.map(results.slotOf)}
    ${outcome ? [renderGate(outcome, wording), renderMemories(outcome, wording)] : nothing}
  </div>`;
}

/** A long item of a list wraps under its own first word. */
function withBullets(text: string): unknown[] {
  return text
    .split(/(?<=\n)/)
    .map((line) => (line.startsWith('• ') ? html`<span class="bullet">${line}</span>` : line));
}

function renderCall(call: Executed, { text, titleOf }: Wording): TemplateResult {
  const failed = 'error' in call;
  const tool = titleOf(call.tool);
  const detail = `${call.tool}(${glimpse(call.arguments)})\n→ ${failed ? call.error : glimpse(call.result)}`;
  return html`<details class="call ${failed ? 'failed' : ''}" part="call">
    <summary>${icon(failed ? 'cross' : 'check')} ${failed ? text('callFailed', { tool }) : tool}</summary>
    <pre class="words" dir="ltr">${detail}</pre>
  </details>`;
}

function glimpse(value: unknown): string {
  const json = JSON.stringify(value, null, 2) ?? '';
  return json.length > DETAIL_LENGTH ? `${json.slice(0, DETAIL_LENGTH)}…` : json;
}

function renderGate({ gate, reason, text: reply = reason }: Outcome, { text }: Wording): unknown {
  if (!gate || gate.status === 'passed') return nothing;
  const blocked = gate.status === 'blocked';
  return html`<div class="evidence ${blocked ? 'blocked' : ''}" part="gate">
    <p class="heading">${icon(blocked ? 'warning' : 'check')} ${text(blocked ? 'gateBlocked' : 'gateRepaired')}</p>
    <ul>
      ${gate.findings.map(
        ({ description, message }) => html`<li dir="auto">
          ${description}<span class="aside">${reply?.includes(message) ? nothing : message}</span>
        </li>`,
      )}
    </ul>
  </div>`;
}

function renderMemories({ memories }: Outcome, { text, language }: Wording): unknown {
  if (!memories?.length) return nothing;
  const day = (timestamp: string): string => new Date(timestamp).toLocaleDateString(language, { dateStyle: 'medium' });
  return html`<div class="evidence" part="memories">
    <p class="heading">${icon('bookmark')} ${text('memoriesUsed')}</p>
    <ul>
      ${memories.map(
        ({ text: memory, timestamp }) => html`<li dir="auto">
          <span class="memory">${memory}</span><time class="aside" datetime=${timestamp}>${day(timestamp)}</time>
        </li>`,
      )}
    </ul>
  </div>`;
}

/** The few words that a screen reader hears when the activity changes. */
export function describeActivity(activity: Activity): AgentString {
  if (activity.kind === 'consent') return 'consentTitle';
  if (activity.kind !== 'loading') return activity.kind;
  const { stage } = activity.progress;
  return stage === 'download' ? 'downloading' : stage === 'wait' ? 'waitingForTab' : 'starting';
}

export function renderActivity(activity: Activity, { text, language }: Wording): TemplateResult {
  const heading = text(describeActivity(activity));
  if (activity.kind === 'consent') {
    const { bytes, purpose } = activity.request;
    const size = formatBytes(bytes, language);
    return html`<div class="panel" part="download" id="consent" role="group" tabindex="-1"
      aria-labelledby="consent-title" aria-describedby="consent-text">
      <p class="heading" id="consent-title">${heading}</p>
      <p class="muted" id="consent-text">
        ${text(REASONS[purpose])}
        ${text(bytes ? 'consentText' : 'consentTextUnknownSize', { size })}
        ${text(activity.kept ? 'consentKept' : 'consentNotKept')}
      </p>
      <div class="row">
        <button class="primary" @click=${() => activity.answer(true)}>${text('consentAccept')}</button>
        <button @click=${() => activity.answer(false)}>${text('consentDecline')}</button>
      </div>
    </div>`;
  }
  if (activity.kind !== 'loading' || activity.progress.stage !== 'download') {
    return html`<p class="working muted" part="status" aria-hidden="true"><i></i><i></i><i></i>${heading}</p>`;
  }
  const { progress, secondsLeft } = activity;
  const [loaded, total] = [progress.loaded, progress.total].map((bytes) => formatBytes(bytes, language));
  return html`<div class="panel" part="download">
    <p class="heading">${heading}</p>
    <progress part="progress" aria-label=${heading} value=${progress.total ? progress.loaded / progress.total : nothing}>
    </progress>
    <p class="row figures muted">
      <span>${progress.total ? text('downloaded', { loaded, total }) : loaded}</span>
      <span>${secondsLeft ? text('timeLeft', { time: formatTimeLeft(secondsLeft, language) }) : nothing}</span>
    </p>
  </div>`;
}
