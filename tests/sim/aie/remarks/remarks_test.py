"""The static report as a user, or a script written for mlir-aie's own report, meets it."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ADD = """#include <aie_api/aie.hpp>
#include "tile.h"
extern "C" void add(const int32* __restrict x, int32* __restrict y) {
  _Pragma("clang loop unroll(disable)")
  for (int i = 0; i < TILE; i += 16) {
    aie::store_v(y + i, aie::add(aie::load_v<16>(x + i), 3));
  }
}
"""
DIVIDE = """extern "C" void divide(float* x, float d, int n) {
#pragma clang loop unroll(full)
  for (int i = 0; i < n; ++i) x[i] /= d;
}
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def load(name):
    return json.loads(Path(name).read_text())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("k.cc", ADD + DIVIDE)
    write("tile.h", "#define TILE 1024\n")


def tilesim(*words):
    return subprocess.run(
        [os.environ["TILESIM"], *words], capture_output=True, text=True, timeout=120
    )


def remarks(*flags, source="k.cc"):
    return tilesim("remarks", source, "--target", "aie2p", *flags)


def test_every_entry_is_a_build_and_warnings_leave_the_status_alone():
    done = remarks("--json", "-", "--stack", "2048")
    assert done.returncode == 0
    report = json.loads(done.stdout)
    assert (report["schema"], report["target"], report["stack_budget"]) == (1, "aie2p", 2048)
    assert [(build["entry"], build["libcalls"]) for build in report["builds"]] == [
        ("add", []),
        ("divide", ["__divsf3"]),
    ]
    found = {(finding["id"], finding["file"], finding["line"]) for finding in report["findings"]}
    assert found == {(name, "k.cc", 11) for name in ("ignored-pragma", "libcall", "not-pipelined")}
    assert done.stderr.count("prediction") == 2
    assert re.search(r"k\.cc:5 +\d+ +\d+ +64 +\d+ +yes +yes", done.stderr)
    assert "L02" in done.stderr


def test_rows_have_upstreams_names_units_and_order():
    assert remarks("--entry", "add", "--out", "rows.json").returncode == 0
    rows = load("rows.json")
    assert [(re.sub(r"loop/add/[^/]+", "loop", row["name"]), row["unit"]) for row in rows] == [
        ("add/unpipelined_loops", "loops"),
        ("add/non_zol_loops", "loops"),
        ("add/missing_bank_loads", "loads"),
        ("add/pass_failed_warnings", "warnings"),
        ("add/pm_bytes", "bytes"),
        ("add/libcalls", "symbols"),
        ("add/kernel_stack_bytes", "bytes"),
        ("add/loop/II", "cycles"),
        ("add/loop/II_x_trips", "cycles"),
        ("add/loop/not_zol", "loops"),
    ]
    assert all("predicted" in row["extra"] for row in rows)
    ii, product, _ = rows[-3:]
    assert re.fullmatch(
        r"NS=\d+ pro=\d+ epi=\d+ zol=True trips=64 via=\w+pipeliner at k\.cc:5", ii["range"]
    )
    assert product["value"] == 64 * ii["value"] > 0


def test_meta_has_upstreams_keys():
    assert remarks("--meta", "meta.json").returncode == 0
    meta = load("meta.json")
    assert list(meta) == ["kernels", "failed"]
    build = meta["kernels"]["divide"]
    assert " ".join(build) == (
        "source symbol object loops missing_bank_loads pass_failed_warnings pass_failed pm_bytes "
        "pm_bytes_by_function libcalls kernel_stack_bytes stack_budget schedule_notes"
    )
    assert re.match(r"k\.cc:11:3: warning: loop not unrolled", build["pass_failed"][0])
    (loop,) = build["loops"].values()
    assert " ".join(loop) == (
        "function block ii ns prologue_bundles epilogue_bundles pipelined pipeliner missed_reason "
        "zol bundle_count byte_count trips file line"
    )
    assert (loop["ii"], loop["pipelined"], loop["trips"], loop["line"]) == (None, False, None, 11)


@pytest.mark.parametrize("flags", [["--schedule"], ["--schedule", "5"], ["--schedule=6"]])
def test_a_schedule_has_a_row_for_each_bundle(flags):
    done = remarks(*flags, "--entry", "add", "--json", "report.json")
    (loop,) = load("report.json")["builds"][0]["loops"]
    header, *bundles = done.stdout.split("each cell is")[1].splitlines()[1:]
    assert header.split() == ["cycle", "lda", "ldb", "st", "alu", "mv", "vec"]
    assert len(bundles) == loop["ii"]
    assert any(bundle.split()[3].startswith("store") for bundle in bundles)


def test_a_baseline_folder_stands_in_for_the_sources():
    write("base/k.cc", ADD + DIVIDE)
    write("base/tile.h", "#define TILE 2048\n")
    done = remarks("--baseline-sources", "base", "--meta", "meta.json")
    assert (done.returncode, "same code" in done.stderr) == (0, False)
    changed = load("meta.json")["baseline"]["changed"]
    (name,) = [name for name in changed if name.endswith("II_x_trips")]
    before, after = changed[name]
    assert before == 2 * after
    assert f"{len(changed)} rows differ\n" in done.stdout
    assert f"  {name}: {before} -> {after}\n" in done.stdout


def test_a_baseline_tree_stands_in_for_include_folders_that_it_has():
    for tree, tile in (("new", 1024), ("old", 2048)):
        write(f"{tree}/aie_kernels/eltwise/add.cc", '#include "vendor.h"\n' + ADD)
        write(f"{tree}/aie_runtime_lib/tile.h", f"#define TILE {tile}\n")
    write("new/third_party/vendor.h", "")
    flags = [
        "-Inew/aie_runtime_lib/",
        "-Inew/third_party",
        "--baseline-sources",
        "old",
        "--json",
        "-",
    ]
    baseline = json.loads(remarks(*flags, source="new/aie_kernels/eltwise/add.cc").stdout)[
        "baseline"
    ]
    assert baseline["current_sources"] == str(Path("new").absolute())
    assert any(name.endswith("II_x_trips") for name in baseline["changed"])


def test_arms_that_differ_only_in_a_comment_are_called_the_same():
    write("base/k.cc", "// An older comment.\n" + ADD + DIVIDE)
    write("base/tile.h", "#define TILE 1024\n")
    done = remarks("--baseline-sources", "base")
    assert "0 rows differ" in done.stdout
    assert "warning: both arms compile to the same code" in done.stderr


def test_a_baseline_that_does_not_compile_keeps_the_rows():
    write("base/k.cc", "oops")
    done = remarks("--baseline-sources", "base", "--out", "rows.json", "--meta", "meta.json")
    assert (done.returncode, "in the baseline" in done.stderr) == (3, True)
    assert load("rows.json")
    assert list(load("meta.json")["baseline"]["failed"]) == ["add", "divide"]


def test_a_source_that_does_not_compile_is_named_as_failed():
    write("k.cc", "oops")
    assert (
        remarks("--out", "rows.json", "--meta", "meta.json", "--json", "report.json").returncode
        == 3
    )
    assert "oops" in load("meta.json")["failed"]["k"]
    assert "oops" in load("report.json")["error"]
    assert not Path("rows.json").exists()


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--entry", "subtract"], "no entry 'subtract'"),
        (["--schedule", "2"], "the lines with one are 5, 11"),
        (["--schedule", "five"], "--schedule"),
        (["--max-stages", "0"], "at least 1"),
        (["--baseline-sources", "nowhere"], "not a folder"),
        (["--baseline-sources", "empty"], "does not hold 'k.cc'"),
        (["--json", "rows.json"], "two outputs"),
        (["--json", "nowhere/report.json"], "cannot write"),
    ],
)
def test_a_bad_request_writes_nothing(flags, cause):
    os.mkdir("empty")
    write("rows.json", "kept")
    done = remarks("--out", "rows.json", "--meta", "meta.json", *flags)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert Path("rows.json").read_text() == "kept"
    assert not Path("meta.json").exists()


def test_run_takes_the_stage_cap_and_says_nothing_of_pragmas():
    arguments = ["--arg", "inout:zeros:4:x.npy", "--arg", "2", "--arg", "4"]
    done = tilesim(
        "run", "k.cc", "--target", "aie2p", "--entry", "divide", "--max-stages", "5", *arguments
    )
    assert done.returncode == 0
    assert not re.search("not unrolled|ignored-pragma|not-pipelined", done.stdout + done.stderr)


@pytest.mark.parametrize(("pointers", "is_pipelined"), [(7, True), (8, False)])
def test_a_loop_that_walks_every_pointer_register_is_not_pipelined(pointers, is_pipelined):
    names = [f"x{at}" for at in range(1, pointers)]
    write(
        "k.cc",
        f"""#include <aie_api/aie.hpp>
        #include <aie_api/operators.hpp>
        using namespace aie::operators;
        using V = aie::vector<int32, 16>;
        extern "C" void sum(V* __restrict y, {", ".join(f"const V* {x}" for x in names)}) {{
          _Pragma("clang loop unroll(disable)")
          for (int i = 0; i < 64; ++i) *y++ = {" + ".join(f"*{x}++" for x in names)};
        }}""",
    )
    assert ("no pointer register to spare" not in remarks().stdout) == is_pipelined


def test_a_loop_of_the_standard_library_is_placed_at_the_users_call():
    write(
        "sort.cc", '#include <algorithm>\nextern "C" void f(int* x, int n) {\nstd::sort(x, x + n);}'
    )
    loops = json.loads(remarks("--json", "-", source="sort.cc").stdout)["builds"][0]["loops"]
    assert {loop["line"] for loop in loops} == {3}
