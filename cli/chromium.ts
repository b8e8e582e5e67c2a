import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const APPLICATIONS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];

export function findOnPath(commands: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return commands.flatMap((command) => folders.map((folder) => join(folder, command))).find(existsSync);
}

/** The browser that `SAYSO_CHROMIUM` names, or else the first on PATH or in a usual place. */
export function findChromium(): string | undefined {
  const named = process.env.SAYSO_CHROMIUM;
  if (named && !existsSync(named)) throw new Error(`SAYSO_CHROMIUM names ${named}, which does not exist.`);
  return named || findOnPath(COMMANDS) || APPLICATIONS.find(existsSync);
}
