import type { Gpu, LanguageModel, ModelParts } from '../types.ts';
import type { WasmPlatform } from '../wasm/platform.ts';

/** The rest of this folder, and onnxruntime-web's WebGPU build, are fetched only when `load` is called. */
export async function findGpu(wasm: WasmPlatform): Promise<Gpu | undefined> {
  // The build of onnxruntime-web that does without JSPI is too large for common static hosts.
  if (!('Suspending' in WebAssembly)) return undefined;
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' }).catch(() => null);
  if (!adapter) return undefined;
  const { vendor, architecture, device, description, isFallbackAdapter } = adapter.info;
  const name = [vendor, architecture, device, description].join(' ').trim();
  return {
    name,
    software: isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|warp|software/i.test(name),
    async load(parts: ModelParts): Promise<LanguageModel> {
      const { loadGpuModel } = await import('./model.ts');
      return loadGpuModel(adapter, parts, wasm);
    },
  };
}
