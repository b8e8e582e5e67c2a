// Holds each conversation with the reader, and prints every turn: npx tsx bench/conversations/index.ts [NAME…]

import type { Call, Outcome } from '../../core/types.ts';
import { Host } from '../../node/index.ts';
import { CONVERSATIONS } from './cases.ts';
import { pageTools } from './tools.ts';

function spell({ tool, arguments: args, ungrounded }: Call): string {
  const pairs = Object.entries(args).map(
    ([name, value]) => `${name}=${value}${ungrounded.includes(`/${name}`) ? '!' : ''}`,
  );
  return [tool, ...pairs.sort()].join(' ');
}

function describe(outcome: Outcome): string {
  if (outcome.kind === 'answer') return `run ${outcome.calls.map(spell).join('; ')}`;
  if (outcome.kind === 'question') return `ask ${outcome.missing.tool} ${outcome.missing.parameters}`;
  return outcome.kind === 'stopped' ? outcome.code : `propose ${spell(outcome.proposal)}`;
}

function matches(actual: string, expected: string): boolean {
  const [start, end] = expected.split('*');
  return end === undefined ? actual === expected : actual.startsWith(start) && actual.endsWith(end);
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CONVERSATIONS);
const host = await Host.open();
const verdicts: boolean[] = [];
for (const name of names) {
  const agent = await host.agent({ now: '2030-03-04T10:00:00Z', timeZone: 'UTC', locale: 'en-GB' });
  for (const tool of pageTools()) await agent.registerTool(tool);
  console.log(name);
  let outcome: Outcome | undefined;
  for (const [said, expected] of CONVERSATIONS[name]) {
    if (typeof said === 'string') outcome = await agent.run(said);
    else if (outcome?.kind === 'action_proposal') outcome = await agent.confirm(outcome.proposal, said);
    const actual = outcome ? describe(outcome) : '';
    const isRight = matches(actual, expected);
    verdicts.push(isRight);
    console.log(`  ${isRight ? 'ok   ' : 'WRONG'} ${said} → ${actual}${isRight ? '' : ` (expected ${expected})`}`);
    if (outcome?.kind === 'question') console.log(`        ${outcome.text}`);
  }
  await agent.close();
}
console.log(`${verdicts.filter(Boolean).length} of ${verdicts.length} turns went as expected.`);
await host.close();
