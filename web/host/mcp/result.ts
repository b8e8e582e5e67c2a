import { isRecord } from '../../../core/json.ts';
import { parseIfJson, throwIfFailed } from '../result.ts';

type Block = { type: string; text?: string; name?: string; uri?: string; resource?: { text?: string; uri?: string } };

/** Answers by which a server says that the call is not over. */
const UNFINISHED = new Map<unknown, string>([
  ['input_required', 'The server needs more input before it can do this.'],
  ['task', 'The server made this a task, which has not finished. Check before trying again.'],
]);

function isBlocks(content: unknown): content is Block[] {
  return Array.isArray(content) && content.every((block) => isRecord(block) && typeof block.type === 'string');
}

function textOf({ type, text, name, uri, resource }: Block): string {
  const about = [name, uri ?? resource?.uri].filter(Boolean).join(' ');
  return text ?? resource?.text ?? `[${type}${about && `: ${about}`}]`;
}

/** Takes the content out of MCP's envelope, where a failure is a flag rather than an error. */
export function unwrap(result: unknown): unknown {
  if (!isRecord(result)) return result;
  const { content, structuredContent, isError, resultType } = result;
  if (UNFINISHED.has(resultType)) throw new Error(UNFINISHED.get(resultType));
  const text = isBlocks(content) ? content.map(textOf).join('\n') : undefined;
  if (isError) throwIfFailed({ ...result, isError: true, content: [text || structuredContent || content] });
  return structuredContent ?? (text === undefined ? result : parseIfJson(text));
}
