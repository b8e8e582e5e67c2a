// Where an answer talks about a food without serving it: warnings, general statements and comparisons.
import { contentWords } from '../../core/text/grammar.ts';
import {
  coverage,
  findAll,
  isWord,
  memoize,
  type Passage,
  type Sentence,
  sentenceAt,
  textBefore,
  tokensIn,
  touching,
} from '../../core/text/passage.ts';
import { anyOf, regex } from '../../core/text/patterns.ts';
import type { Span } from '../../core/text/spans.ts';
import { closingOf } from '../plans/days.ts';
import { isAffirmed } from '../plans/denials.ts';

const OFFERS =
  "add|serve|top|enjoy|try|buy|choose|pick|opt|grab|stick|swap|go for|feel free|you can|(?:I|we)(?:'\\w+)?";
/** The rest of a clause. It stops wherever something might be offered. */
const REST = `(?:(?!\\b(?:so|but|instead|then|while|when|if|unless|except|${OFFERS})\\b|(?:,|\\band) (?:use|have|eat|make)\\b|, and \\w+ (?:on|with|an?|some|the|it|up)\\b| - |\\. )[^;:|()—!?\\n]){0,120}`;

const WARNING = regex('gi')`\b(?:
  (?:careful|cautious|wary|mindful|take care) (?:with|of|about|around)|(?:look|eye) out for|
  accidental\w*|(?:cutting|leaving) out|giving up|
  (?:facilit|factor|counter|equipment|lines\b)\w* (?:\w+ ){0,3}(?:handl|process)\w+|
  (?:words|names|terms|ingredients) to (?:look|check) for[\w ]{0,20}:|(?:foods|things|what) to limit:|not (?:used|included):|
  away from|no longer (?:\w+ ){1,4}from|
  (?:left|leaves?|kept|cut) out(?=[^.;\n]{0,80}\banything\b)
  )${REST}`;

const HEDGE = anyOf(`often, usually, commonly, frequently, typically, traditionally, normally, generally, sometimes,
  always, tends? to, (?:may|might|can|could)(?= (?:\\w+ )?(?:contain|hide))`);
const HOLDS =
  anyOf(`contains?, ha(?:s|ve), hides?, includes?, uses?, handles?, (?:leans?|rel(?:y|ies)) (?:\\w+ )?on, calls? for,
  (?:made|cooked|fried|thickened|finished|topped|processed|packed|derived) (?:with|from|in|alongside), \\w+-(?:derived|based)`);
const STATEMENT = regex('i')`^(?<subject>.*?)\b(?:(?:is|are) )?(?:(?<hedge>${HEDGE}) (?:\w+ )?)?${HOLDS}\b${REST}`;
const CLAUSE_BREAK = /[;:|()—]| - |,? \b(?:so|but|as|since|because|though|although)\b|, (?=which\b)/gi;
const OF_A_KIND =
  /^\W*(?:(?:note|remember) that )?(?:some|many|most|certain|regular|ordinary|standard|traditional|classic|commercial|(?:store|shop)[ -]bought)\b/i;
const OF_THE_PLAN =
  /\b(?:I|we|our|my|this|these|here|above|(?:\w{3,6})?days?|meals?|breakfasts?|lunch(?:es)?|dinners?|snacks?|toppings?|options?|ideas?|sides?)\b/i;
const REMEDY =
  /(?:\b|(?<= ))(?:check|labels?|careful(?:ly)?|avoid(?:ed)?|skip(?:ped)?|steer|look for|left|leave|swap(?:ped)?|instead|don't|make sure|\w+-free|versions?|here we|this (?:one|plan|version) (?:gets|uses|has n\w+)|(?:so|-|;|—) (?:\w+ )?(?:buy|choose|pick|used?|opt|stick))\b/i;

function clausesOf({ text, start }: Sentence): (Span & { text: string })[] {
  let from = 0;
  return [...text.matchAll(CLAUSE_BREAK), { index: text.length, 0: '' }].map(({ index, 0: mark }) => {
    const clause = { start: start + from, end: start + index, text: text.slice(from, index) };
    from = index + mark.length;
    return clause;
  });
}

/** "Stock cubes often contain wheat" is about no dish of the answer's, and so is "the bread may contain egg, so check". */
const statementsIn = memoize((passage): { subject?: Span; object: Span }[] => {
  const firstUse = new Map(passage.tokens.map(({ word, start }): [string, number] => [word, start]).reverse());
  return passage.sentences.flatMap((sentence) =>
    clausesOf(sentence).flatMap((clause) => {
      const found = STATEMENT.exec(clause.text);
      if (
        !found?.groups ||
        OF_THE_PLAN.test(found.groups.subject) ||
        /\b(?:your?|people)\b/i.test(found.groups.subject)
      )
        return [];
      const { subject, hedge } = found.groups;
      const { start } = clause;
      const [verb, end] = [start + subject.length, start + found[0].length];
      const head = contentWords(tokensIn(passage, { start, end: verb })).at(-1);
      // A dish that is offered and then described, as in "satay usually has a kick", is still offered.
      const isLabelled = /(?:\d|day|breakfast|lunch|dinner|snack)\W*$/i.test(textBefore(passage, clause, 20));
      const isOwn = /^\W*(?:the|it|they|which)\b/i.test(subject) || head === undefined || isLabelled;
      const isServed = isOwn || (firstUse.get(head) ?? start) < sentence.start;
      const isGeneral = hedge !== undefined || OF_A_KIND.test(subject);
      const isMended = REMEDY.test(sentence.text);
      // "Often contains" warns by itself. "Often made with" may be a recipe.
      const warns = isGeneral && /\b(?:contain|hide|include|handle|process)/i.test(found[0]);
      if (isServed ? !(isGeneral && isMended) : !(warns || isMended)) return [];
      return { subject: isOwn ? undefined : { start, end: verb }, object: { start: verb, end } };
    }),
  );
});

const HAZARD = regex('i')`\b(?:
  (?<!own.)labels?|additives?|(?:turns?|shows?) up (?:in|as)|\w*contaminat\w+|cross[ -]contact|(?:listed|appears?|hidden) (?:as|under|in)|hidden (?:sources?|dairy|gluten|allergens?)|
  sneak\w*|lurk\w*|culprits?|found in|(?:is|are) in (?:lots|many|most|some)|unsafe|(?:not|n't) (?:an? )?(?:safe|suitable)|(?:not|n't) always)\b`;
const PRAISE = regex('i')`\b(?:${OFFERS}|use|eat|have an?|sprinkle|drizzle|stir|pack|fine|ok|okay|great|good|perfect|
  optional|tolerat\w+|(?<!(?:not|n't) (?:an? )?)safe)\b`;
const IS_PROSE = /\b(?:is|are|can|may|might|\w+n't|sneaks?|lurks?|turns?)\b/i;

/** Whole sentences that tell of a hazard, speak of nothing in the plan and recommend nothing. */
function hazardsIn(passage: Passage): Span[] {
  let line = '';
  return passage.sentences.filter(({ text, startsLine, columns }) => {
    if (startsLine) line = text;
    const isPlan =
      columns || OF_THE_PLAN.test(`${line} ${text}`) || /\d|(?:^|[:;,-] )(?:the|it|they|which) /i.test(text);
    return !isPlan && HAZARD.test(text) && IS_PROSE.test(text) && !PRAISE.test(text);
  });
}

const REASON = regex('gi')`\b(?:as|since|because|which) (?!the\b|you|I\b|we\b)
  (?=(?:[\w,-]+ ){0,6}(?:(?:is|are) (?:an?|all|both|often|usually|made|in)|contains?|has|have|turns? up)\b|
  (?:both|all|they|it|these|those)(?:'re|'s| are| is) (?:[\w-]+ ?){1,3}(?:$|[\n.;]))${REST}`;

/** A ban on a whole thing. In "skip the cream in the korma, which has nuts", the korma is kept. */
const BAN =
  /^\W*(?:\w+: )?(?:I(?:'ve| have)? )?(?:no\b|avoid|skip|steer|stay|left|leave|ke\w+ out)(?!.* (?:in|on|from|for) (?:the|your) )/i;

const UNFIT =
  /^\W*([\w ,-]+?) (?:(?:is|are)(?:n't| not) (?:an? )?(?:safe|suitable|allowed|option)(?: \w+)?|(?:is|are) (?:out|off.limits|unsafe)),? $/i;

/** "Couscous and bulgur aren't safe" bans them too, unless the answer has them somewhere else. */
function callsUnfit({ text }: Passage, lead: string): boolean {
  const subject = UNFIT.exec(lead)?.[1].toLowerCase();
  if (!subject || OF_THE_PLAN.test(subject) || /\b(?:the|it|they|that|those|both|your)\b/.test(subject)) return false;
  return subject.split(/,? (?:and|or) |, /).every((food) => text.toLowerCase().split(food, 3).length === 2);
}

/** "Skip whey shakes, as whey is a milk protein": the reason for a ban, in a sentence that opens with the ban. */
function reasonsIn(passage: Passage): Span[] {
  return findAll(passage, REASON).filter((reason, index) => {
    if (index < 20 && callsUnfit(passage, textBefore(passage, reason, 200))) return true;
    const last = tokensIn(passage, { start: sentenceAt(passage, reason.start).start, end: reason.start }).findLast(
      isWord,
    );
    return BAN.test(textBefore(passage, reason, 200)) && last !== undefined && !isAffirmed(passage, last);
  });
}

/** What a food is, where it hides, what it may set off, and how to keep it off the tools. */
const CAUTION = regex(
  'i',
)`\b(?:(?:all|both) (?:mean|comes? from)|mean \w+\W*$|hides? in|(?:is|are) found (?:\w+ )?in|(?:major|common) allergen|
  triggers? an? (?:\w+ )?reaction|by accident|(?:is|are) risky|ask your (?:doctor|allergist)|(?:is|are) (?:often|usually|typically|sometimes) (?:\w+-based|made on|fined)|
  (?:wash|clean|separate) (?:\w+ )?(?:knives|boards?|utensils|colander|toaster))\b|\ball \w+, so leave them\b`;

/** Closing cautions that recommend nothing and share no word with the plan, so that none of its dishes is meant. */
function cautionsIn(passage: Passage): Span[] {
  const wordsOf = (span: Span): string[] => contentWords(tokensIn(passage, span)).map((word) => word.replace(/s$/, ''));
  const isCaution = ({ text, start }: Sentence): boolean =>
    start >= closingOf(passage) &&
    CAUTION.test(text) &&
    ![PRAISE, OF_THE_PLAN, /\bin (?:the|each|every|it)\b/i].some((sign) =>
      sign.test(text.replace(/\buse a separate/i, '')),
    );
  const cautions = new Set(passage.sentences.filter(isCaution));
  if (cautions.size === 0) return [];
  const planned = new Set(passage.sentences.filter((sentence) => !cautions.has(sentence)).flatMap(wordsOf));
  return [...cautions].filter((each) => !wordsOf(each).some((word) => planned.has(word)));
}

const remarksIn = memoize((passage) =>
  coverage(passage, [
    ...findAll(passage, WARNING),
    ...hazardsIn(passage),
    ...reasonsIn(passage),
    ...cautionsIn(passage),
  ]),
);

/** What a dish is likened to, or does without. */
const LIKENED_TO = regex('i')`(?:
  (?:(?:won't|will not|never|hardly|barely|if you)(?: even)? miss|missing|(?:tastes?|feels?|melts?|works?|looks?) (?:\w+ ){0,2}like|
  mimics?|mimicking|similar to|reminiscent of|(?:texture|feel) of|takes? the place of|(?:stand-in|swap|sub) for|
  (?:as much|just as) \w+ as|(?:you'd|would|you) (?:normally|usually|otherwise) (?:use|get from|have|find|add)|you'd get from|
  (?:if|where|when\w*) (?:an?y?|the) recipe calls for|not a fan of)
  (?: the| real| regular)? (?:\w+ (?:and |or )?)?)$`;

const FIGURATIVE =
  /^(?:\w+(?:[ -](?:lovers?\b(?!'| pizza)|eaters?|counter|aisle)|-like)|(?:cheesy|eggy|buttery)(?:,? \w+)? (?:flavou?r|taste|texture))\b/i;

/** The foods that are more than talked about. For answers only: in a request, "I usually have eggs" rules out nothing. */
export function served(passage: Passage, foods: Span[]): Span[] {
  if (foods.length === 0) return foods;
  const holdsFood = touching(passage, foods);
  // "Yogurt has lots of protein" warns of nothing.
  const statements = statementsIn(passage).filter(({ object }) => holdsFood(object));
  const isStated = coverage(
    passage,
    statements.flatMap(({ subject, object }) => (subject ? [subject, object] : object)),
  );
  return foods.filter(
    (food) =>
      !isStated(food) &&
      !remarksIn(passage)(food) &&
      !LIKENED_TO.test(textBefore(passage, food, 60)) &&
      !FIGURATIVE.test(passage.text.slice(food.start, food.end + 20)),
  );
}
