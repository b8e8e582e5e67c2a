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
};

export type Line = { text: string; marks: (Span & { mark: Mark })[] };
export type Scene = { kind: string; request: string; lines: Line[] };

const FOLDER = join(import.meta.dirname, 'data');

function lineOf(written: string, taught: Record<string, Mark>): Line {
  const [, flags, body] = /^((?:[?!] )*)(.*)$/.exec(written) as string[];
  const marks: Line['marks'] = [];
  const pattern = '[' in taught ? /<[^<>]+>|\{[^{}]+\}|\[[^[\]]+\]/g : '<' in taught ? /<[^<>]+>/g : /\{[^{}]+\}/g;
  const text = body.replaceAll('\\n', '\n').replace(pattern, (marked, at: number) => {
    const start = at - 2 * marks.length;
    marks.push({ mark: taught[marked[0]], start, end: start + marked.length - 2 });
    return marked.slice(1, -1);
  });
  for (const flag of flags) if (flag in taught) marks.push({ mark: taught[flag], start: 0, end: text.length });
  return { text, marks };
}

function parseScenes(text: string): Scene[] {
  return text
    .split(/^= /m)
    .slice(1)
    .map((block) => {
      const [kind, ...rows] = block.split('\n').filter((row) => row.trim() !== '');
      const asked = rows.filter((row) => row.startsWith('>'));
      if (!(kind in TAUGHT) || asked.length === 0) {
        throw new Error(`A scene needs a known kind and a request: = ${block.slice(0, 80)}`);
      }
      const request = asked.map((row) => row.slice(2).replaceAll('\\n', '\n')).join('\n');
      return {
        kind,
        request,
        lines: rows.filter((row) => !row.startsWith('>')).map((row) => lineOf(row, TAUGHT[kind])),
      };
    });
}

export function writtenScenes(): Scene[] {
  return readdirSync(FOLDER)
    .sort()
    .flatMap((file) => parseScenes(readFileSync(join(FOLDER, file), 'utf8')));
}
