import { html, nothing, render, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import { icon } from '../../elements/shared/icons.ts';
import { lists, notes, timers } from './app.ts';
import { chime } from './chime.ts';
import { store, type Timer } from './store.ts';

type Sections = Record<'lists' | 'timers' | 'notes', HTMLElement>;

const byId = ({ id }: { id: number }): number => id;

/** Draws the app, and again on every change and every second of a countdown. */
export function showApp(sections: Sections): void {
  let tick: ReturnType<typeof setTimeout> | undefined;
  let drawnAt = Date.now();
  const { title } = document;

  function draw(): void {
    const now = Date.now();
    render(listsPanel(), sections.lists);
    render(timersPanel(now), sections.timers);
    render(notesPanel(), sections.notes);
    if (store.data.timers.some(({ endsAt }) => endsAt > drawnAt && endsAt <= now)) chime();
    drawnAt = now;

    const left = store.data.timers.map(({ endsAt }) => endsAt - now).filter((time) => time > 0);
    document.title = left.length < store.data.timers.length ? `Time is up · ${title}` : title;
    // In a hidden tab, a chain of short timeouts is slowed to one a minute, and the bell would be late.
    const waits = document.hidden ? left : left.map((time) => time % 1000);
    clearTimeout(tick);
    if (waits.length > 0) tick = setTimeout(draw, Math.min(...waits) + 1);
  }

  store.addEventListener('change', draw);
  document.addEventListener('visibilitychange', draw);
  draw();
}

function listsPanel(): TemplateResult {
  const { openList } = store.data;
  const items = store.data.items.filter((item) => item.list === openList);
  const tabs = store.data.lists.map(
    (name) => html`<button aria-pressed=${name === openList} @click=${() => lists.show(name)}>${name}</button>`,
  );
  const rows = repeat(
    items,
    byId,
    ({ id, text, done }) => html`<li>
      <label>
        <input type="checkbox" .checked=${live(done)} @change=${() => lists.check([id], !done)} />
        <span dir="auto">${text}</span>
      </label>
      ${removeButton(`Remove ${text}`, () => lists.remove([id]))}
    </li>`,
  );
  const deletable = store.data.lists.length > 1;
  const empty = html`<p class="empty">
    Nothing here yet. ${deletable ? removeButton(`Delete the list ${openList}`, () => lists.delete(openList)) : nothing}
  </p>`;
  return html`<h2>Lists</h2>
    <div class="tabs" role="group" aria-label="Choose a list">${tabs}</div>
    ${items.length > 0 ? html`<ul class="entries">${rows}</ul>` : empty}
    ${adder(html`<input aria-label="Add an item" placeholder="Add an item" />`, (text) => lists.add(openList, [text]))}`;
}

function timersPanel(now: number): TemplateResult {
  const finished = store.data.timers.filter(({ endsAt }) => endsAt <= now);
  const rows = repeat(store.data.timers, byId, (timer) => timerRow(timer, now));
  const minutes = html`<input type="number" min="0.1" max="1440" step="any" aria-label="Start a timer, in minutes"
    placeholder="Minutes" />`;
  return html`<h2>Timers</h2>
    ${store.data.timers.length > 0 ? html`<ul class="entries">${rows}</ul>` : html`<p class="empty">None running.</p>`}
    <p class="visually-hidden" role="alert">${finished.map(({ label }) => `Time is up: ${label}. `)}</p>
    ${adder(minutes, (text) => timers.start(Number(text)))}`;
}

function timerRow({ id, label, minutes, endsAt }: Timer, now: number): TemplateResult {
  const seconds = Math.max(0, Math.ceil((endsAt - now) / 1000));
  return html`<li class="timer ${seconds ? '' : 'finished'}">
    <svg viewBox="0 0 36 36" aria-hidden="true">
      <circle cx="18" cy="18" r="15"></circle>
      <circle cx="18" cy="18" r="15" pathLength="1" stroke-dasharray="${seconds / (minutes * 60)} 1"></circle>
    </svg>
    <div>
      <strong role="timer">${seconds ? clockFace(seconds) : 'Time is up'}</strong>
      <span class="muted" dir="auto">${label}</span>
    </div>
    ${removeButton(`${seconds ? 'Cancel' : 'Dismiss'} the timer ${label}`, () => timers.cancel(id))}
  </li>`;
}

function clockFace(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const [first, ...rest] = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return [first, ...rest.map((part) => String(part).padStart(2, '0'))].join(':');
}

function notesPanel(): TemplateResult {
  const rows = repeat(
    store.data.notes,
    byId,
    ({ id, text }) => html`<li>
      <button class="note" dir="auto" aria-pressed=${id === notes.selected} @click=${() => notes.select(id)}>${text}</button>
      ${removeButton(`Delete the note ${text}`, () => notes.delete(id))}
    </li>`,
  );
  return html`<h2>Notes</h2>
    ${store.data.notes.length > 0 ? html`<ul class="entries">${rows}</ul>` : html`<p class="empty">No notes yet.</p>`}
    ${adder(html`<input aria-label="Write a note" placeholder="Write a note" />`, notes.add)}`;
}

function removeButton(label: string, remove: () => void): TemplateResult {
  const onClick = (event: MouseEvent): void => {
    // The button is about to go, and a keyboard user's place would go with it.
    const field = (event.currentTarget as HTMLElement).closest('section')?.querySelector<HTMLElement>('.adder input');
    if (event.detail === 0) field?.focus();
    remove();
  };
  return html`<button class="icon-button" aria-label=${label} title=${label} @click=${onClick}>${icon('cross')}</button>`;
}

function adder(field: TemplateResult, add: (text: string) => void): TemplateResult {
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const text = form.querySelector('input')?.value.trim();
    if (text) add(text);
    form.reset();
  };
  return html`<form class="adder" @submit=${onSubmit}>
    ${field}<button class="icon-button" aria-label="Add" title="Add">${icon('plus')}</button>
  </form>`;
}
