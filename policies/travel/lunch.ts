import { isAffirmed } from '../../core/text/negation.ts';
import { findAll, type Passage, textAfter, textBefore } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';

const LUNCH = regex('gi')`\b(?:lunch(?:es|eon|time|ing)?|brunch|(?:midday|noon|noontime) (?:meal|picnic|bite|snack)|
  (?:eat|meal|picnic)\b[^\n.]{0,30}\b(?:noon|midday)|(?:noon|midday|1[23][:.]\d\d)\b[^\n.]{0,12}\b(?:eat|meal|picnic))\b`;

export function includesLunch(passage: Passage): boolean {
  return findAll(passage, LUNCH).some((lunch) => {
    const [before, after] = [textBefore(passage, lunch, 20), textAfter(passage, lunch, 40)];
    // "Back before lunch" tells the time.
    const tellsTime =
      /\b(?:before|after|by|until|through) $/i.test(before) && !/^(?: (?:at|in|near|of|from)\b| ?[(:])/.test(after);
    const isLeftOut = /^(?: is|:)? \(?(?:optional|extra\b|separate|up to you|on your own|at your own)/i.test(after);
    return !tellsTime && !isLeftOut && isAffirmed(passage, lunch);
  });
}
