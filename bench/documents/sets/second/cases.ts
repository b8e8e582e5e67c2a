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

export const CASES: Record<string, [request: string, check: Check][]> = {
  'books.csv': [
    ['Mark Night Ferry as Finished', sets('Night Ferry', 'Status', 'Finished')],
    ['Winter Bees has 192 pages, not 176', sets('Winter Bees', 'Pages', '192')],
    ['change the genre of the glass orchard to Thriller', sets('Glass Orchard', 'Genre', 'Thriller')],
    ['Set the year for Small Engines to 2022', sets('Small Engines', 'Year', '2022')],
    ['Take The Salt Road off the list', drops('The Salt Road')],
    ['Delete all the books I have finished', drops('|Finished')],
    [
      'Add a book: Paper Harbour by Lucia Ferro, Romance, 2019, 310 pages, Unread',
      addsRow('Winter Bees', 'Paper Harbour|Lucia Ferro|Romance|2019|310|Unread'),
    ],
    ['I need a column for Rating', addsColumn('Rating')],
    ['Sort by year, newest first', sorts('|2023|', '|2021|', '|2020|', '|2018|', '|2015|', '|2012|', '|2009|')],
    [
      'order them by pages from shortest to longest',
      sorts('|88|', '|176|', '|204|', '|290|', '|336|', '|412|', '|520|'),
    ],
    ['How many books are unread?', answers(3)],
    ['How many pages is that altogether?', answers(2026)],
    ['Show me the crime books', lists('Night Ferry', 'The Glass Orchard')],
    ['Which books are by Imogen Varga?', lists('The Salt Road', 'A Field of Clocks')],
    ['Replace Unread with To read everywhere', swaps('Unread', 'To read')],
  ],
  'hikes.tsv': [
    ['Set the distance of Crow Ridge to 15.5', sets('Crow Ridge', 'Distance (km)', '15.5')],
    ['Beacon Hill should be Hard', sets('Beacon Hill', 'Difficulty', 'Hard')],
    ['update the climb for old quarry to 455', sets('Old Quarry', 'Climb (m)', '455')],
    ['Rename Mill Valley to Mill Valley Circuit', swaps('Mill Valley', 'Mill Valley Circuit')],
    ['get rid of the Heron Lake Loop row', drops('Heron Lake')],
    [
      'Add Fox Wood, region East, distance 7, climb 150, difficulty Easy',
      addsRow('Beacon Hill', 'Fox Wood|East|7|150|Easy'),
    ],
    ['Remove the Region column', dropsColumn(1, 5)],
    ['Put the trails in alphabetical order', sorts('Beacon', 'Crow', 'Heron', 'Mill', 'Old Quarry')],
    ['sort by climb, biggest at the top', sorts('Crow', 'Beacon', 'Old Quarry', 'Heron', 'Mill')],
    ["What's the total distance?", answers(50)],
    ['average climb?', answers(422)],
    ['Which trails are longer than 10 km?', lists('Crow Ridge', 'Old Quarry')],
  ],
  'wedding.xlsx': [
    ['Change the cost of the venue to $4,500', sets('Venue', 'Cost', '4500')],
    ["We've now paid 200 for the flowers", sets('Flowers', 'Paid', '200')],
    ['Set the due date for Catering to 2025-06-20', sets('Catering', 'Due date', '20 Jun 2025', '2025-06-20')],
    ['Move the cake due date to 19 April 2025', sets('Cake', 'Due date', '19 Apr 2025', '2025-04-19')],
    ["The photographer's supplier is now Omar Reyes", sets('Photographer', 'Supplier', 'Omar Reyes')],
    ['change 5,600 to 5,900', sets('Catering', 'Cost', '5900')],
    ["We're not having a live band any more, delete that row", drops('Live band')],
    [
      'Add a row for Cars, supplier Vintage Wheels, cost 600, paid 100, due 2025-06-01',
      addsRow('Cake', 'Cars|Vintage Wheels|600|100|1 Jun 2025|=', 'Cars|Vintage Wheels|600|100|2025-06-01|='),
    ],
    ['Add a column called Notes', addsColumn('Notes')],
    ['Sort by cost, most expensive first', sorts('Catering', 'Venue', 'Photographer', 'Live band', 'Flowers', 'Cake')],
    [
      'Can you sort it by due date, earliest first?',
      sorts('Cake', 'Venue', 'Flowers', 'Catering', 'Live band', 'Photographer'),
    ],
    ['How much have we paid so far?', answers(3370)],
    ['What is the total balance?', answers(10650)],
    ['List everything that costs less than $1,000', lists('Flowers', 'Cake')],
    ['Rename the Supplier column to Vendor', swaps('|Supplier|', '|Vendor|')],
    ["What's the balance on the catering?", answers(4200)],
  ],
  'marks.ods': [
    ['Give Ben Kowalski 65 in maths', sets('Ben Kowalski', 'Maths', '65')],
    ["Change Esme's attendance to 85%", sets('Esme', 'Attendance', '0.85')],
    ['Diego Ortiz has moved to Birch house', sets('Diego', 'House', 'Birch')],
    ["add 5 to Amira Said's science mark", sets('Amira', 'Science', '89')],
    ['Chloe Dunn has left, please remove her', drops('Chloe')],
    [
      'New pupil: Farid Khan, house Birch, maths 72, science 70, attendance 95%',
      addsRow('Esme', 'Farid Khan|Birch|72|70|0.95|='),
    ],
    ['add an English column', addsColumn('English')],
    ['Delete the attendance column', dropsColumn(4, 6)],
    ['Sort the pupils by science, highest to lowest', sorts('Chloe', 'Amira', 'Diego', 'Ben ', 'Esme')],
    ["What's the average maths mark?", answers(68)],
    ['What is the average science score in Cedar?', answers(67)],
    ['Who has attendance below 90%?', lists('Ben Kowalski', 'Esme Clarke')],
    ['how many pupils got more than 60 in science', answers(4)],
  ],
  'yoga.svg': [
    ['Make the orange circle yellow', swaps('circle orange', 'circle yellow')],
    ['Turn the title red', swaps('Sunrise Yoga blue', 'Sunrise Yoga red')],
    ["I'd like the purple rectangle to be green", swaps('rect purple', 'rect green')],
    ['colour the small circle pink', swaps('circle green', 'circle pink')],
    ['Change Tuesday to Thursday', swaps('Tuesday', 'Thursday')],
    ['The price should be £8 instead of £6', swaps('£6', '£8')],
    ['Change the title to Morning Flow', swaps('Sunrise Yoga', 'Morning Flow')],
    ['Replace Willow Park bandstand with Town Hall steps', swaps('Willow Park bandstand', 'Town Hall steps')],
    ['Remove the line about bringing a towel', drops('towel')],
    ['delete the blue oval', drops('ellipse')],
    ['Move the green circle 40 to the right', swaps('at 80,250', 'at 120,250')],
    ['Move the title down by 20', swaps('at 40,100', 'at 40,120')],
    [
      'Make the purple rectangle 300 wide',
      either(swaps('240x30', '300x30'), swaps('60,310 size 240x30', '30,310 size 300x30')),
    ],
    ['Add a red circle at 350, 520 with a radius of 15', adds(/^circle red at 350,520 size 30x30$/)],
  ],
  'hiring.drawio': [
    ['Rename Post job ad to Advertise the role', swaps('Post job ad', 'Advertise the role')],
    ['The Phone call box should say Video call', swaps('Phone call', 'Video call')],
    ['Connect Make an offer to Check references', adds(/^Make an offer -> Check references$/)],
    [
      'Draw an arrow from Screen applications to Send rejection labelled Not qualified',
      adds(/^Screen applications -> Send rejection Not qualified$/),
    ],
    ['Delete Send rejection', drops('Send rejection')],
    ['Remove the Interviews container and everything in it', drops('Interviews', 'Phone call', 'Panel meeting')],
    ['remove the arrow between Phone call and Panel meeting', drops('Phone call -> Panel meeting')],
    ['Make the check references box yellow', fills('Check references', 'yellow', 43, 68)],
    ['Move Panel meeting 30 to the right', swaps('at 220,50', 'at 250,50')],
    ['Add a box called Sign contract', adds(/^Sign contract \S* at -?[\d.]+,-?[\d.]+$/)],
    ['Change the label on the Yes arrow to Hire', swaps(' Yes', ' Hire')],
  ],
  'commute.ipynb': [
    ['Clear all the outputs', clears('code: ')],
    ['Clear the output of cell 3', clears('read_csv')],
    ['Delete the TODO cell', drops('TODO')],
    ['remove the sixth cell', drops('.mean()')],
    ['Use april.csv instead of march.csv', recodes('march.csv', 'april.csv')],
    ['Change cutoff = 45 to cutoff = 60', recodes('cutoff = 45', 'cutoff = 60')],
    ['Replace the code in cell 6 with trips.minutes.median()', recodes('.mean()', '.median()')],
    ['Move cell 6 above cell 4', sorts('.mean()', '## Slow days', 'cutoff')],
    ['Add a code cell at the end with trips.describe()', inserts('code: trips.describe() =>', 'TODO')],
    ['Change the Slow days heading to Long journeys', swaps('Slow days', 'Long journeys')],
  ],
  'sitter.odt': [
    ['Replace Biscuit with Pickle throughout', swaps('Biscuit', 'Pickle')],
    ['change 7am to 8am', swaps('7am', '8am')],
    ['The bins go out on Monday now, not Wednesday', swaps('Wednesday', 'Monday')],
    ['Rename the Emergencies heading to Who to Call', swaps('# Emergencies', '# Who to Call')],
    ['Delete the paragraph about the dishwasher', drops('dishwasher')],
    [
      'Add a paragraph at the end saying Thanks so much for helping out',
      inserts('Thanks so much for helping out', '21 July'),
    ],
    [
      'After the paragraph about dry food, add "Top up the water bowl every day."',
      inserts('Top up the water bowl every day.', 'dry food'),
    ],
    ['Put a new heading, Wifi, at the bottom', inserts('# Wifi', '21 July')],
    ['Change the title to Holiday Instructions', swaps('Notes for the House Sitter', 'Holiday Instructions')],
  ],
  'induction.odp': [
    ['Change the title of slide 2 to Our Community', swaps('Who We Help', 'Our Community')],
    ['Delete the parking slide', drops('Parking')],
    ['remove the last slide', drops('Questions')],
    ['Move Safety before Your Shift', sorts('Safety', 'Your Shift')],
    ['Make slide 5 the second slide', sorts('Parking', 'Who We Help', 'Your Shift', 'Safety')],
    ['Add a slide at the end called Thank You', inserts('Thank You:', 'Questions')],
    [
      'Insert a slide titled Breaks after Your Shift, with the text Tea is at 11',
      inserts('Breaks: Tea is at 11', 'Your Shift'),
    ],
    ['Marta has left. Change her name to Joyce on all the slides', swaps('Marta', 'Joyce')],
    [
      'Add a bullet to the Safety slide: Keep fire exits clear',
      rewrites('Safety', 'Safety: Lift with your knees/Report spills to Marta/Keep fire exits clear'),
    ],
    ["It's 350 families now, not 300", swaps('300', '350')],
  ],
};
