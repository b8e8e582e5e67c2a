import { CURRENCY_SIGN, CURRENCY_WORD } from '../../core/text/currencies.ts';
import { isFunctionWord } from '../../core/text/function-words.ts';
import { MONTH, VERBS } from '../../core/text/grammar.ts';
import { COUNT } from '../../core/text/numbers.ts';
import { isWord, type Passage, type Token, textAfter, textBefore } from '../../core/text/passage.ts';
import { regex, wordSet } from '../../core/text/patterns.ts';
import { isAffirmed } from '../plans/denials.ts';

/** Words that a request may put where a place would stand. No list of places is needed, so any place is known. */
const ORDINARY =
  wordSet(`day days night nights week weekend trip trips tour tours outing visit itinerary holiday vacation break getaway
  budget total cost costs price max maximum cap limit ticket tickets admission entry lunch dinner breakfast food meals public transit
  transport transportation bus buses train trains tram trams metro subway taxi taxis cab uber lyft car walking walk foot no not only
  one two three four five six seven ten half full single solo family couple kids children adults people friends group me us myself
  museum museums gallery galleries art history culture beach park parks zoo aquarium sightseeing shopping hiking nature outdoors indoors
  town city cities downtown centre center country countryside mountains coast somewhere anywhere nearby here home abroad place places
  destination location advance mind detail order general case cash fact time style comfort person short brief morning afternoon evening
  today tomorrow tonight spring summer autumn fall winter christmas easter halloween thanksgiving birthday anniversary new year valentine's
  mother's father's mum mom dad grandma grandpa hi hello hey thanks thank ok okay yes sure great happy sorry help need looking
  cheap fun free hard strict nice quick relaxed romantic rainy also maybe ideally money note rules requirements constraints nothing
  everything what where how who why create suggest design build draft organise organize arrange put spending am pm tbd what's
  away off road ski spa adventure camping tops all`);
const NOT_A_PLACE = regex('iu')`^(?:${MONTH}|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|${CURRENCY_WORD}|
  italian|french|spanish|mexican|indian|chinese|japanese|thai|greek|korean|english|victorian|roman|asian|european|i'\w+)$`;
const CODE = regex('u')`^${CURRENCY_SIGN}$`;

const LEADS_TO_PLACE =
  /\b(?:in|around|across|visit(?:ing)?|explor(?:e|ing)|(?:trip|going|travel\w*|getaway|heading|flying) to|(?:tour|city) of|(?:destination|city)(?: is|:)) $/i;
const PLAN_FOR = /\b(?:plan|itinerary|guide|schedule|ideas|route) for $|\b(?:go|fly|off|train|weekend|days?) to $/i;
/** In lower case, a place stands beside the length of the stay: "3 days berlin", "naples, four days", "york sat and sun". */
const AFTER_LENGTH = regex('i')`\b(?:${COUNT}[ -](?:day|night)s?|weekend) $`;
const THEN_LENGTH = regex('i')`^(?: city| doable| possible)?[,:]? (?:for |in |- )?
  (?:${COUNT}[ -](?:day|night)|a day\b|(?:a |the |this )?weekend|itinerary|overnight|day trip|(?:fri|sat)(?:urday|day)?\b)`;
const CAPITALISES = regex('u')`\p{L} (?!\p{Lu}\p{Ll}{2,5}day)\p{Lu}\p{Ll}`;
const LEADS_TO_PERSON =
  /\b(?:with|named?(?: is)?|called|i'm|i am|friend|wife|husband|partner|son|daughter|sister|brother|aunt|uncle|cousin|mum|mom|dad|me and|hi|hello|dear|thanks),? $/i;
const FOLLOWS_PERSON =
  /^(?: and (?:I|me|her|his|their)\b|,? who\b| (?:wants|needs|has|loves|likes|would|is (?:visiting|coming|turning))\b)|^'s (?:birthday|anniversary|visit)/;
const FOLLOWS_OPENING_PLACE =
  /^(?:$|[,:.(]| [-—(\d]| (?:for|in|on|by|with|this|next|over|(?:\w+[ -])?day|trip|(?:long )?weekend|stopover|layover|getaway|break|itinerary|outing|city|budget|museum|[A-Z]\w+)\b)/;

/** A request often opens with its place. Any other first word is a verb before its object, or shows its kind by its ending. */
function isTerseOpening({ start, word }: Token, after: string): boolean {
  const hasObject = /^ (?:an?|the|my|me|our|us|you|some|to|out|up|together|is|are|it|this|that)\b/i.test(after);
  return start === 0 && !hasObject && !/(?:ing|ly|ed|ble|ful|ive|al)$/.test(word);
}

function namesPlace(passage: Passage, token: Token): boolean {
  const { word, raw } = token;
  // "Three days in Nice".
  const isOrdinary = ORDINARY.has(word) && !(raw === 'Nice' && /\b(?:in|to) $/.test(textBefore(passage, token, 4)));
  if (!isWord(token) || isOrdinary || isFunctionWord(word) || VERBS.has(word)) return false;
  if (NOT_A_PLACE.test(word) || CODE.test(raw) || (word.length < 2 && /[a-z]/.test(word))) return false;
  const [before, after] = [textBefore(passage, token, 30), textAfter(passage, token, 30)];
  if (LEADS_TO_PERSON.test(before) || FOLLOWS_PERSON.test(word.endsWith("'s") ? `'s${after}` : after)) return false;
  if (raw === word) {
    // Where the writer gives no name a capital, only a word's place in the sentence shows it.
    const opensWithIt = /^(?:is |(?:pls |please )?plan |.*\bdoing )?$/.test(before) && THEN_LENGTH.test(after);
    const isPlaced = opensWithIt || [LEADS_TO_PLACE, PLAN_FOR, AFTER_LENGTH].some((lead) => lead.test(before));
    const isCommon = /(?:ing|ly|ian|yone|meone)$/.test(word) || (/[^aiu]s$/.test(word) && !opensWithIt);
    return isPlaced && !isCommon && !CAPITALISES.test(passage.text.slice(0, 400));
  }
  if (LEADS_TO_PLACE.test(before)) return true;
  return /\p{L}[^:]*$/u.test(before) || FOLLOWS_OPENING_PLACE.test(after) || isTerseOpening(token, after);
}

/** The words of a text that name a place, going by capitals and by the words around them. */
export function placeWords(passage: Passage): Token[] {
  return passage.tokens.filter((token) => namesPlace(passage, token));
}

export function placeIn(prompt: Passage): string | undefined {
  const words = placeWords(prompt).filter(
    (token) => isAffirmed(prompt, token) || LEADS_TO_PLACE.test(textBefore(prompt, token, 30)),
  );
  const first = words.find((token) => LEADS_TO_PLACE.test(textBefore(prompt, token, 30))) ?? words.at(0);
  return first && first.raw + (/^(?: \p{Lu}\p{Ll}+){1,2}/u.exec(textAfter(prompt, first, 40))?.[0] ?? '');
}
