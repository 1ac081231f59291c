"""`tilesim exec` as the parent of a program."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from container_support import AddDesign, assemble, unhurried
from xrt_support import command_for, run_host

STALE = "x = synced(X); words(x)[0] = 9; opened()(x, xrt.ext.bo(device, 256)).wait()\n"


def tilesim_exec(*words):
    command = [os.environ["TILESIM"], "exec", *words]
    return subprocess.run(command, input="typed", capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("dashes", [["--"], []])
def test_the_program_gets_its_words_and_its_input_and_gives_its_status(dashes):
    words = ["-include", "--json", "[a,b]", "--", "", "--help", "run"]
    program = "import sys; print(sys.argv[1:], input()); sys.exit(7)"
    done = tilesim_exec("--device", "NPU1", *dashes, sys.executable, "-c", program, *words)
    assert (done.returncode, done.stdout) == (7, f"{words} typed\n")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "name a program"),
        (["--", "./absent"], "cannot run './absent'"),
        (["--device", "npu3", "--", "echo"], "npu3"),
        (["--allow", "missing-sink", "--", "echo"], "missing-sync"),
        (["--json", "insts.bin", "--", "echo", "insts.bin"], "reads it"),
    ],
)
def test_a_bad_request_starts_nothing(words, complaint):
    done = tilesim_exec(*words)
    assert (done.returncode, done.stdout) == (2, "") and complaint in done.stderr


def test_the_devices_name_suits_the_flag_or_a_binary_on_the_command_line():
    AddDesign("aie2").save()
    program = "import pyxrt; print(pyxrt.device(0).get_info(pyxrt.xrt_info_device.name))"
    host = ["--", sys.executable, "-c", program]
    assert tilesim_exec(*host).stdout == "RyzenAI-npu4\n"
    assert tilesim_exec(*host, "--xclbin=final.xclbin").stdout == "RyzenAI-npu1\n"
    assert tilesim_exec("--device", "npu1", *host).stdout == "RyzenAI-npu1\n"


def test_an_error_fails_the_command_whatever_hides_it():
    host = command_for(STALE)[-2:]
    done = tilesim_exec("--json", "-", "--", "sh", "-c", '"$@"; "$@"; echo $?', "sh", *host)
    assert done.returncode == 1 and "\n1\n" in done.stderr
    report = json.loads(done.stdout)
    assert [one["count"] for one in report["findings"]] == [2]
    assert (report["ok"], len(report["designs"])) == (False, 2)
    run_host(STALE + "import os; os._exit(0)", status=1)
    run_host(STALE + "exit(3)", status=3)


def test_a_host_that_crashes_still_leaves_its_reports():
    host = "y = synced(X); opened()(y, y).wait(); import os; os.abort()"
    done = run_host(host, "--html", "page.html", status=-signal.SIGABRT)
    [design] = done.report["designs"]
    assert design["name"] == "./final.xclbin"
    assert [design["dispatches"][0]["cycles"]] == design["report"]["cycles"] > [64]
    assert '"kind":"design"' in Path("page.html").read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_dispatch_that_would_not(number):
    spin = AddDesign()
    spin.program = lambda: assemble(unhurried("again:\nadd r0, r0, #1\nj #again"), "aie2p")
    spin.save()
    host = """
        import threading
        threading.Timer(0.3, print, ["running"], {"flush": True}).start()
        opened()(synced(X), synced(X))
    """
    command = command_for(host, "--max-cycles", str(10**15))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"running\n"
            process.send_signal(number)
            assert process.wait(60) == -number
        finally:
            process.kill()
    done = run_host("print(opened()(synced(X), synced(X)).wait())", "--max-cycles=9999", status=1)
    assert "TIMEOUT" in done.stdout and done.found == [("cycle-limit", "error")]
