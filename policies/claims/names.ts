// A wrong carrier, payment service or person sends the customer to the wrong place, as a wrong number does.
import { findAll, type Passage } from '../../core/text/passage.ts';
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

export function unsupportedNames(answer: Passage, known: Passage): Span[] {
  const given = known.text.toLowerCase();
  const greeted = ADDRESSEE.test(known.text) ? findAll(answer, GREETED) : [];
  const things = new Set(findAll(known, NAMED_THING).map(({ groups }) => groups.thing));
  const renamed = findAll(answer, NAMED_THING)
    .filter(({ groups }) => things.has(groups.thing))
    .map((match) => ({ ...match, text: match.groups.name ?? '' }));
  return [...findAll(answer, NAMED_SERVICE), ...greeted, ...renamed].filter(
    (name) => !given.includes(name.text.toLowerCase()) && !isOpen(answer, name),
  );
}
