import { readFile, stat } from 'node:fs/promises';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { decodeText } from '../../core/text/decode.ts';

/** `where` is a path and a line, for messages. */
export type Located = { record: Record<string, unknown>; where: string };

const MAX_BYTES = 256 * 2 ** 20;

export function refuse(where: string, reason: string): never {
  throw new SaysoError('invalid_argument', `${where}: ${reason}.`);
}

export async function readText(path: string): Promise<string> {
  const info = await stat(path).catch(() => refuse(path, 'there is no such file'));
  if (info.isDirectory()) refuse(path, 'this is a folder. Name a file in it');
  if (info.size > MAX_BYTES) throw new SaysoError('limit', `${path} is larger than 256 MiB.`);
  return decodeText(await readFile(path), path);
}

function parse(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    return refuse(where, `this is not JSON (${messageOf(error)})`);
  }
}

/** The list that a whole text holds, as itself or under `key`. A JSON-RPC answer has it inside its `result`. */
function listIn(text: string, path: string, key?: string): unknown[] | undefined {
  if (text.trimStart().startsWith('[')) return parse(text, path) as unknown[];
  if (key === undefined) return undefined;
  const isIndented = /^\s*\{\s*$/m.test(text.trimStart().split(/[\r\n]/, 1)[0]);
  let whole: unknown;
  try {
    whole = parse(text, path);
  } catch (error) {
    if (isIndented) throw error;
    return undefined;
  }
  const holder = isRecord(whole) && isRecord(whole.result) ? whole.result : whole;
  const list = isRecord(holder) ? holder[key] : undefined;
  if (list !== undefined && !Array.isArray(list)) refuse(path, `"${key}" must be a list`);
  return list ?? [whole];
}

/** The objects of a JSON array, of the one under `key` in a JSON object, or of a file with one on each line. */
export async function readRecords(path: string, key?: string): Promise<Located[]> {
  const text = await readText(path);
  const list = listIn(text, path, key);
  const entries: [unknown, string][] = list
    ? list.map((value, i) => [value, `${path}, item ${i + 1}`])
    : text.split(/\r\n?|\n/).flatMap((line, i) => {
        const where = `${path}:${i + 1}`;
        return line.trim() ? [[parse(line.trim(), where), where] as [unknown, string]] : [];
      });
  if (entries.length === 0) refuse(path, 'the file is empty');
  return entries.map(([record, where]) => (isRecord(record) ? { record, where } : refuse(where, 'expected an object')));
}
