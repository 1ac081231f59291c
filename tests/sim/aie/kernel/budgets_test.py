"""What a run or the static report can tell of the stack, program memory and trip counts."""

import pytest


def found(done):
    return [(finding["id"], finding["severity"]) for finding in done.json["findings"]]


@pytest.fixture
def run(tilesim, write):
    def run_kernel(text, *flags):
        write("k.cc", text)
        return tilesim("run", "k.cc", "--target", "aie2p", "--allow", "libcall", *flags)

    return run_kernel


# Xilinx/mlir-air#1354 reports 64 bytes for each of two frames under a float divide.
@pytest.mark.parametrize(("operator", "more"), [("+", 0), ("*", 64), ("/", 128)])
def test_runtime_routines_take_stack(run, tilesim, operator, more):
    text = f"""extern "C" void k(float* y) {{
      volatile float kept[250];
      for (int i = 0; i < 250; ++i) kept[i] = 2;
      *y = kept[0] {operator} kept[249]; }}"""
    done = run(text, "--arg", "out:y.npy:1")
    static = tilesim("remarks", "k.cc", "--target", "aie2p")
    assert done.json["stack_bytes"] == 1024 + more
    assert found(done) == found(static) == [("stack-overflow", "warning")] * (more > 0)
    assert found(run(text, "--arg", "out:y.npy:1", "--stack", 1024 + more)) == []


def test_a_callers_spills_lie_under_its_callees(run):
    text = """#include <aie_api/aie.hpp>
      [[gnu::noinline]] void leaf(int* y) { volatile int kept[64]; kept[*y & 63] = 1; }
      extern "C" void k(int* y) {
        aie::vector<int, 16> held[24];
        _Pragma("unroll") for (int i = 0; i < 24; ++i) held[i] = aie::load_v<16>(y + 16 * i);
        CALL;
        _Pragma("unroll") for (int i = 0; i < 24; ++i) aie::store_v(y + 16 * (23 - i), held[i]);
      }"""
    flags = ["--stack", 8192, "--arg", "inout:zeros:384:y.npy"]
    without, calling = (
        run(text, f"-DCALL={call}", *flags).json["stack_bytes"] for call in ("event0()", "leaf(y)")
    )
    assert without > 256
    assert calling >= without + 256


def test_program_memory_counts_the_entries_that_run(run):
    text = "".join(
        f"""extern "C" void {name}(volatile int* y) {{
          _Pragma("clang loop unroll(full)")
          for (int i = 0; i < 1000; ++i) y[i % 16] = y[i % 8] * (i + 100000); }}"""
        for name in "abc"
    )
    first = ["--entry", "a", "--arg", "inout:zeros:16:y.npy"]
    assert found(run(text, *first)) == []
    done = run(text, *first, "--then", "b", "--arg", "same:0", "--then", "c", "--arg", "same:0")
    assert (done.returncode, found(done)) == (1, [("program-memory", "error")])


@pytest.mark.parametrize(
    ("bound", "broken"), [("2", True), ("4", False), ("64", False), ("900", True), ("n", False)]
)
def test_remarks_names_a_promise_that_a_constant_breaks(tilesim, write, bound, broken):
    write(
        "k.cc",
        f"""extern "C" void k(int* y, int n) {{
          #pragma clang loop min_iteration_count(4) max_iteration_count(64)
          for (int i = 0; i < {bound}; ++i) y[i] += i;
        }}""",
    )
    done = tilesim("remarks", "k.cc", "--target", "aie2")
    lines = [one["line"] for one in done.json["findings"] if one["id"] == "broken-promise"]
    assert (done.returncode, lines) == (0, [3] * broken)
