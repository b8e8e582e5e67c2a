/** A presentation's slides, and the edits to them. */
import * as z from 'zod/mini';
import type { Args } from '../../../../core/types.ts';
import { refuse } from '../../shared/refuse.ts';
import { conform, or, scalar } from '../../shared/shape.ts';
import { numberedName } from '../../shared/words.ts';
import { childElements, childNamed, elementsNamed } from '../xml.ts';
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
import { bodyOf, DRAW, PRESENTATION } from './package.ts';
import { newParagraph, textOf } from './text.ts';

/** `title` and `body` are the frames that hold them. */
export type Slide = { page: Element; title?: Element; body?: Element };

const SVG = 'urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0';
const PLACES = {
  title: { x: '1.4cm', y: '0.6cm', width: '22cm', height: '2.6cm' },
  outline: { x: '1.4cm', y: '3.7cm', width: '22cm', height: '9cm' },
};

const operationShape = z.discriminatedUnion('action', [
  z.extend(replacing, { slide: z.optional(place) }),
  z.object({ action: z.enum(['set_title', 'set_text', 'add_line']), slide: place, text: scalar }),
  z.object({ action: z.literal('delete_line'), slide: place, line: place }),
  z.object({ action: z.literal('add_slide'), title: or(scalar, ''), after: z.optional(gap) }),
  z.object({ action: z.literal('set_line'), slide: place, line: place, text: scalar }),
  z.object({ action: z.literal('delete_slide'), slide: place }),
  z.object({ action: z.literal('duplicate_slide'), slide: place }),
  z.object({ action: z.literal('move_slide'), slide: place, position: place }),
]);

const classOf = (frame: Element): string => frame.getAttributeNS(PRESENTATION, 'class') ?? '';

const writtenIn = (root?: Element): Element[] =>
  root ? paragraphsUnder(root).filter((node) => !node.closest('notes') && textOf(node).trim() !== '') : [];

export const linesOf = (root?: Element): string[] => writtenIn(root).map(textOf);

/** Where no frame is marked as the title or the body, plain text boxes stand in, in their order. */
function slideOf(page: Element): Slide {
  const frames = childElements(page).filter(
    (node) => childNamed(node, 'text-box') || node.localName === 'custom-shape',
  );
  const plain = frames.filter((frame) => classOf(frame) === '' && linesOf(frame).length > 0);
  const title = frames.find((frame) => classOf(frame) === 'title') ?? plain.shift();
  return { page, title, body: frames.find((frame) => /^(outline|subtitle|text)$/.test(classOf(frame))) ?? plain[0] };
}

export function slidesOf({ content }: Edited): Slide[] {
  return childElements(bodyOf(content) as Element).flatMap((node) => (node.localName === 'page' ? slideOf(node) : []));
}

export const pageOf = (file: Edited, slide?: number): Element | undefined =>
  slide === undefined ? undefined : numbered(slidesOf(file), slide, 'slide').page;

function addFrame(page: Element, kind: keyof typeof PLACES, like?: Element): Element {
  const frame = like?.localName === 'frame' ? emptyLike(like) : page.ownerDocument.createElementNS(DRAW, 'draw:frame');
  if (!frame.hasAttributes()) {
    for (const [name, value] of Object.entries(PLACES[kind])) frame.setAttributeNS(SVG, `svg:${name}`, value);
    frame.setAttributeNS(PRESENTATION, 'presentation:class', kind);
  }
  if (classOf(frame)) frame.setAttributeNS(PRESENTATION, 'presentation:placeholder', 'true');
  frame.append(page.ownerDocument.createElementNS(DRAW, 'draw:text-box'));
  return page.insertBefore(frame, childElements(page).find(({ localName }) => /^(notes|par)$/.test(localName)) ?? null);
}

const itemOf = (paragraph: Element): Element =>
  paragraph.parentElement?.localName === 'list-item' && paragraph.parentElement.childElementCount === 1
    ? paragraph.parentElement
    : paragraph;

/** The new line looks like the last. */
function addLine(frame: Element, words: string): void {
  frame.removeAttributeNS(PRESENTATION, 'placeholder');
  const last = paragraphsUnder(frame).at(-1);
  if (!last) {
    (childNamed(frame, 'text-box') ?? frame).prepend(newParagraph(frame.ownerDocument, words));
    return;
  }
  if (textOf(last) === '') {
    setWords(last, words);
    return;
  }
  const line = emptyLike(last);
  const span = childNamed(last, 'span');
  setWords(span ? line.appendChild(emptyLike(span)) : line, words);
  const item = itemOf(last);
  const added = item === last ? line : emptyLike(item);
  if (added !== line) added.append(line);
  item.after(added);
}

function removeLines(frame: Element, paragraphs: Element[]): void {
  for (const paragraph of paragraphs) itemOf(paragraph).remove();
  for (const list of elementsNamed(frame, 'list').reverse()) if (paragraphsUnder(list).length === 0) list.remove();
}

function setLines(frame: Element, words: string): void {
  const [first, ...others] = paragraphsUnder(frame);
  removeLines(frame, others);
  const [line, ...lines] = words.split('\n');
  frame.removeAttributeNS(PRESENTATION, 'placeholder');
  if (first) setWords(first, line);
  for (const each of first ? lines : [line, ...lines]) addLine(frame, each);
}

function nameAfresh(page: Element, slides: Slide[]): void {
  const name = numberedName('page', (name) => slides.some((slide) => slide.page.getAttributeNS(DRAW, 'name') === name));
  page.setAttributeNS(DRAW, 'draw:name', name);
}

/** Ids must stay unique, so the copy has none, nor the animations that go by them. */
function duplicate(page: Element, slides: Slide[]): void {
  const copy = page.cloneNode(true) as Element;
  childNamed(copy, 'par')?.remove();
  for (const node of [copy, ...elementsNamed(copy, '*')]) {
    for (const attribute of Array.from(node.attributes)) {
      if (/^(id|start-shape|end-shape)$/.test(attribute.localName) && node.localName !== 'glue-point')
        node.removeAttributeNode(attribute);
    }
  }
  nameAfresh(copy, slides);
  page.after(copy);
}

/** It takes the layout of the nearest slide that has an outline, so not that of a title slide. */
function addSlide(file: Edited, slides: Slide[], title: string, after = slides.length): void {
  const hasOutline = ({ body }: Slide): boolean => body !== undefined && classOf(body) === 'outline';
  const like = slides.slice(0, after).findLast(hasOutline) ?? slides.find(hasOutline) ?? slides.at(-1);
  const page = like ? emptyLike(like.page) : file.content.createElementNS(DRAW, 'draw:page');
  nameAfresh(page, slides);
  if (after > 0) numbered(slides, after, 'slide').page.after(page);
  else bodyOf(file.content)?.prepend(page);
  const heading = addFrame(page, 'title', like?.title);
  if (title) addLine(heading, title);
  addFrame(page, 'outline', like?.body);
}

export function applyToSlides(file: Edited, raw: Args): void {
  const operation = conform(operationShape, raw, 'The operation');
  const slides = slidesOf(file);
  if (operation.action === 'replace_text')
    replaceText(file, operation.old, operation.new, pageOf(file, operation.slide));
  else if (operation.action === 'add_slide') addSlide(file, slides, operation.title, operation.after);
  else {
    const { page, title, body } = numbered(slides, operation.slide, 'slide');
    if (operation.action === 'delete_slide') {
      if (slides.length === 1) refuse('A presentation needs at least one slide.');
      page.remove();
    } else if (operation.action === 'move_slide') {
      numbered(slides, operation.position, 'slide').page[operation.position > operation.slide ? 'after' : 'before'](
        page,
      );
    } else if (operation.action === 'delete_line') {
      removeLines(body ?? page, [numbered(writtenIn(body), operation.line, 'line')]);
    } else if (operation.action === 'set_line')
      setWords(numbered(writtenIn(body), operation.line, 'line'), operation.text);
    else if (operation.action === 'duplicate_slide') duplicate(page, slides);
    else if (operation.action === 'set_title') setLines(title ?? addFrame(page, 'title'), operation.text);
    else (operation.action === 'set_text' ? setLines : addLine)(body ?? addFrame(page, 'outline'), operation.text);
  }
}
