import { around, overlaps, type Span } from '../../../core/text/spans.ts';
import type { Meaning, Meeting, Pointing } from '../../reader/meeting.ts';
import { type Candidate, type Converted, chanceOf, type Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { toMoment } from './moment.ts';
import { toNumbers } from './number.ts';
import { toOption } from './option.ts';
import { toText } from './text.ts';

/** Runs of words with lower odds than this are not looked at, nor more than so many of them in one place. */
const [LEAST_ODDS, MOST_POINTINGS] = [-6, 12];
const [MOST_PLACES, MOST_ITEMS] = [8, 50];
/** In log-odds: a run that converts to a value is preferred to a neighbouring one that does not. */
const NO_VALUE_COST = 1.5;

type Weighed = Converted & { odds: number };

const logSum = (odds: number[]): number => {
  const greatest = odds.reduce((most, each) => Math.max(most, each));
  return greatest + Math.log(odds.reduce((sum, each) => sum + Math.exp(each - greatest), 0));
};

function converted(scene: Scene, slot: Slot, span: Span, meaning: Meaning): Converted[] {
  const isTurned = chanceOf(meaning, 'turned') > chanceOf(meaning, 'plain');
  switch (slot.kind) {
    case 'boolean':
      return [{ span, value: isTurned, label: '', chance: Math.max(...meaning.senses) }];
    case 'number':
      return toNumbers(scene, slot, span, isTurned);
    case 'moment':
      return toMoment(scene, slot, span, isTurned);
    case 'text': {
      const reference = (['selected', 'earlier'] as const).find((sense) => chanceOf(meaning, sense) > 0.5);
      return reference ? [{ span, reference }] : toText(scene, slot, span);
    }
    default:
      return [{ chance: Math.max(...meaning.senses, ...meaning.options), ...toOption(scene, slot, span, meaning) }];
  }
}

/**
 * The values that the reader sees for a slot, by the place in the words that gives them. The likeliest place is first,
 * and so is its likeliest value.
 */
export function candidatesFor(scene: Scene, slot: Slot, meeting: Meeting, lead: number): Candidate[][] {
  const places: Candidate[][] = [];
  let pointings = meeting.pointings(slot, LEAST_ODDS - lead);
  while (pointings.length > 0 && places.length < (slot.isList ? MOST_ITEMS : MOST_PLACES)) {
    const [best] = pointings;
    const here = pointings.filter((pointing) => overlaps(pointing, best));
    pointings = pointings.filter((pointing) => !overlaps(pointing, best));
    // Whether these words give a value at all is one matter, and which value they give another.
    const merit = logSum(here.map(({ odds }) => odds));
    const readings = readingsOf(scene, slot, meeting, here.slice(0, places.length < 2 ? MOST_POINTINGS : 3));
    places.push(readings.map(({ odds, ...one }) => ({ ...one, slot, merit: merit + odds - readings[0].odds })));
  }
  return places;
}

/** Runs of words that come to the same value add up. */
function readingsOf(scene: Scene, slot: Slot, meeting: Meeting, pointings: Pointing[]): Weighed[] {
  const readings = new Map<string, Weighed>();
  for (const pointing of pointings) {
    const span = around(pointing);
    const own = converted(scene, slot, span, meeting.meaning(slot, pointing));
    // Words that give no value still count: what they were meant to say must be asked about, not dropped.
    const [first = { span }, ...further] = own;
    const odds = pointing.odds - (own.length > 0 ? 0 : NO_VALUE_COST);
    const key = JSON.stringify(own.map(({ value, reference, options }) => [value, reference, options]));
    const same = readings.get(key);
    if (same) same.odds = logSum([same.odds, odds]);
    else readings.set(key, { ...first, further, odds });
  }
  return [...readings.values()].sort((a, b) => b.odds - a.odds);
}
