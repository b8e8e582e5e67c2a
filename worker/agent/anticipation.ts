import { checkRequest } from '../../core/limits.ts';
import { planContext, planRequest, toolsOffered } from './planning.ts';
import type { Request, Session } from './request.ts';

/** Work on a request that is still being typed. Only the latest draft counts, and a failure means nothing. */
export class Anticipation {
  readonly #session: Session;
  #current?: { draft: string; controller: AbortController; finished: Promise<void> };

  constructor(session: Session) {
    this.#session = session;
  }

  begin(request: Request): Promise<void> {
    if (this.#current?.draft === request.message) return this.#current.finished;
    this.cancel();
    const controller = new AbortController();
    const finished = this.#work(request, controller.signal)
      .catch(() => undefined)
      .then(() => {
        if (this.#current?.controller === controller) this.#current = undefined;
      });
    this.#current = { draft: request.message, controller, finished };
    return finished;
  }

  /** Work on the same words is worth finishing, as the real request would only repeat it. */
  async giveWayTo(message: string): Promise<void> {
    if (this.#current?.draft === message) await this.#current.finished;
    else this.cancel();
  }

  cancel(): void {
    this.#current?.controller.abort();
    this.#current = undefined;
  }

  async #work(request: Request, signal: AbortSignal): Promise<void> {
    checkRequest(request.message);
    const tools = toolsOffered(this.#session, request);
    if (tools.length === 0 || !(await this.#session.models.isReaderStored())) return;
    const context = await planContext(this.#session, tools, signal, true);
    await this.#session.planner.anticipate(planRequest(this.#session, request, context));
  }
}
