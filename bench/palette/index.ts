// `npm run bench:palette`. Types requests into the palette key by key, with 30 tools, and times each preview.
import { availableParallelism, loadavg } from 'node:os';
import { join } from 'node:path';
import { readCases, readTools } from '../../cli/eval/cases.ts';
import { ROOT } from '../../scripts/build/common.ts';
import type { SaysoAgent } from '../../web/elements/index.ts';
import type { Tool } from '../../web/host/types.ts';
import { withPage } from '../page.ts';

const [TOOLS, REQUESTS] = [30, 10];
const SETS = ['home', 'work', 'services'].map((name) => join(ROOT, 'bench/accuracy/data', name));

type Probe = { next: Promise<number>; longTasks: number[] };
declare const probe: Probe;

/** Runs in the page. A preview counts from the key's own time stamp to the end of the frame that shows it. */
async function watch(): Promise<void> {
  const assistant = document.querySelector('sayso-agent') as SaysoAgent;
  const agent = await assistant.getAgent();
  const explain = agent.explain.bind(agent);
  const state: Probe = { next: Promise.resolve(0), longTasks: [] };
  let explained = (): void => {};
  agent.explain = (...input) => explain(...input).finally(() => explained());
  addEventListener('keydown', ({ timeStamp }) => {
    state.next = new Promise((resolve) => {
      explained = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
    });
  });
  new PerformanceObserver((list) => state.longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe(
    { type: 'longtask' },
  );
  Object.assign(globalThis, { probe: state });
}

const listed = (await Promise.all(SETS.map((set) => readTools(join(set, 'tools.json'))))).flat();
const tools = [...new Map(listed.map((tool) => [tool.name, tool])).values()].slice(0, TOOLS);
const cases = (await Promise.all(SETS.map((set) => readCases(join(set, 'cases.jsonl'), listed)))).flat();
const usable = cases.filter(({ expect }) => tools.some(({ name }) => name === expect[0]?.name));
const requests = Array.from({ length: REQUESTS }, (_, i) => usable[Math.floor((i * usable.length) / REQUESTS)].request);

await withPage('<sayso-agent mode="palette"></sayso-agent>', async (page) => {
  await page.evaluate(async (listed) => {
    const assistant = document.querySelector('sayso-agent') as SaysoAgent;
    for (const tool of JSON.parse(listed) as Tool[]) await assistant.registerTool({ ...tool, handler: () => null });
  }, JSON.stringify(tools));
  await page.evaluate(watch);
  await page.keyboard.press('Control+k');
  await page.keyboard.press('a');
  const first = await page.evaluate(() => probe.next);

  // Processor time holds on a busy machine, where the clock's does not.
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const times: number[] = [];
  let previewed = 0;
  for (const request of requests) {
    await page.getByRole('combobox').fill('');
    for (const character of request.replace(/[^ -~]/g, '')) {
      await page.keyboard.type(character);
      // A space changes no word, so nothing is read again.
      if (character !== ' ') times.push(await page.evaluate(() => probe.next));
    }
    if ((await page.getByRole('option').count()) > 0) previewed++;
  }

  times.sort((a, b) => a - b);
  const at = (share: number): string => `${times[Math.floor(share * (times.length - 1))].toFixed(0)} ms`;
  const longTasks = await page.evaluate(() => probe.longTasks);
  console.log(`${tools.length} tools, ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}.`);
  console.log(`${previewed} of ${requests.length} requests ended with a preview.`);
  console.log(`The first keystroke, which loads the reader and reads the tools: ${first.toFixed(0)} ms.`);
  console.log(
    `${times.length} keystrokes: median ${at(0.5)}, 95th percentile ${at(0.95)}. The target is a median of 100 ms.`,
  );
  const { metrics } = await session.send('Performance.getMetrics');
  const seconds = metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN;
  console.log(`The main thread's processor time: ${((seconds * 1000) / times.length).toFixed(1)} ms a keystroke.`);
  console.log(`Main-thread tasks over 50 ms: ${longTasks.map((ms) => `${ms} ms`).join(', ') || 'none'}.`);
});
