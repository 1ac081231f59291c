"""The parts of the dialect that the example designs leave out, in its older forms too."""

from functools import partial

import numpy as np
import pytest
from design_support import RECEIVE, SHIM, THROUGH, TILES, T, X, copy, relay, run_design


@pytest.fixture
def run(tilesim, write):
    return partial(run_design, tilesim, write)


def one_core(body, declarations=""):
    """A core on logical tiles, whose body has all of the input as %a and the output as %b."""
    view = f"!aie.objectfifosubview<{T}>"
    return f"""
      %shim = aie.logical_tile<ShimNOCTile>(?, ?)
      %core = aie.logical_tile<CoreTile>(?, ?)
      aie.objectfifo @in(%shim, {{%core}}, 1 : i32) : !aie.objectfifo<{T}>
      aie.objectfifo @out(%core, {{%shim}}, 1 : i32) : !aie.objectfifo<{T}>
      {declarations}
      aie.core(%core) {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c64 = arith.constant 64 : index
        %va = aie.objectfifo.acquire @in(Consume, 1) : {view}
        %a = aie.objectfifo.subview.access %va[0] : {view} -> {T}
        %vb = aie.objectfifo.acquire @out(Produce, 1) : {view}
        %b = aie.objectfifo.subview.access %vb[0] : {view} -> {T}
        {body}
        aie.objectfifo.release @out(Produce, 1)
        aie.end
      }}"""


def test_a_body_carries_values_and_chooses_with_a_runtime_parameter(run):
    body = f"""
      %zero = arith.constant 0 : i32
      %divisor = memref.load %rtp[%c1] : memref<2xi32>
      %total = scf.for %i = %c0 to %c64 step %c1 iter_args(%sum = %zero) -> (i32) {{
        %v = memref.load %a[%i] : {T}
        %negative = arith.cmpi slt, %v, %zero : i32
        %term = scf.if %negative -> (i32) {{
          %q = arith.floordivsi %v, %divisor : i32
          scf.yield %q : i32
        }} else {{
          %byte = arith.trunci %v : i32 to i8
          %wide = arith.extsi %byte : i8 to i32
          scf.yield %wide : i32
        }}
        %next = arith.addi %sum, %term : i32
        memref.store %next, %b[%i] : {T}
        scf.yield %next : i32
      }}"""
    buffer = '%rtp = aie.buffer(%core) {sym_name = "rtp"} : memref<2xi32>'
    done = run(one_core(body, buffer), "aiex.npu.rtp_write(@rtp, 1, %n) : i32 " + THROUGH, scalar=3)
    assert np.array_equal(done.y, np.where(X < 0, X // 3, X.astype(np.int8)).cumsum())


def test_a_body_branches_switches_and_takes_views(run):
    body = f"""
      %c2 = arith.constant 2 : index
      %c8 = arith.constant 8 : index
      memref.copy %a, %b : {T} to {T}
      %square = memref.reinterpret_cast %b to offset: [0], sizes: [8, 8], strides: [8, 1]
        : {T} to memref<8x8xi32>
      %end:2 = scf.while (%i = %c0, %j = %c1) : (index, index) -> (index, index) {{
        %more = arith.cmpi ult, %j, %c8 : index
        scf.condition(%more) %i, %j : index, index
      }} do {{
      ^bb0(%p: index, %q: index):
        %sum = arith.addi %p, %q : index
        scf.yield %q, %sum : index, index
      }}
      %column = memref.subview %square[0, %end#0] [8, 1] [1, 1]
        : memref<8x8xi32> to memref<8xi32, strided<[8], offset: ?>>
      cf.br ^row(%c0 : index)
    ^row(%r: index):
      %old = memref.load %column[%r] : memref<8xi32, strided<[8], offset: ?>>
      %new = scf.index_switch %r -> i32
      case 2 {{
        %half = arith.constant 5.000000e-01 : f32
        %real = arith.sitofp %old : i32 to f32
        %halved = arith.mulf %real, %half : f32
        %whole = arith.fptosi %halved : f32 to i32
        scf.yield %whole : i32
      }} default {{
        %number = arith.index_cast %r : index to i32
        %shifted = arith.shrui %old, %number : i32
        scf.yield %shifted : i32
      }}
      memref.store %new, %column[%r] : memref<8xi32, strided<[8], offset: ?>>
      %next = arith.addi %r, %c1 : index
      %again = arith.cmpi ne, %next, %c8 : index
      cf.cond_br %again, ^row(%next : index), ^done
    ^done:"""
    expected = X.reshape(8, 8).copy()
    column = expected[:, 5].copy()  # The last Fibonacci number below 8.
    expected[:, 5] = (column.view(np.uint32) >> np.arange(8, dtype=np.uint32)).view(np.int32)
    expected[2, 5] = int(column[2] / 2)
    assert np.array_equal(run(one_core(body)).y, expected.ravel())


def test_an_acquire_counts_the_objects_that_are_already_held(run):
    piece = "memref<1xi32>"
    view = f"!aie.objectfifosubview<{piece}>"
    device = f"""{TILES}
      aie.objectfifo @in(%shim, {{%core}}, 2 : i32) : !aie.objectfifo<{piece}>
      aie.objectfifo @out(%core, {{%shim}}, 1 : i32) : !aie.objectfifo<{T}>
      aie.core(%core) {{
        %room = aie.objectfifo.acquire @out(Produce, 1) : !aie.objectfifosubview<{T}>
        %y = aie.objectfifo.subview.access %room[0] : !aie.objectfifosubview<{T}> -> {T}
        affine.for %i = 0 to 63 {{
          %window = aie.objectfifo.acquire @in(Consume, 2) : {view}
          %older = aie.objectfifo.subview.access %window[0] : {view} -> {piece}
          %newer = aie.objectfifo.subview.access %window[1] : {view} -> {piece}
          %a = affine.load %older[0] : {piece}
          %b = affine.load %newer[0] : {piece}
          %square = arith.muli %a, %a : i32
          %c = arith.subi %square, %b : i32
          affine.store %c, %y[%i] : {T}
          aie.objectfifo.release @in(Consume, 1)
        }}
        aie.objectfifo.release @out(Produce, 1)
        aie.end
      }}"""
    assert np.array_equal(run(device).y[:63], X[:-1] ** 2 - X[1:])


def test_a_core_that_skips_the_lock_of_its_own_descriptor_is_warned(run):
    def device(acquire):
        return f"""{TILES} {SHIM}
          aie.flow(%core, DMA : 0, %shim, DMA : 0)
          %buffer = aie.buffer(%core) {{sym_name = "result"}} : {T} = dense<9>
          %empty = aie.lock(%core) {{init = 1 : i32}}
          %full = aie.lock(%core)
          aie.mem(%core) {{ aie.dma(MM2S, 0) [{{
            aie.use_lock(%full, AcquireGreaterEqual, 1)
            aie.dma_bd(%buffer : {T})
            aie.use_lock(%empty, Release, 1)
          }}] }}
          aie.core(%core) {{
            {acquire}
            %c = arith.constant 4 : i32
            affine.store %c, %buffer[0] : {T}
            aie.use_lock(%full, Release, 1)
          }}"""

    done = run(device("aie.use_lock(%empty, AcquireGreaterEqual, 1)"), RECEIVE)
    assert (list(done.y), done.json["findings"]) == ([4] + [9] * 63, [])
    assert "of 'result'), which the core has not acquired" in run(device(""), RECEIVE).text
    overflow = device("aie.use_lock(%empty, Release, 63)")
    assert "took lock 0 of tile (0, 2) to 64" in run(overflow, RECEIVE, status=1).text


def test_a_call_fits_integers_of_another_width_and_no_other_type(run):
    device = one_core(
        f"%k = arith.constant -5 : i32 func.call @add(%a, %b, %k) : ({T}, {T}, i32) -> ()",
        f"func.func private @add({T}, {T}, i32)",
    )
    kernel = """extern "C" void add(int* a, int* b, short k) {
      for (int i = 0; i < 64; ++i) b[i] = a[i] + k;
    }"""
    assert np.array_equal(run(device, kernel=kernel).y, X - 5)
    done = run(device, kernel=kernel.replace("short", "float"), status=3)
    assert "disagree on the type of parameter 3 of 'add'" in done.text
    assert "'add' is not defined by the sources" in run(device, status=3).text


def test_a_kernel_uses_the_cores_streams(run):
    device = f"""{TILES} {SHIM}
      aie.flow(%shim, DMA : 0, %core, Core : 0)
      aie.flow(%core, Core : 0, %shim, DMA : 0)
      func.func private @negate()
      aie.core(%core) {{ func.call @negate() : () -> () aie.end }}"""
    kernel = 'extern "C" void negate() { while (true) put_ms(-get_ss()); }'
    assert np.array_equal(run(device, kernel=kernel).y, -X)


def test_a_memory_tile_pads(run):
    pads = (
        "<const_pad_before = 1, const_pad_after = 2>, <const_pad_before = 3, const_pad_after = 1>"
    )
    device = relay("", f"len = 64 sizes = [5, 4] strides = [8, 2] pad [{pads}]")
    done = run(device + "aie.flow(%shim, DMA : 0, %mem, DMA : 0)")
    assert np.array_equal(done.y, np.pad(X.reshape(8, 8)[:5, ::2], ((1, 2), (3, 1))).ravel())


def test_packets_go_by_their_ids_and_may_keep_their_headers(run):
    def flow(number, end, attributes=""):
        return f"""aie.packet_flow({number}) {{
          aie.packet_source<%shim, DMA : 0> aie.packet_dest<{end}, DMA : 0> }} {attributes}"""

    def send(index, count, offset, number):
        return copy(
            "%x", "in", index, count, offset, f", packet = <pkt_id = {number}, pkt_type = 0>"
        )

    device = relay("", "") + flow(1, "%mem") + flow(2, "%core")
    sequence = send(2, 32, 32, 1) + send(3, 4, 0, 2) + send(4, 32, 0, 3) + RECEIVE
    assert np.array_equal(run(device + flow(3, "%mem"), sequence).y, np.r_[X[32:], X[:32]])
    # A port keeps all its headers or none, and the last flow decides, as in aiecc.
    done = run(device + flow(3, "%mem", "{keep_pkt_header = true}"), sequence)
    assert np.array_equal(done.y, np.r_[1, X[32:], 3 - 2**31, X[:30]])  # With odd parity.
    assert "keeps the headers of all its packets" in done.text
    done = run(device, send(2, 64, 0, 9) + RECEIVE, status=1)
    assert "waits to send packet 9, which no flow routes" in done.text


def test_a_sequence_programs_a_tile_through_its_registers(run):
    def write32(address, value):
        return f"aiex.npu.write32 {{address = {address}, value = {value}, column = 0, row = 2}}\n"

    device = f"""{TILES} {SHIM}
      aie.flow(%shim, DMA : 0, %core, DMA : 0)
      aie.flow(%core, DMA : 0, %shim, DMA : 0)
      memref.global "private" @bd : memref<6xi32> = dense<[0x400040, 0, 0, 0, 0, 0x2000000]>"""
    sequence = f"""
      %bd = memref.get_global @bd : memref<6xi32>
      aiex.npu.blockwrite(%bd) {{address = 0x21D000 : ui32}} : memref<6xi32>
      {write32(0x1DE04, 1 << 31)}
      aiex.npu.writebd {{column = 0, row = 0, bd_id = 0, buffer_length = 64, valid_bd = 1}}
      aiex.npu.address_patch {{addr = 0x1D004, arg_idx = 0, arg_plus = 0}}
      aiex.npu.push_queue(0, 0, MM2S : 0) {{bd_id = 0, repeat_count = 0, issue_token = false}}
      aiex.npu.sync {{column = 0, row = 2, direction = 0, channel = 0, column_num = 1, row_num = 1}}
      aiex.npu.maskwrite32 {{address = 0x200404, value = 0x1234, mask = 0xFF}}
      aiex.npu.writebd {{column = 0, row = 2, bd_id = 1, buffer_offset = 1024, buffer_length = 64,
        d0_size = 8, d0_stride = 7, valid_bd = 1, lock_acq_enable = 1,
        lock_acq_id = 3, lock_acq_val = 127}}
      {write32(0x1DE14, 1)} {write32(0x1F030, 1)} {RECEIVE}"""
    expected = X.copy()
    expected[1] = expected[1] & ~0xFF | 0x34
    done = run(device, sequence)
    assert np.array_equal(done.y, expected.reshape(8, 8).T.ravel())
    assert "register 0x33000 of compute tile" in run(device, write32(0x33000, 2), status=3).text


def test_a_sequence_loops_over_tasks_with_a_scalar_argument(run):
    device = f"""{TILES}
      aie.objectfifo @in(%shim, {{%mem}}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
      aie.objectfifo @out(%mem, {{%shim}}, 2 : i32) : !aie.objectfifo<memref<16xi32>>
      aie.objectfifo.link [@in] -> [@out] ([] [])"""
    sequence = f"""{copy("%y", "out", 9)}
      %c0 = arith.constant 0 : i32
      %c48 = arith.constant 48 : i32
      %c64 = arith.constant 64 : i32
      scf.for %i = %c0 to %c64 step %n : i32 {{
        %from = arith.subi %c48, %i : i32
        %task = aiex.dma_configure_task_for @in {{
          aie.dma_bd(%x : {T} offset = %from len = 8 sizes = [2, 1, 1, 8] strides = [8, 0, 0, 1])
          aie.end
        }} {{issue_token = true, repeat_count = 1 : i32}}
        aiex.dma_start_task(%task)
        aiex.dma_await_task(%task)
      }}
      aiex.npu.dma_wait {{symbol = @out}}"""
    assert np.array_equal(run(device, sequence, scalar=16).y, X.reshape(4, 16)[::-1].ravel())
    hasty = sequence.replace("aiex.dma_await_task", "aiex.dma_free_task")
    assert run(device, hasty, scalar=16).json["findings"][0]["id"] == "descriptor-in-use"
