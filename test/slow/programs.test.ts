// Our edits, opened in the real programs. Needs soffice and inkscape on PATH, and a python3 that has nbformat.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { fixture, useAppsPage } from '../apps/support.ts';

const apps = useAppsPage();
const folder = mkdtempSync(join(tmpdir(), 'sayso-programs-'));
afterAll(() => rmSync(folder, { recursive: true }));

const MARKUP = '<b>é & 😀</b>';
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
const open = (name) => apps.open(fixture(name), name);
const save = async (document, name) => writeFileSync(join(folder, name), await document.save());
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

  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile'))}`;
  run('soffice', profile, '--headless', '--convert-to', 'ods', '--outdir', 'again', 'edited.ods', 'blank.ods');
  expect(await (await apps.open(read('again/edited.ods'))).values()).toEqual({
    ...(await sheet.values()),
    'Sheet1!B4': '12.5',
  });
  expect(await (await apps.open(read('again/blank.ods'))).values()).toEqual({ 'Sheet1!C3': '1.5' });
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
