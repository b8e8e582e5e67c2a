import type { Page } from 'playwright-core';
import type { Subject } from '../../cli/eval/run.ts';
import { type ErrorCode, SaysoError } from '../../core/errors.ts';
import type { Plan } from '../../core/types.ts';
import type { Host, HostOptions, Tool } from '../../web/host/index.ts';

type Failure = { code: ErrorCode; message: string };

/** An error loses its code on the way out of the page, so it travels as a value. */
function unwrap<T>({ value, failure }: { value?: T; failure?: Failure }): T {
  if (failure) throw new SaysoError(failure.code, failure.message);
  return value as T;
}

/** Opens a host in a page whose server has the build at /sayso/. */
export async function hostInPage(page: Page, options: HostOptions): Promise<Subject> {
  const host = await page.evaluateHandle<Host>(
    `import('/sayso/sayso.js').then(({ Host }) => Host.open(${JSON.stringify(options)}))`,
  );
  return {
    async agent(settings) {
      const agent = await host.evaluateHandle((opened, given) => opened.agent(given), settings);
      return {
        async registerTool({ handler, ...tool }) {
          const outcome = await agent.evaluate(
            (inPage, json) =>
              inPage.registerTool({ ...JSON.parse(json), handler: Object } as Tool).then(
                () => ({}),
                ({ code, message }: Failure) => ({ failure: { code, message } }),
              ),
            JSON.stringify(tool),
          );
          unwrap(outcome);
        },
        async plan(request, only) {
          const outcome = await agent.evaluate(
            (inPage, [text, chosen]) =>
              inPage.plan(text, chosen).then(
                (plan) => ({ value: JSON.stringify(plan) }),
                ({ code, message }: Failure) => ({ failure: { code, message } }),
              ),
            [request, only] as const,
          );
          return JSON.parse(unwrap<string>(outcome)) as Plan;
        },
        close: () => agent.evaluate((inPage) => inPage.close()),
      };
    },
  };
}
