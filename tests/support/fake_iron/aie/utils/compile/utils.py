import os
import shutil

import aie


def compile_cxx_core_function(
    source_path, target_arch, output_path, include_dirs=None, compile_args=None, cwd=None
):
    raise RuntimeError("there is no Peano")


def compile_external_kernel(func, kernel_dir, target_arch):
    if "FAKE_BINARIES" not in os.environ:
        raise RuntimeError("there is no Peano")


def compile_mlir_module(
    mlir_module, insts_path=None, xclbin_path=None, work_dir=None, options=None, device=None
):
    """Whatever the design, its output is what that folder holds."""
    if "FAKE_BINARIES" not in os.environ:
        raise RuntimeError("there is no aiecc")
    shutil.copytree(os.environ["FAKE_BINARIES"], work_dir, dirs_exist_ok=True)


if aie.__version__ == "late":

    def prefix_symbols_in_object(object_path, prefix):
        raise RuntimeError("there is no objcopy")
