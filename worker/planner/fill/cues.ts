// What the words around a value say of the slot that it belongs in.
import { ARTICLES, PREPOSITIONS } from '../language/english.ts';
import type { Span } from '../language/utterance.ts';
import { stemOf } from '../language/words.ts';
import type { Reading } from './scene.ts';
import type { Slot } from './slots.ts';

/** 1 when the words just before `span` name the slot, and less when they only occur in its description. */
export function cueBefore({ utterance }: Reading, slot: Slot, span: Span): number {
  const [nearest, ...others] = utterance.before(span, 4);
  if (!nearest) return 0;
  // Little words count only right before the value: "from" for `from_city`, "out of" for `out_of`.
  if (slot.name.split(' ').some((word) => stemOf(word) === nearest.stem)) return 1;
  const content = [nearest, ...others].filter((word) => word.isContent).slice(0, 2);
  const strengths = content.map((word, i) => cueStrength(slot, word.stem) / (i + 1));
  return Math.max(0, ...strengths);
}

/** How many words of the slot's name lead up to `span` in its sentence. "Next visit" has two of `next_visit`. */
export function namingsBefore({ utterance }: Reading, slot: Slot, span: Span): number {
  const before = [utterance.within(span)[0], ...utterance.before(span, 6)];
  const opening = before.findIndex((word) => word?.opensSentence);
  const stems = before.slice(1, opening < 0 ? undefined : opening + 1).map((word) => word.stem);
  return [...slot.nameStems].filter((stem) => stems.includes(stem)).length;
}

export function cueAfter({ utterance }: Reading, slot: Slot, span: Span): number {
  const [next] = utterance.after(span, 1);
  return next && /^['"]?[ -]?$/.test(utterance.copy({ start: span.end, end: next.start }))
    ? cueStrength(slot, next.stem)
    : 0;
}

function cueStrength(slot: Slot, stem: string): number {
  if (slot.nameStems.has(stem)) return 1;
  return slot.descriptionStems.has(stem) ? 0.5 : 0;
}

const STARTS =
  /\b(?:start\w*|from|out of|since|after|begin\w*|origin|source|base|old|check\w* ?in|pick\w* ?up|min|between|born|birth)\b/i;
const ENDS =
  /\b(?:end\w*|until|till|through|before|return\w*|back|destination|target|new|check\w* ?out|drop\w* ?off|max|due|deadline|into|^to|to$)\b/i;

/** 1 for a beginning, -1 for an end. */
function sideOf(text: string): number {
  return Number(STARTS.test(text)) - Number(ENDS.test(text));
}

/** A journey begins by leaving, and a stay ends by it. So these words take their side from the schema. */
const PASSAGES = [/\b(?:depart|leav)/i, /\barriv/i];

export function sideOfSlot({ name }: Slot): number {
  return sideOf(name) || Number(PASSAGES[0].test(name));
}

/** 1 when "from" leads to an origin or "until" to an end, and -1 when they are crossed. */
export function sideAgreement({ utterance }: Reading, slot: Slot, span: Span): number {
  const side = sideOfSlot(slot);
  const passage = PASSAGES.findIndex((words) => words.test(`${slot.name} ${slot.description}`));
  let lead = '';
  for (const word of utterance.before(span, 4)) {
    lead = `${word.lower} ${lead}`.trim();
    const said = PASSAGES.findIndex((words) => words.test(word.lower));
    if (said >= 0) return passage < 0 ? side * (said === 0 ? 1 : 0) : said === passage ? 1 : -1;
    if (sideOf(lead) !== 0) return side * sideOf(lead);
    if (word.isName || /\d/.test(word.text) || /[,.;]/.test(word.gap)) break;
  }
  return 0;
}

/** The prepositions that lead to each kind of thing, by the words with which schemas name it. */
const LEADS: [RegExp, RegExp][] = [
  [
    /\b(?:city|town|country|state|region|area|location|address|neighbou?rhood|county|district)\b/,
    /^(?:in|near|around|at|of|for|to|from)$/,
  ],
  [
    /\b(?:place|venue|restaurant|hotel|cinema|theat(?:er|re)|store|shop|airport|station|office|school|hospital|museum)\b/,
    /^(?:at|in|near)$/,
  ],
  [/\b(?:artist|author|director|composer|creator|writer|performer|singer|band|maker|sender)\b/, /^(?:by|from)$/],
  [
    /\b(?:service|platform|app|channel|device|network|website|site|speaker|provider)\b/,
    /^(?:on|via|with|from|through|using)$/,
  ],
  [
    /\b(?:playlist|list|folder|collection|album|group|recipient|contact|receiver)\b/,
    /^(?:to|into|onto|in|on|from|with)$/,
  ],
  [/\bdestination\b/, /^(?:to|towards?)$/],
  [/\b(?:topic|subject|query|keywords?|theme)\b/, /^(?:about|on|for|regarding)$/],
];

/** 1 when the preposition before `span` suits the slot, and -1 when it suits only another of `slots`. */
export function prepositionFit({ utterance }: Reading, slot: Slot, slots: Slot[], span: Span): number {
  const lead = utterance.before(span, 2).find((word) => !ARTICLES.has(word.lower) && word.lower !== 'my');
  if (!lead || !(PREPOSITIONS.has(lead.lower) || lead.lower === 'using')) return 0;
  const suits = ({ name, description }: Slot): boolean => {
    const about = /^(?:name|title|value)$/.test(name) ? description.toLowerCase().split(/,| or /)[0] : name;
    return LEADS.some(([kind, prepositions]) => kind.test(about) && prepositions.test(lead.lower));
  };
  return suits(slot) ? 1 : -Number(slots.some(suits));
}

/** Whether the clause gives this value to several things: "width and height are both 64". */
export function isSaidOfSeveral({ utterance }: Reading, span: Span): boolean {
  const near = [...utterance.before(span, 8), ...utterance.after(span, 2)];
  return near.some((word) => /^(?:both|each|all|same|square)$/.test(word.lower));
}
