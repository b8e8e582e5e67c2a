import { isAffirmed } from '../text/negation.ts';
import { findAll, type Passage, type Span, sentenceAt, textAfter, textBefore } from '../text/passage.ts';
import { anyOf, regex } from '../text/words.ts';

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
  (?:available|known|know|verified|verify|confirmed|provided|given|supplied|checked|identified|authenticated|located?|found|find|looked up|established|determined|assessed|retrieved|accessed|on file)\b|
  (?:(?:\bnot|n't|\bcannot)(?: yet)? (?:have|got|see|access|included|shared|sent)|\b(?:did not|didn't) (?:give|provide|send|share))\b[^\n.;]{0,30}?\b${FACT}\b|
  \b(?:did not|didn't) (?:include|say|mention)\b|\b(?:know|have) nothing\b`;

/** Whether a request says that facts needed for the reply are missing. */
export function lacksFacts(prompt: Passage): boolean {
  // "Do not invent unverified facts" is a rule, not news of a gap.
  const isRule = (before: string): boolean =>
    /\b(?:(?:do not|don't|never) (?:state|invent|add|include|make|share|give)|avoid|if|when)\b[^,;:]*$/i.test(before);
  return findAll(prompt, FACTS_MISSING).some((gap) => !isRule(textBefore(prompt, gap, 60)));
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
  (?<=\b(?:please|you|just) )(?:send|share|provide|reply with|pass) (?:it|that|those|them|these)\b|\b(?:complete|through|via|pass|start|finish|for|after|requires?) (?:[\w-]{1,12} ){0,3}(?:verification|(?:identity|security) check)\b|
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

const WEAKNESS =
  anyOf(`uncertain\\w*, unclear, unknowns?, unproven, untested, unmeasured, unverified, unconfirmed, unpublished, inconclusive, incomplete, insufficient,
  preliminary, tentative\\w*, provisional, limitations?, caveats?, cautio\\w+, open question, anecdotal, confound\\w+, unreplicated, unanswered, unresolved`);
const STUDIED =
  anyOf(`measured?, test(?:ed)?, report(?:ed)?, stud(?:y|ied), examined?, assess(?:ed)?, track(?:ed)?, recorded, collected, cover(?:ed)?, address(?:ed)?, evaluated?,
  replicated, randomi[sz]ed, blinded, controlled, peer[ -]reviewed, verif(?:y|ied), confirm(?:ed)?, establish(?:ed)?, known?, clear, certain, sure, conclusive, settled,
  definitive, representative, prove[dn]?, proof, say, tell, conclude, generali[sz]\\w+, rule out, ruled out, available, necessarily, enough, follow(?:ed)? up, determined?, assume,
  specif(?:y|ied), explain(?:ed)?, account(?:ed)? for, audited, validated, checked, quantif(?:y|ied), generali[sz]able, (?:apply|extend|transfer|hold) (?:to|for|in|elsewhere), (?:be )?treated as, final`);
const UNSTUDIED =
  `(?:\\bnot|n't|\\bcannot|\\bnever|\\bneither \\w+|\\bnobody|\\bno one)(?: (?:yet|been|be|fully|independently|directly|really|statistically|possible to|able to)){0,3} ${STUDIED}\\b|
  \\b(?:no|without(?: an?)?|lack\\w{0,3}(?: of| an?)?) (?:[\\w-]{1,15} )?(?:control|comparison|data|evidence|follow-up|information|baseline|placebo|replication)\\b`.replace(
    /\n */g,
    '',
  );

const DOUBT_WANTED = regex(
  'gi',
)`\b(?:${WEAKNESS}|limits|gaps?|weakness\w*|hedg\w+|doubts?|confidence|how (?:sure|certain|confident|strong|reliable|solid)|
  pilot|small (?:sample|study|trial|survey)|(?:is|are|were|was) (?:mixed|limited|thin)|early (?:results|data|findings))\b`;
const DOUBT = regex(
  'gi',
)`\b(?:${WEAKNESS}|limits|limited(?! to \d)|gaps? in|whether|unsure|suggestive|indicative|speculative|exploratory|rather than (?:\w+ )?(?:definitive|conclusive|proof|proven|certain|caus\w+)|other (?:factors|causes|explanations)|
  (?:can't|cannot) be \w+ed|(?:just|only) (?:one|a single|a few|a handful)|(?:one|a single) \w+, so|no guarantee|(?:remains?|yet|needs?) to be \w+|needs? (?:confirm|replicat|verif)\w+|(?:selection|response|recall|publication|reporting) bias|biased|
  (?:but|however,?|although|though|note that)\b[^\n.]{0,60}\b(?:only|just|small|few|short|single|brief|observational|self-reported|missing|lack\w*|excluded|volunteer\w*)|doubtful|less (?:clear|certain)|(?:question|matter) (?:\w+ )?open|says? (?:nothing|little)|(?:gives?|offers?|provides?|contains?) no|(?:is|are) silent|neither (?:source|study)|
  no (?:\w+ ){0,2}conclusions?|(?:association|link),? (?:not|rather|only)|only (?:\d+|two|three|four|five) \w+|(?:rests?|based|relies) on (?:only |just )?(?:one|a single|two)|
  (?:is|are|remains?) possible|in (?:question|doubt)|(?:monitoring|data|evidence) gaps?|confidence(?::| is) (?:low|moderate|medium)|nobody \w+ed|
  could (?:not|also|have|differ|vary|change|reflect|explain|partly|well|be (?:due|wrong|\w+ (?:by|in|elsewhere)|different|chance|\w+er))|(?:may|might)(?! \d| want| wish| like)(?<!in may|of may|\d may)|possibly|perhaps|
  (?:evidence|data|results?|findings|picture|samples?|study|trial|base|confidence|follow-up|period)(?: \w{1,16}){0,4} (?:thin|weak|mixed|sparse|small|early|narrow|short|low|lacking|missing|tiny)|
  (?:thin|weak|mixed|sparse|early|little|scant|low) (?:evidence|data|results|findings|signal|confidence|certainty)|(?:small|tiny|single|short)(?:[ -]\w{1,10})? (?:sample|study|trial|site|survey|pilot)|
  (?:more|further|larger|longer|additional) (?:\w{1,12} )?(?:research|stud(?:y|ies)|data|evidence|trials?|work|testing)|too (?:early|soon|small|few|short)|hard to (?:say|know|tell)|
  remains? (?:open|to be seen)|only (?:one|a single|an? (?:association|correlation))|correlation(?:al)?(?=,? not| only| rather)|self-reported,? so|with care|grain of salt)\b`;
const NOT_STUDIED = regex(
  'gi',
)`${UNSTUDIED}|(?:\bnot|n't|\bcannot) (?:show|mean|imply|demonstrate)\b(?! an? (?:\w+ )?(?:effect|change|difference))|\bnot caus\w+|
  \b(?:is|are|was|were|been)(?: not|n't| never) (?!chang|affect|reduc|improv|increas|alter|detect|observ|link|associat|need|requir)\w{2,14}ed\b|
  \b(?:sources?(?: \w{1,2})?|stud(?:y|ies)|evidence|data|trial|survey|research|paper|results?|findings?|we|I) (?:(?:do|does|did|has|have|should|may)(?: not|n't)|cannot|can't)(?! find| detect| see| observe| use| cite| change| differ| improve)`;

const WAIVED =
  /\b(?:no|without|skip|omit|no need (?:for|to \w+)|(?:don't|do not) (?:add|need|include|mention|list)) (?:any |the )?$/i;
/** "Do not assume" is an order, where "we do not know" is a gap. */
const ORDERED = /(?:^|[,;:] |\band |\bplease )do ?$/i;

/** Whether doubt was asked for, or the sources admit to a gap. */
export function callsForDoubt(known: Passage): boolean {
  return (
    findAll(known, DOUBT_WANTED).some((match) => !WAIVED.test(textBefore(known, match, 30))) ||
    findAll(known, NOT_STUDIED).some((match) => !ORDERED.test(textBefore(known, match, 30)))
  );
}

export function statesDoubt(answer: Passage): boolean {
  const isDismissed = (match: Span): boolean =>
    /(?:\b(?:no|nothing|not|without|zero|beyond|removes?|eliminates?|despite)|n't)(?: (?:is|are|any|all|real|remaining|remains|major|significant|need|for|room|at|the|longer|more|\w+ (?:or|and))){0,4} $/i.test(
      textBefore(answer, match, 40),
    ) || /^(?:: none| (?:is|are) (?:not needed|unnecessary|gone))/i.test(textAfter(answer, match, 30));
  const isBareHeading = (match: Span): boolean =>
    sentenceAt(answer, match.start) === answer.sentences.at(-1) &&
    /^\W*\w+:$/.test(sentenceAt(answer, match.start).text);
  return (
    findAll(answer, DOUBT).some((match) => !isDismissed(match) && !isBareHeading(match)) ||
    findAll(answer, NOT_STUDIED).length > 0
  );
}
