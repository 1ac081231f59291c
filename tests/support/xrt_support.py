"""Runs Python hosts under `tilesim exec`, in the current folder."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

START = """import numpy as np, pyxrt as xrt
TO, FROM = map(xrt.xclBOSyncDirection, (0, 1))
X = np.arange(64, dtype=np.int32)
device = xrt.device(0)

def words(buffer):
    return np.frombuffer(buffer.map(), np.int32)

def synced(data):
    buffer = xrt.bo(device, memoryview(data).nbytes, xrt.bo.host_only, 0)
    buffer.write(data, 0)
    buffer.sync(TO)
    return buffer

def added(buffer):
    buffer.sync(FROM)
    return sorted(set((buffer.read(256, 0).view(np.int32) - X).tolist()))

def opened(folder=".", instructions=None):
    context = xrt.hw_context(device, device.register_xclbin(xrt.xclbin(f"{folder}/final.xclbin")))
    kernel = xrt.kernel(context, "MLIR_AIE")
    stream = instructions or synced(open(f"{folder}/insts.bin", "rb").read())
    return lambda *buffers: kernel(3, stream, stream.size(), *buffers)

def refusal(action):
    try:
        action()
    except (RuntimeError, TypeError) as error:
        return str(error)
"""


def line_of(number):
    """Where that line of a host's own text is in its file."""
    return START.count("\n") + number


def command_for(text, *flags):
    Path("host.py").write_text(START + textwrap.dedent(text).lstrip("\n"))
    return [os.environ["TILESIM"], "exec", *flags, "--", sys.executable, "host.py"]


def run_host(text, *flags, status=0):
    """The result gains the `report`, and its findings as `found`."""
    command = command_for(text, "--json", "report.json", *flags)
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stdout + done.stderr
    done.report = json.loads(Path("report.json").read_text())
    done.found = [(one["id"], one["severity"]) for one in done.report["findings"]]
    return done
