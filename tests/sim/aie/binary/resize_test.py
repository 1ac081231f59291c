"""Changes of width and of format, as machine code, against NumPy."""

import numpy as np
import pytest
from vector_bench import TARGETS, Bench

pytestmark = pytest.mark.usefixtures("write")
RANDOM = np.random.default_rng(18)
CEIL, NEAREST_EVEN = 1, 12
# A vector and its accumulator, with their bytes.
REGISTERS = {
    "aie2": [("wl", 32, "bml", 64), ("wl", 32, "cm", 128), ("x", 64, "cm", 128)],
    "aie2p": [
        ("wl", 32, "bmll", 64),
        ("wl", 32, "cml", 128),
        ("x", 64, "cml", 128),
        ("x", 64, "dm", 256),
    ],
}


def integers(size, bits, is_signed):
    return RANDOM.integers(0, 256, size, np.uint8).view(f"{'i' if is_signed else 'u'}{bits // 8}")


def clamped(values, bits, is_signed):
    least = -(2 ** (bits - 1)) * is_signed
    return np.clip(values, least, least + 2**bits - 1)


def bfloat16(floats):
    return np.asarray(floats, np.float32).view("u2")[1::2]


def set_mode(bench, name, value):
    bench.do(f"mov {name}, #{value}")


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("is_signed", [False, True])
def test_upshifts_and_downshifts(tilesim, target, is_signed):
    bench = Bench(target)
    set_mode(bench, "crsat", 1)
    set_mode(bench, "crrnd", CEIL)
    bench.put("s0", 3)
    bench.put("s1", 2)
    clamps = 0
    for vector, size, accumulator, accumulator_size in REGISTERS[target]:
        for wide in (32, 64):
            narrow = wide * size // accumulator_size
            if target == "aie2":
                kind = f"{'s' if is_signed else 'd'}{narrow}"
                up, down, up_sign, down_sign = f"s{wide}.{kind}", f"{kind}.s{wide}", "", ""
            else:
                up = down = f"{wide // narrow}x"
                up_sign, down_sign = (f", {unit}sign{int(is_signed)}" for unit in ("ups", "srs"))
                set_mode(bench, "crupsmode", wide // 64)
                set_mode(bench, "crsrsmode", wide // 64)
            values = integers(size, narrow, is_signed)
            widened = values.astype(f"i{wide // 8}") * 8
            narrowed = clamped(widened // 4 + 1, narrow, is_signed).astype(values.dtype)
            clamped_lanes = np.count_nonzero(narrowed != widened // 4 + 1)

            bench.load(f"{vector}1", values)
            bench.do(f"vups.{up} {accumulator}1, {vector}1, s0{up_sign}")
            bench.expect(f"{accumulator}1", widened)
            bench.load(f"{accumulator}3", widened + 1)
            bench.do(f"vsrs.{down} {vector}2, {accumulator}3, s1{down_sign}")
            bench.expect(f"{vector}2", narrowed)
            clamps += clamped_lanes
            if target == "aie2" and vector == "x":
                continue
            bench.place(values)
            bench.do(f"vlda.ups.{up} {accumulator}2, s0{up_sign}, [p0, #0]")
            bench.expect(f"{accumulator}2", widened)
            bench.do(f"vst.srs.{down} {accumulator}3, s1{down_sign}, [p5, #0]")
            bench.expect_stored(narrowed)
            clamps += clamped_lanes
    set_mode(bench, "crsat", 0)
    set_mode(bench, "crrnd", 0)
    report = bench.run(tilesim)
    assert bench.findings(report) == set()
    assert sum(line["lanes"] for line in report["clamped"]) == clamps


@pytest.mark.parametrize("target", TARGETS)
def test_packs_and_unpacks(tilesim, target):
    bench = Bench(target)
    set_mode(bench, "crsat", 1)
    for narrow in (4, 8):
        for is_signed in (False, True):
            if target == "aie2":
                small, large = (f"{'s' if is_signed else 'd'}{narrow * n}" for n in (1, 2))
                down, up, down_sign, up_sign = f".{small}.{large}", f".{large}.{small}", "", ""
            else:
                down = up = ""
                down_sign, up_sign = (f", {un}packsign{int(is_signed)}" for un in ("", "un"))
                set_mode(bench, "crpacksize", narrow // 8)
                set_mode(bench, "crunpacksize", narrow // 8)
            values = integers(64, 2 * narrow, is_signed) >> narrow - 1
            kept = clamped(values, narrow, is_signed)
            packed = (kept if narrow == 8 else kept[::2] & 15 | kept[1::2] << 4).astype("u1")

            bench.load("x1", values)
            bench.do(f"vpack{down} wl2, x1{down_sign}")
            bench.expect("wl2", packed)
            bench.do(f"vst.pack{down} x1{down_sign}, [p5, #0]")
            bench.expect_stored(packed)
            bench.do(f"vunpack{up} x3, wl2{up_sign}")
            bench.expect("x3", kept)
            bench.place(packed)
            bench.put("dj0", 0)
            bench.do(f"vldb.unpack{up} x4{up_sign}, [p0, dj0]")
            bench.expect("x4", kept)
    bench.run(tilesim)


@pytest.mark.parametrize("target", TARGETS)
def test_floats(tilesim, target):
    bench = Bench(target)
    set_mode(bench, "crrnd", NEAREST_EVEN)
    shapes = [("wl", "bml", 16)] if target == "aie2" else [("wl", "bmll", 16), ("x", "cml", 32)]
    for vector, accumulator, count in shapes:
        floats = RANDOM.normal(0, 50, count).astype(np.float32)
        words = floats.view("u4")
        rounded = ((words + 0x7FFF + (words >> 16 & 1)) & 0xFFFF0000).view(np.float32)
        bench.load(f"{accumulator}1", floats)
        bench.do(f"vconv.bf16.fp32 {vector}1, {accumulator}1")
        bench.expect(f"{vector}1", bfloat16(rounded))
        bench.do(f"vst.conv.bf16.fp32 {accumulator}1, [p5, #0]")
        bench.expect_stored(bfloat16(rounded))
        bench.do(f"vconv.fp32.bf16 {accumulator}2, {vector}1")
        bench.expect(f"{accumulator}2", rounded)
        bench.place(bfloat16(rounded))
        bench.do(f"vlda.conv.fp32.bf16 {accumulator}3, [p0, #0]")
        bench.expect(f"{accumulator}3", rounded)
    bench.put("s0", -2)
    bench.do("vmov wh1, wl1", f"vmov {shapes[0][1]}0, x1")
    for source in ("wl1", "amlh0" if target == "aie2" else "bmll0[1]"):
        bench.do(f"vfloor.s32.bf16 x2, {source}, s0")
        bench.expect("x2", np.floor(rounded[:16] / 4).astype("i4"))
    set_mode(bench, "crrnd", 0)
    assert bench.findings(bench.run(tilesim)) == set()


def test_exp2_and_tanh_are_approximate(tilesim):
    bench = Bench("aie2p")
    bench.load("bmll0", np.arange(16, dtype=np.float32) / 2)
    bench.do("vexp2 wl0, bmll0")
    bench.expect("wl0", bfloat16(np.outer(2 ** np.arange(8), [1, 1.5]).ravel()))
    bench.load("bmll0", np.float32([0.25, -0.5, 3, -7] * 4))
    bench.do("vtanh wl0, bmll0")
    bench.expect("wl0", bfloat16([0.25, -0.5, 1, -1] * 4))
    found = bench.findings(bench.run(tilesim))
    assert found == {("approximate-function", name) for name in ("vexp2", "vtanh")}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("lane", [2, 3])
def test_only_lanes_that_reach_memory_raise_findings(tilesim, target, lane):
    """Lane 3 alone needs rounding. It passes through a shift and a loop on its way to a store."""
    floats = np.ones(16, np.float32)
    floats[3] = 1.001
    accumulator = "bml0" if target == "aie2" else "bmll0"
    bench = Bench(target)
    bench.load(accumulator, floats)
    bench.put("r0", 2 * lane)
    bench.put("r1", 3)
    bench.put("r18", 0)
    bench.do(f"vconv.bf16.fp32 wl1, {accumulator}", "vshift x2, x1, x1, r0")
    bench.lines += [".p2align 4", "again:"]
    bench.do("vmov x4, x3", "vmov x3, x2", "add r1, r1, #-1", "jnz r1, #again")
    bench.do(f"vextract.{'d16 r2, x4, r18' if target == 'aie2' else '16 r2, x4, r18, vaddsign0'}")
    bench.expect("r2", 0x3F80)
    expected = {("default-rounding", "vconv.bf16.fp32")} if lane == 3 else set()
    assert bench.findings(bench.run(tilesim)) == expected


def test_a_lane_that_was_guessed_to_be_spare_still_has_its_value(tilesim):
    bench = Bench("aie2p")
    bench.load("bmll0", np.arange(16, dtype=np.float32))
    bench.place(np.array([20], "u4"), "p3")
    bench.do("lda r0, [p3, #0]", "mov r7, #0", "jz r7, #shift")
    # The line before a shift is the best guess at its amount.
    bench.lines += ["mov r0, #0", ".p2align 4", "shift:"]
    bench.do("vconv.bf16.fp32 wl1, bmll0", "vshift x2, x1, x1, r0")
    bench.do("vextract.16 r2, x2, #0, vaddsign0")
    bench.expect("r2", int(bfloat16([10])[0]))
    bench.run(tilesim, is_hot=True)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("uses", "is_limb"),
    [
        (["vmov x3, x1", "vmsc.f {sum}1, {sum}0, x3, x2, r0"], True),
        (["vmsc.f {sum}1, {sum}2, x1, x2, r0"], False),
        (["vlt.bf16 r16, x1, x2"], True),
        (["vlt.bf16 r16, x1, x2", "vst wl1, [p5, #32]"], False),
    ],
)
def test_the_steps_of_emulated_f32_raise_no_default_rounding(tilesim, target, uses, is_limb):
    accumulator, whole = ("bml", "bml") if target == "aie2" else ("bmll", "dm")
    bench = Bench(target)
    bench.load(f"{accumulator}0", np.full(16, 1.001, np.float32))
    bench.put("r0", 60)
    bench.do(f"vconv.bf16.fp32 wl1, {accumulator}0", *(use.format(sum=whole) for use in uses))
    bench.do("st r16, [p5, #0]", f"vmov x4, {accumulator}1", "vst wl4, [p5, #0]")
    expected = set() if is_limb else {("default-rounding", "vconv.bf16.fp32")}
    assert bench.findings(bench.run(tilesim)) == expected


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    ("source", "held", "word", "is_chosen"),
    [("#0", 0, 0x3F80, True), ("r0", 0, 0x3F80, False), ("r0", CEIL, 0x3F81, True)],
)
def test_copying_the_reset_mode_is_no_choice(tilesim, target, source, held, word, is_chosen):
    """Chess does that before each narrowing."""
    accumulator = "bml0" if target == "aie2" else "bmll0"
    bench = Bench(target)
    bench.load(accumulator, np.full(16, 1.001, np.float32))
    bench.put("r0", held)
    bench.do(f"mov crrnd, {source}", f"vconv.bf16.fp32 wl1, {accumulator}")
    set_mode(bench, "crrnd", 0)
    bench.expect("wl1", np.full(16, word, np.uint16))
    expected = set() if is_chosen else {("default-rounding", "vconv.bf16.fp32")}
    assert bench.findings(bench.run(tilesim)) == expected
