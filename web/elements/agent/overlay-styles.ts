import { type CSSResult, css } from 'lit';

export const overlayStyles: CSSResult = css`
  :host([mode='palette']),
  :host([mode='launcher']) {
    display: inline-flex;
    height: auto;
    border: 0;
    background: none;
  }
  :host([mode='launcher']) {
    position: fixed;
    z-index: 1000;
    inset-inline-end: 1em;
    bottom: 1em;
  }
  [part='opener'],
  .bar {
    display: flex;
    gap: 0.5em;
    align-items: center;
  }
  [part='opener'].primary {
    padding: 0.7em;
    border-radius: 50%;
    font-size: 1.35em;
  }
  kbd {
    color: var(--_muted);
    font: inherit;
    font-size: 0.8em;
  }
  dialog,
  [part='opener'].primary {
    box-shadow: 0 0.3em 1.5em #0003;
  }
  dialog {
    position: fixed;
    inset: auto;
    inset-inline-end: 1em;
    bottom: 5.25em;
    flex-direction: column;
    width: min(24em, 100% - 2em);
    max-width: none;
    height: min(32em, 100dvh - 6.25em);
    padding: 0;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.6);
    background: var(--_background);
    color: inherit;
  }
  dialog[open],
  .body {
    display: flex;
  }
  .body {
    flex: auto;
    flex-direction: column;
    min-height: 0;
  }
  .bar {
    justify-content: space-between;
    padding: 0.4em 0.5em;
    padding-inline-start: 1em;
    border-bottom: 1px solid var(--_border);
  }
  :modal {
    inset: 10dvh 0 auto;
    width: min(38em, 100% - 1em);
    height: auto;
    max-height: 80dvh;
  }
  ::backdrop {
    background: #0007;
  }
  :modal .bar {
    position: absolute;
    top: 0.8em;
    inset-inline-end: 0;
    padding-inline-start: 0;
    border: 0;
  }
  :modal :is(.bar p, .emblem) {
    display: none;
  }
  :modal form {
    margin-top: 0.75em;
    margin-inline-end: 3.25em;
  }
  :modal .scroller {
    flex: auto;
    padding-top: 0.25em;
  }
  [role='listbox'] {
    padding: 0 0.75em 0.75em;
    overflow-y: auto;
  }
  [role='option'],
  .none {
    padding: 0.55em 0.85em;
    border-radius: var(--_radius);
  }
  .none {
    margin: 0 0.75em 0.75em;
  }
  [role='option'] {
    cursor: pointer;
  }
  [aria-selected='true'],
  [role='option']:hover {
    background: var(--_surface);
  }
  [aria-selected='true'] {
    outline: 1px solid var(--_accent);
    outline-offset: -1px;
  }
`;
