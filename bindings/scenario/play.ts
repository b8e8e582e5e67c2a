// Plays steps through the built sayso/node. See players.ts.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { Stage } from './steps.ts';

const entry = new URL('index.js', pathToFileURL(process.argv[2]));
const { Host }: typeof import('../../node/index.ts') = await import(entry.href);
const stage = new Stage();
const steps = stage.steps(Host);

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await stage.play(steps, JSON.parse(line))));
}
