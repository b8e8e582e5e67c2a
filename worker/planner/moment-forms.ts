import { preferring } from '../../core/best-by.ts';
import { compilePattern } from '../../core/schema/pattern.ts';
import type { Shape } from '../../core/schema/shapes.ts';
import { offsetAt, wallClock } from '../../core/text/time/calendar.ts';
import type { Edge, Stamp } from '../../core/text/time/stretches.ts';

/** A template such as `YYYY-MM-DD`. `hh` and `A` are the 12-hour clock, and `Z` is the offset from UTC. */
export type MomentForm = string;

const DATE = 'YYYY-MM-DD';
const DATE_TIME = `${DATE}THH:mm:ss`;
const BY_FORMAT = new Map(Object.entries({ date: DATE, time: 'HH:mm:ssZ', 'date-time': `${DATE_TIME}Z` }));
const COMMON_FORMS = [
  DATE,
  'HH:mm',
  'HH:mm:ss',
  `${DATE}THH:mm`,
  DATE_TIME,
  `${DATE_TIME}Z`,
  `${DATE} HH:mm`,
  `${DATE} HH:mm:ss`,
  'hh:mm A',
  'MM/DD/YYYY',
  'DD/MM/YYYY',
  'DD.MM.YYYY',
];
const SAMPLE = { wall: Date.parse('2031-11-23T17:45:00Z') };

const DATE_PART = String.raw`(?:yyyy|mm|dd)[-/.](?:mm|dd)[-/.](?:dd|yyyy)|\d{4}-\d\d-\d\d`;
const TIME_PART = String.raw`(?:hh:mm|\d\d:\d\d)(?<seconds>:(?:ss|\d\d))?(?<suffix>Z| ?am/pm)?`;
const DESCRIBED = new RegExp(
  `(?<date>${DATE_PART})(?:(?<joint>[T ])${TIME_PART})?|\\bhh:mm(?<alone>:ss)?(?<meridiem> ?am/pm)?`,
  'gi',
);

export function isAboutTime(name: string): boolean {
  return /\b(?:date|day|time|when|deadline|due|datetime|timestamp)\b/i.test(name) && !/\bzone\b/i.test(name);
}

/** The forms in which a parameter wants a date or time. None means that it is not one, or takes any words. */
export function momentFormsOf(shape: Shape, name: string): MomentForm[] {
  const byFormat = BY_FORMAT.get(shape.format ?? '');
  if (byFormat) return [byFormat];
  const description = shape.description ?? '';
  const described = [...description.matchAll(DESCRIBED)].map((match) => formOf(match.groups ?? {}));
  if (shape.pattern) {
    const pattern = compilePattern(shape.pattern);
    if (pattern.test('abc') || pattern.test('123')) return [];
    return [...described, ...COMMON_FORMS].filter((form) => {
      const sample = formatMoment(SAMPLE, form, 'UTC');
      // A pattern for a path lets a date through too, but takes letters in place of its digits.
      return pattern.test(sample) && (described.includes(form) || !pattern.test(sample.replace(/\d/g, 'a')));
    });
  }
  if (described.length > 0) return described;
  if (/\bISO[ -]?8601|RFC[ -]?3339/i.test(description) && !/duration/i.test(description)) {
    return [/time/i.test(`${name} ${description}`) ? `${DATE_TIME}Z` : DATE];
  }
  return /\b24[ -]?h/i.test(description) && isAboutTime(name) ? ['HH:mm'] : [];
}

function formOf({ date, joint, seconds, suffix, alone, meridiem }: Record<string, string | undefined>): MomentForm {
  const ending = suffix ?? meridiem ?? '';
  const clock = `:mm${seconds || alone ? ':ss' : ''}`;
  const time = /m$/i.test(ending) ? `hh${clock} A` : `HH${clock}${ending.toUpperCase()}`;
  if (!date) return time;
  return (/\d/.test(date) ? DATE : date.toUpperCase()) + (joint ? joint.toUpperCase() + time : '');
}

export const wantsDate = (form: MomentForm): boolean => form.includes('DD');
export const wantsTime = (form: MomentForm): boolean => form.includes('mm');

/** The form that says all that was said and no more, or else one that what was said can complete. */
export function bestForm(forms: MomentForm[], { wall, hasDate, hasTime }: Edge): MomentForm | undefined {
  const exact = forms.filter((form) => wantsDate(form) === hasDate && wantsTime(form) === hasTime);
  const [best] = preferring(exact, (form) => form.includes('ss') === (wall % 60_000 !== 0));
  return best ?? forms.find((form) => (wantsDate(form) && hasDate) || (wantsTime(form) && hasTime));
}

export function formatMoment(stamp: Stamp, form: MomentForm, timeZone: string): string {
  const { wall, offset: said } = stamp;
  const offset = form.includes('Z') ? (said ?? offsetAt(wall, timeZone)) : 0;
  // A form with no place for the zone that was said takes the person's own time.
  const shown = said === undefined || form.includes('Z') ? wall : wallClock(wall - said * 60_000, timeZone);
  const [YYYY, MM, DD, HH, mm, ss] = new Date(shown).toISOString().split(/\D/);
  const [hh, A] = [`${Number(HH) % 12 || 12}`.padStart(2, '0'), Number(HH) < 12 ? 'AM' : 'PM'];
  const Z = offset ? (offset < 0 ? '-' : '+') + new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16) : 'Z';
  const fields: Record<string, string> = { YYYY, MM, DD, HH, hh, mm, ss, A, Z };
  return form.replace(/YYYY|MM|DD|HH|hh|mm|ss|A|Z/g, (field) => fields[field]);
}
