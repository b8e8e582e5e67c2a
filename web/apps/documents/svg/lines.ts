/** The lines and the words of a text. */
import { refuse } from '../../shared/refuse.ts';
import { quote } from '../../shared/words.ts';
import { finderOf, type Run, replaceInRuns } from '../runs.ts';
import { childElements, elementsNamed } from '../xml.ts';

const MARKS_LINE = ['y', 'dy', 'sodipodi:role'];

function runsOf(node: Node): Run[] {
  if (node instanceof Text) return [{ text: node.data, write: (text) => node.replaceData(0, node.length, text) }];
  return /^(title|desc)$/.test(node.nodeName) ? [] : Array.from(node.childNodes).flatMap(runsOf);
}

const rawTextOf = (nodes: Node[]): string => nodes.flatMap(runsOf).reduce((all, { text }) => all + text, '');

/** Each as the nodes in it. A span starts a line unless it stays at the height of the one before, as kerned letters do. */
export function linesOf(text: Element): Node[][] {
  const lines: Node[][] = [[]];
  let height: string | null = null;
  for (const child of text.childNodes) {
    const isPlaced = child instanceof Element && MARKS_LINE.some((name) => child.hasAttribute(name));
    const y = isPlaced ? child.getAttribute('y') : null;
    if (isPlaced && (y === null || y !== height)) lines.push([]);
    if (isPlaced) height = y;
    lines.at(-1)?.push(child);
  }
  return lines.filter((line) => rawTextOf(line).trim() !== '');
}

export const wordsOf = (line: Node[]): string => rawTextOf(line).replace(/\s+/g, ' ').trim();

/** The words take the place and the look of the line's first. */
export function setLine(line: Node[], words: string): void {
  const runs = line.flatMap(runsOf);
  const first = runs.find(({ text }) => text.trim() !== '');
  for (const run of runs) run.write(run === first ? words : '');
}

/** Each line of `words` goes on a line of the text. Without line breaks, the words are spread over all its lines. */
export function setText(text: Element, words: string): void {
  const lines = linesOf(text);
  if (lines.length === 0) {
    (childElements(text).find(({ localName }) => localName === 'tspan') ?? text).textContent = words;
    return;
  }
  const isBroken = words.includes('\n');
  const parts = words.split(isBroken ? '\n' : ' ');
  const each = isBroken ? 1 : Math.ceil(parts.length / lines.length);
  for (const [i, line] of lines.entries()) {
    setLine(line, parts.slice(i * each, i === lines.length - 1 ? undefined : (i + 1) * each).join(' '));
  }
}

export function search(svg: XMLDocument, old: string): { lines: Node[][]; finder: RegExp; texts: string[] } {
  const lines = elementsNamed(svg, 'text').flatMap(linesOf);
  const texts = lines.map(rawTextOf);
  const finder = finderOf(old, texts) ?? refuse(`No text in the drawing holds ${quote(old)}.`);
  return { lines, finder, texts };
}

export function replaceText(svg: XMLDocument, old: string, replacement: string): void {
  const { lines, finder } = search(svg, old);
  for (const line of lines) replaceInRuns(line.flatMap(runsOf), finder, replacement);
}
