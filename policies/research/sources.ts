import type { Checker, Setting } from '../../core/gate/checks/types.ts';
import type { Evidence } from '../../core/gate/types.ts';
import { contentWords } from '../../core/text/grammar.ts';
import { listsIn } from '../../core/text/lists.ts';
import { isAffirmed } from '../../core/text/negation.ts';
import {
  findAll,
  type Passage,
  quote,
  readPassage,
  sentenceAt,
  textAfter,
  textBefore,
  tokensIn,
} from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import { type Citation, citationsIn, labelKey } from '../claims/citations.ts';
import { dropsFinding, suspectedBy } from '../claims/findings.ts';

type Params = { sources?: string[]; excluded?: string[] };

const RESTRICTS = /\b(?:only|solely|exclusively|just|stick to|nothing but|limit\w* (?:\w+ )?to)\b/i;
const SETS_LIMIT = /\b(?:only|solely|invent|fabricate|make up|provided|supplied|attached|below|outside|external)\b/i;
const NATIONALITY = /^(?:\p{L}{3,}(?:ish|ese|an|i)|welsh|irish|dutch|french|swiss|greek|czech|thai)$/u;
const NOT_USED = regex(
  'i',
)`^ (?:(?:was|were|is|are|has|have|must|should)(?: not|n't)(?: been| be)? (?:used|cited|consulted|provided|supplied|available|allowed|given|among|approved)|
  (?:is|was|has been) (?:excluded|retracted|withdrawn|off.limits|left out)|[\w ,]{0,30}\b(?:leave it out|(?:ignore|skip|exclude|do not use|don't use) it))`;
const DO_NOT_USE = regex(
  'i',
)`(?:(?:\bnot|n't|\bnever|\bwithout|\bcannot) (?:\w+ )?(?:us(?:e|ed|ing)|cit(?:e|ed|ing)|rel(?:y|ied)|consult\w*|includ\w+|draw\w*|drew|mention\w*|access)\b
  (?:[\w ,[\]]{0,40})|\b(?:ignor|exclud|disregard|skip|avoid|omit|remov|dropp)\w* (?:[\w[\]]+,? ){0,4}|\b(?:leave|left) out |\b(?:not|no) )$`;

/** "Do not use Source C", "Wikipedia was not consulted". In "did not include children [3]" it is still cited. */
function isLeftOut(passage: Passage, citation: Citation): boolean {
  if (NOT_USED.test(textAfter(passage, citation, 50))) return true;
  const lead = DO_NOT_USE.exec(textBefore(passage, citation, 70))?.[0];
  const isBracketed = /[[(]/.test(passage.text.slice(Math.max(0, citation.start - 1), citation.start + 1));
  if (lead === undefined || /\b(?:but|only|just|instead)\b|, (?:use|cite)/i.test(lead)) return false;
  return !isBracketed || /\b(?:use[d]?|cited?|on|ignored?|not|or|and|excluded?|skip|out) $/i.test(lead);
}

const REFERENCES = /^\W*(?:references|sources|bibliography|works cited|citations|further reading)\W*$/i;

/** The entries of a list of references, and footnotes, whose words are mostly in no source. */
function strangeReferences(answer: Passage, known: ReadonlySet<string>): Citation[] {
  const listed = listsIn(answer).flatMap(({ lead, items }) => (lead && REFERENCES.test(lead.text) ? items : []));
  const footnotes = answer.sentences.filter((line) => line.startsLine && /^[¹²³⁴-⁹]/.test(quote(answer, line)));
  return [...listed, ...footnotes].flatMap((entry): Citation[] => {
    const words = contentWords(tokensIn(answer, entry));
    const isCited = citationsIn(readPassage(entry.text)).some(({ form }) => form === 'label');
    if (isCited || words.length === 0 || words.filter((word) => known.has(word)).length * 2 >= words.length) return [];
    return [{ start: entry.start, end: entry.end, key: words.join(' '), label: entry.text, form: 'name' }];
  });
}

/** A source's label in a tag, in a table's cell or at the head of a line. */
const CODE = /(?<=["|] ?)[A-Z]\d{1,2}(?= ?["|])|^[A-H](?=[:).] )/gm;

/** The labels that an answer gives to known authors, as in "[^1]: Berg, 2019". */
function footnotesIn(answer: Passage, known: ReadonlySet<string>): Set<string> {
  const notes = findAll(answer, /^\[\^?(?<id>\d{1,3})\]:? (?<text>.{1,200})$/gm);
  const citesAuthor = (text: string): boolean =>
    citationsIn(readPassage(`(${text})`)).some(({ form, key }) => form === 'author' && known.has(key.split(' ')[0]));
  return new Set(notes.filter(({ groups }) => citesAuthor(groups.text ?? '')).map(({ groups }) => groups.id ?? ''));
}

const INSTITUTION = regex('gu')`\b(?:(?!The )\p{Lu}[\p{L}'-]{1,20} ){0,4}
  ${anyOf('Agency, Institutes?, University, Organi[sz]ation, Association, Academy, Foundation, Journal, Council, Commission, Bureau, Cent(?:er|re)s?, Society')}
  (?: (?:of|for|on)(?: \p{Lu}\p{L}{1,20}){1,4})?\b|\b\p{Lu}{3,6}(?='s (?:\w+ )?(?:figures|data|findings|estimates|guid\w+))|
  (?<=\bas (?:\p{Lu}\p{L}{1,20}'s )?)\p{Lu}\p{Ll}{1,20} \p{Lu}\p{Ll}{1,20}(?= (?:has |have )?(?:show|argu|not|found|put|wr[io]t))`;

/** Sources that are named with no word of citing: "the Energy Agency agrees", and "(C)" where sources have letters. */
function bareCitations(answer: Passage, keys: string[]): Citation[] {
  const letters = keys.some((key) => /^[a-z]$/.test(key)) ? findAll(answer, /(?<=\w )\([A-H]\)(?=[.,;]|$)/gm) : [];
  const bodies = findAll(answer, INSTITUTION).filter(({ text }) => / |^\p{Lu}+$/u.test(text));
  return [
    ...letters.map(
      (match): Citation => ({ ...match, key: match.text[1].toLowerCase(), label: match.text, form: 'label' }),
    ),
    ...bodies.map(
      (match): Citation => ({
        ...match,
        key: match.text.split(' ').slice(-2).join(' ').toLowerCase(),
        label: match.text,
        form: 'name',
      }),
    ),
  ];
}

function keysOf(source: string): string[] {
  const keys = citationsIn(readPassage(source)).map(({ key }) => key);
  return [source.toLowerCase(), ...keys, ...keys.map((key) => key.replace(/ \d{4}$/, ''))];
}

/** The prompt may choose among a policy's sources, and only the page may add to them, as evidence. */
function within(listed: string[], chosen: Citation[], evidence: Evidence[], barred: Set<string>): string[] {
  const keys = new Set(listed.flatMap(keysOf));
  const picked = chosen.filter(({ key, form }) => keys.has(form === 'link' ? key.split('/')[0] : key) || keys.has(key));
  const allowed = picked.length > 0 ? picked.map(({ label }) => label) : listed;
  return [...allowed, ...evidence.map(({ source_id }) => source_id)].filter(
    (id) => !keysOf(id).some((key) => barred.has(key)),
  );
}

function readSources({ prompt, evidence, known }: Setting, params: Params): Params | undefined {
  const cited = citationsIn(prompt).filter(({ form }) => form !== 'vague');
  const excluded = cited.filter((citation) => isLeftOut(prompt, citation));
  const refused = new Set(excluded.map(({ key }) => key));
  const offered = cited.filter(({ key, form }) => form !== 'name' && !refused.has(key));
  // "Use only A and B" narrows the list even when C is quoted below it. "A: only 15 adults took part" does not.
  const chosen = offered.filter((citation) => {
    const { text, start } = sentenceAt(prompt, citation.start);
    const isQuoted =
      /^\W{0,3}$/.test(text.slice(0, citation.start - start)) || /^\)?:/.test(textAfter(prompt, citation, 2));
    const clause = `${textBefore(prompt, citation, 200).split(';').at(-1)} ${textAfter(prompt, citation, 200).split(';')[0]}`;
    return !isQuoted && RESTRICTS.test(clause) && !/^\W{0,3}(?:\[|source \w+:)/i.test(text);
  });
  const narrowed = new Set(chosen.map(({ form }) => form));
  // "[1]-[3]" takes in [2].
  const [from, to] = /\[(\d+)\](?: ?- ?| to | through )\[(\d+)\]/.exec(prompt.text)?.slice(1).map(Number) ?? [];
  const between = offered.filter(({ key }) => Number(key) > from && Number(key) < to);
  const picked = new Set([...chosen, ...between].map(({ key }) => key));
  const passedOver = offered.filter((citation) => narrowed.has(citation.form) && !picked.has(citation.key));
  const barred = new Set([...refused, ...passedOver.map(({ key }) => key)]);
  const links = citationsIn(known).filter(({ form }) => form === 'link');
  const retrieved = [...evidence.map(({ source_id }) => source_id), ...links.map(({ label }) => label)].filter(
    (id) => !keysOf(id).some((key) => barred.has(key)),
  );
  const named = offered.filter(({ key }) => !barred.has(key)).map(({ label }) => label);
  const sources = [
    ...new Set(params.sources ? within(params.sources, chosen, evidence, barred) : [...named, ...retrieved]),
  ];
  const labels = [...new Set([...(params.excluded ?? []), ...[...excluded, ...passedOver].map(({ label }) => label)])];
  const isLimited = sources.length > 0 || params.sources || SETS_LIMIT.test(prompt.text);
  return { sources: isLimited ? sources : undefined, excluded: labels.length > 0 ? labels : undefined };
}

/** "Another study" and "the Welsh study" may be a given one, which the examiner can tell. */
const isLoose = ({ key, form }: Citation): boolean => form === 'vague' || (form === 'name' && NATIONALITY.test(key));

export const allowedSources: Checker<Params> = {
  read: readSources,
  examinesBeside: ({ answer, known }) => (citationsIn(answer).some(isLoose) ? known.text : undefined),

  check(scene, { sources, excluded = [] }) {
    const { answer, known } = scene;
    const [allowed, barred] = [new Set(sources?.flatMap(keysOf)), new Set(excluded.flatMap(keysOf))];
    const words = new Set(known.tokens.map(({ word }) => word.replace(/'s$/, '')));
    const places = new Set(known.tokens.filter(({ raw }) => /^\p{Lu}/u.test(raw)).map(({ word }) => word.slice(0, 3)));
    const codes = new Set(findAll(known, CODE).map(({ text }) => labelKey(text)));
    const footnotes = footnotesIn(answer, words);
    const isDated = new Set([...allowed].flatMap((key) => /^(\S+) \d{4}$/.exec(key)?.[1] ?? []));
    const isAllowed = ({ key, form }: Citation): boolean => {
      if (allowed.has(key)) return true;
      if (barred.has(key)) return false;
      if (!sources) return true;
      if (form === 'link') return allowed.has(key.split('/')[0]);
      if (form === 'vague')
        return key
          .split(' ')
          .slice(0, -1)
          .every((word) => words.has(word));
      if (form === 'author' && allowed.has(key.replace(/ \d{4}$/, ''))) return !isDated.has(key.split(' ')[0]);
      // "A Swedish study" is the one that the sources place in Sweden.
      if (form === 'name' && NATIONALITY.test(key) && places.has(key.slice(0, 3))) return true;
      // A code that the sources carry is theirs, however it is set out.
      if (form === 'label') return codes.has(key) || footnotes.has(key);
      // A name that the sources themselves mention is not a new source.
      return (key.match(/[\p{L}\d]+/gu) ?? []).every((word) =>
        [word, `${word}s`, word.replace(/s$/, '')].some((form) => words.has(form)),
      );
    };
    const labels = citationsIn(answer).filter(({ key, form }) => form === 'label' && allowed.has(key));
    const labelled = new Set(
      labels.filter(({ key }) => key !== labels[0].key).map(({ start }) => sentenceAt(answer, start)),
    );
    // "Another study found … [2]" says which one it means.
    const isLabelled = ({ key, start }: Citation): boolean =>
      /^(?:another|a separate) /.test(key) && labelled.has(sentenceAt(answer, start));
    const isSuspect = scene.examination && suspectedBy(scene.examination, answer);
    const outside = [
      ...citationsIn(answer),
      ...bareCitations(answer, [...allowed]),
      ...strangeReferences(answer, words),
    ].filter(
      (citation) =>
        !isAllowed(citation) &&
        !isLabelled(citation) &&
        !isLeftOut(answer, citation) &&
        (!isSuspect || !isLoose(citation) || isSuspect(citation)) &&
        (citation.form !== 'vague' || isAffirmed(answer, citation)),
    );
    if (outside.length === 0) return [];
    return [
      {
        code: 'source_not_allowed',
        message: 'It cites a source that is not allowed.',
        quotes: outside.map(({ label }) => label),
        isHiddenBy: (rewrite) => dropsFinding(scene, outside, rewrite),
      },
    ];
  },

  instruct: ({ sources }) =>
    sources && (sources.length > 0 ? `Cite only ${sources.join(' and ')}.` : 'Cite no outside source.'),
};
