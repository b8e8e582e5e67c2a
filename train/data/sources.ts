import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonSchema } from '../../core/schema/types.ts';
import type { Json } from '../../core/types.ts';
import { parseApp } from './notation.ts';
import type { App, AppTool, Mark, Request } from './types.ts';

type PublicValue = { parameter: string; start: number | null; end: number | null; value: Json };
type PublicRequest = {
  request: string;
  tool: string | null;
  values: PublicValue[];
  fill_only?: true;
  choose_only?: true;
};
type PublicApp = { app: string; tools: Omit<AppTool, 'things'>[]; requests: PublicRequest[] };

const WRITTEN = join(import.meta.dirname, 'apps');
/** Slots that label the request's own wording, such as the "timer" of "cancel the timer". No real tool has them. */
const WORDING_SLOTS =
  /^(?:method_\w+|person_reminded|music_type|type_content|amount_of|rating_unit|object_select|playlist_owner)$/;
/** A parameter that this share of a tool's requests give is taken to be required. The sets do not say. */
const USUALLY_GIVEN = 0.5;

/** One app in 25 is kept out of training, to set thresholds on and to study errors in. */
export function isHeldBack({ name, source, tools }: App): boolean {
  return source === 'written' && tools.length > 0 && createHash('sha256').update(name).digest()[0] % 25 === 0;
}

export function writtenApps(): App[] {
  return readdirSync(WRITTEN)
    .sort()
    .map((file) => parseApp(readFileSync(join(WRITTEN, file), 'utf8')).app);
}

/** Reads `SOURCE.jsonl` from the folder of public requests. */
export function publicApps(folder: string, source: string): App[] {
  const lines = readFileSync(join(folder, `${source}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => {
    const app: PublicApp = JSON.parse(line);
    const requests = app.requests.map(requestOf);
    return { name: app.app, source, tools: app.tools.map((tool) => toolOf(tool, requests)), requests };
  });
}

function requestOf({ request: text, tool, values, fill_only, choose_only }: PublicRequest): Request {
  const offsetOf = (codePoints: number): number => [...text].slice(0, codePoints).join('').length;
  const marks = values.flatMap(({ parameter, start, end, value }): Mark[] => {
    if (WORDING_SLOTS.test(parameter)) return [];
    if (start === null || end === null) return [{ parameter, value }];
    const span = { start: offsetOf(start), end: offsetOf(end) };
    const isMoment = /date|time|duration/i.test(parameter);
    if (isMoment)
      span.start += /^(?:at|on|for|by|from|to) (?=\S)/i.exec(text.slice(span.start, span.end))?.[0].length ?? 0;
    return [{ parameter, value, span }];
  });
  const part = {
    start: 0,
    end: text.length,
    kind: tool ? 'request' : 'none',
    tool: tool ?? undefined,
    marks,
    roles: [],
  };
  return { text, parts: [part], teaches: fill_only ? 'filling' : choose_only ? 'choosing' : undefined };
}

function toolOf(tool: Omit<AppTool, 'things'>, requests: Request[]): AppTool {
  const calls = requests.flatMap(({ parts }) => parts).filter((part) => part.tool === tool.name);
  const entries = Object.entries(tool.parameters.properties ?? {}).filter(([name]) => !WORDING_SLOTS.test(name));
  const required = entries
    .map(([name]) => name)
    .filter(
      (name) =>
        calls.filter(({ marks }) => marks.some((mark) => mark.parameter === name)).length >
        calls.length * USUALLY_GIVEN,
    );
  const parameters: JsonSchema = { type: 'object', properties: Object.fromEntries(entries), required };
  return { ...tool, parameters, things: {} };
}
