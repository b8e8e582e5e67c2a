/** Everyday requests, model-written before any was run. None may be used in training. */
import { adds, type Check, drops, dropsColumn, same, swaps } from '../checks.ts';

const either =
  (...checks: Check[]): Check =>
  (...seen) =>
    checks.some((check) => check(...seen));
/** New words may differ in case and in a closing full stop. */
const alike = (a: string, b: string): boolean => {
  const [left, right] = [a, b].map((text) => text.trim().replace(/\.$/, '').toLowerCase());
  return left === right;
};
const headerOf = (lines: string[]): number => lines.findIndex((line) => line.split('|').length > 2);
/** Each line that holds `key` changes as `right` wants, and no other line changes. */
const changes =
  (key: string, right: (line: string, old: string, before: string[]) => boolean): Check =>
  (after, before) =>
    after.length === before.length &&
    before.every((old, at) => (old.includes(key) ? right(after[at], old, before) : after[at] === old));
/** In the rows that hold `key`, the column has one of these spellings of the value. */
const sets = (key: string, column: string, ...values: string[]): Check =>
  changes(key, (line, old, before) => {
    const index = before[headerOf(before)].split('|').indexOf(column);
    const cells = line.split('|');
    return (
      same(cells.toSpliced(index, 1), old.split('|').toSpliced(index, 1)) &&
      values.some((value) => alike(cells[index] ?? '', value))
    );
  });
const rewrites = (key: string, text: string): Check => changes(key, (line) => alike(line, text));
/** One new line, right after the line that holds `above`, or else first. */
const inserts =
  (text: string, above?: string): Check =>
  (after, before) => {
    const at = above ? before.findIndex((line) => line.includes(above)) + 1 : 0;
    return alike(after[at] ?? '', text) && same(after.toSpliced(at, 1), before);
  };
/** One new record, in one of these spellings, under the header and no later than just after the `last` record. */
const addsRow =
  (last: string, ...rows: string[]): Check =>
  (after, before) =>
    after.some(
      (line, at) =>
        at > headerOf(before) &&
        at <= before.findIndex((old) => old.includes(last)) + 1 &&
        rows.some((row) => alike(line, row)) &&
        same(after.toSpliced(at, 1), before),
    );
const addsColumn =
  (name: string): Check =>
  (after, before) => {
    const at = headerOf(before);
    const names = (after[at] ?? '').split('|');
    return names.some((each, i) => alike(each, name) && same(after.with(at, names.toSpliced(i, 1).join('|')), before));
  };
/** The lines that hold these keys come in this order, with ties in any. Headers and totals stay where they are. */
const sorts =
  (...keys: string[]): Check =>
  (after, before) => {
    const rank = (line: string): number => keys.findIndex((key) => line.includes(key));
    const ranks = after.map(rank).filter((each) => each >= 0);
    return (
      same(after.toSorted(), before.toSorted()) &&
      before.every((old, at) => rank(old) >= 0 || after[at] === old) &&
      ranks.every((each, i) => each >= (ranks[i - 1] ?? 0))
    );
  };
/** The reply gives this number, not as a row's number, a part of a date or name, or the 7 in "2 of 7". */
const answers =
  (value: number): Check =>
  (after, before, reply) => {
    const text = reply.replace(/\brow \d+|(?<=\d) (out )?of \d+/gi, '');
    const found = text.match(/(?<![\w.,/-])\d+(?:[.,]\d+)*(?![\d/-])/g) ?? [];
    const read = (each: string): number => Number(each.replace(/,(?=\d{3}(?!\d))/g, '').replace(',', '.'));
    return same(after, before) && found.some((each) => Math.abs(read(each) - value) < 0.005);
  };
/** The reply names these records by their first cell, and no others. */
const lists =
  (...names: string[]): Check =>
  (after, before, reply) => {
    const header = headerOf(before);
    const rows = before.slice(header + 1).map((line) => line.split('|'));
    const records = rows.filter((cells) => cells.length === before[header].split('|').length);
    return same(after, before) && records.every(([name]) => reply.includes(name) === names.includes(name));
  };
/** The labelled shape gets a fill of this name, or of a hue in this range. */
const fills = (label: string, name: string, from: number, to: number): Check =>
  changes(`${label} #`, (line, old) => {
    const fill = line.match(/ (\S+) at -?\d/)?.[1] ?? '';
    if (line !== old.replace(/#\w{6}/, fill)) return false;
    if (!/^#[\da-f]{6}$/i.test(fill)) return fill === name;
    const [r, g, b] = [1, 3, 5].map((at) => Number.parseInt(fill.slice(at, at + 2), 16));
    const hue = (Math.atan2(Math.sqrt(3) * (g - b), 2 * r - g - b) * 180) / Math.PI;
    return Math.max(r, g, b) - Math.min(r, g, b) > 15 && (hue - from + 720) % 360 <= to - from;
  });
/** As `swaps`, but a cell whose code changed may keep its old output or lose it. */
const recodes =
  (old: string, text: string): Check =>
  (after, before) =>
    changes(old, (line, was) => {
      const edited = was.replaceAll(old, text);
      return line === edited || line === edited.replace(/ => .*$/, ' => ');
    })(after, before, '');
const clears = (key: string): Check => changes(key, (line, old) => line === old.replace(/ => .*$/, ' => '));
/** A layer's line is only the box around its members, which any right edit may change. */
const unlayered =
  (check: Check): Check =>
  (after, before, reply) => {
    const [now, was] = [after, before].map((lines) => lines.filter((line) => !line.startsWith('layer ')));
    return check(now, was, reply);
  };

export const CASES: Record<string, [request: string, check: Check][]> = {
  'cheese.csv': [
    ['Put the price of Manchego up to 23,50', sets('Manchego', 'Price per kg', '23.5')],
    ['set taleggio price to 17.80', sets('Taleggio', 'Price per kg', '17.8')],
    ['We have 9 Roquefort in stock now', sets('Roquefort', 'In stock', '9')],
    ['Reduce the stock of Comté by 2', sets('Comté', 'In stock', '10')],
    ['Change Netherlands to Holland', swaps('Netherlands', 'Holland')],
    ["We don't sell Garrotxa any more, remove it", drops('Garrotxa')],
    ['delete the rows where the milk is sheep', drops('|Sheep|')],
    [
      'Add Feta: milk Sheep, country Greece, price 14,30, 25 in stock',
      addsRow('Taleggio', 'Feta|Sheep|Greece|14.3|25'),
    ],
    ['Could you add a Supplier column?', addsColumn('Supplier')],
    ['Sort by price, cheapest first', sorts('Taleggio', 'Gouda', 'Manchego', 'Comté', 'Garrotxa', 'Roquefort')],
    ['sort by country A to Z', sorts('France', 'Italy', 'Netherlands', 'Spain')],
    ['Add up the In stock column', answers(62)],
    ["What's the average price of the cheeses from Spain?", answers(24.15)],
    ['Which ones have fewer than 6 in stock?', lists('Roquefort', 'Garrotxa')],
    ['How much is the Aged Gouda per kg?', answers(18.75)],
  ],
  'choir.tsv': [
    ['Jonas has paid, set his fees owed to 0', sets('Jonas', 'Fees owed', '0')],
    ['Switch Greta Sandvik to Soprano', sets('Greta', 'Voice', 'Soprano')],
    ["Update Paolo's email to p.ferri@example.com", sets('Paolo', 'Email', 'p.ferri@example.com')],
    ['Ruth Abara joined in 2018, please correct it', sets('Ruth', 'Joined', '2018')],
    ['Take Hamid Nouri off the roster', drops('Hamid')],
    [
      'add Nadia Popov, Soprano, joined 2024, owes 20, nadia@example.org',
      addsRow('Hamid', 'Nadia Popov|Soprano|2024|20|nadia@example.org'),
    ],
    ['Drop the email column', dropsColumn(4, 5)],
    ['Sort by name', sorts('Greta', 'Hamid', 'Jonas', 'Mei Lin', 'Paolo', 'Ruth')],
    ['Order the list by the year they joined, earliest first', sorts('2014', '2016', '2019', '2021', '2022', '2023')],
    ['How much is owed in total?', answers(100)],
    ['how many altos do we have', answers(2)],
    ['Who joined before 2020?', lists('Ruth Abara', 'Mei Lin Chow', 'Hamid Nouri')],
  ],
  'invoices.xlsx': [
    ['Mark INV-104 as paid', sets('INV-104', 'Status', 'Paid')],
    ['The hours for Northlight Films should be 42.5', sets('Northlight', 'Hours', '42.5')],
    ['Change the rate on INV-106 to €48', sets('INV-106', 'Rate', '48')],
    ['Set the rate to 58 on all the Kestrel Books invoices', sets('Kestrel', 'Rate', '58')],
    ['Change the issued date of INV-103 to October 4, 2024', sets('INV-103', 'Issued', '2024-10-04')],
    ['Moss Cafe is now called Moss Kitchen', swaps('Moss Cafe', 'Moss Kitchen')],
    ['Delete the draft invoice', drops('|Draft|')],
    [
      'Add invoice INV-107 for Harlow Gym, issued 2024-12-02, 10 hours, rate 65, status Draft',
      addsRow('INV-106', 'INV-107|Harlow Gym|2024-12-02|10|65|Draft|='),
    ],
    ['insert a new column named PO number', addsColumn('PO number')],
    ['Sort by amount, largest first', sorts('INV-105', 'INV-102', 'INV-104', 'INV-101', 'INV-106', 'INV-103')],
    [
      'Sort so the most recently issued is at the top',
      sorts('INV-106', 'INV-105', 'INV-104', 'INV-103', 'INV-102', 'INV-101'),
    ],
    ['How many hours have I billed in total?', answers(114)],
    ["What's the total amount for Kestrel Books?", answers(2640)],
    ['Which invoices are overdue?', lists('INV-102')],
    ['Show the invoices issued after 2024-10-31', lists('INV-105', 'INV-106')],
    ['count the invoices with status Sent', answers(2)],
  ],
  'renovation.ods': [
    ['The quote for Retile shower has gone up to £2,350', sets('Retile', 'Quote', '2350')],
    ['Set progress on Replace sink to 75%', sets('Replace sink', 'Progress', '0.75')],
    [
      'Change the start date for Insulate roof to 20/05/2025',
      sets('Insulate', 'Start date', '20/05/2025', '2025-05-20'),
    ],
    ['change the room for sand floorboards to Lounge', sets('Sand floor', 'Room', 'Lounge')],
    ['Remove the Insulate roof job', drops('Insulate')],
    [
      'Add a job Paint ceiling, room Bedroom, quote 320, start date 2025-06-16, progress 0%',
      addsRow('Insulate', 'Paint ceiling|Bedroom|320|16/06/2025|0', 'Paint ceiling|Bedroom|320|2025-06-16|0'),
    ],
    ['Make a new column for Contractor', addsColumn('Contractor')],
    ['Call the Quote column Price instead', swaps('|Quote|', '|Price|')],
    ['Put the jobs in order of start date', sorts('Sand floor', 'worktop', 'Replace sink', 'Retile', 'Insulate')],
    ['What do the kitchen quotes add up to?', answers(1840)],
    ['Tell me the average quote', answers(1160)],
    ['Just show the jobs over £1,000', lists('Fit new worktop', 'Retile shower', 'Insulate roof')],
    ['How many jobs are there?', answers(5)],
  ],
  'bake-sale.svg': [
    ['Change the yellow rectangle to orange', unlayered(swaps('rect yellow', 'rect orange'))],
    ['make the big circle purple', unlayered(swaps('circle pink', 'circle purple'))],
    ['Can the heading be blue?', unlayered(swaps('Big Bake Sale black', 'Big Bake Sale blue'))],
    ['Make "Cash only" red', unlayered(swaps('Cash only black', 'Cash only red'))],
    ["It's on 25 October now, not 18 October", unlayered(swaps('18 October', '25 October'))],
    ['change hall to playground', unlayered(swaps('School hall', 'School playground'))],
    ['The title should say Autumn Cake Sale', unlayered(swaps('Big Bake Sale', 'Autumn Cake Sale'))],
    ['Swap Mr Tanaka for Miss Doyle', unlayered(swaps('Mr Tanaka', 'Miss Doyle'))],
    ['Get rid of the Cash only text', unlayered(drops('Cash only'))],
    ['Remove the red circle', unlayered(drops('circle red'))],
    ['Nudge the red circle up by 10', unlayered(swaps('at 480,130', 'at 480,120'))],
    ['shift the green square 50 to the left', unlayered(swaps('at 440,280', 'at 390,280'))],
    ['Set the radius of the pink circle to 45', unlayered(swaps('120x120', '90x90'))],
    [
      'Move the pink circle to 350, 250',
      unlayered(either(swaps('at 480,200', 'at 350,250'), swaps('at 480,200', 'at 410,310'))),
    ],
  ],
  'network.drawio': [
    ['Change Living room TV to Bedroom TV', swaps('Living room TV', 'Bedroom TV')],
    ['rename the upstairs office to Garden studio', swaps('Upstairs office', 'Garden studio')],
    ['Link the main router to the backup drive', adds(/^Main router -> Backup drive$/)],
    ['Add an arrow from Work laptop to Backup drive that says nightly', adds(/^Work laptop -> Backup drive nightly$/i)],
    ['We sold the games console, take it off the diagram', drops('Games console')],
    ['Delete Upstairs office along with what is inside it', drops('Upstairs office', 'Work laptop', 'Laser printer')],
    ['Disconnect Work laptop from Laser printer', drops('Work laptop -> Laser printer')],
    ['Colour Fibre modem green', fills('Fibre modem', 'green', 80, 165)],
    ['Move the laser printer down 20', swaps('at 190,60', 'at 190,80')],
    ['move Upstairs office down by 100', swaps('at 40,200', 'at 40,300')],
    ['Put in a new box labelled Smart speaker', adds(/^Smart speaker \S* at -?[\d.]+,-?[\d.]+$/)],
  ],
  'loan.ipynb': [
    ['Wipe the outputs before I share this', clears('code: ')],
    ['clear the output of the cell with math.ceil', clears('math.ceil')],
    ['Get rid of the cell that prints debugging', drops('debugging')],
    ['Delete the last cell', drops('insurance')],
    ['Change 0.06 to 0.055', recodes('0.06', '0.055')],
    ['Rename pmt to payment everywhere', recodes('pmt', 'payment')],
    ['Make cell 2 say from math import ceil', recodes('import math', 'from math import ceil')],
    [
      'Move the note about insurance to the top',
      sorts('insurance', '# Car loan', 'import math', 'amount = ', '## Monthly', 'pmt = ', 'debugging', 'math.ceil'),
    ],
    ['Swap cells 6 and 7', sorts('math.ceil', 'debugging')],
    ['Insert a markdown cell after cell 2 that says Loan details', inserts('markdown: Loan details =>', 'import math')],
  ],
  'minutes.odt': [
    ['Change Topline Roofing to Apex Roofs wherever it appears', swaps('Topline Roofing', 'Apex Roofs')],
    ['The quote was £8,900, not £8,400', swaps('£8,400', '£8,900')],
    ['fix the typo: recieve should be receive', swaps('recieve', 'receive')],
    ['Find Ms Lindqvist and replace with Dr Lindqvist', swaps('Ms Lindqvist', 'Dr Lindqvist')],
    ['The Bike Shed heading should read Cycle Storage', swaps('# Bike Shed', '# Cycle Storage')],
    ['Take out the bit about loud music', drops('loud music')],
    ['Add "The meeting closed at 8pm." as the last paragraph', inserts('The meeting closed at 8pm.', 'laundry room')],
    [
      'Straight after the Other Business heading, add a paragraph: The lift is working again.',
      inserts('The lift is working again.', '# Other Business'),
    ],
    [
      'Replace the last paragraph with: We meet again on 8 March.',
      rewrites('laundry room', 'We meet again on 8 March.'),
    ],
  ],
  'volcanoes.odp': [
    ['Rename the Fun Facts slide to Amazing Facts', swaps('Fun Facts', 'Amazing Facts')],
    ['the first slide should be titled Mountains of Fire', swaps('All About Volcanoes', 'Mountains of Fire')],
    ['Delete slide 4', drops('Fun Facts')],
    ["I don't need the Sources slide", drops('Sources')],
    ['Move Quiz Time to the end', sorts('Sources', 'Quiz Time')],
    ['Put Famous Eruptions right after the first slide', sorts('Famous Eruptions', 'How They Form')],
    ['Add a new slide after slide 2 with the title Types of Volcano', inserts('Types of Volcano:', 'How They Form')],
    ['Krakatoa was in 1883, not 1838', swaps('1838', '1883')],
    [
      'On the Famous Eruptions slide add the line Pinatubo in 1991',
      rewrites('Famous Eruptions', 'Famous Eruptions: Vesuvius in 79 AD/Krakatoa in 1838/Pinatubo in 1991'),
    ],
    [
      'Change the text on slide 5 to Which volcano buried Pompeii?',
      rewrites('Quiz Time', 'Quiz Time: Which volcano buried Pompeii?'),
    ],
  ],
};
