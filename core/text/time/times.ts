// The grammar of times of day, read from a transcript.
import { rule, type Transcript } from './transcript.ts';

export const HOUR = 3600;
export const HALF_DAY = 12 * HOUR;

export interface Timing {
  /** Since midnight, or since now if `isRelative`. "Midnight" is at the end of its day. */
  seconds: number;
  isRelative?: boolean;
  /** "The last two hours" is all the time between then and now. */
  reachesNow?: boolean;
  /** On the 12-hour clock with no am or pm. `written` may as well be on the 24-hour clock, as "9:30". */
  lacksMeridiem?: 'spoken' | 'written';
  /** In minutes east of UTC. */
  offset?: number;
  /** As in "3 pm EST". */
  zone?: string;
}

/** A weak time is one only in the right company: "7", "7 30" or "1430" may be something else. */
type TimeMatch = { time: Timing; end: number; isWeak?: boolean };
export type DayPart = 'morning' | 'afternoon' | 'evening' | 'night';
type Groups = Record<string, string | undefined>;

const H = String.raw`(?<hour>[01]?\d|2[0-4])`;
const MM = String.raw`(?<minute>[0-5]\d)`;
const LENGTH = String.raw`(?<count>\d+(?:\.\d+)?) (?<unit>second|minute|hour)`;
const NAMED_HOUR = `(?:${H}|(?<named>noon|midnight))`;
const MERIDIEM = rule(String.raw` ?(?<half>[ap])(?:\. ?m\.?| ?m|(?<=\d[ap]))`);
const HOURS_FROM_NOW = rule(String.raw`(?:the )?(?<way>last|past|next) (?:(?<count>[\d.]+) )?(?<unit>minute|hour)`);
const ZONE = rule(
  String.raw` ?\(?(?<zone>(?:utc|gmt)(?: ?[+-]\d\d?(?::?\d\d)?)?|[ecmp][sd]?t|[bij]st|[cew]es?t|ae[sd]t)\)?`,
);

function clock(groups: Groups, kind?: Timing['lacksMeridiem'], shift = 0): Timing {
  const { hour = '', named, minute = '0', second = '0' } = groups;
  const hours = named ? { noon: 12, midnight: 24 }[named as 'noon'] : Number(hour);
  const isOpen = !named && hours >= 1 && hours <= 12 && !hour.startsWith('0');
  const seconds = hours * HOUR + (Number(minute) + shift) * 60 + Number(second);
  return { seconds, lacksMeridiem: isOpen ? kind : undefined };
}

const spoken = (groups: Groups): Timing => clock(groups, 'spoken');
const written = (groups: Groups): Timing => clock(groups, 'written');
const secondsOf = ({ count = '1', unit }: Groups): number =>
  Math.round(Number(count) * (unit === 'hour' ? HOUR : unit === 'minute' ? 60 : 1));
const fromNow = (groups: Groups): Timing => ({
  seconds: secondsOf(groups) * (groups.way === 'ago' ? -1 : 1),
  isRelative: true,
});
const byMinutes = (groups: Groups): Timing =>
  clock(groups, 'spoken', Number(groups.count ?? 15) * (/past|after/.test(groups.way ?? '') ? 1 : -1));

const WEAK = true;
const TIMES: [string, (groups: Groups) => Timing, boolean?][] = [
  [`${H}(?! (?:second|minute|hour|day|week|month|year)\\b)`, spoken, WEAK],
  [String.raw`${H}(?:[ .]|(?<=[a-z\d])-(?=[2-5]\d))${MM}(?! (?:second|minute|hour|day)\b)`, spoken, WEAK],
  [`${H}${MM}`, (groups) => clock(groups, groups.hour?.length === 1 ? 'written' : undefined), WEAK],
  [String.raw`${H} (?:oh?|0) (?<minute>\d)`, spoken],
  [String.raw`${H}:${MM}(?::(?<second>[0-5]\d))?`, written],
  [String.raw`(?<hour>0\d)\.?${MM}`, clock],
  [String.raw`(?=\d{4})${H}${MM} ?(?:h|hrs|hours)`, clock],
  [`${H}h${MM}`, clock],
  [`${H} ?o'? ?clock`, spoken],
  ['(?:12(?::00)? )?(?<named>noon|midnight)', clock],
  [`half(?:[ -]past)? ${NAMED_HOUR}(?! (?:second|minute|hour|day))`, (groups) => clock(groups, 'spoken', 30)],
  [
    String.raw`(?:(?:a )?quarter|(?<count>\d\d?) minute|(?<count2>2[05]|\d\d?(?= past)))[ -](?<way>past|after|to|until|before) ${NAMED_HOUR}`,
    (groups) => byMinutes({ ...groups, count: groups.count ?? groups.count2 }),
  ],
  [`(?<=\\b(?:at|by|until) )(?<count>5|10) (?<way>to|after) ${NAMED_HOUR}`, byMinutes],
  ['(?:right )?now', () => ({ seconds: 0, isRelative: true })],
  [`(?:in|after|within) ${LENGTH}(?:'?s?'? time| from now)?`, fromNow],
  [`${LENGTH} (?<way>from now|later|ago)`, fromNow],
];
/** A time may run straight into its "am" or "pm". */
const timeRule = (source: string): RegExp => new RegExp(String.raw`(?:${source})(?=[ap]m?\b|(?![a-z\d]|[:.]\d))`, 'y');
const RULES = TIMES.map(([source, read, isWeak]) => ({ pattern: timeRule(source), read, isWeak }));
/** "Ten to five" is also a range, so it is the clock's only where one time is wanted. */
const MINUTES_TO = { pattern: timeRule(`(?<count>5|10) (?<way>to) ${NAMED_HOUR}`), read: byMinutes, isWeak: false };

/** The longest time that starts at a place. */
export function timeAt(transcript: Transcript, at: number, wantsOne: boolean): TimeMatch | undefined {
  const isWorded = wantsOne && /^\p{L}/u.test(transcript.typed({ start: at, end: at + 1 }));
  let best: TimeMatch | undefined;
  for (const { pattern, read, isWeak } of isWorded ? [...RULES, MINUTES_TO] : RULES) {
    const match = transcript.match(pattern, at);
    if (!match) continue;
    const found = withSuffixes(transcript, { time: read(match.groups ?? {}), end: at + match[0].length, isWeak });
    if (found.end >= (best?.end ?? 0)) best = found;
  }
  return best;
}

/** "The last 2 hours" and "the next hour". */
export function hoursAt(transcript: Transcript, at: number): TimeMatch | undefined {
  const match = transcript.match(HOURS_FROM_NOW, at);
  if (!match?.groups) return undefined;
  const seconds = secondsOf(match.groups) * (match.groups.way === 'next' ? 1 : -1);
  return { time: { seconds, isRelative: true, reachesNow: true }, end: at + match[0].length };
}

function withSuffixes(transcript: Transcript, match: TimeMatch): TimeMatch {
  let { time, end, isWeak } = match;
  if (time.isRelative) return match;
  const meridiem = transcript.match(MERIDIEM, end);
  if (meridiem) {
    const isAfternoon = meridiem.groups?.half === 'p';
    const seconds =
      time.seconds >= HALF_DAY + HOUR ? time.seconds : (time.seconds % HALF_DAY) + (isAfternoon ? HALF_DAY : 0);
    [time, end, isWeak] = [{ seconds }, end + meridiem[0].length, false];
  }
  const zone = transcript.match(ZONE, end);
  return zone && !isWeak
    ? { time: { ...time, zone: zone.groups?.zone }, end: end + zone[0].length }
    : { time, end, isWeak };
}

/** The time on the 24-hour clock, given the part of the day. The small hours of a night are past its 24th. */
export function inPart({ seconds, lacksMeridiem }: Timing, part: DayPart): number {
  const early = seconds % HALF_DAY;
  if (part === 'morning') return lacksMeridiem ? early : seconds % (2 * HALF_DAY);
  const isSmallHours = part === 'night' && (lacksMeridiem ? early : seconds) < 5 * HOUR;
  return isSmallHours ? early + 2 * HALF_DAY : lacksMeridiem ? early + HALF_DAY : seconds;
}
