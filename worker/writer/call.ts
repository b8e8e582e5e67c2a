// Has the model write one argument, in the middle of a call that we have begun for it.
import { SaysoError } from '../../core/errors.ts';
import { alternativesOf, propertiesOf } from '../../core/schema/shapes.ts';
import type { JsonSchema } from '../../core/schema/types.ts';
import type { Json } from '../../core/types.ts';
import type { ChatMessage, ChatTool, Engine } from '../engine/types.ts';
import { cutText } from '../shorten.ts';
import { continueJson } from './generate/index.ts';
import type { ComposeRequest, WriterTool } from './types.ts';

/** A small model gains nothing from a long prompt. */
const SHOWN = { instructions: 1200, tool: 300, parameter: 160, parameters: 12 };

const TAGGED = '<tool_call>\n';
/** The markup before a call, for the families whose chat template lists tools. */
const OPENINGS: Record<string, string> = {
  granite: TAGGED,
  granitemoehybrid: TAGGED,
  qwen2: TAGGED,
  qwen3: `<think>\n\n</think>\n\n${TAGGED}`,
};

/** `schema` stands in for the parameter's own. */
export async function writeArgument(
  engine: Engine,
  call: ComposeRequest & { schema?: JsonSchema; maxTokens: number },
): Promise<Json> {
  const { tool, parameter, maxTokens, signal } = call;
  const schema = call.schema ?? composedSchema(tool, parameter);
  return continueJson(engine, { lead: leadUpTo(engine, call), schema, root: tool.parameters, maxTokens, signal });
}

function leadUpTo({ tokenizer, family }: Engine, call: ComposeRequest): number[] {
  const { tool, parameter, request, instructions = '' } = call;
  const opening: string | undefined = OPENINGS[family];
  const offered = outline(tool, parameter);
  const inWords = `Reply with one call, as {"name": …, "arguments": …}, to this tool:\n${JSON.stringify(offered)}`;
  const system = [cutText(instructions, SHOWN.instructions), opening ? '' : inWords].filter(Boolean).join('\n\n');
  const messages: ChatMessage[] = system ? [{ role: 'system', content: system }] : [];
  messages.push({ role: 'user', content: request });

  const known = Object.entries(call.arguments)
    .filter(([name]) => name !== parameter)
    .map(([name, value]) => `${JSON.stringify(name)}: ${JSON.stringify(value)}, `);
  return [
    ...tokenizer.encodeChat(messages, opening ? [offered] : undefined),
    ...(opening ? tokenizer.encodeMarkup(opening) : []),
    ...tokenizer.encode(`{"name": "${tool.name}", "arguments": {${known.join('')}${JSON.stringify(parameter)}:`),
  ];
}

function parametersOf({ parameters }: WriterTool): Map<string, JsonSchema> {
  return new Map(alternativesOf(parameters, parameters).flatMap(propertiesOf));
}

function composedSchema(tool: WriterTool, parameter: string): JsonSchema {
  const schema = parametersOf(tool).get(parameter);
  if (!schema) throw new SaysoError('invalid_argument', `"${tool.name}" has no parameter "${parameter}" to compose.`);
  return alternativesOf(schema, tool.parameters)[0]?.type === 'string' ? { minLength: 1, ...schema } : schema;
}

function outline(tool: WriterTool, wanted: string): ChatTool {
  const shown = [...parametersOf(tool)].filter(([name], index) => index < SHOWN.parameters || name === wanted);
  const properties = shown.map(([name, schema]) => {
    const { type = 'string', description } = alternativesOf(schema, tool.parameters)[0] ?? {};
    return [name, { type, ...(description && { description: cutText(description, SHOWN.parameter) }) }];
  });
  const parameters = { type: 'object', properties: Object.fromEntries(properties) };
  return { name: tool.name, description: cutText(tool.description, SHOWN.tool), parameters };
}
