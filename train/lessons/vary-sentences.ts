// Cheap ways to make more sentences whose labels are still right.
import { overlaps, type Span } from '../../core/text/spans.ts';
import { spellOut } from '../../core/text/words.ts';
import { keysBeside } from '../../worker/reader/vocabulary.ts';
import { valueSchemaOf } from '../data/notation.ts';
import type { AppTool, Mark } from '../data/types.ts';
import type { Random } from './random.ts';
import { framed, plain, replaced, type Sentence } from './sentence.ts';

/** Words that may stand in for a value's, by what the value is. */
export type Pools = Map<string, { words: string; mark: Mark }[]>;

const frames = (list: string): string[] => list.split(/\||\n\s*/);
const COURTESIES =
  frames(`please _|_ please|_, please.|_ pls|_ thanks|_, thank you|hey, _|ok _|hi, _|Okay, _|_ for me|um _
  and _|and then _|then _|also _|and also _|just _|_ now|right, _|quick one: _|sorry, _|actually _`);
const WISHES =
  frames(`can you _?|Could you _?|could you please _|I want to _|I'd like to _.|I need to _|let's _|go ahead and _
  would you _|I need you to _|help me _|don't forget to _|why don't you _|time to _|can we _`);
const JOINTS = frames(
  ` and | and | and | and |, and |, then | and then | then |; |. |. Also |. Then |, also | & |, | and also | plus `,
);
const NOT_ASKED: Record<string, string[]> = {
  dont: frames(`don't _|Don't _.|do not _|Please don't _|dont _|never _|no need to _|I don't want to _|I don't want you to _
    whatever you do, don't _|Under no circumstances _|I didn't ask you to _|you must not _|don't _ yet|let's not _
    I'd rather you didn't _|make sure you don't _|there's no need to _|Do NOT _!|on no account _|better not _|I never said to _`),
  howto: frames(`how do I _?|How can I _?|how to _|what happens if I _?|is it safe to _?|explain how to _|should I _?
    how would one _|what would happen if we _|why would I _?`),
  remark: frames(`I might _ later|I was going to _ but changed my mind|we used to _|my colleague tried to _ yesterday
    I already managed to _|someday I may _|last week I had to _`),
};
const CONTINUATIONS: Record<string, string[]> = {
  answer: frames(
    `_|_|_|_|_|_|_|_.|_ please|it's _|_ I think|make it _|um, _|let's say _|_, thanks|that would be _|use _`,
  ),
  correction:
    frames(`no, _|no _|No, _.|make it _|make that _|actually _|sorry, _|I meant _|_ instead|Actually, _ instead
    oops, _|change it to _|wait, _|sorry I meant _|no, it should be _|rather _`),
  follow_up: frames(
    'and _?|and _|what about _?|What about _|how about _?|same for _|now _|and for _?|_ too|also _|and in _?',
  ),
};
const REPLACEMENTS = frames('not *, _|no, not *, _|_, not *|_ not *|no, _ instead of *|sorry, _ rather than *');
const CHANGES = [
  ...frames('up by|up by|higher by|up|up another').map((words) => ['more', words]),
  ...frames('down by|down by|lower by|down|back by').map((words) => ['less', words]),
];
const OTHER_SCRIPTS = frames(
  `Αθήνα|東京|서울|Москва|دبي|ירושלים|กรุงเทพ|मुंबई|上海|Олена Коваль|Νίκος Παππάς|田中さん|Łódź|Şişli|牛奶|хлеб`,
);

/** Which values are alike enough to trade words. Enums and booleans are said in ways that fit only their sentence. */
export function poolOf(app: string, tool: AppTool, { parameter, reference, value }: Mark): string | undefined {
  const schema = valueSchemaOf(tool, parameter);
  if (reference || !schema || schema.enum || schema.type === 'boolean') return undefined;
  if (tool.things[parameter]) return tool.things[parameter].join();
  if (schema.type !== 'string') return `${app} ${tool.name} ${parameter} ${Math.sign(Number(value))}`;
  return schema.format || schema.pattern ? undefined : `${app} ${spellOut(parameter)}`;
}

export function wordsAt({ text }: Sentence, { start, end }: Span): string {
  return text.slice(start, end);
}

export function withOtherValues(
  sentence: Sentence,
  app: string,
  tool: AppTool,
  pools: Pools,
  random: Random,
): Sentence {
  let changed = sentence;
  for (const i of sentence.marks.keys()) {
    const mark = changed.marks[i];
    const { span } = mark;
    const pool = pools.get(poolOf(app, tool, mark) ?? '');
    const sharesWords = changed.marks.some(
      (other) => other !== mark && span && other.span && overlaps(other.span, span),
    );
    if (!span || !pool || sharesWords || random.chance(0.2)) continue;
    const typed = wordsAt(changed, span);
    let other = random.pick(pool);
    if (typeof mark.value === 'number')
      other = { mark, words: typed.replace(/[1-9]/g, () => `${1 + random.below(9)}`) };
    else if (!tool.things[mark.parameter] && random.chance(0.04)) other = { mark, words: random.pick(OTHER_SCRIPTS) };
    if (other.mark !== mark && changed.marks.some(({ value }) => value === other.mark.value)) continue;
    changed = replaced(changed, span, other.words);
    changed.marks[i].value = other.mark.value;
  }
  return changed;
}

/** With quotation marks around a value that is copied. */
export function withQuotes(sentence: Sentence, tool: AppTool, random: Random): Sentence {
  const isCopied = (mark: Mark): boolean => typeof mark.value === 'string' && poolOf('', tool, mark) !== undefined;
  const span = random.pick(sentence.marks.filter(isCopied))?.span;
  if (!span || /["'“]/.test(sentence.text.slice(Math.max(0, span.start - 1), span.end + 1))) return sentence;
  const mark = random.pick(['"', '"', "'"]);
  // Quotation marks make the word that announced the value needless.
  const lead = random.chance(0.5)
    ? /(?:saying|that|called|named|titled) $/.exec(sentence.text.slice(0, span.start))
    : null;
  const closed = replaced(sentence, { start: span.end, end: span.end }, mark);
  return replaced(closed, { start: lead?.index ?? span.start, end: span.start }, mark);
}

/** "To 21" as "up by 21", which a tool that sets a level cannot take. */
export function asChange(sentence: Sentence, random: Random): Sentence {
  const mark = sentence.marks.find(
    ({ value, span }) => typeof value === 'number' && sentence.text.endsWith(' to ', span?.start),
  );
  if (!mark?.span || sentence.roles.length > 0 || /\b(?:from|up|down|raise|lower|drop)\b/i.test(sentence.text))
    return sentence;
  const [role, words] = random.pick(CHANGES);
  const start = mark.span.start - 'to '.length;
  const amount = `${words} ${random.chance(0.7) ? 1 + random.below(10) : wordsAt(sentence, mark.span)}`;
  const unmarked = { ...sentence, marks: sentence.marks.filter((other) => other !== mark) };
  const changed = replaced(unmarked, { start, end: mark.span.end }, amount);
  return { ...changed, roles: [{ start, end: start + amount.length, role }] };
}

/** A list parted by semicolons, whose items may then hold commas. */
export function withSemicolons(sentence: Sentence, tool: AppTool, random: Random): Sentence {
  const isItem = ({ parameter, span }: Mark): boolean =>
    span !== undefined &&
    !tool.things[parameter] &&
    valueSchemaOf(tool, parameter) !== tool.parameters.properties?.[parameter] &&
    !parameter.includes('.');
  const places = sentence.marks.flatMap((mark, i) => (isItem(mark) && typeof mark.value === 'string' ? i : []));
  let changed = sentence;
  for (const [n, i] of places.length > 1 ? places.entries() : []) {
    const [before, span] = [changed.marks[places[n - 1]]?.span, changed.marks[i].span as Span];
    if (/^\S+ \S+$/.test(wordsAt(changed, span)) && random.chance(0.7))
      changed = replaced(changed, span, wordsAt(changed, span).split(' ').reverse().join(', '));
    const gap = before && { start: before.end, end: span.start };
    if (gap && /^,? (?:and )?$/.test(wordsAt(changed, gap))) changed = replaced(changed, gap, '; ');
  }
  return changed;
}

/** An example's frame about something else, or denied. With no parameter to take the new word, it asks for nothing. */
export function nearMiss(example: string, other: string, random: Random): Sentence {
  if (random.chance(0.3)) return plain(example.replace(/^(?:\S+(?:'m|'re|'s) )?/, '$&not '), 'remark');
  const LAST_WORD = /\w+(?=\W*$)/;
  return plain(example.replace(LAST_WORD, LAST_WORD.exec(other)?.[0] ?? 'nothing'), 'remark');
}

function withSlip(sentence: Sentence, random: Random): Sentence {
  const word = random.pick([...sentence.text.matchAll(/[a-z]{4,}/gi)]);
  if (!word) return sentence;
  const start = word.index + 1 + random.below(word[0].length - 2);
  const [a, b] = sentence.text.slice(start, start + 2);
  const slip = random.pick([
    b + a,
    b + a,
    b,
    b,
    a,
    a + a + b,
    (random.pick(keysBeside(a)) ?? '') + b,
    random.pick([...'aeiou']) + b,
  ]);
  return replaced(sentence, { start, end: start + 2 }, slip);
}

/** As another person might type it. */
export function retyped(sentence: Sentence, random: Random): Sentence {
  let changed = sentence;
  if (random.chance(0.1)) for (let slips = 1 + random.below(2); slips > 0; slips--) changed = withSlip(changed, random);
  const stop = changed.text.search(/[.?!]*$/);
  const isInValue = changed.marks.some(({ span }) => span && span.end > stop);
  if (!isInValue && stop > 0 && random.chance(0.25))
    changed = replaced(changed, { start: stop, end: changed.text.length }, stop < changed.text.length ? '' : '.');
  const { text } = changed;
  const cased = random.weighted(
    [
      [text, 62],
      [text.toLowerCase(), 22],
      [text[0].toUpperCase() + text.slice(1), 15],
      [text.toUpperCase(), 1],
    ] as const,
    ([, weight]) => weight,
  )[0];
  return cased.length === text.length ? { ...changed, text: cased } : changed;
}

function opensWithVerb({ text, marks }: Sentence, { name, description }: AppTool): boolean {
  const [first, second] = text.toLowerCase().split(' ');
  const verbs = [
    spellOut(name).split(' ')[0],
    description
      .toLowerCase()
      .split(' ')[0]
      .replace(/(?<!s)s$/, ''),
  ];
  return Boolean(second) && verbs.every((verb) => verb === first) && !marks.some(({ span }) => span?.start === 0);
}

/** The request put politely, put off until later, or turned into something that asks for nothing. */
export function reframed(sentence: Sentence, tool: AppTool, conditions: string[], random: Random): Sentence {
  const isCommand =
    opensWithVerb(sentence, tool) || /^(?:turn|switch|set|add|put|make|send|delete|remove) /i.test(sentence.text);
  if (isCommand && random.chance(0.14)) {
    const kind = tool.effect === 'state_changing' ? random.pick(['dont', 'dont', 'dont', 'howto', 'remark']) : 'dont';
    return plain(framed(sentence, random.pick(NOT_ASKED[kind])).text, kind);
  }
  const takesTime = /date|time|\\\\d|when|minutes|seconds|hours|delay|days/i.test(JSON.stringify(tool.parameters));
  const endsInText = sentence.marks.some(
    ({ span }) => span && sentence.text.length - span.end < 2 && span.end - span.start > 14,
  );
  if (isCommand && tool.effect === 'state_changing' && !takesTime && !endsInText && random.chance(0.08)) {
    const words = random.pick(conditions);
    const later = framed(sentence, `_ ${words}`);
    const role = { start: later.text.length - words.length, end: later.text.length, role: 'when' };
    return { ...later, roles: [...later.roles, role] };
  }
  if (isCommand && random.chance(0.15)) return framed(sentence, random.pick(WISHES));
  return random.chance(0.08) ? framed(sentence, random.pick(COURTESIES)) : sentence;
}

/** One of the request's values alone, as an answer, a correction or a follow-up. */
export function continuationOf(sentence: Sentence, rival: Sentence, random: Random): Sentence | undefined {
  const mark = random.pick(sentence.marks.filter(({ span, reference }) => span && !reference));
  if (!mark?.span || sentence.roles.length > 0) return undefined;
  const { start, end } = mark.span;
  const kind = random.pick(['answer', 'answer', 'correction', 'follow_up']);
  const span = { start: 0, end: end - start };
  const marks = sentence.marks.filter((other) => other.span?.start === start).map((other) => ({ ...other, span }));
  const asked = kind === 'answer' ? mark.parameter : undefined;
  const alone = { ...plain(wordsAt(sentence, mark.span), kind), tool: sentence.tool, asked, marks };
  const old = rival.marks.find(({ parameter, value }) => parameter === mark.parameter && value !== mark.value)?.span;
  if (kind !== 'correction' || !old || random.chance(0.5)) return framed(alone, random.pick(CONTINUATIONS[kind]));
  return framed(alone, random.pick(REPLACEMENTS).replace('*', wordsAt(rival, old).replaceAll('_', ' ')));
}

export function joined(sentences: Sentence[], random: Random): Sentence {
  const whole = plain(sentences[0].text, 'request');
  for (const { text } of sentences.slice(1)) {
    const joint = random.pick(JOINTS);
    const head = whole.text.replace(/[.?!]+$/, '');
    whole.cuts.push(head.length + joint.search(/[\w&]|$/));
    whole.text = head + joint + (joint === '. ' ? text[0].toUpperCase() : text[0].toLowerCase()) + text.slice(1);
  }
  return whole;
}
