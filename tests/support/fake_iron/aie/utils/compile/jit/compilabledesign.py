import hashlib

from aie.ir import Module
from aie.iron.kernel import ExternalFunction
from aie.utils.compile import NPU_CACHE_HOME
from aie.utils.compile.utils import compile_external_kernel, compile_mlir_module
from aie.utils.npukernel import NPUKernel


class CompilableDesign:
    def __init__(self, text, aiecc_flags=()):
        self.text, self.aiecc_flags = text, aiecc_flags

    def _compute_cache_hash(self):
        return hashlib.sha256(self.text.encode()).hexdigest()[:24]

    def compile(self, folder=None, **keywords):
        folder = folder or NPU_CACHE_HOME / self._compute_cache_hash()
        module = Module.parse(str(Module(self.text)))
        while ExternalFunction._instances:
            compile_external_kernel(ExternalFunction._instances.pop(), folder, "aie2p")
        xclbin, insts = folder / "final.xclbin", folder / "insts.bin"
        compile_mlir_module(module, insts, xclbin, folder, self.aiecc_flags)
        return NPUKernel(xclbin, insts, **keywords)
