import type { Json } from '../../../../core/types.ts';
import { phrasesIn } from '../../language/matching.ts';
import { contains, type Span, type Utterance } from '../../language/utterance.ts';
import type { Probe } from '../../prompt/probe.ts';
import { evidence, graded } from '../../scoring.ts';
import { CURRENCY_SIGNS, codeKindOf, codesOf } from '../../values/codes.ts';
import { bestForm, formatMoment, type MomentForm } from '../../values/moment-forms.ts';
import { type Moment, wallClock } from '../../values/moments.ts';
import { cueBefore, namingsBefore, sideAgreement, sideOfSlot } from '../cues.ts';
import type { Candidate, OpenObject, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { scoreTexts } from './written.ts';

const HALF_A_DAY = 12 * 3_600_000;
const WORDS_TOO = /^(?:ALL|TRY|TOP|CUP|PEN|MAD|BOB|GEL|SOS|RUB|COP|MOP|BAM|RON|AMD|PHP|YER)$/;

/** The 7 of "an alarm for 7", which is a time only to a slot that wants one. */
function bareHours({ utterance, quantities, moments, clock }: Scene): Moment[] {
  if (moments.some((moment) => moment.hasTime)) return [];
  return quantities.flatMap(({ start, end, value, unit, mention }) => {
    const [[before], [after]] = [utterance.before({ start, end }, 1), utterance.after({ start, end }, 1)];
    const isHour = Number.isInteger(value) && value >= 1 && value <= 23 && !unit && !mention?.isOrdinal;
    const standsAlone =
      /^(?:|for|to|it|at)$/.test(before?.lower ?? '') &&
      !(after?.isContent && after.gap === ' ' && !moments.some((moment) => contains(moment, after)));
    if (!isHour || !standsAlone || moments.some((moment) => contains(moment, { start, end }))) return [];
    const wall = new Date(moments.find((moment) => moment.hasDate)?.wall ?? wallClock(clock.now, clock.timeZone));
    wall.setUTCHours(value, 0, 0);
    return [{ start, end, wall, hasDate: false, hasTime: true, lacksMeridiem: value < 12 }];
  });
}

/** Where a moment stands, when its slot is one end of a period. */
export function limitAt(slot: Slot, moment: Moment | undefined): Candidate['limit'] {
  const side = sideOfSlot(slot);
  return side !== 0 && moment?.hasDate ? { side, time: moment.wall.getTime() } : undefined;
}

/** Dates and times, in the form that the slot asks for. The rules alone decide: the model cannot do calendars. */
export function momentCandidates(scene: Scene, slot: Slot, forms: MomentForm[]): Candidate[] {
  const { timeZone } = scene.clock;
  return [...scene.moments, ...(slot.isRequired ? bareHours(scene) : [])].flatMap((moment) => {
    const form = bestForm(moment, forms);
    if (!form) return [];
    const evening = { ...moment, wall: new Date(moment.wall.getTime() + HALF_A_DAY) };
    const wantsTime = form.includes('mm');
    const isExact = form.includes('DD') === moment.hasDate && wantsTime === moment.hasTime;
    const lacksTime = wantsTime && !moment.hasTime && scene.moments.some((other) => other.hasTime);
    const merit =
      (slot.isRequired ? 4 : 2) +
      (cueBefore(scene, slot, moment) + namingsBefore(scene, slot, moment)) * 0.75 +
      sideAgreement(scene, slot, moment) * 1.5 +
      sideOfSlot(slot) * 0.25 +
      Number(isExact) * 0.5 -
      Number(lacksTime) * 1.5;
    const isQuoted = scene.utterance.quotations.some(
      (quotation) => contains(quotation, moment) && !contains(moment, quotation),
    );
    return {
      value: formatMoment(moment, form, timeZone),
      twin: moment.lacksMeridiem && wantsTime ? formatMoment(evening, form, timeZone) : undefined,
      from: 'request',
      span: { start: moment.start, end: moment.end },
      features: {},
      limit: limitAt(slot, moment),
      merit: isQuoted ? merit - 3 : merit,
    };
  });
}

export function asksForCode({ name, description, shapes }: Slot): boolean {
  return Boolean(codeKindOf(name) && (shapes[0].pattern || /\b(?:code|ISO)\b/i.test(`${name} ${description}`)));
}

export function takesCode(slot: Slot): boolean {
  return codeKindOf(slot.name) === 'currency' || asksForCode(slot);
}

function signsOf({ text }: Utterance, code: string): Span[] {
  return [...text.matchAll(/[$€£¥₹]/g)]
    .filter(([sign]) => CURRENCY_SIGNS[sign] === code)
    .map(({ index }) => ({ start: index, end: index + 1 }));
}

/** "Japanese yen" as JPY, "French" as fr. */
export function* codeCandidates(scene: OpenObject, slot: Slot): Probe<Candidate[]> {
  const kind = codeKindOf(slot.name);
  const codes = kind ? [...codesOf(kind)] : [];
  const { utterance } = scene;
  // "ALL" and "TRY" are currencies, and also words.
  const isCode = (code: string, span: Span): boolean => utterance.show(span) === code || !WORDS_TOO.test(code);
  const found = codes.flatMap(([code, names]) =>
    [
      ...names.flatMap((name) => phrasesIn(utterance, name)),
      ...(kind === 'currency'
        ? phrasesIn(utterance, code).filter((span) => span.end - span.start === 3 && isCode(code, span))
        : []),
      ...signsOf(utterance, code),
    ].map((span) => ({ code, span })),
  );
  const longest = found.filter(
    (inner) => !found.some((outer) => contains(outer.span, inner.span) && !contains(inner.span, outer.span)),
  );
  const chances = yield* scoreTexts(
    scene,
    slot.lead,
    longest.map(({ code }) => ` "${code}`),
  );
  return longest.map(({ code, span }, i) => ({
    value: code,
    from: 'request',
    span,
    features: evidence('code', {
      isOffered: true,
      isAskedFor: asksForCode(slot),
      opens: graded(chances[i]),
      cueBefore: cueBefore(scene, slot, span),
      side: sideAgreement(scene, slot, span),
    }),
  }));
}

/** Lists and objects that the person wrote out as JSON, or nearly. */
export function literalCandidates(scene: Scene, slot: Slot): Candidate[] {
  const { text } = scene.utterance;
  const candidates: Candidate[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: bracket, index } of text.matchAll(/[[\]{}]/g)) {
    if ('[{'.includes(bracket)) {
      if (depth++ === 0) start = index;
    } else if (depth > 0 && --depth === 0) {
      const span = { start, end: index + 1 };
      const value = parseLoosely(text.slice(start, span.end));
      const merit = (slot.isRequired ? 6 : 2) + cueBefore(scene, slot, span);
      if (value !== undefined) candidates.push({ value, from: 'request', span, features: {}, merit });
    }
  }
  return candidates;
}

function parseLoosely(text: string): Json | undefined {
  for (const attempt of [text, text.replaceAll("'", '"').replaceAll('(', '[').replaceAll(')', ']')]) {
    try {
      return JSON.parse(attempt);
    } catch {
      // The next attempt is more forgiving.
    }
  }
  return undefined;
}

/** The "cm" of "5cm", which is not a word of its own. */
export function unitCandidates({ quantities, utterance }: Scene, slot: Slot): Candidate[] {
  if (!/\bunits?\b/.test(slot.name)) return [];
  return quantities.flatMap(({ mention, end }) => {
    const span = { start: mention?.end ?? end, end };
    const value = utterance.copy(span);
    return /^\p{L}+$/u.test(value) ? [{ value, from: 'request', span, features: {}, merit: 1 }] : [];
  });
}
