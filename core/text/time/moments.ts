// Finds the phrases that give a date, a time or both, and the ranges that two of them make.
import { contains, overlaps, type Span } from '../spans.ts';
import type { Clock } from './calendar.ts';
import { MONTHS, UNITS, WEEKDAYS } from './calendar.ts';
import { readFigures, readLocal } from './chrono.ts';
import { ALONE, dateAt, dayOfMonth, daysAway, yearOf } from './dates.ts';
import { type Dating, inside, UNREADABLE } from './datings.ts';
import { type DayPart, hoursAt, type Timing, timeAt } from './times.ts';
import { rule, type Transcript } from './transcript.ts';

type Kind = 'date' | 'time';
type Content = { date?: Dating; time?: Timing; part?: DayPart };
/** Its span is in the transcript. */
type Piece = Span & Content & { isWeak?: boolean; isNumber?: boolean };
type Company = [previous?: Piece, next?: Piece];

/** One phrase, as said. What it comes to depends on its company and on the slot. */
export interface Moment extends Span, Content {
  /** The words of its date and of its time, when it has both. */
  halves: (Span & { kind: Kind })[];
  /** In the transcript, the words just before it and just after. */
  before: string;
  after: string;
  /** The other end, if it opens a range. */
  until?: Moment;
}

/** Words that are known to be a date or a time, so that "7" or "May" counts. `wantsOne` rules out a range. */
export type Hint = Span & { kind: Kind; takesDate: boolean; wantsOne: boolean };

const MONTH = `(?:${MONTHS.join('|')})`;
const FIGURES = rule(
  String.raw`\d{4}-\d\d-\d\dt[\d:.]+(?:z|[+-]\d\d:?\d\d)?|(?:\d{1,4}|${MONTH})([-/.])(?:\d\d?|${MONTH})\1\d{1,4}|\d\d?/\d\d?`,
);
const DAY_NUMBER = rule(String.raw`[0-3]?\d${ALONE}`);
const DAY_PART = rule(
  '(?<today>tonight|this (?=[mae]))(?<part>morning|afternoon|evening)?|(?<last>last )?(?:(?:in )?the |at )?(?<other>morning|afternoon|evening|night)',
);
const MAY_HOLD_ONE = new RegExp(
  String.raw`\d|day|morrow|night|noon|morning|evening|week|month|quarter|year|decade|hour|now|td\b|eod|mas\b|easter|thanksg|hallow|valentine|${MONTH}`,
);
const RANGE = /^ ?(?:-+|~|to|(?:up )?until|through(?: to)?|up to) ?(?:on |at )?$/;
const SAME_PHRASE = /^(?:'s|,| -)? ?(?:(?:at|on|@|by|from|between|of|around|about|for|starting) ?){0,2}$/;
const BEFORE_TIME = /(?:\b(?:at|around)(?: about)? |@ ?)$/;
const BEFORE_DATE = /\b(?:in|on|of|for|by|since|from|during|between|until|through|before|after|due) $/;
/** After a number or an ordinal, a word that makes it a count: "the 3rd row", "at 4 tables". */
const COUNTED =
  /^ (?!(?:at|in|on|for|to|and|or|from|please|with|until|through|so|if|is|was|as|instead|then|but)\b)[a-z]/;
/** Words that lean on the date after them, and that no rule took with it: "the second payday after Friday". */
const LEFT_OVER = new RegExp(
  String.raw`\b(?:(?:minute|hour|day|night|week|month|year|${WEEKDAYS.join('|')})s? (?:before|after)|(?:half|part|eve|week|weekend|day) of|fiscal|financial|fy) ?(?:the )?$`,
);

function partAt(transcript: Transcript, start: number): Piece | undefined {
  const match = transcript.match(DAY_PART, start);
  if (!match) return undefined;
  const { today, part, last, other } = match.groups ?? {};
  const date = today || last ? daysAway(last ? -1 : 0) : undefined;
  return { start, end: start + match[0].length, date, part: (part ?? other ?? 'night') as DayPart };
}

/** The longest reading at a place. A weak one may be both a date and a time. */
function pieceAt(transcript: Transcript, start: number, locale: string, wantsOne: boolean): Piece | undefined {
  const [date, time] = [dateAt(transcript, start), timeAt(transcript, start, wantsOne)];
  const [figures] = transcript.match(FIGURES, start) ?? [];
  const [digits] = transcript.match(DAY_NUMBER, start) ?? [];
  const readings: Piece[] = [
    figures && { ...readFigures(figures, locale), end: start + figures.length },
    date,
    time,
    partAt(transcript, start),
    digits && { date: dayOfMonth(Number(digits)), end: start + digits.length, isWeak: true, isNumber: true },
  ].flatMap((reading) => (reading ? { ...reading, start } : []));
  const end = Math.max(...readings.map((reading) => reading.end));
  const longest = readings.filter((reading) => reading.end === end);
  return longest.find(({ isWeak }) => !isWeak) ?? (longest.length > 0 ? Object.assign({}, ...longest) : undefined);
}

function piecesIn(transcript: Transcript, clock: Clock, hint?: Hint): Piece[] {
  const pieces: Piece[] = [];
  const local = readLocal(transcript.text, clock);
  if (!hint && local.length === 0 && !MAY_HOLD_ONE.test(transcript.text)) return [];
  for (const start of transcript.starts) {
    const isInFigure = /\d[.,:]$|[#$€£]$/.test(transcript.text.slice(Math.max(0, start - 2), start));
    if (isInFigure || start < (pieces.at(-1)?.end ?? 0)) continue;
    const own = hoursAt(transcript, start) ?? pieceAt(transcript, start, clock.locale, Boolean(hint?.wantsOne));
    const rival = local.find((one) => one.start <= start && one.end > start && one.end > (own?.end ?? 0));
    const piece = rival ?? own;
    if (piece) pieces.push({ ...piece, start });
  }
  return pieces;
}

function isRange(transcript: Transcript, a: Span | undefined, b: Span | undefined): boolean {
  if (!a || !b) return false;
  const gap = transcript.text.slice(a.end, b.start);
  return RANGE.test(gap) || (/^ (?:and|&) $/.test(gap) && /\bbetween\b(?!.* and )/.test(transcript.before(a.end)));
}

const isBeside = (transcript: Transcript, a: Span | undefined, b: Span | undefined): boolean =>
  Boolean(a && b && SAME_PHRASE.test(transcript.text.slice(a.end, b.start)));

/** Whether a weak piece is a date or a time, by its company. `previous` is settled already. */
function kindOf(transcript: Transcript, piece: Piece, [previous, next]: Company, hint?: Hint): Kind | undefined {
  const { start, end, date, time, isNumber } = piece;
  const [before, isCount] = [transcript.before(start), COUNTED.test(transcript.text.slice(end, end + 12))];
  const [opens, closes] = [isRange(transcript, piece, next), isRange(transcript, previous, piece)];
  const other = closes ? previous : opens && !next?.isWeak ? next : undefined;
  const isCalendarDay = (one?: Piece): boolean =>
    one?.date?.grain === 1 &&
    /\d(?! (?:day|week|month|year))/.test(transcript.text.slice(one.start, one.end).replace(/\d+/g, '0'));
  const countsThings = isCount && /^ (?:\w+s|people)\b/.test(transcript.text.slice(end, end + 16));
  if (time && BEFORE_TIME.test(before) && (!countsThings || isBeside(transcript, piece, next))) return 'time';
  const isBeforePart = next?.part && next.start <= end + 1 && !transcript.text.startsWith(' at ', next.end);
  if (time && (other?.time || isBeforePart)) return 'time';
  if (date && other?.date && (!isNumber || isCalendarDay(other))) return 'date';
  if (time && isBeside(transcript, previous, piece) && (opens || (previous?.part && !isCount && !/for $/.test(before))))
    return 'time';
  // The 2 of "2 to 3 weeks ago" is no day of the month.
  if (isNumber && opens && other?.date && hint?.kind === 'date') return undefined;
  const isHinted = hint && overlaps(hint, transcript.origin({ start, end: opens && next ? next.end : end }));
  if (isHinted && piece[hint.kind] && !(date && !isNumber && BEFORE_DATE.test(before) && hint.takesDate))
    return hint.kind;
  if (!date || isNumber) return undefined;
  if (isHinted) return 'date';
  if (date.cycle === 'month')
    return !isCount && (transcript.text.startsWith('the ', start) || BEFORE_DATE.test(before)) ? 'date' : undefined;
  const isPlainMonth = date.grain === UNITS.month && !transcript.text.startsWith('may', start);
  return isPlainMonth || BEFORE_DATE.test(before) ? 'date' : undefined;
}

/** "Sat" and "sun" are days only beside a time or after a word that leads to one, and never in "Sun City". */
function isOtherWord(transcript: Transcript, piece: Piece, next: Piece | undefined): boolean {
  if (piece.end - piece.start > 9 || !/^(?:sun|sat|wed|mon|satur|frid)$/i.test(transcript.typed(piece))) return false;
  const after = transcript.typed({ start: piece.end - 1, end: Math.min(piece.end + 2, transcript.text.length) });
  if (/^ \p{Lu}/u.test(after.slice(3))) return true;
  const isLedTo = BEFORE_DATE.test(transcript.before(piece.start));
  return !isLedTo && !isBeside(transcript, piece, next) && !isRange(transcript, piece, next);
}

function settled(transcript: Transcript, pieces: Piece[], hint?: Hint): Piece[] {
  const kept: Piece[] = [];
  for (const [i, piece] of pieces.entries()) {
    const [previous, next] = [kept.at(-1), pieces[i + 1]];
    const isCalledFor = (hint && overlaps(hint, transcript.origin(piece))) || isRange(transcript, previous, piece);
    if (!isCalledFor && isOtherWord(transcript, piece, next)) continue;
    const kind = piece.isWeak ? kindOf(transcript, piece, [previous, next], hint) : undefined;
    if (kind) kept.push({ start: piece.start, end: piece.end, [kind]: piece[kind] });
    else if (!piece.isWeak) kept.push(piece);
  }
  return kept;
}

/** Pieces side by side are one phrase, as long as each says something new. */
function grouped(transcript: Transcript, pieces: Piece[]): Piece[][] {
  const groups: Piece[][] = [];
  for (const piece of pieces) {
    const group = groups.at(-1) ?? [];
    const isNew = (['date', 'time', 'part'] as const).every((key) => !piece[key] || !group.some((one) => one[key]));
    const isAlone = [piece, ...group].some(({ time }) => time?.isRelative);
    if (isNew && !isAlone && isBeside(transcript, group.at(-1), piece)) group.push(piece);
    else groups.push([piece]);
  }
  return groups;
}

function momentOf(transcript: Transcript, group: Piece[]): Moment {
  const [start, end] = [group[0].start, group[group.length - 1].end];
  const said = <Key extends keyof Content>(key: Key): Content[Key] => group.find((piece) => piece[key])?.[key];
  const before = transcript.before(start);
  const halves = group.map((piece) => ({ ...transcript.origin(piece), kind: piece.date ? 'date' : 'time' }) as const);
  return {
    ...transcript.origin({ start, end }),
    date: said('date') && LEFT_OVER.test(before) && !/\bfor \S+ \w+ \w+ $/.test(before) ? UNREADABLE : said('date'),
    time: said('time'),
    part: said('part'),
    halves: said('date') && said('time') && group.length > 1 ? halves : [],
    before,
    after: transcript.text.slice(end, end + 40),
  };
}

/** Every date and time in the words, in order. */
export function findMoments(transcript: Transcript, clock: Clock, hint?: Hint): Moment[] {
  const groups = grouped(transcript, settled(transcript, piecesIn(transcript, clock, hint), hint));
  const moments = groups.map((group) => momentOf(transcript, group));
  for (const [i, moment] of moments.entries()) {
    const next = moments[i + 1];
    if (!isRange(transcript, groups[i].at(-1), groups[i + 1]?.[0]) || moments[i - 1]?.until) continue;
    moment.until = next;
    // The year of "1 to 15 May 2027" comes with its month, but that of "May 1 to 15, 2027" stands alone.
    const [suffix, year] = /^,? ((?:19|20)\d\d)\b/.exec(next.after) ?? [];
    if (!suffix || moment.date?.cycle !== 'year' || next.date?.cycle !== 'month') continue;
    moment.date = inside(moment.date, yearOf(year));
    next.end += suffix.length;
  }
  return moments.filter((moment, i) => !moments[i - 1] || !contains(moments[i - 1], moment));
}
