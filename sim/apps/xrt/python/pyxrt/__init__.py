"""tilesim's pyxrt: XRT's Python interface, over a simulated NPU. It needs only Python 3.9."""

from . import ext
from ._classes import (
    bo,
    device,
    elf,
    hw_context,
    kernel,
    module,
    program,
    run,
    runlist,
    uuid,
    xclbin,
)
from ._enums import ert_cmd_state, xclBOSyncDirection, xrt_info_device

__all__ = [
    "XCL_BO_FLAGS_NONE",
    "bo",
    "device",
    "elf",
    "enumerate_devices",
    "ert_cmd_state",
    "ext",
    "hw_context",
    "kernel",
    "module",
    "program",
    "run",
    "runlist",
    "uuid",
    "xclBOSyncDirection",
    "xclbin",
    "xrt_info_device",
]

XCL_BO_FLAGS_NONE = 0


def enumerate_devices() -> int:
    return 1


def __getattr__(name: str) -> object:
    raise AttributeError(f"pyxrt.{name} is not modelled by tilesim")
