// A helper thread in a browser. It reports that it has started, then stays in `serve` until the model closes.
self.onmessage = ({ data: { module, memory, scratch } }) => {
  const { serve } = new WebAssembly.Instance(module, { env: { memory } }).exports;
  self.postMessage('serving');
  serve(scratch);
  self.close();
};
