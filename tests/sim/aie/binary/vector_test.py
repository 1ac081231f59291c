"""The vector adder and the moves between lanes, as machine code, against NumPy."""

import numpy as np
import pytest
from vector_bench import TARGETS, Bench

pytestmark = pytest.mark.usefixtures("write")
RANDOM = np.random.default_rng(18)
A, B = RANDOM.integers(0, 256, (2, 64), np.uint8)
B[8:16] = A[8:16]
A[16:20] = 0
A[20:24] = [0, 0, 0, 0x80]
MASK = 0x9E37_79B9_7F4A_7C15


def lanes(vector, bits, is_signed=False):
    return vector.view(f"{'i' if is_signed else 'u'}{bits // 8}")


def mask(flags):
    return sum(int(flag) << lane for lane, flag in enumerate(flags))


def with_operands(target):
    bench = Bench(target)
    bench.load("x1", A)
    bench.load("x2", B)
    return bench


def signed_forms(bench, bits):
    """Each way to give a sign: whether it is signed, a mnemonic's end, and the last operand."""
    if bench.target == "aie2":
        yield True, f"s{bits}", ""
    else:
        yield True, f"{bits}", ", vaddsign1"
    register, end, operand = "vaddsign0", f"{bits}", ", vaddsign0"
    if bench.target == "aie2":
        register, end, operand = "crVaddSign", f"d{bits}", ""
    for is_signed in (False, True):
        bench.do(f"mov {register}, #{int(is_signed)}")
        yield is_signed, end, operand
    bench.do(f"mov {register}, #0")


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("bits", [8, 16, 32])
def test_the_adder(tilesim, target, bits):
    bench = with_operands(target)
    flags = "r17:r16" if bits == 8 else "r16"
    a, b = lanes(A, bits), lanes(B, bits)
    is_set = np.array([MASK >> lane & 1 for lane in range(len(a))], bool)
    bench.put(flags, MASK)
    for text, result in {
        f"vadd.{bits} x0, x1, x2": a + b,
        f"vsub.{bits} x0, x1, x2": a - b,
        "vband x0, x1, x2": a & b,
        "vbor x0, x1, x2": a | b,
        f"vsel.{bits} x0, x1, x2, {flags}": np.where(is_set, b, a),
        f"vaddsub.{bits} x0, x1, x2, {flags}": np.where(is_set, a - b, a + b),
    }.items():
        bench.do(text)
        bench.expect("x0", result)

    def check(text, result, condition):
        bench.do(text)
        bench.expect(flags, mask(condition))
        if result is not None:
            bench.expect("x0", result)

    a = lanes(A, bits, True)
    check(f"veqz.{bits} {flags}, x1", None, a == 0)
    check(f"vneg_gtz{'.' * (target == 'aie2p')}{bits} x0, {flags}, x1", -a, a > 0)
    check(f"vbneg_ltz.s{bits} x0, {flags}, x1", ~a, a < 0)
    for is_signed, end, sign in signed_forms(bench, bits):
        a, b = lanes(A, bits, is_signed), lanes(B, bits, is_signed)
        check(f"vlt.{end} {flags}, x1, x2{sign}", None, a < b)
        check(f"vge.{end} {flags}, x1, x2{sign}", None, a >= b)
        check(f"vabs_gtz.{end} x0, {flags}, x1{sign}", abs(a), a > 0)
        for name, result, condition in [
            ("vsub_lt", a - b, a < b),
            ("vsub_ge", a - b, a >= b),
            ("vmin_ge", np.minimum(a, b), a >= b),
            ("vmax_lt", np.maximum(a, b), a < b),
            ("vmaxdiff_lt", np.maximum(a, b) - b, a < b),
        ]:
            check(f"{name}.{end} x0, {flags}, x1, x2{sign}", result, condition)
    assert bench.findings(bench.run(tilesim)) == set()


@pytest.mark.parametrize("target", TARGETS)
def test_bfloat16_comparisons(tilesim, target):
    a, b = RANDOM.integers(-9, 9, (2, 32)).astype(np.float32)
    bench = Bench(target)
    halves = lambda floats: floats.view("u2")[1::2]  # noqa: E731
    bench.load("x1", halves(a))
    bench.load("x2", halves(b))
    for name, pick, condition in [("max_lt", np.maximum, a < b), ("min_ge", np.minimum, a >= b)]:
        bench.do(f"v{name}.bf16 x0, r16, x1, x2", f"v{name[-2:]}.bf16 r17, x1, x2")
        bench.expect("x0", halves(pick(a, b)))
        bench.expect("r16", mask(condition))
        bench.expect("r17", mask(condition))
    bench.run(tilesim)


@pytest.mark.parametrize("target", TARGETS)
def test_single_lanes(tilesim, target):
    bench = with_operands(target)
    bench.put("r21:r20", MASK)
    bench.put("r29", 5)
    bench.put("r18", 5)
    for bits in (8, 16, 32, 64):
        a, scalar = lanes(A, bits), "r21:r20" if bits == 64 else "r20"
        value = np.array([MASK % 2**bits], a.dtype)
        for text, result in {
            f"vbcst.{bits} x0, {scalar}": value.repeat(len(a)),
            f"vextbcst.{bits} x0, x1, #3": a[3].repeat(len(a)),
            f"vextbcst.{bits} x0, x1, r18": a[5].repeat(len(a)),
            f"vinsert.{bits} x0, x1, r29, {scalar}": np.r_[a[:5], value, a[6:]],
            f"vpush.lo.{bits} x0, {scalar}, x1": np.r_[value, a[:-1]],
            f"vpush.hi.{bits} x0, x1, {scalar}": np.r_[a[1:], value],
        }.items():
            bench.do(text)
            bench.expect("x0", result)
        bench.load("x3", A | 0x80)
        for is_signed, end, sign in signed_forms(bench, bits):
            to = "r23:r22" if bits == 64 else "r22"
            bench.do(f"vextract.{end} {to}, x3, r18{sign}")
            bench.expect(to, int(lanes(A | 0x80, bits, is_signed)[5]))
    assert bench.findings(bench.run(tilesim)) == set()


@pytest.mark.parametrize("target", TARGETS)
def test_shuffles_shifts_and_moves(tilesim, target):
    bench = with_operands(target)
    both, accumulator = np.r_[A, B], "bml1" if target == "aie2" else "bmll1"
    bench.put("r20", 0x04030201)
    bench.put("s1", 1)
    for register, number, text, result in [
        ("r0", 1, "vshuffle x0, x1, x2, r0", both[1::2]),
        ("r0", 35, "vshuffle x0, x1, x2, r0", A.reshape(8, 8).T),
        ("r0", 16, f"vshuffle {accumulator}, x1, x2, r0", both.view("u4").reshape(2, 16).T[:8]),
        ("r0", 5, "vshift x0, x1, x2, r0", both[5:69]),
        ("r0", 64, "vshift x0, x1, x2, r0", B),
        ("r30", 40, "vshift.align x0, x1, s1, x2, r30", np.r_[A[4:28], B[:40]]),
        ("r29", 35, "vbcstshfl.32 x0, r20, r29", np.tile(np.arange(1, 5, dtype="u1").repeat(8), 2)),
    ]:
        bench.put(register, number)
        bench.do(text)
        bench.expect(text.split()[1][:-1], result)
    # The likely amount, from the line before, is not the one that the shift meets.
    bench.put("r0", 3)
    bench.place(np.array([9], "u4"))
    bench.do("lda r0, [p0, #0]", "vshift x0, x1, x2, r0")
    bench.expect("x0", both[9:73])
    bench.do(f"vmov {accumulator}, x2", f"vmov x4, {accumulator}", "vmov wh4, wl1")
    bench.expect("x4", np.r_[B[:32], A[:32]])
    bench.do("vmov q1, wh1", "vmov wl4, q1")
    bench.expect("wl4", np.r_[A[32:48], np.zeros(16, "u1")])
    if target == "aie2p":
        bench.do("vextbcst.128 x0, x1, #2")
        bench.expect("x0", np.tile(A[32:48], 4))
        bench.put("r29", 28)
        bench.put("r1", 3)
        bench.do("vextbcstshfl.64 x0, x1, r1, r29")
        bench.expect("x0", A.view("u2")[12:16].repeat(8))
    assert bench.findings(bench.run(tilesim)) == set()


@pytest.mark.parametrize("target", TARGETS)
def test_a_gather_reads_the_copy_of_a_table_in_each_bank(tilesim, target):
    bench = Bench(target)
    entries = RANDOM.integers(0, 2**63, 16, np.uint64)
    per_bank = 2 if target == "aie2" else 4
    indices = np.array([3, 14, 7, 8, 0, 5, 15, 2])
    bench.place(entries.reshape(-1, per_bank).repeat(2, axis=0))
    bench.load("x1", np.r_[16 * indices, indices].astype("u4"))
    bench.do("mov r0, p0", "vbcst.32 x2, r0", "vadd.32 x1, x1, x2")
    bench.do("vldb.4x64.lo wl0, wl1", "vldb.4x64.hi wh0, wl1")
    bench.expect("x0", entries[indices])
    assert bench.findings(bench.run(tilesim)) == set()


def test_a_lane_may_be_extracted_to_a_control_register(tilesim):
    bench = Bench("aie2")
    bench.load("x1", np.full(32, -1, "i2"))
    bench.put("r18", 0)
    bench.do("vextract.d16 crVaddSign, x1, r18", "vextract.d16 r0, x1, r18")
    bench.expect("r0", -1)
    bench.run(tilesim)


def test_an_index_past_the_last_lane_is_an_assumption_on_aie2p(tilesim):
    bench = with_operands("aie2p")
    bench.put("r0", 17)
    bench.do("vextract.32 r1, x1, r0, vaddsign0")
    bench.expect("r1", int(lanes(A, 32)[1]))
    assert bench.findings(bench.run(tilesim)) == {("assumed-semantics", "vextract.32")}
