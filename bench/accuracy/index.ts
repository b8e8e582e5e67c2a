// `sayso eval`, with the agent in Chromium: the built page module, the frame and the worker, as visitors get them.
import { evalCommand, type OpenSubject } from '../../cli/eval/index.ts';
import { messageOf } from '../../core/errors.ts';
import { startRealModel } from '../../test/support/real-model.ts';
import { hostInPage } from './page.ts';

const openInChromium: OpenSubject = async (flags) => {
  const real = await startRealModel({ '/blank.html': '<!doctype html><title>Accuracy</title>' });
  const page = await real.browser.newPage();
  await page.goto(`${real.site}/blank.html`);
  try {
    return { ...(await hostInPage(page, { ...flags, hub: flags.hub ?? real.hubUrl })), close: () => real.close() };
  } catch (error) {
    // An open browser would keep the process alive.
    await real.close();
    throw error;
  }
};

await evalCommand(openInChromium)
  .name('npm run bench:accuracy --')
  .parseAsync()
  .catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
