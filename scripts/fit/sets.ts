import { join } from 'node:path';
import { type Case, readCases, readTools } from '../../cli/eval/cases.ts';
import { ROOT } from '../build/common.ts';

const OWN = ['home', 'services', 'work', 'practice-forms'];

/** No two sets share a tool's schema. Of BFCL, a quarter is used that the reported sample (`--every 4`) lacks. */
export async function readSets(data: string): Promise<Record<string, Case[]>> {
  const sets: Record<string, Case[]> = {
    commands: await readCases(join(data, 'commands/cases.jsonl')),
    bfcl: (await readCases(join(data, 'bfcl/cases.jsonl'))).filter((_, i) => i % 4 === 2),
  };
  for (const name of OWN) {
    const folder = join(ROOT, 'bench/accuracy/data', name);
    sets[name] = await readCases(join(folder, 'cases.jsonl'), await readTools(join(folder, 'tools.json')));
  }
  return sets;
}

/** Adds some of the everyday requests again as typed in haste, so that no weight leans on capitals or punctuation. */
export function withHastyCopies(cases: Case[]): Case[] {
  const copied = cases.filter(({ tools }, i) => tools.length > 10 && i % 3 === 0);
  const hasty = (request: string): string => request.toLowerCase().replace(/[,.?!](?= |$)/g, '');
  return [...cases, ...copied.map((one) => ({ ...one, request: hasty(one.request) }))];
}
