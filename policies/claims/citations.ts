import { isFunctionWord } from '../../core/text/function-words.ts';
import { MONTH, VERBS } from '../../core/text/grammar.ts';
import {
  coverage,
  findAll,
  type Match,
  memoize,
  type Passage,
  textAfter,
  textBefore,
} from '../../core/text/passage.ts';
import { anyOf, regex, wordSet } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';

/** `key` is the same however a source is written: "Source 2", "[2]". */
export type Citation = Span & { key: string; label: string; form: 'label' | 'author' | 'link' | 'name' | 'vague' };

const LABEL_NOUN = anyOf(
  '[Ss]ource, SOURCE, [Dd]oc(?:ument)?, [Rr]ef(?:erence)?, Study, Report, Paper, Article, Note, Excerpt, Passage, Memo, Exhibit',
);
const ID = "(?:[A-Z]\\d{0,2}|\\d{1,3})\\b(?![%']|[.,]\\d)";
const LABELS = regex(
  'gm',
)`\b${LABEL_NOUN}s (?<many>${ID}(?:(?:, ?|,? and |,? or | ?[&/-] ?)${ID}){0,12})|\b${LABEL_NOUN}[ -]#?(?<one>${ID})(?<more>(?: (?:and|&|or) [B-H]\b)?)|
  \[\^?(?<bracket>${ID}(?:(?:[,;] ?| ?- ?)${ID}){0,12})\]|^(?<lead>[A-Z]\d{1,2})(?=:)`;
const SURNAME = "\\p{Lu}[\\p{L}'-]{1,30}";
const AUTHOR = regex(
  'gu',
)`(?<![\p{L}-])(?<name>${SURNAME})(?:(?:, ${SURNAME}){0,3},? (?:and|&) ${SURNAME}| et al\.?| and colleagues)?(?:'s)?
  (?: \((?<year>(?:19|20)\d\d)[a-z]?[),]|,? (?<inner>(?:19|20)\d\d)[a-z]?(?=[)\];:]|, p))|(?<![\p{L}-])(?<group>${SURNAME}) et al\b`;
const LINK = regex('gi')`\bhttps?:\/\/[^\s)\]>"]{1,300}|\bdoi:? ?10\.[^\s)\]]{1,100}|\barxiv:? ?\d{4}\.\d{4,5}|
  (?<![\w@.-])(?:[a-z\d-]{1,40}\.){1,4}(?:com|org|net|edu|gov|io|int|info|co\.uk|ac\.uk)\b(?:\/[^\s)\]>"]{0,200})?`;
const NAME = "\\p{Lu}[\\p{L}&'-]{1,30}(?: (?:of |for |the )?\\p{Lu}[\\p{L}&'-]{1,30}){0,4}";
const WORK =
  anyOf(`stud(?:y|ies), reports?, surveys?, papers?, articles?, reviews?, (?:meta-)?analys[ie]s, research(?:ers)?, scientists, economists, experts,
  polls?, polling, blog, guidelines?, guidance, figures, statistics, data, editorial, piece, podcast, white ?paper, press release`);
const REPORTS = anyOf(
  'reports, reported, says, found, finds, confirms?, confirmed, agrees?, estimates, concludes, concluded, notes, recommends, claims, argues, writes, backs, supports, warns, endorses, shows, suggests, states',
);
const FAMOUS = anyOf(
  '[Ww]ikipedia, Britannica, Reddit, Quora, Reuters, Bloomberg, Forbes, BBC, CNN, WebMD, Lancet, PubMed, Cochrane, Gartner, McKinsey, Statista, New York Times, Mayo Clinic',
);
const FAMOUS_NAME = regex()`^${FAMOUS}`;
const NAMED = regex('gu')`
  \b(?:[Aa]ccording to|[Pp]er|(?:published|reported|cited|featured) (?:in|by)|[Ss]ee(?: also)?|[Ss]ource:|(?:${WORK}|findings|results|work) (?:by|from|at)) (?:the |an? )?(?:\d{4} )?(?<after>${NAME})|
  \b(?:Professor|Prof\.?|Dr\.?) (?<person>${NAME})|\bthe (?<body>\p{Lu}{3,6}) \p{Ll}{2,12}(?:s|ed)\b(?<!\b(?:results|figures|findings|numbers|rules))|(?<![\p{L}-])(?<owner>\p{Lu}\p{Ll}{2,20})'s (?:[\w-]{1,15} ){0,2}${WORK}\b|
  \b(?:consistent with|in line with|echo(?:es|ed by|ing)|(?:supported|confirmed|backed|corroborated|endorsed) by) (?:the |an? )?(?<ally>${NAME})|
  (?<![\p{L}-])(?<before>${NAME})(?: \d{4})? (?:(?:also|has|have|likewise|recently|similarly) )?(?:${WORK}|${REPORTS})\b|\[(?<bracket>\p{Lu}[^\]\n]{1,60})\](?!\()|
  (?<=[\w%] )\((?<aside>${NAME})\)(?=[.;])|
  \b(?<famous>${FAMOUS})\b`;
const VAGUE = regex(
  'gi',
)`\b(?:(?:(?:unnamed|many|most|leading|independent|industry|outside) )?(?:experts|scientists|analysts|doctors|economists)|
  (?:other|several|numerous|many|outside|external|independent|previous|earlier|prior|another|a separate) (?:\w{1,12} )?(?:stud(?:y|ies)|research(?:ers)?|reports?|sources|surveys?)|
  an? (?:\w{1,12} )?(?:blog|forum|news|newspaper|magazine)(?: post| article| story)?)
  (?: also| widely| generally| have| has| all){0,2} (?:says?|agrees?|confirm(?:s|ed)?|shows?|shown|found|finds?|believe|suggests?|reports?|recommend|claims?|backs?|endorse|support|warn|concur|think|argue|consider|note|estimate|predict)\b|
  \b(?:unnamed|leading|anonymous) (?:experts|sources|scientists)\b|\baccording to (?:\w{1,12} )?(?:experts|scientists|analysts)\b`;

/** A sentence may open with any of these, so their capital says nothing. */
const NOT_A_NAME =
  wordSet(`source sources one two three both neither no not none never more further other another several many most few such same later earlier previous prior
  future new recent additional larger longer small large limited preliminary early available existing current independent only overall long-term
  study studies trial survey research researchers report review paper authors participants respondents users people patients students teachers workers
  staff customers employees residents parents evidence data results findings analysis pilot observational self-reported follow-up first second third what
  summary uncertainty limitation limitations note caveat takeaway conclusion key main redacted sic nobody better missing cost sales usage
  uncertain unknown unclear unverified inference speculative table figure result finding`);
const DATE_WORD = regex('i')`^(?:${MONTH}|spring|summer|autumn|fall|winter|since|q\d)$`;

const isOrdinary = (word: string): boolean =>
  NOT_A_NAME.has(word) || isFunctionWord(word) || VERBS.has(word) || DATE_WORD.test(word);

function idsIn(text: string): string[] {
  return [...text.matchAll(/(\d+) ?- ?(\d+)|[A-Z]\d*\b|\d+/g)].flatMap(([id, from, to]) =>
    from
      ? Array.from({ length: Math.min(Math.max(Number(to) - Number(from), 0), 12) + 1 }, (_, step) =>
          String(Number(from) + step),
        )
      : id,
  );
}

export const labelKey = (id: string): string => id.toLowerCase().replace(/^s(?=\d)/, '');

function labelled(match: Match): Citation[] {
  const { many, one, more = '', bracket, lead } = match.groups;
  const noun = /^[A-Za-z]{3,}?(?=s? |-)/.exec(match.text)?.[0];
  return idsIn(many ?? bracket ?? lead ?? `${one}${more}`).map((id) => ({
    ...match,
    key: labelKey(id),
    label: noun ? `${noun} ${id}` : `[${id}]`,
    form: 'label',
  }));
}

function authored(match: Match): Citation[] {
  const { name, group, year = match.groups.inner } = match.groups;
  const surname = (name ?? group ?? '').toLowerCase().replace(/'s$/, '');
  if (isOrdinary(surname)) return [];
  return [
    {
      ...match,
      key: `${surname} ${year ?? ''}`.trim(),
      label: `${name ?? group}${year ? ` (${year})` : ''}`,
      form: 'author',
    },
  ];
}

function linked(match: Match): Citation {
  const label = match.text.replace(/[.,;:]+$/, '');
  return { ...match, key: label.toLowerCase().replace(/^(?:https?:\/\/)?(?:www\.)?|\/$/g, ''), label, form: 'link' };
}

const REPORTING = regex()`\b${REPORTS}\b|\b(?:show|suggest|say|agree|said|saw|seen|observe|reach|replicat|document|corroborat)`;

/** "Harvard researchers found" names a source. "Controlled studies are needed" only starts with a capital. */
function opensPlainly(passage: Passage, match: Match): boolean {
  const { before = '' } = match.groups;
  if (!/^\p{Lu}[\p{Ll}-]+$/u.test(before) || /[\p{L},] $/u.test(textBefore(passage, match, 3))) return false;
  const rest = `${match.text}${textAfter(passage, match, 40)}`;
  return /(?:ed|al|ive|ous|ing|ic|ent|ary|tion|ance|ity)$|-/.test(before) || !REPORTING.test(rest);
}

function named(passage: Passage, match: Match): Citation[] {
  const words = (Object.values(match.groups).find(Boolean) ?? '').split(' ');
  const first = words.findIndex((word) => word === 'WHO' || !isOrdinary(word.toLowerCase()));
  const label = words.slice(first).join(' ').replace(/'s$/, '');
  if (first < 0 || (opensPlainly(passage, match) && !FAMOUS_NAME.test(label))) return [];
  return [{ ...match, key: label.toLowerCase(), label, form: 'name' }];
}

export const citationsIn = memoize((passage: Passage): Citation[] => {
  const links = findAll(passage, LINK).map(linked);
  const exact = [
    ...links,
    ...findAll(passage, LABELS).flatMap(labelled),
    ...findAll(passage, AUTHOR).flatMap(authored),
  ];
  const isExact = coverage(passage, exact);
  const overlaps = ({ start, end, label }: Citation): boolean =>
    isExact({ start: start + passage.text.slice(start, end).indexOf(label), end });
  const vague = findAll(passage, VAGUE).map(
    (match): Citation => ({ ...match, key: match.text.toLowerCase(), label: match.text, form: 'vague' }),
  );
  return [
    ...exact,
    ...findAll(passage, NAMED)
      .flatMap((match) => named(passage, match))
      .filter((citation) => !overlaps(citation)),
    ...vague,
  ];
});
