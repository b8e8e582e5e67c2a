import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { sample, useAppsPage } from './support.ts';

const apps = useAppsPage();
const open = (name) => apps.open(sample(name), name);
const csv = (text) => apps.open(text, 'table.csv');
const saved = async (sheet) => (await sheet.save()).toString();

async function cellsOf(sheet) {
  const { interactive_elements } = await (await apps.open(await sheet.save(), sheet.name)).call('observe');
  return Object.fromEntries(
    interactive_elements.map(({ id, value, data_type, metadata }) => [id, { value, type: data_type, ...metadata }]),
  );
}
const formulaOf = (cell) => cell.formula.replace(/^of:=|[[\]$]|(?<=[[:])\./g, '').replace('.', '!');
const partsOf = async (sheet) =>
  Object.values(unzipSync(await sheet.save()))
    .map((part) => strFromU8(part))
    .join();

describe.each(['stock.xlsx', 'stock.ods'])('%s', (name) => {
  test('offers the records under a title as things, without the totals', async () => {
    const rows = await (await open(name)).choices('set_value', 'rows');
    expect(rows.map(({ label }) => label)).toEqual(['Lamps', 'Desks', 'Office chairs', 'Bulbs', 'Rugs']);
    expect(rows[1]).toMatchObject({
      value: 5,
      fields: { Price: 1250, Ordered: '2023-11-02', 'Discount (%)': 10, Value: 5000 },
    });
  });

  test('typed cells stay typed, and a number is found however it shows', async () => {
    const sheet = await open(name);
    for (const [cell, value] of Object.entries({
      D4: '52,000',
      C4: '$45000',
      F4: '10%',
      E4: '2022-04-01',
      E5: '3 May 2021',
    })) {
      await sheet.use('set_cell', { cell, value });
    }
    await sheet.use('replace', { old: '1250', new: '1300' });
    expect(await cellsOf(sheet)).toMatchObject({
      'Stock!D4': { value: '52000', type: 'float' },
      'Stock!C4': { value: '45000', text: '$45,000' },
      'Stock!F4': { value: '0.1', type: 'percentage' },
      'Stock!E4': { value: '2022-04-01', type: 'date' },
      'Stock!E5': { value: '2021-05-03', type: 'date' },
      'Stock!C5': { value: '1300' },
    });
    expect(await sheet.use('set_cell', { cell: 'D5', value: 'none' })).toContain('stored as text, not as a number');
    await expect(sheet.use('set_cell', { cell: 'E4', value: '3/4/2022' })).rejects.toThrow('not a clear date');
    await expect(sheet.use('set_cell', { cell: 'C5', value: '1,300' })).rejects.toThrow('change nothing');
  });

  test('formulas, charts and other sheets follow rows that are added, deleted and sorted', async () => {
    const sheet = await open(name);
    await sheet.use('append_row', { values: ['Mirrors', 'Decor', '60', 'quantity: 9'] });
    await sheet.use('append_row', { values: ['Vases', 'Decor', '10', '1'] });
    await sheet.use('delete_rows', { rows: [4] });
    await sheet.use('sort', { column: 'C' });
    await sheet.use('delete_column', { column: 'F' });
    const cells = await cellsOf(sheet);
    expect([4, 5, 6, 7, 8, 9, 10].map((row) => cells[`Stock!A${row}`].value).join()).toBe(
      'Bulbs,Vases,Mirrors,Rugs,Office chairs,Desks,Total',
    );
    expect(
      ['Stock!F6', 'Stock!F10', 'Summary!B1', 'Summary!B2'].map((id) => `${formulaOf(cells[id])} ${cells[id].value}`),
    ).toEqual([...['C6*D6 540', 'SUM(F4:F9) 10715', 'Stock!F10 10715', 'Stock!C7 95']]);
    expect(await partsOf(sheet)).toMatch(/\$?D\$?4:(Stock\.)?\$?D\$?9<?.*(chart|Chart)/s);
    await expect(sheet.use('delete_rows', { rows: [7] })).rejects.toThrow('the formula in Summary!B2 refers to it');
  });

  test('reads use current results, and one that is unknown is marked', async () => {
    const sheet = await open(name);
    expect(await sheet.use('set_value', { rows: [5], column: 'C', value: '1000' })).toBe(
      'Set Price of “Desks” (row 5) to “1000”, in place of “$1,250”.',
    );
    expect(await sheet.use('total', { column: 'G' })).toBe('The total Value is 9,585 (5 rows).');
    expect(await sheet.use('average', { column: 'D', rows: [4, 7] })).toBe('The average Quantity is 156 (2 rows).');
    expect(await sheet.use('count_rows', {})).toBe('5 rows.');
    expect((await cellsOf(sheet))['Summary!B3']).toMatchObject({ value: '', stale: true });
    expect(await sheet.use('set_cell', { cell: 'G4', value: '=1+1' })).toMatch(/not a formula.*overwrites the formula/);
    expect((await cellsOf(sheet))['Stock!G4']).toEqual({ value: '=1+1', text: '=1+1', type: 'string', sheet: 'Stock' });
  });
});

describe('XLSX', () => {
  function withSheet(content) {
    const sheet = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">${content}</worksheet>`;
    return apps.open(
      zipSync({ ...unzipSync(sample('stock.xlsx')), 'xl/worksheets/sheet1.xml': strToU8(sheet) }),
      'a.xlsx',
    );
  }

  test('a save leaves the parts that were not edited as they were', async () => {
    const sheet = await open('stock.xlsx');
    await sheet.use('set_cell', { cell: 'B4', value: 'Lights' });
    const [before, after] = [sample('stock.xlsx'), await sheet.save()].map((bytes) => unzipSync(bytes));
    const changed = Object.keys(before).filter((path) => strFromU8(before[path]) !== strFromU8(after[path]));
    expect(changed.filter((path) => !path.includes('worksheets/sheet'))).toEqual(['xl/workbook.xml']);
  });

  test('numbers that are stored as text count', async () => {
    const row = (...texts) =>
      `<row>${texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('')}</row>`;
    const sheet = await withSheet(
      `<sheetData>${row('Item', 'Cost')}${row('a', '$1,200')}${row('b', '$30')}</sheetData>`,
    );
    expect(await sheet.use('total', { column: 'B' })).toBe('The total Cost is $1,230 (2 rows).');
  });

  test('shared formulas outlive the row that held them, and protection is said', async () => {
    const row = (n, formula) => `<row><c><v>${n}</v></c><c>${formula}<v>${n * 2}</v></c></row>`;
    const rows = row(1, '<f t="shared" si="0" ref="B1:B2">A1*2</f>') + row(2, '<f t="shared" si="0"/>');
    const sheet = await withSheet(`<sheetData>${rows}</sheetData><sheetProtection sheet="1"/>`);
    expect(await sheet.use('set_cell', { cell: 'A2', value: '5' })).toContain('Stock is protected');
    await sheet.edit({ action: 'delete_rows', rows: [1] });
    expect((await cellsOf(sheet))['Stock!B1']).toMatchObject({ formula: 'A1*2', value: '10' });
  });
});

describe('CSV', () => {
  const CLEAN = 'Item,Price\nCafé,1.5\nTea,20\n';
  test.each([
    ['a mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, 'utf8'],
    ['semicolons and decimal commas', 'Item;Price\nCafé;1,5\nTea;20', 'utf8'],
    ['tabs in UTF-16', `\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le'],
    ['quotes everywhere', '"Item","Price"\r"Café","1.5"\r"Tea","20"\r', 'utf8'],
    ['a title and empty rows', 'Prices\n\nItem,Price\nCafé,1.5\n\nTea,20\n\nTotal,21.5\n', 'utf8'],
    ['a hint', 'sep=|\nItem|Price\nCafé|1.5\nTea|20\n', 'utf8'],
  ] as const)('with %s it reads like the clean file, and only the edit changes', async (name, text, encoding) => {
    const sheet = await csv(Buffer.from(text, encoding));
    const rows = await sheet.choices('set_value', 'rows');
    expect(rows.map(({ fields }) => fields)).toEqual([
      { Item: 'Café', Price: 1.5 },
      { Item: 'Tea', Price: 20 },
    ]);
    await sheet.use('set_value', { rows: [rows[1].value], column: 'B', value: '2.25' });
    expect(await sheet.save()).toEqual(
      Buffer.from(text.replace('20', name.includes('decimal') ? '2,25' : '2.25'), encoding),
    );
  });

  test("values are written as their column's are, and text is never a formula", async () => {
    const sheet = await csv('Name,Pay,Since,Zip\nAnn,"$1,200.00",25/03/2020,01234\n');
    await sheet.use('append_row', { values: ['=cmd|x', '45000', '2022-04-01', '00501'] });
    await sheet.use('add_column', { name: '@a, "b"' });
    expect(await saved(sheet)).toBe(
      `Name,Pay,Since,Zip,"'@a, ""b"""\nAnn,"$1,200.00",25/03/2020,01234,\n'=cmd|x,"$45,000.00",01/04/2022,00501,\n`,
    );
  });

  test.each([
    ['a running balance', 'N,Sum\n2,=A2\n1,=B2+A3\n', 'depends on their order'],
    ['a computed address', 'N,X\n2,=INDIRECT("A2")\n1,3\n', 'cannot be followed'],
  ])('%s is not sorted', async (_, text, cause) => {
    await expect((await csv(text)).use('sort', { column: 'A' })).rejects.toThrow(cause);
  });

  test.each([
    ['N;V\na;48,000\n', 48000],
    ['N;V\na;1.250\n', 1250],
    ['N,V\na,31 Jan 2024\n', '2024-01-31'],
  ])('%j holds %j', async (text, V) => {
    expect((await (await csv(text)).choices('set_value', 'rows'))[0].fields).toEqual({ N: 'a', V });
  });

  test('a number in a short row passes over a column of text', async () => {
    const sheet = await csv('Item,Kind,Price\nTea,Drink,2\n');
    await sheet.use('append_row', { values: ['Bun', '3'] });
    expect(await saved(sheet)).toContain('\nBun,,3\n');
  });

  test('a total over an unknown result is refused', async () => {
    await expect((await csv('N,X\n2,=SIN(A2)\n')).use('total', { column: 'B' })).rejects.toThrow(
      'B2 has no current result',
    );
  });

  test.each([
    ['an open quote', 'a,b\n"c,d\n', 'quoted field'],
    ['another code page', Buffer.from('c8ecff2c310a', 'hex'), 'UTF-8'],
  ])('%s is refused', async (_, text, cause) => {
    await expect(csv(text)).rejects.toThrow(cause);
  });
});

describe('a table as people lay it out', () => {
  const labelsOf = async (sheet) => (await sheet.choices('set_value', 'rows')).map(({ label }) => label);

  test.each([
    ['units', 'Part,Mass,Cost\n,kg,$\nNut,2,3\nBolt,1,4\n', ['Nut', 'Bolt']],
    ['units in brackets', 'Part,Mass\n(name),(kg)\nNut,2\nBolt,1\n', ['Nut', 'Bolt']],
    ['ruled lines', 'Part,Mass\n----,----\nNut,2\nBolt,1\n```\n', ['Nut', 'Bolt']],
    ['a first record with no numbers', 'Part,Mass\nPin,n/a\nNut,2\n', ['Pin', 'Nut']],
    ['a digit in one name', 'Part,Bin\nNut,Top\nM8 wing bolt,Low\nPin,Mid\n', ['Nut', 'M8 wing bolt', 'Pin']],
  ])('with %s', async (_, text, labels) => expect(await labelsOf(await csv(text))).toEqual(labels));

  test('units stay under the header when the rows are sorted', async () => {
    const sheet = await csv('Mass,Cost\nkg,$\n2,3\n1,4\n');
    await sheet.use('sort', { column: 'A' });
    expect(await saved(sheet)).toBe('Mass,Cost\nkg,$\n1,4\n2,3\n');
  });

  test.each([
    [['Cover', 'Hidden', 'Parts'], 'Parts'],
    [['Cover', 'Hidden'], 'Cover'],
    [['Parts', 'Cover'], 'Parts'],
  ])('the sheets %j open on %s', async (names, shown) => {
    const namespaces = ['office', 'table', 'text', 'style']
      .map((name) => `xmlns:${name}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
      .join(' ');
    const rowOf = (cells) =>
      `<table:table-row>${cells.map((text) => `<table:table-cell><text:p>${text}</text:p></table:table-cell>`).join('')}</table:table-row>`;
    const sheetOf = (name) => {
      const rows =
        name === 'Cover'
          ? [['Parts list'], ['For the workshop']]
          : [
              ['Part', 'Bin'],
              ['Nut', 'Top'],
            ];
      return `<table:table table:name="${name}" table:style-name="${name}">${rows.map(rowOf).join('')}</table:table>`;
    };
    const hiding = '<style:style style:name="Hidden"><style:table-properties table:display="false"/></style:style>';
    const sheet = await apps.open(
      `<office:document ${namespaces}><office:automatic-styles>${hiding}</office:automatic-styles><office:body><office:spreadsheet>${names.map(sheetOf).join('')}</office:spreadsheet></office:body></office:document>`,
    );
    expect((await sheet.call('observe')).app_state.current_view).toBe(shown);
  });

  test('a point that may mark thousands is read with a warning, unless another number tells', async () => {
    const unclear = await csv('N,V\na,48.000\nb,950\n');
    const warning = '“48.000” is taken as 48,';
    expect(await unclear.use('total', { column: 'B' })).toContain(warning);
    expect(await unclear.use('increase_value', { rows: [2], column: 'B', by: '1' })).toContain(warning);
    const clear = await csv('N,V\na,48.000\nb,0.5\n');
    expect(await clear.use('total', { column: 'B' })).toMatch(/is 48\.50* \(2 rows\)\.$/);
  });

  test('dates have no total', async () => {
    await expect((await open('people.csv')).use('total', { column: 'D' })).rejects.toThrow('holds dates');
  });

  test.each([
    [['Bun, 3', 'Jam, 4.5'], 'Bun,3,=B3*2\nJam,4.5,=B4*2\n'],
    [['Bun=3'], 'Bun,3,=B3*2\n'],
    [['Buns, iced', '3'], '"Buns, iced",3,=B3*2\n'],
    [['Price=3', 'Item=Bun'], 'Bun,3,=B3*2\n'],
  ])('the values %j are added as %j', async (values, rows) => {
    const top = 'Item,Price,Pair\nTea,2,=B2*2\n';
    const sheet = await csv(top);
    await sheet.use('append_row', { values });
    expect(await saved(sheet)).toBe(top + rows);
  });

  test('a value is cleared by name', async () => {
    const sheet = await csv('Item,Price\nTea,2\n');
    await sheet.use('clear_value', { rows: [2], column: 'B' });
    expect(await saved(sheet)).toBe('Item,Price\nTea,\n');
  });
});

test('undo goes back 50 edits, through changes of sheet', async () => {
  const sheet = await open('stock.ods');
  const seen = await sheet.handle.evaluate(async (adapter) => {
    for (let value = 1; value <= 53; value++) {
      await adapter.execute({
        action_type: 'modify_file',
        target: adapter.filename,
        params: { operations: [{ cell: 'A1', value }] },
      });
      await adapter.execute({ action_type: 'navigate', target: 'Summary' });
    }
    const values = [];
    while (await adapter.undo()) values.push(Number((await adapter.observe()).interactive_elements[0].value));
    return values;
  });
  expect(seen).toEqual(Array.from({ length: 50 }, (_, i) => 52 - i));
});
