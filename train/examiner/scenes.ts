// Reads the notation of NOTATION.md.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Span } from '../../core/text/spans.ts';

export type Line = { text: string; unsupported: Span[]; unoffered: Span[]; isDoubt: boolean; isRequest: boolean };
export type Scene = { kind: 'sources' | 'support' | 'plan'; request: string; lines: Line[] };

const FOLDER = join(import.meta.dirname, 'data');

function lineOf(written: string, kind: Scene['kind']): Line {
  const [, flags, body] = /^((?:[?!] )*)(.*)$/.exec(written) as string[];
  const marks: Span[] = [];
  let removed = 0;
  const pattern = kind === 'plan' ? /<([^<>]+)>/g : /\{([^{}]+)\}/g;
  const text = body.replaceAll('\\n', '\n').replace(pattern, (_, words: string, at: number) => {
    marks.push({ start: at - removed, end: at - removed + words.length });
    removed += 2;
    return words;
  });
  const [unsupported, unoffered] = kind === 'plan' ? [[], marks] : [marks, []];
  return { text, unsupported, unoffered, isDoubt: flags.includes('?'), isRequest: flags.includes('!') };
}

export function parseScenes(text: string): Scene[] {
  return text
    .split(/^= /m)
    .slice(1)
    .map((block) => {
      const [kind, ...rows] = block.split('\n').filter((row) => row.trim() !== '');
      const asked = rows.filter((row) => row.startsWith('>'));
      if (!(kind === 'sources' || kind === 'support' || kind === 'plan') || !(asked.length > 0)) {
        throw new Error(`A scene needs a known kind and a request: = ${block.slice(0, 80)}`);
      }
      const request = asked.map((row) => row.slice(2).replaceAll('\\n', '\n')).join('\n');
      return { kind, request, lines: rows.filter((row) => !row.startsWith('>')).map((row) => lineOf(row, kind)) };
    });
}

export function writtenScenes(): Scene[] {
  return readdirSync(FOLDER)
    .sort()
    .flatMap((file) => parseScenes(readFileSync(join(FOLDER, file), 'utf8')));
}
