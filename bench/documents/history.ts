// `npm run bench:documents:history`: what a large document's undo history keeps.
import { inBrowser } from '../../cli/app/browser.ts';
import type { Args } from '../../core/types.ts';
import { BULK_EDITS } from './generator.ts';

await inBrowser(async ({ page, apps }) => {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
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

  async function held(): Promise<{ heap: number; nodes: number }> {
    await session.send('HeapProfiler.collectGarbage');
    return { heap: await metric('JSHeapUsedSize'), nodes: await metric('Nodes') };
  }
  for (const { name, make, size } of BULK_EDITS.filter(({ name }) => /\.(ods|svg)$/.test(name))) {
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
