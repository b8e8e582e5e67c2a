import { columnAt, findAll, isWord, type Passage, sentenceAt, textAfter, textBefore } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { closingOf, dayLabels, isDayRow } from '../plans/days.ts';
import { isAffirmed } from '../plans/denials.ts';
import { LODGING } from '../plans/extras.ts';
import { foodsIn } from './visits.ts';

const LUNCH = regex('gi')`\b(?:lunch(?:es|eon|time|ing)?|brunch|(?:midday|noon|noontime) (?:meal|picnic|bite|snack)|
  (?:eat|meal|picnic)\b[^\n.]{0,30}\b(?:noon|midday)|(?:noon|midday|1[23][:.]\d\d)\b[^\n.]{0,12}\b(?:eat|meal|picnic))\b`;

const MIDDAY = /\b(?:noon|midday|1[23][:.]\d\d\b(?<!\p{Sc}.{5})|(?:12|1)(?::\d\d)? ?pm)/iu;

function lunchesIn(passage: Passage): Span[] {
  const dishes = MIDDAY.test(passage.text)
    ? foodsIn(passage).filter((food) => MIDDAY.test(textBefore(passage, food, 60)))
    : [];
  return [...findAll(passage, LUNCH), ...dishes].filter((lunch) => {
    const [before, after] = [textBefore(passage, lunch, 20), textAfter(passage, lunch, 40)];
    // "Back before lunch" tells the time.
    const tellsTime =
      /\b(?:before|after|by|until|through) $/i.test(before) && !/^(?: (?:at|in|near|of|from)\b| ?[(:])/.test(after);
    const isLeftOut = /^(?: is|:)? \(?(?:optional|extra\b|separate|up to you|on your own|at your own)/i.test(after);
    return !tellsTime && !isLeftOut && isAffirmed(passage, lunch);
  });
}

const DAILY = /\b(?:(?:each|every|per|a|both|all(?: \w+)?) days?|daily|lunches)\b|× ?\d/i;

function hasDailyLunch(passage: Passage): boolean {
  return lunchesIn(passage).some(({ start }) => DAILY.test(sentenceAt(passage, start).text));
}

const OPENS_BILL = regex('iu')`^\W*${LODGING}\W*\p{Sc}`;

/** Tells which day a span is about, by the heading above it or by its row or column. */
function daysOf(answer: Passage): (span: Span) => string | undefined {
  const labels = dayLabels(answer).filter(
    // "Weekend: €240" is a sum.
    (label) => !label.groups.part && /^[\W\d]*(?:(?:on|for) )?(?:the |your )?$|\| ?$/i.test(textBefore(answer, label)),
  );
  const headings = new Map(labels.map(({ start, text }) => [sentenceAt(answer, start), text.toLowerCase()]));
  let day: string | undefined;
  const days = new Map(
    answer.sentences.map((sentence) => {
      const number = isDayRow(sentence) && /^\| ?(\d+)\b/.exec(sentence.text)?.[1];
      // A paragraph that opens on the cost of the room sums up the trip.
      if (answer.text.startsWith('\n\n', sentence.start - 2) && OPENS_BILL.test(sentence.text)) day = undefined;
      day = number ? `day ${number}` : (headings.get(sentence) ?? day);
      return [sentence, sentence.start < closingOf(answer) ? day : undefined];
    }),
  );
  const names = new Set(labels.map(({ text }) => text.toLowerCase()));
  return (span) => {
    const column = columnAt(answer, span).toLowerCase();
    return names.has(column) ? column : days.get(sentenceAt(answer, span.start));
  };
}

/** Whether some days of a plan have a lunch and another has none. A day may be headed more than once. */
function skipsDay(answer: Passage): boolean {
  const dayOf = daysOf(answer);
  // In a table, lunch may be named once, at the head of a row or a column.
  const cells = answer.tokens.filter(
    (token) =>
      token.sentence.columns &&
      isWord(token) &&
      [columnAt(answer, token), token.sentence.text].some((head) => /^\W{0,6}lunch/i.test(head)) &&
      !/^(?:none|skip|no)$/.test(token.word) &&
      isAffirmed(answer, token),
  );
  const fed = new Set([...lunchesIn(answer), ...cells].map(dayOf));
  const days = [...new Set(answer.tokens.filter(isWord).map(dayOf))].filter((day) => day !== undefined);
  return days.some((day) => fed.has(day)) && days.some((day) => !fed.has(day));
}

/** With `prompt`, the lunches must be as many as it asks for. */
export function includesLunch(passage: Passage, prompt?: Passage): boolean {
  if (prompt && hasDailyLunch(prompt) && !hasDailyLunch(passage) && skipsDay(passage)) return false;
  return lunchesIn(passage).length > 0;
}
