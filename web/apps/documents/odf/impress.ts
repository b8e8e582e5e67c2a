import type { Choice } from '../../../../core/types.ts';
import type { Operation } from '../../adapter.ts';
import { element } from '../../protocol.ts';
import { integer, list, numbers, operation, parameters, text } from '../../shared/parameters.ts';
import { drawLines } from '../../shared/picture.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, count, listed, quote } from '../../shared/words.ts';
import { edit, type Format, perState } from '../format.ts';
import { type Destination, destination, indexOfNew, insertion, lastFirst, movesOf, swapMoves } from '../order.ts';
import { replaceTools } from '../runs.ts';
import { asPackage, type Edited, numbered, search } from './editing.ts';
import { blankPackage } from './package.ts';
import { applyToSlides, linesOf, pageOf, slidesOf } from './slides.ts';

const TARGET = '{{odp_path}}';

const contentsOf = perState((file: Edited) =>
  slidesOf(file).map(({ page, title, body }) => ({
    title: linesOf(title).join(' '),
    lines: linesOf(page),
    body: linesOf(body),
  })),
);

const choicesOf = perState((file: Edited): Choice[] =>
  contentsOf(file).map(({ title, body }, index) => ({
    value: index + 1,
    label: clip(title, 80) || `slide ${index + 1}`,
    aliases: [`slide ${index + 1}`, `${index + 1}`],
    fields: { text: clip(body.join(', '), 400) },
  })),
);

type Bullet = { slide: number; line: number; choice: Choice };

const bulletsOf = perState((file: Edited): Bullet[] =>
  contentsOf(file).flatMap(({ title, body }, index) =>
    body.map((words, at) => ({
      slide: index + 1,
      line: at + 1,
      choice: {
        value: `slide ${index + 1} line ${at + 1}`,
        label: clip(words, 80),
        fields: { slide: index + 1, title },
      },
    })),
  ),
);

function tools(current: () => Edited): Operation[] {
  const slides = (): Choice[] => choicesOf(current());
  const slide = integer('The existing slide');
  const contents = (number: number): { title: string; body: string[] } =>
    numbered(contentsOf(current()), number, 'slide');
  const named = (number: number): string => `slide ${number} (${quote(contents(number).title)})`;
  const bullets = (): Choice[] => bulletsOf(current()).map(({ choice }) => choice);
  const bulletOf = (value: string): Bullet =>
    bulletsOf(current()).find(({ choice }) => choice.value === value) ?? refuse(`There is no line "${value}".`);
  return [
    ...replaceTools(TARGET, (old, slide) => search(current(), old, pageOf(current(), slide)), {
      name: 'slide',
      things: slides,
    }),
    operation<{ slide: number; title: string }>({
      name: 'set_title',
      title: 'Retitle a slide',
      description: 'Change the title of a slide.',
      parameters: parameters({ slide, title: text('The new title') }),
      examples: ['Rename slide 4 to Outlook'],
      choices: { slide: slides },
      prepare: ({ slide, title }) =>
        edit(TARGET, `Change the title of ${named(slide)} to ${quote(title)}.`, {
          action: 'set_title',
          slide,
          text: title,
        }),
    }),
    operation<{ slide: number; text: string }>({
      name: 'set_text',
      title: 'Rewrite a slide',
      description: 'Replace the body text or subtitle of a slide.',
      parameters: parameters({ slide, text: text('The new body text') }),
      choices: { slide: slides },
      prepare({ slide, text }) {
        const summary = `Put ${quote(text)} on ${named(slide)}, in place of ${count(contents(slide).body.length, 'line')}.`;
        return edit(TARGET, summary, { action: 'set_text', slide, text });
      },
    }),
    operation<{ slide: number; text: string }>({
      name: 'add_bullet',
      title: 'Add a bullet point',
      description: 'Add a bullet point or a line of text to a slide.',
      parameters: parameters({ slide, text: text('The text to add') }),
      examples: ['Add a bullet saying Call Ann to slide 4'],
      choices: { slide: slides },
      prepare: ({ slide, text }) =>
        edit(TARGET, `Add ${quote(text)} to ${named(slide)}.`, { action: 'add_line', slide, text }),
    }),
    operation<{ bullet: string; text: string }>({
      name: 'set_bullet',
      title: 'Rewrite a bullet point',
      description: 'Give one existing bullet point new text.',
      parameters: parameters({ bullet: text('The existing bullet point'), text: text('The new text') }),
      examples: ['Make the bullet about fees say Free entry'],
      choices: { bullet: bullets },
      prepare({ bullet, text }) {
        const { slide, line, choice } = bulletOf(bullet);
        const summary = `Change ${quote(choice.label)} on slide ${slide} to ${quote(text)}.`;
        return edit(TARGET, summary, { action: 'set_line', slide, line, text });
      },
    }),
    operation<{ bullets: string[] }>({
      name: 'delete_bullet',
      title: 'Delete a bullet point',
      description: 'Remove a bullet point or a line of text from a slide.',
      parameters: parameters({ bullets: list('The existing bullet points') }),
      choices: { bullets },
      prepare(args) {
        const asked = args.bullets.map(bulletOf);
        const gone = bulletsOf(current()).filter((bullet) => asked.includes(bullet));
        return edit(
          TARGET,
          `Delete ${listed(gone, ({ choice, slide }) => `${quote(choice.label)} from slide ${slide}`)}.`,
          gone.toReversed().map(({ slide, line }) => ({ action: 'delete_line', slide, line })),
        );
      },
    }),
    operation<{ title?: string; text?: string } & Destination>({
      name: 'add_slide',
      title: 'Add a slide',
      description: 'Insert a new slide.',
      parameters: parameters(
        {},
        {
          title: text('Title of the new slide'),
          text: text('Its body text'),
          ...insertion('slide'),
          position: destination('slide').position,
        },
      ),
      examples: ['Add a slide called Outlook'],
      choices: { target: slides },
      prepare({ title = '', text, where, target, position }) {
        const beside = target ?? position;
        const after =
          indexOfNew({ where: where ?? (position ? 'before' : undefined), target: beside && beside - 1 }) ??
          slides().length;
        return edit(
          TARGET,
          `Add ${title ? quote(title) : 'an untitled slide'} as slide ${after + 1}${text ? `, with the text ${quote(text)}` : ''}.`,
          { action: 'add_slide', title, after },
          text ? { action: 'set_text', slide: after + 1, text } : [],
        );
      },
    }),
    operation<{ slides: number[] }>({
      name: 'delete_slide',
      title: 'Delete a slide',
      description: 'Remove a slide.',
      parameters: parameters({ slides: numbers('The existing slides') }),
      choices: { slides },
      prepare: (args) =>
        edit(
          TARGET,
          `Delete ${listed(args.slides, named)}.`,
          lastFirst(args.slides).map((slide) => ({ action: 'delete_slide', slide })),
        ),
    }),
    operation<{ slide: number }>({
      name: 'duplicate_slide',
      title: 'Duplicate a slide',
      description: 'Make a copy of an existing slide.',
      parameters: parameters({ slide }),
      choices: { slide: slides },
      prepare: ({ slide }) =>
        edit(TARGET, `Put a copy of ${named(slide)} after it.`, { action: 'duplicate_slide', slide }),
    }),
    operation<{ slide: number; other: number }>({
      name: 'swap_slides',
      title: 'Swap two slides',
      description: 'Make two slides change places.',
      parameters: parameters({ slide, other: integer('The other slide') }),
      choices: { slide: slides, other: slides },
      prepare: ({ slide, other }) =>
        edit(
          TARGET,
          `Swap ${named(slide)} and ${named(other)}.`,
          swapMoves(slide, other).map(([from, position]) => ({ action: 'move_slide', slide: from, position })),
        ),
    }),
    operation<{ slides: number[] } & Destination>({
      name: 'move_slide',
      title: 'Move a slide',
      description: 'Move a slide to another place in the order.',
      parameters: parameters({ slides: numbers('The slide to move') }, destination('slide')),
      examples: ['Move slide 4 before slide 1'],
      choices: { slides, target: slides },
      prepare({ slides: moved, target, ...to }) {
        const what = listed(moved, named);
        const { places, moves } = movesOf(
          moved.map((slide) => slide - 1),
          slides().length,
          { ...to, target: target && target - 1 },
        );
        return edit(
          TARGET,
          `Move ${what} to ${places}.`,
          moves.map(([from, position]) => ({ action: 'move_slide', slide: from + 1, position: position + 1 })),
        );
      },
    }),
  ];
}

export const impress: Format<Edited> = {
  ...asPackage,
  id: 'libreoffice_impress',
  name: 'LibreOffice Impress',
  description: 'A presentation of slides.',
  limitations: ['Pictures show only the words of the slides.'],
  target: TARGET,
  blank: () => blankPackage('presentation', '<draw:page draw:name="page1"/>'),
  apply: applyToSlides,
  report(file) {
    const elements = contentsOf(file).map(({ title, body, lines }, index) =>
      element({
        id: `slide:${index + 1}`,
        type: 'slide',
        label: title || `Slide ${index + 1}`,
        value: { title, text: body.join('\n') },
        actions: ['set_title', 'set_text', 'add_line', 'delete_line', 'move_slide', 'delete_slide'],
        metadata: { lines },
      }),
    );
    return {
      elements,
      summary: `A presentation with ${count(elements.length, 'slide')}.`,
      state: { current_view: 'slides' },
    };
  },
  draw(file) {
    const lines = contentsOf(file).flatMap(({ title, body }, index) => [
      { text: `${index + 1}. ${title}`, kind: 'heading' as const },
      ...body.map((line) => ({ text: `  ${line}` })),
    ]);
    return { ...drawLines(lines), complete: false };
  },
  operations: tools,
};
