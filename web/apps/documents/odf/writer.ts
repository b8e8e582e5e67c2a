/** A text document, as its headings and paragraphs. */
import * as z from 'zod/mini';
import type { Args, Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { element } from '../../protocol.ts';
import { integer, numbers, operation, parameters, text } from '../../shared/parameters.ts';
import { drawLines } from '../../shared/picture.ts';
import { conform, scalar } from '../../shared/shape.ts';
import { clip, count, distinct, given, listed, quote } from '../../shared/words.ts';
import { edit, type Format, perState } from '../format.ts';
import { type Destination, indexOfNew, insertion, lastFirst } from '../order.ts';
import { replaceTool } from '../runs.ts';
import { childElements, elementsNamed } from '../xml.ts';
import {
  asPackage,
  type Edited,
  emptyLike,
  gap,
  matchesIn,
  numbered,
  paragraphsUnder,
  place,
  replaceText,
  replacing,
  setWords,
} from './editing.ts';
import { blankPackage, bodyOf, DRAW, STYLE, TEXT } from './package.ts';
import { isParagraph, newParagraph, textOf } from './text.ts';

/** `level` is 0 for the title, and absent for a paragraph. */
type Block = { node: Element; text: string; level?: number };

const TARGET = '{{odt_path}}';

const operationShape = z.discriminatedUnion('action', [
  replacing,
  z.object({ action: z.literal('set_text'), block: place, text: scalar }),
  z.object({ action: z.literal('delete_block'), block: place }),
  z.object({
    action: z.literal('add_block'),
    text: scalar,
    after: z.optional(gap),
    level: z.optional(place.check(z.lte(10))),
  }),
]);

/** Those with words, outside footnotes and generated tables of contents. */
function blocksOf({ content }: Edited): Block[] {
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

function apply(file: Edited, raw: Args): void {
  const operation = conform(operationShape, raw, 'The operation');
  const block = (number: number): Block => numbered(blocksOf(file), number, 'block');
  if (operation.action === 'replace_text') replaceText(file, operation.old, operation.new);
  else if (operation.action === 'set_text') setWords(block(operation.block).node, operation.text);
  else if (operation.action === 'delete_block') deleteBlock(block(operation.block));
  else addBlock(file, operation.text, operation.after, operation.level);
}

const thingsOf = perState((file: Edited): Record<'all' | 'headings' | 'paragraphs', Choice[]> => {
  const blocks = blocksOf(file);
  const title = blocks.find(({ level }) => level === 0) ?? blocks.find(({ level }) => level !== undefined);
  let section = '';
  const all = blocks.map((block, index): Choice => {
    const isHeading = block.level !== undefined;
    if (isHeading) section = block.text;
    return {
      value: index + 1,
      label: clip(block.text, 60),
      aliases: distinct([block === title && 'title', block.text.length > 60 && clip(block.text, 400)]),
      fields: isHeading ? { kind: 'heading' } : { kind: 'paragraph', section },
    };
  });
  const ofKind = (kind: string): Choice[] => all.filter(({ fields }) => fields?.kind === kind);
  return { all, headings: ofKind('heading'), paragraphs: ofKind('paragraph') };
});

function tools(current: () => Edited): Operation[] {
  const named = (number: number): string => quote(numbered(thingsOf(current()).all, number, 'block').label);
  const beside = insertion('heading or paragraph');
  const all = (): Choice[] => thingsOf(current()).all;

  function add(noun: string, { text, level, where, target }: { text: string; level?: number } & Destination): Prepared {
    const after = indexOfNew({ where, target: target && target - 1 });
    const place = after ? `after ${named(after)}` : after === 0 ? 'at the top' : 'at the end';
    return edit(TARGET, `Add the ${noun} ${quote(text)} ${place}.`, {
      action: 'add_block',
      text,
      ...given({ after, level }),
    });
  }

  function changing(noun: 'heading' | 'paragraph', examples: [rewrite: string, remove: string]): Operation[] {
    const nouns = `${noun}s` as const;
    const things = (): Choice[] => thingsOf(current())[nouns];
    return [
      operation<Record<typeof noun, number> & { text: string }>({
        name: `set_${noun}`,
        title: `Rewrite a ${noun}`,
        description: noun === 'heading' ? 'Rename a heading, or the title.' : 'Give a whole paragraph new text.',
        parameters: parameters({ [noun]: integer(`The existing ${noun}`), text: text('The new text') }),
        examples: [examples[0]],
        choices: { [noun]: things },
        prepare: ({ [noun]: block, text }) =>
          edit(TARGET, `Change the ${noun} ${named(block)} to ${quote(text)}.`, { action: 'set_text', block, text }),
      }),
      operation<Record<typeof nouns, number[]>>({
        name: `delete_${noun}`,
        title: `Delete a ${noun}`,
        description: `Remove a ${noun}.`,
        parameters: parameters({ [nouns]: numbers(`The existing ${nouns}`) }),
        examples: [examples[1]],
        choices: { [nouns]: things },
        prepare: ({ [nouns]: blocks }) =>
          edit(
            TARGET,
            `Delete the ${blocks.length > 1 ? nouns : noun} ${listed(blocks, named)}.`,
            lastFirst(blocks).map((block) => ({ action: 'delete_block', block })),
          ),
      }),
    ];
  }

  return [
    replaceTool(TARGET, (old) => matchesIn(current(), old)),
    ...changing('heading', ['Change the title to Annual Review', 'Remove the Sources heading']),
    ...changing('paragraph', ['Make the first paragraph say "Hello all"', 'Remove the paragraph about fees']),
    operation<{ text: string } & Destination>({
      name: 'add_paragraph',
      title: 'Add a paragraph',
      description: 'Add a new paragraph or sentence of text.',
      parameters: parameters({ text: text('The text to add') }, beside),
      examples: ['Add a paragraph saying Thanks for reading'],
      choices: { target: all },
      prepare: (args) => add('paragraph', args),
    }),
    operation<{ text: string; level?: number } & Destination>({
      name: 'add_heading',
      title: 'Add a heading',
      description: 'Add a new heading, which starts a section.',
      parameters: parameters(
        { text: text('The new heading') },
        { ...beside, level: { type: 'integer', minimum: 1, maximum: 10 } },
      ),
      examples: ['Add a heading called Sources'],
      choices: { target: all },
      prepare: ({ level = 1, ...args }) => add('heading', { level, ...args }),
    }),
  ];
}

export const writer: Format<Edited> = {
  ...asPackage,
  id: 'libreoffice_writer',
  name: 'LibreOffice Writer',
  description: 'A text document of headings and paragraphs.',
  limitations: ['There are no pages, and page headers and footers are not searched.'],
  target: TARGET,
  blank: () => blankPackage('text', ''),
  apply,
  report(file) {
    const elements = blocksOf(file).map(({ text, level }, index) =>
      element({
        id: `block:${index + 1}`,
        type: level === undefined ? 'paragraph' : 'heading',
        label: clip(text, 60),
        value: text,
        actions: ['set_text', 'delete_block'],
        metadata: given({ level }),
      }),
    );
    const headings = elements.filter(({ type }) => type === 'heading').length;
    const summary = `A document with ${count(headings, 'heading')} and ${count(elements.length - headings, 'paragraph')}.`;
    return { elements, summary, state: { current_view: 'document' } };
  },
  draw: (file) =>
    drawLines(blocksOf(file).map(({ text, level }) => ({ text, kind: level === undefined ? undefined : 'heading' }))),
  operations: tools,
};
