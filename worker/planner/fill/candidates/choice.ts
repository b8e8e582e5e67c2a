import type { Choice } from '../../../../core/types.ts';
import { isFunctionWord } from '../../language/english.ts';
import { isNearly, isRejected } from '../../language/matching.ts';
import { contains, type Span, type Utterance, type Word } from '../../language/utterance.ts';
import { lowerWordsOf, stemOf } from '../../language/words.ts';
import { bestBy } from '../../scoring.ts';
import { Pointer } from '../pointing.ts';
import type { Candidate, OpenObject, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';

type Match = { choice: Choice; span: Span; strength: number };

const MAX_MATCHES = 12;
/** Labels are embedded one by one, so a longer list is matched by its words alone. */
const MAX_EMBEDDED = 300;
const SAME_MEANING = 0.45;
/** A choice that the words name outranks any other use of those words. */
const BASE_MERIT = 4;

/** The stems of a name, without its little words unless it has no others. */
function stemsOfName(name: string): string[] {
  const words = lowerWordsOf(name);
  const content = words.filter((word) => !isFunctionWord(word));
  return [...new Set((content.length > 0 ? content : words).map(stemOf))];
}

/** Splits matched words wherever something else is said between them. */
function clustersOf(utterance: Utterance, matched: Word[]): Word[][] {
  const clusters: Word[][] = [];
  for (const word of matched) {
    const cluster = clusters.at(-1) ?? [];
    const between =
      cluster.length > 0 ? utterance.within({ start: (cluster.at(-1) as Word).end, end: word.start }) : [];
    const isApart =
      between.length > 3 ||
      between.filter((other) => other.isContent).length > 1 ||
      cluster.some((other) => other.stem === word.stem);
    if (cluster.length > 0 && !isApart) cluster.push(word);
    else clusters.push([word]);
  }
  return clusters;
}

/** A word or two of a longer quotation names nothing: the quotation is some other value. */
function isInPassing(utterance: Utterance, span: Span): boolean {
  const quotation = utterance.quotations.find((other) => contains(other, span));
  return quotation !== undefined && utterance.within(span).length * 2 < utterance.within(quotation).length;
}

/** The choices that share words with the utterance. Rare words count for more, and so does a name said in full. */
export function matchByWords(
  { utterance, toolStems }: Pick<Scene, 'utterance' | 'toolStems'>,
  choices: Choice[],
): Match[] {
  const names = choices.map((choice) => [choice.label, ...(choice.aliases ?? [])].map(stemsOfName));
  const holders = new Map<string, number>();
  for (const stem of names.flatMap((own) => [...new Set(own.flat())])) holders.set(stem, (holders.get(stem) ?? 0) + 1);
  const meant = new Map(
    utterance.words.map((word) => {
      const stem = word.lower.replaceAll('_', ' ').split(' ').map(stemOf);
      const canSlip = word.isContent && !toolStems.has(word.stem) && !holders.has(word.stem);
      return [word, canSlip ? [...stem, ...[...holders.keys()].filter((other) => isNearly(word.stem, other))] : stem];
    }),
  );
  const worth = (stem: string): number =>
    (toolStems.has(stem) ? 0.3 : 1) * (0.4 + 0.6 / Math.sqrt(holders.get(stem) ?? 1));

  return choices.flatMap((choice, i) => {
    const own = new Set(names[i].flat());
    const matched = utterance.words.filter((word) => meant.get(word)?.some((stem) => own.has(stem)));
    return clustersOf(utterance, matched).flatMap((cluster) => {
      const said = new Set(cluster.flatMap((word) => meant.get(word) ?? []).filter((stem) => own.has(stem)));
      const completeness = Math.max(
        ...names[i].map((name) => name.filter((stem) => said.has(stem)).length / (name.length || 1)),
      );
      const isVague = cluster.every((word) => toolStems.has(word.stem) || !(word.isContent || word.isName));
      const span = { start: cluster[0].start, end: (cluster.at(-1) as Word).end };
      if ((isVague && completeness < 1) || isRejected(utterance, span) || isInPassing(utterance, span)) return [];
      const strength =
        [...said].reduce((sum, stem) => sum + worth(stem), 0) + (completeness === 1 ? 1 : completeness * 0.3);
      return [{ choice, span, strength }];
    });
  });
}

async function matchByMeaning(scene: Scene, choices: Choice[], span: Span): Promise<Match[]> {
  if (choices.length > MAX_EMBEDDED) return [];
  const [similarities] = await scene.vectors.compare(
    [scene.utterance.copy(span)],
    choices.map(({ label }) => label),
  );
  return choices.flatMap((choice, i) =>
    similarities[i] >= SAME_MEANING ? [{ choice, span, strength: 4 * (similarities[i] - 1) }] : [],
  );
}

/** The page's live things that the words could mean, and the list that they came from. */
export async function choiceCandidates(
  scene: OpenObject,
  slot: Slot,
  search: (query: string) => Promise<Choice[]>,
): Promise<{ candidates: Candidate[]; choices: Choice[]; unmatched?: Span }> {
  const { utterance } = scene;
  const { pointings, chances } = await scene.run(
    new Pointer(scene.tokenizer, utterance).point(scene.state, `${slot.lead} "`),
  );
  const isFresh = (word: Word): boolean => word.isContent && !scene.toolStems.has(word.stem);
  const [pointed] = bestBy(
    pointings.filter((span) => utterance.within(span).some(isFresh)),
    1,
    (p) => p.opens + p.continues + p.closes,
  );
  const keywords = (pointed ? utterance.within(pointed) : utterance.words).filter(isFresh);
  const named = keywords.length > 0 ? { start: keywords[0].start, end: (keywords.at(-1) as Word).end } : undefined;

  // A page that searches gets the likeliest words first, then less and less to go by. One that lists is asked once.
  const queries = new Set([
    ...(named ? [utterance.copy(named)] : []),
    ...keywords.slice(0, 2).map((word) => word.text),
    '',
  ]);
  let choices: Choice[] = [];
  for (const query of queries) {
    choices = await search(query);
    if (choices.length > 0) break;
  }
  let matches = matchByWords(scene, choices);
  const isGuess = matches.length === 0;
  if (isGuess && named) matches = await matchByMeaning(scene, choices, named);

  const pull = (span: Span): number =>
    Math.max(-6, ...utterance.within(span).map((word) => chances[utterance.words.indexOf(word)]));
  const candidates = bestBy(matches, MAX_MATCHES, (match) => match.strength).map(({ choice, span, strength }) => ({
    value: choice.value,
    label: choice.label,
    from: 'choice' as const,
    span,
    isGuess,
    features: {},
    merit: BASE_MERIT + 2 * strength + 0.4 * pull(span),
  }));
  const isSure = pointed && pointed.opens + pointed.continues + pointed.closes > -2;
  return { candidates, choices, unmatched: isSure && candidates.length === 0 ? named : undefined };
}
