import { abortable } from '../../core/abortable.ts';
import { SaysoError } from '../../core/errors.ts';
import { Link } from '../../core/link.ts';
import type { HostInfo, PageService, WorkerService, WorkerSettings } from '../../core/protocol.ts';

export interface LaunchRequest {
  /** The worker's end of the channel. */
  port: MessagePort;
  /** Aborts when the worker is no longer wanted. Whatever was started must then be taken down. */
  signal: AbortSignal;
  /** Reports, as a sentence, why the worker could not start or has stopped. */
  fail(reason: string): void;
}

/** Starts a worker: in a frame in a browser, or on a thread in Node. */
export type Launch = (request: LaunchRequest) => {
  /** Resolves when whatever holds the worker answers. Unlike the worker, it is never busy. */
  ping?(): Promise<void>;
};

const BEAT_MS = 1000;
/** Silence is counted in beats, not time, so a frozen tab or a closed laptop does not look like a death. */
const SILENT_BEATS = { frame: 15, worker: 90 };
const CLOSE_DEADLINE_MS = 2000;

/** One worker, from its start to its end. */
export class Connection {
  readonly #life = new AbortController();
  readonly #link: Link<WorkerService>;
  readonly #pingFrame?: () => Promise<void>;
  #heartbeat?: ReturnType<typeof setInterval>;
  #started = false;

  constructor(launch: Launch, service: PageService) {
    const { port1, port2 } = new MessageChannel();
    this.#link = new Link(port1, service);
    // In Node, only a waiting call should keep the process alive. Its heartbeat does that.
    (port1 as { unref?(): void }).unref?.();
    this.#pingFrame = launch({ port: port2, signal: this.ended, fail: (reason) => this.#fail(reason) }).ping;
  }

  /** Aborts with the error that ended it. */
  get ended(): AbortSignal {
    return this.#life.signal;
  }

  async open(settings: WorkerSettings): Promise<HostInfo> {
    try {
      const info = await this.call('open', settings);
      this.#started = true;
      return info;
    } catch (error) {
      this.end(error as SaysoError);
      throw error;
    }
  }

  readonly call: Link<WorkerService>['call'] = (method, input, options) => {
    if (!this.ended.aborted) this.#heartbeat ??= this.#startHeartbeat();
    return this.#link.call(method, input, options).finally(() => {
      if (this.#link.waiting) return;
      clearInterval(this.#heartbeat);
      this.#heartbeat = undefined;
    });
  };

  /** Lets the worker finish its writes, for a moment. */
  async close(error: SaysoError): Promise<void> {
    if (this.#started) {
      await abortable(this.call('close', undefined), AbortSignal.timeout(CLOSE_DEADLINE_MS)).catch(() => {});
    }
    this.end(error);
  }

  end(error: SaysoError): void {
    this.#link.close(error);
    this.#life.abort(error);
  }

  #fail(reason: string): void {
    const message = this.#started
      ? `Sayso's runtime stopped. ${reason} The next call starts it again.`
      : `Sayso's runtime could not start. ${reason}`;
    this.end(new SaysoError('runtime', message));
  }

  #startHeartbeat(): ReturnType<typeof setInterval> {
    const silence = { frame: 0, worker: 0 };
    const beat = (part: 'frame' | 'worker', ping: () => Promise<void>): void => {
      if (silence[part]++ === 0) {
        ping().then(() => {
          silence[part] = 0;
        });
      } else if (silence[part] > SILENT_BEATS[part]) {
        this.#fail(`Its ${part} has not answered for ${SILENT_BEATS[part]} seconds.`);
      }
    };
    return setInterval(() => {
      if (this.#started && this.#pingFrame) beat('frame', this.#pingFrame);
      beat('worker', () => this.#link.ping());
    }, BEAT_MS);
  }
}
