/** Tools that answer questions about a table, and change nothing. */
import type { Choice } from '../../../../core/types.ts';
import type { Operation } from '../../adapter.ts';
import { integer, numbers, operation, parameters, text } from '../../shared/parameters.ts';
import { refuse } from '../../shared/refuse.ts';
import { clip, count, listed } from '../../shared/words.ts';
import { answer } from '../format.ts';
import { STATISTICS, tidy } from './evaluate.ts';
import type { Cell } from './model.ts';
import { withAmount } from './values.ts';
import type { View } from './view.ts';

type Asked = { column: string; rows?: number[] };

const LISTED_ROWS = 20;

const shown = (cell?: Cell): string => (cell?.isStale ? 'not calculated' : clip(cell?.text ?? 'empty', 80));

function statistic(view: View, word: string, compute: (amounts: number[]) => number, asked: Asked): string {
  const [rows, column] = [view.records(asked.rows), view.column(asked.column)];
  const cells = view.current(rows, column);
  const amounts = cells.flatMap((cell) => cell?.amount ?? []);
  const like = cells.find((cell) => cell?.amount !== undefined) ?? refuse(`${column.name} holds no numbers there.`);
  if (like.type === 'date' && compute === STATISTICS.SUM) refuse(`${column.name} holds dates, which have no total.`);
  const result = tidy(Math.round(compute(amounts) * 1e6) / 1e6);
  const holders = rows.filter((_, i) => cells[i]?.amount === result);
  const isExtreme = compute === STATISTICS.MIN || compute === STATISTICS.MAX;
  const scope = isExtreme ? listed(holders, (row) => view.nameOf(row)) : count(amounts.length, 'row');
  const texts = cells.filter((cell) => cell && cell.amount === undefined).length;
  const skipped = texts > 0 ? ` It leaves out ${count(texts, 'cell')} of text.` : '';
  // A column's own format may round an average.
  const look =
    like.type === 'date' || like.type === 'time'
      ? like
      : { ...(column.sample?.amount === undefined ? like : column.sample), notation: undefined };
  return `The ${word} ${column.name} is ${withAmount(look, result, view.workbook.file).text} (${scope}).${skipped} ${view.caveat(rows, column)}`.trim();
}

export function readingTools(view: () => View): Operation[] {
  const choices = { rows: (): Choice[] => view().rows, column: (): Choice[] => view().columns };
  const column = text('The column (field)');
  const measures = (): Choice[] => view().measures;
  const { wording } = view();
  const effect = 'read_only';
  const figure = (
    word: string,
    compute: (amounts: number[]) => number,
    description: string,
    example: string,
  ): Operation =>
    operation<Asked>({
      name: word,
      title: `Find the ${word}`,
      description,
      effect,
      parameters: parameters({ column }, { rows: numbers(`Which of ${wording.rows}`) }),
      examples: [example],
      choices: { rows: choices.rows, column: measures },
      prepare: (asked) => answer(statistic(view(), word, compute, asked)),
    });

  return [
    figure('total', STATISTICS.SUM, 'Add up (sum) the numbers in a column.', 'What is the total score?'),
    figure('average', STATISTICS.AVERAGE, 'Work out the average (mean) of a column.', 'What is the average score?'),
    figure('highest', STATISTICS.MAX, 'Find the maximum of a column.', 'Who has the highest score?'),
    figure('lowest', STATISTICS.MIN, 'Find the minimum of a column.', 'What is the lowest score?'),
    operation<{ rows?: number[] }>({
      name: 'count_rows',
      title: 'Count rows',
      description: 'Count how many rows there are, or how many match.',
      effect,
      parameters: parameters({}, { rows: numbers(`Which of ${wording.rows}`) }),
      examples: ['How many are overdue?', 'How many have a score of at least 10?'],
      choices: { rows: choices.rows },
      prepare({ rows }) {
        const records = view().records(rows);
        return answer(
          `${count(records.length, 'row')}${rows ? `: ${listed(records, (row) => view().nameOf(row))}` : ''}.`,
        );
      },
    }),
    operation<{ rows: number[] }>({
      name: 'filter_rows',
      title: 'Filter rows',
      description: `Show or list only the rows that match, by ${wording.columns}.`,
      effect,
      parameters: parameters({ rows: numbers(`Which of ${wording.rows}`) }),
      examples: ['Show the ones with a score over 10'],
      choices: { rows: choices.rows },
      prepare({ rows }) {
        const records = view().records(rows);
        const fields = (row: number): string[] =>
          view().table.columns.flatMap((each) =>
            view().cell(row, each) ? `${each.name} ${shown(view().cell(row, each))}` : [],
          );
        const lines = records
          .slice(0, LISTED_ROWS)
          .map((row) => clip(`Row ${row + 1}: ${fields(row).join(', ')}`, 300));
        const more = records.length > LISTED_ROWS ? [`and ${records.length - LISTED_ROWS} more`] : [];
        return answer([...lines, ...more].join('\n'));
      },
    }),
    operation<{ row: number; column: string }>({
      name: 'get_value',
      title: 'Look up a value',
      description: `Look up the ${wording.columns} of one row.`,
      effect,
      parameters: parameters({ row: integer('The row (record)'), column: text(`Which column: ${wording.columns}`) }),
      examples: ["What is Ann's score?"],
      choices: { row: choices.rows, column: choices.column },
      prepare(args) {
        const [rows, asked] = [view().records([args.row]), view().column(args.column)];
        return answer(`${asked.name} of ${view().nameOf(rows[0])}: ${shown(view().current(rows, asked)[0])}.`);
      },
    }),
  ];
}
