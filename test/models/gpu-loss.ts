/**
 * Runs in a worker, and so stands alone. It notes every GPU device that the worker opens as `gpuDevices`, and adds
 * `loseDeviceSoon()`, which destroys them in the middle of the next pass.
 */
export function watchDevices(): void {
  const gpuDevices: GPUDevice[] = [];
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    gpuDevices.push(device);
    return device;
  };

  const { submit } = GPUQueue.prototype;
  const loseDeviceSoon = () => {
    GPUQueue.prototype.submit = function (buffers) {
      GPUQueue.prototype.submit = submit;
      submit.call(this, buffers);
      for (const device of gpuDevices) device.destroy();
    };
  };
  Object.assign(globalThis, { gpuDevices, loseDeviceSoon });
}
