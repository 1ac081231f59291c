"""XRT's classes, by pyxrt's names. Each holds the C++ object of the same name."""

from __future__ import annotations

import ctypes
import os
import sys
from typing import Any

from . import _enums
from ._enums import ert_cmd_state, xclBOSyncDirection
from ._library import Handle, bytes_of, call_interruptibly


class uuid(Handle):
    def to_string(self) -> str:
        return str(self._call("to_string"))


class xclbin(Handle):
    class xclbinkernel(Handle):
        def get_name(self) -> str:
            return str(self._call("get_name"))

        def get_num_args(self) -> int:
            return int(self._call("get_num_args"))

    def get_kernels(self) -> list[xclbinkernel]:
        indices = range(self._call("kernel_count"))
        return [self.xclbinkernel._of(self._call("kernel", index)) for index in indices]

    def get_uuid(self) -> uuid:
        return uuid._of(self._call("get_uuid"))


class elf(Handle):
    def __init__(self, source: object, size: int | None = None) -> None:
        if size is None:
            super().__init__(source)
            return
        with bytes_of(source) as (address, most):
            super().__init__(address, max(0, min(size, most)))


class program:
    def __init__(self, design: elf) -> None:
        self._design = design

    def get_partition_size(self) -> int:
        return int(self._design._call("get_partition_size"))


class module(Handle):
    pass


class device(Handle):
    def get_info(self, key: int) -> str:
        return str(self._call("get_info", key))

    def register_xclbin(self, binary: xclbin) -> uuid:
        return uuid._of(self._call("register_xclbin", binary))

    def load_xclbin(self, binary: xclbin | str) -> uuid:
        opened = binary if isinstance(binary, xclbin) else xclbin(binary)
        return uuid._of(self._call("load_xclbin", opened))

    def get_xclbin_uuid(self) -> uuid:
        return uuid._of(self._call("get_xclbin_uuid"))


class hw_context(Handle):
    access_mode = _enums.access_mode
    exclusive, shared = access_mode.exclusive, access_mode.shared

    def __init__(self, *arguments: Any) -> None:
        """Takes a device, what to configure it with, a dict of wishes and a mode, or fewer."""
        if not arguments:
            return
        npu, *rest = (one for one in arguments if not isinstance(one, dict))
        if rest and isinstance(rest[0], (str, os.PathLike)):
            rest[0] = xclbin(rest[0])
        if rest and isinstance(rest[0], xclbin):
            rest[0] = npu.register_xclbin(rest[0])
        if not rest or isinstance(rest[-1], Handle):
            rest.append(self.shared)
        super().__init__(npu, *rest)

    def add_config(self, design: elf) -> None:
        self._call("add_config", design)

    def get_device(self) -> device:
        return device(0)

    def get_xclbin(self) -> xclbin:
        return xclbin._of(self._call("get_xclbin"))

    def get_xclbin_uuid(self) -> uuid:
        return self.get_xclbin().get_uuid()

    def get_mode(self) -> _enums.access_mode:
        return self.access_mode(self._call("get_mode"))


def _callers_line() -> tuple[str, int]:
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


class bo(Handle):
    flags = _enums.flags
    normal, cacheable, host_only = flags.normal, flags.cacheable, flags.host_only
    device_only, p2p, svm = flags.device_only, flags.p2p, flags.svm
    _memory: Any = None  # The host's own, which must last as long as the buffer.

    def __init__(self, device: object, size: int, flags: int, group: int | None = None) -> None:
        """Or (context, size, group), or (parent, size, offset)."""
        if isinstance(device, bo):
            super().__init__(device, size, flags)
            self._memory = device._memory
        elif group is None:
            self._allocate(device, None, size, self.normal, flags)
        else:
            self._allocate(device, None, size, flags, group)

    def _allocate(self, owner: object, memory: Any, size: int, flags: int, group: int) -> None:
        self._memory = None if memory is None else (ctypes.c_char * size).from_buffer(memory)
        address = 0 if memory is None else ctypes.addressof(self._memory)
        super().__init__(owner, address, size, flags, group, *_callers_line())

    def size(self) -> int:
        return int(self._call("size"))

    def address(self) -> int:
        return int(self._call("address"))

    def sync(self, direction: xclBOSyncDirection, size: int | None = None, offset: int = 0) -> None:
        self._call("sync", direction, self.size() if size is None else size, offset)

    def map(self) -> memoryview:
        view: Any = (ctypes.c_ubyte * self.size()).from_address(self._call("map"))
        view.owner = self._object, self._memory  # The memory lasts as long as any view of it.
        return memoryview(view).cast("B")

    def write(self, data: object, seek: int) -> None:
        with bytes_of(data) as (address, size):
            self._call("write", address, size, seek)

    def read(self, size: int, skip: int) -> Any:
        import numpy as np

        result = np.empty(size, np.int8)
        self._call("read", result.ctypes.data, size, skip)
        return result


class run(Handle):
    def set_arg(self, index: int, value: bo | int | None) -> None:
        self._call("set_arg", index, 0 if value is None else value)

    def start(self) -> None:
        call_interruptibly("run.start", self)

    def state(self) -> ert_cmd_state:
        return ert_cmd_state(self._call("state"))

    def wait(self, timeout_ms: int = 0) -> ert_cmd_state:
        return self.state()

    def wait2(self, timeout: object = None) -> ert_cmd_state | None:
        self._call("wait2")
        return None if timeout is None else self.state()

    def get_ctrl_scratchpad_bo(self) -> bo:
        return bo._of(self._call("get_ctrl_scratchpad_bo", *_callers_line()))


class kernel(Handle):
    cu_access_mode = _enums.access_mode
    exclusive, shared, none = cu_access_mode.exclusive, cu_access_mode.shared, cu_access_mode.none

    def __init__(self, *arguments: object) -> None:
        super().__init__(*(one for one in arguments if not isinstance(one, self.cu_access_mode)))

    def __call__(self, *arguments: bo | int | None) -> run:
        started = run(self)
        for index, value in enumerate(arguments):
            started.set_arg(index, value)
        started.start()
        return started

    def group_id(self, index: int) -> int:
        return int(self._call("group_id", index))


class runlist(Handle):
    def add(self, next: run) -> None:
        self._call("add", next)

    def execute(self) -> None:
        call_interruptibly("runlist.execute", self)

    def wait(self, timeout: object = None) -> ert_cmd_state | None:
        self._call("wait")
        return None if timeout is None else ert_cmd_state.ERT_CMD_STATE_COMPLETED
