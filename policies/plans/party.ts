// How many people a request is for.
import { amountsIn } from '../../core/text/amounts.ts';
import { COUNT, parseNumber } from '../../core/text/numbers.ts';
import { findAll, memoize, type Passage, readPassage, touching } from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';

const PERSON =
  anyOf(`adult, grown-up, person, (?:girl|boy)?friend, \\w*mate, pal, buddy, travell?er, backpacker, (?:grand)?(?:kid|child|son|daughter),
  student, guest, teen, teenager, toddler, teacher, senior, retiree, pensioner, colleague, co-?worker, wife, husband, hubby, spouse, partner,
  fiancee?, m[ou]m, mother, dad, father, sister, brother, sibling, cousin, niece, nephew, aunt, uncle, gran(?:ny|dma|dpa|d?dad|dmother|dfather)?,
  nan, boy, girl, guy, lad, year[ -]old`);
const PEOPLE = `(?:${PERSON}s?|(?:grand)?parents|in-laws|twins|couples|people|pax|(?:grand)?children|buddies|ladies|women|men)\\b(?!-(?!in-law)|'s)`;
const UNIT = '(?:day|night|week|hour|meal|dinner|lunch|breakfast|hundred|thousand|euro|dollar|pound)';
/** The words that may describe what is counted: "3 [old uni] friends". */
const KIND = `(?:(?!${UNIT}|${COUNT}\\b|${PEOPLE}|(?:for|with|and|or|in|to|at|on|of|per|an?|each|the|my|our|years?)\\b)[a-z-]+ ){0,2}`;
const HEADCOUNT = regex(
  'gi',
)`(?<!\d[.,]|\b(?:day|aged?) )(?<count>${COUNT})[ -](?!year)(?:of (?:my|our) )?${KIND}${PEOPLE}(?! ${UNIT}(?:e?s)\b)`;
const COMPANIONS = regex(
  'gi',
)`(?:(?:\band |& )?\b(?:my|our|his|her|and|with|a)|[,+&]) (?:\d+[ -])?${KIND}${PEOPLE}|\b${PEOPLE}(?= (?:and|&) (?:I|me)\b)`;
/** A count of everyone, to which nobody is added. */
const EVERYONE = regex('gi')`\b(?:family|group|party|household) of (${COUNT})\b|(${COUNT}) of us\b|
  \b(?:for|we(?:'re| are)|feeds?|feeding|serves|between) (?!\d{3})(${COUNT})\b(?![.,]\d|[ -]?(?:${KIND}${UNIT}|year|[^\w ,.;:?!)]))|\bsplit (${COUNT}) ways`;
const COMES_ALONG =
  /\b(?:(?:me|myself|I),? (?:and|plus|[+&](?= ))|(?:and|plus) (?:I|me|myself)|me, my|with (?:my|our|a|two|three|four|\d)|(?:taking|bringing) (?:my|our))(?!\w)|& (?:I|me)\b/i;
const PARENTS = regex(
  'i',
)`^(?!.*\b(?:I|me|my)\b).*\b(?:couple with|we have|with our|(?:taking|bringing) our) (?:${COUNT} )?${KIND}(?:kid|child|son|daughter|teen|toddler)`;
/** Hosts pay their own way. */
const HOSTS = /\b(?:stay\w* with|visiting|meeting|seeing) (?:(?:my|our|an?|two|three|\d) )?\w+/gi;
const WRITER = /^(?:a|,) .*(?:student|teacher|travell?er|backpacker|senior|retiree|pensioner|adult|person)s?$/i;
const SEVERAL = /\b(?:[Ww]e|us|[Oo]ur|couple(?! of)|honeymoon|anniversary|[Mm]e and (?:my|the)|[Mm]y \w+ and I)\b/;

/** How many people a request is for, if it says. A bare "we" is at least two. */
export const partySize = memoize((request): number | undefined => {
  const prompt = readPassage(request.text.replace(HOSTS, ''));
  const isMoney = touching(prompt, amountsIn(prompt));
  const counts = findAll(prompt, HEADCOUNT).filter((count) => !isMoney(count));
  const heads = counts.map(({ text, groups }) => parseNumber(groups.count ?? '') * (/couples/i.test(text) ? 2 : 1));
  // "4 people (2 adults, 2 kids)" says the same twice.
  const all = heads.reduce((sum, count) => sum + count, 0);
  const counted = heads.length > 2 && heads[0] * 2 === all ? heads[0] : all;
  const isCounted = touching(prompt, counts);
  const stated = findAll(prompt, EVERYONE)
    .filter((group) => !isMoney(group) && !isCounted(group))
    .reduce((most, { text }) => Math.max(most, parseNumber(regex('i')`${COUNT}`.exec(text)?.[0] ?? '')), 0);
  // "Three adults" counts the writer. "Me and two friends" does not, and "we have two kids" leaves out both parents.
  const hasAdults = counts.some(({ text }) => /people|person|adult|grown/i.test(text));
  const writers = hasAdults ? 0 : PARENTS.test(prompt.text) ? 2 : Number(COMES_ALONG.test(prompt.text));
  const named = findAll(prompt, COMPANIONS)
    .filter((companion) => !isCounted(companion) && !WRITER.test(companion.text))
    .filter(
      ({ text }) =>
        writers > 0 ||
        (hasAdults && counts.length === 1 && /^(?:and|[+&]) /i.test(text) && /adult/i.test(counts[0].text)),
    )
    .map(({ text }) => text.toLowerCase().split(' ').at(-1) ?? '');
  const others = [...new Set(named)].reduce((sum, name) => sum + (/(?:s|children)$/.test(name) ? 2 : 1), counted);
  const listed = others > 0 ? others + writers : 0;
  return (stated > 1 ? Math.max(stated, counted) : listed || stated) || (SEVERAL.test(prompt.text) ? 2 : undefined);
});

export function childrenIn(prompt: Passage): number {
  return findAll(prompt, HEADCOUNT)
    .filter(({ text }) => /kid|child|toddler/i.test(text))
    .reduce((sum, { groups }) => sum + parseNumber(groups.count ?? ''), 0);
}
