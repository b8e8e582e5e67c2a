import { toPointer } from '../../core/json.ts';
import { type JsonSchema, resolveRef, validate } from '../../core/schema/index.ts';
import { momentInWords } from '../../core/text/wording.ts';
import type { Call, Choice, Missing } from '../../core/types.ts';
import { asOptions, MOST_OPTIONS, optionsInSchema } from '../planner/types.ts';
import { without } from './grounding.ts';
import { capitalise, humanise, type Phrases, uncapitalise } from './strings.ts';
import type { Tool } from './tools.ts';

/** More of the page's things than this are left to the buttons. */
const MOST_SPOKEN = 3;
/** Names that make no sense as the noun of a question. */
const CRYPTIC = /^(?:.{1,2}|from|for|with|when|where|who|what|until|since|before|after)$/;

function schemaOf(tool: Tool, parameter: string): JsonSchema {
  const root = tool.definition.parameters;
  const own = root.properties?.[parameter];
  if (typeof own !== 'object') return {};
  const target = own.$ref === undefined ? undefined : resolveRef(root, own.$ref);
  return typeof target === 'object' ? { ...target, ...own } : own;
}

/** What a person would call the parameter. */
export function nounFor(tool: Tool, parameter: string): string {
  const { title, description = '' } = schemaOf(tool, parameter);
  if (typeof title === 'string' && title !== '') return uncapitalise(title);
  const name = humanise(parameter);
  const opening = String(description)
    .split(/[.,;:(]/)[0]
    .trim();
  const isNounPhrase = opening !== '' && opening.length <= 40 && !/^(?:wh|how)\w*\s/i.test(opening);
  const phrase = uncapitalise(opening.replace(/^(?:the|an?)\s+/i, ''));
  if (CRYPTIC.test(name)) return isNounPhrase ? phrase : `“${name}”`;
  // "Order number" and "number of people" say more than the names `order` and `party`.
  const isFuller =
    ['number', 'name', 'code'].some((noun) => phrase === `${name} ${noun}`) || /^number of \w+$/.test(phrase);
  return isFuller ? phrase : name;
}

/** Offers the page's things, a short enum or a boolean as options, unless the planner has narrowed the options already. */
export async function withOptions(
  missing: Missing,
  tool: Tool,
  phrases: Phrases,
  signal: AbortSignal,
): Promise<Missing> {
  const [name] = missing.parameters;
  if (tool.definition.choices?.includes(name)) {
    const options = missing.options?.length ? missing.options : asOptions(await tool.choices(name, '', signal));
    return options.length > 0 ? { ...missing, options } : missing;
  }
  const offered = missing.options?.length ? missing.options : optionsInSchema(tool.definition.parameters, name);
  const options = offered.map(({ value, label }) => ({
    value,
    label:
      typeof value === 'boolean' ? phrases.say(value ? 'yes' : 'no') : (momentInWords(label, phrases.locale) ?? label),
  }));
  return options.length > 0 ? { ...missing, options } : missing;
}

export function questionFor({ parameters, options = [] }: Missing, tool: Tool, phrases: Phrases): string {
  const { type } = schemaOf(tool, parameters[0]);
  const nouns = parameters.map((name) => nounFor(tool, name));
  const [parameter] = nouns;
  if (type === 'boolean') return phrases.say('askYesOrNo', { parameter: capitalise(parameter) });
  const isThing = tool.definition.choices?.includes(parameters[0]);
  if (options.length > 0 && options.length <= (isThing ? MOST_SPOKEN : MOST_OPTIONS)) {
    const key = isThing ? 'askWhichOf' : 'askOptions';
    const labels = options.map(({ label }) => `“${label}”`);
    return phrases.say(key, { tool: tool.title, parameter, options: phrases.list(key, labels, 'disjunction') });
  }
  if (isThing) return phrases.say('askWhich', { tool: tool.title, parameter });
  if (nouns.length > 1) return phrases.say('askSeveral', { parameters: phrases.list('askSeveral', nouns) });
  const counted = /^(?:number of (\w+)|(?:(?:number|num|count) )?(\w+[^su]s))$/.exec(parameter);
  if (counted && (type === 'integer' || type === 'number'))
    return phrases.say('askCount', { parameter: counted[1] ?? counted[2] });
  return phrases.say('askValue', { parameter });
}

/** The call once its first missing parameter has taken `option`. */
export function chosen(missing: Missing, option: Choice, tool: Tool): Call | Missing {
  const [name, ...parameters] = missing.parameters;
  const schema = schemaOf(tool, name);
  const isItem = schema.type === 'array' && validate(schema, option.value, tool.definition.parameters).length > 0;
  const pointer = toPointer(isItem ? [name, 0] : [name]);
  const rest = without(missing, [name]);
  const call: Call = {
    ...rest,
    arguments: { ...rest.arguments, [name]: isItem ? [option.value] : option.value },
    sources: { ...rest.sources, [pointer]: { from: 'choice' } },
    labels: { ...rest.labels, [toPointer([name])]: option.label, [pointer]: option.label },
  };
  return parameters.length > 0 ? { ...call, parameters } : call;
}
