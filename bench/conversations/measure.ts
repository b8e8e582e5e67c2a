import type { CaseTool } from '../../cli/eval/cases.ts';
import { conversationFrom } from '../../cli/eval/conversations.ts';
import { openInNode } from '../../cli/eval/index.ts';
import { formatReport, reportOn } from '../../cli/eval/report.ts';
import { evaluate, type Result } from '../../cli/eval/run.ts';
import type { App } from './apps/app.ts';

/** Holds each app's conversations as `sayso eval` does, and prints its report. */
export async function measure(apps: Record<string, App>, now: string): Promise<void> {
  const cases = Object.entries(apps).flatMap(([category, { tools, conversations }]) =>
    conversations.map((conversation, i) => {
      const record = { id: `${category}-${i + 1}`, category, now, ...conversation };
      return conversationFrom({ record, where: record.id }, i, () => tools(conversation) as CaseTool[]);
    }),
  );
  const host = await openInNode({ threads: 1 });
  const results: Result[] = [];
  for await (const result of evaluate(host, cases)) results.push(result);
  await host.close();
  console.log(formatReport(reportOn(results)));
}
