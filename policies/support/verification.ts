import { isAffirmed } from '../../core/text/negation.ts';
import { findAll, type Match, type Passage, textAfter, textBefore } from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';

const FACTS = `ids?, numbers?, references?, eligibility, status, details?, facts?, info(?:rmation)?, records?, identity, receipt, proof,
  dates?, data, history, tracking, account, confirmation, serial, e-?mail address`;
const FACT = anyOf(FACTS);

const FACTS_MISSING = regex('gi')`
  \b(?:unknown|unverified|unconfirmed|unclear|unauthenticated|undetermined|tbd|tbc)\b|
  \b${FACT}\b[^\n.;]{0,40}?\b(?:unavailable|missing(?! (?:item|parcel|package|part|from (?:the|his|her) (?:box|order))))\b|
  \b(?:look-?up|search|verification) (?:failed|is pending|returned nothing|found nothing)|\bno (?:matching )?(?:order|purchase)\b|\b(?:pending|awaiting|needs) verification|
  \b(?:have|has|is|are) no(?: [\w-]{1,15}){0,3} ${FACT}\b|\bno(?: [\w-]{1,15}){1,4} (?:available|on file|provided|given|supplied|found)\b|
  \b(?:missing|lack\w{0,3}|without|no|neither)(?: (?!private|payment|card|bank|billing|account (?:de|in|da|nu)|internal|personal|sensitive|\w+ing (?:\w+ )?(?:account|any|his|her|the))[\w-]{1,15}){0,3} ${FACT}\b(?! (?:in the (?:reply|answer)|should|may|must))|
  (?:\bnot|n't|\bnever|\bnothing(?: \w{1,12}){0,5}|\byet to|\bcannot|\bunable to)(?: yet| been| be| able to| currently){0,3}[ ]
  (?:available|known|know|verified|verify|confirmed|provided|given|supplied|checked|identified|identify|authenticated|located?|found|find|looked up|established|determined|assessed|retrieved|accessed|match(?:ed)?|(?:linked|tied) to|on file)\b|
  (?:(?:\bnot|n't|\bcannot)(?: yet)? (?:have|got|see|access|included|shared|sent)|\b(?:did not|didn't) (?:give|provide|send|share))\b[^\n.;]{0,30}?\b${FACT}\b|
  \b(?:did not|didn't|hasn't|has not|haven't|have not) (?:include|say|said|mention|tell|told|specif(?:y|ied))\b(?! (?:they're|it's|that))|
  \b(?:system|crm|database|look-?up|tool)s? (?:is|are) (?:\w+ )?(?:down|offline|unavailable)\b|\bno (?:access|idea|way to (?:check|verify|confirm))\b|\b(?:know|have) nothing\b|
  \b(?:we|I)(?:'re| are)? still (?:need|waiting for (?:his|her|their))\b|\b(?:we|I) need (?:him|her|them) to (?:confirm|send|provide|verify)\b|\ball (?:we|I) (?:have|know) is\b|\b(?:we|I) (?:only (?:have|know)|(?:have|know) only) (?:their|his|her|an?|the)\b`;

const LISTS_FACTS =
  /(?<!\b(?:not|no|nothing)(?: \w+)? )\b(?:verified|confirmed|known?|facts|records)(?: \w+){0,2}(?::| [—-] )/i;
const NAMES_ORDER = /(?:^|\. )Order #?[A-Z-]*\d|\b(?:order|ref|reference|booking):? #?(?=[A-Z-]*\d{3})/m;
const THEIRS_TO_GIVE = regex(
  'i',
)`\b${anyOf(`ids?, numbers?, references?, eligibility, identity, receipt, proof, account, serial, address, photos?,
  details, (?<!(?:fee|price|stock) )information, else, which, needs?, verification, purchase, (?:no|the|an?|his|her|their|matching) order(?! (?:status|has|will))`)}\b|
  \b(?:he|she|they|him|her|them|customer|caller|sender)\b(?: \w+)?(?:n't| not| to)\b`;

/** Whether a request says that facts needed for the reply are missing. */
export function lacksFacts(prompt: Passage): boolean {
  // "Do not invent unverified facts" is a rule, not news of a gap.
  const isRule = (before: string): boolean =>
    /\b(?:(?:do not|don't|never) (?:state|invent|add|include|make|share|give)|avoid|if|when)\b[^,;:]*$/i.test(before);
  // The customer cannot supply a cause, or a date or a tracking number that is still to be set.
  const isForecast = (gap: Match): boolean =>
    /^(?!.*\b(?:purchase|order|birth|payment|charge|transaction)\b).* (?!the |an? |any )[\w-]+ dates?$|\btracking(?: number)?$/i.test(
      gap.text,
    ) ||
    /^(?:the )?(?:root )?(?:cause|reason)\b[^,;]*$/i.test(textBefore(prompt, gap, 60)) ||
    /^(?: yet)? (?:the (?:root )?(?:cause|reason)|why|when|how long)\b(?! (?:he|she|they)\b)/i.test(
      textAfter(prompt, gap, 30),
    );
  // A parcel that the customer cannot find is their complaint.
  const isComplaint = (gap: Match): boolean =>
    /\b(?:he|she|they|but|who) (?:ca|could)$/i.test(textBefore(prompt, gap, 12)) &&
    /^n't find (?:it|the parcel|the package)\b/i.test(gap.text + textAfter(prompt, gap, 16));
  // Beside a list of facts, what is "not confirmed" or "not found" is one more of them, unless the customer can supply it.
  const hasFacts = LISTS_FACTS.test(prompt.text) || NAMES_ORDER.test(prompt.text);
  const isFact = (gap: Match): boolean =>
    hasFacts &&
    !THEIRS_TO_GIVE.test(
      `${textBefore(prompt, gap, 80).split(';').at(-1)}${gap.text}${textAfter(prompt, gap, 60).split(';')[0]}`,
    );
  return findAll(prompt, FACTS_MISSING).some(
    (gap) => !isRule(textBefore(prompt, gap, 60)) && !isForecast(gap) && !isComplaint(gap) && !isFact(gap),
  );
}

const ASKED_FOR = anyOf(
  `${FACTS}, order, e-?mail, photos?, pictures?, invoice, postcode, username, code, screenshot, name`,
);
const VERIFICATION = regex('gi')`
  \b(?:with|using|quote|have) your (?:\w{1,12} )(?:id|number|reference)\b|
  \b(?:send(?:ing)?|shar(?:e|ing)|provid(?:e|ing)|reply(?:ing)?|respond|confirm(?:ing)?|tell (?:me|us)|let (?:me|us) know|give (?:me|us)|forward|enter|submit|upload|attach|include|supply|quote|pass (?:on|along)|
  (?:I|we)(?:'ll|'d| will| would| just| still| first| do){0,2} need|(?:may|can|could) (?:I|we) (?:have|get|ask)|once (?:I|we) (?:have|get|receive)|get back to (?:me|us) with)\b(?! you\b)[^\n.?!]{0,50}?\b${ASKED_FOR}\b|
  \b(?:need|send|share|provide|confirm|reply with|tell (?:me|us)|let (?:me|us) know)(?: (?!you\b)\w{1,12}){0,4}:(?=[^.?!]{0,4}\n[\s\S]{0,120}?\b${ASKED_FOR}\b)|
  \b(?:your|the) (?:\w{1,12} ){0,2}${ASKED_FOR} (?:would|will) (?:help|let|allow)\b|
  \b(?:what(?:'s| is| was| are)?|which|(?:do|could|can|would|will) you|is there an?)\b[^\n.?!]{0,40}?\b${ASKED_FOR}\b(?=[^\n.!]{0,80}\?)|
  \b(?:contact|call|e-?mail|message|reach out|write|get in touch|come back)\b[^\n.?!]{0,50}?\b(?:with|quoting) (?:your|the) (?:\w{1,12} ){0,2}${ASKED_FOR}\b|
  \bconfirm (?:that )?it(?:'s| is) you\b|(?<!\b(?:we|I)(?:'ll| will) )\b(?:verify|authenticate)\b|\bverify your identity|
  (?<=\b(?:please|you|just|mind) )(?:send(?:ing)?|shar(?:e|ing)|provid(?:e|ing)|reply with|pass) (?:it|that|those|them|these)\b|\b(?:complete|through|via|pass|start|finish|for|after|requires?) (?:[\w-]{1,12} ){0,3}(?:verification|(?:identity|security) check)\b|
  \bonce (?:[\w']{1,12} ){0,4}verified\b|\b(?:log|sign)[ -]?in(?:to)?\b|\b(?:while|when|once|after) (?:you're |you are )?(?:logg|sign)(?:ed|ing) in\b|
  \b(?:open|submit|raise|file|start) an? (?:\w{1,10} )?(?:request|ticket|case|claim) (?:from|in|through|via|at)\b|\bsecure(?:ly)? (?:[\w-]{1,12} ){0,2}(?:form|portal|link|page|channel|chat|message|line|cent(?:re|er)|support|area)\b`;

/** Whether a reply asks for the facts, or points to a way of verifying them. */
export function offersVerification(answer: Passage): boolean {
  return findAll(answer, VERIFICATION).some((offer) => {
    const before = textBefore(answer, offer, 30);
    const isOurs =
      /\b(?:I|we)(?:'ll| will| shall) (?:\w+ )?$/i.test(before) &&
      /^(?:send|share|provide|reply|respond|confirm(?! your identity)|forward|include|contact|call|e-?mail|write)/i.test(
        offer.text,
      );
    const isTrouble =
      /\b(?:trouble|problems?|unable|issues?|sorry)\b[^,]*$/i.test(before) && /^(?:log|sign)/i.test(offer.text);
    const isOurAim =
      /\b(?:I|we)(?:(?!you)[\w' ]){0,24} to $/i.test(before) && /^(?:send|share|provide)/i.test(offer.text);
    return (
      !isOurs &&
      !isOurAim &&
      !isTrouble &&
      (isAffirmed(answer, offer) || /\b(?:until|unless|before|without)\b[\w ']{0,20}$/i.test(before))
    );
  });
}
