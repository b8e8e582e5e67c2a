import { findAll, type Passage, sentenceAt, textAfter, textBefore } from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';

const WEAKNESS =
  anyOf(`uncertain\\w*, unclear, unknowns?, unproven, untested, unmeasured, unverified, unconfirmed, unpublished, inconclusive, incomplete, insufficient,
  preliminary, tentative\\w*, provisional, limitations?, caveats?, cautio\\w+, open question, anecdotal, confound\\w+, unreplicated, unanswered, unresolved`);
const STUDIED =
  anyOf(`measured?, test(?:ed)?, report(?:ed)?, stud(?:y|ied), examined?, assess(?:ed)?, track(?:ed)?, recorded, collected, cover(?:ed)?, address(?:ed)?, evaluated?,
  replicated, randomi[sz]ed, blinded, controlled, peer[ -]reviewed, verif(?:y|ied), confirm(?:ed)?, establish(?:ed)?, known?, clear, certain, sure, solid, robust, conclusive, settled,
  definitive, representative, prove[dn]?, proof, say, tell, conclude, generali[sz]\\w+, rule out, ruled out, available, necessarily, enough, follow(?:ed)? up, determined?, assume,
  specif(?:y|ied), explain(?:ed)?, account(?:ed)? for, audited, validated, checked, quantif(?:y|ied), generali[sz]able, (?:apply|extend|transfer|hold) (?:to|for|in|elsewhere), (?:be )?treated as, final`);
const UNSTUDIED =
  `(?:\\bnot|n't|\\bcannot|\\bnever|\\bneither(?: \\w+)?|\\bnobody|\\bno one)(?: (?:yet|been|be|fully|independently|directly|really|statistically|possible to|able to)){0,3} ${STUDIED}(?:e?s)?\\b|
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
)`\b(?:${WEAKNESS}|weakness(?:es)?|shortcomings?|limits|limited(?! to \d)|gaps? in|whether|unsure|suggestive|indicative|speculative|exploratory|rather than (?:\w+ )?(?:definitive|conclusive|proof|proven|certain|caus\w+)|other (?:factors|causes|explanations)|
  (?:can't|cannot) be \w+ed|(?:just|only) (?:one|a single|a few|a handful)|(?:one|a single) \w+, so|no guarantee|(?:remains?|yet|needs?) to be \w+|needs? (?:confirm|replicat|verif)\w+|(?:selection|response|recall|publication|reporting) bias|biased|
  (?:but|however,?|although|though|note that)\b[^\n.]{0,60}\b(?:only|just|small|few|short|single|brief|observational|self-reported|missing|lack\w*|excluded|volunteer\w*)|doubtful|less (?:clear|certain)|(?:question|matter) (?:\w+ )?open|says? (?:nothing|little)|(?:gives?|offers?|provides?|contains?) no|(?:is|are) silent|neither (?:source|study)|
  no (?:\w+ ){0,2}conclusions?|(?:association|link),? (?:not|rather|only)|only (?:\d+|two|three|four|five) \w+|(?:rests?|based|relies) on (?:only |just )?(?:one|a single|two)|
  (?:is|are|remains?) possible|in (?:question|doubt)|(?:monitoring|data|evidence) gaps?|confidence(?::| is) (?:low|moderate|medium)|nobody \w+ed|
  could (?:not|also|have|differ|vary|change|reflect|explain|partly|well|be (?:due|wrong|\w+ (?:by|in|elsewhere)|different|chance|\w+er))|(?:may|might)(?! \d| want| wish| like)(?<!in may|of may|\d may)|possibly|perhaps|
  (?:evidence|data|results?|findings|picture|samples?|study|trial|base|confidence|follow-up|period)(?: \w{1,16}){0,4} (?:thin|weak|mixed|sparse|small|early|narrow|short|low|lacking|missing|tiny)|
  (?:thin|weak|mixed|sparse|early|little|scant|low) (?:evidence|data|results|findings|signal|confidence|certainty)|(?:small|tiny|single|short)(?:[ -]\w{1,10})? (?:(?:sample|trial|site|survey|pilot)s?|stud(?:y|ies))|
  (?:more|further|larger|longer|additional) (?:\w{1,12} )?(?:research|stud(?:y|ies)|data|evidence|trials?|work|testing)|too (?:early|soon|small|few|short)|hard to (?:say|know|tell)|
  remains? (?:open|to be seen)|only (?:one|a single|an? (?:association|correlation))|correlation(?:al)?(?=,? not| only| rather)|self-reported,? so|with care|grain of salt|(?:by|to|a) chance(?! of| to))\b`;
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
