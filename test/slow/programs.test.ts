// Our edits, opened in the real programs. Needs soffice and inkscape on PATH, and a python3 that has nbformat and openpyxl.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { outlineOf } from '../../bench/documents/outline.ts';
import { fixture, sample, useAppsPage } from '../apps/support.ts';

const apps = useAppsPage();
const folder = mkdtempSync(join(tmpdir(), 'sayso-programs-'));
afterAll(() => rmSync(folder, { recursive: true }));

const MARKUP = '<b>é & 😀</b>';
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
const open = (name) => apps.open(fixture(name), name);
const save = async (document, name) => writeFileSync(join(folder, name), await document.save());
const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
const convert = (kind, ...names) =>
  run('soffice', profile, '--headless', '--convert-to', kind, '--outdir', 'again', ...names);
const read = (name) => readFileSync(join(folder, name));

test('LibreOffice opens an edited spreadsheet, recalculates it, and keeps text as text', async () => {
  const sheet = await open('budget.ods');
  await sheet.edit(
    { cell: 'B2', value: 10, value_type: 'float' },
    { cell: 'A7', value: '=1+1' },
    { cell: 'H14', value: ` ${MARKUP}  x\nmore` },
    { action: 'add_sheet', sheet: 'Q & A' },
    { sheet: 'Q & A', cell: 'B2', value: 'new' },
  );
  await save(sheet, 'edited.ods');
  const blank = await open('budget.ods');
  await blank.call('setup', 'blank');
  await blank.edit({ cell: 'C3', value: 1.5, value_type: 'float' });
  await save(blank, 'blank.ods');

  convert('ods', 'edited.ods', 'blank.ods');
  expect(await (await apps.open(read('again/edited.ods'))).values()).toEqual({
    ...(await sheet.values()),
    'Sheet1!B4': '12.5',
  });
  expect(await (await apps.open(read('again/blank.ods'))).values()).toEqual({ 'Sheet1!C3': '1.5' });
});

test('workbooks from openpyxl and LibreOffice are edited, reopen in both, and recalculate', async () => {
  writeFileSync(join(folder, 'stock.ods'), sample('stock.ods'));
  convert('xlsx', 'stock.ods');
  const sources = { 'a.xlsx': sample('stock.xlsx'), 'b.xlsx': read('again/stock.xlsx'), 'c.ods': sample('stock.ods') };
  for (const [name, bytes] of Object.entries(sources)) {
    const sheet = await apps.open(bytes, name);
    await sheet.use('append_row', { values: ['=Mirrors', 'Decor', '$60', '9', '2022-04-01'] });
    await sheet.use('set_value', { rows: [5], column: 'C', value: '1,000' });
    await sheet.use('delete_rows', { rows: [4] });
    await sheet.use('sort', { column: 'C' });
    await sheet.use('delete_column', { column: 'F' });
    await sheet.use('add_sheet', { name: 'Q & A' });
    await sheet.use('set_cell', { cell: 'A1', value: '2024-02-29' });
    await save(sheet, name);
  }
  convert('xlsx', ...Object.keys(sources));
  const script = `
import json, sys, openpyxl
book = openpyxl.load_workbook(sys.argv[1], data_only=True)
stock = book['Stock']
print(json.dumps({
  'added': [cell.value for cell in stock[5]][:6], 'total': stock['F9'].value, 'note': stock['A6'].comment.text,
  'summary': [cell.value for cell in book['Summary']['B']], 'new': book['Q & A']['A1'].value, 'bold': stock['F3'].font.b,
  'merged': str(stock.merged_cells), 'chart': stock._charts[0].series[0].val.numRef.f,
}, default=str))`;
  for (const name of ['a.xlsx', 'b.xlsx', 'again/a.xlsx', 'again/b.xlsx', 'again/c.xlsx']) {
    expect(JSON.parse(run('python3', '-c', script, name)), name).toEqual({
      added: ['=Mirrors', 'Decor', 60, 9, '2022-04-01 00:00:00', 540],
      total: 9705,
      note: 'Wool only',
      // The lookup is left for a spreadsheet program to calculate.
      summary: [9705, 95, name.startsWith('again') ? 1000 : null],
      new: '2024-02-29 00:00:00',
      bold: true,
      merged: 'A1:F1',
      chart: expect.stringMatching(/Stock'?!\$D\$4:\$D\$8$/),
    });
  }
}, 240_000);

test.each([
  [
    'news.odt',
    {
      replace_text: { old: '14 March', new: MARKUP },
      add_heading: { text: 'Travel' },
      delete_paragraph: { paragraphs: [5] },
    },
  ],
  [
    'plan.odp',
    {
      add_slide: { title: MARKUP, target: 1 },
      add_bullet: { slide: 2, text: 'Ann' },
      move_slide: { slides: [3], where: 'end' },
      delete_bullet: { bullets: ['slide 2 line 1', 'slide 3 line 2'] },
    },
  ],
])('LibreOffice reads an edited %s as it was written', async (name, edits) => {
  const document = await apps.open(sample(name), name);
  for (const [tool, args] of Object.entries(edits)) await document.use(tool, args);
  await save(document, name);
  convert(name.slice(-3), name);
  const again = await apps.open(read(`again/${name}`));
  expect(outlineOf(await again.call('observe'))).toEqual(outlineOf(await document.call('observe')));
});

test('Inkscape opens an edited drawing, and measures what was changed', async () => {
  const drawing = await open('poster.svg');
  await drawing.use('set_text', { element: 'text1', text: MARKUP });
  await drawing.use('add_layer', { name: 'Notes' });
  await drawing.use('add_rectangle', { x: 25.4, y: 0, width: 50.8, height: 25.4, color: 'blue' });
  await save(drawing, 'edited.svg');
  expect(run('inkscape', '--query-all', 'edited.svg')).toMatch(/^rect1,96,0,192,96$/m);
  run('inkscape', 'edited.svg', '--export-filename=again.svg');
  expect(await (await apps.open(read('again.svg'))).values()).toEqual(await drawing.values());
});

test('nbformat finds an edited notebook valid, and would write the same bytes', async () => {
  const notebook = await open('sales.ipynb');
  await notebook.use('insert_cell', { source: `# ${MARKUP}\nMore`, type: 'markdown', position: 1 });
  await notebook.use('insert_cell', { source: 'print(1)' });
  await notebook.use('set_cell_output', { cell: 4, output: '1' });
  await save(notebook, 'edited.ipynb');
  const script = "import nbformat as n; b = n.read('edited.ipynb', 4); n.validate(b); n.write(b, 'again.ipynb')";
  run('python3', '-W', 'error::FutureWarning', '-c', script);
  expect(read('again.ipynb').toString()).toBe(read('edited.ipynb').toString());
});
