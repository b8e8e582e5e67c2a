import type { ChatMessage, ChatTool, Engine } from '../../models/types.ts';
import { spellOut } from '../language/words.ts';
import { Memo } from '../memo.ts';
import { dialectOf } from './dialect.ts';
import { sharedLength } from './probe.ts';

/**
 * A tool that is never run, so that the model has somewhere to put a request that fits no other. It is keener to
 * search the web than to admit that nothing fits, which makes this a sharper signal than an honest "anything else".
 */
const DECOY: ChatTool = {
  name: 'web_search',
  description: 'Search the web for general information, advice or anything else.',
  parameters: { type: 'object', properties: {} },
};

const DECOY_FOR_SEARCH: ChatTool = {
  ...DECOY,
  name: 'other_request',
  description: 'Use this for any request that no other tool can fulfil.',
};

function searchesWeb({ name, description }: ChatTool): boolean {
  const about = `${spellOut(name)} ${description}`;
  return /\b(?:web|internet)\b/i.test(about) && /search/i.test(about);
}

/** A turn that the request answers or builds on. */
export type Exchange = { request: string; reply: string };

/** A chat template that offers some tools, cut around the person's words. */
export interface Prompt {
  decoy: string;
  /** What every prompt starts with, then what these tools add. */
  prefix: number[][];
  /** From the prefix to the person's words. */
  bridge(earlier: Exchange): number[];
  /** From the person's words to where the assistant may open a call. */
  handover: number[];
}

/** A list of tools is stored in blocks, so that adding one leaves the blocks before it as they are. */
const BLOCK_TOKENS = 256;
const KEPT_PROMPTS = 200;
const rendered = new WeakMap<Engine, Memo<Prompt>>();

export function promptFor(engine: Engine, tools: ChatTool[], instructions?: string): Prompt {
  const memo = rendered.get(engine) ?? new Memo<Prompt>(KEPT_PROMPTS);
  rendered.set(engine, memo);
  return memo.obtain(JSON.stringify([tools, instructions]), () => renderPrompt(engine, tools, instructions));
}

function renderPrompt({ tokenizer, family }: Engine, tools: ChatTool[], instructions?: string): Prompt {
  const dialect = dialectOf(family);
  const decoy = tools.some(searchesWeb) ? DECOY_FOR_SEARCH : DECOY;

  function render(offered: ChatTool[], content: string, earlier?: Exchange): number[] {
    const listed = [decoy, ...offered];
    const system = [instructions, dialect.templateListsTools ? '' : listInWords(listed)].filter(Boolean).join('\n\n');
    const messages: ChatMessage[] = system ? [{ role: 'system', content: system }] : [];
    if (earlier)
      messages.push({ role: 'user', content: earlier.request }, { role: 'assistant', content: earlier.reply });
    messages.push({ role: 'user', content });
    return tokenizer.encodeChat(messages, dialect.templateListsTools ? listed : undefined);
  }

  // Templates differ too much to parse, so the cuts are found by comparing renderings.
  const [a, b] = ['a', 'b'].map((content) => render(tools, content));
  const request = sharedLength([a, b]);
  const others = ['a', 'b'].map((name) => render([{ name, description: '' }], ''));
  const header = Math.min(sharedLength([a, ...others]), request - 1);
  const prefix = [a.slice(0, header)];
  const block = tools.length > 1 ? BLOCK_TOKENS : request;
  for (let from = header; from < request; from += block) prefix.push(a.slice(from, Math.min(from + block, request)));
  return {
    decoy: decoy.name,
    prefix,
    bridge(earlier) {
      const renderings = ['a', 'b'].map((content) => render(tools, content, earlier));
      return renderings[0].slice(request, sharedLength(renderings));
    },
    handover: [...a.slice(request + 1), ...tokenizer.encodeMarkup(dialect.preamble)],
  };
}

function listInWords(tools: ChatTool[]): string {
  const lines = tools.map((tool) => JSON.stringify(tool));
  return ['Reply with one call, as {"name": …, "arguments": …}, to one of these tools:', ...lines].join('\n');
}
