/** A text document's headings and paragraphs, and the edits to them. */
import * as z from 'zod/mini';
import type { Args } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { conform, scalar } from '../../shared/shape.ts';
import { childElements, elementsNamed } from '../xml.ts';
import {
  type Edited,
  emptyLike,
  gap,
  numbered,
  paragraphsUnder,
  place,
  replaceText,
  replacing,
  setWords,
} from './editing.ts';
import { bodyOf, DRAW, STYLE, TEXT } from './package.ts';
import { isParagraph, newParagraph, textOf } from './text.ts';

/** `level` is 0 for the title, and absent for a paragraph. */
export type Block = { node: Element; text: string; level?: number };

const operationShape = z.discriminatedUnion('action', [
  z.extend(replacing, { block: z.optional(place) }),
  z.object({ action: z.literal('set_text'), block: place, text: scalar }),
  z.object({ action: z.enum(['delete_block', 'delete_section']), block: place }),
  z.object({
    action: z.literal('add_block'),
    text: scalar,
    after: z.optional(gap),
    level: z.optional(place.check(z.lte(10))),
  }),
]);

/** Those with words, outside footnotes and generated tables of contents. */
export function blocksOf({ content }: Edited): Block[] {
  const parents = new Map(
    elementsNamed(content, 'style').map((node) => [
      node.getAttributeNS(STYLE, 'name'),
      node.getAttributeNS(STYLE, 'parent-style-name'),
    ]),
  );
  return paragraphsUnder(bodyOf(content) as Element).flatMap((node) => {
    const style = node.getAttributeNS(TEXT, 'style-name');
    const isTitle = style === 'Title' || parents.get(style) === 'Title';
    const level = isTitle
      ? 0
      : node.localName === 'h'
        ? Number(node.getAttributeNS(TEXT, 'outline-level') ?? 1)
        : undefined;
    const text = textOf(node);
    return text.trim() === '' || node.closest('note, index-body') ? [] : { node, text, level };
  });
}

/** The number of the last block in the section that block `number` heads. The title's ends at any heading. */
export function endOfSection(blocks: Block[], number: number): number {
  const own = numbered(blocks, number, 'block').level;
  if (own === undefined) return number;
  const next = blocks.findIndex(
    ({ level }, index) => index >= number && level !== undefined && (own === 0 || level <= own),
  );
  return next < 0 ? blocks.length : next;
}

function addBlock(file: Edited, words: string, place?: number, level?: number): void {
  const after = place ? numbered(blocksOf(file), place, 'block') : undefined;
  const first = place === 0 ? blocksOf(file)[0] : undefined;
  const body = bodyOf(file.content) as Element;
  const outermost = (node: Element): Element =>
    node.parentElement === body ? node : outermost(node.parentElement as Element);
  const item = after?.node.parentElement;
  const isListed = level === undefined && after?.level === undefined && item?.localName === 'list-item';
  const alike = blocksOf(file).filter((block) => block.level === level && block.node.parentElement === body);
  const like = isListed || (after && after.level === level && item === body) ? after : alike.at(-1);
  const node = like ? emptyLike(like.node) : newParagraph(file.content, '', level ? 'h' : 'p');
  if (level && !like) {
    node.setAttributeNS(TEXT, 'text:outline-level', String(level));
    node.setAttributeNS(TEXT, 'text:style-name', `Heading_20_${level}`);
  }
  setWords(node, words);
  if (isListed) {
    item.after(emptyLike(item));
    item.nextElementSibling?.append(node);
  } else if (after) outermost(after.node).after(node);
  else if (first) outermost(first.node).before(node);
  else body.append(node);
}

function deleteBlock({ node }: Block): void {
  const parent = node.parentElement as Element;
  // A table's cell needs a paragraph, and a picture hangs from one.
  const isNeeded = parent.localName === 'table-cell' && childElements(parent).filter(isParagraph).length === 1;
  if (isNeeded || node.getElementsByTagNameNS(DRAW, '*').length > 0) setWords(node, '');
  else (parent.localName === 'list-item' && parent.childElementCount === 1 ? parent : node).remove();
}

/** With its lists, tables and pictures. */
function deleteSection(file: Edited, number: number): void {
  const blocks = blocksOf(file);
  const next = blocks[endOfSection(blocks, number)]?.node;
  const range = file.content.createRange();
  range.selectNodeContents(bodyOf(file.content) as Element);
  range.setStartBefore(widest(blocks[number - 1].node));
  if (next) range.setEndBefore(widest(next));
  if (range.startContainer.parentElement?.closest('table') || range.endContainer.parentElement?.closest('table')) {
    refuse('The section starts or ends inside a table. Delete its paragraphs instead.');
  }
  range.deleteContents();
}

/** A numbered heading, or the first in a named region, goes with what wraps it. */
function widest(node: Element): Element {
  const parent = node.parentElement as Element;
  return /^(list|list-item|section)$/.test(parent.localName) && !node.previousElementSibling ? widest(parent) : node;
}

export function applyToBlocks(file: Edited, raw: Args): void {
  const operation = conform(operationShape, raw, 'The operation');
  const block = (number: number): Block => numbered(blocksOf(file), number, 'block');
  if (operation.action === 'replace_text')
    replaceText(file, operation.old, operation.new, operation.block ? block(operation.block).node : undefined);
  else if (operation.action === 'set_text') setWords(block(operation.block).node, operation.text);
  else if (operation.action === 'delete_block') deleteBlock(block(operation.block));
  else if (operation.action === 'add_block') addBlock(file, operation.text, operation.after, operation.level);
  else deleteSection(file, operation.block);
}
