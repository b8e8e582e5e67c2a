// The tools behind everyday requests on drawings, notebooks, diagrams, text documents and slides.
import { describe, expect, test } from 'vitest';
import { outlineOf } from '../../bench/documents/outline.ts';
import { sample, useAppsPage } from './support.ts';

const START = 'Xk3vQ9rT2mLp8sWz4aBn-1';

const apps = useAppsPage();
const open = (name) => apps.open(sample(name), name);
const outline = async (document) =>
  outlineOf(await (await apps.open(await document.save(), document.name)).call('observe'));
const svg = (content) =>
  apps.open(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200">${content}</svg>`, 'a.svg');

describe('SVG as it is drawn', () => {
  test('classes, inherited fills and transforms count, and elements need no id', async () => {
    const drawing = await open('fair.svg');
    expect(await outline(drawing)).toEqual([
      ...['rect yellow at 0,0 size 500x300', 'circle red at 90,180 size 60x60', 'circle blue at 210,180 size 80x80'],
      ...[
        'rect green at 310,140 size 80x80',
        'polygon orange at 420,140 size 60x60',
        'text Tickets at the gate black at 30,280',
      ],
      ...['text Harvest Fair black at 30,50', 'text Sunday 9 June/Mill Green, 2pm black at 30,80'],
    ]);
    const choices = await drawing.choices('set_fill', 'element');
    expect(choices.find(({ aliases }) => aliases.includes('title')).label).toBe('text “Harvest Fair”');
  });

  test('edits land where they are asked for, and keep the other line', async () => {
    const drawing = await open('fair.svg');
    await drawing.use('move', { element: 'circle 1', x: 100, y: 100 });
    await drawing.use('scale', { element: 'circle 1', factor: 0.5 });
    await drawing.use('resize', { element: 'rectangle 2', width: 30 });
    await drawing.use('shift', { element: 'triangle 1', direction: 'up', distance: 40 });
    await drawing.use('move', { element: 'text 3', x: 200, y: 20 });
    await drawing.use('replace_text', { old: '9 June', new: '16 June' });
    await drawing.use('set_text', { element: 'text 3 line 2', text: 'The Barn' });
    expect(await outline(drawing)).toEqual(
      expect.arrayContaining([
        ...[
          'circle red at 100,100 size 30x30',
          'rect green at 310,140 size 30x80',
          'polygon orange at 420,100 size 60x60',
        ],
        'text Sunday 16 June/The Barn black at 200,20',
      ]),
    );
  });

  test("a group's colour reaches members that a rule colours, and the same colour again is refused", async () => {
    const drawing = await svg(
      '<style>#g .a{fill:blue!important}circle{fill:green}</style><g id="g"><circle class="a" r="0.25in"/><circle r="5%"/></g>',
    );
    expect(await outline(drawing)).toEqual(['circle blue at 0,0 size 48x48', 'circle green at 0,0 size 20x20']);
    await drawing.use('set_fill', { element: 'g', color: 'red' });
    expect((await outline(drawing)).map((line) => line.split(' ')[1])).toEqual(['red', 'red']);
    for (const element of ['g', 'circle 1']) {
      await expect(drawing.use('set_fill', { element, color: 'red' })).rejects.toThrow('change nothing');
    }
  });

  test('a captioned shape is one thing, whose caption keeps its colour', async () => {
    const drawing = await svg(
      '<g><title>Cart</title><polygon fill="pink" points="0,0 9,0 9,5 0,5"/><text>Cart</text></g>',
    );
    const [{ value, label }, ...others] = await drawing.choices('set_fill', 'element');
    expect([label, others]).toEqual([expect.stringContaining('rectangle “Cart”'), []]);
    await drawing.use('set_fill', { element: value, color: 'green' });
    expect(await outline(drawing)).toEqual(['polygon green at 0,0 size 9x5', 'text Cart black at 0,0']);
  });
});

describe('notebooks', () => {
  test('cells are numbered from 1, moved, cleared and searched by whole words', async () => {
    const notebook = await open('rain.ipynb');
    expect((await notebook.choices('delete_cell', 'cells'))[1]).toMatchObject({
      value: 1,
      label: 'cell 2 (import pandas as pd)',
    });
    await notebook.use('move_cell', { cells: [4], where: 'before', target: 2 });
    await notebook.use('clear_outputs', { cells: [3, 4] });
    await notebook.use('replace_text', { file: 'rain.ipynb', old: 'as', new: 'AS' });
    await notebook.use('insert_cell', { source: 'x', where: 'after', target: 0 });
    expect((await outline(notebook)).slice(1)).toEqual([
      ...['code: x => ', 'code: import pandas AS pd => ', 'code: df.plot() => Axes'],
      ...['code: df = pd.read_csv("rain.csv")/print(df.shape) => ', 'code: threshold = 10/print(threshold) => '],
    ]);
  });

  test.each([
    ['{"cells": [{"cell_type": "Code", "source": ""}], "nbformat": 4}', '/cells/0/cell_type'],
    ['{"cells": [], "nbformat": "4"}', '/nbformat'],
  ])('%s is refused with the cause', async (text, cause) => {
    await expect(apps.open(text, 'a.ipynb')).rejects.toThrow(cause);
  });

  test("Python's NaN and Infinity are read and saved", async () => {
    const notebook = await apps.open(
      '{"cells": [], "metadata": {"a": [NaN, -Infinity, "NaN", 1.0]}, "nbformat": 4}',
      'a.ipynb',
    );
    expect((await notebook.save()).toString().replace(/\s/g, '')).toContain('[NaN,-Infinity,"NaN",1.0]');
  });
});

test('draw.io: a member moves to a place on the page, and a container lists what goes with it', async () => {
  const diagram = await open('orders.drawio');
  const id = async (name) => (await diagram.choices('move_shape', 'shape')).find(({ label }) => label === name).value;
  await diagram.use('move_shape', { shape: await id('Pack items'), x: 240, y: 280 });
  expect(await outline(diagram)).toContainEqual(expect.stringMatching(/^Pack items #ffffff at 40,80 /));
  await diagram.use('disconnect', { from: await id('Check stock'), to: await id('Receive order') });
  expect(await diagram.use('delete_shape', { shape: await id('Back office') })).toContain(
    'inside it: “Pack items”, “Ship to customer”.',
  );
  expect(await outline(diagram)).toHaveLength(3);
});

test('Writer: words are replaced across styles, and headings and paragraphs change', async () => {
  const document = await open('news.odt');
  expect(await document.use('replace_text', { old: '14 March', new: '2  <May>' })).toContain('in 1 place');
  await document.use('set_heading', { heading: 1, text: 'News' });
  await document.use('delete_paragraph', { paragraphs: [5] });
  await document.use('add_heading', { text: 'Travel', where: 'before', target: 5 });
  await document.use('add_paragraph', { text: 'Bye' });
  expect(await outline(document)).toEqual([
    ...['# News', '# Welcome', 'Our next meeting is on 2  <May> in the library.', '# Plant Sale', '# Travel'],
    ...['Parking is limited, so please walk if you can.', '# Contact', 'Write to Mrs Okafor at the library.', 'Bye'],
  ]);
  await expect(document.use('replace_text', { old: 'zebra', new: 'x' })).rejects.toThrow('does not hold');
});

test('Impress: slides are retitled, written, added, moved and removed', async () => {
  const slides = await open('plan.odp');
  await slides.use('set_title', { slide: 2, title: 'Bread' });
  await slides.use('add_bullet', { slide: 2, text: 'Buns' });
  await slides.use('set_text', { slide: 3, text: 'None' });
  await slides.use('add_slide', { title: 'Team', target: 1 });
  await slides.use('add_bullet', { slide: 2, text: 'Ann' });
  await slides.use('move_slide', { slides: [2], where: 'end' });
  await slides.use('delete_slide', { slides: [4] });
  expect(await outline(slides)).toEqual([
    'Bakery Plan: Spring 2024',
    'Bread: Sourdough/Rye loaves/Buns',
    'Budget: None',
    'Team: Ann',
  ]);
  await expect(slides.use('move_slide', { slides: [1], where: 'up' })).rejects.toThrow('no place 0');
});

test.each([
  ['fair.svg', 'delete', { elements: ['circle 1', 'circle 2', 'circle 1'] }, [0, 3, 4, 5, 6, 7]],
  ['rain.ipynb', 'delete_cell', { cells: [1, 3, 2] }, [0, 4]],
  ['rain.ipynb', 'swap_cells', { cell: 3, other: 0 }, [3, 1, 2, 0, 4]],
  ['news.odt', 'delete_paragraph', { paragraphs: [3, 5] }, [0, 1, 3, 5, 6, 7]],
  ['plan.odp', 'delete_slide', { slides: [2, 3] }, [0, 3]],
  ['plan.odp', 'swap_slides', { slide: 2, other: 3 }, [0, 2, 1, 3]],
  ['plan.odp', 'move_slide', { slides: [1, 3], where: 'end' }, [1, 3, 0, 2]],
  ['plan.odp', 'move_slide', { slides: [3, 4], where: 'top' }, [2, 3, 0, 1]],
  ['plan.odp', 'move_slide', { slides: [1, 4], where: 'after', target: 2 }, [1, 0, 3, 2]],
  ['rain.ipynb', 'move_cell', { cells: [3, 4], where: 'top' }, [3, 4, 0, 1, 2]],
  ['rain.ipynb', 'move_cell', { cells: [3], target: 4, where: 'top' }, [3, 4, 0, 1, 2]],
  ['rain.ipynb', 'move_cell', { cells: [3], target: 1, where: 'up' }, [0, 3, 1, 2, 4]],
  ['plan.odp', 'duplicate_slide', { slide: 2 }, [0, 1, 1, 2, 3]],
  ['rain.ipynb', 'duplicate_cell', { cell: 0 }, [0, 0, 1, 2, 3, 4]],
  ['cottage.odt', 'delete_section', { sections: [6, 12] }, [0, 1, 2, 3, 4, 9, 10]],
  ['cottage.odt', 'delete_section', { sections: [1, 3] }, []],
])('%s: %s goes by the places as they were', async (name, tool, args, left) => {
  const document = await open(name);
  const before = await outline(document);
  await document.use(tool, args);
  expect(await outline(document)).toEqual(left.map((at) => before[at]));
});

test('Impress: bullet points are removed, and a new slide takes text', async () => {
  const slides = await open('plan.odp');
  const all = await slides.choices('delete_bullet', 'bullets');
  const bullets = all.flatMap(({ label, value }) => (/Sourdough|Rye|Ovens/.test(label) ? value : []));
  await slides.use('delete_bullet', { bullets });
  await slides.use('add_slide', { title: 'Risks', text: 'Flour', where: 'top' });
  expect((await outline(slides)).slice(0, 4)).toEqual([
    ...['Risks: Flour', 'Bakery Plan: Spring 2024', 'Products: ', 'Budget: Rent is due in Spring'],
  ]);
});

test.each([
  ['news.odt', { old: 'please' }, 'Parking is limited, so walk if you can.'],
  ['news.odt', { old: 'so please walk if you can' }, 'Parking is limited.'],
  ['plan.odp', { old: 'Rye' }, 'Products: Sourdough/loaves'],
  ['fair.svg', { old: 'Fair' }, 'text Harvest black at 30,50'],
  [
    'homes.ipynb',
    { file: 'homes.ipynb', old: 'homes, epochs' },
    'code: epochs = 5/model = fit(verbose=True) => loss 0.31',
  ],
])('%s: taking out %j leaves no gap', async (name, args, line) => {
  const document = await open(name);
  const { old: words, ...where } = args;
  expect(await document.use('remove_words', { ...where, words })).toMatch(/^Remove “.*” in 1 place/);
  expect(await outline(document)).toContain(line);
});

test.each([
  [['40 seats'], '40', '50 seats', ['50 seats']],
  [['only £40'], '40', 'only £50', ['only £50']],
  [['40 seats', '40 tables'], '40', '50 seats', ['50 seats seats', '50 seats tables']],
  [['40 seatbelts'], '40', '50 seat', ['50 seat seatbelts']],
  [['tea, buns'], 'tea', 'milk,', ['milk,, buns']],
])('in %j, %s becomes %s with no word of its surroundings repeated', async (texts, old, said, result) => {
  const drawing = await svg(texts.map((words) => `<text>${words}</text>`).join(''));
  await drawing.use('replace_text', { old, new: said });
  expect(await outline(drawing)).toEqual(result.map((words) => `text ${words} black at 0,0`));
});

test('one line of a text is deleted alone', async () => {
  const drawing = await open('fair.svg');
  await drawing.use('delete', { elements: ['text 3 line 2'] });
  expect(await outline(drawing)).toContain('text Sunday 9 June black at 30,80');
});

test('a replacement on every slide needs the words on only one', async () => {
  const slides = await open('plan.odp');
  const all = (await slides.choices('replace_text', 'slides')).map(({ value }) => value);
  expect(await slides.use('replace_text', { old: 'Rye', new: 'Spelt', slides: all })).toMatch(/in 1 place\.$/);
});

test('a notebook’s headings and settings change in place', async () => {
  const cells = [
    { cell_type: 'markdown', metadata: {}, source: '# Rain\n```\n# no heading\n```\n## Wet days\nMost.' },
    { cell_type: 'code', metadata: {}, outputs: [], source: "town = 'Ayr'  # home\nwet = True\nn = len(town)" },
  ];
  const book = await apps.open(JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: {}, cells }), 'a.ipynb');
  const [headings, settings] = [
    await book.choices('set_heading', 'heading'),
    await book.choices('set_variable', 'variable'),
  ];
  expect([...headings, ...settings].map(({ label }) => label)).toEqual(['Rain', 'Wet days', 'town', 'wet']);
  await book.use('set_heading', { heading: headings[1].value, text: 'Dry days' });
  await book.use('set_variable', { variable: settings[0].value, value: "Bo'ness" });
  await book.use('set_variable', { variable: settings[1].value, value: 'wet = false' });
  expect(JSON.parse(await book.save()).cells.map(({ source }) => [source].flat().join(''))).toEqual([
    '# Rain\n```\n# no heading\n```\n## Dry days\nMost.',
    "town = 'Bo\\'ness'  # home\nwet = False\nn = len(town)",
  ]);
});

test('in a text file too, a name is replaced as a whole word', async () => {
  const workspace = await open('rain.ipynb');
  await workspace.use('create_file', { path: 'a.py', content: 'x = max(x, 1)' });
  await workspace.use('replace_text', { file: 'a.py', old: 'x', new: 'n' });
  expect(JSON.stringify(await workspace.values())).toContain('n = max(n, 1)');
});

test('Writer: a heading stands for its section', async () => {
  const document = await open('cottage.odt');
  await document.use('add_heading', { text: 'Bins', where: 'after', target: 6 });
  await document.use('add_paragraph', { text: 'Last', where: 'end', target: 3 });
  await document.use('add_paragraph', { text: 'First', where: 'after', target: 3 });
  expect((await outline(document)).slice(2, 12).map((line) => line.slice(0, 6))).toEqual([
    ...['# Arri', 'First', 'The ke', 'Check-', 'Last', '# Pets', 'Dogs a', 'Towels', 'Keep g', '# Bins'],
  ]);
  expect(await document.use('delete_section', { sections: [8] })).toContain('“Pets” and the 3 paragraphs under it');
});

test('Impress: one bullet point is rewritten', async () => {
  const slides = await open('plan.odp');
  await slides.use('set_bullet', { bullet: 'slide 2 line 2', text: 'Bagels' });
  expect(await outline(slides)).toContain('Products: Sourdough/Bagels');
});

test.each([
  ['move', { y: 70 }, 'at 10,70 size 40x20'],
  ['resize', { change: 'wider', by: '30' }, 'at 10,10 size 70x20'],
  ['resize', { change: 'shorter', height: 50 }, 'cannot be that much shorter'],
  ['resize', { change: 'wider', width: 5 }, 'at 10,10 size 45x20'],
  ['resize', { change: 'wider', width: 90 }, 'at 10,10 size 90x20'],
  ['resize', { change: 'smaller', by: '50%' }, 'at 10,10 size 20x10'],
  ['scale', { change: 'bigger' }, 'at 5,7.5 size 50x25'],
  ['scale', { change: 'smaller', factor: 2 }, 'at 20,15 size 20x10'],
  ['scale', { change: 'bigger', factor: 0.5 }, 'at 20,15 size 20x10'],
  ['scale', {}, 'Say the new size'],
  ['duplicate', {}, 'rect red at 10,10 size 40x20,rect red at 20,20 size 40x20'],
])('SVG: %s %j', async (tool, args, result) => {
  const drawing = await svg('<style>#a{fill:red}</style><rect id="a" x="10" y="10" width="40" height="20"/>');
  const done = drawing.use(tool, { element: 'a', ...args }).then(
    () => outline(drawing),
    (error) => [error.message],
  );
  expect((await done).join()).toContain(result);
});

test.each([
  [
    'cycling.odp',
    'replace_text',
    { old: '12', new: '20', slides: [4] },
    ['Costs: Lockers for 20 people/Showers by June'],
  ],
  [
    'homes.ipynb',
    'replace_text',
    { file: 'homes.ipynb', old: '5', new: '9', cell: 4 },
    [expect.stringContaining('epochs = 9')],
  ],
  ['homes.ipynb', 'append_to_cell', { cell: 1, line: 'import os' }, [expect.stringContaining('as pd/import os =>')]],
  ['news.odt', 'delete_sentence', { sentence: 'block 5 sentence 2' }, ['Seedlings cost two pounds each.']],
  ['signup.drawio', 'scale_shape', { shape: START, factor: 2 }, ['Start #d5e8d4 at 40,40 size 160x160']],
  ['signup.drawio', 'duplicate_shape', { shape: START }, ['Start #d5e8d4 at 60,60 size 80x80']],
  ['signup.drawio', 'add_shape', { label: 'Help', beside: START }, ['Help #ffffff at 200,150 size 120x70']],
  ['banner.svg', 'set_fill', { element: 'Button', color: 'red' }, ['rect red at 40,160 size 140x44']],
  ['garden.svg', 'set_radius', { element: 'path388', radius: 5 }, ['ellipse blue at 170,110 size 10x10']],
])('%s: %s %j changes only its own part', async (name, tool, args, changed) => {
  const document = await open(name);
  const before = await outline(document);
  await document.use(tool, args);
  expect((await outline(document)).filter((line) => !before.includes(line))).toEqual(changed);
});

test('SVG: paths are called by their shapes', async () => {
  const drawing = await svg(
    ['m 9,9 h 8 l -4,-6 z', 'M0 0H9V5H0V0Z', 'M1 1L5 5', 'M5 0L6 4L10 5L6 6L5 10L4 6L0 5L4 4Z', 'M0 0C1 1 2 2 3 0Z']
      .map((outline) => `<path d="${outline}"/>`)
      .join(''),
  );
  const nouns = (await drawing.choices('delete', 'elements')).map(({ label }) => label.split(' ')[1]);
  expect(nouns).toEqual(['triangle', 'rectangle', 'line', 'star', 'path']);
});
