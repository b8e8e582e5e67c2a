import { afterAll } from 'vitest';
import { pageRoutes } from '../runtime/support.ts';
import { startRealModel } from '../support/real-model.ts';

export const UNDICTATED = 'Write Ines a friendly birthday email';

/** A page with one tool that may need the writer, and one that does not. */
export async function writingPage({ writer = false } = {}) {
  const real = await startRealModel(pageRoutes(), { writer });
  const page = await real.browser.newPage();
  afterAll(() => real.close());

  async function open(options: object, approves: boolean) {
    await page.goto(`${real.site}/page.html`);
    await page.evaluate(
      async ({ options, approves }) => {
        const text = (description) => ({ type: 'string', description });
        const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
        globalThis.asked = [];
        globalThis.host = await sayso.Host.open(options);
        globalThis.agent = await host.agent({ approveDownload: (request) => asked.push(request) && approves });
        await agent.registerTool({
          name: 'send_email',
          description: 'Write and send an email.',
          effect: 'state_changing',
          parameters: object({ to: text('The recipient.'), body: text('The text of the email.') }),
          compose: ['body'],
          handler() {},
        });
        await agent.registerTool({
          name: 'get_forecast',
          description: 'Get the weather forecast for a city.',
          effect: 'read_only',
          parameters: object({ city: text('The city.') }),
          handler: () => ({ celsius: 7, sky: 'light rain' }),
        });
      },
      { options: { hub: real.hubUrl, ...options }, approves },
    );
  }

  const run = (message: string) =>
    page.evaluate(async (message) => ({ ...(await agent.run(message)), lapsed: undefined }), message);

  return { page, open, run };
}
