// Prints the held-back apps' requests as cases for `sayso eval`.
import type { Json } from '../../core/types.ts';
import { valueSchemaOf } from './notation.ts';
import { isHeldBack, writtenApps } from './sources.ts';
import type { App, AppTool, Part, Request } from './types.ts';

type Expected = { name: string; arguments: Record<string, Json[]> };

/** Nothing where the right response depends on what is on the screen or was said before. */
function callOf({ marks, roles, kind }: Part, tool: AppTool): Expected | undefined {
  const names = [...new Set(marks.map(({ parameter }) => parameter))];
  if (kind !== 'request' || marks.some(({ reference }) => reference) || names.some((name) => name.includes('.')))
    return undefined;
  if (roles.some(({ role }) => role === 'when' || role === 'except')) return undefined;
  const args: Expected['arguments'] = {};
  for (const name of names) {
    const isList = valueSchemaOf(tool, name) !== tool.parameters.properties?.[name];
    const isInstant = valueSchemaOf(tool, name)?.format === 'date-time';
    const values = marks.flatMap(({ parameter, value }) =>
      parameter === name ? [isInstant ? `${value}:00Z` : (value as Json)] : [],
    );
    if (!isList && values.length > 1) return undefined;
    args[name] = [isList ? values : values[0]];
  }
  return { name: tool.name, arguments: args };
}

function caseOf({ text, parts }: Request, { tools }: App): object | undefined {
  const expect: Expected[] = [];
  let missing: { name: string } | undefined;
  for (const part of parts) {
    const tool = tools.find(({ name }) => name === part.tool);
    if (!tool) continue;
    const call = callOf(part, tool);
    if (!call) return undefined;
    if (tool.parameters.required?.every((name) => name in call.arguments)) expect.push(call);
    else missing ??= { name: tool.name };
  }
  const category = missing ? 'missing' : (['none', 'call'][expect.length] ?? 'several');
  return { category, request: text, now: '2026-03-11T10:00:00Z', expect, missing };
}

for (const app of writtenApps().filter(isHeldBack)) {
  const tools = app.tools.map(({ things, ...tool }) => {
    const lists = Object.entries(things).map(([name, labels]) => [
      name,
      labels.map((label) => ({ value: label, label })),
    ]);
    return { ...tool, choices: Object.fromEntries(lists) };
  });
  for (const [i, request] of app.requests.entries()) {
    const one = caseOf(request, app);
    if (one) console.log(JSON.stringify({ id: `${app.name}-${i}`, ...one, tools }));
  }
}
