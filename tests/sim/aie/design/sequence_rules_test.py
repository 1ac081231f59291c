"""The forms of a sequence's tasks, and what mlir-aie refuses in one."""

import re

import numpy as np
import pytest
from design_support import RECEIVE, SHIM, TILES, T, X, copy, run_design, task

LOOPBACK = f"{TILES} {SHIM} aie.flow(%shim, DMA : 0, %shim, DMA : 0)"
WHOLE = f"(%x : {T})"
TOKEN = "{issue_token = true}"
SWAP = f"""aie.bd_chain @swap(%from: {T}) {{
    aie.dma_bd(%from : {T} offset = 32 len = 32)
    aie.next_bd ^low
  ^low:
    aie.dma_bd(%from : {T} offset = 0 len = 32)
    aie.end
  }}"""
SCRATCHPAD = "aiex.npu.create_scratchpad {size = 8 : ui32}\n"


@pytest.fixture
def run(tilesim, write):
    return lambda sequence, **settings: run_design(
        tilesim, write, LOOPBACK + SWAP, sequence, **settings
    )


@pytest.mark.parametrize(
    "start",
    [
        f"aiex.dma_start_bd_chain @swap(%x) : ({T}) on (%shim, MM2S, 0)",
        f"aiex.dma_start_bd_chain_for @swap(%x) : ({T}) for @in",
    ],
)
def test_a_chain_with_parameters_starts_as_a_task(run, start):
    receive = RECEIVE.replace("id = 1", "id = 15")
    done = run(f"%t = {start} {TOKEN} {receive} aiex.dma_await_task(%t)")
    assert np.array_equal(done.y, np.roll(X, 32))


def test_descriptors_go_back_to_the_pool(run):
    done = run(
        f"""{copy("%y", "out", 15)}
      %c0 = arith.constant 0 : i32  %c2 = arith.constant 2 : i32
      scf.for %at = %c0 to %n step %c2 : i32 {{
        %id = aiex.dma_bd_pool_pop(0, 0) : i32
        %t = aiex.dma_configure_task(%shim, MM2S, 0) bd_id %id : i32 {{
          aie.dma_bd(%x : {T} offset = %at len = 2) aie.end }} {TOKEN}
        aiex.dma_start_task(%t)
        aiex.dma_await_task(%t)
        aiex.dma_bd_pool_push(0, 0) bd_id %id : i32
      }}
      aiex.npu.dma_wait {{symbol = @out}}""",
        scalar=64,
    )
    assert np.array_equal(done.y, X)


@pytest.mark.parametrize(("scalar", "shift"), [(3, 32), (4, 0)])
def test_a_sequence_switches_on_an_argument(run, scalar, shift):
    done = run(
        f"""%i = arith.index_cast %n : i32 to index
      scf.index_switch %i
      case 3 {{ {copy("%x", "in", 0, 32, 32)} {copy("%x", "in", 2, 32)} scf.yield }}
      default {{ {copy("%x", "in", 0)} }}
      {RECEIVE}""",
        scalar=scalar,
    )
    assert np.array_equal(done.y, np.roll(X, shift))


def test_an_affine_loop_is_unrolled(run):
    loop = f"""affine.for %i = 0 to 64 step 32 {{
      %at = arith.index_cast %i : index to i32
      {task("%t", "in", f"(%x : {T} offset = %at len = 32)", TOKEN)}
      aiex.dma_start_task(%t) aiex.dma_await_task(%t) }}"""
    done = run(copy("%y", "out", 15) + loop + "aiex.npu.dma_wait {symbol = @out}")
    assert np.array_equal(done.y, X)


def test_a_rewrite_comes_no_sooner_than_on_a_device(run):
    """The first token does not show that the third task has read its descriptor. A device's
    controller is slow enough that it has, so it sends what was first asked."""
    first = [copy("%x", "in", at, 8, 8 * at).replace("{id", "{issue_token, id") for at in range(3)]
    again = [copy("%x", "in", at, 8, 24 + 8 * at) for at in range(3)]
    wait = "aiex.npu.dma_wait {{symbol = @{}}}\n".format
    rest = wait("in") * 2 + copy("%x", "in", 3, 16, 48) + wait("out")
    done = run("".join([copy("%y", "out", 9), *first, wait("in"), *again, rest]))
    assert np.array_equal(done.y, X)
    assert "descriptor-in-use" in done.ids


def test_four_sizes_may_spell_out_a_plain_length(run):
    spelled = task("%t", "in", f"(%x : {T} len = 64 sizes = [4, 4, 4, 1] strides = [16, 4, 1, 1])")
    assert np.array_equal(run(spelled + "aiex.dma_start_task(%t)" + RECEIVE).y, X)


def shaped(sizes, strides):
    return f"""aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0]{sizes}{strides})
      {{id = 0 : i64, metadata = @in}} : {T}"""


@pytest.mark.parametrize(
    ("element", "layout", "words"),
    [
        ("i8", "sizes = [1, 1, 1, 32] strides = [0, 0, 0, 12]", range(0, 24, 3)),
        ("bf16", "sizes = [1, 1, 2, 8] strides = [0, 0, 2, 8]", [0, 4, 8, 12, 1, 5, 9, 13]),
        ("i64", "sizes = [1, 1, 2, 2] strides = [0, 0, 8, 3]", [0, 1, 2, 3, 16, 17, 18, 19]),
    ],
)
def test_an_innermost_stride_steps_by_words(tilesim, write, element, layout, words):
    """The words are those of the sizes and strides that aiecc puts in the descriptor."""
    per_word = {"i8": 4, "bf16": 2, "i64": 0.5}[element]
    memref = f"memref<{int(64 * per_word)}x{element}>"
    send = task("%t", "in", f"(%x : {memref} len = {int(8 * per_word)} {layout})")
    write(
        "aie.mlir",
        f"""aie.device(npu2) {{ {LOOPBACK} aie.runtime_sequence(%x: {memref}, %y: memref<8xi32>) {{
          {send} aiex.dma_start_task(%t) {RECEIVE.replace("64xi32", "8xi32").replace("64]", "8]")}
        }} }}""",
    )
    X.tofile("x.bin")
    done = tilesim("run", "aie.mlir", "--arg", "in:x.bin", "--arg", "out:y.npy")
    assert [finding["id"] for finding in done.json["findings"]] == ["vendor-quirk"], done.text
    assert np.array_equal(np.load("y.npy"), X[list(words)])


SMALL = '%small = aie.buffer(%core) {sym_name = "small"} : memref<8xi32>'
PINNED = task("%t", "in", WHOLE + "{bd_id = 7 : i32}")
REFUSALS = {
    "holds descriptor 7": PINNED + PINNED.replace("%t", "%u"),
    "all are in use": "".join(task(f"%t{at}", "in", WHOLE) for at in range(17)),
    "freed already": task("%t", "in", WHOLE) + "aiex.dma_free_task(%t) " * 2,
    "wait for ever": task("%t", "in", WHOLE, TOKEN) + "aiex.dma_await_task(%t)",
    "inner sizes make 16": task("%t", "in", f"(%x : {T} len = 8 sizes = [4, 4] strides = [8, 1])"),
    "stride of 0": task("%t", "in", f"(%x : {T} len = 4 sizes = [8, 4] strides = [0, 1])"),
    "even where the size is 1": task(
        "%t", "in", "(%x : memref<256xi8> len = 8 sizes = [2, 1, 4] strides = [16, 1, 1])"
    ),
    "cannot reach 'small'": task("%t", "in", "(%small : memref<8xi32>)"),
    "leaves the tile's memory": "aiex.npu.rtp_write(@small, 16384, 1)",
    "which 0x402 is not": "aiex.npu.write32 {address = 0x200402 : ui32, value = 1 : ui32}",
    "at least a word": task("%t", "in", f"(%x : {T} len = 0)"),
    "leads to this descriptor": task("%t", "in", f"{WHOLE} aie.end ^stray: aie.dma_bd{WHOLE}"),
    "power of two from 64 to 512": task("%t", "in", WHOLE + "{burst_length = 96 : i32}"),
    "travels in a packet": task("%t", "in", WHOLE + "{out_of_order_id = 2 : i32}"),
    "from 1 to 64, not 65": shaped([65, 1, 1, 4], [0, 0, 0, 1]),
    "d0_size of 2000": shaped("[1, 1, 2, 2000]", "[0, 0, %wide, 1]"),
    "numbers all descriptors": f"%c = arith.trunci %n : i32 to i1 scf.if %c {{ {PINNED} }}",
    "4 dimensions, not 20": task(
        "%t", "in", f"(%x : {T} len = 8 sizes = {[2] * 20} strides = {[1] * 20})"
    ),
    "d1_stride of 2000000": shaped([1, 1, 2, 4], [0, 0, 2000001, 1]),
    "of the same channel": f"""%c = arith.trunci %n : i32 to i1
      %r = scf.if %c -> index {{ {task("%t", "in", WHOLE)} scf.yield %t : index }}
      else {{ {task("%t", "out", WHOLE)} scf.yield %t : index }}""",
    "not the type of %from": "aiex.dma_start_bd_chain_for @swap(%n) : (i32) for @in",
    "holds 0 to 1023, not 3000": "aiex.npu.assert_bd_field(%n) {max = 1023 : i32} : i32",
    "multiple of 7": "aiex.npu.assert_bd_divisible(%n) {divisor = 7 : i32} : i32",
    "has no core": "aiex.core_reset(%mem)",
    "have no reset": "aiex.dma_channel_reset(%shim, MM2S, 0)",
    "no object FIFO is called 'swap'": "aiex.dma_channel_reset_for(@swap)",
    "no device is called 'other'": "aiex.configure @other {}",
    "right inside 'aiex.configure'": "aiex.run @sequence() : ()",
    "has no sequence called 'other'": "aiex.configure @main { aiex.run @other() : () }",
    "running itself": "aiex.configure @main { aiex.run @sequence() : () }",
    "one scratchpad": SCRATCHPAD * 2,
    "has no word 2": SCRATCHPAD
    + "aiex.npu.update_from_scratchpad {state_table_idx = 2 : ui8, address = 0 : ui32}",
    "machine code": "aiex.npu.write32 {address = 0x220000 : ui32, value = 1 : ui32}",
    "asks for an answer": "aiex.control_packet {address = 0 : ui32, opcode = 1 : i32}",
}


@pytest.mark.parametrize("message", REFUSALS)
def test_what_aiecc_refuses_is_refused_at_its_place(tilesim, write, message):
    write(
        "aie.mlir",
        f"""aie.device(npu2) {{ {LOOPBACK} {SWAP} {SMALL}
          aie.runtime_sequence(%x: {T}, %n: i32) {{
          %wide = arith.extsi %n : i32 to i64
          {REFUSALS[message]} }} }}""",
    )
    done = tilesim("run", "aie.mlir", "--arg", "in:zeros", "--arg", 3000)
    assert done.returncode in (2, 3)
    assert re.search(rf"aie\.mlir:\d+:\d+: .*{re.escape(message)}", done.text), done.text
