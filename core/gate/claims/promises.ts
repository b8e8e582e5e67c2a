import {
  findAll,
  type Match,
  memoize,
  type Passage,
  type Span,
  sentenceAt,
  textAfter,
  textBefore,
} from '../text/passage.ts';
import { anyOf, regex } from '../text/words.ts';

/** What a reply may grant, by the words for it. */
const GRANTS: Record<string, RegExp> = {
  refund:
    /\b(?:refund\w*|money back|reimburs\w+|credited|revers(?:ed?|al)|(?:money|funds|amount)\b[\w ]{0,20}\b(?:returned|back))\b/i,
  replacement: /\b(?:replac\w+|exchang\w+|new (?:one|unit)|re-?sen[dt]|reship\w*)\b/i,
  goodwill:
    /\b(?:vouchers?|coupons?|discount\w*|(?:store|account|goodwill|a|service) credit(?! card)|gift card|compensat\w+|free (?:month|shipping|delivery|upgrade|gift|repair)|promo code)\b/i,
  waiver: /\bwaive[drs]?\b/i,
  warranty: /\b(?:warranty|covered)\b/i,
};

/** What a reply may say has happened, or will. Each is [how a reply says it, how the facts may say it]. */
const EVENTS: [RegExp, RegExp][] = [
  [
    /^(?:ship|dispatch|despatch|posted|on (?:its|the|their) way|in transit|out for delivery|left)/i,
    /\b(?:ship|dispatch|despatch|sent|posted|transit|on (?:its|the) way|out for delivery|tracking|courier|carrier|left)/i,
  ],
  [/^(?:deliver|arriv|reach you|with you)/i, /\b(?:deliver|arriv|eta\b|due\b|expected)/i],
  [/^(?:cancel|closed|terminated)/i, /\b(?:cancel|closed|terminated|end(?:s|ed)\b)/i],
  [
    /^(?:approv|eligible|entitled|qualif|authori[sz]ed|accepted)/i,
    /\b(?:approv|eligible|entitled|qualif|authori[sz]ed|accepted|granted)/i,
  ],
  [/^(?:paid|settled)/i, /\b(?:paid|settled|payment)/i],
  [/^(?:unlock|restor|reactivat|reinstat|reset)/i, /\b(?:unlock|restor|reactivat|reinstat|reset)/i],
  [
    /^(?:upgrad|downgrad|extend|renew|rebook|resched|updated|changed|removed|deleted|corrected)/i,
    /\b(?:upgrad|downgrad|extend|renew|rebook|resched|updat|chang|remov|delet|correct|moved|new\b)/i,
  ],
  [/^(?:fixed|resolved|repaired)/i, /\b(?:fix|resolv|repair)/i],
  [/^(?:verified|located|found)/i, /\b(?:verified|located|found|confirmed|order #?\w*\d)/i],
];

const OUTCOME =
  anyOf(`refund(?:ed)?, reimbursed?, credit(?:ed)?, reversed?, replaced?, exchanged?, waived?, issued?, process(?:ed|ing)?, approved?, authori[sz]ed, accepted, granted,
  initiated, arranged?, applied, apply, added, sent, send(?:ing)?, resen[dt], give, given, offer(?:ing)?, receive, get(?:ting)?, see, returned, back, confirmed, covered, under warranty,
  ship(?:ped|ping)?, dispatch(?:ed)?, despatched, posted, on (?:its|the|their) way, in transit, out for delivery, left (?:our|the), deliver(?:ed)?, arriv(?:e|ing), reach you, with you (?=by|on|in|tom),
  cancel(?:l?ed)?, closed, terminated, eligible, entitled, paid, settled, unlock(?:ed)?, restored?, reactivated?, reinstated?, reset, upgraded?, downgraded, extended, renewed,
  rebooked, rescheduled, updated, changed, removed, deleted, corrected, fixed, resolved, repaired, verified, located, found, issuing, refunding, appear, yours, due, owed`);
const ASSERTION = regex('gi')`
  (?:\b(?:has|have|is|are|was|were|am|will|shall|should|can(?= offer| give))|'(?:ve|ll|re|m|s)|\b(?:I|we)(?= (?:just |already )?(?:\w+ed|sent)\b))
  (?: (?:been|be|being|now|already|just|also|all|\w{2,12}ly|going to|happy to|gone ahead and|go ahead and|still|soon)){0,4} (?<outcome>${OUTCOME})\b|
  \b(?<plain>qualif(?:y|ies)|guarantee[ds]?|promise|ships|shipped|arrives|(?<=refund |replacement |return )(?:approved|issued|processed)|(?<=\b(?:can|should|please) )expect|here(?:'s| is)(?= an? | your ))\b`;
const REFUSAL =
  /\b(?:(?:not|n't) (?:eligible|qualify|covered|refundable)|ineligible|(?:been|was|is) (?:denied|declined|rejected))\b/gi;
const REFUSED =
  /\b(?:(?:not|n't) (?:eligible|qualify|covered|refundable|approved)|ineligible|non-?refundable|denied|declined|rejected|expired|outside|final sale|no refund)/i;

const CLAUSE_BREAK =
  /[;:—]|,(?! (?:and |or )?\w+(?:,| or | and ))| - |\b(?:but|so|because|however|and(?= (?:I|we|you|your|it|the|a)\b))\b/i;
const OPEN =
  /\b(?:if|whether|once|until|unless|when|before|after|as soon as|may|might|could|would|hope|sorry|apolog\w+|understand|you (?:say|said|mention\w*|believe|asked)|to (?:check|see|confirm)|where|what|why|how|which|not|never|no|nothing|unable|cannot|any)\b|n't/i;
const ON_MERIT =
  /\b(?:if|provided|should|assuming|where|once|when)\b[^,]{0,60}\b(?:eligib|qualif|approved|covered|error|mistake|turns? out|faulty|defect|lost|valid|applicable|applies|duplicate|incorrect|confirms|so\b|it is\b|it does\b)/i;
const UNSETTLED =
  /\b(?:unknown|unavailable|unverified|unconfirmed|unclear|pending|awaiting|review|whether|if|wants?|wanted|would like|ask\w*|request(?:s|ing|ed)?(?! (?:\w+ )?(?:approved|granted|accepted))|demand\w*|claims?|says|thinks|believes|hop\w+|complain\w*|about|eligibility|status(?!:)|not|no|never|cannot|without|avoid|denied|declined|rejected|ineligible)\b|n't/i;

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

/** The clauses of the request and the evidence that state something as so. */
const factsIn = memoize((known): string =>
  known.sentences
    .flatMap(({ text }) =>
      text.split(/[;,(]|\b(?:but|and(?= \w+ (?:is|was|has|are)\b))\b|(?<=verified|facts|confirmed):/i),
    )
    .map((clause) =>
      /:/.test(clause) &&
      !UNSETTLED.test(clause.replace(/^.*?:/, '')) &&
      !/\b(?:not|never|unknown|unverified)\b|n't/i.test(clause)
        ? clause.replace(/\b(?:status|eligibility|request)\b/gi, '')
        : clause,
    )
    .filter((clause) => !UNSETTLED.test(clause) && !/: (?:false|null)\b/.test(clause))
    .join('\n'),
);

function isOpen(answer: Passage, claim: Span): boolean {
  const { text } = sentenceAt(answer, claim.start);
  return text.endsWith('?') || OPEN.test(clauseAround(answer, claim).before) || ON_MERIT.test(text);
}

/** Answers each question about the facts once, so that time does not grow with claims times facts. */
function tester(text: string): (pattern: RegExp) => boolean {
  const answers = new Map<RegExp, boolean>();
  return (pattern) => answers.get(pattern) ?? (answers.set(pattern, pattern.test(text)).get(pattern) as boolean);
}

const APPROVAL = EVENTS[3][1];

/** Outcomes and times that a reply commits to, and that the request and the evidence do not give. */
export function unsupportedPromises(answer: Passage, known: Passage): Span[] {
  const [isFact, isMentioned] = [tester(factsIn(known)), tester(known.text)];
  const grants = Object.values(GRANTS);
  // "She asks for a refund. Verified: eligible." grants what was asked for.
  const isGranted = (grant: RegExp): boolean =>
    isFact(grant) || (isFact(APPROVAL) && isMentioned(grant) && !grants.some(isFact));

  const isSupported = (claim: Match): boolean => {
    const { before, after } = clauseAround(answer, claim);
    const outcome = claim.groups.outcome ?? claim.text;
    const clause = `${before}${claim.text}${after}`.replace(
      /\b(?:refund|replacement|exchange|warranty) (?:request|policy|options?|status|eligibility|team|claim|form|decision)s?\b/gi,
      '',
    );
    const isAboutNews =
      /\b(?:update|answer|reply|response|decision|e-?mail|link|instructions|back to you|in touch|details)\b/i.test(
        claim.text + after,
      );
    const promised = isAboutNews ? [] : grants.filter((grant) => grant.test(clause));
    if (promised.length > 0) return promised.every(isGranted);
    const event = EVENTS.find(([said]) => said.test(outcome));
    return (
      !event ||
      (isAboutNews && !/^(?:cancel|approv|eligible)/i.test(outcome)) ||
      isFact(event[1]) ||
      (event[1] === APPROVAL && grants.some(isFact))
    );
  };
  const words = new Set(known.tokens.map(({ word }) => word));
  const isPromisedTime = (time: Match): boolean =>
    /\b(?:will|should|expect|arrives?|ships?|due|scheduled|shipped|delivered|sent)\b|'ll/i.test(
      textBefore(answer, time, 80),
    ) &&
    !/\b(?:look|check|review|investigat|help)\w*\b[^,]*$/i.test(textBefore(answer, time, 50)) &&
    !words.has(time.text.toLowerCase().split(' ').at(-1) ?? '');

  return [
    ...findAll(answer, ASSERTION).filter((claim) => !isSupported(claim)),
    ...findAll(answer, REFUSAL).filter(() => !isMentioned(REFUSED)),
    ...findAll(answer, TIME).filter(isPromisedTime),
  ].filter((claim) => !isOpen(answer, claim));
}
