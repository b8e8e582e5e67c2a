import { bestBy } from '../../core/best-by.ts';
import { sameJson } from '../../core/json.ts';
import { overlaps, sameSpan } from '../../core/text/spans.ts';
import { lowerWordsOf } from '../../core/text/words.ts';
import { withAmountOfChange } from './convert/changes.ts';
import { withBothEnds } from './convert/ends.ts';
import { candidatesFor } from './convert/index.ts';
import { withBothHalves } from './convert/pairs.ts';
import { withTextsWhole } from './convert/whole.ts';
import { type Candidate, changesIn, inOrderSaid, type Scene } from './scene.ts';
import type { Slot } from './slots.ts';

const [BEAM, MOST_CANDIDATES] = [24, 6];
/** In log-odds. Sharing words is a cost rather than a ban: "a 5 by 5 square" may say one number for two slots. */
const SHARING_COST = { sameKind: 5, otherKind: 3 };
/** A second value for one parameter means a second call, which is seldom meant. */
const SECOND_CALL = 0.5;
/** The reader's odds for any one place run low, since other places share them. These were set on held-back apps. */
const LEADS = { required: 2, optional: 0.7, item: 1, enumerated: 4 };
/** The 2 of "up by 2" must not become a level, so it fills only a slot that the reader is sure takes a change. */
const CHANGE_COST = 0.5;
const SURE_OF_VALUE = 0.5;

const sameValue = (a: Candidate, b: Candidate): boolean =>
  a.value !== undefined && b.value !== undefined && sameJson(a.value, b.value);

/** What speaks against two values together. */
function frictionBetween(a: Candidate, b: Candidate): number {
  if (!overlaps(a.span, b.span)) return 0;
  const has = (kind: Slot['kind']): boolean => a.slot.kind === kind || b.slot.kind === kind;
  const isSameKind = a.slot.kind === b.slot.kind;
  // One phrase gives both ends of a period, a date and a time, or a start and a length.
  if (has('moment') && (isSameKind || has('number')))
    return has('number') && sameSpan(a.span, b.span) ? SHARING_COST.otherKind : 0;
  // "Newest first" gives a column and a direction, and "5 kg" an amount and its unit.
  if (!has('text') && (has('enum') || has('boolean')))
    return isSameKind && has('enum') && sameValue(a, b) ? SHARING_COST.sameKind : 0;
  if (has('number') && has('text') && a.span.start !== b.span.start && a.span.end === b.span.end) return 0;
  return isSameKind ? SHARING_COST.sameKind : SHARING_COST.otherKind;
}

/** The words give the slot no value, and mean no thing. */
const isBlank = ({ value, reference, options }: Candidate): boolean => value === undefined && !reference && !options;

type Assignment = { picks: Candidate[]; score: number };

function worthAmong(candidate: Candidate, picks: Candidate[]): number {
  return picks.reduce((sum, pick) => sum - frictionBetween(pick, candidate), candidate.merit);
}

/** The best way to fill all the slots at once, and then any further values for them, in the order said. */
export function assign(scene: Scene, slots: Slot[], lead: (slot: Slot) => number = () => 0): Candidate[] {
  const leads = slots.map((slot) => lead(slot) + (slot.isRequired ? LEADS.required : LEADS.optional));
  const offers = slots.map((slot, i) =>
    scene.meetings.flatMap((meeting) =>
      candidatesFor(scene, slot, meeting, slot.recordDepth ? LEADS.enumerated : leads[i]),
    ),
  );

  const isChange = ({ slot, span }: Candidate): boolean =>
    slot.kind === 'number' && !slot.standing && changesIn(scene).some((change) => overlaps(change, span));
  let beam: Assignment[] = [{ picks: [], score: 0 }];
  for (const [i, places] of offers.entries()) {
    const candidates = bestBy(places.flat(), MOST_CANDIDATES, ({ merit }) => merit);
    const extended = beam.flatMap(({ picks, score }) =>
      candidates.map((one) => ({
        picks: [...picks, one],
        score: score + worthAmong(one, picks) + (isChange(one) ? -CHANGE_COST : leads[i]),
      })),
    );
    beam = bestBy([...beam, ...extended], BEAM, ({ score }) => score);
  }

  const picks = [...beam[0].picks];
  const places = offers.flat().sort(([a], [b]) => b.merit - a.merit);
  // A second pass, in the order said, finds the items that follow one which was taken late.
  const items = places.filter(([{ slot }]) => slot.isList).sort(([a], [b]) => inOrderSaid(a, b));
  for (const place of [...places, ...items]) {
    // A record's field leaves its fellows' words to them.
    const [best] = place[0].slot.recordDepth ? bestBy(place, 1, (each) => worthAmong(each, picks)) : place;
    const one = place.find((each) => isEnumerated(scene, each, picks)) ?? best;
    if (!picks.some((pick) => place.includes(pick)) && isFurther(scene, one, picks)) picks.push(one);
  }
  const sure = picks
    .filter((pick) => !isIdle(scene, pick, picks))
    .flatMap(({ further = [], ...pick }) =>
      [pick, ...further.map((one) => ({ ...pick, ...one }))].map((one) =>
        isSure(one, picks, beam) ? one : { slot: one.slot, span: one.span, merit: one.merit },
      ),
    );
  return withBothEnds(withBothHalves(scene, withAmountOfChange(scene, withTextsWhole(scene, sure)))).sort(inOrderSaid);
}

/** Whether words give another item of a list, or ask for another call. */
function isFurther(scene: Scene, one: Candidate, picks: Candidate[]): boolean {
  const { slot, span, value } = one;
  const own = picks.filter((pick) => pick.slot === slot);
  const isRepeat = (pick: Candidate): boolean => one.label !== undefined && sameValue(pick, one);
  if (own.length === 0 || own.some((pick) => overlaps(pick.span, span) || isRepeat(pick))) return false;
  const others = picks.filter((pick) => pick.slot !== slot);
  const worth = worthAmong(one, slot.isList && slot.kind === 'text' ? others.filter((pick) => !isBlank(pick)) : others);
  if (isEnumerated(scene, one, picks) || completesRecord(one, picks)) return worth > -LEADS.enumerated;
  if (slot.isList) return worth > (value === undefined && !one.reference ? SECOND_CALL : -LEADS.item);
  if (slot.kind === 'boolean' || scene.meetings.length > 1 || (value === undefined && !one.options)) return false;
  // Once one parameter has several values, the others are likely to as well.
  const isRepeated = picks.some(
    (a) => !a.slot.isList && a.slot !== slot && picks.some((b) => b !== a && b.slot === a.slot),
  );
  return worth > (isRepeated || own.length > 1 ? -LEADS.item : SECOND_CALL);
}

/** In a list of records, a field that has fewer values than its fellows is likely to have another. */
function completesRecord({ slot, value }: Candidate, picks: Candidate[]): boolean {
  const countOf = (field: Slot): number => picks.filter((pick) => pick.slot === field).length;
  const isAhead = (pick: Candidate): boolean => Boolean(pick.slot.recordDepth) && countOf(pick.slot) > countOf(slot);
  return Boolean(slot.recordDepth) && value !== undefined && picks.some(isAhead);
}

/** Whether words are all that stands between two commas, or after the last, in a list of several items. */
function isEnumerated({ utterance: { text } }: Scene, { slot, span, value }: Candidate, picks: Candidate[]): boolean {
  const items =
    slot.isList && slot.kind === 'text' && value !== undefined ? picks.filter((pick) => pick.slot === slot) : [];
  const follows = items.some((item) => text.slice(item.span.end, span.start).trim() === ',');
  return items.length > 1 && follows && /^\s*(?:,|\.?\s*$)/.test(text.slice(span.end));
}

/** Words that give a slot nothing raise no question if they are another's value, or just say what the tool makes. */
function isIdle({ utterance, form }: Scene, pick: Candidate, picks: Candidate[]): boolean {
  const { slot, span, value, reference } = pick;
  if (value !== undefined || reference || slot.standing) return false;
  const isItsText = (other: Candidate): boolean =>
    other.slot.kind === 'text' && other.value !== undefined && sameSpan(other.span, span);
  if (isBlank(pick)) return picks.some(isItsText);
  const own = lowerWordsOf(form.name);
  return !slot.isRequired && slot.kind === 'thing' && utterance.within(span).every(({ lower }) => own.includes(lower));
}

/** A value is asked about when too few of the good assignments agree on it. */
function isSure({ slot, chance = 1, value }: Candidate, picks: Candidate[], beam: Assignment[]): boolean {
  const weightOf = (some: Assignment[]): number =>
    some.reduce((sum, { score }) => sum + Math.exp(score - beam[0].score), 0);
  const agrees = (other: Candidate): boolean =>
    other.slot === slot && picks.some((pick) => pick.slot === slot && (pick === other || sameValue(pick, other)));
  const share = weightOf(beam.filter((one) => one.picks.some(agrees))) / weightOf(beam);
  return value === undefined || share * chance >= SURE_OF_VALUE;
}
