export type Pin = { bytes: number; sha256: string };
export type PinnedModel = { revision: string; files: Record<string, Pin> };

export const DEFAULT_HUB = 'https://huggingface.co';
export const DEFAULT_MODEL = 'ibm-granite/granite-4.0-350m';
export const DEFAULT_EMBEDDER = 'Xenova/all-MiniLM-L6-v2';

/** Every file that is read from a default model. A file that is not listed is never asked for. */
export const PINNED: ReadonlyMap<string, PinnedModel> = new Map<string, PinnedModel>([
  [
    DEFAULT_MODEL,
    {
      revision: 'bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2',
      files: {
        'config.json': { bytes: 1764, sha256: '089690e22b9eafadcdd385afa5b6f3ea2446674ff5398c71df23be059d7c795d' },
        'generation_config.json': {
          bytes: 147,
          sha256: '7c04cb9d2ba771f7528fba5a7104999cdaf7566d02b5fbd58472829f62716177',
        },
        'chat_template.jinja': {
          bytes: 6418,
          sha256: '9524df67b77a7b25a2dfee898f75b316a157eb9d855b51e32aeac79d7c8a83ce',
        },
        'tokenizer.json': {
          bytes: 7153421,
          sha256: 'e2bad66439538cb4d5a7580680932432ed9ece9d3b8577e675512bdf11599253',
        },
        'tokenizer_config.json': {
          bytes: 17659,
          sha256: 'a5ec5daab12ba090a90f3dd169c8f9c275557013a87b9c1258dc7cb497a35c86',
        },
        'model.safetensors': {
          bytes: 704786224,
          sha256: '21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc',
        },
      },
    },
  ],
  [
    DEFAULT_EMBEDDER,
    {
      revision: '751bff37182d3f1213fa05d7196b954e230abad9',
      files: {
        'tokenizer.json': { bytes: 711661, sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0' },
        'tokenizer_config.json': {
          bytes: 366,
          sha256: '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
        },
        'onnx/model_quantized.onnx': {
          bytes: 22972370,
          sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
        },
      },
    },
  ],
]);

/** In order of preference. */
export const EMBEDDER_GRAPHS = ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model.onnx'];
