"""Machine code in `remarks`, `check`, `diff`, `mutate` and `init`."""

import os

import pytest
from object_support import function, grow_stack, nops, write_object

SOURCE = """extern "C" void f(const int* x, int* y, int step) {
  for (int i = 0; i < 4; ++i) y[i] = x[i] + step;
}"""
REFERENCE = """#include <cstdint>
extern "C" void reference(const int64_t* x, int64_t* y, int64_t step) {
  for (int i = 0; i < 4; ++i) y[i] = x[i] + step;
}"""
CONTRACT = """source = "{source}"
reference = "reference.cpp"
arg = [
  {{ name = "x", role = "in", count = 4{type} }},
  {{ name = "y", role = "out", count = 4{type} }},
  {{ name = "step", role = "param", value = 5 }},
]"""
ADD = function("f", "lda r1, [p0], #4\nadd r1, r1, r0\nst r1, [p1], #4\n" * 4)
ADD_BUNDLES = 12 * 12 + 6


@pytest.fixture
def contract(write):
    def make(source, typed=True):
        write("reference.cpp", REFERENCE)
        write("k.cc", SOURCE)
        write("k.toml", CONTRACT.format(source=source, type=', type = "int32"' * typed))
        return "k.toml"

    return make


def test_remarks_counts_each_loops_bundles_and_the_stack(tilesim, write):
    inner = "movxm ls, #first\nmovxm le, #last\nmovxm lc, #9\n" + nops(64)
    inner += ".p2align 4\nfirst:\nlda r1, [p0], #4\nnop\n.p2align 4\nlast:\nlda r2, [p0], #4\n"
    outer = f"again:\n{inner}jnz r0, #again\n{nops(5)}ret lr\n{nops(5)}"
    code = function("f", f"{grow_stack('aie2', 64)}\njl #g\njl #memset\n{grow_stack('aie2', -64)}")
    code += f".p2align 4\n.type g, @function\ng:\n{grow_stack('aie2', 32)}\n.p2align 4\n{outer}"
    done = tilesim("remarks", write_object("k.o", code, "aie2"), "--schedule")
    [build] = done.json["builds"]
    assert [
        (loop["depth"], loop["zero_overhead"], loop["bound"]["kind"]) for loop in build["loops"]
    ] == [(1, False, "outer"), (2, True, "as-scheduled")]
    loop = build["loops"][1]
    # Two loads, a nop, and the one bundle that pads them.
    assert (loop["ii"], loop["resource_ii"], loop["trips"], loop["stages"]) == (4, 2, 9, None)
    assert loop["symbol"].startswith("g+0x") and f"k.o:{loop['symbol']}" in done.text
    assert (build["stack_bytes"], build["deepest_path"], build["libcalls"]) == (
        96,
        ["f", "g"],
        ["memset"],
    )
    assert not done.json["predicted"]


def test_remarks_calls_a_recursive_stack_unbounded(tilesim, write):
    write("k.s", function("f", "jl #f"))
    assert tilesim("remarks", "k.s", "--target=aie2p").json["builds"][0]["stack_bytes"] is None


def test_a_contract_judges_an_object_on_its_own_chip(tilesim, contract):
    write_object("k.o", ADD, "aie2p")
    [case] = tilesim("check", contract("k.o")).json["cases"]
    assert (case["ok"], case["target"], case["cycles"]) == (True, "aie2p", ADD_BUNDLES)
    write_object("k.o", ADD.replace("add r1", "sub r1", 1), "aie2p")
    assert tilesim("check", "k.toml").returncode == 1


def test_a_contract_must_give_an_objects_buffers_their_types(tilesim, contract):
    write_object("k.o", ADD, "aie2p")
    done = tilesim("check", contract("k.o", typed=False))
    assert done.returncode == 2 and "'x' needs a type" in done.text


@pytest.mark.parametrize("baseline", ["built", "built/k.o"])
def test_diff_holds_a_source_against_its_object(tilesim, contract, baseline):
    os.mkdir("built")
    write_object("built/k.o", ADD, "aie2")
    diff = ["diff", contract("k.cc", typed=False), "--baseline-sources", baseline]
    done = tilesim(*diff)
    [case] = done.json["cases"]
    real, predicted = case["cycles"]
    assert (done.returncode, case["target"], case["words_differ"], real) == (
        0,
        "aie2",
        0,
        ADD_BUNDLES,
    )
    assert case["prediction_error"] == pytest.approx(predicted / real - 1)
    assert (
        f"the object takes {real} cycles, and its source is predicted at {predicted}" in done.text
    )

    write_object("built/k.o", ADD.replace("add r1", "sub r1", 1), "aie2")
    miscompiled = tilesim(*diff)
    assert miscompiled.returncode == 1 and miscompiled.json["cases"][0]["words_differ"] > 0


def test_diff_tells_two_objects_apart_that_give_the_same_words(tilesim, contract):
    os.mkdir("built")
    write_object("k.o", ADD, "aie2")
    for code, is_same in ((ADD, True), (ADD.replace("r1, r0", "r0, r1"), False)):
        write_object("built/k.o", code, "aie2")
        [case] = tilesim("diff", contract("k.o"), "--baseline-sources=built").json["cases"]
        assert (case["words_differ"], case["same_code"]) == (0, is_same)


def test_what_needs_source_says_so(tilesim, contract):
    write_object("k.o", ADD, "aie2")
    done = tilesim("mutate", contract("k.o"))
    assert done.returncode == 2 and "only machine code" in done.text
