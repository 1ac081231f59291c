"""A design means the same in each form that MLIR, mlir-aie, MLIR-AIR and IREE print."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from design_support import RECEIVE, SHIM, THROUGH, TILES, T, X, core, linked, run_design, task

GENERIC = Path(__file__).with_name("generic_form.mlir").read_text()
COPY = f"memref.copy %a, %b : {T} to {T}"


@pytest.fixture
def run(tilesim, write):
    return partial(run_design, tilesim, write)


@pytest.fixture
def run_file(tilesim, write):
    def run_text(text, *flags, status=0, out="out:y.npy"):
        write("aie.mlir", text)
        np.save("x.npy", X)
        done = tilesim("run", "aie.mlir", *flags, "--arg", "in:x.npy", "--arg", out)
        assert done.returncode == status, done.text
        return np.load("y.npy") if status == 0 else done.text

    return run_text


def test_the_generic_form(run_file):
    pieces = X.reshape(4, 2, 8).transpose(0, 2, 1).reshape(4, 16)
    expected = pieces.cumsum(axis=1) + np.array([[100], [100], [200], [100]])
    assert np.array_equal(run_file(GENERIC), expected.ravel())


def test_an_unnamed_device_of_number_8_needs_a_target(run_file):
    text = GENERIC.replace('device = 9 : i32, sym_name = "main"', "device = 8 : i32")
    assert "give --target" in run_file(text, status=2)
    assert np.array_equal(run_file(text, "--target", "npu1"), run_file(GENERIC))


@pytest.mark.parametrize(
    ("old", "new", "status", "message"),
    [
        ('"memref.load"', '"memref.prefetch"', 3, "'\"memref.prefetch\"', in this place, is not"),
        ("device = 9", "device = 99", 3, "number 99 of Device"),
        ("plio = false", "plio = false, hue = 2", 3, "attribute 'hue' of 'aie.objectfifo'"),
        ('start_task"(%task) : (index)', 'start_task"(%task, %x) : (index, !whole)', 3, "'%x' in"),
        ("1, 1, 0, 0>", "1, 0, 0, 0>", 2, "aie.mlir:46:75: these sizes leave operands over"),
        ("(%r) : (i32) -> ()", "(%r)", 2, "aie.mlir:30:20: expected ': (operand types)"),
    ],
)
def test_generic_text_that_is_unknown_or_malformed(run_file, old, new, status, message):
    assert message in run_file(GENERIC.replace(old, new), status=status)


def test_generic_operations_of_2025_among_custom_ones(run):
    device = f"""{TILES} %buffer = aie.buffer(%mem) : {T}
      %free = aie.lock(%mem) {{init = 1 : i32}}
      %full = "aie.lock"(%mem) <{{init = 0 : i32, lockID = 3 : i32}}> : (index) -> index
      "aie.shim_dma_allocation"() <{{sym_name = @in, channel_dir = 1 : i32,
          channel_index = 0 : i64, col = 0 : i64, plio = false}}> : () -> ()
      aie.shim_dma_allocation @out(S2MM, 0, 0)
      aie.flow(%shim, "DMA" : 0, %mem, "DMA" : 0)
      "aie.flow"(%mem, %shim) <{{source_bundle = 1 : i32, source_channel = 1 : i32,
          dest_bundle = 1 : i32, dest_channel = 0 : i32}}> : (index, index) -> ()
      aie.memtile_dma(%mem) {{
        aie.dma_start(S2MM, 0, ^take, ^next)
      ^take:
        aie.use_lock(%free, AcquireGreaterEqual, 1)
        aie.dma_bd(%buffer : {T}) aie.use_lock(%full, "Release", 1) aie.next_bd ^end
      ^next:
        "aie.dma_start"()[^send, ^end]
            <{{channel_dir = 1 : i32, channel_index = 1 : i32}}> : () -> i1
      ^send:
        "aie.use_lock"(%full) <{{action = 2 : i32, value = 1 : i32}}> : (index) -> ()
        "aie.dma_bd"(%buffer) <{{offset = 0 : i32, len = 64 : i32, dimensions =
            #aie<bd_dim_layout_array[<size = 8, stride = 1>, <size = 8, stride = 8>]>}}>
            : ({T}) -> ()
        aie.use_lock(%free, Release, 1)
        "aie.next_bd"()[^end] : () -> ()
      ^end:
        aie.end
      }}"""
    assert np.array_equal(run(device).y, X.reshape(8, 8).T.ravel())


def test_a_trace_in_the_generic_form(run):
    event = '#aie.trace_event<"INSTR_EVENT_0">'
    trace = f"""
      "aie.trace"(%core) <{{sym_name = "t"}}> ({{
        "aie.trace.packet"() <{{id = 3 : i32, type = 0 : i32}}> : () -> ()
        "aie.trace.event"() <{{event = {event}}}> : () -> ()
        "aie.trace.port"() <{{slot = 0 : i32, port = 1 : i32, channel = 1 : i32,
            direction = 0 : i32}}> : () -> ()
        "aie.trace.start"() <{{broadcast = 15 : i32}}> : () -> ()
        "aie.trace.stop"() <{{event = {event}}}> : () -> ()
        "aie.end"() : () -> () }}) : (index) -> ()"""
    sequence = """
      "aie.trace.host_config"() <{buffer_size = 64 : i32, routing = 0 : i32}> : () -> ()
      "aie.trace.start_config"() <{trace_config = @t}> : () -> ()"""
    assert np.array_equal(run(core(COPY, trace), sequence + THROUGH).y, X)
    wrong = core(COPY, trace.replace("channel = 1", "channel = 2"))
    assert "no such port" in run(wrong, sequence + THROUGH, status=3).text


def test_irees_wrapping_and_its_function_for_a_sequence(run_file):
    text = f"""#target = #hal.executable.target<"amd-aie", "pdi", {{flags = #x.y<a|b>}}>
      hal.executable private @e {{ hal.executable.variant public @v target(#target) {{
        builtin.module {{ aie.device(npu4) {{ {linked()}
          %far = aie.buffer(%mem) {{address = 131072 : i32, mem_bank = 0 : i32}} : {T}
          func.func @dispatch(%x: {T}, %y: {T}) {{ {THROUGH} return }} }} }} }} }}
      util.func public @main() {{ util.return }}
      {{-# dialect_resources: {{ builtin: {{ blob: "0x04000000" }} }} #-}}"""
    assert np.array_equal(run_file(text), X)


def test_mlir_airs_notes_and_arguments_of_no_size(run_file):
    any_size = "memref<*xi32>"
    sends = task("%t", "in", f"(%x : {any_size}, 0, 64)" + " {task_id = 0 : i32}")
    body = f"affine.for %i = 0 to 1 {{ {COPY} }} {{unrolled}}"
    text = f"""module {{ aie.device(npu2) @segment {{
        {core(body, attributes='{air.herd_name = "h", elf_file = "h.elf"}')}
        aie.runtime_sequence(%x: {any_size}, %y: memref<?xi32>) {{
          {sends} aiex.dma_start_task(%t) {RECEIVE.replace(T, "memref<?xi32>")} }} }}
      air.channel @channel [1, 1] }}"""
    assert np.array_equal(run_file(text, out="out:y.npy:64"), X)


def test_kernels_in_c_files_have_cs_symbols(run_file, write):
    write("k.c", "int step(int); void next(int* y) { y[0] = step(y[1]); }")
    write("step.c", "int step(int v) { return v + 1; }")
    device = core(f"{COPY} func.call @next(%b) : ({T}) -> ()", f"func.func private @next({T})")
    text = f"aie.device(npu2) {{ {device} aie.runtime_sequence(%x: {T}, %y: {T}) {{ {THROUGH} }} }}"
    assert run_file(text, "k.c", "step.c")[0] == X[1] + 1


def test_buffers_and_locks_stand_in_cores_and_sequences(run):
    body = f"""affine.for %i = 0 to 1 {{
        %own = aie.buffer(%core) : {T} = dense<"0x07000000">
        %free = aie.lock(%core) {{init = 1 : i32}}
        aie.use_lock(%free, AcquireGreaterEqual, 1)
        memref.copy %own, %b : {T} to {T} }}"""
    assert set(run(core(body)).y) == {7}
    sequence = f"""%own = aie.buffer(%mem) : {T} = dense<9>
      %t = aiex.dma_configure_task(%mem, MM2S, 0) {{
        aie.dma_bd(%own : {T}, 0, 64) {{bd_id = 0 : i32}} aie.end }}
      aiex.dma_start_task(%t) {RECEIVE}"""
    assert set(run(f"{TILES} {SHIM} aie.flow(%mem, DMA : 0, %shim, DMA : 0)", sequence).y) == {9}


def test_a_sequence_takes_index_and_affine_arithmetic(run):
    sequence = f"""%k = index.casts %n : i32 to index %twice = index.add %k, %k
      %o = affine.apply affine_map<(d0) -> ((d0 - 1) mod 16)>(%twice)
      %offset = index.castu %o : index to i64
      aiex.npu.dma_memcpy_nd(%x[0, 0, 0, %offset][2, 1, 1, 32][0, 0, 0, 1])
        {{id = 0 : i64, metadata = @in}} : {T} {RECEIVE}"""
    assert np.array_equal(run(linked(), sequence, scalar=-3).y, np.tile(X[9:41], 2))


def test_a_sequences_loop_takes_maps_for_bounds(run):
    sequence = f"""%k = index.casts %n : i32 to index
      %last = affine.for %i = max affine_map<(d0) -> (d0 - 3, 1)>(%k)
          to min affine_map<(d0) -> (d0 * 2, 9)>(%k) iter_args(%sum = %k) -> index {{
        %next = index.add %sum, %i
        affine.yield %next : index }}
      %offset = index.casts %last : index to i64
      aiex.npu.dma_memcpy_nd(%x[0, 0, 0, %offset][2, 1, 1, 32][0, 0, 0, 1])
        {{id = 0 : i64, metadata = @in}} : {T} {RECEIVE}"""
    start = 3 + sum(range(1, 6))
    assert np.array_equal(run(linked(), sequence, scalar=3).y, np.tile(X[start : start + 32], 2))
