import { buildKernels } from '../../scripts/build-kernels.ts';

export default async function setUp() {
  await buildKernels();
}
