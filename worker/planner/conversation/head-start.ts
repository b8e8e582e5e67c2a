import type { PlannerTool, PlanRequest, Step } from '../types.ts';

type Plan = (request: PlanRequest) => Promise<Step[]>;

/** Everything that a plan depends on, the clock to the minute. The page's callbacks are the exception. */
function keyOf({ signal, clock, ...request }: PlanRequest): string {
  return JSON.stringify([request, clock.timeZone, clock.locale, Math.floor(clock.now.getTime() / 60_000)]);
}

/** Plans a draft while it is being typed, and hands the plan over if the same words are then sent. */
export class HeadStart {
  readonly #plan: Plan;
  #ready?: { key: string; steps: Step[] };

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  async anticipate(request: PlanRequest): Promise<void> {
    let needsPage = false;
    // A draft must not reach the page. A plan that wanted to is dropped, having warmed the prefixes and vectors.
    const muted = <T>(callbacks: object | undefined, nothing: T): Record<string, () => Promise<T>> | undefined =>
      callbacks &&
      Object.fromEntries(
        Object.keys(callbacks).map((name) => [
          name,
          async () => {
            needsPage = true;
            return nothing;
          },
        ]),
      );
    const tools = request.tools.map(
      (tool): PlannerTool => ({ ...tool, choices: muted(tool.choices, []), defaults: muted(tool.defaults, undefined) }),
    );
    const steps = await this.#plan({ ...request, tools });
    this.#ready = needsPage ? undefined : { key: keyOf(request), steps };
  }

  async plan(request: PlanRequest): Promise<Step[]> {
    const ready = this.#ready;
    this.#ready = undefined;
    return ready?.key === keyOf(request) ? ready.steps : this.#plan(request);
  }
}
