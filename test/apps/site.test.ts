import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { say } from '../runtime/main-job.ts';
import { startRealModel } from '../support/real-model.ts';
import { accessibilityFaults, strictPolicy } from '../ui/support.ts';
import { FIXTURES } from './support.ts';

let real: Awaited<ReturnType<typeof startRealModel>>;
beforeAll(async () => {
  real = await startRealModel({}, { headers: strictPolicy('http://hub.localhost') });
});
afterAll(() => real?.close());

test('the documents page opens a file, previews a change, and approves, saves and undoes it', async () => {
  const page = await real.browser.newPage();
  await page.goto(`${real.site}/documents/`);
  const showsRed = (figure) =>
    page.locator(`${figure} canvas`).evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return new Uint32Array(data.buffer).includes(0xff0000ff);
    });
  async function saved() {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Save' }).click(),
    ]);
    return readFileSync(await download.path(), 'utf8');
  }

  await page.locator('#file').setInputFiles(join(FIXTURES, 'poster.svg'));
  await page.getByRole('heading', { name: 'poster.svg' }).waitFor();
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(['<svg'], 'cut.svg'));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  });
  await page.getByText('cut.svg is damaged').waitFor();

  expect(await say(page, 'Make the title red')).toBeUndefined();
  expect(await page.locator('[part=summary]').textContent()).toContain('“Café open” (text1) red');
  await page.getByText('After, if you approve').waitFor();
  expect([await showsRed('#before'), await showsRed('#after')]).toEqual([false, true]);
  expect(await page.locator('#undo').isDisabled()).toBe(true);

  await page.locator('[part=approve]').click();
  await page.getByText('Not saved').waitFor();
  await page.locator('[part=send]').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  expect(await saved()).toContain('fill:#ff0000');
  await page.locator('#undo').click();
  await page.getByText('Now', { exact: true }).waitFor();
  expect(await saved()).not.toContain('fill:#ff0000');
});
