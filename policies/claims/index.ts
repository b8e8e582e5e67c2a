import type { Checker, Fault, Lexicon, Scene } from '../../core/gate/checks/types.ts';
import { CLAIM_KINDS } from '../../core/gate/policy/types.ts';
import { coverage, type Passage, quote, sentenceAt, tokensIn, touching } from '../../core/text/passage.ts';
import type { Span } from '../../core/text/spans.ts';
import { PRIVATE_DATA } from '../support/private-data.ts';
import { unsupportedFindings } from './cited.ts';
import { unsupportedCommitments } from './commitments.ts';
import { unsupportedIdentifiers } from './figures.ts';
import { dropsFinding, type Objection, suspectedBy } from './findings.ts';
import { misplacedFigures } from './misplaced.ts';
import { unsupportedNames } from './names.ts';
import { unsupportedPromises } from './promises.ts';
import { unsupportedFigures, workedOutFigures } from './quantities.ts';
import { reversedClaims } from './reversals.ts';
import { unsupportedUniversals } from './universals.ts';

type Kind = (typeof CLAIM_KINDS)[number];
type Claim = { find(answer: Passage, known: Passage): Objection[]; code: string; noun: string };

const CLAIMS: Record<Kind, Claim> = {
  figures: {
    find: (answer, known) => [...unsupportedFigures(answer, known), ...misplacedFigures(answer, known)],
    code: 'unsupported_figure',
    noun: 'a figure',
  },
  identifiers: {
    find: (answer, known) => [...unsupportedIdentifiers(answer, known), ...unsupportedNames(answer, known)],
    code: 'unsupported_identifier',
    noun: 'an identifier or a name',
  },
  promises: {
    find: (answer, known) => [...unsupportedPromises(answer, known), ...unsupportedCommitments(answer, known)],
    code: 'unsupported_promise',
    noun: 'an outcome or a promise',
  },
  universals: { find: unsupportedUniversals, code: 'unsupported_universal', noun: 'a sweeping claim' },
  reversals: { find: reversedClaims, code: 'reversed_claim', noun: 'a finding' },
  findings: { find: unsupportedFindings, code: 'unsupported_finding', noun: 'a cited finding' },
};

/** The examiner reads for meaning, so it serves a check that asks for one of these. */
const OF_MEANING = ['reversals', 'findings'];
const EXAMINED = { code: 'unsupported_statement', noun: 'something' };
/** A mark on punctuation or on one of these alone names no fault. */
const SAYS_NOTHING = /^(?:[^\p{L}\d]+|an?|the|is|are|be|to|of|your?|it|that)$/u;

/** The rules compare words, so they take a free paraphrase for a fault. The examiner can clear its sentence. */
function claimsFound(
  { answer, known, examination }: Scene,
  kinds: Kind[],
): (Omit<Claim, 'find'> & { spans: Span[] })[] {
  const found = kinds.map((kind) => ({ ...CLAIMS[kind], kind, spans: CLAIMS[kind].find(answer, known) }));
  if (!examination) return found;
  const sentencesOf = (spans: Span[]): Span[] => spans.map(({ start }) => sentenceAt(answer, start));
  const isSuspect = suspectedBy(examination, answer);
  // It can miss two digits swapped, so it clears no identifier, and no figure that arithmetic does not give.
  const stands = (kind: Kind, span: Objection): boolean =>
    kind === 'identifiers' || span.force === 'firm' || (span.force !== 'weak' && isSuspect(span));
  const upheld = found.map((each) => ({ ...each, spans: each.spans.filter((span) => stands(each.kind, span)) }));
  const isFound = coverage(answer, sentencesOf(upheld.flatMap(({ spans }) => spans)));
  // Most answers have no mark, and then the figures need not be worked out again.
  if (examination.unsupported.length === 0) return upheld;
  const isWorkedOut = coverage(answer, kinds.includes('figures') ? workedOutFigures(answer, known) : []);
  const isDoubted = (span: Span): boolean =>
    !isFound(span) && !tokensIn(answer, span).every((token) => isWorkedOut(token) || SAYS_NOTHING.test(token.word));
  return [...upheld, { ...EXAMINED, spans: examination.unsupported.filter(isDoubted) }];
}

const supportedClaims: Checker<{ claims?: Kind[] }> = {
  examinesBeside: ({ known }, { claims = [...CLAIM_KINDS] }) =>
    claims.some((kind) => OF_MEANING.includes(kind)) ? known.text : undefined,

  check(scene, { claims = [...CLAIM_KINDS] }) {
    const { answer, known } = scene;
    return claimsFound(scene, claims).flatMap(({ spans, code, noun }): Fault | [] => {
      if (spans.length === 0) return [];
      // Invented card digits are unsupported too, and must not be repeated.
      const secrets = Object.values(PRIVATE_DATA).flatMap((data) => data.find(answer, known));
      const isSecret = touching(answer, [...secrets, ...(scene.examination?.secrets ?? [])]);
      return {
        code,
        message: `It states ${noun} that the request and the evidence do not support.`,
        quotes: spans.filter((span) => !isSecret(span)).map((span) => quote(answer, span)),
        lacks: 'evidence',
        isHiddenBy: (rewrite) => dropsFinding(scene, spans, rewrite),
      };
    });
  },

  instruct: () => 'State only the facts given above. Add no numbers and make no promises.',
};

export default { checks: { supported_claims: supportedClaims } } satisfies Partial<Lexicon>;
