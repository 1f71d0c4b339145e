// In the workers of session cases: compile a kernel when it first runs. WebLLM compiles all of them
// in each load, which is half of a load's time, and most cases run none.

const { createShaderModule, createComputePipeline } = GPUDevice.prototype;
const { setPipeline } = GPUComputePassEncoder.prototype;
const compilers = new WeakMap<object, () => GPUComputePipeline>();

/** Until then, a module is its own descriptor. */
GPUDevice.prototype.createShaderModule = (descriptor) => descriptor as never;

GPUDevice.prototype.createComputePipeline = function (this: GPUDevice, { compute, ...rest }) {
  const module = createShaderModule.call(this, compute.module as never);
  return createComputePipeline.call(this, { ...rest, compute: { ...compute, module } });
};

GPUDevice.prototype.createComputePipelineAsync = async function (this: GPUDevice, descriptor) {
  let pipeline: GPUComputePipeline | undefined;
  compilers.set(descriptor, () => {
    pipeline ??= this.createComputePipeline(descriptor);
    return pipeline;
  });
  return descriptor as never;
};

GPUComputePassEncoder.prototype.setPipeline = function (this: GPUComputePassEncoder, pipeline) {
  return setPipeline.call(this, compilers.get(pipeline)?.() ?? pipeline);
};

export {};
