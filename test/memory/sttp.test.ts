import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generateDrafts } from '../../bench/memory/generator.ts';
import { PROFILES, readSttp } from '../../worker/memory/sttp/parse.ts';
import { writeSttp } from '../../worker/memory/sttp/write.ts';
import { codes, expectTolerantOnly, expectValid, parse, passes, SAVED } from './sttp.ts';
import { avec, fixture } from './support.ts';

const VALID = ['plain', 'nested', 'unquoted'];
const sample = (name) => fixture(`sttp/${name}.sttp`);
const base = sample('plain');
const withContent = (content) => base.replace(/◈⟨.*⟩/, () => `◈⟨ ${content} ⟩`);
const runs = { seed: 6, numRuns: Number(process.env.FUZZ_RUNS ?? 500) };

describe.each(SAVED)('a node %s', (_, save) => {
  test.each(VALID)('%s is valid in every profile', (name) => expectValid(sample(name), save));
  test.each([
    [base.replace(/◈.*\n/, ''), 'missing_layer_content'],
    [base.replace('task(.9)', 'task'), 'STTP_CONTENT_SCHEMA_INVALID_KEY'],
  ])('that lacks a part (%#) is tolerant only', (text, code) => expectTolerantOnly(save(text), code));
});

test('a node has the fields that its text states', () => {
  const raw = sample('nested');
  const state = { ...avec(0.8, 0.1, 0.7, 0.9), psi: 2.5 };
  const { node, diagnostics, canonicalAst } = parse(raw, 'strict_typed_ir');
  expect(node).toEqual({
    raw,
    sessionId: 'choir',
    tier: 'raw',
    timestamp: '2027-02-02T19:00:00Z',
    compressionDepth: 1,
    parentNodeId: null,
    contextSummary: 'Spring concert planned',
    userAvec: state,
    modelAvec: state,
    compressionAvec: state,
    rho: 0.72,
    kappa: 0.65,
    psi: 2.5,
  });
  expect(diagnostics).toEqual([]);
  expect(Object.values(canonicalAst).map(({ source }) => source)).toEqual(raw.trim().split('\n'));
  expect(canonicalAst.content.span).toMatchObject({ start: raw.indexOf('◈'), line: 3, column: 1 });
});

test.each([
  ['{ a(.5): .5, b(1): true, c(0): null, }', '.5\ntrue'],
  ['{ at(.9): 10:30 sharp, url(.9): https://example.test/a }', '10:30 sharp\nhttps://example.test/a'],
  ['{ a(.9): "⟩ } ⍉⟨ { \\" \\u00e9" }', '⟩ } ⍉⟨ { " é'],
  ['{ a(.9): [{ plain: 1 }, {}, "x",] }', '1\nx'],
  ['{ a(.9): paint (red, green), b(.9): 2 }', 'paint (red, green)\n2'],
  ['{ mood(.9): sad :(, b(.9): 2 }', 'sad :(\n2'],
  ['⏣{ screen(.9): 27" wide }', '27" wide'],
  ['⏣12\n{ a(1): { b(1): { c(1): { d(1): { e(1): deep } } } } }', 'deep'],
])('the content %s is valid', (content, values) => {
  expect(passes(withContent(content))).toEqual(PROFILES);
  expect(readSttp(withContent(content)).content.values).toBe(values);
});

test.each([
  ['', 'STTP_CONTENT_SCHEMA_MISSING_OBJECT'],
  ['{ }', 'STTP_CONTENT_SCHEMA_EMPTY_OBJECT'],
  ['{ a(.9): {} }', 'STTP_CONTENT_SCHEMA_EMPTY_OBJECT'],
  ['{ a(.9) }', 'STTP_CONTENT_SCHEMA_INVALID_PAIR'],
  ['{ "a(.9)": 1 }', 'STTP_CONTENT_SCHEMA_INVALID_KEY'],
  ['{ a(.9): { b: 1 } }', 'STTP_CONTENT_SCHEMA_INVALID_KEY'],
  ['{ a(1.2): 1 }', 'STTP_CONTENT_SCHEMA_INVALID_CONFIDENCE'],
  ['{ a(high): 1 }', 'STTP_CONTENT_SCHEMA_INVALID_CONFIDENCE'],
  ['{ a(.9): }', 'STTP_CONTENT_SCHEMA_MISSING_VALUE'],
  ['{ a(.9): "open }', 'STTP_PARSE_LAYER_ERROR'],
  ['{ a(1): { b(1): { c(1): { d(1): { e(1): { f(1): 6 } } } } } }', 'STTP_STRICT_PROFILE_VIOLATION'],
])('the content %s fails the strict profiles with %s', (content, code) => {
  expect(passes(withContent(content))).toEqual(['tolerant']);
  expect(codes(withContent(content))[0]).toBe(code);
  expect(parse(withContent(content)).node.rho).toBe(0.88);
});

test.each([
  ['trigger: manual, ', '', 'MISSING_REQUIRED_KEY', {}],
  ['trigger: manual', 'trigger: whim', 'INVALID_ENUM', {}],
  [' tier: raw', ' tier: hourly', 'INVALID_ENUM', { tier: 'raw' }],
  ['compression_depth: 1', 'compression_depth: 1.5', 'INVALID_NUMERIC', { compressionDepth: 0 }],
  ['rho: 0.88', 'rho: high', 'INVALID_NUMERIC', { rho: 0 }],
  ['kappa: 0.91, ', '', 'MISSING_REQUIRED_KEY', { kappa: 0 }],
  ['user_avec: { stability: 0.60, ', 'user_avec: { ', 'MISSING_REQUIRED_KEY', { userAvec: avec(0, 0, 0, 0) }],
  ['compression_avec', 'other_avec', 'MISSING_REQUIRED_OBJECT', { compressionAvec: null }],
  ['2027-04-11', '2027-02-30', 'PROFILE_VIOLATION', {}],
])('%s changed to "%s" fails strict_typed_ir alone', (from, to, code, recovered) => {
  const text = base.replace(from, to);
  expect(passes(text)).toEqual(['tolerant', 'strict']);
  expect(codes(text)).toEqual([`STTP_STRICT_${code}`, 'STTP_STRICT_PROFILE_VIOLATION']);
  expect(parse(text)).toMatchObject({ node: recovered, diagnostics: [{ severity: 'warning' }] });
});

test('keys and enums ignore case, and keys of later Locus versions pass', () => {
  const text = base
    .replace('trigger: manual', 'semantic_links: [{ rel: "cites", confidence: .8 }], "TRIGGER": "Manual"')
    .replace('prime: {', 'prime: { semantic_tags: ["a", "b"],')
    .replace('parent_node: null', 'parent_node: ref:abc-1')
    .replace(' tier: raw', ' Tier: WEEKLY')
    .replace('06:30:00Z', '08:30:00+02:00');
  const expected = { parentNodeId: 'abc-1', tier: 'weekly', timestamp: '2027-04-11T06:30:00Z' };
  expect(parse(text, 'strict_typed_ir')).toMatchObject({ success: true, diagnostics: [], node: expected });
});

test('layers out of order pass only the tolerant profile, and no layer passes none', () => {
  const reversed = base.trim().split('\n').reverse().join('\n');
  expect(passes(reversed)).toEqual(['tolerant']);
  expect(codes(reversed)).toContain('non_strict_spine_recovered_tolerantly');
  expect(parse('A shopping list')).toMatchObject({ success: false, error: 'The text has no STTP layer.' });
});

test('a state or summary is sought outside its own layer', () => {
  const text = '◈⟨ { a(1): 1 } ⟩ context_summary: "Stray", model_avec: {stability:1, friction:0, logic:1, autonomy:0}';
  const { node, diagnostics } = parse(text);
  expect(node).toMatchObject({ contextSummary: 'Stray', modelAvec: { ...avec(1, 0, 1, 0), psi: 2 } });
  expect(Math.abs(Date.parse(node.timestamp) - Date.now())).toBeLessThan(60_000);
  expect(diagnostics.filter(({ code }) => code === 'STTP_FIELD_RECOVERED')).toHaveLength(2);
});

test('psi is coherent when less than 0.01 from its dimensions', () => {
  const withPsi = (psi) => base.replace('0.91, psi: 2.25', `0.91, psi: ${psi}`);
  expect([2.259, 2.26].map((psi) => codes(withPsi(psi)))).toEqual([[], ['STTP_PSI_INCOHERENT']]);
  expect(passes(withPsi(1))).toEqual(PROFILES);
});

test.each(['', '\uFEFF'])('a diagnostic points at the fault', (bom) => {
  const text = bom + base.replace('manual', 'whim').replace('0.88', 'high').replaceAll('\n', '\r\n');
  const { diagnostics, error } = parse(text, 'strict_typed_ir');
  const places = diagnostics.slice(0, 2).map(({ span }) => [text.slice(span.start, span.end), span.line, span.column]);
  expect(places).toEqual([
    ['whim', 1, 15],
    ['high', 4, 11],
  ]);
  expect(error).toMatch(/^Line 1, column 15: provenance.trigger must be one of/);
});

describe('the writer', () => {
  const hostile = fc.constantFrom(...'⊕⦿◈⍉⏣⟨⟩{}[]"\\,:() \r\n\t\0\uFEFF\u2028', '\ud800', '\\u0041', 'null', 'ref:');
  const anyText = fc.string({ unit: fc.oneof(hostile, fc.string({ unit: 'binary', maxLength: 3 })) });

  test('any text survives, on four lines and with no marker or brace in a string', () => {
    const property = fc.property(anyText, (text) => {
      const id = `${text}.`;
      const written = writeSttp({ content: { text }, contextSummary: text, sessionId: id, parentNodeId: id }, 'note');
      const { result, content } = readSttp(written, { profile: 'strict_typed_ir' });
      expect(result.diagnostics).toEqual([]);
      expect(result.node).toMatchObject({ contextSummary: text, sessionId: id, parentNodeId: id });
      expect(content.note).toBe(text);
      expect(written.split(/[\r\n\u2028]/)).toHaveLength(4);
      expect(written.match(/"(?:[^"\\]|\\.)*"/g).join('')).not.toMatch(/[⊕⦿◈⍉⏣⟨⟩{}]/);
    });
    fc.assert(property, { ...runs, examples: [['ref: x'], ['ref:']] });
  });

  test('generated nodes read back as they were drafted, and a seed repeats', () => {
    const drafts = generateDrafts(100, 3);
    for (const { content, ...fields } of drafts) {
      const result = parse(writeSttp({ content, ...fields }), 'strict_typed_ir');
      expect(result).toMatchObject({ diagnostics: [], node: fields });
    }
    expect(generateDrafts(100, 3)).toEqual(drafts);
    expect(generateDrafts(100, 4)).not.toEqual(drafts);
  });

  test.each([
    [{}, /is empty/],
    [{ 'two words': 1 }, /the key "two words"/],
    [{ a: Number.NaN }, /content.a is not a JSON value/],
    [{ a: { b: { c: { d: { e: { f: 1 } } } } } }, /brace depth/],
  ])('it refuses %j', (content, message) => {
    expect(() => writeSttp({ content })).toThrow(message);
  });
});

describe('fuzzing', () => {
  const piece = fc.constantFrom(...'⊕⦿◈⍉⏣⟨⟩{}[]"\\,:() \n.-e1a', '⊕⟨', '◈⟨ {', '} ⟩', 'user_avec:', '1e999', '\ud800');
  const edit = fc.record({ at: fc.nat(2000), cut: fc.nat(30), insert: fc.string({ unit: piece, maxLength: 6 }) });
  const mutated = fc
    .tuple(fc.constantFrom(...VALID.map(sample)), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([text, edits]) =>
      edits.reduce(
        (t, { at, cut, insert }) => t.slice(0, at % t.length) + insert + t.slice((at % t.length) + cut),
        text,
      ),
    );

  test('damaged text gives diagnostics inside the text, and each profile is stricter than the last', () => {
    const property = fc.property(fc.oneof(mutated, fc.string({ unit: piece, size: 'medium' })), (text) => {
      const results = PROFILES.map((profile) => parse(text, profile));
      const successes = results.map(({ success }) => success);
      expect(successes).toEqual([...successes].sort().reverse());
      for (const { success, node, error, diagnostics } of results) {
        expect(success ? node.raw === text : error !== '' && diagnostics.length > 0).toBe(true);
        expect(!node || [node.rho, node.kappa, node.psi, Date.parse(node.timestamp)].every(Number.isFinite)).toBe(true);
        const outside = ({ span }) => span && !(span.start >= 0 && span.start <= span.end && span.end <= text.length);
        expect(diagnostics.filter(outside)).toEqual([]);
      }
    });
    fc.assert(property, runs);
  }, 600_000);

  // Quadratic work on these would take minutes, far past the test's timeout.
  test.each(['{', '[', '(', '"', 'a(1):{', '⊕ ⟨{a:', '⊕⟨{a:"', '◈⟨', 'a:(,', ',', ' ', '\n⊕⟨{}⟩', 'user_avec:'])(
    'a flood of %j ends in diagnostics',
    (unit) => {
      const { success, diagnostics } = parse(`◈⟨ { a(1): ${unit.repeat(300_000 / unit.length)}`, 'strict');
      expect(success).toBe(false);
      expect(diagnostics.length).toBeLessThan(110);
    },
  );
});
