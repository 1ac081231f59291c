class HostRuntimeError(Exception):
    pass


class KernelHandle:
    pass


class KernelResult:
    def __init__(self, npu_time, trace_config=None):
        self.npu_time = npu_time


class HostRuntime:
    def check_device_consistency(self):
        pass

    def load_and_run(self, npu_kernel, run_args, **keywords):
        assert not npu_kernel.dispatch_params, "this would need a library to write instructions"
        handle = self.load(npu_kernel, **keywords)
        return handle, self.run(handle, run_args, trace_config=npu_kernel.trace_config)
