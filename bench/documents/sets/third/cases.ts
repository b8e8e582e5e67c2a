/** Everyday requests, model-written before any was run. None may be used in training. */
import { adds, type Check, drops, says, swaps } from '../checks.ts';
import { addsRow, answers, changes, fills, inserts, lists, recodes, sets, sorts } from '../second/checks.ts';

export const FILES = 'second';

export const CASES: Record<string, [request: string, check: Check][]> = {
  'books.csv': [
    ["I've finished Small Engines", sets('Small Engines', 'Status', 'Finished')],
    ['Night Ferry came out in 2017', sets('Night Ferry', 'Year', '2017')],
    ['Winter Bees is actually called Winter Wasps', swaps('Winter Bees', 'Winter Wasps')],
    [
      'add Low Tide, Sam Okoro, Crime, 2024, 275, Reading',
      addsRow('Winter Bees', 'Low Tide|Sam Okoro|Crime|2024|275|Reading'),
    ],
    ['remove the books published before 2013', drops('|2009|', '|2012|')],
    ['how many crime books have I finished?', answers(1)],
    ['which books have over 400 pages', lists('The Salt Road', 'A Field of Clocks')],
    ['total pages of the unread ones', answers(468)],
    ['sort the books by author', sorts('Clara', 'Dele', 'Imogen', 'Noor', 'Priya', 'Tomas')],
  ],
  'hikes.tsv': [
    ['Mill Valley is in the South', sets('Mill Valley', 'Region', 'South')],
    ['change Crow Ridge to Medium', sets('Crow Ridge', 'Difficulty', 'Medium')],
    ['Call Old Quarry "Quarry Edge" instead', swaps('Old Quarry', 'Quarry Edge')],
    ['new trail: Otter Bank, North, 9 km, 200 m, Easy', addsRow('Beacon Hill', 'Otter Bank|North|9|200|Easy')],
    ['How many easy trails are there in the North?', answers(2)],
    ['list the trails that climb more than 500 m', lists('Crow Ridge', 'Beacon Hill')],
    ['delete the easy ones', drops('|Easy')],
  ],
  'wedding.xlsx': [
    ['The cake now costs 480', sets('Cake', 'Cost', '480')],
    ['knock 150 off the cost of the live band', sets('Live band', 'Cost', '1100')],
    ['Rename Flowers to Florist', swaps('Flowers', 'Florist')],
    [
      'Add Invitations from Inkwell Press, cost $240, paid $0, due 3 March 2025',
      addsRow('Cake', 'Invitations|Inkwell Press|240|0|3 Mar 2025|=', 'Invitations|Inkwell Press|240|0|2025-03-03|='),
    ],
    ['what is due before June 2025?', lists('Venue', 'Flowers', 'Cake')],
    ['how many items cost more than 1500', answers(3)],
    ['Who is the supplier for the flowers?', says(/Wild Stem/)],
  ],
  'marks.ods': [
    ['Put Esme in Maple', sets('Esme', 'House', 'Maple')],
    ['Ben got 70 in science', sets('Ben', 'Science', '70')],
    ['how many have attendance of at least 92%', answers(3)],
    ['Show pupils with over 60 in maths and under 85 in science', lists('Amira Said', 'Diego Ortiz')],
    ['average attendance for Maple', answers(98)],
    ['add Gita Rao, Cedar, 81, 77, 97%', addsRow('Esme', 'Gita Rao|Cedar|81|77|0.97|=')],
    ['rank the pupils by maths, best first', sorts('Chloe', 'Amira', 'Diego', 'Ben ', 'Esme')],
  ],
  'yoga.svg': [
    ['take out the words "Drop in for"', swaps('Drop in for ', '')],
    ['delete "presents"', swaps(' presents', '')],
    ['get rid of the text about the towel', drops('towel')],
    ['it starts at 8am now, not 7am', swaps('7am', '8am')],
    ['make the big circle red', swaps('circle orange', 'circle red')],
    ['delete both circles', drops('circle')],
    ['nudge the oval up 15', swaps('at 320,390', 'at 320,375')],
  ],
  'hiring.drawio': [
    ['delete the Interviews group along with all the boxes inside', drops('Interviews', 'Phone call', 'Panel meeting')],
    ['Good fit? should read Right for us?', swaps('Good fit?', 'Right for us?')],
    [
      'link Check references to Send rejection with the label Failed',
      adds(/^Check references -> Send rejection Failed$/),
    ],
    ['colour Post job ad green', fills('Post job ad', 'green', 90, 150)],
    ['remove the No arrow', drops('-> Send rejection')],
    ['add a box named Onboarding after Make an offer', adds(/^Onboarding \S* at /)],
  ],
  'commute.ipynb': [
    ['set cutoff to 30', recodes('cutoff = 45', 'cutoff = 30')],
    ['retitle the notebook heading Commute times as Journey log', swaps('Commute times', 'Journey log')],
    ['remove print(len(slow))', changes('cutoff', (line) => /cutoff\]\/? =>/.test(line))],
    ['add a markdown cell after cell 2 saying Load the data', inserts('markdown: Load the data =>', 'import pandas')],
    ['rename trips to rides everywhere', recodes('trips', 'rides')],
  ],
  'sitter.odt': [
    ['The vet is Dr Amin, not Salcedo', swaps('Salcedo', 'Amin')],
    ['make it two scoops instead of one scoop', swaps('one scoop', 'two scoops')],
    ['cut "from the blue tub"', swaps(' from the blue tub', '')],
    ['remove the sentence about the spare key', swaps(' The spare key is under the flowerpot.', '')],
    ['add a heading Plants before Emergencies', inserts('# Plants', 'dishwasher')],
    ["we're back on 28 July rather than 21", swaps('21 July', '28 July')],
  ],
  'induction.odp': [
    ['new slide called Lunch before Parking', inserts('Lunch:', 'Safety')],
    ['Replace Marta with Dev on every slide', swaps('Marta', 'Dev')],
    ['drop the bullet about closed shoes', swaps('/Wear closed shoes', '')],
    ['delete "a week"', swaps(' a week', '')],
    ['change rear to front on the Parking slide', swaps('rear', 'front')],
    ['put Questions before Parking', sorts('Questions', 'Parking')],
  ],
};
