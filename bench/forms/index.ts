// `npm run bench:forms`. All ten forms are on one page, so each request must also find its own. No question is answered.
import type { SaysoAgent } from '../../web/elements/index.ts';
import { withPage } from '../page.ts';
import { NOW, SAMPLES } from './forms.ts';

/** Runs in the page. Gives the reply, and what the form would now send. */
async function attempt({ index, request }: { index: number; request: string }): Promise<[string, string[][]]> {
  const assistant = document.querySelector('sayso-agent') as SaysoAgent;
  assistant.reset();
  for (const form of document.forms) form.reset();
  const outcome = await assistant.run(request);
  const data = new FormData(document.forms[index]);
  const names = [...new Set(data.keys())].filter((name) => name !== 'csrf');
  const sent = names.map((name) => [
    name,
    data
      .getAll(name)
      .filter((value) => typeof value === 'string')
      .join(),
  ]);
  return [outcome.text ?? outcome.reason ?? '', sent.filter(([, value]) => value)];
}

const plain = (text = ''): string => text.toLowerCase().replace(/\.$/, '');
const body = `${SAMPLES.map(({ html }) => html).join('')}<sayso-agent forms now="${NOW}" time-zone="UTC" locale="en-US"></sayso-agent>`;
const count = { stated: 0, right: 0, stray: 0, requests: 0, whole: 0 };

await withPage(body, async (page) => {
  for (const [index, { cases }] of SAMPLES.entries()) {
    for (const { request, fields } of cases) {
      const [reply, entries] = await page.evaluate(attempt, { index, request });
      const sent: Record<string, string> = Object.fromEntries(entries);
      const stated = Object.keys(fields);
      const wrong = stated.filter((name) => ![fields[name]].flat().map(plain).includes(plain(sent[name])));
      const stray = Object.keys(sent).filter((name) => !stated.includes(name));
      count.requests++;
      count.stated += stated.length;
      count.right += stated.length - wrong.length;
      count.stray += stray.length;
      if (wrong.length + stray.length === 0) count.whole++;
      else console.log(`${request}\n  > ${reply}`);
      for (const name of [...wrong, ...stray])
        console.log(`  ${name}: ${sent[name] ?? '(empty)'}, not ${fields[name] ?? '(empty)'}`);
    }
  }
});

const judged = count.stated + count.stray;
console.log(`\n${count.right} of ${count.stated} stated fields are right, and ${count.stray} others were filled.`);
console.log(`Fields right: ${count.right} of ${judged}, ${((100 * count.right) / judged).toFixed(1)}%.`);
console.log(`Requests with every field right: ${count.whole} of ${count.requests}.`);
