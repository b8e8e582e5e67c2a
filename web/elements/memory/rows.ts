import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { reveal } from '../shared/reveal.ts';
import type { Item, Listing } from './listing.ts';
import type { MemoryString, Say } from './strings.ts';

export interface RowContext {
  say: Say;
  language?: string;
  /** The ids of long memories that show in full. */
  whole: ReadonlySet<string>;
  showWhole(nodeId: string): void;
  /** The button that deletes the item, or the question that it led to. */
  renderDelete(item: Item): TemplateResult;
}

const SHOWN_CHARACTERS = 400;

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…` : text;
}

function renderWhy({ why }: Item, { say, language }: RowContext): TemplateResult | typeof nothing {
  if (!why) return nothing;
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  const reasons: [MemoryString, number, string[]?][] = [
    ['memoryWhyWords', why.words, why.matched],
    ['memoryWhyMeaning', why.meaning],
    ['memoryWhyContext', why.context],
    ['memoryWhyDate', why.date],
  ];
  // Rounded before they are added, so that the figures shown add up.
  const tenths = (points: number): number => Math.round(points * 10) / 10;
  const lines = reasons.filter(([, points]) => tenths(points) !== 0);
  lines.push(['memoryWhyTotal', lines.reduce((sum, [, points]) => sum + tenths(points), 0)]);
  return html`<details part="why" class="muted"><summary>${say('memoryWhy')}</summary><dl>${lines.map(
    ([key, points, words]) =>
      html`<div><dt>${say(key)}${words?.map((word) => html` <mark>${word}</mark>`)}</dt><dd>${tenths(points).toLocaleString(language, digits)}</dd></div>`,
  )}</dl></details>`;
}

function renderRows(items: Item[], format: Intl.DateTimeFormat, context: RowContext): TemplateResult {
  const { say, whole } = context;
  const renderRow = (item: Item): TemplateResult => {
    const { nodeId, text, timestamp, sessionId, tool } = item;
    const shown = whole.has(nodeId) ? text : cut(text, SHOWN_CHARACTERS);
    const origin = tool === undefined ? sessionId : say('memoryLearned', { tool });
    return html`<li part="memory" tabindex="-1"><div class="body">
      <p class="text" dir="auto">${reveal(shown)}</p>
      ${shown === text ? nothing : html`<button class="quiet" @click=${() => context.showWhole(nodeId)}>${say('memoryWhole')}</button>`}
      <p class="muted"><time datetime=${timestamp}>${format.format(new Date(timestamp))}</time>${origin === 'default' ? nothing : html` · <bdi>${reveal(origin)}</bdi>`}</p>
      ${renderWhy(item, context)}</div>${context.renderDelete(item)}</li>`;
  };
  return html`<ul>${repeat(items, ({ nodeId }) => nodeId, renderRow)}</ul>`;
}

/** Results as one list. The timeline under a heading for each of the person's own days. */
export function renderListing({ query, items }: Listing, context: RowContext): unknown {
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat(context.language, options);
  if (query) return renderRows(items, format({ dateStyle: 'medium', timeStyle: 'short' }), context);
  const [dayFormat, timeFormat] = [format({ dateStyle: 'full' }), format({ timeStyle: 'short' })];
  const days = new Map<string, Item[]>();
  for (const item of items) {
    const day = dayFormat.format(new Date(item.timestamp));
    days.set(day, [...(days.get(day) ?? []), item]);
  }
  return repeat(
    days,
    ([day]) => day,
    ([day, own]) => html`<h2 part="day" class="muted">${day}</h2>${renderRows(own, timeFormat, context)}`,
  );
}
