import { bestBy } from '../../../core/best-by.ts';
import { atPointer } from '../../../core/json.ts';
import { validate } from '../../../core/schema/index.ts';
import type { Quantity } from '../../../core/text/quantities.ts';
import { around, contains, overlaps, type Span, sharedLength } from '../../../core/text/spans.ts';
import { DAY_MS, MONTHS, WEEKDAYS } from '../../../core/text/time/calendar.ts';
import { findMoments, type Moment } from '../../../core/text/time/moments.ts';
import { type Edge, Resolver, type Said, type Stretch } from '../../../core/text/time/stretches.ts';
import { type DayPart, HOUR } from '../../../core/text/time/times.ts';
import { bestForm, formatMoment, wantsTime } from '../moment-forms.ts';
import type { Converted, Scene } from '../scene.ts';
import type { Slot } from '../slots.ts';
import { Utterance } from '../utterance.ts';
import { readValues } from '../values.ts';
import { type End, type Place, placeOf } from './ends.ts';

/** One phrase, or the two of a range. `only` is the end that the reader points at, if not at both. */
type Phrase = Span & { from: Moment; to?: Moment; only?: End };
/** What the words before a phrase make of it: "since May" is open at its end, and "before May" leaves May out. */
type Bound = { end: End; isOutside: boolean };
type Length = Span & { seconds: number; hasTime: boolean };

/** Among the pointed words, one of these that no rule took means that the date was not read whole. */
const TELLING = new RegExp(
  String.raw`\d|\b(?:${[...MONTHS, ...WEEKDAYS].join('|')}|day|week|month|year|next|last|ago|half|quarter|other|this time|same)s?\b`,
);
const OPENING =
  /\b(?:since|(?:starting|beginning)(?: from| on| in)?|as (?:of|from)|effective|or after|(?<out>after|later than|newer than)) (?:the )?$/;
const CLOSING =
  /\b(?:by|until|through|up to|no later than|or before|(?<out>before|prior to|earlier than|older than)) (?:the )?$/;
const EXCLUSIVE = /exclusive|excluded|not includ/i;
const PARTS_BY_WORD: [RegExp, DayPart][] = [
  [/\b(?:morning|breakfast)\b/, 'morning'],
  [/\b(?:afternoon|evening|dinner|supper)\b/, 'evening'],
  [/\b(?:to)?night\b/, 'night'],
];
/** The hours that a search takes a part of the day to cover. */
const HOURS_OF: Record<DayPart, number[]> = {
  morning: [0, 12],
  afternoon: [12, 18],
  evening: [17, 24],
  night: [17, 24],
};

const isPeriod = ({ start, end }: Stretch): boolean => start.wall !== end.wall;

function phrasesOf(moments: Moment[]): Phrase[] {
  const openers = moments.filter((moment, i) => moments[i - 1]?.until !== moment);
  return openers.map((from) => ({ start: from.start, end: (from.until ?? from).end, from, to: from.until }));
}

/** The phrases among the pointed words, and all those of the message. None unless the words are read whole. */
function readAt(scene: Scene, slot: Slot, span: Span, place: Place): { pointed: Phrase[]; moments: Moment[] } {
  const { transcript, clock, form } = scene;
  const isWhole = (moments: Moment[]): boolean => {
    const { start, end } = transcript.locate(span);
    const rest = [...transcript.text.slice(start, end)].map((letter, i) => {
      const origin = transcript.origin({ start: start + i, end: start + i + 1 });
      return moments.some((moment) => overlaps(moment, origin)) ? ' ' : letter;
    });
    return (
      moments.some((moment) => overlaps(moment, span)) && !TELLING.test(rest.join('').replace(/\bfor [\d.]+ \w+/, ''))
    );
  };
  const wantsOne = !place.partner && !form.fields.some(({ dimension }) => dimension === 'time');
  const isRange = scene.moments.some((moment) => moment.until && overlaps(moment, span));
  const kind = slot.takes.includes('time') ? 'time' : 'date';
  const moments =
    isWhole(scene.moments) && !(wantsOne && isRange)
      ? scene.moments
      : findMoments(transcript, clock, { ...span, kind, takesDate: slot.takes.includes('date'), wantsOne });
  return { moments, pointed: isWhole(moments) ? phrasesOf(moments).filter((phrase) => overlaps(phrase, span)) : [] };
}

/** What an earlier call that this message goes on with says of the slot or its partner. */
function saidEarlier({ revising: step, clock }: Scene, slot: Slot, { partner }: Place): Said | undefined {
  if (!step) return undefined;
  const [own, other] = [slot, partner].map((one) => one && atPointer(step.call.arguments, one.pointer));
  const value = own ?? other;
  const utterance = typeof value === 'string' ? new Utterance(value) : new Utterance(step.words.message, step.words);
  const [moment] = readValues(utterance, clock).moments;
  return moment && { date: moment.date, part: moment.part, time: own || !other ? moment.time : undefined };
}

/** A phrase with what the rest of the message, or else the earlier call, adds to it: its day, time or part of day. */
function completed(scene: Scene, slot: Slot, place: Place, { from: own, to }: Phrase, all: Moment[]): Said {
  if (own.time?.isRelative) return own;
  const moments = all.filter((moment) => moment !== to);
  const others = moments.filter((moment) => moment !== own && !moment.time?.isRelative);
  const needsBoth = slot.takes.length === 2;
  const earlier = needsBoth && !(own.date && own.time) ? saidEarlier(scene, slot, place) : undefined;
  const dated = others.filter(({ date }) => date);
  // Of several days, a time is on the one said last before it, or else on the first.
  const day = own.date ? own : (dated.findLast(({ end }) => end <= own.start) ?? dated[0]);
  const timed = dated.length === 0 && (needsBoth || own.part) ? phrasesOf(others).filter(({ from }) => from.time) : [];
  const hour = own.time
    ? own
    : timed.length === 1
      ? (place.end === 'end' && !to && timed[0].to) || timed[0].from
      : undefined;
  const parts = PARTS_BY_WORD.filter(([pattern]) => pattern.test(scene.transcript.text)).map(([, part]) => part);
  const time = hour?.time ?? earlier?.time;
  const isOnlyTime = phrasesOf(moments).filter(({ from }) => from.time).length <= 1;
  const partNearby = time?.lacksMeridiem && parts.length === 1 && isOnlyTime ? parts[0] : undefined;
  return {
    date: slot.takes.includes('date') || day?.date?.grain === 1 ? (day?.date ?? earlier?.date) : undefined,
    time,
    part: own.part ?? hour?.part ?? (day?.time ? undefined : day?.part) ?? partNearby ?? earlier?.part,
  };
}

function boundOf({ from: { before, after }, to }: Phrase): Bound | undefined {
  if (to) return undefined;
  const [opening, closing] = [OPENING.exec(before), CLOSING.exec(before)];
  if (closing) return { end: 'end', isOutside: Boolean(closing.groups?.out) };
  if (opening) return { end: 'start', isOutside: Boolean(opening.groups?.out) };
  return /^ (?:onwards?|forwards?|on(?:$|[,.])|(?:or|and) (?:later|after))/.test(after)
    ? { end: 'start', isOutside: false }
    : undefined;
}

/** The length in "at 2 pm for an hour", when the tool has no slot of its own for one. */
function lengthIn({ quantities, utterance, form, moments }: Scene): Quantity | undefined {
  if (form.fields.some(({ kind, dimension }) => kind === 'number' && dimension === 'time')) return undefined;
  const lengths = quantities.filter(
    (one) => one.unit?.dimension === 'time' && !one.isTerm && !moments.some((moment) => overlaps(moment, one)),
  );
  return lengths.length === 1 && /\b(?:for|lasting) $/i.test(utterance.text.slice(0, lengths[0].start))
    ? lengths[0]
    : undefined;
}

function lasting({ start }: Stretch, length: Quantity, words: string): Stretch[] {
  const duration = Math.round(length.value * (length.unit?.size ?? 0) * 1000);
  // Three days from Monday end on Wednesday, and three nights on Thursday. Months differ in length.
  const wall = start.wall + duration - (start.hasTime || /night/i.test(words) ? 0 : DAY_MS);
  const isExact = (length.unit?.size ?? 0) < 2e6 && duration < 1e12 && (start.hasTime || duration % DAY_MS === 0);
  return isExact ? [{ start, end: { ...start, wall, day: Math.floor(wall / DAY_MS) } }] : [];
}

const daysLater = (edge: Edge, count: number): Edge => ({
  ...edge,
  day: edge.day + count,
  wall: edge.wall + count * DAY_MS,
});

/** The edge that a slot takes of a stretch, or nothing where that is not clear. */
function edgeFor(slot: Slot, end: End | undefined, stretch: Stretch, bound: Bound | undefined): Edge | undefined {
  if (bound?.isOutside && !stretch.start.hasTime && isPeriod(stretch)) {
    const [edge, step] = bound.end === 'start' ? [stretch.end, 1] : [stretch.start, -1];
    const leavesOut = /after|before/.test(slot.name) && !/\bon or\b/i.test(`${slot.name} ${slot.description}`);
    return (leavesOut && !slot.takes.includes('time')) || EXCLUSIVE.test(slot.description)
      ? edge
      : daysLater(edge, step);
  }
  const side = end && isPeriod(stretch) && bound?.end === 'start' ? end : (bound?.end ?? end);
  const isBrief = stretch.start.day === stretch.end.day || stretch.end.wall - stretch.start.wall < DAY_MS;
  // A slot that is no end takes the start of some hours, but no one day stands for a week.
  if (!side && isPeriod(stretch) && !(stretch.start.hasTime && isBrief)) return undefined;
  const edge = stretch[side ?? 'start'];
  const isExclusive = end === 'end' && !edge.hasTime && !bound?.isOutside && EXCLUSIVE.test(slot.description);
  return isExclusive ? daysLater(edge, 1) : edge;
}

function written(scene: Scene, slot: Slot, edge: Edge, closesDay: boolean): string | undefined {
  const form = bestForm(slot.forms, edge);
  if (!form) return undefined;
  let { wall, offset } = edge;
  if (wantsTime(form) && !edge.hasTime && closesDay && !EXCLUSIVE.test(slot.description)) wall += DAY_MS - 1000;
  // "Friday at midnight" is on Friday, unless its time goes into the call too.
  if (!wantsTime(form) && !scene.form.fields.some(({ kind, takes }) => kind === 'moment' && takes.includes('time')))
    [wall, offset] = [edge.day * DAY_MS, undefined];
  const value = formatMoment({ wall, offset }, form, scene.clock.timeZone);
  return validate(slot.shape, value, scene.tool.parameters).length === 0 ? value : undefined;
}

/** One value, a choice between two, or neither. */
function valueIn(scene: Scene, slot: Slot, stretches: Stretch[], end?: End, bound?: Bound): Omit<Converted, 'span'> {
  const closesDay = (bound?.end ?? end) === 'end';
  const all = stretches.flatMap((stretch) => {
    const edge = edgeFor(slot, end, stretch, bound);
    const isEndOfDay = bound?.isOutside && !isPeriod(stretch) ? !closesDay : closesDay;
    return (edge && written(scene, slot, edge, isEndOfDay)) ?? [];
  });
  const values = [...new Set(all)];
  return values.length > 1 ? { options: values.map((value) => ({ value, label: value })) } : { value: values[0] };
}

/** "Tomorrow morning" is no one time, but a search may cover it. */
function overPart(resolver: Resolver, { date, part }: Said): Stretch[] {
  const [from, to] = HOURS_OF[part as DayPart].map((hour) => ({ seconds: hour * HOUR }));
  return date ? resolver.range({ date, time: from }, { time: to }) : [];
}

/** The date or time that the words state, in the slot's form. `isPast` says which Friday "Friday" is. */
export function toMoment(scene: Scene, slot: Slot, span: Span, isPast: boolean): Converted[] {
  const place = placeOf(scene.form, slot);
  const length = place.partner && lengthIn(scene);
  const [opener] = scene.moments;
  const isLength = length && opener && place.end === 'end' && overlaps(length, span);
  const { pointed, moments } = readAt(scene, slot, isLength ? opener : span, place);
  const gives = ({ from, to }: Phrase): boolean =>
    slot.takes.some((kind) => [from, to].some((one) => one?.[kind as 'date' | 'time'] || one?.time?.isRelative));
  const phrases = pointed.filter(gives);
  if (phrases.length === 0) return afterLength(scene, slot, span, isPast);
  return (slot.isList ? phrases : bestBy(phrases, 1, (one) => sharedLength(one, span))).flatMap((phrase) => {
    const converted = fromPhrase(scene, slot, place, narrowed(phrase, span, place), moments, isPast);
    if (converted.value === undefined && !converted.options) return [];
    return isLength ? { ...converted, span: around(length) } : converted;
  });
}

/** "Give them two weeks": a length of time, to a slot that takes a date, counts from now. */
function afterLength(scene: Scene, slot: Slot, span: Span, isPast: boolean): Converted[] {
  const length = scene.quantities.findLast((one) => contains(one, span) && one.unit?.dimension === 'time');
  if (!length || scene.moments.length > 0) return [];
  const words = scene.utterance.copy(length);
  const [moment] = readValues(new Utterance(isPast ? `${words} ago` : `in ${words}`), scene.clock).moments;
  const { value } = moment ? valueIn(scene, slot, new Resolver(scene.clock, isPast).one(moment)) : {};
  return value === undefined ? [] : [{ value, span: around(length) }];
}

/** The seconds from the start to the end of a range among the words, as in "2-4pm". */
export function lengthOfRange({ moments, clock }: Scene, span: Span): Length | undefined {
  const phrase = phrasesOf(moments).find((one) => one.to && overlaps(one.to, span));
  const [stretch] = phrase?.to ? new Resolver(clock, false).range(phrase.from, phrase.to) : [];
  if (!phrase?.to || !stretch || stretch.start.hasTime !== stretch.end.hasTime) return undefined;
  const seconds = (stretch.end.wall - stretch.start.wall) / 1000;
  return { start: phrase.to.start, end: phrase.end, seconds, hasTime: stretch.start.hasTime };
}

/** To a slot that has no partner, each end of "from Monday to Friday" stands alone, unless it leans on the other. */
function narrowed(phrase: Phrase, span: Span, { partner }: Place): Phrase {
  const { from, to } = phrase;
  if (!to || (overlaps(from, span) && overlaps(to, span))) return phrase;
  const [own, other] = overlaps(from, span) ? [from, to] : [to, from];
  const leans = own.time?.lacksMeridiem || (own.date?.cycle === 'month' && other.date?.cycle !== 'month');
  if (partner || leans) return { ...phrase, only: own === from ? 'start' : 'end' };
  return { ...around(own), from: own };
}

function fromPhrase(
  scene: Scene,
  slot: Slot,
  place: Place,
  phrase: Phrase,
  moments: Moment[],
  isPast: boolean,
): Converted {
  const { from, to, only } = phrase;
  const { partner, isGuess } = place;
  const end = partner ? place.end : (only ?? place.end);
  const bound = boundOf(phrase);
  const isSince = !to && /\bsince (?:the )?$/.test(from.before);
  const resolver = new Resolver(scene.clock, isPast || isSince);
  const said = completed(scene, slot, place, phrase, moments);
  const length = partner && !isGuess && !to && !bound?.isOutside && bound?.end !== 'end' && lengthIn(scene);
  const isVague = said.part && !said.time && !to && slot.forms.every(wantsTime);

  let stretches = to ? resolver.range(to.date && !from.date ? from : said, to, end === 'end') : resolver.one(said);
  if (isVague) stretches = partner && scene.tool.effect === 'read_only' ? overPart(resolver, said) : [];
  else if (length) stretches = stretches.flatMap((one) => lasting(one, length, scene.utterance.copy(length)));
  else if (partner && !isGuess && end === 'end' && !to && !isSince && !isPast)
    stretches = afterStart(resolver, said, from, moments) ?? stretches;

  const spanFor = (own: End | undefined): Span => {
    const words = to && own && (partner || only) ? (own === 'start' ? from : to) : phrase;
    const half =
      slot.takes.length === 1 && 'halves' in words
        ? words.halves.find(({ kind }) => kind === slot.takes[0])
        : undefined;
    return around(half ?? words);
  };
  const valueFor = (one: Slot, own: End | undefined): Converted => {
    const endsNow = isSince && own === 'end' && one === partner;
    const meant = endsNow ? resolver.one({ time: { seconds: 0, isRelative: true } }) : stretches;
    return { span: spanFor(own), ...valueIn(scene, one, meant, own, endsNow || length ? undefined : bound) };
  };
  const converted = valueFor(slot, end);
  if (!partner || !end || stretches.length === 0) return converted;

  const isClosed = Boolean(length) || (isPeriod(stretches[0]) && !bound);
  const isNeeded = isClosed || (isSince && end === 'start' && partner.isRequired);
  const alone = isGuess && isClosed && !to && !length ? 'asks' : isNeeded && !isGuess ? 'fills' : 'stands';
  const other = valueFor(partner, end === 'start' ? 'end' : 'start');
  const whole = { start: phrase.start, end: length ? Math.max(length.end, phrase.end) : phrase.end };
  return { ...converted, period: { end, partner, other, span: whole, alone } };
}

/** An end that is said apart from its start, as in "starts at 2 pm on Friday and ends at 4", still comes after it. */
function afterStart(resolver: Resolver, said: Said, own: Moment, moments: Moment[]): Stretch[] | undefined {
  const start = moments.findLast((one) => one.end <= own.start && (own.date ? one.date : one.time));
  if (!start || start.until || contains(start, own) || (own.date && own.date.grain > 1)) return undefined;
  const to = own.date ? said : { ...said, date: undefined };
  const stretches = resolver.range({ ...start, date: start.date ?? said.date }, to);
  return stretches.length > 0 ? stretches.map(({ end }) => ({ start: end, end })) : undefined;
}
