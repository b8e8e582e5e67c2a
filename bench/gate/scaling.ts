// How checking time grows with the size of the text, on ordinary and on hostile input.

import { GATE_LIMITS } from '../../core/gate/limits.ts';
import { type Policy, policies, runPolicy } from '../../policies/index.ts';
import { starterPolicy } from '../../policies/starter.ts';

const RULES = `Plan a 7-day vegan, nut-free trip to Rome for $90, transit only, with lunch, no ticket above $9.
  The order ID is unknown. Use only Source A. Label uncertainty. Internal note: slow payer.\n`;
const FILLERS: Record<string, (index: number) => string> = {
  prose: (n) => `Day ${n}: take the bus, then lunch for $${n}. No taxi is needed. Sales rose ${n}% [Source A].\n`,
  table: (n) => `| Day ${n} | museum ticket | $${n} each |\n`,
  bills: (n) => `- Day ${n}: Zoo $${n}-${n + 9} each, optional. Daily cost: $${n}. Total: $9, not including $${n}.\n\n`,
  'one word': () => 'a',
  digits: () => '1',
  amounts: (n) => `$${n} = `,
  negations: () => 'no milk, not eggs or ',
  citations: (n) => `Use only Lee${n} (2020) and [${n % 999}]. `,
  findings: (n) => `[${n % 9}] In Oslo, sales did not change, and high costs fell [${n % 7}]. We will send a gift.\n`,
  ranges: () => 'Days 1-366 [1-50] ',
  promises: (n) => `Your refund is approved, card ending ${n}, password is x${n}y. `,
  capitals: () => 'Aa ',
  'blank lines': () => ' \n',
  marks: () => '*(|-',
};

function textOf(filler: (index: number) => string, length: number): string {
  let text = RULES;
  for (let index = 1; text.length < length; index++) text += filler(index);
  return text.slice(0, length);
}

/** Processor time, the least of three runs, so that other work on the machine counts for little. */
async function time(policy: Policy, text: string): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < 3; run++) {
    const start = process.cpuUsage();
    await runPolicy({ policy, prompt: text, candidate: text, maxRounds: 0 });
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return Math.min(...times);
}

async function measure(name: string, subjects: Policy[], filler: (index: number) => string): Promise<void> {
  const slowest = [0, 0];
  for (const [index, length] of [GATE_LIMITS.textCharacters / 4, GATE_LIMITS.textCharacters].entries()) {
    for (const policy of subjects)
      slowest[index] = Math.max(slowest[index], await time(policy, textOf(filler, length)));
  }
  const cells = [...slowest.map((ms) => `${ms.toFixed(0)} ms`), `×${(slowest[1] / slowest[0]).toFixed(1)}`];
  console.log(name.padEnd(24) + cells.map((cell) => cell.padStart(10)).join(''));
}

function withPattern(pattern: string): Policy {
  const policy = starterPolicy('bench');
  const [first] = policy.constraints;
  return {
    ...policy,
    constraints: [{ ...first, verifier: { ...first.verifier, check: { kind: 'pattern', pattern } } }],
  };
}

console.log('The slowest built-in policy, at a quarter of the size limit and at the limit. Linear is ×4.');
for (const [name, filler] of Object.entries(FILLERS)) await measure(name, Object.values(policies), filler);
for (const pattern of ['(a+)+\\d', 'a*b|a', '(?:a?){240}\\d\\d'])
  await measure(pattern, [withPattern(pattern)], () => 'a');
