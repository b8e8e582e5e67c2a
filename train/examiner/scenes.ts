// Reads the notation of NOTATION.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Span } from '../../core/text/spans.ts';

/** In the order of the network's outputs. */
export const MARKS = ['unsupported', 'unoffered', 'doubt', 'request', 'total', 'unspent', 'ticket', 'secret'] as const;
type Mark = (typeof MARKS)[number];

/** What each kind of scene teaches, by the sign that opens the mark. Of the other marks it says nothing. */
export const TAUGHT: Record<string, Record<string, Mark>> = {
  sources: { '{': 'unsupported', '?': 'doubt' },
  support: { '{': 'unsupported', '!': 'request' },
  privacy: { '{': 'secret' },
  plan: { '<': 'unoffered' },
  costs: { '[': 'total', '<': 'unspent', '{': 'ticket' },
  costed: { '[': 'total', '<': 'unspent', '{': 'ticket', '«': 'unoffered' },
};
const MARKED: Record<string, RegExp> = { '[': /\[[^[\]]+\]/, '<': /<[^<>]+>/, '{': /\{[^{}]+\}/, '«': /«[^«»]+»/ };
const WORDINGS = /\(\(((?:(?!\(\().)*?\/\/.*?)\)\)(?!\))/g;

export type Line = { text: string; marks: (Span & { mark: Mark })[] };
/** Its `rows` are as written. Those of a whole answer stay together, and the others are sampled. */
export type Scene = { kind: string; request: string; rows: string[]; isWhole: boolean };

const FOLDER = join(import.meta.dirname, 'data');

/** Reads a row, with the wordings that `choose` takes. */
export function lineOf(row: string, kind: string, choose: (wordings: string[]) => string): Line {
  const taught = TAUGHT[kind];
  const worded = row.replace(WORDINGS, (_, wordings: string) => choose(wordings.split(/ ?\/\/ ?/)));
  const [, flags, body] = /^((?:[?!] )*)(.*)$/.exec(worded.trim()) as string[];
  const marks: Line['marks'] = [];
  const signs = Object.keys(taught).filter((sign) => sign in MARKED);
  const pattern = new RegExp(signs.map((sign) => MARKED[sign].source).join('|'), 'g');
  const text = body.replaceAll('\\n', '\n').replace(pattern, (marked, at: number) => {
    const start = at - 2 * marks.length;
    marks.push({ mark: taught[marked[0]], start, end: start + marked.length - 2 });
    return marked.slice(1, -1);
  });
  for (const flag of flags) if (flag in taught) marks.push({ mark: taught[flag], start: 0, end: text.length });
  return { text, marks };
}

const rowsOf = (text: string): string[] => text.split('\n').filter((row) => row.trim() !== '');

function scenesIn(file: string): Scene[] {
  return readFileSync(join(FOLDER, file), 'utf8')
    .split(/^= /m)
    .slice(1)
    .flatMap((block) => {
      const [[kind, ...opening], ...answers] = block.split(/^==$/m).map(rowsOf);
      const asked = opening.filter((row) => row.startsWith('>'));
      if (!(kind in TAUGHT) || asked.length === 0) {
        throw new Error(`A scene in ${file} needs a known kind and a request: = ${block.slice(0, 80)}`);
      }
      const broken = answers.flat().find((row) => /\(\(| \/\/ /.test(row.replace(WORDINGS, '')));
      if (broken) throw new Error(`A row in ${file} has wordings that are not closed: ${broken}`);
      const request = asked.map((row) => row.slice(2).replaceAll('\\n', '\n')).join('\n');
      return [opening.filter((row) => !row.startsWith('>')), ...answers]
        .map((rows, at) => ({ kind, request, rows, isWhole: at > 0 }))
        .filter(({ rows }) => rows.length > 0);
    });
}

export const writtenScenes = (): Scene[] => readdirSync(FOLDER).sort().flatMap(scenesIn);
