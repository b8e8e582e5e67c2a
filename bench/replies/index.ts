// Prints the reply to each result in cases.jsonl, and how many the model wrote: npx tsx bench/replies/index.ts

import { readFileSync } from 'node:fs';
import type { Args, Json } from '../../core/types.ts';
import { cachedModel, GRANITE } from '../../test/support/hub.ts';
import { openRealModels } from '../../test/support/models.ts';
import { plainly } from '../../worker/agent/plain.ts';
import { replyTo } from '../../worker/agent/replies.ts';
import { Phrases } from '../../worker/agent/strings.ts';
import { Tool } from '../../worker/agent/tools.ts';
import { modelsForAgent } from '../../worker/models/consent.ts';

type Case = { tool: string; arguments: Args; result: Json };

const lines = readFileSync(new URL('cases.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n');
const cases: Case[] = lines.map((line) => JSON.parse(line));
const models = await openRealModels({ model: await cachedModel(GRANITE) });
const voice = { models: modelsForAgent(models), phrases: new Phrases({}, 'en') };
await models.load(['writer']);

let written = 0;
for (const each of cases) {
  const definition = { id: 0, name: each.tool, description: '', parameters: {}, effect: 'read_only' } as const;
  const tool = new Tool(definition, { handler: async (): Promise<Json> => each.result });
  const call = { ...each, sources: {}, labels: {}, ungrounded: [] };
  const start = performance.now();
  const { text } = await replyTo({ tool, call, words: each.tool }, voice, new AbortController().signal);
  const isWritten = text !== plainly(each.result, tool.title, voice.phrases);
  written += Number(isWritten);
  const time = `${Math.round(performance.now() - start)} ms`.padStart(8);
  console.log(`${time}  ${isWritten ? 'model' : 'plain'}  ${text.replaceAll('\n', ' ⏎ ')}`);
}
console.log(`The model wrote ${written} of ${cases.length} replies.`);
await models.close();
