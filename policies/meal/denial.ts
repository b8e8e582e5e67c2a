// The ways of naming a food without offering it that only talk of food has.

import { type Passage, textAfter } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { negatorOf } from '../plans/denials.ts';

/** The rest of a list whose members share a suffix: "[gluten] and dairy free", "[peanut] and tree nut allergy". */
const SHARED_SUFFIX = regex(
  'i',
)`^(?<list>(?:-?(?:,? (?:and|or|&) |, | ?\/ ?)(?:tree )?[a-z]+){1,4})[ -](?=(?<suffix>free|allerg|intoler)(?<rest>.*))`;
const NEVER_A_DISH = /^(?:gluten|dairy|lactose)$/i;
const OF_MEALS =
  /^(?: ?$| ?[^\w ]| (?:and|or|for|meals?|dinners?|lunch(?:es)?|menus?|diet|recipes?|breakfasts?|suppers?)\b)/i;

function sharedSuffix(passage: Passage, span: Span): number | undefined {
  const name = passage.text.slice(span.start, span.end);
  const found = SHARED_SUFFIX.exec(textAfter(passage, span));
  if (!found?.groups) return undefined;
  const { list, suffix, rest } = found.groups;
  // In "eggs and gluten-free toast" and "cheese, nut-free meals", the first thing is served.
  const isBare = !/s$/i.test(name) && !/^, \w+$/.test(list);
  const shares = NEVER_A_DISH.test(name) || (isBare && (!/free/i.test(suffix) || OF_MEALS.test(rest)));
  return shares ? passage.tokenIndex[span.end + found[0].length] : undefined;
}

/** The index of the token that keeps a food off the plate, if one does. */
export function denierOf(passage: Passage, span: Span): number | undefined {
  return negatorOf(passage, span) ?? sharedSuffix(passage, span);
}
