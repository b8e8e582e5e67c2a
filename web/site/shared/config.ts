import { isRecord } from '../../../core/json.ts';

/** Each page names itself in `<body data-page>`. All but the front page lie one folder down. */
export const currentPage: string = document.body.dataset.page ?? '';
export const siteRoot: URL = new URL(currentPage ? '../' : './', location.href);

const SETTINGS = ['model', 'sha256', 'embedder', 'hub', 'runtime'] as const;
export type SiteOptions = Partial<Record<(typeof SETTINGS)[number], string>> & { runtime: string };

/**
 * The options for `Host.open`, from the `config.json` that a deployer may edit. Nothing is read from the address:
 * a link must not be able to choose the model that a visitor runs.
 */
export async function hostOptions(): Promise<SiteOptions> {
  const config = await readConfig();
  const options: SiteOptions = { runtime: new URL('runtime/', siteRoot).href };
  for (const [name, value] of Object.entries(config)) {
    const setting = SETTINGS.find((known) => known === name);
    if (!setting) throw new Error(`config.json has an unknown setting "${name}". It takes ${SETTINGS.join(', ')}.`);
    if (typeof value !== 'string') throw new Error(`"${name}" in config.json must be a string.`);
    // A bare `owner/name` is a hub id, so only what starts like a path is resolved.
    options[setting] = /^\.{0,2}\//.test(value) ? new URL(value, siteRoot).href : value;
  }
  return options;
}

async function readConfig(): Promise<Record<string, unknown>> {
  const response = await fetch(new URL('config.json', siteRoot));
  if (!response.ok) throw new Error(`config.json could not be read (HTTP ${response.status}). It may be just {}.`);
  const config: unknown = await response.json().catch(() => undefined);
  if (!isRecord(config)) throw new Error('config.json must hold one JSON object, such as {}.');
  return config;
}
