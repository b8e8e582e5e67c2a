import type { Preview, ToolDescription } from '../../core/agent-protocol.ts';
import { EXAMPLES_SESSION, type Found, RELEVANT } from '../../core/memory/index.ts';
import { stating } from '../../core/text/terms.ts';
import { LONGEST_TIMEOUT_MS } from '../../core/tools.ts';
import type { Choice, Json, UsedMemory } from '../../core/types.ts';
import type { Forgotten, Held, MemoryJob, WorkerMemory } from '../memory/types.ts';
import type { AgentModels } from '../models/types.ts';
import { cutText } from '../shorten.ts';
import type { Lesson } from '../writer/generate/index.ts';
import { REMEMBER } from './facts.ts';
import { type Voice, writeSentence } from './replies.ts';
import type { Phrases } from './strings.ts';
import { drawsOn, keepsSense, topicsOf } from './support.ts';
import { Tool } from './tools.ts';

export type Memory = Pick<
  WorkerMemory,
  'remember' | 'search' | 'forget' | 'learn' | 'examples' | 'copiesOf' | 'onForget'
>;

export const FORGET = 'memory.forget';

const MEMORIES_USED = 3;
const EXAMPLES_PER_TOOL = 20;
const EXAMPLE_CHARACTERS = 300;
const SHOWN_CHARACTERS = 500;
/** Either tool may wait for the person to approve the embedder's download, and then for the download. */
const TIMEOUT_MS = LONGEST_TIMEOUT_MS;

/** "Do you remember my sister's name?" asks for a memory, and must not store or delete one. */
const ASKS =
  /^\W*(?:wh(?:at|ich|o|om|ose|ere|en|y)|how|do|does|did|have|am|is|are|was|were|(?:tell|remind) me|(?:can|could) you (?:remember|recall|tell me|remind me) (?:wh\w+|how|if))\b(?! not)/i;

const ANSWER: Lesson = {
  instruction: 'The user wrote the note. Answer by saying the note back to them, in its own words. Add nothing.',
  examples: [
    ['Note: my bike is in shed 4\nQuestion: where did I leave my bike?', 'Your bike is in shed 4.'],
    ['Note: I do not eat pork\nQuestion: Is there anything I avoid?', 'You do not eat pork.'],
  ],
};

/** What an agent does with memory. Only the two tools report a failure of the store: the rest is a bonus. */
export class Recollection {
  readonly tools: Tool[];
  readonly #open: () => Promise<Memory>;
  readonly #models: Pick<AgentModels, 'memoryConsent'>;

  constructor(open: () => Promise<Memory>, models: Pick<AgentModels, 'memoryConsent'>, phrases: Phrases) {
    this.#open = open;
    this.#models = models;
    this.tools = [this.#rememberTool(phrases), this.#forgetTool(phrases)];
  }

  /** The tools that may be chosen for a message. */
  offered(tools: Tool[], message: string): Tool[] {
    return ASKS.test(message) ? tools.filter((tool) => !this.tools.includes(tool)) : tools;
  }

  /** The wordings that the person has approved, by tool. */
  async examples(): Promise<Map<string, string[]>> {
    const examples = await this.#quietly((memory) => memory.examples());
    const byTool = new Map<string, string[]>();
    for (const { tool, text } of examples ?? []) {
      byTool.set(tool, [...(byTool.get(tool) ?? []), text].slice(-EXAMPLES_PER_TOOL));
    }
    return byTool;
  }

  async learn(tool: Tool, wording: string): Promise<void> {
    // The wording of "remember that …" would keep the fact after it is forgotten.
    if (this.tools.includes(tool) || wording === '' || wording.length > EXAMPLE_CHARACTERS) return;
    await this.#quietly((memory) => memory.learn({ tool: tool.name, text: wording }));
  }

  async about(text: string, signal: AbortSignal): Promise<UsedMemory[]> {
    const found = await this.#quietly((memory) => search(memory, text, this.#job(signal)));
    signal.throwIfAborted();
    return (found ?? []).slice(0, MEMORIES_USED).map(({ nodeId, text, timestamp }) => ({ nodeId, text, timestamp }));
  }

  /** Nothing, unless the message is a question that some memory is about. */
  async answer(
    question: string,
    voice: Voice,
    signal: AbortSignal,
  ): Promise<{ text: string; memories: UsedMemory[] } | undefined> {
    // A memory is no answer to "call my sister".
    if (!ASKS.test(question) && !/[?？؟]\s*$/.test(question)) return undefined;
    const memories = await this.about(question, signal);
    if (memories.length === 0) return undefined;
    const note = memories[0].text;
    const prompt = `Note: ${note}\nQuestion: ${cutText(question, EXAMPLE_CHARACTERS)}`;
    // Several memories may disagree, and a small model cannot judge between them.
    const isSimple = memories.length === 1 && note.length <= EXAMPLE_CHARACTERS;
    const sentence = isSimple ? await writeSentence(ANSWER, prompt, note, voice, signal) : undefined;
    if (sentence && staysWithin(sentence, question, note)) return { text: sentence, memories };
    const quoted = memories.map(({ text }) => `“${cutText(text, SHOWN_CHARACTERS)}”`);
    return { text: voice.phrases.say('recalled', { memory: voice.phrases.list('recalled', quoted) }), memories };
  }

  /** Tells `listener` of each deletion from now on, and at once of those among `held` that are gone already. */
  async watch(held: Held[], listener: (forgotten: Forgotten) => void, signal: AbortSignal): Promise<void> {
    await this.#quietly(async (memory) => {
      memory.onForget(listener, signal);
      const counts = await Promise.all(held.map(({ nodeId }) => memory.forget({ nodeIds: [nodeId], dryRun: true })));
      const gone = held.filter((_, index) => counts[index].deleted === 0);
      if (gone.length > 0) listener(gone);
    });
  }

  #job(signal: AbortSignal): MemoryJob {
    return { signal, consent: this.#models.memoryConsent(signal) };
  }

  async #quietly<T>(work: (memory: Memory) => Promise<T>): Promise<T | undefined> {
    return this.#open()
      .then(work)
      .catch(() => undefined);
  }

  #rememberTool(phrases: Phrases): Tool {
    const definition: ToolDescription = {
      id: -1,
      name: REMEMBER,
      title: phrases.say('rememberTitle'),
      description: 'Remember a fact that the user states, for later.',
      parameters: {
        type: 'object',
        properties: { fact: { type: 'string', minLength: 1, description: 'The whole statement to remember.' } },
        required: ['fact'],
        additionalProperties: false,
      },
      // Examples name no topic, or requests about that topic would be drawn away from the page's own tools.
      examples: ['Remember that this is mine', 'Keep in mind that I prefer it'],
      effect: 'state_changing',
      scope: phrases.say('memoryScope'),
      hasReply: true,
      timeoutMs: TIMEOUT_MS,
    };
    return new Tool(definition, {
      handler: async (_, { fact }, { signal }): Promise<Json> =>
        (await this.#open()).remember({ text: String(fact) }, this.#job(signal)),
      reply: async (): Promise<string> => phrases.say('remembered'),
    });
  }

  #forgetTool(phrases: Phrases): Tool {
    const definition: ToolDescription = {
      id: -2,
      name: FORGET,
      title: phrases.say('forgetTitle'),
      description: 'Forget something that was remembered about the user.',
      parameters: {
        type: 'object',
        properties: { memory: { type: 'string', description: 'The memory to forget.' } },
        required: ['memory'],
        additionalProperties: false,
      },
      examples: ['Forget that about me', 'Forget what I told you about it'],
      effect: 'state_changing',
      scope: phrases.say('memoryScope'),
      choices: ['memory'],
      hasPreview: true,
      hasReply: true,
      timeoutMs: TIMEOUT_MS,
    };
    return new Tool(definition, {
      choices: async (_, __, { query, signal }): Promise<Choice[]> => {
        if (query === '') return [];
        const memory = await this.#open();
        const found = [
          ...(await search(memory, query, this.#job(signal))),
          ...(await search(memory, query, this.#job(signal), EXAMPLES_SESSION)),
        ];
        // Copies go together, so there is nothing to choose between them.
        const same = (a: Held, b: Held): boolean => stating(a.text)(b.text) && stating(b.text)(a.text);
        return found
          .filter((each, index) => !found.slice(0, index).some((earlier) => same(earlier, each)))
          .map(({ nodeId, text }) => ({ value: nodeId, label: cutText(text, SHOWN_CHARACTERS) }));
      },
      preview: async (_, args): Promise<Preview> =>
        previewOf(await (await this.#open()).copiesOf(String(args.memory)), phrases),
      handler: async (_, __, { signal, proposal }): Promise<Json> =>
        (await this.#open()).forget({ nodeIds: JSON.parse(proposal?.revision ?? '[]') }, { signal }),
      reply: async (_, result): Promise<string> =>
        phrases.say((result as { deleted: number }).deleted > 0 ? 'forgotten' : 'nothingToForget'),
    });
  }
}

/** The revision lists the memories that the summary speaks of. Those are the ones that an approval deletes. */
function previewOf(copies: Held[], phrases: Phrases): Preview {
  if (copies.length === 0) return { refuse: phrases.say('nothingToForget') };
  const revision = JSON.stringify(copies.map(({ nodeId }) => nodeId));
  const [, ...others] = [...new Set(copies.map(({ text }) => text))].map(
    (text) => `“${cutText(text, SHOWN_CHARACTERS)}”`,
  );
  const summary =
    others.length > 0
      ? phrases.say('forgetCopies', { memories: phrases.list('forgetCopies', others) })
      : phrases.say('forgetOne');
  return { summary, revision };
}

async function search(memory: Memory, text: string, job: MemoryJob, session?: string): Promise<Found[]> {
  const scope = session === undefined ? undefined : { sessionIds: [session] };
  const { results } = await memory.search({ text, scope }, job);
  return results.filter(({ relevance }) => relevance >= RELEVANT);
}

/** Asked about a brother, a small model will answer with the sister's name. The borrowed word gives that away. */
function staysWithin(sentence: string, question: string, note: string): boolean {
  const known = new Set(topicsOf(note));
  const asked = new Set(topicsOf(question));
  const borrows = topicsOf(sentence).some((topic) => asked.has(topic) && !known.has(topic));
  return !borrows && drawsOn(sentence, note, question) && keepsSense(sentence, note);
}
