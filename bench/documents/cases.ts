/** Everyday requests, model-written before any was run. None may be used in training. */

/** Whether the saved file's outline is right, given the outline before and the assistant's reply. */
export type Check = (after: string[], before: string[], reply: string) => boolean;

const same = (a: string[], b: string[]): boolean => a.join('\n') === b.join('\n');
/** Each old text becomes its new one, and nothing else changes. */
const swaps =
  (...pairs: string[]): Check =>
  (after, before) =>
    same(
      after,
      before.map((line) => pairs.reduce((text, old, i) => (i % 2 ? text : text.replaceAll(old, pairs[i + 1])), line)),
    );
const drops =
  (...starts: string[]): Check =>
  (after, before) =>
    same(
      after,
      before.filter((line) => !starts.some((start) => line.includes(start))),
    );
/** One new line, right after the line that holds `above` if that is given. */
const adds =
  (line: RegExp, above?: string): Check =>
  (after, before) =>
    after.some(
      (added, at) =>
        line.test(added) && same(after.toSpliced(at, 1), before) && (!above || after[at - 1]?.includes(above)),
    );
const orders =
  (...parts: string[]): Check =>
  (after, before) => {
    const places = parts.map((part) => after.findIndex((line) => line.includes(part)));
    return same(after.toSorted(), before.toSorted()) && places.every((place, i) => place > (places[i - 1] ?? -1));
  };
const says =
  (answer: RegExp): Check =>
  (after, before, reply) =>
    same(after, before) && answer.test(reply);
const dropsColumn =
  (index: number, width: number): Check =>
  (after, before) =>
    same(
      after,
      before.map((line) =>
        line
          .split('|')
          .filter((_, i, all) => i !== index || all.length < width)
          .join('|'),
      ),
    );

export const CASES: Record<string, [request: string, check: Check][]> = {
  'people.csv': [
    ["Change Ben's salary to 43,500", swaps('41000', '43500')],
    ['set the city for Clara Novak to Bristol', swaps('2023-01-09|Leeds', '2023-01-09|Bristol')],
    ['Dev started on 2020-12-01, fix his start date', swaps('2020-11-02', '2020-12-01')],
    ['remove Elin', drops('Elin')],
    [
      'Add a row: Farah Aziz, Support, 39000, 2024-02-05, York',
      adds(/^Farah Aziz\|Support\|39000\|2024-02-05\|York$/, 'Elin'),
    ],
    ['add a column called Manager', swaps('date|City', 'date|City|Manager')],
    ['sort by salary, highest first', orders('Clara', 'Elin', 'Dev', 'Amara', 'Ben')],
    ["what's the average salary?", says(/52,700/)],
    ['how many people are in Sales?', says(/^2 /)],
    ['replace Leeds with Sheffield', swaps('Leeds', 'Sheffield')],
    ['delete the city column', dropsColumn(4, 5)],
    ["increase Amara's salary by 10%", swaps('48000', '52800')],
    ['rename the Team column to Department', swaps('|Team|', '|Department|')],
    ['delete everyone in Sales', drops('|Sales|')],
  ],
  'bills.tsv': [
    ['set the amount for rent to 975', swaps('950', '975')],
    ['change Paid to yes for Internet', swaps('29.99|no', '29.99|yes')],
    ['delete the gym row', drops('Gym')],
    ['what is the total amount', says(/1079,49/)],
    ['add a row with Water, 31.20, no', adds(/^Water\|31.2\|no$/, 'Gym')],
    ['sort by amount', orders('Gym', 'Internet', 'Electricity', 'Rent')],
    ['put 80 in B4', swaps('74.5', '80')],
    ['Electricity amount should be 68.40', swaps('74.5', '68.4')],
  ],
  'stock.xlsx': [
    ['make the price of bulbs 4', swaps('Lighting|3|', 'Lighting|4|')],
    ['Update the quantity of office chairs to 25', swaps('180|20', '180|25')],
    ['set the discount on desks to 25%', swaps('02|0.1|', '02|0.25|')],
    ['change the price of desks to $1,100', swaps('1250', '1100')],
    ['Delete the lamps row', drops('Lamps')],
    ['add a new row with Mirrors, Decor, 60, 9', adds(/^Mirrors\|Decor\|60\|9\|=$/, 'Rugs')],
    ['Sort the items by price', orders('Bulbs', 'Lamps', 'Rugs', 'Office', 'Desks', 'Total')],
    ['Add a Supplier column', swaps('|Value', '|Value|Supplier')],
    ["What's the total value?", says(/10,585/)],
    ['show me the furniture', says(/^(?!.*Lamps).*Desks.*Office chairs/s)],
    ['change 1250 to 1300', swaps('1250', '1300')],
    ['what is the price of rugs?', says(/95/)],
    ['reduce the quantity of bulbs by 50', swaps('300', '250')],
  ],
  'stock.ods': [
    ['set the quantity of rugs to 10', swaps('95|7|', '95|10|')],
    ['lamps price is now 38', swaps('|35|', '|38|')],
    ['Change the ordered date of bulbs to 2024-04-01', swaps('2024-02-20', '2024-04-01')],
    ['get rid of the office chairs', drops('Office chairs')],
    ['append Shelves, Furniture, 140, 6', adds(/^Shelves\|Furniture\|140\|6\|=$/, 'Rugs')],
    ['sort by quantity descending', orders('Bulbs', 'Office', 'Lamps', 'Rugs', 'Desks', 'Total')],
    ['remove the discount column', dropsColumn(5, 7)],
    ['which item has the highest price?', says(/Desks/)],
    ['Replace Lighting with Lights', swaps('Lighting', 'Lights')],
    ['set the category of rugs to Textiles', swaps('Decor', 'Textiles')],
    ['total quantity of the lighting items', says(/312/)],
    ['write Autumn stock in A1', swaps('Shop stock', 'Autumn stock')],
  ],
  'fair.svg': [
    ['make the blue circle yellow', swaps('circle blue', 'circle yellow')],
    ['turn the square purple', swaps('rect green', 'rect purple')],
    ['Change the title to Autumn Fair', swaps('Harvest', 'Autumn')],
    ['change 9 June to 16 June', swaps('9 June', '16 June')],
    ['delete the triangle', drops('polygon')],
    ['move the red circle 30 to the right', swaps('red at 90,', 'red at 120,')],
    ['make the title green', swaps('Fair black', 'Fair green')],
    ['move the title to 100, 60', swaps('at 30,50', 'at 100,60')],
    ['make the background white', swaps('rect yellow', 'rect white')],
    ['replace 2pm with 3pm', swaps('2pm', '3pm')],
    ['remove the tickets text', drops('Tickets')],
    ['make the red circle twice as big', swaps('at 90,180 size 60x60', 'at 90,180 size 120x120')],
    ['colour all the circles black', swaps('circle red', 'circle black', 'circle blue', 'circle black')],
    ['add a pink circle', adds(/^circle pink/)],
  ],
  'rain.ipynb': [
    ['delete cell 2', drops('import pandas')],
    ['clear all the outputs', swaps('=> (365, 2)', '=> ', '=> 10', '=> ', '=> Axes', '=> ')],
    ['remove the cell that plots', drops('df.plot')],
    ['replace rain.csv with rain2024.csv', swaps('rain.csv', 'rain2024.csv')],
    ['change cell 5 to df.describe()', swaps('df.plot()', 'df.describe()')],
    ['move cell 4 above cell 3', orders('import', 'threshold', 'read_csv', 'df.plot')],
    ['add a markdown cell saying Conclusions', adds(/^markdown: Conclusions/, 'df.plot')],
    ['clear the output of the third cell', swaps('=> (365, 2)', '=> ')],
    ['rename df to rain', swaps('df', 'rain')],
    ['move the last cell to the top', orders('df.plot', 'Rainfall', 'import', 'read_csv', 'threshold')],
    ['insert a code cell with import numpy as np after cell 2', adds(/^code: import numpy as np /, 'import pandas')],
    ['delete the threshold cell', drops('threshold')],
  ],
  'orders.drawio': [
    ['connect Check stock to Send invoice', adds(/^Check stock -> Send invoice$/)],
    ['draw an arrow from send invoice to ship to customer', adds(/^Send invoice -> Ship to customer$/)],
    ['rename Check stock to Verify stock levels', swaps('Check stock', 'Verify stock levels')],
    ['Rename Ship to customer to Dispatch', swaps('Ship to customer', 'Dispatch')],
    ['delete the Send invoice box', drops('Send invoice')],
    ['make Pack items red', swaps('Pack items #ffffff', 'Pack items #ff0000')],
    ['add a box called Take payment', adds(/^Take payment /)],
    ['move Pack items to 240, 280', swaps('at 20,50', 'at 40,80')],
    ['remove the arrow between Receive order and Check stock', drops('Receive order ->')],
    ['delete Back office', drops('Back office', 'Pack items', 'Ship to')],
    ['link Check stock to Pack items with the label in stock', adds(/^Check stock -> Pack items in stock$/)],
  ],
  'news.odt': [
    ['change 14 March to 21 March', swaps('14 March', '21 March')],
    ['replace Mrs Okafor with Mr Lindqvist', swaps('Mrs Okafor', 'Mr Lindqvist')],
    ['Change the title to Allotment News', swaps('Garden Club', 'Allotment')],
    ['rename the Contact heading to Get in touch', swaps('# Contact', '# Get in touch')],
    ['delete the paragraph about parking', drops('Parking')],
    ['add a paragraph at the end saying See you there', adds(/^See you there$/, 'Write to')],
    ['add a heading Volunteers', adds(/^# Volunteers$/, 'Write to')],
    ['swap library for town hall everywhere', swaps('library', 'town hall')],
    ['remove the last paragraph', drops('Write to')],
    ['After the Welcome heading add "Happy new year."', adds(/^Happy new year\.?$/, '# Welcome')],
  ],
  'plan.odp': [
    ['change the title of slide 2 to Our Bread', swaps('Products', 'Our Bread')],
    ['delete the budget slide', drops('Budget')],
    ['add a slide called Questions', adds(/^Questions: $/, 'Next Steps')],
    ['move slide 3 before slide 2', orders('Bakery', 'Budget', 'Products', 'Next')],
    ['replace Spring with Summer', swaps('Spring', 'Summer')],
    ['add a bullet Croissants to the Products slide', swaps('Rye loaves', 'Rye loaves/Croissants')],
    ['remove the last slide', drops('Next Steps')],
    ['move Products to the end', orders('Bakery', 'Budget', 'Next', 'Products')],
    ['insert a slide titled Team after Budget', adds(/^Team: $/, 'Budget')],
    ['set the text of slide 4 to Hire two bakers', swaps('Sign the lease', 'Hire two bakers')],
  ],
};
