"""XRT's enumerations, with the values of its C++ headers."""

from enum import IntEnum, IntFlag, auto


class _Enum(IntEnum):
    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __format__(self, layout: str) -> str:
        return format(str(self), layout)


class xclBOSyncDirection(_Enum):
    XCL_BO_SYNC_BO_TO_DEVICE = 0
    XCL_BO_SYNC_BO_FROM_DEVICE = 1
    XCL_BO_SYNC_BO_GMIO_TO_AIE = 2
    XCL_BO_SYNC_BO_AIE_TO_GMIO = 3


class ert_cmd_state(_Enum):
    ERT_CMD_STATE_NEW = auto()
    ERT_CMD_STATE_QUEUED = auto()
    ERT_CMD_STATE_RUNNING = auto()
    ERT_CMD_STATE_COMPLETED = auto()
    ERT_CMD_STATE_ERROR = auto()
    ERT_CMD_STATE_ABORT = auto()
    ERT_CMD_STATE_SUBMITTED = auto()
    ERT_CMD_STATE_TIMEOUT = auto()
    ERT_CMD_STATE_NORESPONSE = auto()
    ERT_CMD_STATE_SKERROR = auto()
    ERT_CMD_STATE_SKCRASHED = auto()


class xrt_info_device:
    """No Enum, whose members cannot be called `name`."""

    bdf, interface_uuid, kdma, max_clock_frequency_mhz, m2m, name, nodma, offline = range(8)
    electrical, thermal, mechanical, memory, platform, pcie_info, host = range(8, 15)
    dynamic_regions, vmr = 17, 18


class flags(_Enum):
    normal = 0
    cacheable = 1 << 24
    svm = 1 << 27
    device_only = 1 << 28
    host_only = 1 << 29
    p2p = 1 << 30


class access_mode(_Enum):
    exclusive = 0
    shared = 1
    none = 2


class buffer_access(IntFlag):
    none = local = 0
    read = 1
    write = 2
    read_write = 3
    shared = 4
    process = 8
    hybrid = 16
