import type { Edit, Fault } from '../checks/types.ts';
import { originalSpan, type Passage, type Span, sentenceAt } from '../text/passage.ts';

/** With less than this share of its words left, an answer is no longer the same answer. */
const LEAST_KEPT = 1 / 3;

/** A sentence with the marks around it that reading ignores, and its line if it fills one. */
function sentenceSpan(answer: Passage, edit: Edit): Span {
  const { original } = answer;
  const [first, last] = [sentenceAt(answer, edit.start), sentenceAt(answer, edit.end - 1)];
  let { start, end } = originalSpan(answer, { start: first.start, end: last.end });
  while (/[*_`]/.test(original[start - 1] ?? '')) start--;
  while (/[*_` \t]/.test(original[end] ?? '')) end++;
  const fillsLine = first.startsLine && /[\r\n]/.test(original[end] ?? '');
  return { start, end: end + (fillsLine ? (original.startsWith('\r\n', end) ? 2 : 1) : 0) };
}

function countWords(text: string): number {
  return text.match(/[\p{L}\d]+/gu)?.length ?? 0;
}

/** The answer with every fault edited out, if each has an edit and enough of it is left. */
export function applyEdits(answer: Passage, faults: Fault[]): string | undefined {
  if (faults.length === 0 || faults.some(({ edits }) => !edits?.length)) return undefined;
  const changes = faults
    .flatMap(({ edits = [] }) => edits)
    .map((edit) => {
      if (edit.text === undefined) return { ...sentenceSpan(answer, edit), text: '' };
      const { length } = answer.original;
      return {
        ...(edit.start === answer.text.length ? { start: length, end: length } : originalSpan(answer, edit)),
        text: edit.text,
      };
    })
    .sort((a, b) => a.start - b.start || b.end - a.end);

  let [edited, position, kept] = ['', 0, 0];
  for (const { start, end, text } of [...changes, { start: answer.original.length, end: 0, text: '' }]) {
    if (start >= position) {
      const stretch = answer.original.slice(position, start);
      kept += countWords(stretch);
      edited += stretch + text;
    }
    position = Math.max(position, end);
  }
  return kept > 2 && kept >= countWords(answer.original) * LEAST_KEPT ? edited.trim() : undefined;
}
