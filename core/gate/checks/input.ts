import { amountsIn } from '../../text/amounts.ts';
import { type Sentence, sentenceAt } from '../../text/passage.ts';
import { escapeRegex, regex } from '../../text/patterns.ts';
import { spellOut } from '../../text/words.ts';
import type { Json } from '../../types.ts';
import { about, TEXT } from '../policy/shape.ts';
import { compileSafely, matchesOf, patternObjection } from './safe-regex.ts';
import type { Checker, Kind, Scene } from './types.ts';

type Params = { name: string; value?: Json; pattern?: string; read?: string; question?: string };

const REQUEST =
  /\?\W*$|\b(?:tell me|tell us|let (?:me|us) know|please (?:\w+ )?(?:name|share|provide|specify|confirm|give|send|say)|(?:I|we)(?:'ll| will| just| first)? need)\b/i;

function isMissing({ call }: Scene, { name, value }: Params): boolean {
  const given = call && Object.hasOwn(call.arguments, name) ? call.arguments[name] : undefined;
  return [value, given].every((each) => each === undefined || each === null || each === '');
}

/** Whether an answer asks for the input, and plans nothing in the meantime. */
function onlyAsks({ answer, prompt, lexicon }: Scene, { name, read }: Params): boolean {
  const input = read === undefined ? undefined : lexicon.inputs[read];
  const words = [...spellOut(name).split(' '), ...(input?.askedBy ?? [])];
  const topic = regex('i')`\b(?:${words.map(escapeRegex).join('|')})`;
  const asks = ({ text }: Sentence): boolean => REQUEST.test(text);
  if (!answer.sentences.some((sentence) => asks(sentence) && topic.test(sentence.text))) return false;
  const stated = new Set(amountsIn(prompt).map(({ value }) => value));
  const isExample = (sentence: Sentence): boolean =>
    asks(sentence) || /^(?:for (?:example|instance)|e\.g)/i.test(sentence.text);
  const isPlanned = input?.mentions(answer).some(({ start }) => !isExample(sentenceAt(answer, start)));
  const others = answer.sentences.filter((sentence) => !asks(sentence));
  return !isPlanned && others.length <= 3 && amountsIn(answer).every(({ value }) => stated.has(value));
}

export const requiredParam: Kind<Params> & Checker<Params> = {
  description: 'Fails when an input is missing and the answer goes ahead instead of asking for it.',
  parameters: {
    name: about('What the input is called. For a call, the name of the argument.', TEXT),
    value: about('The input, when the page knows it.'),
    pattern: about('Finds the input in the prompt or the evidence. RE2 syntax; case is ignored.', TEXT),
    read: about('Finds an input of this kind in the prompt.', TEXT),
    question: about('What to ask when it is missing.', TEXT),
  },
  required: ['name'],
  named: { read: 'inputs' },
  objection: ({ pattern }) => patternObjection(pattern),

  read({ prompt, known, lexicon }, { pattern, read }) {
    const [match] = pattern ? matchesOf(compileSafely(pattern, true), known.text) : [];
    return { value: match ? known.text.slice(match.start, match.end) : read && lexicon.inputs[read].given(prompt) };
  },

  asksFor: (scene, params) =>
    !scene.call && isMissing(scene, params) && onlyAsks(scene, params) ? params.name : undefined,

  check(scene, params) {
    if (!isMissing(scene, params) || requiredParam.asksFor?.(scene, params)) return [];
    const { name, question = `What is the ${spellOut(name)}?` } = params;
    return [{ code: 'missing_input', message: question, lacks: 'input', parameter: name }];
  },

  instruct: ({ name, value }) =>
    value === undefined ? `The ${spellOut(name)} is missing. Only ask for it.` : undefined,
};
