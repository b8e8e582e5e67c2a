/** How a family of models writes a call. The strings are markup, so their control tokens count. */
export interface Dialect {
  /** False when the chat template ignores tools, which then go into the system message. */
  templateListsTools: boolean;
  /** What the assistant says before its first call. */
  preamble: string;
  /** Up to the tool's name. */
  opening: string;
  /** From the name up to the arguments, which begin with a space. */
  afterName: string;
  /** From the arguments to the end of the call. */
  closing: string;
  /** Between two calls. */
  separator: string;
}

const tagged: Dialect = {
  templateListsTools: true,
  preamble: '',
  opening: '<tool_call>\n{"name": "',
  afterName: '", "arguments":',
  closing: '}\n</tool_call>',
  separator: '\n',
};

const untrained: Dialect = { ...tagged, templateListsTools: false, opening: '{"name": "', closing: '}' };

const byFamily: Record<string, Dialect> = {
  granite: tagged,
  granitemoehybrid: tagged,
  qwen2: tagged,
  qwen3: { ...tagged, preamble: '<think>\n\n</think>\n\n' },
};

export function dialectOf(family: string): Dialect {
  return byFamily[family] ?? untrained;
}
