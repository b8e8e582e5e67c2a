// Plays the scenario through the built sayso/node. See players.ts.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import type { Outcome, Proposal, SaysoError } from '../../node/index.ts';

const [cli, scenario] = [process.argv[2], JSON.parse(process.argv[3])];
const { Host }: typeof import('../../node/index.ts') = await import(new URL('index.js', pathToFileURL(cli)).href);
const host = await Host.open();
const agent = await host.agent(scenario.agent);
let handled = 0;
let proposal: Proposal;

for (const { returns, throws, undoable, lists = {}, ...tool } of scenario.tools) {
  const choices = Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, () => list]));
  const handler = (args: unknown): unknown => {
    handled++;
    if (throws) throw new Error(throws);
    return returns ?? args;
  };
  await agent.registerTool({ ...tool, choices, handler, undo: undoable && handler });
}

const steps: Record<string, (given: never) => Promise<unknown>> = {
  run: (message) => agent.run(message),
  plan: (message) => agent.plan(message),
  approve: () => agent.confirm(proposal, true),
  deny: () => agent.confirm(proposal, false),
  approveAltered: () => agent.confirm({ ...proposal, digest: 'altered' }, true),
  amend: (args) => agent.amend(proposal, args),
  choose: (value) => agent.choose(value),
  undo: () => agent.undo(),
  reset: () => agent.reset(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const step = JSON.parse(line);
  handled = 0;
  const start = performance.now();
  const end = await steps[step.do](step.with as never).then(
    (given) => {
      const outcome = given as Outcome | undefined;
      if (outcome?.kind === 'action_proposal') proposal = outcome.proposal;
      return { gives: outcome ? { ...outcome, lapsed: undefined } : null };
    },
    ({ code, message }: SaysoError) => ({ fails: code, message }),
  );
  console.log(JSON.stringify({ ms: performance.now() - start, handled, ...end }));
}
await host.close();
