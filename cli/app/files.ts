import { statSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { decodeText } from '../../core/text/decode.ts';
import { parseExact } from '../../web/apps/shared/exact-json.ts';
import { refuse } from '../../web/apps/shared/refuse.ts';

export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) =>
    refuse(error.code === 'ENOENT' ? `${path} does not exist.` : `${path} cannot be read: ${messageOf(error)}.`, error),
  );
  return decodeText(bytes, path);
}

export async function readJson(path: string): Promise<unknown> {
  return parseExact(await readText(path), path);
}

/** Prints a report, and keeps a copy in `out`. */
export async function publish(report: object, out?: string): Promise<void> {
  const text = `${JSON.stringify(report, null, 2)}\n`;
  process.stdout.write(text);
  if (out) await save(out, text);
}

export async function save(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

/** A bundle is named by its `extension.json`, or by the folder that holds it. */
export function bundleFile(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? join(path, 'extension.json') : path;
}
