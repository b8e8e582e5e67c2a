// The steps that run in Chromium: through the page API, or through the elements.
import { type Opening, type Played, Stage, type Step, type Steps } from '../../bindings/scenario/steps.ts';
import type { Memory } from '../../core/memory/index.ts';
import type { Args } from '../../core/types.ts';
import type * as Gate from '../../policies/index.ts';
import type * as Apps from '../../web/apps/index.ts';
import type * as Sayso from '../../web/sayso.ts';
import { apiSteps } from './steps.ts';

const load = <T>(name: string): Promise<T> => import(/* @vite-ignore */ `/sayso/${name}.js`);
const [sayso, gate, apps] = await Promise.all([
  load<typeof Sayso>('sayso'),
  load<typeof Gate>('gate'),
  load<typeof Apps>('apps'),
]);

const stage = new Stage();
let file: File;
let adapter: Apps.DocumentAdapter;

const pageSteps: Steps = {
  ...apiSteps(stage, sayso, gate),
  forms: (html: string) => {
    const main = document.body.appendChild(Object.assign(document.createElement('main'), { innerHTML: html }));
    return sayso.connectForms(stage.agent, main).then(() => null);
  },
  file: ({ name, base64 }: Record<string, string>) => {
    file = new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], name);
  },
  openFile: async () => {
    adapter = await apps.openDocument(file);
  },
  connectFile: () => apps.connect(stage.agent, adapter).then(() => null),
  editFile: async ({ tool, args }: { tool: string; args: Args }) => {
    const prepared = await adapter.application.operations.find(({ name }) => name === tool)?.prepare(args);
    await adapter.execute(prepared?.action as never);
  },
  saveFile: async () => (await adapter.save()).size,
  openApi: async ({ document, ...selection }: Apps.OpenApiSelection & { document: string }) => {
    const { profile, plan } = apps.fromOpenApi(document, selection);
    return apps.assemble(profile, plan).report;
  },
};

let assistant: Sayso.SaysoAgent;
let memories: Sayso.SaysoMemory | undefined;
let request: Promise<unknown>;
let onProposal: (outcome: object) => void;
let decide: (approve: boolean) => void;

/** Until the element has rendered what `work` brought, and the page is laid out. */
async function shown<T>(element: { updateComplete: Promise<unknown> }, work: Promise<T>): Promise<T> {
  const result = await work;
  await new Promise((resolve) => setTimeout(resolve));
  await element.updateComplete;
  document.body.getBoundingClientRect();
  return result;
}

/** The result of the next call that an element makes to this method. */
function nextCall<T extends object>(target: T, method: keyof T): Promise<unknown> {
  const original = target[method] as (...input: unknown[]) => unknown;
  return new Promise((resolve) => {
    target[method] = ((...input: unknown[]) => {
      target[method] = original as never;
      const result = original.apply(target, input);
      resolve(result);
      return result;
    }) as never;
  });
}

function enter(element: HTMLElement, selector: string, event: string, properties: object): void {
  const input = element.shadowRoot?.querySelector(selector) as HTMLInputElement;
  Object.assign(input, properties).dispatchEvent(new Event(event, { bubbles: true }));
}

function outcomeOrProposal(): Promise<unknown> {
  const proposed = Promise.withResolvers<object>();
  onProposal = proposed.resolve;
  return shown(assistant, Promise.race([request, proposed.promise]));
}

const MEMORY_CONTROLS: Partial<Record<keyof Memory, (element: HTMLElement, request: never) => void>> = {
  search: (element, { text }: { text: string }) => enter(element, '[part=search]', 'input', { value: text }),
  export: (element) => element.shadowRoot?.querySelector<HTMLElement>('[part=toolbar] button')?.click(),
  import: (element, text: string) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'memory.jsonl'));
    enter(element, '[type=file]', 'change', { files: transfer.files });
  },
};

const elementSteps: Steps = {
  ...pageSteps,
  open: async ({ host, agent, mode }: Opening & { mode?: string }) => {
    assistant = document.body.appendChild(Object.assign(new sayso.SaysoAgent(), host, agent, mode && { mode }));
    assistant.addEventListener('sayso-proposal', ({ detail: { proposal, respondWith } }) => {
      const decision = Promise.withResolvers<boolean>();
      respondWith(decision.promise);
      decide = decision.resolve;
      onProposal({ kind: 'action_proposal', proposal });
    });
    [stage.host, stage.agent] = [await assistant.getHost(), await assistant.getAgent()];
    if (mode) assistant.open = true;
  },
  close: () => {
    for (const element of [assistant, memories]) element?.remove();
    return stage.host.close();
  },
  register: (tool) => assistant.registerTool(stage.toolOf(tool)),
  run: (message: string) => {
    request = assistant.run(message);
    return outcomeOrProposal();
  },
  approve: () => {
    decide(true);
    return outcomeOrProposal();
  },
  reset: async () => {
    assistant.reset();
    stage.agent = await assistant.getAgent();
  },
  type: (value: string) => {
    const explained = nextCall(stage.agent, 'explain');
    enter(assistant, '[role=combobox]', 'input', { value });
    return shown(assistant, explained);
  },
  forms: async (html: string) => {
    document.body.append(Object.assign(document.createElement('main'), { innerHTML: html }));
    assistant.toggleAttribute('forms', true);
    await shown(assistant, assistant.updateComplete);
  },
  connectFile: () => apps.connect(assistant, adapter).then(() => null),
  showMemories: async () => {
    const listed = nextCall(stage.host.memory, 'find');
    memories = document.body.appendChild(Object.assign(new sayso.SaysoMemory(), { host: stage.host }));
    await shown(memories, listed);
  },
  memory: ({ method, request }: { method: keyof Memory; request: never }) => {
    const control = MEMORY_CONTROLS[method];
    if (!control || !memories) return pageSteps.memory({ method, request } as never);
    const called = nextCall(stage.host.memory, method);
    control(memories, request);
    return shown(memories, called);
  },
};

let waiting: Step[];

/** Apart from playing, so that moving a large input into the page is not timed. */
export function hold(steps: string): void {
  waiting = JSON.parse(steps);
}

export async function play(isElement: boolean): Promise<string> {
  const played: Played[] = [];
  for (const step of waiting) played.push(await stage.play(isElement ? elementSteps : pageSteps, step));
  return JSON.stringify(played);
}
