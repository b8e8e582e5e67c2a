import { findAll, type Match, type Passage, sentenceAt, textAfter, textBefore } from '../../core/text/passage.ts';
import { regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';

/** Kinds of overstatement. A source supports one only by making a claim of the same kind. */
const KINDS: RegExp[] = [
  regex(
    'gi',
  )`\b(?:prov(?:es?|en|ing)|proved(?= that| to| the)|proof|conclusive(?:ly)?|definitive(?:ly)?|irrefutabl[ey]|indisputabl[ey]|undeniabl[ey]|unquestionabl[ey]|
    undoubtedly|definitely|certainly|(?:no|without(?: a| any)?|beyond(?: any| all)?) (?:doubt|question)|(?:is|are|now) (?:settled|certain)|(?:established|settled) (?:fact|science))\b`,
  /\b(?:guarantee[ds]?|never fails?|cannot fail|foolproof|(?:sure|bound|certain) to)\b/gi,
  regex(
    'gi',
  )`\b(?:always|invariably|universal(?:ly)?|every(?:one|body|where)|without exception|across the board|(?<=for )any(?:one|body)|anyone who|no matter|
    (?<=^|[\n.] ?|\b(?:for|in|to|across|on|that|so|and|(?:will|would|should) \w{2,12}|(?:help|benefit|protect|improve|suit|prevent|stop|solve|reduce|boost|remove)s?) )
    (?:all|every|(?<=for |in )any)(?: single)?[ ]
    (?!(?:of|the|this|that|these|three|two|four|\d+|in|other|sources?|stud(?:y|ies)|findings?|figures?|data|results?|claims?|evidence|day|week|month|year|night|morning|evening|hour|one|second|rights|from|were|are|but|told|citations?|numbers?|cited)\b)[a-z]{2,20}\b(?! (?:were|was|came)\b))`,
  /\b(?:cure[sd]?|eliminat(?:es?|ed)|eradicat(?:es?|ed)|(?:completely|totally|perfectly|entirely) (?:safe|prevents?|effective)|risk-free|zero risk)\b/gi,
  /\b(?:no|without) (?:\w{1,12} )?(?:side[ -]effects|adverse \w{1,10}|downsides?|drawbacks?)\b/gi,
  /\b(?:peer[ -]reviewed|(?:scientific|expert) consensus|meta-analys[ie]s)\b/gi,
];

const CLAUSE_BREAK =
  /[;:—]|, (?!or\b|[^,.;]{1,30}(?:,| or ))|\b(?:but|so|yet|because|and(?= (?:it|this|they|the|is|are|will)\b))\b/i;
const DOUBTED =
  /\b(?:not|no|never|neither|nor|none|nothing|cannot|without|whether|if|may|might|unclear|unknown|uncertain|rather than|far from|short of|too \w+ to|before|needed to|lacks?|hardly|unlikely|than|premature|wrong|mistake|overstat\w+|insufficient|cautio\w+)\b|n't/i;
const DOUBTED_AFTER =
  /\b(?:is|are|remains?|was|has|would be)(?: still| yet)?(?: (?:un(?:known|clear|certain|proven|tested|supported)|not|lacking|missing|premature|an open)\b|n't)|^ of concept|^\W*cannot\b/i;

function isAsserted(passage: Passage, claim: Match): boolean {
  // Whether a comma ends a clause depends on what follows it, so the text is split as a whole.
  const clauses = `${textBefore(passage, claim, 140)}\n${textAfter(passage, claim, 80)}`.split(CLAUSE_BREAK);
  const [before, after] = (clauses.find((clause) => clause.includes('\n')) ?? '\n').split('\n');
  const lead = before.replace(
    /\b(?:no|without) (?:doubt|question)|\bnot only|\b(?!rather)(?:more|less|\w+er) than/gi,
    '',
  );
  return !DOUBTED.test(lead) && !DOUBTED_AFTER.test(after) && !sentenceAt(passage, claim.start).text.endsWith('?');
}

/** An instruction such as "cite every claim" is not a finding. */
function isFinding(known: Passage, claim: Match): boolean {
  const { text } = sentenceAt(known, claim.start);
  return (
    isAsserted(known, claim) &&
    !/^(?:please )?(?:summari[sz]e|write|use|using|cite|label|brief|give|tell|explain|make|say|state|keep|always|avoid|draft|flag|show)\b/i.test(
      text,
    )
  );
}

export function unsupportedUniversals(answer: Passage, known: Passage): Span[] {
  return KINDS.flatMap((kind) => {
    const claims = findAll(answer, kind).filter((claim) => isAsserted(answer, claim));
    if (claims.length === 0) return [];
    const stem = ({ text }: Match): string =>
      text
        .toLowerCase()
        .replace(/^(?:no|without) .*(?:side|adverse|drawback).*/, 'no harm')
        .replace(/^(?:all|every|any) /, 'all ')
        .replace(/(?:ed|es|e|s|en)$/, '');
    const given = new Set(
      findAll(known, kind)
        .filter((claim) => isFinding(known, claim))
        .map(stem),
    );
    return claims.filter((claim) => !given.has(stem(claim)));
  });
}
