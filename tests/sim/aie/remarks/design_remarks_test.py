"""tilesim remarks, on whole designs."""

import pytest

KERNELS = """#include <aie_api/aie.hpp>
extern "C" void add_one(const int32_t* __restrict x, int32_t* __restrict y) {
  for (int i = 0; i < 16; ++i, x += 16, y += 16) aie::store_v(y, aie::add(aie::load_v<16>(x), 1));
}
extern "C" void divide(const int32_t* x, int32_t* y) {
  for (int i = 0; i < 256; ++i) y[i] = (float)x[i] / (float)y[i];
}
"""
T = "memref<256xi32>"


def worker(column, kernel, attributes=""):
    return f"""%shim{column} = aie.tile({column}, 0) %tile{column} = aie.tile({column}, 2)
      aie.objectfifo @x{column}(%shim{column}, {{%tile{column}}}, 1 : i32) : !aie.objectfifo<{T}>
      %y{column} = aie.buffer(%tile{column}) : {T}
      aie.core(%tile{column}) {{
        cf.br ^forever
      ^forever:
        %x = aie.objectfifo.acquire @x{column}(Consume, 1) : {T}
        func.call @{kernel}(%x, %y{column}) : ({T}, {T}) -> ()
        aie.objectfifo.release @x{column}(Consume, 1)
        cf.br ^forever
      }} {attributes}\n"""


def device(body):
    return f"""aie.device(npu2) {{
      func.func private @add_one({T}, {T})
      func.func private @divide({T}, {T})
      {body} }}"""


@pytest.fixture
def remarks(write, tilesim):
    write("kernels.cc", KERNELS)

    def run(body, *words):
        write("aie.mlir", device(body))
        return tilesim("remarks", "aie.mlir", *words)

    return run


def loops_in(build, function):
    return [loop for loop in build["loops"] if loop["function"] == function]


def test_each_distinct_core_gets_its_body_and_its_own_kernels(remarks, tilesim):
    small = "{stack_size = 64 : i32}"
    body = worker(0, "add_one") + worker(1, "divide", small) + worker(2, "add_one")
    done = remarks(body, "kernels.cc")
    assert (done.returncode, done.json["target"]) == (0, "aie2p"), done.text
    adds, divides = done.json["builds"]
    assert (adds["entry"], divides["entry"]) == ("core_0_2", "core_1_2")
    assert [core["column"] for core in adds["cores"]] == [0, 2]
    assert {loop["function"] for loop in adds["loops"]} == {"core_0_2", "add_one"}
    assert {loop["file"] for loop in loops_in(adds, "core_0_2")} == {"aie.mlir"}
    assert (adds["libcalls"], "__divsf3" in divides["libcalls"]) == ([], True)
    assert (adds["stack_budget"], divides["stack_budget"]) == (1024, 64)

    alone = tilesim("remarks", "kernels.cc", "--target", "aie2p", "--entry", "add_one")
    assert loops_in(adds, "add_one") == alone.json["builds"][0]["loops"]
    in_design = [one["id"] for one in done.json["findings"] if one["file"] == "aie.mlir"]
    assert len(in_design) == 1, done.text
    assert "stack" in in_design[0]


def test_kernels_that_are_not_given_are_named_and_are_no_libcalls(remarks):
    done = remarks(worker(0, "add_one"))
    (build,) = done.json["builds"]
    assert (done.returncode, done.json["findings"]) == (0, []), done.text
    assert (build["missing_kernels"], build["libcalls"]) == (["add_one"], [])
    assert build["deepest_path"] == ["core_0_2"]


def test_a_design_with_no_core_is_accepted(remarks):
    done = remarks("%tile = aie.tile(0, 2)")
    assert (done.returncode, done.json["builds"], "accepted" in done.text) == (0, [], True)


@pytest.mark.parametrize(
    "body",
    [
        "%tile = aie.tile(0, 2) %b = aie.buffer(%tile) : memref<20000xi32>",
        f"aie.runtime_sequence(%x: {T}) {{ aiex.npu.dma_wait {{symbol = @nothing}} }}",
    ],
    ids=["buffers", "sequence"],
)
def test_what_a_run_would_refuse_is_refused(remarks, body):
    done = remarks(body)
    assert (done.returncode in (2, 3), "aie.mlir:4" in done.text) == (True, True), done.text


def test_a_core_that_cannot_be_linked_is_an_error(remarks, write):
    write("other.cc", "")
    done = remarks(worker(0, "add_one", '{link_with = "other.o"}'), "kernels.cc", "other.cc")
    assert (done.returncode, [one["severity"] for one in done.json["findings"]]) == (1, ["error"])


def test_the_baseline_has_its_own_design_and_kernels(remarks, write):
    write("base/aie.mlir", device(worker(0, "add_one")))
    write("base/kernels.cc", KERNELS.replace("i < 16;", "i < 12;"))
    done = remarks(worker(0, "add_one"), "kernels.cc", "--baseline-sources", "base")
    changed = done.json["baseline"]["changed"]
    assert any(row.startswith("core_0_2/loop/add_one/") for row in changed), done.text


def test_a_kernels_flags_are_not_for_a_design(remarks):
    assert "--stack is not for a design" in remarks("", "--stack", "64").text


def test_each_device_that_the_sequence_loads_is_reported(write, tilesim):
    stages = [
        device(worker(0, kernel)).replace("(npu2)", f"(npu2) @{name}")
        for name, kernel in [("up", "add_one"), ("down", "divide")]
    ]
    sequence = "aie.runtime_sequence() { aiex.configure @up {} aiex.configure @down {} }"
    write("aie.mlir", f"module {{ aie.device(npu2) {{ {sequence} }} {' '.join(stages)} }}")
    done = tilesim("remarks", "aie.mlir")
    assert [(build["entry"], build["missing_kernels"]) for build in done.json["builds"]] == [
        ("up_core_0_2", ["add_one"]),
        ("down_core_0_2", ["divide"]),
    ]
