"""A contract with no tolerance fails an error of 2%, and passes sums that are written well."""

import numpy as np
import pytest

BINARY = """#include <aie_api/aie.hpp>
#include <cmath>
extern "C" void k(const IN* x, const IN* y, OUT* z) { %s }
"""
REFERENCE = """#include <cmath>
extern "C" void reference(const double* x, const double* y, double* z) { %s }
"""
CONTRACT = """source = "k.cc"
reference = "r.cpp"
targets = ["aie2p"]
allow = ["libcall"]
data_cases = ["random", "ones", "alternating"]
%s
arg = [
  { name = "x", role = "in", count = 256 },
  { name = "y", role = "in", count = 256 },
  { name = "z", role = "out", count = %d },
]
"""


@pytest.fixture
def verdicts(write, tilesim):
    """Whether the kernel passes, for each of the `gains` that it is given as GAIN."""

    def check(kernel, reference, count, types, keys="", gains=(1, 1.02, 0.98)):
        write("k.cc", BINARY.replace("IN", types[0]).replace("OUT", types[1]) % kernel)
        write("r.cpp", REFERENCE % reference)
        cases = "".join(f'[[case]]\ndefines.GAIN = "{float(gain)}f"\n' for gain in gains)
        write("c.toml", CONTRACT % (keys, count) + cases)
        done = tilesim("check", "c.toml", "-j", "1")
        assert done.returncode in (0, 1), done.text
        return [case["ok"] for case in done.json["cases"]]

    return check


def stored(value):
    """Rounded by the core's mode."""
    return f"aie::accum<accfloat, 16>(aie::broadcast<float, 16>({value})).to_vector<bfloat16>()[0]"


BF16 = ("bfloat16", "bfloat16")
MATMUL = """for (int i = 0; i < 256; ++i) {
  SUM sum = 0;
  for (int k = 0; k < 16; ++k) sum += SUM(x[i / 16 * 16 + k]) * SUM(y[k * 16 + i %% 16]);
  z[i] = %s;
}"""
DOT = "SUM sum = 0; for (int i = 0; i < 256; ++i) sum += x[i] * y[i]; *z = sum * %s;"


@pytest.mark.parametrize("rounding", ["floor", "conv_even"])
def test_a_matrix_product(verdicts, rounding):
    kernel = MATMUL.replace("SUM", "float") % stored("sum * GAIN")
    reference = MATMUL.replace("SUM", "double") % "sum"
    assert verdicts(kernel, reference, 256, BF16, f'rounding = "{rounding}"') == [1, 0, 0]


@pytest.mark.parametrize("output", ["float", "double"])
def test_a_lone_sum_that_now_and_then_cancels(verdicts, output):
    bodies = DOT.replace("SUM", "float") % "GAIN", DOT.replace("SUM", "double") % "1"
    assert verdicts(*bodies, 1, ("float", output), "calls = 2000") == [1, 0, 0]
    keys = 'calls = 2000\ntolerance = "upstream"'
    assert verdicts(*bodies, 1, ("float", output), keys, gains=[1]) == [0]


def test_a_sum_of_terms_that_were_rounded_down(verdicts):
    product = stored("float(x[i]) * 1.3f")
    kernel = f"for (int i = 0; i < 256; ++i) z[i] = {stored(f'(float({product}) + y[i]) * GAIN')};"
    reference = "for (int i = 0; i < 256; ++i) z[i] = x[i] * 1.3 + y[i];"
    assert verdicts(kernel, reference, 256, BF16) == [1, 0, 0]


def test_a_softmax_that_rounds_down_three_times(verdicts):
    kernel = f"""float sum = 0;
    for (int i = 0; i < 256; ++i) sum += z[i] = {stored("expf(x[i])")};
    const float scale = {stored("1 / sum")};
    for (int i = 0; i < 256; ++i) z[i] = {stored("z[i] * scale * GAIN")};"""
    reference = """double sum = 0;
    for (int i = 0; i < 256; ++i) sum += exp(x[i]);
    for (int i = 0; i < 256; ++i) z[i] = exp(x[i]) / sum;"""
    assert verdicts(kernel, reference, 256, BF16, gains=(1, 1.03, 0.98)) == [1, 0, 0]


def test_large_words_do_not_hide_a_small_one(verdicts):
    body = "for (int i = 0; i < 256; ++i) z[i] = float(x[i]) * (i == 7 ? %s : 1e6f);"
    keys = 'rounding = "conv_even"'
    assert verdicts(body % "GAIN", body % "1", 256, BF16, keys) == [1, 0, 0]


def test_a_tie_in_the_reference_excuses_nothing(verdicts):
    body = "for (int i = 0; i < 256; ++i) z[i] = x[i] %s y[i];"
    assert verdicts(body % ">=", body % ">", 256, ("float", "float"), gains=[1]) == [0]


def test_upstreams_default_has_a_name(verdicts):
    body = "for (int i = 0; i < 256; ++i) z[i] = float(x[i]) * %s;"
    keys = 'tolerance = "upstream"'
    assert verdicts(body % "GAIN", body % "1", 256, BF16, keys, (1.25, 1.35)) == [1, 0]


def test_a_bound_follows_the_inputs(verdicts, write):
    write(
        "b.cpp",
        '#include <cmath>\nextern "C" void bound(const double* x, const double*, double* z) {'
        "for (int i = 0; i < 256; ++i) z[i] = std::abs(x[i]) / 8; }",
    )
    body = "for (int i = 0; i < 256; ++i) z[i] = x[i] * %s;"
    keys = 'tolerance = { bound = "b.cpp" }'
    assert verdicts(body % "GAIN", body % "1", 256, ("float",) * 2, keys, (1.12, 1.13)) == [1, 0]


@pytest.mark.parametrize(("gain", "status"), [(1, 0), (1.02, 1)])
def test_bfp16_is_held_to_a_step_of_its_block(write, tilesim, gain, status):
    numbers = np.random.default_rng(0).uniform(-2, 2, (32, 8))
    numbers[:, 0] = 1.9
    blocks = np.c_[np.full(32, 127), np.floor(numbers * 64)].astype(np.int8)
    blocks.tofile("x.bin")
    np.save("y.npy", numbers * gain)
    write("k.cc", 'extern "C" void k(const char* x, char* y) { __builtin_memcpy(y, x, 288); }')
    write(
        "c.toml",
        """source = "k.cc"
        targets = ["aie2p"]
        arg = [{ name = "x", role = "in", file = "x.bin" },
               { name = "y", role = "out", type = "bfp16ebs8", expected = "y.npy" }]""",
    )
    assert tilesim("check", "c.toml").returncode == status


@pytest.mark.parametrize(
    ("last", "headline"),
    [
        ("1", "3 of 4 words differ only in the sign of zero;"),
        ("2", "4 of 4 words differ: 1 in value, and 3 only in the sign of zero;"),
    ],
)
def test_diff_tells_the_sign_of_zero_from_a_change(write, tilesim, last, headline):
    kernel = 'extern "C" void k(float* y) { y[0] = y[1] = y[2] = %s; y[3] = %s; }'
    write("base/k.cc", kernel % ("0.0f", "1"))
    write("k.cc", kernel % ("-0.0f", last))
    write("c.toml", 'source = "k.cc"\narg = [{ name = "y", role = "out", count = 4 }]')
    done = tilesim("diff", "c.toml", "-k", "aie2p", "--baseline-sources", "base")
    assert (done.returncode, done.json["cases"][0]["signed_zeros"]) == (1, 3)
    assert headline in done.text
