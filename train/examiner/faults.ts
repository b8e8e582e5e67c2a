// Makes a false line from a true one by changing one word, so that the model learns to check each.
import { findAll, type Passage, readPassage } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import { isHedged } from '../../policies/claims/assertions.ts';
import { citationsIn } from '../../policies/claims/citations.ts';
import { figuresIn } from '../../policies/claims/figures.ts';
import type { Random } from '../lessons/random.ts';
import type { Line } from './scenes.ts';

/** Words that another of their `kind` can stand in for. */
type Part = Span & { kind: string; text: string };

const OPPOSITES = new Map(
  `rose fell, rise fall, risen fallen, increased decreased, increase decrease, higher lower, fewer more,
  improved worsened, better worse, longer shorter, faster slower, gained lost, grew shrank, doubled halved, reduced increased,
  dropped climbed, earlier later, cheaper dearer, included excluded, approved declined`
    .split(/,\s+/)
    .map((pair) => pair.split(' '))
    .flatMap(([one, other]): [string, string][] => [
      [one, other],
      [other, one],
    ]),
);
/** A name of one word, in mid-sentence. The word before it tells a place from a person. */
const NAME = /(?<=\b(?<lead>\p{Ll}+) )\p{Lu}\p{Ll}{2,}\b(?! ?[\p{Lu}\d(-])/gu;

function partsOf(passage: Passage): Part[] {
  const textOf = ({ start, end }: Span): string => passage.text.slice(start, end);
  const kindOfName = (name: string, lead = ''): string =>
    name.endsWith('day') ? 'day' : /^(?:in|at|from|near|via)$/.test(lead) ? 'place' : `name after ${lead}`;
  return [
    ...figuresIn(passage)
      .filter(({ unit, isSpelled }) => unit && !isSpelled)
      .map((figure) => ({ ...figure, kind: `${figure.unit}` })),
    ...citationsIn(passage)
      .filter(({ form }) => form === 'label')
      .map((citation) => ({ ...citation, kind: 'source' })),
    ...findAll(passage, NAME).map((name) => ({ ...name, kind: kindOfName(name.text, name.groups.lead) })),
  ].map(({ start, end, kind }) => ({ start, end, kind, text: textOf({ start, end }) }));
}

function changesOf(line: Passage, known: Passage): Part[] {
  const [own, given] = [partsOf(line), partsOf(known)];
  const exchanged = own
    .filter(({ text }) => given.some((other) => other.text === text))
    .flatMap((part) =>
      given
        .filter(({ kind, text }) => kind === part.kind && !line.text.includes(text))
        .map(({ text }) => ({ ...part, text })),
    );
  // Only a line with a figure or a source is sure to state a fact.
  const statesFact = own.some(({ kind }) => !kind.startsWith('name')) && !isHedged(line.tokens);
  const reversed = line.tokens
    .filter(({ raw }, at) => statesFact && OPPOSITES.has(raw) && line.tokens[at + 1]?.word !== 'than')
    .map((token) => ({ ...token, kind: 'direction', text: OPPOSITES.get(token.raw) as string }));
  return [...exchanged, ...reversed];
}

/** The line with one fault, or as it is if it has a mark already or nothing to change. */
export function withFault(line: Line, request: string, random: Random): Line {
  const passage = readPassage(line.text);
  if (line.marks.length > 0 || passage.tokens.length < 8) return line;
  // Nearly every line cites a source, so that fault would crowd out the others.
  const changes = changesOf(passage, readPassage(request)).filter(
    ({ kind }) => kind !== 'source' || random.chance(0.2),
  );
  if (changes.length === 0) return line;
  const { start, end, text } = random.pick(changes);
  return {
    text: passage.text.slice(0, start) + text + passage.text.slice(end),
    marks: [{ mark: 'unsupported', start, end: start + text.length }],
  };
}
