import type { Page } from 'playwright-core';
import type { Subject } from '../../cli/eval/run.ts';
import { plan, register } from '../../cli/eval/subject.ts';
import { type ErrorCode, SaysoError } from '../../core/errors.ts';
import type { Agent, Host, HostOptions } from '../../web/host/index.ts';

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
      async function inPage<T>(work: (agent: Agent, given: never) => Promise<T>, given: object): Promise<T> {
        // In a list, or Playwright would call it.
        const run = await page.evaluateHandle<(typeof work)[]>(`[${work}]`);
        const outcome = await agent.evaluate(
          (own, [[sent], json]) =>
            sent(own, JSON.parse(json) as never).then(
              (value) => ({ value: JSON.stringify(value ?? null) }),
              ({ code, message }: Failure) => ({ failure: { code, message } }),
            ),
          [run, JSON.stringify(given)] as const,
        );
        return JSON.parse(unwrap<string>(outcome));
      }
      return {
        register: (tool) => inPage(register, tool),
        plan: (one) => inPage(plan, one),
        close: () => agent.evaluate((own) => own.close()),
      };
    },
  };
}
