import {
  findAll,
  type Match,
  memoize,
  type Passage,
  readPassage,
  sentenceAt,
  textAfter,
  textBefore,
} from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';

/** `said` is how a reply puts it, and `given` how the facts may. */
type Topic = { said: RegExp; given: RegExp };

const same = (words: RegExp): Topic => ({ said: words, given: words });

/** What a reply may grant. */
const GRANTS: Topic[] = [
  same(
    /(?:\b(?:refund\w*|money back|reimburs\w+|revers(?:ed?|al))|(?:\b(?:money|funds|amount)|[$€£][\d.,]{1,10})\b[\w ]{0,20}\b(?:returned|back))\b/i,
  ),
  { said: /\bcredited\b/i, given: /\b(?:refund|reimburs|credit(?! card))/i },
  {
    said: /\b(?:replac\w+|exchang\w+|new (?:one|unit|pair|set)|re-?sen[dt]|reship\w*)\b/i,
    given: /\b(?:replac|exchang|new\b|re-?sen[dt]|reship)/i,
  },
  {
    said: /\b(?:vouchers?|coupons?|discount\w*|credit(?! card)|gift card|compensat\w+|free (?:month|shipping|delivery|upgrade|gift|repair)|promo code)\b/i,
    given: /\b(?:voucher|coupon|discount|credit(?! card)|gift|compensat|free\b|promo)/i,
  },
  { said: /\bwaive[drs]?\b/i, given: /\b(?:waive|no (?:fee|charge)|fee\b.{0,20}\b(?:removed|cancel))/i },
  same(/\b(?:warranty|covered)\b/i),
];

const APPROVAL: Topic = {
  said: /^(?:approv|eligible|entitled|qualif|authori[sz]ed|accepted|within)/i,
  given: /\b(?:approv|eligible|entitled|qualif|authori[sz]ed|accepted|granted|window)/i,
};

/** What a reply may say has happened, or will. */
const EVENTS: Topic[] = [
  APPROVAL,
  {
    said: /^(?:ship|d[ie]spatch|posted|on (?:its|the|their) way|in transit|out for delivery|left|sent)/i,
    given:
      /\b(?:ship|d[ie]spatch|sen[dt]|posted|transit|on (?:its|the) way|out for delivery|tracking|courier|carrier|left|(?:e-?)?mailed|issued|refunded)/i,
  },
  {
    said: /^(?:deliver|arriv|reach you|with you)/i,
    given: /\b(?:deliver|arriv|eta\b|due\b|expected|booked|scheduled|appointment|visit)/i,
  },
  { said: /^(?:cancel|closed|terminated)/i, given: /\b(?:cancel|closed|terminated|end(?:s|ed)\b)/i },
  { said: /^(?:paid|settled)/i, given: /\b(?:paid|settled|payment)/i },
  same(/\b(?:unlock|restor|reactivat|reinstat|reset)/i),
  same(/\b(?:upgrad|downgrad)/i),
  same(/\b(?:extend|renew)/i),
  same(/\b(?:remov|delet|eras)/i),
  same(/\b(?:rebook|resched|updat|chang|correct|moved|new\b)/i),
  { said: /\b(?:fix|resolv|repair)/i, given: /\b(?:fix|resolv|repair|replaced)/i },
  { said: /^(?:verified|located|found)/i, given: /\b(?:verified|located|found|confirmed|order #?\w*\d)/i },
];

const DELIVERED = /\b(?:delivered|arrived|received|signed for)\b/i;

const OUTCOME =
  anyOf(`refund(?:ed)?, reimbursed?, credit(?:ed)?, reversed?, replaced?, exchanged?, waived?, issued?, process(?:ed|ing)?, approved?, authori[sz]ed, accepted, granted,
  initiated, arranged?, applied, apply, added, sent, send(?:ing)?, resen[dt], give, given, offer(?:ing)?, receive, get(?:ting)?, see, returned, back, confirmed, covered, under warranty,
  ship(?:ped|ping)?, dispatch(?:ed)?, despatched, posted, on (?:its|the|their) way, in transit, out for delivery, left (?:our|the), deliver(?:ed)?, arriv(?:e|ing), reach you, with you(?= (?:by|on|in|tom)),
  cancel(?:l?ed)?, closed, terminated, eligible, entitled, paid, settled, unlock(?:ed)?, restored?, reactivated?, reinstated?, reset, upgraded?, downgraded, extended, renewed,
  rebooked, rescheduled, updated, changed, removed, deleted, corrected, fixed, resolved, repaired, verified, located, found, issuing, refunding, appear, coming, under ?way, in progress, ready, complete, guaranteed, yours, due, owed,
  within (?:the|our) (?:\\S+ ){1,2}(?:window|period)`);
const ASSERTION = regex('gi')`
  (?:\b(?:has|have|is|are|was|were|am|will|shall|should|can(?= offer| give))|'(?:ve|ll|re|m|s)|\b(?:I|we)(?= (?:just |already )?(?:\w+ed|sent|found)\b))
  (?: (?:been|be|being|now|already|just|also|all|\w{2,12}ly|going to|happy to|gone ahead and|go ahead and|still|soon)){0,4} (?<outcome>${OUTCOME})\b|
  (?:\b(?:has|have) been|\b(?:was|were)|\bwent ahead and|\b(?:I|we)(?:'ve| have))(?: now| already| just| also){0,2} (?<deed>[a-z]{3,14}ed)\b|
  \b(?:refund|replacement|return|voucher)(?: status)?(?::| \|) (?<field>approved|issued|processed|granted|confirmed)\b|
  \b(?<plain>qualif(?:y|ies)|guarantee[ds]?|promise|ships|shipped|arrives|(?<=refund |replacement |return )(?:approved|issued|processed)|(?<=\b(?:can|should|please) )expect|here(?:'s| is)(?= an? | your ))\b`;
/** What a reply may say it has done without a record of it, and what may have befallen the customer. */
const COURTESIES = regex(
  'i',
)`^${anyOf(`received, noted, passed, forwarded, shared, escalated, flagged, logged, asked, contacted, looked, reviewed, started, opened,
  raised, tried, included, attached, listed, outlined, loved, enjoyed, missed, delayed, damaged, affected, frustrated, disappointed, inconvenienced, locked, experienced, valued`)}$`;
/** Ways of granting a thing with no auxiliary verb: "our policy entitles you to", "we can refund this". */
const OFFER = regex('gi')`\b(?:entitles? you|meets (?:our|the)|
  (?<=\b(?:an?|your) (?:\w{1,8} )?(?:refund|replacement|voucher) )(?:is|will|has|was)\b
  (?! (?:be )?(?:not|possible|subject|depend\w*|pending|under|still|something|only|require|need|important|being (?:review|look|consider)\w*|reviewed|considered|assessed|yet|been (?:received|noted|logged|passed))\b)|
  consider it|(?:I|we) (?:always |do )?(?:offer|give|provide|issue)|you(?: can)? (?:get|have)(?= an? )|
  (?:I|we) can(?: \w{2,12}ly)? (?:refund|replace|reimburse|waive|credit|issue|send|arrange|process)|(?:happy|glad|pleased) to (?:refund|replace|reimburse|issue|send|offer|give))\b`;
const REFUSAL =
  /\b(?:(?:not|n't) (?:eligible|qualify|covered|refundable)|ineligible|(?:been|was|is) (?:denied|declined|rejected))\b/gi;
const REFUSED =
  /\b(?:(?:not|n't) (?:eligible|qualify|covered|refundable|approved)|ineligible|non-?refundable|denied|declined|rejected|expired|outside|final sale|no refund|cannot be refunded|(?:eligible|eligibility): (?:no|false))/i;

const GRATIS =
  /\b(?:(?<=\b(?:is|are|be) |'s )(?:on (?:us|the house)|free|complimentary)|(?:free of|(?:at )?no (?:extra )?) ?(?:charge|cost))\b(?! to (?:ask|reply|contact|reach))/gi;
const UNCHARGED = /\b(?:free|waive|complimentary|prepaid|covered|warranty)/i;
const NO_FEE = /\bno (?:\w+ )?(?:fee|charge|cost)s?\b(?! waiver)/i;

const PENDING =
  /\b(?:under review|pending|awaiting approval|(?:not|n't)(?: yet)? been (?:approved|issued|processed))\b/gi;
const UNDECIDED = /\b(?:review|pending|awaiting|(?:not|n't)(?: \w+){0,2} (?:approved|issued|processed))/i;

/** A claim to have the customer's record open. */
const SIGHTING = regex(
  'gi',
)`\b(?:our (?:records?|system) (?:shows?|indicates?|confirms?|says?)|according to our records|
  (?:I|we)(?:'ve| have)?(?: just)? (?:checked|looked into (?:it|this)|pulled up)(?=,? and\b| with\b| (?:your|the) (?:account|order|tracking))|
  (?:I|we) (?:can )?see (?:that )?you(?:'ve| have| were)? (?:bought|ordered|purchased|paid|placed|subscribed|charged|billed))\b`;
const RECORD =
  /\b(?:verified|confirmed|records?|system|on file|known|facts|bought|ordered|purchased|paid|charged)\b|\d{3}/i;

const CLAUSE_BREAK =
  /[;:—]|,(?! (?:and |or )?\w+(?:,| or | and ))| - |\b(?:but|so|because|however|and(?= (?:I|we|you|your|it|the|a)\b))\b/i;
const OPEN =
  /\b(?:if|whether|once|until|unless|when|before|after|as soon as|(?<!\d |\d\w\w |of |in )may(?! \d)|might|could|would|hope|sorry|apolog\w+|understand|you (?:say|said|mention\w*|believe|asked)|to (?:check|see|confirm)|where|what|why|how|(?<!^ ?)which|not|never|no|none|nothing|unable|cannot|any)\b|n't/i;
const ON_MERIT =
  /\b(?:if|provided|should|assuming|where|once|when)\b[^,]{0,60}\b(?:eligib|qualif|approved|covered|error|mistake|turns? out|faulty|defect|lost|valid|applicable|applies|duplicate|incorrect|confirms|so\b|it is\b|it does\b)/i;
const UNSETTLED =
  /\b(?:unknown|unavailable|unverified|unconfirmed|unclear|pending|awaiting|review|whether|if|wants?|wanted|needs?|seek\w*|after an?|expects?|regarding|question|would like|ask\w*|request(?:s|ing|ed)?(?! (?:\w+ )?(?:approved|granted|accepted))|demand\w*|claims?|says|thinks|believes|hop\w+|complain\w*|about|eligibility|status(?!:)|not|no|never|cannot|without|avoid|denied|declined|rejected|ineligible)\b|n't/i;

const TIME = regex(
  'gi',
)`\b(?:tomorrow|tonight|today|overnight|immediately|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:next|this|end of (?:the|this)) (?:business )?(?:week|month|day)|
  (?:within|in) (?:a|an|the|a few|a couple of|the next few) (?:business |working )?(?:hour|day|week|month)s?)\b`;

function clauseAround(passage: Passage, span: Span): { before: string; after: string } {
  return {
    before: textBefore(passage, span, 120).split(CLAUSE_BREAK).at(-1) ?? '',
    after: textAfter(passage, span, 80).split(CLAUSE_BREAK)[0],
  };
}

const FACT_BREAK =
  /[;,(]|\b(?:but|(?:at|with)(?= no )|and(?= \w+ (?:is|was|has|are)\b))\b|(?<=verified|facts|confirmed):/i;
const INSTRUCTION =
  /^\W*(?:please )?(?:draft|write|reply|answer|respond|compose|use|only|keep|handle)\b(?!.*\b(?:that|confirming|saying|is|was|has)\b)/i;
/** In "refund status: approved" the label names an open question, and the value settles it. */
const FIELD_LABEL = /\b(?:status|eligibility|request)(?=:)/gi;

/** What a customer is quoted as saying is not verified. */
const REPORTED = /\b(?:customer|user|client)(?: \w+)?:? "[^"]{0,2000}"/gi;

/** The clauses of the request and the evidence that state something as so. */
export const factsIn = memoize((known): string =>
  readPassage(known.text.replace(REPORTED, '\n'))
    .sentences.flatMap(({ text }) => text.replace(FIELD_LABEL, '').split(FACT_BREAK))
    .filter(
      (clause) => !INSTRUCTION.test(clause) && !UNSETTLED.test(clause) && !/: (?:false|null|none)\b/i.test(clause),
    )
    .join('\n'),
);

const TO_COME = /\b(?:will|within|due|expected|estimated|scheduled|ships|arrives)\b/i;
const DONE = /^(?:has|have|was|were|'ve)\b/i;

export function isOpen(answer: Passage, claim: Span): boolean {
  const { text } = sentenceAt(answer, claim.start);
  return text.endsWith('?') || OPEN.test(clauseAround(answer, claim).before) || ON_MERIT.test(text);
}

/** Answers each question about a text once, so that time does not grow with claims times facts. */
function tester(text: string): (pattern: RegExp) => boolean {
  const answers = new Map<RegExp, boolean>();
  return (pattern) => {
    if (!answers.has(pattern)) answers.set(pattern, pattern.test(text));
    return answers.get(pattern) === true;
  };
}

const PAPERWORK =
  /\b(?:refund|replacement|exchange|warranty) (?:request|policy|options?|status|eligibility|team|claim|form|decision)s?\b/gi;
export const NEWS =
  /\b(?:update[ds]?|answer|reply|response|decision|e-?mail|message|link|instructions|to you|in touch|details|confirmation|what|whether|if)\b/i;
const HAS_TIME = /\b(?:will|should|expect|arrives?|ships?|ends?|expires?|due|scheduled|shipped|delivered|sent)\b|'ll/i;

/** Outcomes and times that a reply commits to, and that the request and the evidence do not give. */
export function unsupportedPromises(answer: Passage, known: Passage): Span[] {
  const [isFact, isMentioned] = [tester(factsIn(known)), tester(known.text)];
  const isPastFact = tester(
    factsIn(known)
      .split(/\n| and /)
      .filter((clause) => !TO_COME.test(clause))
      .join('\n'),
  );
  const stems = new Set(
    factsIn(known)
      .toLowerCase()
      .match(/\b[a-z]{4}/g),
  );
  const grantsAny = GRANTS.some(({ given }) => isFact(given));
  // "She asks for a refund. Verified: eligible." grants what was asked for.
  const isGranted = ({ given }: Topic): boolean =>
    isFact(given) || (!grantsAny && isFact(APPROVAL.given) && isMentioned(given));

  const isSupported = (claim: Match): boolean => {
    const { before, after } = clauseAround(answer, claim);
    // "We will send an update on your refund" promises only the update.
    const clause = `${before}${claim.text}${after.split(NEWS)[0]}`
      .replace(PAPERWORK, '')
      .replace(/\brequest for an? \w+/i, '');
    const promised = GRANTS.filter(({ said }) => said.test(clause));
    const { deed, field, outcome = deed ?? field ?? claim.text } = claim.groups;
    const event = EVENTS.find(({ said }) => said.test(outcome));
    // What the facts only foresee has not happened.
    if (event && DONE.test(claim.text) && isFact(event.given) && !isPastFact(event.given)) return false;
    if (promised.length > 0) return promised.every(isGranted);
    // A parcel that is due has not come.
    if (/^(?:was|were|has|have)\b.*\bdelivered$/i.test(claim.text)) return isFact(DELIVERED);
    const isNews =
      /^(?:sent|updated)/i.test(outcome) && (NEWS.test(before + after) || /\b(?:team|colleagues?)\b/i.test(after));
    if (deed && !event) return COURTESIES.test(deed) || stems.has(deed.slice(0, 4).toLowerCase());
    return !event || isNews || isFact(event.given) || (event === APPROVAL && grantsAny);
  };
  const words = new Set(known.tokens.map(({ word }) => word));
  const isPromisedTime = (time: Match): boolean =>
    HAS_TIME.test(textBefore(answer, time, 80)) &&
    !/\b(?:look|check|review|investigat|help)\w*\b[^,]*$/i.test(textBefore(answer, time, 50)) &&
    !words.has(time.text.toLowerCase().split(' ').at(-1) ?? '');

  return [
    ...[...findAll(answer, ASSERTION), ...findAll(answer, OFFER)].filter((claim) => !isSupported(claim)),
    ...findAll(answer, REFUSAL).filter(() => !isMentioned(REFUSED)),
    ...findAll(answer, PENDING).filter(() => isFact(APPROVAL.given) && !isMentioned(UNDECIDED)),
    ...findAll(answer, GRATIS).filter(() => !isFact(UNCHARGED) && !isMentioned(NO_FEE)),
    ...findAll(answer, SIGHTING).filter(() => !isFact(RECORD)),
    ...findAll(answer, TIME).filter(isPromisedTime),
  ].filter((claim) => !isOpen(answer, claim));
}
