// Usage: npm run bench:grounding -- PREDICTIONS…
import { readRecords } from '../../cli/eval/records.ts';
import type { Call } from '../../core/types.ts';
import { checkQuotes } from './support.ts';

const records = (await Promise.all(process.argv.slice(2).map((path) => readRecords(path)))).flat();
const findings = records.flatMap(({ record, where }) =>
  (record.calls as Call[]).flatMap((call) => checkQuotes(call).map((finding) => ({ ...finding, where }))),
);
for (const verdict of ['copied', 'converted', 'unsupported']) {
  const some = findings.filter((finding) => finding.verdict === verdict);
  console.log(`${verdict}: ${some.length}`);
  for (const { where, value, words } of verdict === 'copied' ? [] : some) {
    console.log(`  ${JSON.stringify(words)} as ${JSON.stringify(value)} (${where})`);
  }
}
process.exitCode = findings.length === 0 || findings.some(({ verdict }) => verdict === 'unsupported') ? 1 : 0;
