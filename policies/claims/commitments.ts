// A reply can promise or invent in more ways than can be listed, so these list what it may say without a record.
import { findAll, type Match, type Passage, readPassage, textAfter, tokensIn } from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { rootsOf } from './findings.ts';
import { factsIn, isOpen, NEWS } from './promises.ts';

const COMMITMENT = regex(
  'gi',
)`\b(?:I|we)(?:'ll| will)(?: (?:\w+ly|also|then|now|still|just|be happy to|be glad to))* (?<verb>[a-z]+)`;
/** Handling the case, which commits to no outcome. */
const HANDLING = regex(
  'i',
)`^${anyOf(`be, look, check, review, investigate, find, see, try, do, need, help, assist, work, take, keep, let, tell,
  ask, contact, reach, call, write, reply, respond, email, follow, update, confirm, verify, explain, advise, decide, assess, pass, forward,
  escalate, chase, track, trace, locate, pull, open, start, go, come, have, make, know, walk, guide, share, pick, sort, miss, never, not`)}$`;
const GIVING = /^(?:get|send|give|put|throw)$/i;

const OWNED =
  /\b[Yy]our (?<thing>[a-z-]{2,20}(?: [a-z-]{2,20}){0,2}?) (?:is|are|was|were|has been|have been) (?:now )?[a-z]+ed\b/g;
/** Names for a customer's affairs, whatever the business. */
const AFFAIR = regex()`\b${anyOf(`order, parcel, package, item, purchase, shipment, delivery, account, booking, reservation, request, case,
  ticket, message, details, information, data, payment, bill, plan, subscription, patience, understanding, feedback, identity`)}s?\b`;

function sharesWordWith(text: string): (words: string) => boolean {
  const roots = new Set(rootsOf(readPassage(text).tokens));
  return (words) => rootsOf(readPassage(words).tokens).some((root) => roots.has(root));
}

const WISH = regex(
  'gi',
)`\brequest(?:ed)? (?:for |to )?(?:an? |the )?(?<thing>[a-z -]{3,40}?),? (?:is|has|was|which|but)\b[\w ]{0,16}?
  (?:(?:not|n't)(?: \w+){0,2} (?:confirmed|approved|guaranteed|decided)|pending|unconfirmed|under review)`;
const AS_WISH =
  /\b(?:request|ask|prefer|wish|hop|like|want|pending|review|await|subject|unconfirmed|yet|still|not|no|cannot|unable|if|whether)|n't|\?/i;
const MOST_WISHES = 5;

/** A wish that is still open, which the reply names only as a fact. */
function grantedWishes(answer: Passage, known: Passage): Span[] {
  return findAll(known, WISH)
    .slice(0, MOST_WISHES)
    .flatMap(({ groups: { thing = '' } }) => {
      const roots = rootsOf(readPassage(thing).tokens);
      const naming = answer.sentences.filter(
        (sentence) => roots.length > 0 && roots.every((root) => rootsOf(tokensIn(answer, sentence)).includes(root)),
      );
      return naming.some(({ text }) => AS_WISH.test(text)) ? [] : naming;
    });
}

export function unsupportedCommitments(answer: Passage, known: Passage): Span[] {
  const [isMentioned, isFact] = [known.text, factsIn(known)].map(sharesWordWith);
  const isUnfounded = (commitment: Match): boolean => {
    const { verb = '' } = commitment.groups;
    if (!GIVING.test(verb)) return !HANDLING.test(verb) && !isMentioned(verb);
    const [object] = textAfter(answer, commitment, 50).split(/[,;.]| (?:to|and|so|as|once|when|if) /);
    const gift = /^(?: you)? an? (.+)/.exec(object)?.[1];
    // That the customer named a thing does not grant it.
    return gift !== undefined && !NEWS.test(gift) && !isFact(gift);
  };
  return [
    ...grantedWishes(answer, known),
    ...findAll(answer, COMMITMENT).filter(isUnfounded),
    ...findAll(answer, OWNED).filter(({ groups: { thing = '' } }) => !AFFAIR.test(thing) && !isMentioned(thing)),
  ].filter((claim) => !isOpen(answer, claim));
}
