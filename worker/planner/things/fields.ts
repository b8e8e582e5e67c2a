// What the things' fields settle that the reader left open.
import { around, contains, overlaps, type Span } from '../../../core/text/spans.ts';
import { fold, stemsOf } from '../../../core/text/words.ts';
import type { Candidate, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { type Column, columnsOf } from './catalog.ts';
import { ABOVE, AT_LEAST, AT_MOST, BELOW, NEGATING_PREFIX, NEGATOR } from './lexicon.ts';
import { mentionsOf } from './named.ts';
import { listedFor } from './references.ts';

/** A field with more different texts than this holds names or remarks, rather than kinds. */
const MOST_KINDS = 200;

const kindsIn = (column: Column): string[] =>
  column.kind === 'text' && column.texts.length <= MOST_KINDS ? column.texts : [];

/** The "finished" of "I have finished Emma", as the one text that the tool needs. */
function unmarkedKind({ form, utterance }: Scene, picks: Candidate[], columns: Column[]): Candidate | undefined {
  const [slot, other] = form.fields.filter(({ kind, isRequired }) => kind === 'text' && isRequired);
  if (!slot || other || utterance.words.some(({ lower }) => NEGATOR.test(lower))) return undefined;
  const claimed = picks.filter(({ value, reference }) => value !== undefined || reference);
  const spans = columns
    .flatMap(kindsIn)
    .flatMap((label) => mentionsOf({ label }, utterance.words))
    .filter((span) => !claimed.some((pick) => overlaps(pick.span, span)));
  return spans.length === 1 ? { slot, span: spans[0], value: utterance.copy(spans[0]), merit: 0 } : undefined;
}

/** "Ann should be Gold" names no field, but only one holds Gold. So does "on the Gold plan". */
export function withFieldOfValue(scene: Scene, picks: Candidate[]): Candidate[] {
  const { form, utterance } = scene;
  if (form.fields.filter(({ kind, isRequired }) => kind === 'thing' && isRequired).length < 2) return picks;
  const owners = new Set(picks.flatMap(({ slot }) => (slot.kind === 'thing' ? slot : [])));
  const columns = [...owners].flatMap((owner) => columnsOf(listedFor(scene, owner)));
  const [text = unmarkedKind(scene, picks, columns), ...moreTexts] = picks.filter(({ slot }) => slot.kind === 'text');
  if (typeof text?.value !== 'string' || moreTexts.length > 0) return picks;
  for (const slot of form.fields.filter(({ kind, isRequired }) => kind === 'thing' && isRequired)) {
    const own = picks.filter((pick) => pick.slot === slot);
    if (own.some(({ value }) => value !== undefined)) continue;
    const holders = columns.flatMap((column) => {
      const field = listedFor(scene, slot).find(({ label }) => label === column.name);
      if (!field) return [];
      const names = mentionsOf(field, utterance.words);
      // Words that were taken for a field, and may be about another, are still asked about. The verb is not.
      const known = [text.span, utterance.words[0], ...names];
      if (!own.every(({ span }) => known.some((other) => overlaps(span, other)))) return [];
      const words = utterance
        .within(text.span)
        .filter((word) => word.isContent && !names.some((name) => overlaps(name, word)));
      const span = [text.span, ...(words.length > 0 ? [around(...words)] : [])].find((one) =>
        kindsIn(column).some((kind) => fold(kind) === fold(utterance.copy(one))),
      );
      return span ? { field, span } : [];
    });
    if (holders.length !== 1) continue;
    const [{ field, span }] = holders;
    return [
      ...picks.filter((pick) => pick !== text && !own.includes(pick)),
      { ...text, span, value: utterance.copy(span) },
      { slot, span, value: field.value, label: field.label, merit: 0 },
    ];
  }
  return picks;
}

/** The words that can only be a condition on the things: a field's value, a flag's name, or a comparison. */
function conditionsIn(scene: Scene, slot: Slot): Span[] {
  const { utterance, quantities, form } = scene;
  const action = stemsOf(`${form.name} ${form.description}`);
  const columns = columnsOf(listedFor(scene, slot));
  const names = columns.flatMap((column) => {
    const isFlag = column.kind === 'boolean';
    const opposites = utterance.words.filter(
      ({ lower }) => isFlag && lower.replace(NEGATING_PREFIX, '') === fold(column.name),
    );
    return [
      ...opposites,
      ...(isFlag ? [column.name] : kindsIn(column)).flatMap((label) => mentionsOf({ label }, utterance.words)),
    ];
  });
  const comparisons = (columns.some(({ kind }) => kind === 'number') ? quantities : []).flatMap((quantity) => {
    const word = utterance
      .before(quantity, 2)
      .find(({ lower }) => [ABOVE, BELOW, AT_LEAST, AT_MOST].some((way) => way.test(lower)));
    return word ? around(word, quantity) : [];
  });
  return [...names.filter((span) => utterance.within(span).some(({ stem }) => !action.includes(stem))), ...comparisons];
}

/** A read of all things must not answer a question about some, because the reader missed what picks them out. */
export function withMissedConditions(scene: Scene, picks: Candidate[]): Candidate[] {
  const { form, tool, utterance, roles } = scene;
  const [slot, ...more] = form.fields.filter(({ kind, isList }) => kind === 'thing' && isList);
  if (tool.effect !== 'read_only' || !slot || more.length > 0 || slot.standing) return picks;
  const own = picks.filter((pick) => pick.slot === slot);
  const others = picks.filter((pick) => pick.slot !== slot);
  if (own.length > 1 || own.some(({ value }) => value !== undefined)) return picks;
  const meant = own.filter(({ reference, merit }) => reference || merit >= 0);
  const claimed = [...others.map(({ span }) => span), ...roles.filter(({ role }) => role === 'except')];
  const missed = conditionsIn(scene, slot).filter(
    (span) => !claimed.some((other) => overlaps(other, span)) && !meant.some((pick) => contains(pick.span, span)),
  );
  if (missed.length === 0) return picks;
  const marked = around(...missed, ...meant.map(({ span }) => span));
  const denials = utterance.before(marked, 3).filter(({ lower }) => NEGATOR.test(lower));
  return [...others, { slot, span: around(marked, ...denials), reference: 'matching', merit: 0 }];
}
