"""What harms a design's words without stopping it."""

import os
import resource
from functools import partial

import numpy as np
import pytest
from design_support import (
    RECEIVE,
    SHIM,
    THROUGH,
    TILES,
    T,
    X,
    copy,
    core,
    linked,
    relay,
    run_design,
    task,
)

INTO_MEMORY = "aie.flow(%shim, DMA : 0, %mem, DMA : 0)"
WAIT = " aiex.npu.dma_wait {symbol = @out}"


@pytest.fixture
def run(tilesim, write):
    return partial(run_design, tilesim, write)


@pytest.mark.parametrize(
    ("receives", "sends", "message"),
    [
        ("offset = 4", "", "S2MM 0 of tile (0, 1) writes 16 bytes past the end of '%buffer'"),
        (
            "",
            "offset = 7 sizes = [8, 8] strides = [1, 8]",
            "MM2S 0 of tile (0, 1) reads 28 bytes past",
        ),
    ],
)
def test_a_descriptor_that_leaves_its_buffer_is_found(run, receives, sends, message):
    done = run(relay(receives, sends) + INTO_MEMORY, status=1)
    assert (done.ids, message in done.text) == (["array-fault"], True), done.text


def test_a_task_that_leaves_its_buffer_is_found_if_it_starts(run):
    device = linked() + "%small = aie.buffer(%mem) : memref<8xi32>"
    configure = """%t = aiex.dma_configure_task(%mem, S2MM, 2) {
      aie.dma_bd(%small : memref<8xi32> len = 9) aie.end }"""
    assert run(device, configure + THROUGH).ids == []
    done = run(device, configure + "aiex.dma_start_task(%t)" + THROUGH, status=1)
    assert "writes 4 bytes past the end of '%small'" in done.text


def test_an_address_west_of_the_array_is_an_assumption(run):
    def program(offset):
        return f"""aiex.npu.writebd {{column = 0, row = 1, bd_id = 0, buffer_length = 64,
            buffer_offset = {offset}, valid_bd = 1}}
          aiex.npu.push_queue(0, 1, MM2S : 0) {{bd_id = 0, repeat_count = 0}} {RECEIVE}"""

    device = f"{TILES} {SHIM} aie.flow(%mem, DMA : 0, %shim, DMA : 0)"
    assert run(device, program(0)).ids == ["assumed-semantics"]
    assert run(device, program(0x20000)).ids == []


def test_a_full_queue_loses_a_task_that_aiecc_does_not_guard(run):
    first = copy("%y", "out", 9) + task("%t", "in", f"(%x : {T} len = 8)")
    guarded = run(linked(), first + "aiex.dma_start_task(%t)" * 8 + WAIT)
    assert guarded.ids == ["full-task-queue"]
    push = "aiex.npu.write32 {address = 0x1D214, value = 0}"
    assert "this task is lost" in run(linked(), first + push * 8 + WAIT, status=1).text


def test_a_later_descriptor_of_a_queued_task_is_in_use_too(run):
    sequence = f"""%t = aiex.dma_configure_task_for @in {{
        aie.dma_bd(%x : {T} len = 16) aie.next_bd ^rest
      ^rest:
        aie.dma_bd(%x : {T} offset = 16 len = 16) aie.end }}
      aiex.dma_start_task(%t) {copy("%y", "out", 9)}"""
    assert "descriptor-in-use" in run(linked(), sequence + copy("%x", "in", 1, 32, 32) + WAIT).ids
    assert run(linked(), sequence + copy("%x", "in", 2, 32, 32) + WAIT).ids == []


def test_a_task_whose_descriptor_was_rewritten_before_its_start_is_found(run):
    sequence = task("%t", "in", f"(%x : {T} offset = 32 len = 32)") + copy("%x", "in", 0, 32)
    done = run(linked(), sequence + "aiex.dma_start_task(%t)" + RECEIVE)
    assert (list(done.y), done.ids) == (list(X[:32]) * 2, ["descriptor-in-use"])


def test_a_depth_that_is_cut_gets_a_note(run):
    device = core(f"memref.copy %a, %b : {T} to {T}").replace("1 : i32", "8 : i32", 1)
    assert "'in' gets a depth of 2 on core (0, 2), not 8" in run(device).json["notes"][0]


def test_two_cores_race_unless_a_lock_orders_them(run):
    def device(acquire):
        writer = f"""%next = aie.tile(0, 3)
          %shared = aie.buffer(%next) {{sym_name = "shared"}} : {T}
          %ready = aie.lock(%next)
          aie.core(%next) {{
            %five = arith.constant 5 : i32
            affine.store %five, %shared[3] : {T}
            aie.use_lock(%ready, Release, 1)
            aie.end
          }}"""
        return core(f"{acquire} memref.copy %shared, %b : {T} to {T}", writer)

    done = run(device("aie.use_lock(%ready, AcquireGreaterEqual, 1)"))
    assert (done.y[3], done.ids) == (5, [])
    assert "core (0, 3) writes byte 12 of 'shared' and core (0, 2) reads it" in run(device("")).text


def test_two_channels_race_unless_a_lock_orders_them(run):
    device = relay("", "") + INTO_MEMORY
    sequence = THROUGH.replace("{id = 0", "{issue_token = true, id = 0") + WAIT.replace("out", "in")
    assert run(device, sequence).ids == []
    assert run(device.replace("init = 0", "init = 1"), sequence).ids == ["data-race"]


def test_a_parameter_is_ordered_by_a_task_and_by_its_token(run):
    body = f"""memref.copy %a, %b : {T} to {T}
      %k = affine.load %rtp[0] : memref<1xi32> affine.store %k, %b[0] : {T}"""
    device = core(body, '%rtp = aie.buffer(%core) {sym_name = "rtp"} : memref<1xi32>')
    first, second = (f"aiex.npu.rtp_write(@rtp, 0, {value})" for value in (1, 2))
    assert run(device, first + THROUGH + second).ids == []
    hasty = first + THROUGH.replace("aiex.npu.dma_wait", second + " aiex.npu.dma_wait")
    assert run(device, hasty).ids == ["data-race"]


def test_a_release_of_what_is_not_held_is_found(run):
    body = f"memref.copy %a, %b : {T} to {T}" + " aie.objectfifo.release @in(Consume, 1)" * 2
    assert "releases an object that it does not hold" in run(core(body), status=1).text


def test_an_object_that_is_released_half_written_is_found(run):
    body = f"""affine.for %i = 0 to 40 {{
      %v = affine.load %a[%i] : {T} affine.store %v, %b[%i] : {T} }}"""
    done = run(core(body))
    assert done.ids == ["unwritten-output"]
    assert "96 of the 256 bytes of 'out_buff_0' unwritten, the first at 160" in done.text


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer reserves terabytes")
def test_32_cores_run_under_a_memory_cap_and_recursion_ends_in_a_finding(run):
    cores = "".join(
        f"%t{at} = aie.tile({at // 4}, {at % 4 + 2}) aie.core(%t{at}) {{ aie.end }}\n"
        for at in range(1, 32)
    )
    device = core(f"func.call @f(%b) : ({T}) -> ()", f"func.func private @f({T}) {cores}")
    kernel = """__attribute__((noinline)) int down(int n) { return n ? down(n - 1) * n + 1 : 0; }
      extern "C" void f(int* y) { for (int i = 0; i < 64; ++i) y[i] = down(DEPTH); }"""
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (3_000_000 * 1024, before[1]))
    try:
        assert list(run(device, kernel=kernel.replace("DEPTH", "3")).y) == [10] * 64
        assert run(device, kernel=kernel.replace("DEPTH", "99999"), status=1).ids == [
            "stack-overflow"
        ]
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def test_recursion_with_large_host_frames_ends_in_a_finding(run):
    # Values that live across a call take room on the host's stack, and none in the guest's frame.
    numbers = range(300)
    loads = "".join(f"auto v{n} = *(volatile v32int32*)y;" for n in numbers)
    stores = "".join(f"*(volatile v32int32*)y = v{n};" for n in numbers)
    kernel = f'extern "C" void f(int* y) {{ {loads} if (y[0] != 1) f(y); {stores} }}'
    device = core(f"func.call @f(%b) : ({T}) -> ()", f"func.func private @f({T})")
    assert "stack-overflow" in run(device, kernel=kernel, status=1).ids


def test_words_that_come_while_the_host_wakes_are_kept_with_a_finding(tilesim, write):
    unawaited = copy("%x", "in", 0) + copy("%y", "out", 1)
    sequence = f"aie.runtime_sequence(%x: {T}, %y: {T}) {{ {unawaited} }}"
    write("aie.mlir", f"aie.device(npu2) {{ {linked()} {sequence} }}")
    np.save("x.npy", X)
    done = tilesim("run", "aie.mlir", "--arg", "in:x.npy", "--arg", "inout:zeros:y.npy")
    assert (done.returncode, [one["id"] for one in done.json["findings"]]) == (0, ["data-race"])
    assert f"{X.nbytes} bytes reach %y after the sequence has ended" in done.text
    assert np.array_equal(np.load("y.npy"), X)
