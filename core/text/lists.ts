import { memoize, type Passage, type Sentence } from './passage.ts';

/** Bullets, numbered items or the rows of a table. `lead` is the sentence above them. */
export interface List {
  lead?: Sentence;
  /** The first sentence of each item. */
  items: Sentence[];
  /** Every sentence, with those that carry an item on in its line. */
  sentences: Sentence[];
}

const LIST_MARK = /^(?:[-•+✓✗❌✅]|\d{1,2}[.)]) /u;
const TABLE_RULE = /^[|: -]+$/;

export function isListItem({ text, startsLine, columns }: Sentence): boolean {
  return startsLine && (columns ? !TABLE_RULE.test(text) : LIST_MARK.test(text));
}

export const listsIn = memoize((passage: Passage): List[] => {
  const lists: List[] = [];
  let [lead, open]: [Sentence?, List?] = [];
  for (const sentence of passage.sentences) {
    if (isListItem(sentence)) {
      if (!open) lists.push({ lead, items: [], sentences: [] });
      open = lists[lists.length - 1];
      open.items.push(sentence);
    } else if (sentence.startsLine || !open) {
      open = undefined;
      if (!sentence.text.includes('|')) lead = sentence;
    }
    open?.sentences.push(sentence);
  }
  return lists;
});
