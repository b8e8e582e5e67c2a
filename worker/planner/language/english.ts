/** The closed word classes of English. Other languages are copied correctly, but get no help from these. */

const set = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

export const ARTICLES = set('a an the');

/** They point at a thing without naming it: "this book", "my usual". */
export const POINTERS = set(`this that these those my our your his her their its some any current currently
  same another other each every`);

export const PRONOUNS = set(`i me you he him she it we us they them myself i'm i'd i'll i've we're we'd you're
  something anything everything somewhere anywhere someplace someone somebody anyone here there one ones stuff`);

export const PREPOSITIONS = set(`in on at to from for of by with about into onto near around between before after
  during until till since through via per as over under within without`);

export const CONJUNCTIONS = set('and or but so then if because while also plus than');

export const QUESTION_WORDS = set('what which who whom whose where when why how');

const AUXILIARIES = set(`am is are was were be been being do does did have has had will would can could shall should
  may might must 's let gonna going`);

/** They carry a request without saying what it is for. */
const COURTESIES = set(`please kindly thanks thank hi hello hey ok okay oh well just now want wanna need like help
  tell show give get find know look looking see make able try trying yes actually instead too again up out`);

export const NEGATIONS = set(`no not never without non none neither nor don't dont doesn't doesnt didn't isn't isnt
  aren't won't can't cannot shouldn't needn't except exclude excluding excluded skip omit avoid disable disabled
  off false`);

/** In a parameter's name, these turn it around: `free_entry` is true when there is no fee. */
export const ABSENCES = set('no non not without free exclude skip disable disabled hide ignore omit');

const FUNCTION_WORDS = new Set(
  [ARTICLES, POINTERS, PRONOUNS, PREPOSITIONS, CONJUNCTIONS, QUESTION_WORDS, AUXILIARIES, COURTESIES].flatMap(
    (words) => [...words],
  ),
);

export function isFunctionWord(lower: string): boolean {
  return FUNCTION_WORDS.has(lower);
}

/** They announce a name: "a list called Camping". */
export const NAMING_WORDS = set('called named titled entitled labelled labeled saying says');

/** A full stop after these ends no sentence. */
export const ABBREVIATIONS = set('mr mrs ms dr st jr sr prof inc ltd co vs mt ft ave no a.m p.m e.g i.e etc');

const POLITE_OPENING = String.raw`^(?:(?:please|hey|hi|ok|okay|no|but|and|just|actually|oh|wait|whatever you do)\W+)*`;
const DO_NOT = "(?:don'?t|do not)";

/** A clause that tells the assistant not to act. "Don't forget to…" is a request. */
export const PROHIBITION = new RegExp(
  `${POLITE_OPENING}(?:${DO_NOT}(?! (?:let me )?forget)|never(?! mind)|(?:there's |there is )?no need|` +
    `(?:i|we) ${DO_NOT} (?:want|need|wish)|(?:i|we)(?:'d| would) (?:rather|prefer) (?:you )?(?:not|didn'?t)|` +
    `(?:i|we) (?:didn'?t|did not|never) (?:ask|say|said|tell|told)|(?:can|could|would) you (?:please )?not|` +
    `(?:you|i|we) (?:must ?n'?t|must not|should ?n'?t|should not)|make sure (?:you ${DO_NOT}|not to)|` +
    `refrain from|avoid \\w+ing)\\b`,
  'i',
);

/** A clause that asks about an action rather than for it. */
export const INQUIRY = new RegExp(
  `${POLITE_OPENING}(?:(?:(?:can|could) you )?(?:tell|show|teach) me |explain |i(?: wonder|'d like to know) )?` +
    `(?:how (?:(?:do|can|could|would|should|does) (?:i|we|you|one)|to|i (?:can|do|would))|` +
    `what (?:(?:would |will )?happens?|if)|why (?:did|do|would|was|were|should)|should (?:i|we)|` +
    `(?:did|have) (?:i|you|we)(?! (?:any|a|an)\\b)|is it (?:safe|ok|okay|wise) to)\\b`,
  'i',
);

/** A whole message that drops the subject. */
export const DISMISSAL =
  /^\W*(?:no\W*|oh\W*)?(?:never ?mind|forget (?:it|that|about it)|cancel(?: that| it)?|stop|no|nope|nothing|no thanks?|thanks|thank you|i (?:don'?t|do not) know)\W*$/i;

/** The opening of a message that builds on the last one. */
export const FOLLOW_UP =
  /^\W*(?:and|also|no|nope|sorry|oops|actually|wait|rather|(?:what|how) about|(?:make|change) (?:it|that)|i meant?|same|now for|better)\b|\binstead\W*$/i;

/** The words of such openings, which name no value. */
export const FOLLOW_UP_WORDS = set('no nope sorry oops wait rather change mean meant same better not');

/** Verbs that commonly open a request, beside those that open the tools' own names and descriptions. */
export const COMMAND_VERBS = set(`add book buy calculate call cancel change check clear close compute connect convert
  create delete draw email fetch find forget get give insert let list look make mark move open order play put rate
  read remember remind remove rename replace reserve resize save schedule search send set share show start stop
  switch tell text translate turn update wake write`);

/** The words that open a request without being its verb. */
export const REQUEST_OPENINGS =
  /^(?:please|(?:can|could|would|will) you|i(?: also)?(?: want| need|'d(?: also)? like| would(?: also)? like)|what|how|when|where|which|who)\b/i;

/** They join two requests. */
export const SEQUENCERS = set('and then also afterwards next finally plus');

/** Verbs that bring a thing about, and verbs that take it away. To an embedder they are much the same. */
export const MAKING_VERBS = set('add create make new start set book reserve schedule insert order buy enable');
export const UNDOING_VERBS = set('remove delete cancel stop clear erase discard undo disable');

const OPPOSITES = set(`public/private visible/hidden open/closed enabled/disabled ascending/descending online/offline
  indoor/outdoor required/optional internal/external local/remote manual/automatic permanent/temporary draft/published
  dark/light horizontal/vertical inclusive/exclusive`);

/** To an embedder a word is close to its opposite, so "public" would otherwise speak for `private: true`. */
export function areOpposites(a: string, b: string): boolean {
  const denies = (one: string, other: string): boolean =>
    OPPOSITES.has(`${one}/${other}`) || (other.length > 3 && ['un', 'in', 'non'].some((not) => one === not + other));
  return denies(a, b) || denies(b, a);
}
