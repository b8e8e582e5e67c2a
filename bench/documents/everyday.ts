/** Says each everyday request to a fresh agent, approves what it proposes, saves, and judges the saved file. */
import { readFileSync } from 'node:fs';
import { agentParticipant } from '../../cli/app/bench/participants.ts';
import { openRemotely } from '../../cli/app/bench/remote.ts';
import { inBrowser } from '../../cli/app/browser.ts';
import { openHost } from '../../cli/app/model.ts';
import type { Task } from '../../web/apps/tasks/task.ts';
import { outlineOf } from './outline.ts';
import type { Check } from './sets/checks.ts';

/** `FILES` names the set whose files it shares. */
type RequestSet = { CASES: Record<string, [request: string, check: Check][]>; FILES?: string };

const [set = 'unseen', ...wanted] = process.argv.slice(2);
const { CASES, FILES = set }: RequestSet = await import(`./sets/${set}/cases.ts`);
const host = await openHost({});
const participant = agentParticipant((options) => host.agent(options));
const scores: Record<string, { right: number; wrongFile: number; of: number }> = {};

await inBrowser(async (page) => {
  for (const [name, cases] of Object.entries(CASES).filter(([each]) => wanted.length === 0 || wanted.includes(each))) {
    const bytes = readFileSync(new URL(`sets/${FILES}/files/${name}`, import.meta.url));
    const document = await openRemotely(page, name, bytes);
    const before = outlineOf(await document.observe());
    scores[name] = { right: 0, wrongFile: 0, of: cases.length };
    for (const [instruction, check] of cases) {
      await document.setup();
      const { outcome = '', trajectory } = await participant({ instruction } as Task, document);
      const after = outlineOf(await (await openRemotely(page, name, await document.saved())).observe());
      if (check(after, before, outcome.replace(/^answer: /, ''))) scores[name].right++;
      else {
        scores[name].wrongFile += Number(after.join() !== before.join());
        console.log(
          `FAIL ${name}: ${instruction}\n  ${outcome.slice(0, 200)} ${JSON.stringify(trajectory.map(({ action }) => action))}`,
        );
      }
    }
  }
}).finally(() => host.close());

const sum = (key: 'right' | 'wrongFile' | 'of'): number =>
  Object.values(scores).reduce((all, score) => all + score[key], 0);
console.table({ ...scores, all: { right: sum('right'), wrongFile: sum('wrongFile'), of: sum('of') } });
