import { readFileSync } from 'node:fs';
import { parseApp } from './notation.ts';

let requests = 0;
for (const path of process.argv.slice(2)) {
  const { app, faults } = parseApp(readFileSync(path, 'utf8'));
  requests += app.requests.length;
  for (const fault of faults) console.error(`${path}:${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}
console.log(`${requests} requests read.`);
