import type { Args, Choice } from '../../../../core/types.ts';
import type { Operation, Prepared } from '../../adapter.ts';
import { element } from '../../protocol.ts';
import { integer, numbers, operation, parameters, text } from '../../shared/parameters.ts';
import { drawLines } from '../../shared/picture.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, count, distinct, given, listed, quote } from '../../shared/words.ts';
import { edit, type Format, perState } from '../format.ts';
import { type Destination, indexOfNew, insertion, lastFirst } from '../order.ts';
import { replaceTools } from '../runs.ts';
import { applyToBlocks, type Block, blocksOf, endOfSection } from './blocks.ts';
import { asPackage, type Edited, numbered, search } from './editing.ts';
import { blankPackage } from './package.ts';

const TARGET = '{{odt_path}}';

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

type Sentence = { block: number; words: string; choice: Choice };

const segmenter = /* @__PURE__ */ new Intl.Segmenter('en', { granularity: 'sentence' });

const sentencesOf = perState((file: Edited): Sentence[] =>
  blocksOf(file).flatMap(({ text, level }, index) => {
    const sentences: string[] = [];
    for (const { segment } of level === undefined ? segmenter.segment(text) : []) {
      // The point of "Dr." ends nothing.
      sentences.push((/\b\p{Lu}\p{Ll}{0,2}\. $/u.test(sentences.at(-1) ?? '') ? sentences.pop() : '') + segment);
    }
    return sentences.map((sentence, at) => ({
      block: index + 1,
      words: sentence.trim(),
      choice: {
        value: `block ${index + 1} sentence ${at + 1}`,
        label: clip(sentence.trim(), 200),
        fields: { section: thingsOf(file).all[index].fields?.section ?? '' },
      },
    }));
  }),
);

/** The highest level that several headings have, as a lone one above them is the title. */
function sectionLevel(blocks: Block[]): number {
  const levels = blocks.flatMap(({ level }) => level || []).sort((a, b) => a - b);
  return levels.find((level, i) => level === levels[i + 1]) ?? levels[0] ?? 1;
}

function tools(current: () => Edited): Operation[] {
  const named = (number: number): string => quote(numbered(thingsOf(current()).all, number, 'block').label);
  const beside = insertion('heading or paragraph');
  const all = (): Choice[] => thingsOf(current()).all;

  /** A heading stands for its section, unless a paragraph is to go right under it. */
  function add(noun: string, { text, level, where, target }: { text: string; level?: number } & Destination): Prepared {
    const isPast =
      where === undefined || where === 'end' || (level !== undefined && (where === 'after' || where === 'below'));
    const after =
      target && isPast
        ? endOfSection(blocksOf(current()), target)
        : indexOfNew({ where, target: target && target - 1 });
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
    ...replaceTools(TARGET, (old) => search(current(), old)),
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
      prepare(args) {
        // It takes the level of the heading that it is put by, or else that of the sections.
        const [blocks, { target }] = [blocksOf(current()), args];
        const like = blocks.slice(0, target).findLast(({ level }) => level) ?? blocks.find(({ level }) => level);
        return add('heading', { level: target ? (like?.level ?? 1) : sectionLevel(blocks), ...args });
      },
    }),
    operation<{ sentence: string }>({
      name: 'delete_sentence',
      title: 'Delete a sentence',
      description: 'Remove one whole sentence.',
      parameters: parameters({ sentence: text('The existing sentence') }),
      examples: ['Remove the sentence about fees'],
      choices: { sentence: () => sentencesOf(current()).map(({ choice }) => choice) },
      prepare({ sentence }) {
        const sentences = sentencesOf(current());
        const { block, words } =
          sentences.find(({ choice }) => choice.value === sentence) ?? refuse(`There is no sentence "${sentence}".`);
        const isAlone = sentences.filter((other) => other.block === block).length === 1;
        const removal: Args = isAlone
          ? { action: 'delete_block', block }
          : { action: 'replace_text', block, old: words, new: '' };
        return edit(TARGET, `Delete the sentence ${quote(words)}.`, removal);
      },
    }),
    operation<{ sections: number[] }>({
      name: 'delete_section',
      title: 'Delete a section',
      description: 'Remove a whole section, with all of its text.',
      parameters: parameters({ sections: numbers('The existing sections') }),
      examples: ['Delete the Sources section'],
      choices: { sections: () => thingsOf(current()).headings },
      prepare({ sections }) {
        const blocks = blocksOf(current());
        const outer = lastFirst(sections).filter(
          (one) => !sections.some((other) => other < one && one <= endOfSection(blocks, other)),
        );
        const whole = (one: number): string =>
          `${named(one)} and the ${count(endOfSection(blocks, one) - one, 'paragraph')} under it`;
        return edit(
          TARGET,
          `Delete the heading ${listed(outer.toReversed(), whole)}, with any tables and pictures there.`,
          outer.map((block) => ({ action: 'delete_section', block })),
        );
      },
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
  apply: applyToBlocks,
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
