// Made-up memories for tests and benchmarks. The same seed always gives the same ones.
import type { AvecInput, Note, SttpDraft, Tier } from '../../core/memory/index.ts';
import type { Embedder } from '../../worker/models/types.ts';

const list = (items: string): string[] => items.split(/,\s+/);

const PEOPLE = list('Ines, Marco, Aiko, Tomás, Priya, Noor, Sven, Chloé, Kwame, Mei, Oleg, Fatima, Liam, Zofia');
const PLACES = list(`Vienna, Porto, Kraków, Osaka, Accra, Lyon, Bergen, the office, the allotment, the library,
  the harbour, the market, the clinic, the climbing gym, the station`);
const TOPICS: Record<string, { verbs: string[]; things: string[] }> = {
  travel: {
    verbs: list('booked, cancelled, compared, missed, upgraded'),
    things: list('the night train, a ferry crossing, two flights, a hostel room, the rental car, a walking tour'),
  },
  work: {
    verbs: list('reviewed, shipped, postponed, rewrote, presented'),
    things: list('the billing migration, the quarterly budget, a hiring plan, the outage report, the search prototype'),
  },
  home: {
    verbs: list('repaired, ordered, painted, measured, returned'),
    things: list('the boiler, a bookshelf, the garden fence, new curtains, the dishwasher, a spare mattress'),
  },
  food: {
    verbs: list('cooked, burnt, tasted, froze, recommended'),
    things: list('a lentil stew, sourdough bread, mushroom risotto, plum dumplings, the green curry, a lemon tart'),
  },
  health: {
    verbs: list('scheduled, skipped, finished, started, asked about'),
    things: list('a dental check, physiotherapy, the eye test, swimming lessons, a flu jab, marathon training'),
  },
};
const REMARKS = list(`It took longer than planned., Nobody had expected the price., We will decide next week.,
  The receipt is in the blue folder., It did not go well., Everyone seemed relieved., Should we try again in spring?,
  The weather nearly spoiled it., I said "never again" and meant it., A reminder is set for Friday.`);
const SYLLABLES = list('ba, cor, den, fi, gal, hu, jor, ka, lem, mi, nor, pa, quin, ras, sol, tu, ver, wen, yor, zan');
/** Most nodes are raw, and each summary tier is rarer than the one below. */
const TIER_ODDS = [...Array(12).fill('raw'), 'daily', 'daily', 'daily', 'weekly', 'weekly', 'monthly', 'yearly'];
const START = Date.UTC(2024, 0, 1);
const MINUTE = 60_000;

/** Mulberry32, by Tommy Ettinger (public domain). */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

type Event = Required<Note> & { topic: string; person: string; place: string; summary: string };

/** Sessions of about 20 events on one topic, minutes apart. Some events share a timestamp. */
function* events(random: () => number): Generator<Event> {
  const pick = <T>(items: T[]): T => items[Math.floor(random() * items.length)];
  // Real vocabularies have a long tail. A name's odds fall with its rank, as in Zipf's law.
  const rareName = (): string => {
    const digits = Math.floor(160_000 ** random()).toString(20);
    return `K${Array.from(digits, (digit) => SYLLABLES[Number.parseInt(digit, 20)]).join('')}`;
  };
  let time = START;
  for (let session = 1; ; session++) {
    const topic = pick(Object.keys(TOPICS));
    const tenant = session % 7 === 0 ? 'tenant:acme::session:' : '';
    time += Math.floor(random() * 1000) * MINUTE;
    for (let left = 5 + random() * 30; left > 0; left--) {
      time += Math.floor(random() * 4) * MINUTE;
      const [person, place] = [pick(PEOPLE), pick(PLACES)];
      const summary = `${person} ${pick(TOPICS[topic].verbs)} ${pick(TOPICS[topic].things)}`;
      const remarks = Array.from({ length: Math.floor(random() * 3) }, () => pick(REMARKS));
      const text = [`${summary} with ${rareName()} near ${place}.`, ...remarks].join(' ');
      const [sessionId, timestamp] = [`${tenant}${topic}-${session}`, new Date(time).toISOString()];
      yield { text, sessionId, timestamp, topic, person, place, summary };
    }
  }
}

function take<T>(count: number, seed: number, shape: (event: Event, random: () => number) => T): T[] {
  const random = seededRandom(seed);
  const source = events(random);
  return Array.from({ length: count }, () => shape(source.next().value, random));
}

/** For `remember`. */
export function generateNotes(count: number, seed = 1): Required<Note>[] {
  return take(count, seed, ({ text, sessionId, timestamp }) => ({ text, sessionId, timestamp }));
}

/** For `search`. */
export function generateQuestions(count: number, seed = 1): string[] {
  return take(count, seed, ({ summary, place }) => `Is it true that ${summary} near ${place}?`);
}

/** For `writeSttp`. Numbers are in tenths, so that sorting meets many ties. */
export function generateDrafts(count: number, seed = 1): SttpDraft[] {
  return take(count, seed, ({ text, sessionId, timestamp, topic, person, place, summary }, random) => {
    const tenths = (): number => Math.round(random() * 10) / 10;
    const avec = (): AvecInput => ({ stability: tenths(), friction: tenths(), logic: tenths(), autonomy: tenths() });
    const tier: Tier = TIER_ODDS[Math.floor(random() * TIER_ODDS.length)];
    return {
      sessionId,
      timestamp,
      tier,
      compressionDepth: tier === 'raw' ? 0 : 1,
      contextSummary: random() < 0.9 ? summary : '',
      content: { [`${topic}(.95)`]: { 'account(.8)': text, 'people(.9)': [person], 'place(.7)': place } },
      userAvec: avec(),
      modelAvec: avec(),
      compressionAvec: avec(),
      rho: tenths(),
      kappa: tenths(),
    };
  });
}

/** Stands in for a model where only speed or bookkeeping is measured. Texts that share words get close vectors. */
export function wordEmbedder(dimensions = 384, model = 'word-sum'): Embedder {
  function embed(text: string): Float32Array {
    const sum = new Float32Array(dimensions);
    for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['']) {
      const random = seededRandom([...word].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0, 7));
      for (let index = 0; index < dimensions; index++) sum[index] += random() - 0.5;
    }
    const length = Math.hypot(...sum);
    return sum.map((value) => value / length);
  }
  return { model, embed: async (texts) => texts.map(embed) };
}
