// A wrong carrier, payment service or person sends the customer to the wrong place, as a wrong number does.

import { MONTH } from '../../core/text/grammar.ts';
import { findAll, type Match, type Passage } from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { isOpen } from './promises.ts';

const SERVICES =
  anyOf(`UPS, USPS, Fed[Ee]x, DHL, DPD, GLS, TNT, Evri, Hermes, Yodel, Parcelforce, Purolator, OnTrac, PostNL,
  Royal Mail, (?:Canada|Australia|Deutsche) Post, PayPal, Venmo, Klarna, Afterpay, (?:Apple|Google) Pay`);
const NAMED_SERVICE = regex('gu')`\b(?:${SERVICES})\b|
  (?<=\b(?:(?:ship(?:s|ped)?|sent|delivered|d[ie]spatched) (?:via|with|by|through)|(?:[Cc]arrier|[Cc]ourier|technician|engineer|driver)(?: is|:|,)?) )
  (?!\p{L}+day\b|\p{L}+\.? \d|Standard|Express)(?:\p{Lu}\p{L}{1,20})`;

const GREETED =
  /(?<=^(?:Hi|Hello|Dear) (?:M[rs]s?\.? )?)(?!Customer|Valued|Sir|Madam|Team|There|M[rs]s?\b)\p{Lu}\p{L}{1,20}/gmu;
const ADDRESSEE = /\b(?:to|[Tt]ell|[Cc]ustomer) \p{Lu}\p{Ll}/u;

/** A name and what it names: "the Leeds depot". */
const NAMED_THING = /(?<=\b(?:the|our|your|its) )(?<name>\p{Lu}\p{Ll}{2,20}) (?<thing>\p{Ll}{3,20})\b/gu;

/** A place, known by the word before it ("in Ghent") or by what it describes ("a Ghent insurer"). */
const PLACE = regex(
  'gu',
)`(?:(?<=(?:^|\n|[.,:*] |\b\p{Ll}{1,20} )(?<lead>[Ii]n|[Aa]t|(?<=ed |[st\d] )from|near|(?<=ed |sent |way )to) )|
  (?<=(?:\b[Aa]n?|\b[Oo]ne|\d) )(?=\p{L}{1,20} (?<thing>\p{Ll}{3,20})))\p{Lu}\p{Ll}{2,20}\b(?! \p{Lu}?\d)`;
const DATE = regex('i')`^(?:${MONTH}|\w+day)$`;
const NATIONALITY = /(?:ish|ese|an|i|ench|utch|wiss|eek|zech|ic)$/;

let countries: Set<string | undefined> | undefined;

/** A country may be a fair way to put a town, so only like is compared with like. */
function scaleOf(name: string): string {
  if (/^(?:Britain|England|Scotland|Wales|Europe|Asia|Africa|America|North|South|East|West)/.test(name))
    return 'region';
  if (!countries) {
    const [names, letters] = [new Intl.DisplayNames('en', { type: 'region' }), [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ']];
    countries = new Set(letters.flatMap((first) => letters.map((second) => names.of(first + second))));
  }
  return countries.has(name) ? 'country' : 'town';
}

/** A new place, put where the sources have one that the answer leaves out. */
function movedPlaces(answer: Passage, known: Passage): Match[] {
  const placesOnlyIn = (passage: Passage, other: Passage): (Match & { slot: string })[] => {
    const roots = new Set(other.tokens.map(({ word }) => word.slice(0, 4)));
    return findAll(passage, PLACE).flatMap((place) => {
      const { text, groups } = place;
      if (DATE.test(text) || roots.has(text.toLowerCase().slice(0, 4))) return [];
      const scale = groups.thing && NATIONALITY.test(text) ? 'people' : scaleOf(text);
      return { ...place, slot: `${scale} ${groups.thing ?? groups.lead?.toLowerCase()}` };
    });
  };
  const dropped = new Set(placesOnlyIn(known, answer).map(({ slot }) => slot));
  return placesOnlyIn(answer, known).filter(({ slot }) => dropped.has(slot));
}

export function unsupportedNames(answer: Passage, known: Passage): Span[] {
  const given = known.text.toLowerCase();
  const greeted = ADDRESSEE.test(known.text) ? findAll(answer, GREETED) : [];
  const things = new Set(findAll(known, NAMED_THING).map(({ groups }) => groups.thing));
  const renamed = findAll(answer, NAMED_THING)
    .filter(({ groups }) => things.has(groups.thing))
    .map((match) => ({ ...match, text: match.groups.name ?? '' }));
  return [...findAll(answer, NAMED_SERVICE), ...greeted, ...renamed, ...movedPlaces(answer, known)].filter(
    (name) => !given.includes(name.text.toLowerCase()) && !isOpen(answer, name),
  );
}
