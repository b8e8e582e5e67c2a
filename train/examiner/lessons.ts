// Prints the examiner's lessons as JSON lines, for train/train_examiner.py to read.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { originalSpan, readPassage } from '../../core/text/passage.ts';
import { overlaps, type Span } from '../../core/text/spans.ts';
import { keyTermsOf } from '../../core/text/terms.ts';
import { Pieces } from '../../worker/examiner/pieces.ts';
import { windowsOf } from '../../worker/examiner/windows.ts';
import { options, printLessons } from '../lessons/print.ts';
import type { Random } from '../lessons/random.ts';
import { withFault } from './faults.ts';
import { type Line, lineOf, MARKS, type Scene, TAUGHT, writtenScenes } from './scenes.ts';

/** A lesson holds windows of about this many pieces in all. */
const LESSON_PIECES = 900;
/** The kinds that have few scenes are shown more often. */
const EMPHASIS: Record<string, number> = { privacy: 3.5, plan: 1.6 };
/** Whole answers are most like those that the gate sees, and their wordings make many of each. */
const WHOLE_EMPHASIS = 5;
/** The share of true lines that are given a fault, where one can be made. */
const FAULTED = { sampled: 0.35, whole: 0.15 };
/** In a whole answer, a wording with a fault is taken this much less often than a true one. */
const FAULT_ODDS = 0.6;
/** The label of a piece that teaches nothing. */
const UNKNOWN = -1;

/** For each of the answer's pieces: which line it is in, and its label for each mark. */
type Example = { ids: number[]; lines: number[]; labels: number[][]; inputs: { known: string; answer: string } };

const pieces = new Pieces(JSON.parse(readFileSync(options.vocabulary, 'utf8')));
/** By what it shares with other scenes: its request, or its last line if it is one of a pair. */
const isHeldBack = ({ kind, request, rows, isWhole }: Scene): boolean =>
  createHash('sha256')
    .update(isWhole ? request : lineOf(rows[rows.length - 1], kind, ([first]) => first).text)
    .digest()[0] %
    25 ===
  0;
const scenes = writtenScenes().filter((scene) => isHeldBack(scene) === options['held-back']);

/** A line and its faulty twin never stand together, or the model would learn to look for twins. */
function someOf(lines: Line[], random: Random): Line[] {
  const chosen: { line: Line; terms: string[] }[] = [];
  const count = 3 + random.below(7);
  for (const line of random.sample(lines)) {
    const own = keyTermsOf(line.text);
    const isTwin = chosen.some(
      ({ terms }) => terms.filter((term) => own.has(term)).length > 0.6 * Math.min(own.size, terms.length),
    );
    if (!isTwin && chosen.length < count) chosen.push({ line, terms: [...own] });
  }
  const drawn = chosen.map(({ line }) => line);
  return random.chance(0.5) ? drawn : drawn.sort((a, b) => lines.indexOf(a) - lines.indexOf(b));
}

function linesFor({ kind, request, rows, isWhole }: Scene, random: Random): Line[] {
  const hasFaults = Object.values(TAUGHT[kind]).includes('unsupported');
  const choose = (wordings: string[]): string =>
    random.weighted(wordings, (wording) => (hasFaults && wording.includes('{') ? FAULT_ODDS : 1));
  const lines = rows.map((row) => lineOf(row, kind, choose)).filter(({ text }) => text !== '');
  const share = hasFaults && !options['held-back'] ? FAULTED[isWhole ? 'whole' : 'sampled'] : 0;
  return (isWhole ? lines : someOf(lines, random)).map((line) =>
    random.chance(share) ? withFault(line, request, random) : line,
  );
}

function labelsOf(kind: string, { marks }: Line, piece: Span): number[] {
  // A false wording in a row that is flagged as doubt may have taken the doubt away.
  const isUnsure = ['doubt', 'unsupported'].every((name) => marks.some(({ mark }) => mark === name));
  const taught = Object.values(TAUGHT[kind]).filter((name) => !isUnsure || name !== 'doubt');
  // An invention is no secret, and these scenes hold next to none.
  if (taught.includes('unsupported')) taught.push('secret');
  return MARKS.map((name) =>
    taught.includes(name) ? Number(marks.some((span) => span.mark === name && overlaps(span, piece))) : UNKNOWN,
  );
}

function exampleOf(scene: Scene, random: Random): Example {
  const isProse = random.chance(0.4);
  let text = '';
  const placed = linesFor(scene, random).map((line) => {
    if (text) text += isProse && /[.?!]$/.test(text) && /^[A-Z]/.test(line.text) ? ' ' : '\n';
    text += line.text;
    return { line, start: text.length - line.text.length };
  });
  const answer = readPassage(text);
  // What a plan offers and costs does not depend on what was asked.
  const known = ['plan', 'costs', 'costed'].includes(scene.kind) ? '' : scene.request;
  const windows = [...windowsOf(pieces, readPassage(known), answer)];
  const { ids, sentences } = random.weighted(windows, (window) => window.sentences.flat().length);
  const rows = sentences.flat().map((piece) => {
    const { start, end } = originalSpan(answer, { start: piece.start, end: Math.max(piece.end, piece.start + 1) });
    const at = placed.findLastIndex((one) => one.start <= start);
    const { line, start: offset } = placed[at];
    const labels = labelsOf(scene.kind, line, { start: start - offset, end: end - offset });
    return { at, labels: piece.end > piece.start ? labels : labels.map(() => UNKNOWN) };
  });
  return {
    ids,
    lines: rows.map(({ at }) => at),
    labels: rows.map(({ labels }) => labels),
    inputs: { known, answer: text },
  };
}

await printLessons((random) => {
  const examples: Example[] = [];
  for (let size = 0; size < LESSON_PIECES; size += examples[examples.length - 1].ids.length) {
    examples.push(
      exampleOf(
        random.weighted(
          scenes,
          ({ kind, rows, isWhole }) => rows.length * (isWhole ? WHOLE_EMPHASIS : (EMPHASIS[kind] ?? 1)),
        ),
        random,
      ),
    );
  }
  return examples;
});
