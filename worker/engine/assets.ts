import { messageOf, SaysoError } from '../../core/errors.ts';

const WASM_MAGIC = [0x00, 0x61, 0x73, 0x6d];

/** Fetches one of the runtime folder's own WASM files. */
export async function fetchWasm(url: URL): Promise<Uint8Array> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (WASM_MAGIC.some((byte, i) => bytes[i] !== byte)) throw new Error('it is not WebAssembly');
    return bytes;
  } catch (cause) {
    const message = `${url} could not be loaded: ${messageOf(cause)}. Check that the whole runtime folder is served.`;
    throw new SaysoError('runtime', message, { cause });
  }
}
