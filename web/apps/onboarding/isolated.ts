import { proxy, wrap } from 'comlink';
import { messageOf, SaysoError } from '../../../core/errors.ts';
import { refuse } from '../shared/refuse.ts';
import { encode, toBase64 } from '../shared/text.ts';
import { auditedBundle } from './audit.ts';
import { toText } from './canonical.ts';
import type { CallPage, RunProbe } from './isolated-frame.ts';
import scriptUrl from './isolated-frame.ts?worker&url';
import { type ProbeOptions, type ProbeReport, permittedAction } from './probe.ts';
import { readDocument, variablesOf } from './transports.ts';
import type { Bundle } from './types.ts';

const START_MS = 15_000;

/**
 * The same probe in a sandboxed frame with an opaque origin, which can connect to the allowed hosts only.
 * The service must accept `Origin: null`. What the probe changes there, or through page functions, is real.
 */
export async function probeIsolated(source: unknown, options: ProbeOptions = {}): Promise<ProbeReport> {
  const action = permittedAction(options);
  const bundle = auditedBundle(source);
  const granted = { ...(await copiesFor(bundle, options)), action, allowActions: options.allowActions };
  const { functions = {} } = options;
  const names = bundle.profile.runtime.allowed_executables.filter((name) => Object.hasOwn(functions, name));
  const call: CallPage = async (name, args, stdin) =>
    names.includes(name) ? functions[name](args, stdin) : refuse(`${name} is not among the allowed functions.`);

  const frame = document.createElement('iframe');
  frame.hidden = true;
  frame.sandbox.add('allow-scripts');
  frame.srcdoc = await pageFor(bundle.profile.runtime.allowed_hosts);
  const { port1, port2 } = new MessageChannel();
  try {
    await start(frame, port1, port2);
    return await wrap<RunProbe>(port1)(toText(bundle), granted, names, proxy(call) as never);
  } catch (cause) {
    throw new SaysoError('runtime', `In the isolated frame, whose origin is null: ${messageOf(cause)}`, { cause });
  } finally {
    port1.close();
    frame.remove();
  }
}

/** Only the variables and documents that the bundle names. */
async function copiesFor({ profile, plan }: Bundle, options: ProbeOptions): Promise<ProbeOptions> {
  const named = [profile.runtime.base_url_env, ...variablesOf(profile)];
  const paths = plan.observation_views.flatMap(({ probe }) => (probe.transport === 'json_file' ? [probe.path] : []));
  const documents = await Promise.all(
    paths.map(async (path) => [path, JSON.stringify(await readDocument(path, options))]),
  );
  return {
    variables: Object.fromEntries(Object.entries(options.variables ?? {}).filter(([name]) => named.includes(name))),
    documents: Object.fromEntries(documents),
  };
}

async function pageFor(allowedHosts: string[]): Promise<string> {
  const response = await fetch(scriptUrl);
  if (!response.ok)
    throw new SaysoError('runtime', `The isolated frame's script, ${scriptUrl}, answered ${response.status}.`);
  // A host that is not a plain name could rewrite the policy, so it gets no connection.
  const sources = allowedHosts
    .filter((host) => /^[\w.-]+$/.test(host))
    .flatMap((host) => [`http://${host}:*`, `https://${host}:*`]);
  const policy = `default-src 'none'; script-src data:; connect-src ${sources.join(' ') || "'none'"}`;
  const script = `data:text/javascript;charset=utf-8;base64,${toBase64(encode(await response.text()))}`;
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><script type="module" src="${script}"></script>`;
}

function start(frame: HTMLIFrameElement, own: MessagePort, theirs: MessagePort): Promise<void> {
  return new Promise((resolve, reject) => {
    const advice =
      "It did not start. The frame inherits this page's content security policy, which must allow data: scripts.";
    const timer = setTimeout(() => reject(new Error(advice)), START_MS);
    own.onmessage = (): void => {
      clearTimeout(timer);
      resolve();
    };
    frame.onload = (): void => frame.contentWindow?.postMessage('probe', '*', [theirs]);
    document.documentElement.append(frame);
  });
}
