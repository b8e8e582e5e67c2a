/** The words of OpenDocument's paragraphs, which cells, documents and slides all hold. */
import type { Run } from '../runs.ts';
import { childElements, xmlText } from '../xml.ts';
import { TEXT } from './package.ts';

const MOST_SPACES = 1_000;
const WHITE_SPACE: Record<string, string> = { s: ' ', tab: '\t', 'line-break': '\n' };

export const isParagraph = (node: Element): boolean => node.namespaceURI === TEXT && /^[ph]$/.test(node.localName);
export const paragraphsOf = (parent: Element): Element[] => childElements(parent).filter(isParagraph);

/** OpenDocument collapses white space, so all but single spaces between words are written as elements. */
export function nodesOf(document: Document, text: string, isWhole = true): (Element | string)[] {
  return xmlText(text)
    .split(isWhole ? /([\t\n]|^ | $|(?<= ) )/ : /([\t\n]|(?<= ) )/)
    .map((part, index) => {
      const name = index % 2 === 1 && Object.keys(WHITE_SPACE).find((key) => WHITE_SPACE[key] === part);
      return name ? document.createElementNS(TEXT, `text:${name}`) : part;
    });
}

/**
 * Without comments, notes and pictures. The standard collapses spaces, but LibreOffice writes them plainly in cells
 * of several lines, so they are kept.
 */
export function runsOf(node: Node): Run[] {
  const write = (text: string): void =>
    (node as ChildNode).replaceWith(...nodesOf(node.ownerDocument as Document, text, false));
  if (node instanceof Text) return [{ text: node.data.replace(/\n[ \t\n]*/g, ' '), write }];
  if (!(node instanceof Element) || node.namespaceURI !== TEXT || node.localName === 'note') return [];
  if (!Object.hasOwn(WHITE_SPACE, node.localName)) return Array.from(node.childNodes).flatMap(runsOf);
  const times = Math.min(Math.max(Number(node.getAttributeNS(TEXT, 'c')) || 1, 1), MOST_SPACES);
  return [{ text: WHITE_SPACE[node.localName].repeat(times), write }];
}

export function textOf(paragraph: Element): string {
  return runsOf(paragraph)
    .map(({ text }) => text)
    .join('');
}

export function newParagraph(document: Document, text: string, name = 'p'): Element {
  const paragraph = document.createElementNS(TEXT, `text:${name}`);
  paragraph.append(...nodesOf(document, text));
  return paragraph;
}
