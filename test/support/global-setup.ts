import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildKernels } from '../../scripts/build-kernels.ts';

export default async function setUp({ provide }) {
  await buildKernels();
  const scratch = mkdtempSync(join(tmpdir(), 'sayso-test-'));
  provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
