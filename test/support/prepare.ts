// Runs before `npm test`, so that on a fresh machine no test spends its time limit on a download or the build.
import { chromiumPath } from './browser.ts';
import { built } from './build.ts';
import { cachedModel, GRANITE, MINILM, SMOLLM } from './hub.ts';

console.log(`Chromium: ${chromiumPath()}`);
for (const id of [GRANITE, MINILM, SMOLLM]) console.log(`${id}: ${await cachedModel(id)}`);
await built({ types: true });
