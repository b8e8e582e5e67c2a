import { refuse } from '../shared/refuse.ts';
import { clip } from '../shared/words.ts';

const DECLARATION = /^\s*<\?xml\s[^>]*\?>/;
const NOT_IN_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/u;

/** The document is inert: no script runs, and nothing is fetched. */
export function parseXml(text: string, subject: string): XMLDocument {
  const parsed = new DOMParser().parseFromString(text.replace(DECLARATION, ''), 'application/xml');
  const error = parsed.getElementsByTagName('parsererror')[0];
  if (!error) return parsed;
  const reason = (error.querySelector('div') ?? error).textContent.trim().split('\n')[0];
  return refuse(`${subject} is damaged: its XML is not well formed (${clip(reason, 200)}).`);
}

export function markup(node: Node): string {
  return new XMLSerializer().serializeToString(node);
}

export function serializeXml(document: XMLDocument): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n${Array.from(document.childNodes, markup).join('\n')}\n`;
}

export function copyXml(document: XMLDocument): XMLDocument {
  return document.cloneNode(true) as XMLDocument;
}

/** The DOM takes any character, and would then write a file that nothing can open. */
export function xmlText(text: string): string {
  const code = NOT_IN_XML.exec(text)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  if (code) refuse(`The text holds the character U+${code}, which this kind of file cannot store.`);
  return text.replace(/\r\n?/g, '\n');
}

export function childElements(parent: Element): Element[] {
  const children: Element[] = [];
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) children.push(child);
  return children;
}

export function childNamed(parent: Element, name: string): Element | undefined {
  return childElements(parent).find((child) => child.localName === name);
}

/** In any namespace. A list, as a live collection is walked again after each change. */
export function elementsNamed(root: Element | XMLDocument, name: string): Element[] {
  return Array.from(root.getElementsByTagNameNS('*', name));
}
