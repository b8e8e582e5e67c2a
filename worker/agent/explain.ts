// What a message would come to, and why. It runs no handler, and loads no model but the reader.
import { atPointer, fromPointer, sameJson } from '../../core/json.ts';
import { isFunctionWord } from '../../core/text/function-words.ts';
import { overlaps, type Span } from '../../core/text/spans.ts';
import { segment } from '../../core/text/words.ts';
import type { Call, ExplainedValue, Explanation, Json, Words } from '../../core/types.ts';
import type { Trace } from '../planner/types.ts';
import { planSteps, rehearse } from './planning.ts';
import type { Request, Session } from './request.ts';

const wordsAt = (message: string, { start, end }: Span): Words => ({ text: message.slice(start, end), start, end });

/** A call's `sources` place only the values that were copied. The trace also places options and things. */
function valuesOf(call: Call, message: string, trace: Trace): ExplainedValue[] {
  return Object.entries(call.sources).flatMap(([pointer, source]) => {
    const value = atPointer(call.arguments, pointer) as Json;
    const [parameter] = fromPointer(pointer);
    const traced = trace.placed.findLast(
      (one) => one.tool === call.tool && one.parameter === parameter && sameJson(one.value, value),
    );
    const span = source.from === 'request' ? source.message === message && source : traced?.span;
    return span && source.from !== 'default' ? { tool: call.tool, pointer, value, ...wordsAt(message, span) } : [];
  });
}

/** The runs of words that no value took. "For the" alone is not worth telling. */
function leftOver(message: string, taken: Span[]): Words[] {
  const runs: (Span & { hasContent: boolean })[] = [];
  let open: (typeof runs)[number] | undefined;
  for (const { text, start } of segment(message)) {
    const end = start + text.length;
    if (taken.some((span) => overlaps(span, { start, end }))) {
      open = undefined;
      continue;
    }
    if (!open) runs.push({ start, end, hasContent: false });
    open = runs[runs.length - 1];
    open.end = end;
    open.hasContent ||= !isFunctionWord(text.toLowerCase());
  }
  return runs.filter(({ hasContent }) => hasContent).map((run) => wordsAt(message, run));
}

export async function explain(
  session: Session,
  request: Request,
  signal: AbortSignal,
  only?: string,
): Promise<Explanation> {
  const { message } = request;
  const trace: Trace = { scores: new Map(), placed: [] };
  const planned = await planSteps(session, request, signal, only, trace);
  const plan = await rehearse(session, request, planned.steps, signal);
  const titleOf = (tool: string): string => request.tools.get(tool)?.title ?? tool;
  const calls = [...plan.calls, ...(plan.missing ? [plan.missing] : [])];
  const values = calls.flatMap((call) => valuesOf(call, message, trace));
  const scores = only === undefined ? [...trace.scores] : [[only, 1] as const];
  return {
    ...plan,
    tools: scores.map(([tool, score]) => ({ tool, title: titleOf(tool), score })).sort((a, b) => b.score - a.score),
    values,
    leftover: leftOver(message, values),
    alternatives: (planned.alternatives ?? []).map((call) => {
      const { tool, arguments: args, labels } = call;
      return { tool, title: titleOf(tool), arguments: args, labels, values: valuesOf(call, message, trace) };
    }),
  };
}
