import type { Lexicon } from '../../core/memory/index.ts';
import { NEGATORS } from '../../core/text/negators.ts';
import { searchStemOf, searchWordsOf } from '../../core/text/search-words.ts';

function words(list: string): string[] {
  return list.trim().split(/\s+/);
}

export const ENGLISH: Lexicon = {
  basic: words(`
    a an the and or but if then than so as because while of to in on at by for from with into onto about
    i me my mine we us our ours you your yours he him his she her hers it its they them their theirs
    this that these those there here who whom whose what which when where why how am is are was were be been being
    i'm i've i'll i'd we're we've we'll you're you've you'll he's she's it's they're they've that's there's
    what's who's where's when's how's let's`),
  extended: words(`
    do does did doing have has had having can could may might must shall should will would
    all any both each every few many more most much other some such several also again only own same too
    up down out off over under after before between during through until against`),
  domain: words(`
    memory memories node nodes session sessions context summary sttp avec psi tier embedding embeddings recall`),
  fillers: words(`
    actually basically literally honestly frankly obviously simply totally absolutely definitely extremely
    really very quite rather pretty fairly somewhat just maybe perhaps probably possibly kinda sorta anyway um uh`),
  negations: words(`
    ${NEGATORS.join(' ')} ain't aren't can't couldn't didn't doesn't don't hadn't hasn't
    haven't isn't mightn't mustn't needn't shan't shouldn't wasn't weren't won't wouldn't`),
};

/** Words that say nothing of what a query is about. */
export const FUNCTION_WORDS: ReadonlySet<string> = new Set([...ENGLISH.basic, ...ENGLISH.extended]);

/** Each stem, with the first word that had it. Function words count only in a query that has nothing else. */
export function queryTerms(text: string): Map<string, string> {
  const words = searchWordsOf(text);
  const content = words.filter((word) => !FUNCTION_WORDS.has(word));
  const terms = new Map<string, string>();
  for (const word of content.length > 0 ? content : words) {
    if (!terms.has(searchStemOf(word))) terms.set(searchStemOf(word), word);
  }
  return terms;
}
