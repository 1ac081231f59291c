import aie


def compile_cxx_core_function(
    source_path, target_arch, output_path, include_dirs=None, compile_args=None, cwd=None
):
    raise RuntimeError("there is no Peano")


def compile_external_kernel(func, kernel_dir, target_arch):
    raise RuntimeError("there is no Peano")


def compile_mlir_module(
    mlir_module, insts_path=None, xclbin_path=None, work_dir=None, options=None, device=None
):
    raise RuntimeError("there is no aiecc")


if aie.__version__ == "late":

    def prefix_symbols_in_object(object_path, prefix):
        raise RuntimeError("there is no objcopy")
