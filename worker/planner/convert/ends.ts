// Which of a tool's dates and times open a period and which close one.
import { overlaps } from '../../../core/text/spans.ts';
import type { Candidate } from '../scene.ts';
import type { Slot, ToolForm } from '../slots.ts';

export type End = 'start' | 'end';
/** `isGuess` means that only their order suggests that the two slots are a pair. */
export type Place = { end?: End; partner?: Slot; isGuess?: boolean };

/** Without word boundaries at the end of a name, for "purchasedfrom". */
const NAMED: Record<End, RegExp> = {
  start: /start|\bbeg[ia]n|from\b|since\b|after\b|\b(?:first|earliest|min|gte?|opens|check ?in|not before)\b/,
  end: /end(?:s|ed|ing|date|time)?\b|to\b|til+\b|before\b|\b(?:finish\w*|through|last|latest|max|lte?|closes|check ?out|return\w*)\b/,
};
const DESCRIBED: Record<End, RegExp> = {
  start: /\b(?:start\w*|begin\w*|first|earliest|from|since|after|lower bound)\b|>/i,
  end: /\b(?:end(?:s|ing)?|last|latest|until|up to|through|before|upper bound)\b|</i,
};
/** Its "from" and "to" are an old date and a new one. */
const MOVES = /\b(?:move|reschedule|shift|postpone|copy|swap)\b/;

function statedEnd({ name, description }: Slot): End | undefined {
  const plain = name
    .replace(/\bnot before\b/, 'from')
    .replace(/\bnot after\b/, 'to')
    .replace(/\b(?:s|week|att|sp)end\b/, '');
  // In "last paid from", the last word decides.
  const texts: [string, Record<End, RegExp>][] = [
    [plain.split(' ').at(-1) ?? '', NAMED],
    [plain, NAMED],
    [description, DESCRIBED],
  ];
  for (const [text, patterns] of texts) {
    const [opens, closes] = [patterns.start.test(text), patterns.end.test(text)];
    if (opens !== closes) return opens ? 'start' : 'end';
  }
  return undefined;
}

export function placeOf(form: ToolForm, slot: Slot): Place {
  const peers = form.fields.filter(({ kind, takes }) => kind === 'moment' && takes.join() === slot.takes.join());
  const [ends, at] = [peers.map(statedEnd), peers.indexOf(slot)];
  const end = ends[at];
  const isMove = MOVES.test(form.name) && peers.every(({ name }) => !/start|end|check/.test(name));
  if (isMove || slot.isList) return {};
  const sought = end === 'start' ? 'end' : 'start';
  const nearest = end === 'start' ? [at + 1, at - 1] : [at - 1, at + 1];
  const partner = end && (peers[nearest.find((i) => ends[i] === sought) ?? ends.indexOf(sought)] as Slot | undefined);
  if (partner || peers.length !== 2 || ends[0] === 'end' || ends[1] === 'start') return { end, partner };
  return { end: at === 0 ? 'start' : 'end', partner: peers[1 - at], isGuess: true };
}

/**
 * Makes the two ends of a period agree. An end that the reader left out is supplied, and one that it read from the
 * same words follows the start, so that both are in the same year.
 */
export function withBothEnds(picks: Candidate[]): Candidate[] {
  let all = picks;
  const leaders = picks
    .filter(({ period }) => period)
    .sort((a, b) => Number(b.period?.end === 'start') - Number(a.period?.end === 'start'));
  for (const pick of leaders) {
    const { period } = pick;
    if (!period || !all.includes(pick)) continue;
    const others = all.filter(({ slot }) => slot === period.partner);
    const twin = others.find(({ span }) => overlaps(span, period.span));
    const other = { ...period.other, slot: period.partner, merit: pick.merit };
    if (twin) all = all.map((one) => (one === twin ? other : one));
    else if (period.alone === 'asks') all = all.map((one) => (one === pick ? { ...pick, value: undefined } : one));
    else if (period.alone === 'fills' && others.length === 0) all = [...all, other];
  }
  return all;
}
