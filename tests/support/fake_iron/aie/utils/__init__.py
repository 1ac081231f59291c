import aie

_chosen = {"tensor": None, "device": None}
if aie.__version__ != "alien":
    _DefaultNPURuntime = None


def set_tensor_class(cls):
    _chosen["tensor"] = cls


def tensor(data):
    return _chosen["tensor"](data)


def set_current_device(device):
    _chosen["device"] = device


def get_current_device(*, probe_runtime=True):
    return _chosen["device"] or (_DefaultNPURuntime.device() if probe_runtime else None)
