import { expect, test } from 'vitest';
import { hostInPage } from '../../bench/accuracy/page.ts';
import { readCases, readTools } from '../../cli/eval/cases.ts';
import { formatReport, reportOn } from '../../cli/eval/report.ts';
import { evaluate } from '../../cli/eval/run.ts';
import { startRealModel } from '../support/real-model.ts';

test('a sample of everyday commands comes out right in Chromium', { timeout: 300_000 }, async () => {
  const folder = 'test/fixtures/commands';
  const cases = await readCases(`${folder}/cases.jsonl`, await readTools(`${folder}/tools.json`));
  const real = await startRealModel({ '/blank.html': '<!doctype html><title>Blank</title>' });
  try {
    const page = await real.browser.newPage();
    await page.goto(`${real.site}/blank.html`);
    const results = [];
    for await (const result of evaluate(await hostInPage(page, { hub: real.hubUrl }), cases)) results.push(result);
    const report = reportOn(results);
    expect(report.overall.total).toBe(30);
    expect(report.overall.accuracy, formatReport(report)).toBeGreaterThanOrEqual(0.8);
    expect(report.grounded.accuracy).toBeGreaterThanOrEqual(0.95);
  } finally {
    await real.close();
  }
});
