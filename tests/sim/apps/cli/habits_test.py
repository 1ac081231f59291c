"""explain, init, deliberate findings, colour and suggestions."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

# It divides in a loop, and leaks a mode.
KERNEL = """#include <aie_api/aie.hpp>
volatile int x = 7;
extern "C" void f(int by) {
  ABOVE
  for (int i = 0; i < 8; ++i) x = x / by; BESIDE
  aie::set_saturation(aie::saturation_mode::saturate);
}
"""
RUN = ["run", "k.cc", "--target", "aie2p", "--arg"]


@pytest.fixture
def run(write, tilesim):
    def run_kernel(*flags, above="", beside="", by=1):
        write("k.cc", KERNEL.replace("ABOVE", above).replace("BESIDE", beside))
        return tilesim(*RUN, by, *flags)

    return run_kernel


def ids(done):
    return {finding["id"] for finding in done.json["findings"]}


def test_each_finding_points_to_its_lesson(run, tilesim):
    done = run()
    assert (done.returncode, ids(done)) == (0, {"libcall", "mode-leak"})
    assert "see tilesim explain libcall" in done.text
    lesson = tilesim("explain", "LibCall")
    assert [one["id"] for one in lesson.json["lessons"]] == ["libcall"]
    assert "Repair: " in lesson.text
    assert "```" not in lesson.text
    assert "address-truncation " in tilesim("explain").text


@pytest.mark.parametrize(
    ("marks", "is_silenced"),
    [
        ({"beside": "// tilesim: allow libcall"}, True),
        ({"beside": "/* Once a frame. TileSim:allow  inexact_add , libcall */\r"}, True),
        ({"above": "// tilesim: allow libcall"}, True),
        ({"above": "x = 9;  // tilesim: allow libcall"}, False),
        ({"beside": "// tilesim: allow libcalls, mode-leak"}, False),
    ],
)
def test_a_comment_silences_its_own_line(run, marks, is_silenced):
    assert ids(run(**marks)) == {"mode-leak"} | (set() if is_silenced else {"libcall"})


def test_flags_silence_a_run_and_make_the_rest_errors(run):
    strict = run("--allow", "libcall", "--werror")
    assert strict.returncode == 1
    assert [(one["id"], one["severity"]) for one in strict.json["findings"]] == [
        ("mode-leak", "error")
    ]
    assert run("--allow", "libcall,mode-leak", "--werror").returncode == 0


def test_the_error_that_stops_a_run_cannot_be_silenced(run):
    done = run("--allow", "undefined-behaviour", by=0)
    assert (done.returncode, "undefined-behaviour" in ids(done)) == (1, True)


def test_remarks_can_fail_on_a_warning(run, tilesim):
    run()
    assert tilesim("remarks", "k.cc", "--target", "aie2p", "--werror").returncode == 1


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (["chek", "c.toml"], "check"),
        (["explain", "lib-cal"], "libcall"),
        ([*RUN, "1", "--allow", "mode-leek"], "mode-leak"),
        ([*RUN, "1", "--rounding", "conv_evn"], "conv_even"),
    ],
)
def test_a_near_miss_gets_a_suggestion(write, tilesim, words, meant):
    write("k.cc", 'extern "C" void f(int) {}')
    done = tilesim(*words)
    assert (done.returncode, f"did you mean '{meant}'?" in done.text) == (2, True)


def test_colour_is_only_for_a_terminal(run):
    assert "\x1b" not in run().text
    reader, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run([os.environ["TILESIM"], *RUN, "1"], stderr=terminal, env=environment, check=True)
    assert b"\x1b[" in os.read(reader, 4096)


def test_init_writes_a_contract_that_passes_once_the_reference_is_filled_in(write, tilesim):
    write(
        "kernels/k.cc",
        """#include <aie_api/aie.hpp>
        extern "C" void f(const int8* x, int16* y, int n) {
          for (int i = 0; i < n; ++i) y[i] = x[i] * GAIN;
          aie::set_saturation(aie::saturation_mode::saturate);
        }""",
    )
    assert tilesim("init", "kernels/k.cc", "-DGAIN=3").returncode == 0
    assert tilesim("check", "kernels/k.toml").returncode == 3

    reference = Path("kernels/k_reference.cpp")
    filled = reference.read_text().replace(
        "#error", "for (int i = 0; i < n; ++i) y[i] = 3 * x[i];//"
    )
    reference.write_text(filled)
    assert tilesim("check", "kernels/k.toml").returncode == 0
    assert tilesim("init", "kernels/k.cc", "-DGAIN=3").returncode == 2
    assert reference.read_text() == filled

    contract = Path("kernels/k.toml").read_text()
    write("kernels/k.toml", "werror = true\n" + contract)
    assert tilesim("check", "kernels/k.toml").returncode == 1
    write("kernels/k.toml", 'werror = true\nallow = ["mode-leak"]\n' + contract)
    assert tilesim("check", "kernels/k.toml").returncode == 0
