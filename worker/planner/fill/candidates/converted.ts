import type { Json } from '../../../../core/types.ts';
import { phrasesIn } from '../../language/matching.ts';
import { contains } from '../../language/utterance.ts';
import type { Probe } from '../../prompt/probe.ts';
import { evidence, graded } from '../../scoring.ts';
import { codeKindOf, codesOf } from '../../values/codes.ts';
import { bestForm, formatMoment, type MomentForm } from '../../values/moment-forms.ts';
import { type Candidate, cueBefore, type OpenObject, type Scene } from '../scene.ts';
import type { Shape } from '../shapes.ts';
import type { Slot } from '../slots.ts';
import { scoreTexts } from './written.ts';

const HALF_A_DAY = 12 * 3_600_000;
const STARTS =
  /\b(?:start|from|since|after|begin|depart\w*|check(?:ing)? ?in|pick(?:ing)? ?up|min|between|leav\w+|arriv\w+|born|birth)\b/i;
const ENDS =
  /\b(?:end|until|till|through|before|return\w*|back|check(?:ing)? ?out|drop(?:ping)? ?off|max|due|deadline|to$)\b/i;

/** 1 for a beginning, -1 for an end. */
const sideOf = (text: string): number => Number(STARTS.test(text)) - Number(ENDS.test(text));

/** Dates and times, in the form that the slot asks for. The rules alone decide: the model cannot do calendars. */
export function momentCandidates(scene: Scene, slot: Slot, forms: MomentForm[]): Candidate[] {
  const { timeZone } = scene.clock;
  return scene.moments.flatMap((moment) => {
    const form = bestForm(moment, forms);
    if (!form) return [];
    const evening = { ...moment, wall: new Date(moment.wall.getTime() + HALF_A_DAY) };
    const wantsTime = form.includes('mm');
    const lead = scene.utterance
      .before(moment, 3)
      .reverse()
      .map((word) => word.lower)
      .join(' ');
    const side = sideOf(slot.name);
    const agreement = side * sideOf(lead.replace(/.*\b(?=to$)/, ''));
    const lacksTime = wantsTime && !moment.hasTime && scene.moments.some((other) => other.hasTime);
    const merit =
      (slot.isRequired ? 4 : 2) +
      cueBefore(scene, slot, moment) +
      agreement * 1.5 +
      side * 0.25 -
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
      merit: isQuoted ? merit - 3 : merit,
    };
  });
}

export function wantsCode(slot: Slot, shape: Shape): boolean {
  const kind = codeKindOf(slot.name);
  return Boolean(
    kind && (kind === 'currency' || shape.pattern || /\b(?:code|ISO)\b/i.test(`${slot.name} ${slot.description}`)),
  );
}

/** "Japanese yen" as JPY, "French" as fr. */
export function* codeCandidates(scene: OpenObject, slot: Slot): Probe<Candidate[]> {
  const kind = codeKindOf(slot.name);
  const codes = kind ? [...codesOf(kind)] : [];
  const found = codes.flatMap(([code, names]) =>
    [...names, ...(kind === 'currency' ? [code] : [])]
      .flatMap((name) =>
        phrasesIn(scene.utterance, name).filter(
          (span) => name !== code || scene.utterance.show(span) === code || /^(?:usd|eur|gbp|jpy)$/i.test(code),
        ),
      )
      .map((span) => ({ code, span })),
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
    features: evidence('code', { isOffered: true, opens: graded(chances[i]), cueBefore: cueBefore(scene, slot, span) }),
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
