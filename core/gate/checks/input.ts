import type { Json } from '../../types.ts';
import { amountsIn } from '../money/amounts.ts';
import { about, oneOf, TEXT } from '../policy/shape.ts';
import { type Sentence, sentenceAt } from '../text/passage.ts';
import { placeIn, placeWords } from '../text/places.ts';
import { compileSafely, matchesOf, patternObjection } from '../text/safe-regex.ts';
import { escapeRegex, regex } from '../text/words.ts';
import type { Checker, Scene } from './types.ts';

type Params = { name: string; value?: Json; pattern?: string; read?: 'place'; question?: string };

const REQUEST =
  /\?\W*$|\b(?:tell me|tell us|let (?:me|us) know|please (?:\w+ )?(?:name|share|provide|specify|confirm|give|send|say)|(?:I|we)(?:'ll| will| just| first)? need)\b/i;

const spoken = (name: string): string => name.replace(/[_-]|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();

function isMissing({ call }: Scene, { name, value }: Params): boolean {
  const given = call && Object.hasOwn(call.arguments, name) ? call.arguments[name] : undefined;
  return [value, given].every((each) => each === undefined || each === null || each === '');
}

/** Whether an answer asks for the input, and plans nothing in the meantime. */
function onlyAsks({ answer, prompt }: Scene, { name, read }: Params): boolean {
  const words = [
    ...spoken(name).split(' '),
    ...(read === 'place' ? ['where', 'city', 'town', 'location', 'place'] : []),
  ];
  const topic = regex('i')`\b(?:${words.map(escapeRegex).join('|')})`;
  const asks = ({ text }: Sentence): boolean => REQUEST.test(text);
  if (!answer.sentences.some((sentence) => asks(sentence) && topic.test(sentence.text))) return false;
  const stated = new Set(amountsIn(prompt).map(({ value }) => value));
  const isExample = (sentence: Sentence): boolean =>
    asks(sentence) || /^(?:for (?:example|instance)|e\.g)/i.test(sentence.text);
  const places = read === 'place' ? placeWords(answer).filter(({ start, sentence }) => start > sentence.start) : [];
  const isPlanned = places.some(({ start }) => !isExample(sentenceAt(answer, start)));
  const others = answer.sentences.filter((sentence) => !asks(sentence));
  return !isPlanned && others.length <= 3 && amountsIn(answer).every(({ value }) => stated.has(value));
}

export const requiredParam: Checker<Params> = {
  description: 'Fails when an input is missing and the answer goes ahead instead of asking for it.',
  parameters: {
    name: about('What the input is called. For a call, the name of the argument.', TEXT),
    value: about('The input, when the page knows it.'),
    pattern: about('Finds the input in the prompt or the evidence. RE2 syntax; case is ignored.', TEXT),
    read: about('Finds a place name in the prompt.', oneOf(['place'])),
    question: about('What to ask when it is missing.', TEXT),
  },
  required: ['name'],
  objection: ({ pattern }) => patternObjection(pattern),

  read({ prompt, known }, { pattern, read }) {
    const [match] = pattern ? matchesOf(compileSafely(pattern, true), known.text) : [];
    return { value: match ? known.text.slice(match.start, match.end) : read && placeIn(prompt) };
  },

  asksFor: (scene, params) =>
    !scene.call && isMissing(scene, params) && onlyAsks(scene, params) ? params.name : undefined,

  check(scene, params) {
    if (!isMissing(scene, params) || requiredParam.asksFor?.(scene, params)) return [];
    const { name, question = `What is the ${spoken(name)}?` } = params;
    return [{ code: 'missing_input', message: question, lacks: 'input', parameter: name }];
  },

  instruct: ({ name, value }) => (value === undefined ? `The ${spoken(name)} is missing. Only ask for it.` : undefined),
};
