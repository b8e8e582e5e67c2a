// Runs before `npm test`, so that on a fresh machine no test spends its time limit on a download or the build.
import { chromiumPath } from './browser.ts';
import { built } from './build.ts';
import { cachedModel, MINILM } from './hub.ts';

console.log(`Chromium: ${chromiumPath()}`);
console.log(`${MINILM}: ${await cachedModel(MINILM)}`);
await built({ types: true });
