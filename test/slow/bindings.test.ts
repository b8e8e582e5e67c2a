// Needs Python 3.11, a C and a C++ compiler, and CMake. The C is built with AddressSanitizer.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Builds, buildBindings, CLI, startPlayers } from '../../bindings/scenario/players.ts';
import { agent, steps, tools } from '../../bindings/scenario/scenario.json';
import { samplesOf } from '../runtime/samples.ts';
import { built, ROOT } from '../support/build.ts';

const folder = mkdtempSync(join(tmpdir(), 'sayso-bindings-'));
let builds: Builds;

beforeAll(async () => {
  await built();
  builds = buildBindings();
});
afterAll(() => rmSync(folder, { recursive: true }));

/** A process that was left behind would hold standard error open, and so run into the timeout. */
function run(program: string, args: string[], input = '') {
  const env = { ...process.env, SAYSO_CLI: CLI, PATH: folder + delimiter + process.env.PATH };
  const { status, error, stdout, stderr } = spawnSync(program, args, { cwd: ROOT, env, input, timeout: 55_000 });
  expect({ status, error }, String(stderr)).toEqual({ status: 0, error: undefined });
  return String(stdout);
}

/** Without what differs from one run to the next. */
const stable = (played) =>
  JSON.parse(JSON.stringify(played), (key, value) =>
    ['ms', 'id', 'digest', 'expiresAt'].includes(key) ? typeof value : value,
  );

test('the scenario gives the same outcomes in Node, Python and C', async () => {
  const { node, python, c } = startPlayers(builds);
  const opening = [{ do: 'open', with: { agent } }, ...tools.map((tool) => ({ do: 'register', with: tool }))];
  const script = [...opening.map((step) => ({ ...step, gives: null })), ...steps, { do: 'close', gives: null }];
  try {
    for (const { do: action, with: given, ...expected } of script) {
      const step = { do: action, with: given };
      const played = (await Promise.all([node, python, c].map((player) => player.play(step)))).map(stable);
      expect.soft(played[0], JSON.stringify(step)).toMatchObject({ handled: 0, ...expected });
      expect.soft(played.slice(1), JSON.stringify(step)).toEqual([played[0], played[0]]);
    }
  } finally {
    expect(await Promise.all([node.end(), python.end(), c.end()])).toEqual([0, 0, 0]);
  }
});

test("Python's own tests pass on the installed package", () => {
  run(builds.python, ['-W', 'error', '-m', 'unittest', 'discover', 'bindings/python/tests']);
});

test("C's own tests pass, with no leak or bad access, and so does C++'s", () => {
  run(join(builds.c, 'test_sayso'), [CLI, folder]);
  run(join(builds.c, 'test_cxx'), [CLI]);
});

test('the examples in the docs set a timer, with `sayso` on PATH', () => {
  const samples = samplesOf(readFileSync(join(ROOT, 'docs/bindings.md'), 'utf8'));
  const example = (language) => samples.find((sample) => sample.language === language).code;
  writeFileSync(join(folder, 'sayso'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
  const [timer, library] = [join(folder, 'timer'), join(builds.c, 'libsayso.a')];
  const flags = ['-std=c99', '-Wall', '-Wextra', '-Werror', '-fsanitize=address,undefined', '-Ibindings/c/include'];
  run('cc', [...flags, '-o', timer, '-x', 'c', '-', '-x', 'none', library], example('c'));
  const outputs = [
    run(process.execPath, ['--input-type=module', '-e', example('ts')], 'y\n'),
    run(builds.python, ['-c', example('python')], 'y\n'),
    run(timer, [], 'y\n'),
  ];
  for (const output of outputs)
    expect(output).toMatch(/Set timer.*18.*Ticking for 18 minutes\.\nDone: Set timer\.\n$/s);
});
