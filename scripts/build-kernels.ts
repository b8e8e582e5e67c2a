import { createHash } from 'node:crypto';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = new URL('../', import.meta.url);
const sources = new URL('wasm/', root);
const output = new URL('build/kernels/', root);
const stamp = new URL('build/kernels.stamp', root);

/** Compiles wasm/ into build/kernels/, unless that is up to date, and returns the folder. */
export async function buildKernels(): Promise<URL> {
  const digest = await digestOfSources();
  const built = await Promise.all([readFile(stamp, 'utf8'), readdir(output)]).catch(() => []);
  if (built[0] === digest) return output;

  await mkdir(output, { recursive: true });
  for (const simd of ['relaxed', 'plain']) {
    for (const threads of ['threads', 'single']) {
      const binary = await compile('wasm/index.ts', { relaxed: simd === 'relaxed', shared: threads === 'threads' });
      await publish(new URL(`${simd}-${threads}.wasm`, output), binary);
    }
  }
  for (const name of await readdir(new URL('helpers/', sources))) {
    await publish(new URL(name, output), await readFile(new URL(`helpers/${name}`, sources)));
  }
  await publish(stamp, digest);
  return output;
}

/** Compiles one AssemblyScript entry, given from the repository's root, to a module that imports its memory. */
export async function compile(
  entry: string,
  { relaxed, shared }: { relaxed: boolean; shared: boolean },
): Promise<Uint8Array<ArrayBuffer>> {
  const { default: asc } = await import('assemblyscript/asc');
  const features = ['simd', ...(relaxed ? ['relaxed-simd'] : []), ...(shared ? ['threads'] : [])];
  const options = [
    [entry, '--baseDir', fileURLToPath(root), '--outFile', 'kernels.wasm'],
    // Warning 112 is about vectors crossing into JavaScript, which none does.
    ['--disableWarning', '112'],
    ['--optimizeLevel', '3', '--noAssert', '--runtime', 'stub', '--use', 'abort='],
    ['--enable', features.join(), '--use', `RELAXED=${Number(relaxed)}`, '--use', `SHARED=${Number(shared)}`],
    // The first kilobyte is where threads meet, so static data starts after it.
    ['--importMemory', '--noExportMemory', '--memoryBase', '1024', '--initialMemory', '1', '--maximumMemory', '65536'],
    shared ? ['--sharedMemory'] : [],
  ];
  let binary: Uint8Array<ArrayBuffer> | undefined;
  const { error, stderr } = await asc.main(options.flat(), {
    writeFile: (_name, contents) => {
      if (typeof contents !== 'string') binary = new Uint8Array(contents);
    },
  });
  if (error || !binary) throw new Error(`${entry} did not compile.\n${stderr}`, { cause: error });
  return binary;
}

async function digestOfSources(): Promise<string> {
  const hash = createHash('sha256').update(await readFile(new URL('scripts/build-kernels.ts', root)));
  hash.update(await readFile(new URL('node_modules/assemblyscript/package.json', root)));
  for (const name of (await readdir(sources, { recursive: true })).sort()) {
    if (name.includes('.')) hash.update(name).update(await readFile(new URL(name, sources)));
  }
  return hash.digest('hex');
}

/** By renaming, so that a test running meanwhile never reads half a file. */
async function publish(file: URL, contents: Uint8Array | string): Promise<void> {
  const draft = `${fileURLToPath(file)}.${process.pid}`;
  await writeFile(draft, contents);
  await rename(draft, file);
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href) {
  console.log(`Kernels are in ${fileURLToPath(await buildKernels())}`);
}
