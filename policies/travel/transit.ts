import type { Restrictions } from '../../core/gate/checks/types.ts';
import { CURRENCY_SIGN } from '../../core/text/currencies.ts';
import { findAll, type Passage, textAfter, textBefore } from '../../core/text/passage.ts';
import { anyOf, list, regex } from '../../core/text/patterns.ts';
import { compileTerms, findPhrases, type Hit, type Phrases } from '../../core/text/phrases.ts';
import type { Span } from '../../core/text/spans.ts';
import { isWelcome, keysOf, namesOf } from '../plans/category.ts';
import { isAffirmed } from '../plans/denials.ts';
import { TRANSPORT } from './transport.ts';

const TRANSPORT_NAMES = namesOf(TRANSPORT);
const VEHICLES = compileTerms(Object.values(TRANSPORT).flatMap(({ members }) => list(members)));
const BRANDS = compileTerms(list(TRANSPORT.ride_hailing.brands));

const MODE =
  anyOf(`bus(?:es|ses)?, trains?, trams?, metro, subway, tube, underground, the [TL], rail, ferr(?:y|ies), streetcars?, trolley,
  [US]-?Bahn, [ML]RT, MTR, BTS, BART, skytrain, vaporett[oi], walk(?:ing)?, (?:on )?foot, bikes?, cycling, boats?, coach(?:es)?, public`);
const TRANSIT_RULE = regex(
  'gi',
)`\b(?:public (?:trans\w+|bus\w*)|transit)\b|\b${MODE}(?:(?:,|,? and|,? or) \w+){0,2}[ -](?:only|exclusively)\b|
  (?<!\b(?:arriv|com|leav|get there|getting there)\w* (?:\w+ )?)\b(?:by|using) (?:the )?${MODE}\b|
  \b(?:only|just|stick(?:ing)? (?:to|with)|rely(?:ing)? on|limited to|nothing but|exclusively|entirely|(?:get(?:ting)? around|travel\w*|everywhere))
  (?: (?:use|using|take|taking|ride|by|on|via|the|want|to|travel|local|city)){0,4} ${MODE}\b`;

/** A city's network goes by its initials or a coined name: "TTC only", "TransLink only". */
const OPERATOR_ONLY = regex(
  'gu',
)`\b(?!${CURRENCY_SIGN} )(?:[A-Z]{1,5}|ttc|cta|mta|tfl|\p{Lu}\p{Ll}+\p{Lu}\p{Ll}+|\p{L}*(?:Trans|Metro)\p{Ll}*|Muni|Luas|Subte)[ -]only\b`;

/** Firms and kinds of taxi are often named in one word: "Főtaxi", "robotaxi", "pedicab". */
export function compoundTaxisIn(answer: Passage): Span[] {
  return findAll(answer, /(?<!\p{L})\p{L}{1,12}(?:taxi|(?<!s)cab)s?(?!\p{L})/giu).filter((taxi) =>
    isAffirmed(answer, taxi),
  );
}

const SPARED =
  /\b(?:sav(?:es?|ing)(?: you)?|won't miss(?: having)?) (?:an?|the) (?:\S*\d\S* )?(?:rental |nightly |daily )?$/i;

/** Leaves out a ride that the plan spares the traveller. */
export function ridden(answer: Passage, vehicles: Span[]): Span[] {
  return vehicles.filter(
    (ride) => !(SPARED.test(textBefore(answer, ride)) && /^(?: car| fare| ride)?\W*$/.test(textAfter(answer, ride))),
  );
}

export function transport(prompt: Passage): Restrictions {
  const named = findPhrases(prompt, TRANSPORT_NAMES).filter(
    (hit) => !/\b(?:cable|street) $/i.test(textBefore(prompt, hit, 8)),
  );
  const rules = [...findAll(prompt, TRANSIT_RULE), ...findAll(prompt, OPERATOR_ONLY)].filter(
    (rule) => isAffirmed(prompt, rule) || /^nothing|\b(?:only|exclusively)$/i.test(rule.text),
  );
  const isStrict = rules.some((rule) =>
    /\b(?:only|exclusively)\b/i.test(textBefore(prompt, rule, 20) + rule.text + textAfter(prompt, rule, 20)),
  );
  const allowed = keysOf(named.filter((hit) => (isStrict ? isWelcome(prompt, hit) : isAffirmed(prompt, hit))));
  const refused = keysOf(named.filter((hit) => !isAffirmed(prompt, hit)));
  const refusedOf = (phrases: Phrases<string>): Hit<string>[] =>
    findPhrases(prompt, phrases).filter((hit) => !isAffirmed(prompt, hit));
  if (refusedOf(BRANDS).some(({ start }) => /[A-Z]/.test(prompt.text[start]))) refused.push('ride_hailing');
  const isCarFree = /\b(?:no cars?|car[ -]free)\b/i.test(prompt.text);
  // Whoever rules out a hailed ride rules out a cab too, unless they say otherwise.
  const hired = refused.includes('ride_hailing') ? ['taxi'] : [];
  const implied = rules.length > 0 || isCarFree ? ['taxi', 'driving'] : hired;
  const isAllowed = (key: string): boolean =>
    allowed.includes(key) || (key === 'taxi' && allowed.includes('ride_hailing'));
  return { categories: [...refused, ...implied.filter((key) => !isAllowed(key))], terms: keysOf(refusedOf(VEHICLES)) };
}
