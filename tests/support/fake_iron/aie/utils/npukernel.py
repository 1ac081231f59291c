import aie.utils


class NPUKernel:
    def __init__(self, xclbin, insts, kernel_name="MLIR_AIE", trace_config=None, scalars=()):
        self.xclbin_path, self.insts_path, self.kernel_name = xclbin, insts, kernel_name
        self.trace_config, self._dispatch_params = trace_config, scalars

    @property
    def dispatch_params(self):
        return self._dispatch_params

    def __call__(self, *tensors, **scalars):
        more = {"dispatch_scalars": scalars} if scalars else {}
        return aie.utils._DefaultNPURuntime.load_and_run(self, list(tensors), **more)[1]
