import { deflateRawSync, inflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { checkSchema } from '../../core/schema/index.ts';
import { fixture, fixtureJson, useAppsPage } from './support.ts';

const apps = useAppsPage();
const MARKUP = '<script>window.ran = true</script> & "quotes" ]]>';
const SAMPLES = ['poster.svg', 'budget.ods', 'flow.drawio', 'sales.ipynb'];
const open = (name) => apps.open(fixture(name), name);
const reopened = async (document) => (await apps.open(await document.save(), document.name)).values();

function odsWith(rows) {
  const { mimetype, 'content.xml': content } = fixtureJson('tasks/initial/libreoffice.json').default;
  return zipSync({
    mimetype: strToU8(mimetype),
    'content.xml': strToU8(content.replace(/<table:table-row>.*<\/table:table-row>/, rows)),
  });
}

describe('every document', () => {
  test.each(SAMPLES)('%s is saved as it was read, draws a picture, and declares enforceable tools', async (name) => {
    const document = await open(name);
    expect(await reopened(document)).toEqual(await document.values());
    const picture = await document.handle.evaluate(async (adapter) => {
      const { image, ...described } = await adapter.render();
      const bitmap = await createImageBitmap(image);
      const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
      pen.drawImage(bitmap, 0, 0);
      return {
        ...described,
        isBlank: pen.getImageData(0, 0, bitmap.width, bitmap.height).data.every((byte) => byte === 255),
      };
    });
    expect(picture).toMatchObject({ kind: 'state_render', actual_page: false, isBlank: false });
    const { actions } = await document.handle.evaluate((adapter) => lib.actionSchema(adapter.application));
    expect(actions.length).toBeGreaterThan(5);
    for (const { params_schema } of actions) checkSchema(params_schema);
  });

  test.each(['poster.svg', 'flow.drawio', 'sales.ipynb'])(
    '%s reads the same with a BOM, CRLF or UTF-16',
    async (name) => {
      const text = fixture(name).toString();
      const clean = await (await open(name)).values();
      for (const variant of [`\uFEFF${text}`, text.replaceAll('\n', '\r\n'), Buffer.from(`\uFEFF${text}`, 'utf16le')]) {
        expect(await (await apps.open(variant, name)).values()).toEqual(clean);
      }
    },
  );

  test('an edit is all or nothing, can be undone, and leaves a clone alone', async () => {
    const drawing = await open('poster.svg');
    const before = await drawing.values();
    const widen = { xpath: "//*[@id='card']", attribute: 'width', value: 1 };
    await expect(drawing.edit(widen, { action: 'delete', xpath: "//*[@id='absent']" })).rejects.toThrow('No element');
    expect(
      await drawing.call('validate', {
        action_type: 'modify_file',
        target: 'poster.svg',
        params: { operations: [widen] },
      }),
    ).toBe(true);
    expect(
      await drawing.call('validate', {
        action_type: 'modify_file',
        target: 'other.svg',
        params: { operations: [widen] },
      }),
    ).toBe(false);
    expect(await drawing.values()).toEqual(before);

    const clone = await drawing.handle.evaluateHandle((adapter) => adapter.clone());
    expect((await drawing.edit(widen)).environment).toMatchObject({ undo_stack_depth: 1, unsaved_changes: true });
    expect(await clone.evaluate(async (adapter) => (await adapter.observe()).interactive_elements[1].value.width)).toBe(
      '90',
    );
    expect([await drawing.call('undo'), await drawing.call('undo')]).toEqual([true, false]);
    expect(await drawing.values()).toEqual(before);
  });

  const ods = fixture('budget.ods');
  const flipped = Buffer.from(odsWith('<table:table-row/>')).fill(0x55, 200, 210);
  const bomb = Buffer.from(zipSync({ 'content.xml': new Uint8Array(65 << 20) }, { level: 1 }));
  const lying = Buffer.from(bomb);
  lying.writeUInt32LE(1000, lying.lastIndexOf('PK\x01\x02') + 24);
  const crowded =
    '<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="1000"><text:p>x</text:p></table:table-cell></table:table-row>';
  test.each([
    ['an empty file', '', 'is empty'],
    ['a PNG', Buffer.from('89504e470d0a1a0a0000000d4948445201', 'hex'), /is not text .* Open a spreadsheet/],
    ['cut XML', fixture('poster.svg').subarray(0, 900), 'not well formed'],
    ['a cut notebook', fixture('sales.ipynb').subarray(0, 200), 'not valid JSON'],
    ['an old notebook', '{"nbformat": 3, "worksheets": []}', 'notebook format 3'],
    ['a cut archive', ods.subarray(0, ods.length / 2), 'damaged archive'],
    ['an archive with changed bytes', flipped, 'damaged archive'],
    ['an over-large archive', bomb, 'The limit is 67,108,864'],
    ['an archive that understates its size', lying, 'The limit is 1,000'],
    ['a billion repeated cells', odsWith(crowded), 'The limit is 200,000'],
    ['another Office file', zipSync({ '[Content_Types].xml': strToU8('<a/>') }), 'not an XLSX workbook'],
    ['an archive that climbs out', zipSync({ '../a.ipynb': fixture('sales.ipynb') }), 'not a path inside'],
    [
      'a damaged compressed page',
      '<mxfile><diagram>7VZNc5swEP01HDsDyGDnmthJL</diagram></mxfile>',
      'cannot be unpacked',
    ],
  ])('%s is refused with its cause', async (_, content, message) => {
    await expect(apps.open(content)).rejects.toThrow(message);
  });
});

describe('SVG', () => {
  test("reads Inkscape's file, and keeps what it does not understand", async () => {
    const drawing = await open('poster.svg');
    expect(await drawing.values()).toMatchObject({
      layer1: { label: 'Artwork', child_count: 4 },
      card: { x: '5', rx: '3', ry: '3' },
      text1: { text_content: 'Café open' },
    });
    await drawing.use('set_text', { element: 'text1', text: MARKUP });
    expect((await reopened(drawing)).text1.text_content).toBe(MARKUP);
    const saved = (await drawing.save()).toString();
    for (const kept of ['<!-- A poster -->', '<linearGradient', 'sodipodi:role="line"', 'url(#glow)'])
      expect(saved).toContain(kept);
    expect(saved).not.toContain('<script');
  });

  test('"the title" is the largest text, and its colour reaches a span that has its own', async () => {
    const drawing = await open('poster.svg');
    const choices = await drawing.handle.evaluate(({ application }) =>
      application.operations.find(({ name }) => name === 'set_fill').choices.element(''),
    );
    expect(choices.filter(({ aliases }) => aliases.includes('title')).map(({ value }) => value)).toEqual(['text1']);
    expect(await drawing.use('set_fill', { element: 'text1', color: 'red' })).toBe(
      'Make the text “Café open” (text1) red.',
    );
    expect((await drawing.save()).toString()).toMatch(/<tspan[^>]*fill:#ff0000/);
  });

  test('any prefix may stand for a namespace', async () => {
    const drawing = await apps.open(
      '<s:svg xmlns:s="http://www.w3.org/2000/svg" xmlns:i="http://www.inkscape.org/namespaces/inkscape"><s:g id="a" i:groupmode="layer" i:label="One"/></s:svg>',
    );
    await drawing.edit({
      action: 'add_element',
      parent_xpath: "//svg:g[@inkscape:label='One']",
      tag: 'rect',
      attributes: { id: 'b', x: 1 },
    });
    expect(await reopened(drawing)).toEqual({ a: { label: 'One', child_count: 1 }, b: { x: '1' } });
  });

  test('its scripts never run, it fetches nothing, and edits add no script', async () => {
    const link = `${apps.server.origin}/fetched.png`;
    const drawing = await apps.open(
      `<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran = true"><script>top.ran = true</script><image id="a" href="${link}" onerror="top.ran = true"/></svg>`,
    );
    await drawing.call('render');
    await expect(drawing.edit({ xpath: '//svg:image', attribute: 'onclick', value: 'x' })).rejects.toThrow(
      'cannot add scripts',
    );
    await expect(drawing.edit({ xpath: '//svg:image', attribute: 'href', value: ' javascript:x' })).rejects.toThrow(
      'cannot add scripts',
    );
    await expect(drawing.edit({ action: 'add_element', parent_xpath: '/*', tag: 'script' })).rejects.toThrow(
      'cannot add scripts',
    );
    expect(await apps.page.evaluate(() => globalThis.ran)).toBeUndefined();
    expect(apps.server.requests).not.toContain('/fetched.png');
  });
});

describe('ODS', () => {
  test("reads LibreOffice's repeats, spaces, comments and sheets", async () => {
    expect(await (await open('budget.ods')).values()).toEqual({
      ...{ 'Sheet1!A1': 'Item', 'Sheet1!B1': 'Q1', 'Sheet1!C1': 'Q2', 'Sheet1!D1': 'Q3' },
      ...{ 'Sheet1!A2': 'Café', 'Sheet1!B2': '7', 'Sheet1!C2': '7', 'Sheet1!D2': '7' },
      ...{ 'Sheet1!A3': 'Tea', 'Sheet1!B3': '2.5', 'Sheet1!C3': '4', 'Sheet1!A4': 'Total', 'Sheet1!B4': '9.5' },
      ...{ 'Sheet1!A10': 'Merged', 'Sheet1!C10': 'a  b', 'Notes!A1': 'Second sheet' },
    });
  });

  test('keeps the plain spaces that LibreOffice writes in a cell of several lines', async () => {
    const cell = '<table:table-cell><text:p> a  b</text:p><text:p>c</text:p></table:table-cell>';
    const sheet = await apps.open(odsWith(`<table:table-row>${cell}</table:table-row>`));
    expect(await sheet.values()).toEqual({ 'Sheet1!A1': ' a  b\nc' });
  });

  test('an edit keeps styles, comments and the rest of the package, and text is never a formula', async () => {
    const sheet = await open('budget.ods');
    await sheet.edit({ cell: 'C3', value: '5', value_type: 'float' }, { cell: 'B4', value: '=1+1' });
    const saved = await sheet.save();
    expect(saved.subarray(30, 84).toString()).toBe('mimetypeapplication/vnd.oasis.opendocument.spreadsheet');
    const [before, after] = [fixture('budget.ods'), saved].map((bytes) => unzipSync(bytes));
    expect(Object.keys(after).sort()).toEqual(Object.keys(before).sort());
    expect(after['styles.xml']).toEqual(before['styles.xml']);
    expect(strFromU8(after['content.xml'])).toContain('Check this');
    expect(strFromU8(after['content.xml'])).not.toContain('table:formula');
    expect(await reopened(sheet)).toMatchObject({ 'Sheet1!C3': '5', 'Sheet1!B4': '=1+1' });
  });

  test('any writes into repeated rows and columns change those cells alone', async () => {
    const cell = '<table:table-cell table:number-columns-repeated="3"><text:p>x</text:p></table:table-cell>';
    const bytes = odsWith(
      `<table:table-header-rows><table:table-row table:number-rows-repeated="3">${cell}</table:table-row></table:table-header-rows>`,
    );
    const value = fc.string({ unit: fc.constantFrom(' ', '\t', '\n', '<', '&', 'é', '😀', 'a'), maxLength: 6 });
    const write = fc.record({
      cell: fc
        .tuple(fc.constantFrom('A', 'B', 'C', 'D', 'AB'), fc.integer({ min: 1, max: 6 }))
        .map((parts) => parts.join('')),
      value,
    });
    const keepsOthers = fc.asyncProperty(fc.array(write, { minLength: 1, maxLength: 6 }), async (writes) => {
      const sheet = await apps.open(bytes);
      const expected = await sheet.values();
      expect(Object.keys(expected)).toHaveLength(9);
      for (const { cell, value } of writes) expected[`Sheet1!${cell}`] = value || undefined;
      await sheet.edit(...writes);
      expect(await reopened(sheet)).toEqual(expected);
    });
    await fc.assert(keepsOthers, { seed: 8, numRuns: 20 });
  });

  test('tools store numbers as numbers and codes as text', async () => {
    const sheet = await apps.open(odsWith(''));
    await sheet.use('write_table', { headers: ['Code', 'Price'], rows: '007 | 1.5; A-1 | -20' });
    await sheet.use('append_row', { values: ['1,200', '1,200,000'] });
    const { interactive_elements } = await sheet.call('observe');
    expect(
      interactive_elements.slice(2).map(({ label, value, data_type }) => `${label} ${value} ${data_type}`),
    ).toEqual([
      ...['A2 007 string', 'B2 1.5 float', 'A3 A-1 string', 'B3 -20 float', 'A4 1,200 string', 'B4 1200000 float'],
    ]);
  });

  test.each([
    [{ sheet: 'Absent', cell: 'A1', value: 1 }, 'The sheets are: Sheet1, Notes'],
    [{ cell: 'A0', value: 1 }, 'not the address of a cell'],
    [{ cell: 'ZZZ1', value: 1 }, 'outside a sheet'],
    [{ cell: 'A1', value: 'many', value_type: 'float' }, 'not a number'],
    [{ cell: 'B10', value: 'x' }, 'hidden under a merged cell'],
    [{ cell: 'A1', value: 'a\u0000' }, 'U+0000'],
  ])('refuses %j', async (operation, message) => {
    await expect((await open('budget.ods')).edit(operation)).rejects.toThrow(message);
  });
});

describe('draw.io', () => {
  const MODEL = /<mxGraphModel.*?<\/mxGraphModel>/gs;
  const plain = fixture('flow.drawio').toString();
  const compressed = plain.replace(MODEL, (model) => deflateRawSync(encodeURIComponent(model)).toString('base64'));

  test.each([
    ['plain', plain],
    ['compressed', compressed],
  ])('a %s file is edited, and saved in its own form', async (form, text) => {
    const diagram = await apps.open(text);
    expect(await diagram.values()).toMatchObject({
      canvas: { width: 827 },
      'shape:cart': { label: 'Cart & bag', shape_kind: 'ellipse', fill: '#dae8fc', x: 40 },
      'shape:pay': { label: 'Café', shape_kind: 'diamond' },
      'connector:edge': { label: 'check out', source_label: 'Cart & bag', target: 'pay' },
    });
    await diagram.edit({
      action: 'update_shape',
      id: 'pay',
      changes: { label: `${MARKUP}\nmore`, shape_kind: 'circle' },
    });
    expect((await reopened(diagram))['shape:pay']).toMatchObject({
      label: `${MARKUP}\nmore`,
      shape_kind: 'circle',
      x: 280,
    });

    const saved = (await diagram.save()).toString();
    expect(MODEL.test(saved)).toBe(form === 'plain');
    MODEL.lastIndex = 0;
    const xml = saved.replace(/(?<=>)[\w+/=]{50,}(?=<)/g, (page) =>
      decodeURIComponent(inflateRawSync(Buffer.from(page, 'base64')).toString()),
    );
    for (const kept of ['shadow=1', 'https://example.com/pay', 'shape=hexagon', '&amp;lt;script'])
      expect(xml).toContain(kept);
  });

  test('a shape takes its connectors along, unless the same action leads them elsewhere', async () => {
    const diagram = await open('flow.drawio');
    await diagram.edit({ action: 'delete_element', id: 'pay' });
    expect(Object.keys(await diagram.values())).toEqual(['canvas', 'shape:cart']);
    await diagram.call('undo');
    await diagram.edit(
      { action: 'delete_element', id: 'pay' },
      { action: 'add_shape', id: 'end' },
      { action: 'update_connector', id: 'edge', changes: { target: 'end', label: 'done' } },
      { action: 'resize_canvas', width: 500, height: 400 },
    );
    expect(await reopened(diagram)).toMatchObject({
      canvas: { width: 500, height: 400 },
      'shape:end': { width: 120, height: 70, shape_kind: 'rectangle' },
      'connector:edge': { target: 'end', label: 'done' },
    });
  });

  test('other pages can be reached, and a colour cannot smuggle in a style', async () => {
    const diagram = await open('flow.drawio');
    await diagram.use('open_page', { page: 'Returns' });
    expect(Object.keys(await diagram.values())).toEqual(['canvas', 'shape:refund']);
    await expect(
      diagram.edit({ action: 'update_shape', id: 'refund', changes: { fill: 'red;link=x' } }),
    ).rejects.toThrow('/changes/fill');
    await expect(diagram.edit({ action: 'add_shape', id: 'refund' })).rejects.toThrow('already');
  });
});
