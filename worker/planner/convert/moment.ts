import { overlaps, type Span } from '../../../core/text/spans.ts';
import type { Converted, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { bestForm, formatMoment } from '../values/moment-forms.ts';
import { findMoments, type Moment, wallClock } from '../values/moments.ts';

const HALF_A_DAY = 12 * 3_600_000;

/** The 7 of "an alarm for 7", which is a time only to a slot that wants one. */
function bareHours({ quantities, moments, clock }: Scene): Moment[] {
  return quantities.flatMap(({ start, end, value, unit, mention }) => {
    if (!Number.isInteger(value) || value < 1 || value > 23 || unit || mention?.isOrdinal) return [];
    const wall = new Date(moments.find((moment) => moment.hasDate)?.wall ?? wallClock(clock.now, clock.timeZone));
    wall.setUTCHours(value, 0, 0);
    return [{ start, end, wall, hasDate: false, hasTime: true, lacksMeridiem: value < 12 }];
  });
}

/** The date or time that the words state, in the slot's form. `isPast` says which Friday "Friday" is. */
export function toMoment(scene: Scene, slot: Slot, span: Span, isPast: boolean): Converted[] {
  const { utterance, numbers, clock } = scene;
  const moments = isPast ? findMoments(utterance, numbers, clock, true) : scene.moments;
  const fits = (moment: Moment): boolean => overlaps(moment, span) && bestForm(moment, slot.forms) !== undefined;
  const shared = ({ start, end }: Span): number => Math.min(end, span.end) - Math.max(start, span.start);
  const [moment] = (moments.some(fits) ? moments : bareHours(scene)).filter(fits).sort((a, b) => shared(b) - shared(a));
  if (!moment) return [];
  const form = bestForm(moment, slot.forms) as string;
  const own = { start: moment.start, end: moment.end };
  const value = formatMoment(moment, form, clock.timeZone);
  if (!moment.lacksMeridiem || !form.includes('mm')) return [{ value, span: own }];
  const evening = formatMoment({ ...moment, wall: new Date(moment.wall.getTime() + HALF_A_DAY) }, form, clock.timeZone);
  return [{ span: own, options: [value, evening].map((one) => ({ value: one, label: one })) }];
}
