import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import type { Case } from '../../cli/eval/cases.ts';
import { openRealModels } from '../../test/support/models.ts';
import { createPlanner } from '../../worker/planner/index.ts';
import { ROOT } from '../build/common.ts';
import { fitWeights } from './fit.ts';
import { replaying } from './replay.ts';
import { scoresOn } from './scores.ts';
import { readSets, withHastyCopies } from './sets.ts';

const WEIGHTS = join(ROOT, 'worker/planner/weights/granite-minilm.json');

await new Command('npm run fit --')
  .description("fit the planner's weights to the default model")
  .argument('<data>', 'a folder with commands/cases.jsonl and bfcl/cases.jsonl')
  .option('--leave-out <sets...>', 'then score each of these sets with weights fitted without it or its tools')
  .action(async (data: string, { leaveOut = [] }: { leaveOut?: string[] }) => {
    const sets = await readSets(data);
    const unknown = leaveOut.find((name) => !Object.hasOwn(sets, name));
    if (unknown) throw new Error(`There is no set "${unknown}". The sets are ${Object.keys(sets).join(', ')}.`);
    const real = await openRealModels();
    const models = await replaying(real);
    const without = (left?: string): Case[] =>
      Object.entries(sets).flatMap(([name, cases]) => (name === left ? [] : withHastyCopies(cases)));

    await writeFile(WEIGHTS, `${JSON.stringify(await fitWeights(models, without(), console.error), null, 2)}\n`);
    for (const name of leaveOut) {
      const weights = await fitWeights(models, without(name), () => {});
      console.log(`\n${name}, left out\n${await scoresOn(createPlanner(models, undefined, weights), sets[name])}`);
    }
    await real.close();
  })
  .parseAsync();
