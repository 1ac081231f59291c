"""The vec slot against NumPy. Mode codes are those of Peano's intrinsics."""

import itertools

import numpy as np
import pytest
from vector_bench import TARGETS, Bench

ZERO, B_SIGNED, A_SIGNED = 1, 1 << 8, 1 << 9
SHIFT16, SUB_MUL, SUB_ACC1, SUB_ACC2 = 1 << 10, 1 << 11, 1 << 12, 1 << 13


def matrix(m, k, n, channels=1):
    def product(a, b):
        left, right = a[: m * k * channels], b[: k * n * channels]
        return np.einsum("mkc,knc->mnc", left.reshape(m, k, -1), right.reshape(k, n, -1)).ravel()

    return product


def by_lanes(lanes, terms):
    return lambda a, b: (a[: lanes * terms] * b[: lanes * terms]).reshape(terms, -1).sum(0)


def sliding(outputs, points, channels=1):
    def product(a, b):
        rows, taps = a.reshape(-1, channels), b.reshape(-1, channels)[:points]
        return np.ravel([(rows[at : at + points] * taps).sum(0) for at in range(outputs)])

    return product


# (amode, bmode, variant): the bits of a and of b, and the product.
MODES = {
    "aie2": {
        (0, 0, 0): (8, 4, matrix(4, 16, 8)),
        (0, 1, 0): (8, 8, matrix(4, 8, 8)),
        (0, 1, 1): (8, 8, by_lanes(32, 2)),
        (0, 1, 2): (8, 8, sliding(4, 4, 8)),
        (0, 1, 3): (8, 8, sliding(8, 8, 4)),
        (0, 1, 4): (8, 8, sliding(32, 8)),
        (0, 2, 0): (16, 8, matrix(4, 4, 8)),
        (0, 2, 1): (16, 8, matrix(4, 4, 4, 2)),
        (0, 3, 0): (16, 16, matrix(4, 2, 8)),
        (0, 3, 1): (16, 16, by_lanes(32, 1)),
        (1, 0, 0): (32, 16, matrix(4, 2, 4)),
        (1, 2, 0): (16, 8, matrix(2, 8, 8)),
        (1, 2, 1): (16, 8, matrix(4, 8, 4)),
        (1, 3, 0): (16, 16, matrix(2, 4, 8)),
        (1, 3, 1): (16, 16, matrix(4, 4, 4)),
        (1, 3, 2): (16, 16, by_lanes(16, 2)),
        (1, 3, 3): (16, 16, sliding(16, 4)),
    },
    "aie2p": {
        (0, 1, 0): (8, 8, matrix(8, 8, 8)),
        (0, 1, 1): (8, 8, by_lanes(64, 2)),
        (0, 1, 2): (8, 8, sliding(8, 8, 8)),
        (0, 1, 4): (8, 8, sliding(64, 8)),
        (0, 1, 6): (8, 8, matrix(4, 8, 16)),
        (0, 2, 0): (16, 8, matrix(8, 4, 8)),
        (0, 3, 0): (16, 16, matrix(8, 2, 8)),
        (0, 3, 1): (16, 16, by_lanes(64, 1)),
        (1, 0, 0): (32, 16, matrix(4, 2, 8)),
        (1, 2, 0): (16, 8, matrix(4, 8, 8)),
        (1, 3, 0): (16, 16, matrix(4, 4, 8)),
        (1, 3, 1): (16, 16, sliding(4, 4, 8)),
        (1, 3, 2): (16, 16, by_lanes(32, 2)),
        (1, 3, 3): (16, 16, sliding(32, 4)),
    },
}

# The signs of the product and of each accumulator.
FORMS = {"vmul": (1,), "vnegmul": (-1,), "vmac": (1, 1), "vmsc": (-1, 1)}
FORMS |= {"vaddmac": (1, 1, 1), "vaddmsc": (-1, 1, 1)}
AIE2_FORMS = {
    "vnegmac": (-1, -1),
    "vnegmsc": (1, -1),
    "vsubmac": (1, 1, -1),
    "vsubmsc": (-1, 1, -1),
}
SUMS = {"vadd": (0, 1, 1), "vsub": (0, 1, -1), "vneg": (0, -1)}
AIE2_SUMS = {"vnegadd": (0, -1, -1), "vnegsub": (0, -1, 1)}
FRACTIONS = np.float32([[0.25], [0.5]])


def word_of(amode, bmode, variant):
    return amode << 1 | bmode << 3 | variant << 5


def elements(data, bits, is_signed):
    if bits == 4:
        nibbles = np.stack([data & 15, data >> 4], axis=1).ravel().astype(np.int64)
        return (nibbles ^ 8) - 8 if is_signed else nibbles
    return data.view(f"{'i' if is_signed else 'u'}{bits // 8}").astype(np.int64)


def total(signs, word, product, first, second):
    first = first * (0 if word & ZERO else 65536 if word & SHIFT16 else 1)
    terms = zip(signs, (SUB_MUL, SUB_ACC1, SUB_ACC2), (product, first, second), strict=False)
    return sum((-sign if word & flag else sign) * term for sign, flag, term in terms)


def bf16(values):
    return (values.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)


class Multiplier(Bench):
    """Accumulators 1 and 2 hold the operands, and x4 to x7 the factors."""

    def __init__(self, target, kind=None):
        super().__init__(target)
        self.random = np.random.default_rng(1)
        self.kind = kind or {"aie2": "cm", "aie2p": "dm"}[target]
        self.bytes = {"bml": 64, "cm": 128, "dm": 256}[self.kind]
        self.is_known = itertools.cycle([True, False])

    def noise(self, size):
        return self.random.integers(0, 256, size, np.uint8)

    def flags(self, *choices):
        return sum(flag for flag in choices if self.random.random() < 0.4)

    def load_pair(self, number, values):
        for half, part in enumerate(np.split(values, 2)):
            self.load(f"x{number + half}", part)

    def check(self, mnemonic, signs, factors, word, product, sums):
        """In turn, the word is one that the survey can see, and one from memory."""
        names = [f"{self.kind}{1 + at}" for at in range(len(signs) - 1)]
        for name, values in zip(names, sums, strict=False):
            self.load(name, values)
        if next(self.is_known):
            self.put("r2", word)
        else:
            self.place(np.uint32(word))
            self.do("lda r2, [p0, #0]")
        result = f"{self.kind}{1 if len(signs) == 3 else 0}"
        self.do(f"{mnemonic} {', '.join([result, *names, *factors, 'r2'])}")
        self.subject += f" = {word:#x}"
        wide = sums.astype(np.int64 if sums.dtype.kind == "i" else np.float64)
        self.expect(result, total(signs, word, product, *wide).astype(sums.dtype))

    def integers(self, amode):
        return self.noise((2, self.bytes)).view(np.int64 if amode == 1 else np.int32)

    def floats(self):
        """Their sums are exact, and never zero."""
        return self.random.integers(1, 999, (2, self.bytes // 4)).astype("f4") + FRACTIONS


@pytest.mark.parametrize("target", TARGETS)
def test_every_integer_mode_and_mnemonic(tilesim, target):
    bench = Multiplier(target)
    forms = itertools.cycle((FORMS | AIE2_FORMS if target == "aie2" else FORMS).items())
    a, b = bench.noise((2, 128))
    bench.load_pair(4, a)
    bench.load_pair(6, b)
    factors = ["x4", "x6"] if target == "aie2" else ["y2", "y3"]
    for (mode, (a_bits, b_bits, product)), _ in itertools.product(MODES[target].items(), range(2)):
        word = word_of(*mode)
        word |= bench.flags(ZERO, A_SIGNED, B_SIGNED, SHIFT16, SUB_MUL, SUB_ACC1, SUB_ACC2)
        exact = product(elements(a, a_bits, word & A_SIGNED), elements(b, b_bits, word & B_SIGNED))
        bench.check(*next(forms), factors, word, exact, bench.integers(mode[0]))
    assert bench.findings(bench.run(tilesim)) == set()


def test_one_register_of_a_pair_gives_one_product_to_a_lane(tilesim):
    bench = Multiplier("aie2p")
    a, b = bench.noise((2, 128))
    bench.load_pair(4, a)
    bench.load_pair(6, b)
    for mode, bits in [((0, 1, 1), 8), ((1, 3, 2), 16)]:
        exact = elements(a[:64], bits, False) * elements(b[:64], bits, False)
        for factors in (["x4", "x6"], ["y2", "x6"], ["x4", "y3"]):
            bench.check("vmul", (1,), factors, word_of(*mode), exact, bench.integers(mode[0]))
    assert bench.findings(bench.run(tilesim)) == set()


@pytest.mark.parametrize("target", TARGETS)
def test_integer_sums_moves_and_clears(tilesim, target):
    bench = Multiplier(target)
    forms = SUMS | AIE2_SUMS if target == "aie2" else SUMS
    for (mnemonic, signs), amode in itertools.product(forms.items(), (0, 0, 1, 1)):
        word = word_of(amode, 0, 0) | bench.flags(ZERO, SHIFT16, SUB_ACC1, SUB_ACC2)
        bench.check(mnemonic, signs, [], word, 0, bench.integers(amode))
    held = bench.noise(bench.bytes)
    bench.load(f"{bench.kind}1", held)
    bench.do(f"vmov.d {bench.kind}0, {bench.kind}1", f"vclr {bench.kind}1")
    bench.expect(f"{bench.kind}0", held)
    bench.expect(f"{bench.kind}1", 0 * held)
    assert bench.findings(bench.run(tilesim)) == set()


@pytest.mark.parametrize("target", TARGETS)
def test_float_products_and_sums(tilesim, target):
    is_aie2 = target == "aie2"
    bench = Multiplier(target, "bml" if is_aie2 else None)
    a, b = bench.random.integers(1, 50, (2, 64))
    bench.load_pair(4, bf16(a))
    bench.load_pair(6, bf16(b))
    if is_aie2:
        cases = [(0, ["x4", "x6"], matrix(4, 8, 4)(a, b)), (1, ["x4", "x6"], by_lanes(16, 2)(a, b))]
    else:
        cases = [(1, ["y2", "y3"], a * b), (1, ["x4", "x6"], a * b * (np.arange(64) < 32))]
    for (variant, factors, exact), (mnemonic, signs) in itertools.product(cases, FORMS.items()):
        word = word_of(2, 3, variant) | bench.flags(ZERO, SUB_MUL, SUB_ACC1, SUB_ACC2)
        bench.check(f"{mnemonic}.f", signs, factors, word, exact, bench.floats())
    for mnemonic, signs in (SUMS | AIE2_SUMS if is_aie2 else SUMS).items():
        for flags in (0, SUB_ACC1, SUB_ACC2 | ZERO):
            bench.check(f"{mnemonic}.f", signs, [], word_of(2, 3, 0) | flags, 0, bench.floats())
    assert bench.findings(bench.run(tilesim)) == set()


def test_bfp16_products(tilesim):
    bench = Multiplier("aie2p")
    mantissas = bench.random.integers(1, 12, (3, 64)).astype(np.int8) * np.int8([[-1], [1], [1]])
    exponents = bench.random.integers(133, 135, (3, 8)).astype(np.uint8)
    for number, block, scales in zip((4, 6, 7), mantissas, exponents, strict=True):
        bench.load(f"x{number}", block)
        bench.place(scales)
        bench.do(f"lda el{number}, [p0, #0]", f"lda eh{number}, [p0, #4]")
    a, *b = mantissas.reshape(3, 8, 8) * 2.0 ** (exponents[..., None] - 133)
    cases = [(0, "ex6", a @ b[0].T), (6, "ey3", a[:4] @ np.vstack(b).T)]
    for (variant, right, exact), mnemonic in itertools.product(cases, ["vmul", "vmac", "vmsc"]):
        word = word_of(2, 1, variant) | A_SIGNED | B_SIGNED
        factors = ["ex4", right]
        bench.check(f"{mnemonic}.f", FORMS[mnemonic], factors, word, exact.ravel(), bench.floats())
    assert bench.findings(bench.run(tilesim)) == set()


def test_a_sparse_product_keeps_two_rows_of_each_four(tilesim):
    bench = Multiplier("aie2")
    a, held = bench.noise((2, 64))
    bench.load("x4", a)
    bench.load("x1", held)
    bench.place(np.full(16, 0x99, np.uint8))
    bench.do("lda q1, [p0, #0]")
    b = np.zeros((16, 8), np.int64)
    b[np.isin(np.arange(16) % 4, (0, 3))] = held.reshape(8, 8)
    exact = matrix(4, 16, 8)(a.astype(np.int64), b.ravel())
    for mnemonic, signs in FORMS.items():
        bench.check(mnemonic, signs, ["x4", "qx1"], word_of(0, 1, 5), exact, bench.integers(0))
    assert bench.findings(bench.run(tilesim)) == set()


# The terms that a sub_mask negated in successive lanes, on xdna-emu's Phoenix.
@pytest.mark.parametrize(
    ("mode", "shape", "mask", "negated"),
    [
        ((0, 1, 0), (4, 8, 8), 0x27, [[0, 1, 2, 3, 4, 6], [4, 6]]),
        ((0, 2, 0), (4, 4, 8), 0x8A, [[2, 3], [2, 3], [], [2, 3]]),
        ((1, 3, 0), (2, 4, 8), 0xA1, [[0], [1, 3]]),
    ],
)
def test_the_sub_mask_negates_some_products(tilesim, mode, shape, mask, negated):
    bench = Multiplier("aie2")
    a, b = bench.noise((2, 64))
    bench.load("x4", a)
    bench.load("x6", b)
    a_bits, b_bits, product = MODES["aie2"][mode]
    _, terms, columns = shape
    right = elements(b, b_bits, False)[: terms * columns].reshape(terms, columns)
    for column in range(columns):
        right[negated[column % len(negated)], column] *= -1
    exact = product(elements(a, a_bits, False), right.ravel())
    word = word_of(*mode) | mask << 16
    bench.check("vmac", (1, 1), ["x4", "x6"], word, exact, bench.integers(mode[0]))
    assert bench.findings(bench.run(tilesim)) == set()


@pytest.mark.parametrize("target", TARGETS)
def test_a_mode_that_is_none_adds_nothing_and_says_so(tilesim, target):
    bench = Multiplier(target)
    bench.load("x4", bench.noise(64))
    for _ in range(2):
        bench.check("vmac", (1, 1), ["x4", "x4"], word_of(0, 3, 7), 0, bench.integers(0))
    assert bench.findings(bench.run(tilesim)) == {("assumed-semantics", "vmac")}


@pytest.mark.parametrize(
    ("instruction", "word"),
    [
        ("vmul dm0, x0, x2, r2", word_of(0, 1, 6)),  # b is a pair in this mode.
        ("vmul dm0, y0, y1, r2", word_of(0, 2, 1)),
        ("vadd.f dm0, dm1, dm2, r2", word_of(0, 0, 0)),
        ("vmul.f dm0, x0, x2, r2", word_of(2, 3, 1) | SHIFT16),
        ("vmul.f dm0, x0, x2, r2", word_of(2, 3, 0)),
    ],
)
def test_what_no_intrinsic_vouches_for_is_assumed(tilesim, instruction, word):
    bench = Bench("aie2p")
    bench.put("r2", word)
    bench.do(instruction)
    bench.expect("dm0", bytes(256))
    assert bench.findings(bench.run(tilesim)) == {("assumed-semantics", instruction.split()[0])}


@pytest.mark.parametrize(
    ("target", "instruction", "word", "named"),
    [
        ("aie2", "vmul cm0, x0, x1, r2", word_of(1, 3, 4), "complex numbers"),
        ("aie2", "vaddmac.f bml0, bml0, bml1, y2, qx0, r2", word_of(2, 3, 2), "two accumulators"),
        ("aie2p", "vadd dm0, dm0, scd[r31], r2", 0, "vadd dm0, dm0, scd[r31], r2"),
        ("aie2p", "vmul.f dm0, ex0, qey0, r2", 0, "vmul.f dm0, ex0, qey0, r2"),
    ],
)
def test_what_is_not_modelled_is_refused(tilesim, write, target, instruction, word, named):
    write("k.s", f".globl f\nf: mov r2, #{word}\n{instruction}\nret lr\n" + "nop\n" * 5)
    done = tilesim("run", "k.s", "--target", target, "--entry", "f")
    assert done.returncode == 3
    assert named in done.text
