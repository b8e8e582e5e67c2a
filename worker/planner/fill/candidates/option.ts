import { sameJson } from '../../../../core/json.ts';
import type { Json } from '../../../../core/types.ts';
import { ABSENCES, areOpposites } from '../../language/english.ts';
import { isNearly, isNegated, phrasesIn } from '../../language/matching.ts';
import { contains, type Span, type Word } from '../../language/utterance.ts';
import { spellOut, stemsOf } from '../../language/words.ts';
import type { Probe } from '../../prompt/probe.ts';
import { bestBy, evidence, graded } from '../../scoring.ts';
import { codeKindOf, codesOf } from '../../values/codes.ts';
import { cueAfter, cueBefore } from '../cues.ts';
import type { Candidate, OpenObject } from '../scene.ts';
import type { Shape } from '../shapes.ts';
import type { Slot } from '../slots.ts';
import { scoreTexts } from './written.ts';

/** How the words support an enum's value or a boolean. Without any, it is never offered. */
export interface Support {
  value: Json;
  span: Span;
  /** The share of the option's name that was said. */
  named: number;
  /** Said in the words that the description uses for it. */
  isGlossed: boolean;
  /** Cosine between the option and the nearest word. */
  similarity: number;
  /** Of a boolean: the word is the opposite of its name. */
  isOpposite?: boolean;
}

/** Below this cosine, a word and an option have nothing to do with each other. */
const RELATED = 0.38;
const MAX_COMPARED = { words: 40, options: 40 };

function labelOf(value: Json): string {
  return typeof value === 'string' ? spellOut(value) : JSON.stringify(value);
}

/** The stems with which the description explains each value, as in "pool is shared; luxury is roomy". */
function glossesOf(slot: Slot, values: Json[]): Set<string>[] {
  const clauses = slot.description
    .split(/[;.]\s|(?:,\s(?:(?:and|or) )?|\s(?:and|or) )(?=\S+ (?:is|for|means|=|to|if|when))/)
    .map(stemsOf);
  const names = values.map((value) => [...stemsOf(labelOf(value))]);
  const mentions = (clause: ReadonlySet<string>, name: string[]): boolean =>
    name.length > 0 && name.every((stem) => clause.has(stem));
  const glosses = names.map((name) => {
    const own = clauses.filter(
      (clause) => mentions(clause, name) && names.filter((other) => mentions(clause, other)).length === 1,
    );
    return own.flatMap((clause) => [...clause]).filter((stem) => !name.includes(stem) && !slot.nameStems.has(stem));
  });
  return glosses.map(
    (gloss) => new Set(gloss.filter((stem) => glosses.filter((other) => other.includes(stem)).length === 1)),
  );
}

function namesOf(slot: Slot, value: Json): string[] {
  const kind = typeof value === 'string' ? codeKindOf(`${slot.name} ${slot.description}`) : undefined;
  const standard = kind && codesOf(kind).get(String(value).split('-')[0]);
  // "it" and "in" are language codes, and also words.
  if (standard) return String(value).length > 2 ? [...standard, String(value)] : standard;
  return [...new Set([labelOf(value), String(value)])];
}

/** The words of an utterance that could select an option. */
function plainWords({ utterance }: OpenObject): Word[] {
  return utterance.words.filter((word) => word.isContent && !/\d/.test(word.text)).slice(-MAX_COMPARED.words);
}

/** The tool's own words resemble all its options, and so select none by their meaning. */
function freshWords(scene: OpenObject, slot: Slot): Word[] {
  return plainWords(scene).filter(({ stem }) => !scene.toolStems.has(stem) && !slot.descriptionStems.has(stem));
}

function wordsNaming(words: Word[], stems: Iterable<string>): Word[] {
  return [...stems].flatMap((stem) => words.find((word) => isNearly(word.stem, stem)) ?? []);
}

export async function supportForEnum(scene: OpenObject, slot: Slot, values: Json[]): Promise<Support[]> {
  const words = plainWords(scene);
  const fresh = freshWords(scene, slot);
  const glosses = glossesOf(slot, values);
  const compared =
    values.length <= MAX_COMPARED.options && values.every((value) => typeof value === 'string' && !/^\d/.test(value));
  const similarities = compared
    ? await scene.vectors.compare(
        values.map((value) => namesOf(slot, value)[0]),
        fresh.map((word) => word.lower),
      )
    : [];
  return values.flatMap((value, i): Support[] => {
    const whole =
      typeof value === 'number'
        ? scene.numbers.filter((number) => number.value === value)
        : [
            ...namesOf(slot, value).flatMap((name) => phrasesIn(scene.utterance, name)),
            ...scene.numbers.filter((number) => `${number.value}` === value),
          ];
    if (whole.length > 0)
      return whole
        .slice(0, 3)
        .map(({ start, end }) => ({ value, span: { start, end }, named: 1, isGlossed: false, similarity: 1 }));
    const stems = stemsOf(labelOf(value));
    const named = wordsNaming(words, stems);
    const spelledOut = fresh.filter(
      ({ lower }) => /^[a-z]{3,5}$/i.test(`${value}`) && lower.startsWith(`${value}`.toLowerCase()),
    );
    const glossed = [...wordsNaming(words, glosses[i]), ...spelledOut];
    const similarity = Math.max(0, ...(similarities[i] ?? []));
    const word =
      named[0] ?? glossed[0] ?? (similarity >= RELATED ? fresh[similarities[i].indexOf(similarity)] : undefined);
    if (!word) return [];
    return [
      {
        value,
        span: word,
        named: (0.9 * named.length) / Math.max(stems.size, 1),
        isGlossed: glossed.length > 0,
        similarity,
      },
    ];
  });
}

/** `opening` is what stands before the value: a space, or the bracket of a list. */
export function* enumCandidates(
  scene: OpenObject,
  slot: Slot,
  shape: Shape,
  supports: Support[],
  opening = ' ',
): Probe<Candidate[]> {
  const { utterance } = scene;
  const chances = yield* scoreTexts(
    scene,
    slot.lead,
    supports.map(({ value }) => opening + JSON.stringify(value)),
    true,
  );
  return supports.map(({ value, span, named, isGlossed, similarity }, i) => {
    const rivals = supports.filter((other) => other.value !== value && contains(other.span, span));
    const words = utterance.within(span);
    const isSaid = named === 1;
    return {
      value,
      from: 'choice',
      span: { start: span.start, end: span.end },
      features: evidence('enum', {
        isOptional: !slot.isRequired,
        isRequired: slot.isRequired,
        opens: graded(chances[i]),
        chance: Math.exp(chances[i]),
        isSaid,
        partlySaid: isSaid ? 0 : named,
        isGlossed,
        similarity: isSaid ? 0 : 4 * Math.max(similarity - RELATED, 0),
        isOnlyRelated: named === 0 && !isGlossed,
        isOutdone: rivals.some((other) =>
          isSaid
            ? other.named === 1 && !contains(span, other.span)
            : other.named + other.similarity > named + similarity,
        ),
        isNegated: isNegated(utterance, span),
        echoesTool: !isSaid && !isGlossed && words.every((word) => scene.toolStems.has(word.stem)),
        isInName: !isSaid && words.every((word) => word.isName),
        cue: Math.max(cueBefore(scene, slot, span), cueAfter(scene, slot, span)),
        isDefault: sameJson(value, shape.default),
      }),
    };
  });
}

/** One list of all the values that were named, and each other candidate as a list of one. */
export function asLists(candidates: Candidate[]): Candidate[] {
  const said = candidates
    .filter(({ features }) => features['enum.isSaid'] && !features['enum.isNegated'] && !features['enum.isOutdone'])
    .filter((candidate, i, all) => all.findIndex((other) => other.value === candidate.value) === i)
    .sort((a, b) => a.span.start - b.span.start);
  if (said.length < 2)
    return candidates.map((candidate) => ({ ...candidate, value: [candidate.value], items: [candidate.span] }));
  const [best] = bestBy(said, 1, ({ features }) => features['enum.chance']);
  return [{ ...best, value: said.map(({ value }) => value), items: said.map(({ span }) => span) }];
}

const FLAG_WORDS =
  /\b(?:is|has|have|include|included|show|use|enable|enabled|allow|allowed|with|should|good|flag|only)\b/g;
const BOILERPLATE = stemsOf(
  'true false whether flag indicate indicates specify specifies default optional must user ask set determine option include boolean result allow',
);

export async function supportForBoolean(scene: OpenObject, slot: Slot): Promise<Support[]> {
  const words = plainWords(scene);
  const fresh = freshWords(scene, slot);
  const subject = slot.name.replace(FLAG_WORDS, '').trim() || slot.name;
  const stems = stemsOf(subject);
  const named = wordsNaming(words, stems);
  const opposite = named.length === 0 && scene.utterance.words.find(({ lower }) => areOpposites(lower, subject));
  if (opposite) {
    const support = { span: opposite, named: 1, isGlossed: false, similarity: 1, isOpposite: true };
    return [true, false].map((value) => ({ ...support, value }));
  }
  const gloss = [...slot.descriptionStems].filter((stem) => !BOILERPLATE.has(stem) && !scene.toolStems.has(stem));
  const glossed = wordsNaming(words, gloss);
  // "Turn it off" speaks of a lone switch without naming it.
  const toggle = scene.utterance.words.find((word) => /^(?:on|off|enable|disable|yes|no|true|false)$/.test(word.lower));
  const isSwitch = /^(?:on|enabled?|active|state|power)$/.test(slot.name.replace(/^is /, ''));
  const [similarities] = await scene.vectors.compare(
    [subject],
    fresh.map((word) => word.lower),
  );
  const similarity = Math.max(0, ...similarities);
  const nearest = similarity >= RELATED ? fresh[similarities.indexOf(similarity)] : undefined;
  const word =
    named.find((one) => !scene.toolStems.has(one.stem)) ??
    named[0] ??
    glossed[0] ??
    (slot.isRequired || isSwitch ? toggle : undefined) ??
    nearest;
  if (!word) return [];
  const support = {
    span: word,
    named: word === toggle ? 1 : named.length / Math.max(stems.size, 1),
    isGlossed: glossed.length > 0,
    similarity,
  };
  return [true, false].map((value) => ({ ...support, value }));
}

export function* booleanCandidates(
  scene: OpenObject,
  slot: Slot,
  shape: Shape,
  supports: Support[],
): Probe<Candidate[]> {
  if (supports.length === 0) return [];
  const { utterance } = scene;
  const chances = yield* scoreTexts(
    scene,
    slot.lead,
    supports.map(({ value }) => ` ${value}`),
  );
  const [{ span, named, isGlossed, similarity, isOpposite }] = supports;
  const [word] = utterance.within(span);
  const absence = slot.name.split(' ').find((part) => ABSENCES.has(part));
  const saysAbsence =
    absence === 'free' &&
    [word, ...utterance.before(span, 3), ...utterance.after(span, 3)].find(({ lower }) => lower === 'free');
  const isDenied = isNegated(utterance, saysAbsence || span) || /^(?:off|disable|no|false)$/.test(word.lower);
  const byWords = isOpposite || (absence && !saysAbsence) ? isDenied : !isDenied;
  return supports.map(({ value }, i) => ({
    value,
    from: 'choice',
    span: { start: span.start, end: span.end },
    features: evidence('boolean', {
      isOptional: !slot.isRequired,
      isRequired: slot.isRequired,
      opens: graded(chances[i]),
      chance: Math.exp(chances[i]),
      named,
      isGlossed,
      similarity: named > 0 ? 0 : 4 * Math.max(similarity - RELATED, 0),
      isOnlyRelated: named === 0 && !isGlossed,
      contradictsWords: value !== byWords,
      echoesTool: scene.toolStems.has(word.stem),
      isInName: word.isName,
      isDefault: value === (shape.default ?? false),
    }),
  }));
}
