"""check, diff, mutate and init, on the design examples/designs/peak.mlir."""

import json
import re
import shutil
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

DESIGNS = Path(__file__).parents[3] / "examples" / "designs"
RANDOM = ("--data", "random")


@pytest.fixture
def edit(write):
    """Copies the example to the working folder, with a reference that compiles quickly."""
    for path in DESIGNS.glob("peak*"):
        shutil.copy(path, ".")
    write(
        "references/peak.cpp",
        """extern "C" void reference(const int64_t* frame, int64_t* peaks) {
          for (int i = 0; i < 512; ++i)
            if (i < 64 || frame[i] > peaks[i % 64]) peaks[i % 64] = frame[i];
        }""",
    )

    def replace(name, old, new):
        assert old in Path(name).read_text()
        write(name, Path(name).read_text().replace(old, new))

    return replace


def test_the_example_keeps_its_contract_and_its_trap_needs_a_second_dispatch(tilesim):
    done = tilesim("check", DESIGNS / "peak.toml", DESIGNS / "peak_stale.toml", "-j1")
    assert [(case["name"], case["ok"]) for case in done.json["cases"]] == [
        ("peak/x3/aie2p", True),
        ("peak/x1/aie2p", True),
        ("peak/x2/aie2p", False),
    ], done.text
    repaired, _, stale = done.json["cases"]
    assert (repaired["n_checked"], repaired["cycles_range"]["n"]) == (5 * 3 * 64, 3)
    assert (repaired["findings"], done.json["unreached"]) == ([], [])
    assert stale["runs"][0]["outputs"][0]["first_bad_index"] >= 64
    assert "suspect state that an earlier call left" in done.text
    assert re.search(r"peaks\[\d+\] of call 1 is", done.text)


def test_the_page_junit_and_coverage(tilesim, edit):
    edit(
        "peak.cc",
        "row, int16_t* __restrict running) {",
        "row, int16_t* running) {\nif (!row)\n*running = 1;",
    )
    done = tilesim("check", "peak_stale.toml", *RANDOM, "--html", "p.html", "--junit", "j.xml")
    assert [(one["file"], one["line"]) for one in done.json["unreached"]] == [("peak.cc", 7)]
    cases = list(ElementTree.parse("j.xml").iter("testcase"))
    assert [case.find("failure") is None for case in cases] == [True, False]
    page = json.loads(re.search('type="application/json">(.*)</', Path("p.html").read_text())[1])
    view = page["views"][1]
    assert (view["maps"][0]["words"], len(view["design"]["report"]["cycles"])) == (128, 2)
    assert all(track["spans"] for track in view["design"]["tracks"])
    assert {"peak.mlir", "peak.cc"} <= set(page["sources"])


def test_a_deadlock_and_a_kernel_that_does_not_compile_fail_their_cases(tilesim, edit):
    edit("peak.mlir", "constant 8", "constant 9")
    done = tilesim("check", "peak.toml")
    assert (done.returncode, done.json["cases"][0]["findings"][0]["id"]) == (1, "deadlock")
    edit("peak.cc", "lanes = 32", "lanes =")
    done = tilesim("check", "peak.toml")
    assert (done.returncode, "peak.cc:3" in done.json["cases"][0]["error"]) == (3, True)


def test_a_placeholder_runs_on_both_targets_and_objects_take_names_and_prefixes(tilesim, edit):
    edit("peak.mlir", "npu2", "NPUDEVICE")
    edit("peak.mlir", "@fold", "@a_fold")
    declaration = "private @a_fold(memref<64xi16>, memref<64xi16>)"
    edit("peak.mlir", declaration, declaration + ' attributes {link_with = "a.o"}')
    edit("peak.toml", '["peak.mlir", ', '["peak.cc,object=a.o,prefix=a_,-DSTALE", "peak.mlir", ')
    done = tilesim("check", "peak.toml", *RANDOM)
    assert done.returncode == 0, done.text
    assert [case["target"] for case in done.json["cases"]] == ["aie2", "aie2p"]


def test_only_the_valid_part_of_an_output_need_be_written(tilesim, edit):
    edit("peak.toml", '"out" }]', '"out", count = 80 }]\nout_valid = 64')
    done = tilesim("check", "peak.toml", *RANDOM)
    assert (done.returncode, done.json["cases"][0]["findings"]) == (0, []), done.text


def test_diff_sees_the_design_and_its_kernels(tilesim, edit):
    def diff():
        done = tilesim("diff", "peak.toml", "--baseline-sources", DESIGNS, *RANDOM)
        return done.returncode, done.json["cases"][0]

    status, case = diff()
    assert (status, case["same_code"]) == (0, True)
    wait = "aiex.npu.dma_wait"
    edit(
        "peak.mlir",
        wait,
        f"aiex.npu.write32 {{address = 0x20F000 : ui32, value = 1 : ui32}} {wait}",
    )
    status, case = diff()
    assert (status, case["same_code"], case["cycles"][0] < case["cycles"][1]) == (0, False, True)
    edit("peak.cc", "aie::max", "aie::min")
    status, case = diff()
    assert (status, case["words_differ"]) == (1, 3 * 64)


def test_mutate_breaks_each_kernel(tilesim, edit):
    done = tilesim("mutate", "peak.toml", *RANDOM, "-j1")
    assert done.returncode == 0, done.text
    lines = Path("peak.cc").read_text().splitlines()
    loops = {number for number, line in enumerate(lines, 1) if "for (" in line}
    assert loops <= {mutant["line"] for mutant in done.json["mutants"] if mutant["killed"]}


def test_init_writes_a_contract_that_dispatches_twice(tilesim, edit):
    Path("peak.toml").unlink()
    assert tilesim("init", "peak.mlir", "peak.cc,-DSTALE").returncode == 0
    assert (
        "reference(const int64_t* frame, int64_t* peaks)" in Path("peak_reference.cpp").read_text()
    )
    shutil.copy("references/peak.cpp", "peak_reference.cpp")
    assert tilesim("check", "peak.toml", *RANDOM).returncode == 1
    edit("peak.toml", ",-DSTALE", "")
    assert tilesim("check", "peak.toml", *RANDOM).returncode == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("calls = 3", 'entry = "fold"', "peak.toml:3: 'entry' has no use in a design"),
        ("calls = 3", 'targets = "aie2"', "the design is for npu2"),
        ("calls = 3", 'targets = "rv64-ame"', "peak.toml:3: 'targets'"),
        ("calls = 3", 'sequence = "other"', "must name one of: sequence"),
        ("calls = 3", "parameters = { gain = 2 }", "gain"),
        ('"in"', '"in", count = 500', "peak.toml:4: 'frame' has 500 elements, but the sequence"),
        ('"in"', '"in", bank = 1', "peak.toml:4: 'frame' is a host buffer"),
        (', { name = "peaks", role = "out" }', "", "takes 2 arguments, but was given 1"),
        ('"peak.cc"', '"peak.mlir"', "peak.toml:1: a design is one .mlir file"),
        ('"peak.mlir"', '"peak.mlir,-DX"', "takes no suffix"),
        ('"peak.mlir", "peak.cc"]', '"peak.cc"]\ndevice = "main"', "'device' is for a source that"),
    ],
)
def test_a_mistake_is_named(tilesim, edit, old, new, message):
    edit("peak.toml", old, new)
    done = tilesim("check", "peak.toml")
    assert (done.returncode, message in done.text) == (2, True), done.text
