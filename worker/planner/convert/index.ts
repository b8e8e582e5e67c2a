import { overlaps } from '../../../core/text/spans.ts';
import type { Meaning, Meeting, Pointing } from '../../reader/meeting.ts';
import { SENSES, type Sense } from '../../reader/types.ts';
import type { Candidate, Converted, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { toMoment } from './moment.ts';
import { toNumbers } from './number.ts';
import { toOption } from './option.ts';
import { toText } from './text.ts';

/** Runs of words with lower odds than this are not looked at, nor more than so many of them for one slot. */
const [LEAST_ODDS, MOST_POINTINGS] = [-7, 60];

const logSum = (odds: number[]): number => {
  const greatest = Math.max(...odds);
  return greatest + Math.log(odds.reduce((sum, each) => sum + Math.exp(each - greatest), 0));
};

function converted(scene: Scene, slot: Slot, pointing: Pointing, meaning: Meaning): Converted[] {
  const span = { start: pointing.start, end: pointing.end };
  const chanceOf = (sense: Sense): number => meaning.senses[SENSES.indexOf(sense)];
  const isTurned = chanceOf('turned') > chanceOf('plain');
  switch (slot.kind) {
    case 'boolean':
      return [{ span, value: isTurned, label: '' }];
    case 'number':
      return toNumbers(scene, slot, span, isTurned);
    case 'moment':
      return toMoment(scene, slot, span, isTurned);
    case 'text': {
      const reference = (['selected', 'earlier'] as const).find((sense) => chanceOf(sense) > 0.5);
      return reference ? [{ span, reference }] : toText(scene, slot, span);
    }
    default:
      return [toOption(scene, slot, span, meaning)];
  }
}

/** The values that the reader sees for a slot, best first. Runs of words that come to the same value add up. */
export function candidatesFor(scene: Scene, slot: Slot, meeting: Meeting, floor: number = LEAST_ODDS): Candidate[] {
  const pointings = meeting.pointings(slot, floor).slice(0, MOST_POINTINGS * (slot.isList ? 3 : 1));
  const found: (Converted & { key: string; odds: number[] })[] = [];
  for (const pointing of pointings) {
    const own = converted(scene, slot, pointing, meeting.meaning(slot, pointing));
    // Words that give no value still count: what they were meant to say must be asked about, not dropped.
    for (const one of own.length > 0 ? own : [{ span: { start: pointing.start, end: pointing.end } }]) {
      const key = JSON.stringify([one.value, one.reference, one.options?.map(({ label }) => label)]);
      const same = found.find((other) => other.key === key && overlaps(other.span, one.span));
      if (same) same.odds.push(pointing.odds);
      else found.push({ ...one, key, odds: [pointing.odds] });
    }
  }
  // Whether these words give a value at all is one matter, and which value they give another.
  const exact = found.map(({ odds, key }) => logSum(odds) - (key === '[null,null,null]' ? 1.5 : 0));
  const candidates = found.map(({ key, odds, ...one }, i) => {
    const near = pointings.filter((pointing) => overlaps(pointing, one.span)).map((pointing) => pointing.odds);
    const best = Math.max(...exact.filter((_, other) => overlaps(found[other].span, one.span)));
    return { ...one, slot, merit: logSum([...near, ...(near.length > 0 ? [] : odds)]) + exact[i] - best };
  });
  // A long run that touches two values has the odds of both, and must not outrank either.
  const capped = candidates.map((one, i) => {
    const better = candidates.filter((other, j) => exact[j] > exact[i] && overlaps(other.span, one.span));
    const limits = better.map((other) => other.merit + exact[i] - exact[candidates.indexOf(other)]);
    return { ...one, merit: Math.min(one.merit, ...limits) };
  });
  return capped.sort((a, b) => b.merit - a.merit);
}
