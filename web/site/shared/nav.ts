import { html, nothing, render } from 'lit';
import { currentPage, siteRoot } from './config.ts';
import { storeSite } from './offline.ts';

const PAGES = {
  '': 'Demo',
  playground: 'Playground',
  documents: 'Documents',
  policy: 'Policy',
  memory: 'Memory',
  benchmark: 'Benchmark',
};

function address(path: string): string {
  return new URL(path, siteRoot).href;
}

const header = document.querySelector<HTMLElement>('.site-header');
if (header) {
  const links = Object.entries(PAGES).map(
    ([page, label]) =>
      html`<a href=${address(page && `${page}/`)} aria-current=${page === currentPage ? 'page' : nothing}>${label}</a>`,
  );
  render(
    html`
      <a class="skip-link" href="#main">Skip to content</a>
      <a class="brand" href=${address('')}><img src=${address('icon.svg')} alt="" width="28" height="28" />Sayso</a>
      <nav aria-label="Site">${links}</nav>
    `,
    header,
  );
}

const footer = document.querySelector<HTMLElement>('.site-footer');
if (footer) render(html`Sayso is open source, under the Apache 2.0 licence. This site has no telemetry.`, footer);

if (import.meta.env.PROD && 'serviceWorker' in navigator) {
  storeSite().catch((error) => console.warn('This site could not be stored, so it will need the network.', error));
}
