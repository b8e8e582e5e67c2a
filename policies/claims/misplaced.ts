// Figures that the sources do give, but of something else or in another source.
import { columnAt, findAll, type Passage, readPassage, sentenceAt, type Token } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import { citationsIn } from './citations.ts';
import { type Figure, figuresIn, isMonth, sharesIn } from './figures.ts';
import { COMPARING_BREAKS, clausesOf, sourcesOf, topicOf } from './findings.ts';

type Placed = Span & { kind: string; value: string; topic: string[]; size: number };

/** Each figure is compared with every other, so a text with more is left to the check on values. */
const MOST_FIGURES = 200;
const MAJORITY = /(?<!\b(?:the|at) )\bmost(?= (?:of\b|\w+s\b|people|staff|children))|\b(?:a|the) majority\b/gi;

function kindOf({ unit = 'count' }: Pick<Figure, 'unit'>): string {
  return isMonth(unit) ? 'date' : unit;
}

function wordsAround(passage: Passage, span: Span): Token[] {
  const sentence = sentenceAt(passage, span.start);
  const clause =
    clausesOf(passage, sentence, COMPARING_BREAKS).find((each) => each[each.length - 1].end > span.start) ?? [];
  if (!sentence.columns) return clause;
  // A cell is about its column and about the cells that label its row.
  const column = columnAt(passage, span);
  const labels = clause.filter((token) => [column, sentence.columns?.[0]].includes(columnAt(passage, token)));
  return [...labels, ...readPassage(column).tokens];
}

function place(passage: Passage, figure: Span & Pick<Figure, 'unit' | 'value'>): Placed {
  const { start, end, unit, value } = figure;
  const topic = topicOf(wordsAround(passage, figure)).filter((stem) => !(isMonth(unit) && isMonth(stem.slice(0, 3))));
  return { start, end, kind: kindOf(figure), value: `${unit} ${value}`, size: value, topic };
}

function placedIn(passage: Passage): Placed[] {
  const figures = [...figuresIn(passage).filter(({ isSpelled }) => !isSpelled), ...sharesIn(passage)];
  return figures.length > MOST_FIGURES ? [] : figures.map((figure) => place(passage, figure));
}

/** How many of a figure's words go with `other` in the sources, if none of the rest goes with its own value. */
function pullOf(topic: string[], own: Placed[], other: Placed): number {
  const isOwn = (stem: string): boolean => own.some((source) => source.topic.includes(stem));
  if (topic.some((stem) => isOwn(stem) && !other.topic.includes(stem))) return 0;
  return new Set(topic.filter((stem) => other.topic.includes(stem) && !isOwn(stem))).size;
}

function swapped(stated: Placed[], given: Placed[]): Span[] {
  const pulls = stated.flatMap((figure) => {
    const own = given.filter(({ value }) => value === figure.value);
    const others =
      own.length > 0 ? given.filter(({ kind, value }) => kind === figure.kind && value !== figure.value) : [];
    return others
      .map((other) => ({ figure, to: other.value, pull: pullOf(figure.topic, own, other) }))
      .filter(({ pull }) => pull > 0);
  });
  const moves = new Set(pulls.map(({ figure, to }) => `${figure.value} ${to}`));
  // One word may be chance, unless the other figure has moved too. A count is often the size of the whole study.
  return pulls
    .filter(
      ({ figure, to, pull }) =>
        (pull > 1 && /percent|money|date/.test(figure.kind)) || moves.has(`${to} ${figure.value}`),
    )
    .map(({ figure }) => figure);
}

/** "Most drivers", where the source's share of drivers is under half. */
function falseMajorities(answer: Passage, known: Passage, given: Placed[]): Span[] {
  if (findAll(known, MAJORITY).length > 0) return [];
  return findAll(answer, MAJORITY)
    .slice(0, MOST_FIGURES)
    .filter((most) => {
      const topic = topicOf(wordsAround(answer, most));
      const shares = given.filter(
        (source) => source.kind === 'percent' && source.topic.filter((stem) => topic.includes(stem)).length > 1,
      );
      const isDenied = wordsAround(answer, most).some(({ word }) => /^(?:not|no)$|n't$/.test(word));
      return !isDenied && shares.length > 0 && shares.every(({ size }) => size < 50);
    });
}

/** A figure followed by the label of a source that does not have it, while another does. */
function miscredited(answer: Passage, stated: Placed[], known: Passage, given: Placed[]): Span[] {
  const sources = sourcesOf(known);
  const keys = new Set(sources.values());
  const labels = citationsIn(answer).filter(({ key, form }) => form === 'label' && keys.has(key));
  return stated.filter((figure) => {
    const sentence = sentenceAt(answer, figure.start);
    const inSentence = labels.filter(({ start }) => start >= sentence.start && start < sentence.end);
    const nextFigure = Math.min(...stated.map(({ start }) => start).filter((start) => start > figure.start));
    // A label after the next figure may be for that one alone, and so may one before the previous figure.
    const following = inSentence.filter(({ start }) => start > figure.start && start < nextFigure);
    const isSole = stated.every((other) => other === figure || sentenceAt(answer, other.start) !== sentence);
    const leads = inSentence.some(({ start }) => start - sentence.start < 20 && start < figure.start);
    const cited = (isSole ? inSentence : leads ? [] : following).map(({ key }) => key);
    const holders = given
      .filter(({ value }) => value === figure.value)
      .map(({ start }) => sources.get(sentenceAt(known, start)));
    return cited.length > 0 && holders.length > 0 && holders.every((key) => key !== undefined && !cited.includes(key));
  });
}

export function misplacedFigures(answer: Passage, known: Passage): Span[] {
  const [stated, given] = [placedIn(answer), placedIn(known)];
  return [
    ...swapped(stated, given),
    ...falseMajorities(answer, known, given),
    ...miscredited(answer, stated, known, given),
  ];
}
