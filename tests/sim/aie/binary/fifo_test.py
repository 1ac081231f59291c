"""FIFO streams of unaligned, bfp16 and sparse vectors, as machine code."""

import numpy as np
import pytest
from vector_bench import TARGETS, Bench

pytestmark = pytest.mark.usefixtures("write")
RANDOM = np.random.default_rng(18)
BYTES = RANDOM.integers(0, 256, 1024, np.uint8)
LOADS, STORES = "p0, lf0, r24", "p2, sf, r26"


def streaming(values=BYTES, offset=0):
    bench = Bench("aie2p")
    bench.place(values)
    bench.put("m0", offset)
    bench.do("padda [p0], m0", "mov r24, #0", "mov r26, #0", f"vlda.fill.512 [{LOADS}]")
    return bench


def expect_blocks(bench, number, blocks):
    """Each row of `blocks` is an exponent and then its mantissas."""
    bench.expect(f"x{number}", blocks[:, 1:])
    bench.do(f"mov r0, el{number}", f"mov r1, eh{number}", "nop")
    exponents = blocks[:, 0].repeat(8 // len(blocks))
    bench.expect("r1:r0", int(exponents.view("u8")[0]))


def test_pops_take_items_one_after_another(tilesim):
    bench = streaming()
    for index in range(8):
        bench.do(f"vld{'ab'[index % 2]}.pop.576 ex3, [{LOADS}]")
        expect_blocks(bench, 3, BYTES[72 * index :][:72].reshape(8, 9))
    bench.do(f"vldb.fill.512 [{LOADS}]", f"vldb.pop.544 ex2, [{LOADS}]")
    expect_blocks(bench, 2, BYTES[576:644].reshape(4, 17))
    assert bench.findings(bench.run(tilesim)) == set()


def test_a_ninth_pop_with_no_fill_finds_too_little(tilesim):
    bench = streaming()
    bench.do(*[f"vlda.pop.576 ex0, [{LOADS}]"] * 8, f"vldb.pop.576 ex0, [{LOADS}]")
    assert bench.findings(bench.run(tilesim)) == {("assumed-semantics", "vldb.pop.576")}


def test_a_pop_with_a_modifier_steps_from_the_next_item(tilesim):
    bench = streaming(offset=3)
    for name, number in {"m1": 7, "m2": -100, "dn2": 1, "dj2": 10, "dc2": 0}.items():
        bench.put(name, number)
    for form, start in [
        (f"512 x1, [{LOADS}, m1]", 3),
        (f"512.2d x1, [{LOADS}, d2]", 74),
        (f"512.2d x1, [{LOADS}, d2]", 148),
        (f"512 x1, [{LOADS}]", 112),
    ]:
        bench.do(f"vlda.pop.{form}", f"vlda.fill.512 [{LOADS}]")
        bench.expect("x1", BYTES[start:][:64])
    assert bench.findings(bench.run(tilesim)) == set()


@pytest.mark.parametrize(("bits", "register"), [(512, "x1"), (544, "ex1"), (576, "ex1")])
def test_pushes_copy_a_stream_with_a_gap_after_a_flush(tilesim, bits, register):
    size = bits // 8
    bench = streaming()
    copy = [f"vlda.pop.{bits} {register}, [{LOADS}]", f"vst.push.{bits} {register}, [{STORES}]"]
    bench.put("m1", 8)
    bench.do("mov p2, p5", *copy * 3, f"vst.flush.512 [{STORES}, m1]", *copy)
    # The FIFO outlasts a spill.
    bench.do("vmov x7, sfl", "vmov x8, sfh", "vmov sfl, x9", "vmov sfh, x9")
    bench.do("vmov sfl, x7", "vmov sfh, x8", *copy, f"vst.flush.512 [{STORES}]")
    bench.expect_stored(
        BYTES[: 3 * size].tobytes() + bytes(8) + BYTES[3 * size : 5 * size].tobytes()
    )
    assert bench.findings(bench.run(tilesim)) == set()


@pytest.mark.parametrize("pushes", [8, 9])
def test_the_store_fifo_holds_a_word_after_eight_pushes(tilesim, pushes):
    bench = streaming()
    bench.do(f"vlda.pop.576 ex1, [{LOADS}]", "mov p2, p5")
    bench.do(*[f"vst.push.576 ex1, [{STORES}]"] * pushes)
    bench.expect_stored(np.tile(BYTES[:72], 8)[:512].tobytes() + bytes(64) * (pushes == 8))
    bench.size += 128
    overflows = {("assumed-semantics", "vst.push.576")} if pushes == 9 else set()
    assert bench.findings(bench.run(tilesim)) == overflows


def test_floats_become_blocks(tilesim):
    mantissas = RANDOM.integers(-60, 60, (8, 8)) * 2
    mantissas[:, 0] = 100
    exponents = np.array([120, 120, 131, 131, 127, 127, 140, 140])[:, None]
    eights = np.c_[exponents, mantissas].astype("u1")
    sixteens = np.c_[exponents[::2], mantissas.reshape(4, 16)].astype("u1")
    bench = streaming()
    bench.load("dm1", (mantissas * 2.0 ** (exponents - 133)).astype(np.float32))
    for name, source, number, blocks in [
        ("bfp16ebs8.fp32", "dm1", 1, eights),
        ("bfp16ebs16.fp32", "dm1", 2, sixteens),
        ("bfp16ebs16.ebs8", "ex1", 3, sixteens),
    ]:
        bench.do(f"vconv.{name} ex{number}, {source}")
        expect_blocks(bench, number, blocks)
        bench.do("mov p2, p5", f"vst.push.{8 * blocks.size}.conv.{name} {source}, [{STORES}]")
        bench.do(f"vst.flush.512.conv [{STORES}]")
        bench.expect_stored(blocks)
    # Blocks of eight from each operand in turn: T64_2x8_lo, and T8_2x8_lo for their exponents.
    bench.put("r0", 14 | 0xA00)
    bench.load("x4", BYTES[:64])
    bench.do("vmov x5, x4", "vmov ex4, ex1", "vmov x4, x5", "vshuffle ex6, ex1, ex4, r0")
    others = np.c_[eights[:, :1], BYTES[:64].reshape(8, 8)]
    expect_blocks(bench, 6, np.stack([eights[:4], others[:4]], axis=1).reshape(8, 9))
    bench.run(tilesim)


@pytest.mark.parametrize("target", TARGETS)
def test_sparse_pops_give_the_bytes_and_their_masks(tilesim, target):
    # One byte of each pair is there, so the stored bytes are the register's.
    picks = RANDOM.integers(0, 2, (4, 32))
    masks = [sum(1 << 2 * pair + int(pick) for pair, pick in enumerate(row)) for row in picks]
    masks, data = np.array(masks, "u8"), BYTES[:128].reshape(4, 32)
    stream = np.c_[masks[:, None].view("u1"), data]
    if target == "aie2":
        bench = Bench(target)
        bench.place(stream)
        bench.do("vldb.sparse.reset.8 [p0]", "vldb.sparse.peek.8 qwl2, [p0]")
        bench.expect("wl2", data[0])
        pop = ["vldb.sparse.pop.8 qwl1, [p0]", "vldb.sparse.pop.8 qwh1, [p0]"]
    else:
        bench, pop = streaming(stream), [f"vldb.pop.640 qx1, [{LOADS}]"]
    for first in (0, 2):
        bench.do(*pop, "vmov wl3, q1")
        bench.expect("x1", data[first : first + 2])
        bench.expect("wl3", masks[first : first + 2])
    found = bench.findings(bench.run(tilesim))
    assert found == ({("assumed-semantics", "vldb.pop.640")} if target == "aie2p" else set())
