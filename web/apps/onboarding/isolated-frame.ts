/** The script of the isolated frame. It runs one probe for its parent. */
import { expose, type Remote } from 'comlink';
import type { Json } from '../../../core/types.ts';
import { type ProbeOptions, type ProbeReport, probe } from './probe.ts';

export type CallPage = (name: string, args: string[], stdin: Json) => Promise<unknown>;
export type RunProbe = typeof run;

async function run(
  bundle: string,
  options: ProbeOptions,
  names: string[],
  call: Remote<CallPage>,
): Promise<ProbeReport> {
  if (self.origin !== 'null') throw new Error('The frame is not isolated.');
  const functions = Object.fromEntries(
    names.map((name) => [name, (args: string[], stdin: Json) => call(name, args, stdin)]),
  );
  return { ...(await probe(bundle, { ...options, functions })), environment: 'isolated_frame' };
}

addEventListener('message', ({ source, ports: [port] }) => {
  if (source !== parent || !port) return;
  port.postMessage('ready');
  expose(run, port);
});
