/** Inserts, deletes and reorders lines, and keeps what refers to them right. */
import { refuse } from '../../shared/refuse.ts';
import { type Area, addressOf, type Position } from './addresses.ts';
import { type Cell, eachCell, type Move, put, type Workbook } from './model.ts';
import { isOpaque, type Reference, rewriteFormula } from './references.ts';

/** How many of the rising `lines` are below `index`. */
function countBelow(lines: number[], index: number): number {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (lines[middle] < index) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Undefined for a line that is deleted. */
export function lineAfter(move: Move, index: number): number | undefined {
  if (move.kind === 'insert') return index < move.at ? index : index + 1;
  if (move.kind === 'reorder') return move.places.get(index) ?? index;
  const below = countBelow(move.lines, index);
  return move.lines[below] === index ? undefined : index - below;
}

export function positionAfter(moves: Move[], start: Position): Position | undefined {
  const at = { ...start };
  for (const move of moves) {
    const line = lineAfter(move, at[move.axis]);
    if (line === undefined) return undefined;
    at[move.axis] = line;
  }
  return at;
}

/** Undefined if all of it is deleted. An area that `grows` takes in a row that is added right under it. */
export function areaAfter(move: Move, { from, to }: Area, grows: boolean): Area | undefined {
  const { axis } = move;
  let [first, last] = [from[axis], to[axis]];
  if (move.kind === 'insert') {
    if (first >= move.at) first++;
    if (last >= move.at || (grows && last === move.at - 1)) last++;
  } else if (move.kind === 'delete') {
    first -= countBelow(move.lines, first);
    last -= countBelow(move.lines, last + 1);
  } else if (first === last) {
    first = last = move.places.get(first) ?? first;
  }
  return last < first ? undefined : { from: { ...from, [axis]: first }, to: { ...to, [axis]: last } };
}

const isOn = (move: Move, sheet?: string): boolean => sheet?.toLowerCase() === move.sheet.toLowerCase();
const runsDown = ({ from, to, isRange }: Reference): boolean =>
  isRange && (to.row > from.row || from.column === to.column);

/** For the parts of a file that lie outside its cells. `home` is the sheet that a reference without one means. */
export function following(
  moves: Move[],
  home: string | undefined,
  lost: string,
): (reference: Reference) => Area | string {
  return (reference) => {
    let area: Area | undefined = reference;
    for (const move of moves) {
      if (area && isOn(move, reference.sheet ?? home)) area = areaAfter(move, area, runsDown(reference));
    }
    return area ?? lost;
  };
}

/** `host` is where the formula stands, if that is on the sheet whose lines move. */
function moved(move: Move, reference: Reference, owner: string, host?: Position): Area {
  const [first, last] = [reference.from[move.axis], reference.to[move.axis]];
  if (move.kind === 'reorder') {
    const inside = countBelow(move.lines, last + 1) - countBelow(move.lines, first);
    const isPartial = first !== last && inside > 0 && inside < move.lines.length;
    const isChained = first === last && inside > 0 && host && host.row !== first && move.places.has(host.row);
    if (isPartial || isChained) refuse(`The rows cannot be sorted, as ${owner} depends on their order.`);
  }
  // A running total ends at its own row, and must stay so.
  const isRunning = host?.row === last && !reference.fixed.to.row;
  return (
    areaAfter(move, reference, runsDown(reference) && !isRunning) ??
    refuse(`That cannot be deleted, as ${owner} refers to it.`)
  );
}

export function applyMove(workbook: Workbook, move: Move): void {
  const { dialect } = workbook.file;
  const sheet = workbook.sheets.find(({ name }) => name === move.sheet) ?? refuse(`There is no sheet "${move.sheet}".`);
  const stuck = (cause: string): never =>
    refuse(`The ${move.axis}s of ${sheet.name} cannot move, because of ${cause}.`);
  const pin = sheet.pinned?.[move.axis];
  if (pin) stuck(pin);

  function follow(formula: string, owner: string, home?: string, host?: Position): string {
    if (isOpaque(formula)) stuck(`${owner}, whose references cannot be followed`);
    return rewriteFormula(formula, dialect, (reference) =>
      isOn(move, reference.sheet ?? home) ? moved(move, reference, owner, host) : reference,
    );
  }

  sheet.merges = sheet.merges.flatMap((area) => {
    const [first, last] = [area.from[move.axis], area.to[move.axis]];
    const isTorn =
      move.kind === 'insert'
        ? first < move.at && move.at <= last
        : move.kind === 'reorder'
          ? countBelow(move.lines, last + 1) > countBelow(move.lines, first)
          : lineAfter(move, first) === undefined && areaAfter(move, area, false) !== undefined;
    if (first < last && isTorn) stuck(`the merged cells at ${addressOf(area.from)}`);
    return areaAfter(move, area, false) ?? [];
  });
  workbook.links = workbook.links.map(({ owner, formula }) => ({ owner, formula: follow(formula, owner) }));
  for (const each of workbook.sheets) {
    const before = { ...each };
    each.rows = [];
    eachCell(before, (cell: Cell, at) => {
      const to = each === sheet ? positionAfter([move], at) : at;
      if (!to) return;
      const owner = cell.formula && `the formula in ${each.name}!${addressOf(at)}`;
      const formula = owner && follow(cell.formula as string, owner, each.name, each === sheet ? at : undefined);
      if (cell.isArray && formula !== cell.formula) stuck(`${owner}, which is an array formula`);
      put(each, to, formula === cell.formula ? cell : { ...cell, formula, isEdited: true });
    });
  }
  workbook.moves.push(move);
}
