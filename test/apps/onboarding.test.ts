// biome-ignore-all lint/suspicious/noTemplateCurlyInString: plans write placeholders this way
import { createHash } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import { connect } from '../../web/apps/connect.ts';
import { assemble, bundleOf } from '../../web/apps/onboarding/assemble.ts';
import { audit } from '../../web/apps/onboarding/audit.ts';
import { bundleHash, canonicalHash } from '../../web/apps/onboarding/canonical.ts';
import { evidenceReport } from '../../web/apps/onboarding/evidence.ts';
import { planWithModel } from '../../web/apps/onboarding/model-plan.ts';
import { fromOpenApi } from '../../web/apps/onboarding/openapi.ts';
import { probe } from '../../web/apps/onboarding/probe.ts';
import { qualify } from '../../web/apps/onboarding/qualify.ts';
import { readBundle, readProfile } from '../../web/apps/onboarding/read.ts';
import { fromBundle } from '../../web/apps/onboarding/runtime.ts';
import { parseExact } from '../../web/apps/shared/exact-json.ts';
import { fixture, fixtureJson } from './support.ts';

const BUNDLE = 'bundle/extension.json';
const original = () => fixtureJson(BUNDLE);

/** With fresh hashes, so that the change is the only fault. */
function changed(change) {
  const { profile, plan } = original();
  change({
    profile,
    plan,
    runtime: profile.runtime,
    view: plan.observation_views[0],
    create: plan.operations[0],
    remove: plan.operations[1],
  });
  return bundleOf(readProfile(profile), plan);
}

describe('hashes', () => {
  test("equal Python's, from text and from parsed JSON", () => {
    const expected = '233ba68add05a476eec94fceeb68a03821b7dbedec7563de3d8fadb898d228d2';
    for (const source of [fixture(BUNDLE).toString(), original()])
      expect(bundleHash(readBundle(source))).toBe(expected);
    const python = '{"a":[1.0,1.5,100.0,1e-07,1e+16,12345678901234567890],"é":"é","\uFFFD":0,"😀":0}';
    const written = '{"😀":0,"\uFFFD":0,"é":"\\u00e9","a":[1.0,1.50,1e2,0.0000001,1e16,12345678901234567890]}';
    expect(canonicalHash(parseExact(written, 'It'))).toBe(createHash('sha256').update(python).digest('hex'));
  });

  test('a generated bundle passes its audit when it is read back', () => {
    const { profile, plan } = original();
    const { files } = assemble(profile, JSON.stringify(plan).replace('"limit":50', '"limit":50.0'));
    expect(files['extension.json']).toContain('"limit": 50.0');
    expect(audit(files['extension.json']).findings).toEqual([]);
  });
});

describe('the audit', () => {
  const command =
    (argv, allowed) =>
    ({ runtime, view }) => {
      runtime.allowed_executables = allowed;
      view.probe = { transport: 'command_json', argv, evidence_refs: ['repo_search'] };
    };
  const set = (part, fields) => (parts) => Object.assign(part(parts), fields);
  const httpPath = (path) => set(({ view }) => view.probe, { path });
  const filePath = (path) =>
    set(({ view }) => view, { probe: { transport: 'json_file', path, evidence_refs: ['repo_shape'] } });
  const runtime = (fields) => set((parts) => parts.runtime, fields);
  const body = (fields) => set(({ create }) => create.request.body, fields);

  test.each([
    ['duplicate_evidence', ({ profile }) => profile.evidence.push(profile.evidence[0])],
    ['duplicate_view', ({ plan, view }) => plan.observation_views.push(view)],
    ['duplicate_operation', ({ plan, create }) => plan.operations.push(create)],
    ['duplicate_parameter', ({ create }) => create.parameters.push(create.parameters[0])],
    ['unknown_evidence', ({ view }) => view.element.evidence_refs.push('rumour')],
    ...['ftp://localhost', 'localhost:3000', 'http://me:secret@localhost'].map((base_url) => [
      'invalid_base_url',
      runtime({ base_url }),
    ]),
    ['host_not_allowed', runtime({ base_url: 'http://localhost.example.com' })],
    ['missing_base_url', runtime({ base_url: '', base_url_env: '' })],
    ['literal_sensitive_header', runtime({ headers: { 'X-API-Key': 'abc' } })],
    ['unknown_element_action', ({ view }) => view.element.actions.push('fly')],
    ...['http://a/b', '//a/b', 'a', '/a#b', '/a/../b', '/a\\b', '/a\tb', '/a/%2E%2e/b'].map((path) => [
      'unsafe_http_path',
      httpPath(path),
    ]),
    ...['/a.json', 'file:a.json', '//a/b', 'a#b', 'a/../../b', 'C:\\a'].map((path) => [
      'unsafe_file_path',
      filePath(path),
    ]),
    ['executable_not_allowed', command(['/bin/notes'], ['other'])],
    ...['bash', 'eval', 'Function'].map((name) => ['shell_execution_forbidden', command([name], [name])]),
    ['unknown_placeholder', body({ extra: '${extra}' })],
    ['unused_parameter', body({ name: 'fixed' })],
    ...[{ a: '${ENV:SECRET}' }, { a: '${name' }, { '${name}': 1 }].map((fields) => [
      'malformed_placeholder',
      body(fields),
    ]),
    ['invalid_pointer', set(({ view }) => view.element, { id_pointer: '/a~2' })],
    [
      'dynamic_executable',
      ({ runtime, remove }) => {
        runtime.allowed_executables = ['notes'];
        remove.request = { transport: 'command_json', argv: ['${owner}/notes', '${repo}'] };
      },
    ],
    ['provenance_mismatch', undefined],
  ])('%s is found, and the bundle is refused (%#)', async (code, change) => {
    const bundle = change ? changed(change) : original();
    if (!change) bundle.profile.runtime.allowed_hosts.push('example.com');
    const sent = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('Sent'));
    expect(audit(bundle)).toMatchObject({ ok: false, error_count: 1, findings: [{ severity: 'error', code }] });
    expect(() => fromBundle(bundle)).toThrow(code);
    await expect(probe(bundle, { variables: { GITEA_TOKEN: 'x' } })).rejects.toThrow(code);
    expect(sent).not.toHaveBeenCalled();
    sent.mockRestore();
  });

  test.each(['{', null, { ...original(), extra: 1 }, { ...original(), schema_version: '2.0' }])(
    'fails closed on what it cannot read (%#)',
    (bundle) => {
      expect(audit(bundle)).toMatchObject({ ok: false, findings: [{ code: 'invalid_bundle' }] });
      expect(() => fromBundle(bundle)).toThrow('not valid');
    },
  );
});

describe('qualification', () => {
  const withEvidence = (runtime, ...evidence) =>
    qualify({
      ...original().profile,
      runtime,
      evidence: evidence.map(([kind, locator, excerpt = ''], index) => ({ id: `e${index}`, kind, locator, excerpt })),
    });

  test('gives each tier, and names what is missing', () => {
    expect(qualify(original().profile)).toMatchObject({
      eligible: true,
      tier: 'direct_declarative',
      available_action_transports: ['http_json'],
    });
    expect(withEvidence({ allowed_executables: ['notes'] }, ['script', 'notes', 'Can LIST and Create']).tier).toBe(
      'direct_declarative',
    );
    expect(withEvidence({}, ['file_format', 'a.svg', 'Safe to edit'])).toMatchObject({
      tier: 'bridge_assisted',
      available_observation_transports: ['command_json'],
    });
    const { eligible, blockers } = withEvidence({}, ['api_spec', 'GET /a'], ['api_spec', 'POST /a']);
    expect([eligible, ...blockers.map((text) => text.split(':')[0])]).toEqual([
      false,
      'No read path',
      'No action path',
      'No host allowlist',
      'No base URL',
    ]);
  });
});

describe('a plan from the model', () => {
  const answer = {
    summary: 'Repositories.',
    views: { repo_search: { type: 'repo', id: 'full_name' } },
    operations: {
      repo_create: { name: 'create', description: 'Create.', fields: [{ name: 'private', type: 'boolean' }] },
      repo_delete: { name: 'remove', description: 'Delete.' },
    },
  };

  test('sees no secret, is asked again when wrong, and cannot widen permissions', async () => {
    const { profile } = original();
    profile.evidence[0].excerpt += ' Send Bearer abc123.';
    profile.evidence[1].sample.password = 'hunter2';
    const replies = ['{', JSON.stringify({ ...answer, allowed_hosts: ['example.com'] }), JSON.stringify(answer)];
    const generate = vi.fn(async () => replies.shift());
    const { plan, origin } = await planWithModel(profile, { generate });
    expect(JSON.stringify(generate.mock.calls)).not.toMatch(/abc123|hunter2|GITEA_TOKEN/);
    const { bundle, report } = assemble(profile, plan, origin);
    expect(report).toMatchObject({
      api_calls: 3,
      provider: 'local',
      provider_trace: [{ ok: false }, { ok: false }, { ok: true }],
    });
    expect(bundle.profile).toEqual(profile);
    expect(plan.observation_views[0]).toMatchObject({
      probe: { items_pointer: '/data' },
      element: { id_pointer: '/full_name' },
    });
    expect(plan.operations[1].request.path).toBe('/api/v1/repos/${owner}/${repo}');
    await expect(planWithModel(profile, { generate: async () => '{}' })).rejects.toThrow('no valid plan in 3 attempts');
  });
});

describe('a plan from OpenAPI 3', () => {
  const json = (schema) => ({ content: { 'application/json': { schema } } });
  const note = { $ref: '#/components/schemas/Note' };
  const document = {
    openapi: '3.1.0',
    info: { title: 'Notes API' },
    servers: [{ url: 'https://elsewhere.example.com/v2' }],
    components: {
      schemas: {
        Base: {
          properties: { id: { type: 'integer', readOnly: true }, name: { type: ['string', 'null'] } },
          required: ['name'],
        },
        Note: {
          allOf: [
            { $ref: '#/components/schemas/Base' },
            { properties: { stars: { type: 'integer', maximum: 5 }, any: { oneOf: [] } } },
          ],
        },
      },
    },
    paths: {
      '/notes': {
        get: { responses: { 200: json({ type: 'array', items: note }) } },
        post: { requestBody: json({ $ref: 'https://example.com/x' }) },
      },
      '/notes/{name}': {
        parameters: [{ name: 'name', in: 'path', schema: { type: 'string' } }],
        get: { responses: { 200: json(note) } },
        put: {
          operationId: 'save-note',
          parameters: [{ name: 'dry-run', in: 'query', schema: { type: 'boolean' } }],
          requestBody: json(note),
        },
      },
    },
  };
  const endpoints = ['PUT /notes/{name}', 'get /v2/notes', 'POST /notes', 'GET /notes/{name}'];
  const runtime = { base_url: 'http://localhost', allowed_hosts: ['localhost'] };

  test('takes what it can express, lists the rest, and takes no host', () => {
    const { profile, plan } = fromOpenApi(document, { endpoints, runtime });
    expect(plan.operations).toMatchObject([
      {
        name: 'save_note',
        parameters: [
          { name: 'name' },
          { name: 'dry_run', required: false },
          { name: 'name_2', required: true },
          { name: 'stars', maximum: 5 },
        ],
        request: {
          path: '/v2/notes/${name}',
          query: { 'dry-run': '${dry_run}' },
          body: { name: '${name_2}', stars: '${stars}' },
        },
      },
    ]);
    expect(plan.observation_views).toMatchObject([
      { probe: { path: '/v2/notes', items_pointer: '' }, element: { id_pointer: '/id' } },
    ]);
    expect(plan.limitations.join('\n')).toMatch(
      /not in this document.*needs the parameter name.*parameter any is left out/s,
    );
    const { files } = assemble(profile, plan);
    expect(files['extension.json']).not.toContain('elsewhere');
    const again = fromOpenApi(JSON.stringify(document), { endpoints: endpoints.toReversed(), runtime });
    expect(assemble(again.profile, again.plan).files).toEqual(files);
    expect(() => fromOpenApi(document, { endpoints: ['GET /absent'], runtime })).toThrow('no endpoint "GET /absent"');
  });
});

describe('the evidence report', () => {
  const { profile, plan } = original();
  const { files, bundle } = assemble(profile, plan);
  const report = {
    ok: true,
    audit: { ok: true },
    bundle_sha256: bundleHash(bundle),
    observation: { element_count: 2 },
    action: null,
  };
  const acted = (fields) => ({
    ...report,
    action: { validated: true, state_changed: true, before_sha256: 'a', after_sha256: 'b', ...fields },
  });
  const input = { profile, files, host: [report, acted()], docker: [report] };
  const generation = (fields) => ({
    files: {
      ...files,
      'generation_report.json': JSON.stringify({ ...JSON.parse(files['generation_report.json']), ...fields }),
    },
  });

  test('is ready when all holds', () => {
    expect(evidenceReport(input)).toMatchObject({
      ready: true,
      host: { passed: 2, validated_state_changes: 1 },
      evidence_reference_coverage: { coverage: 1 },
    });
  });

  test.each([
    [{ profile: { ...profile, description: 'Other' } }, 'profile differs'],
    [{ files: { ...files, 'adapter.js': '' } }, 'adapter.js has changed'],
    [
      { files: { ...files, 'extension.json': files['extension.json'].replace('"limit": 50', '"limit": 5') } },
      'provenance_mismatch',
    ],
    [generation({ audit: { ok: false } }), '/audit/ok'],
    [generation({ plan_sha256: 'a' }), 'another profile or plan'],
    [generation({ artifact_sha256: {} }), 'every artifact'],
    [{ docker: [] }, 'no report of a probe in the isolated frame'],
    [{ docker: [{ ...report, environment: 'page' }] }, 'the other environment'],
    [{ host: [{ ...report, ok: false }] }, '/ok'],
    [{ host: [{ ...report, bundle_sha256: 'a' }] }, 'another bundle'],
    [{ host: [{ ...report, observation: { element_count: -1 } }] }, 'element_count'],
    [{ host: [acted({ validated: false })] }, '/action/validated'],
    [{ host: [acted({ after_sha256: 'a' })] }, 'no change of state'],
  ])('fails, naming the gap (%#)', (change, message) => {
    expect(() => evidenceReport({ ...input, ...change })).toThrow(message);
  });
});

test('an operation cannot take the name of the observing tool', async () => {
  const adapter = fromBundle(changed(({ create }) => Object.assign(create, { name: 'observe' })));
  await expect(connect({ registerTool() {} }, adapter)).rejects.toThrow('Two tools would be named "gitea_observe"');
});
