/** How a bulk edit grows with the document, and what its history keeps. */

import { readFileSync } from 'node:fs';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { inBrowser } from '../../cli/app/browser.ts';
import type { Args } from '../../core/types.ts';

type Job = { name: string; size: number; make(size: number): Uint8Array; tool: string; args: Args };

const MOST_RATIO = 15;
const RUNS = 2;
const times = (size: number, part: (i: number) => string): string =>
  Array.from({ length: size }, (_, i) => part(i + 1)).join('');

/** A sample file, with other content in one part. */
function refilled(name: string, path: string, old: RegExp, content: string): Uint8Array {
  const files = unzipSync(readFileSync(new URL(`files/${name}`, import.meta.url)));
  return zipSync(
    { ...files, [path]: strToU8(new TextDecoder().decode(files[path]).replace(old, () => content)) },
    { level: 1 },
  );
}

const odsCell = (text: string): string =>
  `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
const xlsxCell = (text: string): string => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
const replace = { tool: 'replace', args: { old: 'open', new: 'done' }, size: 10_000 };
const JOBS: Job[] = [
  { ...replace, name: 'rows.csv', make: (size) => strToU8(times(size, (i) => `item ${i},open\n`)) },
  {
    ...replace,
    name: 'rows.ods',
    make: (size) =>
      refilled(
        'stock.ods',
        'content.xml',
        /<table:table-row.*<\/table:table-row>/s,
        times(size, (i) => `<table:table-row>${odsCell(`item ${i}`)}${odsCell('open')}</table:table-row>`),
      ),
  },
  {
    ...replace,
    name: 'rows.xlsx',
    make: (size) =>
      refilled(
        'stock.xlsx',
        'xl/worksheets/sheet1.xml',
        /<row.*<\/mergeCells>/s,
        `${times(size, (i) => `<row>${xlsxCell(`item ${i}`)}${xlsxCell('open')}</row>`)}</sheetData>`,
      ),
  },
  {
    name: 'shapes.svg',
    size: 5_000,
    make: (size) =>
      strToU8(
        `<svg xmlns="http://www.w3.org/2000/svg"><g id="all">${times(size, (i) => `<circle cx="${i}" r="1" fill="blue"/>`)}</g></svg>`,
      ),
    tool: 'set_fill',
    args: { element: 'all', color: 'red' },
  },
  {
    name: 'cells.ipynb',
    size: 2_000,
    make: (size) =>
      strToU8(
        JSON.stringify({
          nbformat: 4,
          cells: Array.from({ length: size }, (_, i) => ({ cell_type: 'code', source: `df = ${i}` })),
        }),
      ),
    tool: 'replace_text',
    args: { file: 'cells.ipynb', old: 'df', new: 'data' },
  },
];

await inBrowser(async ({ page, apps }) => {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function metric(name: string): Promise<number> {
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find((each) => each.name === name)?.value ?? Number.NaN;
  }
  const open = (name: string, bytes: Uint8Array) =>
    apps.evaluateHandle(
      ({ openDocument }, file) =>
        openDocument(new File([Uint8Array.from(atob(file.base64), (each) => each.charCodeAt(0))], file.name)),
      { name, base64: Buffer.from(bytes).toString('base64') },
    );

  /** The page's CPU time to preview, apply and save, in milliseconds. */
  async function cost({ name, make, tool, args }: Job, size: number): Promise<number> {
    const adapter = await open(name, make(size));
    const start = await metric('TaskDuration');
    await adapter.evaluate(
      async (document, [tool, json]) => {
        const prepared = await document.application.operations
          .find(({ name }) => name === tool)
          ?.prepare(JSON.parse(json));
        await document.execute(prepared?.action as never);
        await document.save();
      },
      [tool, JSON.stringify(args)],
    );
    const spent = (await metric('TaskDuration')) - start;
    await adapter.dispose();
    return spent * 1000;
  }

  for (const job of JOBS) {
    const best = [Infinity, Infinity];
    for (let run = 0; run < RUNS; run++) {
      for (const [i, size] of [job.size / 10, job.size].entries()) best[i] = Math.min(best[i], await cost(job, size));
    }
    const ratio = best[1] / best[0];
    console.log(`${job.name}: ${best.map(Math.round).join(' ms, then ')} ms at ${job.size}: ${ratio.toFixed(1)}×`);
    if (ratio > MOST_RATIO) process.exitCode = 1;
  }

  async function held(): Promise<{ heap: number; nodes: number }> {
    await session.send('HeapProfiler.collectGarbage');
    return { heap: await metric('JSHeapUsedSize'), nodes: await metric('Nodes') };
  }
  for (const { name, make, size } of [JOBS[1], JOBS[3]]) {
    const adapter = await open(name, make(size));
    const edit = (value: number): Promise<void> =>
      adapter.evaluate(async (document, value) => {
        const operation: Args = document.filename.endsWith('.svg')
          ? { xpath: '/*', attribute: 'width', value }
          : { cell: 'B2', value };
        await document.execute({
          action_type: 'modify_file',
          target: document.filename,
          params: { operations: [operation] },
        });
      }, value);
    await edit(100);
    const before = await held();
    for (let value = 101; value < 116; value++) await edit(value);
    const after = await held();
    const megabytes = ((after.heap - before.heap) / 1e6).toFixed(1);
    console.log(`${name}: 15 more edits keep ${megabytes} MB of heap and ${after.nodes - before.nodes} DOM nodes`);
    await adapter.dispose();
  }
});
