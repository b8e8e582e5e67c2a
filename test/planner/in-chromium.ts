import { expect } from 'vitest';
import { hostInPage } from '../../bench/accuracy/page.ts';
import { formatReport, reportOn } from '../../cli/eval/report.ts';
import { evaluate } from '../../cli/eval/run.ts';
import { startRealModel } from '../support/real-model.ts';

/** Thirty cases, four in five of which must come out right. */
export async function expectMostlyRight(cases) {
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
}
