/** What Writer and Impress share. */
import * as z from 'zod/mini';
import { refuse } from '../../shared/refuse.ts';
import { filled, scalar } from '../../shared/shape.ts';
import { count, quote } from '../../shared/words.ts';
import type { Format } from '../format.ts';
import { finderOf, replaceInRuns } from '../runs.ts';
import { copyXml, elementsNamed } from '../xml.ts';
import { bodyOf, type Package, writePackage } from './package.ts';
import { isParagraph, nodesOf, runsOf, textOf } from './text.ts';

export type Edited = Package & { isEdited?: boolean };

export const asPackage: Pick<Format<Edited>, 'actionTypes' | 'copy' | 'finish' | 'isSame' | 'write'> = {
  actionTypes: ['modify_file'],
  copy: (file) => ({ ...file, content: copyXml(file.content) }),
  finish(file): void {
    file.isEdited = true;
  },
  isSame: (a, b) => a.content.isEqualNode(b.content),
  write: (file) => writePackage(file, file.isEdited === true),
};

/** Counted from 1. */
export const place = z.int().check(z.gte(1));
/** How many items come before a new one. */
export const gap = z.int().check(z.gte(0));
export const replacing = z.object({ action: z.literal('replace_text'), old: filled, new: scalar });

export function numbered<T>(items: T[], number: number, noun: string): T {
  return items[number - 1] ?? refuse(`There is no ${noun} ${number}: the file has ${count(items.length, noun)}.`);
}

/** Comments, and what tracked changes have deleted, are not part of the text. */
export function paragraphsUnder(root: Element): Element[] {
  return elementsNamed(root, '*').filter((node) => isParagraph(node) && !node.closest('annotation, tracked-changes'));
}

/** The new words take the look of the first old ones. Pictures, notes and bookmarks in the paragraph stay. */
export function setWords(paragraph: Element, words: string): void {
  const runs = runsOf(paragraph);
  if (runs.length === 0) paragraph.append(...nodesOf(paragraph.ownerDocument, words));
  for (const [index, run] of runs.entries()) run.write(index === 0 ? words : '');
}

/** An empty element of the same kind and style, without the ids that must stay unique. */
export function emptyLike(node: Element): Element {
  const copy = node.cloneNode(false) as Element;
  for (const attribute of Array.from(copy.attributes)) {
    if (attribute.localName === 'id' || attribute.localName === 'name') copy.removeAttributeNode(attribute);
  }
  return copy;
}

export function search(
  { content }: Package,
  old: string,
  part?: Element,
): { paragraphs: Element[]; finder: RegExp; texts: string[] } {
  const paragraphs = part && isParagraph(part) ? [part] : paragraphsUnder(part ?? (bodyOf(content) as Element));
  const texts = paragraphs.map(textOf);
  const finder = finderOf(old, texts) ?? refuse(`The text does not hold ${quote(old)}.`);
  return { paragraphs, finder, texts };
}

export function replaceText(file: Package, old: string, replacement: string, part?: Element): void {
  const { paragraphs, finder } = search(file, old, part);
  for (const paragraph of paragraphs) replaceInRuns(runsOf(paragraph), finder, replacement);
}
