import { isAffirmed } from '../../core/text/negation.ts';
import { findAll, type Match, type Passage, sentenceAt, textAfter, textBefore } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import { dayLabels } from '../plans/days.ts';

const LUNCH = regex('gi')`\b(?:lunch(?:es|eon|time|ing)?|brunch|(?:midday|noon|noontime) (?:meal|picnic|bite|snack)|
  (?:eat|meal|picnic)\b[^\n.]{0,30}\b(?:noon|midday)|(?:noon|midday|1[23][:.]\d\d)\b[^\n.]{0,12}\b(?:eat|meal|picnic))\b`;

function lunchesIn(passage: Passage): Match[] {
  return findAll(passage, LUNCH).filter((lunch) => {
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

/** Whether some days of a plan have a lunch and another has none. A day may be headed more than once. */
function skipsDay(answer: Passage): boolean {
  const lunches = new Set(lunchesIn(answer).map(({ start }) => sentenceAt(answer, start)));
  const headings = new Map(
    dayLabels(answer)
      .filter((label) => /^\W*$/.test(textBefore(answer, label)))
      .map(({ start, text }) => [sentenceAt(answer, start), text.toLowerCase()]),
  );
  const fed = new Map<string, boolean>();
  let day: string | undefined;
  for (const sentence of answer.sentences) {
    day = headings.get(sentence) ?? day;
    if (day) fed.set(day, fed.get(day) || lunches.has(sentence));
  }
  return new Set(fed.values()).size > 1;
}

/** With `prompt`, the lunches must be as many as it asks for. */
export function includesLunch(passage: Passage, prompt?: Passage): boolean {
  if (prompt && hasDailyLunch(prompt) && !hasDailyLunch(passage) && skipsDay(passage)) return false;
  return lunchesIn(passage).length > 0;
}
