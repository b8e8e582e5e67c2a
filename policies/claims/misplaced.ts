// Figures that the sources do give, but of something else or in another source.
import {
  columnAt,
  coverage,
  findAll,
  type Passage,
  readPassage,
  sentenceAt,
  type Token,
  textAfter,
  textBefore,
} from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import { unitAt } from '../../core/text/units.ts';
import { isDirection, senseOf } from './assertions.ts';
import { citationsIn } from './citations.ts';
import { workingsOf } from './derived.ts';
import { type Figure, figuresIn, isMonth, RATE, sharesIn } from './figures.ts';
import { COMPARING_BREAKS, clausesOf, type Objection, sourcesOf, topicOf } from './findings.ts';
import { roundsFrom } from './rounding.ts';

type Placed = Span & { kind: string; value: string; topic: string[]; size: number };

/** Each figure is compared with every other, so a text with more is left to the check on values. */
const MOST_FIGURES = 200;
/** How many characters from a figure the end of its clause is looked for. */
const REACH = 200;
const MAJORITY = /(?<!\b(?:the|at) )\bmost(?= (?:of\b|\w+s\b|people|staff|children))|\b(?:a|the) (?:\w+ )?majority\b/gi;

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
  // In "22% vs 31%" only their order tells the two apart.
  const isPaired =
    /\d(?:%| \w+)? (?:vs\.?|versus|against) \p{Sc}?$/u.test(textBefore(passage, figure, 24)) &&
    !/^(?:%| \w+)? (?:on|in|for|with|among|of|at)\b/.test(textAfter(passage, figure, 24));
  const topic = topicOf(isPaired ? [] : wordsAround(passage, figure)).filter(
    (stem) => !(isMonth(unit) && isMonth(stem.slice(0, 3))),
  );
  return { start, end, kind: kindOf(figure), value: `${unit} ${value}`, size: value, topic };
}

function placedIn(passage: Passage): Placed[] {
  const odds = sharesIn(passage).filter(({ isOdds }) => isOdds);
  const isInOdds = coverage(passage, odds);
  const isScale = (figure: Span): boolean => isInOdds(figure) || textBefore(passage, figure, 7) === 'out of ';
  const figures = [...figuresIn(passage).filter((each) => !each.isSpelled && !isScale(each)), ...sharesIn(passage)];
  return figures.length > MOST_FIGURES ? [] : figures.map((figure) => place(passage, figure));
}

/** How many of a figure's words go with `other` in the sources, if none of the rest goes with its own value. */
function pullOf(topic: string[], own: Placed[], other: Placed): number {
  const isOwn = (stem: string): boolean => own.some((source) => source.topic.includes(stem));
  if (topic.some((stem) => isOwn(stem) && !other.topic.includes(stem))) return 0;
  return new Set(topic.filter((stem) => other.topic.includes(stem) && !isOwn(stem))).size;
}

function swapped(stated: Placed[], given: Placed[]): Objection[] {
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
  return pulls.flatMap(({ figure, to, pull }): Objection | [] => {
    if (moves.has(`${to} ${figure.value}`)) return { ...figure, force: 'firm' };
    return pull > 1 && /percent|money|date/.test(figure.kind) ? figure : [];
  });
}

/** Whether a percentage is of a group ("57% of homes") or is the size of a change ("cut bills by 57%"). */
function roleOf(passage: Passage, figure: Span): 'share' | 'change' | undefined {
  const next = /^ ?(?:%|per ?cent) (\w+)(?: (?:the )?(?:\S+ )?(\w+s|people|staff|children)\b)?/i.exec(
    textAfter(passage, figure, 50),
  );
  if (next?.[1] === 'of') return next[2] ? 'share' : undefined;
  const verb = /(\w+)(?: (?!\w+ed )\w+){0,2} by $/.exec(textBefore(passage, figure, 40))?.[0].split(' ') ?? [];
  const isSized = /^(?:less|fewer|more|lower|higher|drop|fall|rise|increase|decrease|reduction|improvement)$/.test(
    next?.[1] ?? '',
  );
  return isSized || verb.some(isDirection) ? 'change' : undefined;
}

/** The ends of "fell from 41% to 29%" are where a figure stood, and neither is its fall. */
function isLevel(passage: Passage, figure: Span): boolean {
  const [, moved = ''] = /(\w+) from (?:[\d.,]+%? to )?$/.exec(textBefore(passage, figure, 40)) ?? [];
  return isDirection(moved);
}

function periodOf(passage: Passage, figure: Span): string | undefined {
  const after = textAfter(passage, figure, 40);
  return /^ in total\b/.test(after) ? 'all' : RATE.exec(after)?.[1].toLowerCase().replace('night', 'day');
}

function measureOf(passage: Passage, figure: Span): string | undefined {
  const unit = unitAt(textAfter(passage, figure, 24))?.unit;
  // Times, money and shares are compared by value.
  return unit && !/^(?:time|money|share)$/.test(unit.dimension) ? `${unit.dimension} ${unit.size}` : undefined;
}

/** The way that a change went: "$90 more", "cut bills by $410", "a saving of $90". */
function wayOf(passage: Passage, figure: Span): string | undefined {
  const after = /^%?(?: [a-z]+)?? (more|less|fewer|higher|lower)\b/.exec(textAfter(passage, figure, 30))?.[1];
  const words =
    /(?:\w+ ){0,3}by (?:\w+ ){0,3}$|\w+ (?:of )?$/.exec(textBefore(passage, figure, 50))?.[0].split(' ') ?? [];
  return (after ? [after] : words)
    .map((word) => (/^sav(?:e|ing)/.test(word) ? 'down' : senseOf({ word })))
    .findLast((sense) => sense === 'up' || sense === 'down');
}

/** A figure that is told one way, while the sources always tell it another. */
function miscast(answer: Passage, stated: Placed[], known: Passage, given: Placed[]): Objection[] {
  return stated.flatMap((figure): Objection | [] => {
    const exact = given.filter(({ value }) => value === figure.value);
    const isNear = roundsFrom(answer, { ...figure, unit: figure.kind, value: figure.size });
    const sources = exact.length > 0 ? exact : given.filter(({ kind, size }) => kind === figure.kind && isNear(size));
    const differs = (read: typeof wayOf): boolean => {
      const told = sources.length > 0 && read(answer, figure);
      return Boolean(told) && sources.every((source) => (read(known, source) ?? told) !== told);
    };
    const isLevelAsChange =
      exact.length > 0 && roleOf(answer, figure) === 'change' && exact.every((source) => isLevel(known, source));
    const isFirm = isLevelAsChange || [roleOf, periodOf, measureOf].some(differs);
    if (!isFirm && !(exact.length > 0 && differs(wayOf))) return [];
    const workings = workingsOf(answer, known, { ...figure, unit: figure.kind, value: figure.size });
    // One thing's fall may be another's rise, so the examiner may clear that.
    return workings.includes('change') ? [] : { ...figure, force: isFirm ? 'firm' : undefined };
  });
}

/** "Most drivers", where the source's share of drivers is under half. */
function falseMajorities(answer: Passage, known: Passage, given: Placed[]): Objection[] {
  if (findAll(known, MAJORITY).length > 0) return [];
  return findAll(answer, MAJORITY)
    .slice(0, MOST_FIGURES)
    .flatMap((most): Objection | [] => {
      const topic = topicOf(wordsAround(answer, most));
      const shares = given.filter(
        (source) => source.kind === 'percent' && source.topic.filter((stem) => topic.includes(stem)).length > 1,
      );
      const isDenied = wordsAround(answer, most).some(({ word }) => /^(?:not|no)$|n't$/.test(word));
      if (isDenied || shares.length === 0 || shares.some(({ size }) => size >= 50)) return [];
      // With every word of the share repeated, and its denial if any, it cannot be about something else.
      const denies = (passage: Passage, span: Span): boolean =>
        wordsAround(passage, span).some(({ word }) => /^(?:not|no|never)$|n't$/.test(word));
      const isSame = shares.some(
        (source) =>
          source.topic.every((stem) => topic.includes(stem)) && denies(known, source) === denies(answer, most),
      );
      return { ...most, force: isSame ? 'firm' : undefined };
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
    // A label in a clause that is set against the figure's says nothing of it.
    const contrast = /^\W*(?:while|although|though|whereas|despite)\b/i.test(sentence.text)
      ? /,/
      : /, (?:but|while|whereas) |; /;
    const isNear = ({ start }: Span): boolean => {
      const [from, to] = start < figure.start ? [start, figure.start] : [figure.end, start];
      const gap = answer.text.slice(from, Math.min(to, from + REACH));
      return !contrast.test(gap) && !gap.includes(', and ');
    };
    const cited = (isSole ? inSentence : leads ? [] : following).filter(isNear).map(({ key }) => key);
    const holders = given
      .filter(({ value }) => value === figure.value)
      .map(({ start }) => sources.get(sentenceAt(known, start)));
    return cited.length > 0 && holders.length > 0 && holders.every((key) => key !== undefined && !cited.includes(key));
  });
}

export function misplacedFigures(answer: Passage, known: Passage): Objection[] {
  const [stated, given] = [placedIn(answer), placedIn(known)];
  return [
    ...swapped(stated, given),
    ...falseMajorities(answer, known, given),
    ...miscast(answer, stated, known, given),
    ...miscredited(answer, stated, known, given).map((span): Objection => ({ ...span, force: 'firm' })),
  ];
}
