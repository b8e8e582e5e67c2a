import { type CSSResult, css } from 'lit';

export const memoryStyles: CSSResult = css`
  :host {
    display: flex;
    flex-direction: column;
    box-sizing: border-box;
    max-height: 40em;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.6);
    background: var(--_background);
  }
  .top {
    padding: 1em 1em 0.6em;
    border-bottom: 1px solid var(--_border);
  }
  .top > * + :not(:empty) {
    margin-top: 0.4em;
  }
  .row,
  li {
    display: flex;
    flex-wrap: wrap;
    gap: 0.3em;
    align-items: center;
  }
  .grow,
  .body {
    flex: 1 1 8em;
    min-width: 0;
  }
  input {
    width: 100%;
  }
  .list {
    padding: 0 1em 0.6em;
    overflow-y: auto;
    border-radius: inherit;
    outline-offset: -3px;
  }
  .empty {
    padding-block: 2.5em 2em;
    text-align: center;
  }
  h2 {
    padding-top: 1.1em;
    font-weight: 600;
  }
  li {
    align-items: start;
    padding-block: 0.6em;
  }
  li + li {
    border-top: 1px solid var(--_border);
  }
  li .notice {
    width: 100%;
  }
  li > button.quiet {
    color: var(--_muted);
  }
  .text {
    white-space: pre-wrap;
  }
  dl {
    max-width: 24em;
    font-variant-numeric: tabular-nums;
  }
  dl div {
    display: flex;
    gap: 1em;
    justify-content: space-between;
    padding-block: 0.15em;
  }
  dd {
    flex: none;
  }
  dl div:last-child {
    border-top: 1px solid var(--_border);
    font-weight: 600;
  }
`;
