"""A command that is ended early leaves no temporary file and no process."""

import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

CONTRACT = """source = "k.cc"
reference = "r.cpp"
reference_seconds = 200
arg = [{ name = "y", role = "out", count = 1 }]
"""
REFERENCE = """#include <fstream>
#include <string>
#include <unistd.h>
extern "C" void reference(int64_t*) {
  std::ofstream("running-" + std::to_string(getpid()));
  for (;;) sleep(1);
}
"""


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cleans_up(write, jobs, number):
    write("k.cc", 'extern "C" void k(int* y) { *y = 1; }')
    write("r.cpp", REFERENCE)
    write("c.toml", CONTRACT)
    os.mkdir("tmp")
    with subprocess.Popen(
        [os.environ["TILESIM"], "check", "c.toml", "-j", jobs, "--json", "report.json"],
        env=os.environ | {"TMPDIR": os.path.abspath("tmp")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not list(Path().glob("running-*")):
            assert process.poll() is None
            time.sleep(0.02)
        assert os.listdir("tmp")
        process.send_signal(number)
        assert process.wait(timeout=100) == -number
    assert not os.listdir("tmp")
    assert not Path("report.json").exists()
    for mark in Path().glob("running-*"):
        assert not Path("/proc", mark.name.removeprefix("running-")).exists()
