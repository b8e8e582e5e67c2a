import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { cp, mkdir, readFile, rm } from 'node:fs/promises';
import { join, relative, resolve, sep } from 'node:path';
import { Command } from 'commander';
import { RELEASE } from '../core/release.ts';
import { RUNTIME } from '../node/paths.ts';
import { filesIn, runtimeFiles } from '../node/runtime-files.ts';

/** The files that an earlier copy lists as its own. Whatever else is in the folder is the user's. */
async function earlierFiles(folder: string): Promise<string[] | undefined> {
  const frame = await readFile(join(folder, 'frame.html'), 'utf8').catch(() => '');
  const listing = frame.match(/<script type="application\/json" id="files">(.*?)<\/script>/)?.[1];
  if (!listing) return undefined;
  const { small, large } = JSON.parse(listing) as { small: string[]; large: string[] };
  return [...small, ...large].filter((file) => resolve(folder, file).startsWith(join(folder, 'assets') + sep));
}

/** Empty, or holding only part of this release, as a copy that was cut short does. */
function isFree(folder: string, files: string[]): boolean {
  const isOurs = (name: string): boolean =>
    name === 'assets'
      ? filesIn(join(folder, name)).every((file) => files.includes(`assets/${file}`))
      : files.includes(name) && readFileSync(join(folder, name)).equals(readFileSync(join(RUNTIME, name)));
  return readdirSync(folder).every((name) => name.startsWith('.') || isOurs(name));
}

export async function copyRuntime(destination: string): Promise<void> {
  const folder = resolve(destination);
  if (relative(folder, RUNTIME) === '') throw new Error(`${destination} is the package's own runtime folder.`);
  const files = runtimeFiles();
  await mkdir(folder, { recursive: true }).catch((cause) => {
    throw new Error(`${destination} cannot be used as a folder (${cause.code}).`, { cause });
  });
  const earlier = await earlierFiles(folder);
  if (!earlier && !isFree(folder, files)) {
    throw new Error(`${folder} holds other files. Give the runtime a folder of its own.`);
  }
  // The frame goes last, so a server that is running never offers one whose files are missing.
  for (const file of files.toSorted((a, b) => Number(a === 'frame.html') - Number(b === 'frame.html'))) {
    await cp(join(RUNTIME, file), join(folder, file));
  }
  for (const file of earlier ?? []) if (!existsSync(join(RUNTIME, file))) await rm(join(folder, file), { force: true });
}

export function runtimeCommand(): Command {
  return new Command('runtime')
    .description("copy the runtime's static files into a folder that your site serves")
    .argument('<dir>', 'the folder, such as public/sayso/runtime')
    .action(async (dir: string) => {
      await copyRuntime(dir);
      console.log(`Copied release ${RELEASE} to ${dir}. Pass its URL as the runtime option.`);
    });
}
