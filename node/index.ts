import { setMaxListeners } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf, SaysoError } from '../core/errors.ts';
import type { Launch } from '../web/host/connection.ts';
import { Host as PageHost, settingsOf } from '../web/host/host.ts';
import type { HostOptions as PageHostOptions } from '../web/host/types.ts';
import { NODE_WORKER } from './paths.ts';

export * from '../web/host/index.ts';

export interface HostOptions extends PageHostOptions {
  /** Where converted models and memories are kept. Default `~/.cache/sayso/models`. */
  folder?: string;
}

function launchOnThread(folder?: string): Launch {
  return ({ port, signal, fail }) => {
    // Each of the host's agents listens for its end, and Node would take more than ten for a leak.
    setMaxListeners(0, signal);
    const worker = new Worker(NODE_WORKER, {
      name: 'sayso',
      workerData: { port, folder },
      transferList: [port as never],
      // The parent's flags, such as --input-type, may not suit a thread.
      execArgv: [],
    });
    worker.on('error', (error) => fail(`Its thread crashed: ${messageOf(error)}.`));
    worker.on('exit', () => fail('Its thread was ended.'));
    worker.unref();
    signal.addEventListener('abort', () => worker.terminate());
    return {};
  };
}

/** The same host on worker threads. It keeps the process alive only while a call is waiting. */
export class Host extends PageHost {
  static override async open(options: HostOptions = {}): Promise<Host> {
    const settings = settingsOf(options);
    if (options.folder !== undefined && typeof options.folder !== 'string') {
      throw new SaysoError('invalid_argument', 'The option folder must be a path.');
    }
    return new Host(launchOnThread(options.folder), settings, options).start(options.signal);
  }
}
