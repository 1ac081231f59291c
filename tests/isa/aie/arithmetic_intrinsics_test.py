"""Peano's arithmetic intrinsics and operators, slips included, against NumPy."""

import re

import numpy as np
import pytest

QUIRK = "vendor-quirk"
TARGETS = ["aie2", "aie2p"]
RANDOM = np.random.default_rng(13)


def integers(dtype, *shape):
    limits = np.iinfo(dtype)
    return RANDOM.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def eighths(count):
    """Floats whose sums and products no machine has to round."""
    return (RANDOM.integers(1, 100, count) * RANDOM.choice([-1, 1], count) / 8).astype(np.float32)


@pytest.fixture
def run(write, tilesim):
    """Stores an expression of the given operands, which it reaches as `*name`, or as `name[i]`."""

    def evaluate(target, expression, like, above="", **operands):
        parameters, arguments = "", []
        for name, value in operands.items():
            if isinstance(value, int):
                parameters += f"int {name}, "
                arguments += ["--arg", value]
            else:
                parameters += f"const void* {name}_, "
                above += f"\n#define {name} ((const {value[0]}*){name}_)"
                value[1].tofile(f"{name}.bin")
                arguments += ["--arg", f"in:{name}.bin"]
        head = f'{above}\nextern "C" void f({parameters}int* out) {{\n'
        write("k.cc", f"{head}auto result = {expression};\n*(decltype(result)*)out = result;\n}}")
        out = f"out:out.bin:{like.nbytes // 4}"
        done = tilesim("run", "k.cc", "--target", target, *arguments, "--arg", out)
        done.line = head.count("\n") + 1
        if done.returncode in (0, 1):
            done.words = np.fromfile("out.bin", like.dtype).reshape(like.shape)
        return done

    return evaluate


def gives(done, expected, finding=None):
    assert done.returncode in (0, 1), done.text
    np.testing.assert_array_equal(done.words, expected)
    found = {one["id"]: one for one in done.json["findings"] if one["id"] != "emulated-f32"}
    assert set(found) == ({finding} if finding else set()), done.text
    if finding:
        assert f"k.cc:{done.line}" in done.text


def refuses(run, target, expression, message):
    done = run(target, expression, np.zeros(64, np.int32))
    assert done.returncode == 3
    assert f"k.cc:{done.line}" in done.text
    assert message in done.text


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("v16accfloat", eighths(48).reshape(3, 16)),
        ("v32acc32", integers(np.int32, 3, 32)),
        ("v16acc64", integers(np.int64, 3, 16)),
    ],
)
def test_plus_and_minus_on_aie2s_accumulators_are_lanewise(run, kind, values):
    expected = values[0] + values[1] - values[2]
    gives(run("aie2", "v[0] + v[1] - v[2]", expected, v=(kind, values)), expected)


def test_plus_adds_floats_wherever_it_is_written(run):
    above = """#include <functional>
    using Acc = v16accfloat;
    template <class T> T twice(T x) { return x + x; }
    namespace n { struct Pair { Acc sum, less = sum - sum; Pair(Acc x) : sum(x + x) {} }; }
    Acc local(Acc x) {
      struct Adder { static Acc of(Acc y) { return [](auto z) { return z + z; }(y) + y; } };
      if constexpr (__AIE_ARCH__ == 20) return Adder::of(x); else return x * x;
    }"""
    v = eighths(16)
    expression = "std::plus<Acc>()(twice(*v), n::Pair(*v).sum) + n::Pair(*v).less + local(*v)"
    gives(run("aie2", expression, v, above, v=("Acc", v)), 7 * v)


@pytest.mark.parametrize(
    ("target", "kind", "expression", "message"),
    [
        ("aie2", "v8accfloat", "a + a", "cannot compile '+' on a v8accfloat; call add(a, b)"),
        ("aie2", "v16acc32", "a - a", "cannot compile '-' on a v16acc32; call sub(a, b)"),
        ("aie2", "v16accfloat", "a += a", "cannot compile '+=' on a v16accfloat"),
        ("aie2p", "v16accfloat", "a + a", "cannot compile '+' on a v16accfloat"),
        ("aie2p", "v32acc64", "a -= a", "cannot compile '-=' on a v32acc64"),
        ("aie2", "v16accfloat", "-a", "'-' on a v16accfloat is not modelled"),
        ("aie2", "v16accfloat", "a + 1", "'+' on a v16accfloat is not modelled"),
        ("aie2", "v32acc32", "a[3]", "'[]' on a v32acc32 is not modelled"),
        ("aie2p", "v64accfloat", "a * a", "'*' on a v64accfloat is not modelled"),
        ("aie2p", "v16accfloat", "a < a", "'<' on a v16accfloat is not modelled"),
        ("aie2p", "v16accfloat", "decltype(a){1}", "'{}' on a v16accfloat is not modelled"),
    ],
)
def test_other_operators_on_accumulators_do_not_compile(run, target, kind, expression, message):
    refuses(run, target, f"[]({kind} a) {{ return {expression}; }}({{}})", message)


def test_a_comparison_of_words_is_no_accumulator(run):
    v = integers(np.int32, 3, 16)
    expected = -((v[0] < v[1]) & (v[1] < v[2])).astype(np.int32)
    gives(run("aie2", "(v[0] < v[1]) & (v[1] < v[2])", expected, v=("v16int32", v)), expected)


def integer_abs(floats):
    return np.abs(floats.view(np.int32)).view(np.float32)


def test_abs_of_floats_is_the_integer_one_on_aie2(run):
    v = eighths(16)
    gives(run("aie2", "abs(*v)", v, v=("v16float", v)), integer_abs(v), QUIRK)
    gives(run("aie2p", "abs(*v)", v, v=("v16float", v)), np.abs(v))
    v = np.abs(v)
    v[3] = -2  # The one negative number that the integer abs gets right.
    gives(run("aie2", "abs(*v)", v, v=("v16float", v)), np.abs(v))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("second", "finding"), [(4.5, None), (-2.0, None), (-1.0, QUIRK)])
def test_comparisons_with_a_magnitude_take_its_integer_abs(run, target, second, finding):
    v = np.array([np.arange(16) - 6.5, [second] * 16], np.float32)
    below = v[0] < integer_abs(v[1])
    as_mask = np.array([np.sum(below << np.arange(16))], np.uint32)
    for name, expected in [
        ("max_abs", np.where(below, v[1], v[0])),
        ("min_abs", np.where(below, v[0], v[1])),
        ("lt_abs", as_mask),
        ("ge_abs", as_mask ^ 0xFFFF),
    ]:
        gives(run(target, f"{name}(v[0], v[1])", expected, v=("v16float", v)), expected, finding)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(("second", "finding"), [(1 - 2**-22, None), (1 - 2**-24, QUIRK)])
def test_a_float_comparison_says_when_it_lost_the_difference(run, target, second, finding):
    v = np.array([[second] * 16, [1] * 16], np.float32)
    v[:, 8:] = [0.0, -0.0, 3, -3] * 2, [-0.0, 0.0, 3, 2] * 2
    below = (v[0] < v[1]) & ((np.arange(16) >= 8) | (finding is None))
    as_mask = np.array([np.sum(below << np.arange(16))], np.uint32)
    larger = np.where(below, v[1], v[0])
    for call, expected in [("lt(v[0], v[1])", as_mask), ("max(v[0], v[1])", larger)]:
        gives(run(target, call, expected, v=("v16float", v)), expected, finding)
    upper = "extract_v8float(max(v[0], v[1]), 1)"
    gives(run(target, upper, larger[8:], v=("v16float", v)), larger[8:])


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("factors", ["a[0], a[1], *b", "*b, a[0], a[1]"])
def test_a_wide_msc_adds_the_high_half_unless_zero_acc_is_a_constant_0(run, target, factors):
    a, b, total = integers(np.int32, 2, 16), integers(np.int16, 2, 16), integers(np.int64, 16)
    low, high = (((a & half) * b.astype(np.int64)).sum(0) for half in (0xFFFF, ~0xFFFF))

    def msc(flags, a=a):
        operands = {"a": ("v16int32", a), "b": ("v32int16", b), "c": ("v16acc64", total)}
        return run(target, f"msc_elem_16_2_conf({factors}, *c, {flags})", total, **operands, no=0)

    gives(msc("0, 0, 0"), total - high - low)
    gives(msc("no, 0, 0"), total + high - low, QUIRK)
    gives(msc("1, 1, 0"), low - high, QUIRK)
    gives(msc("no, 0, 1", a & 0xFFFF), -total - low)


@pytest.mark.parametrize(
    ("call", "low_sign", "high_sign", "finding"),
    [
        ("mul_4x16_16x16_conf(*a, *b, yes)", -1, 1, QUIRK),
        ("mac_4x16_16x16_conf(*a, 1, *b, 1, v64acc32{}, 0, 0, yes, 0)", -1, 1, QUIRK),
        ("mac_4x16_16x16_conf(*a, *b, v64acc32{}, 0, 0, 1, 0)", 1, -1, QUIRK),
        ("msc_4x16_16x16_conf(*a, *b, v64acc32{}, 0, 0, yes, 0)", -1, 1, QUIRK),
        ("msc_4x16_16x16_conf(*a, *b, v64acc32{}, 0, 0, !yes, 0)", -1, -1, None),
    ],
)
def test_sub_mul_reaches_half_of_a_4_bit_product_on_aie2p(run, call, low_sign, high_sign, finding):
    a, b = integers(np.int8, 4, 16), integers(np.int8, 16, 16) >> 4
    expected = (a * np.repeat([low_sign, high_sign], 8) @ b).astype(np.int32)
    nibbles = b.ravel()[::2] & 15 | b.ravel()[1::2] << 4
    done = run("aie2p", call, expected, a=("v64int8", a), b=("v256int4", nibbles), yes=1)
    gives(done, expected, finding)


def test_negadd_of_floats_subtracts_on_aie2(run):
    v = eighths(32).reshape(2, 16)
    gives(run("aie2", "negadd(v[0], v[1])", v[0], v=("v16accfloat", v)), v[1] - v[0], QUIRK)
    gives(run("aie2", "negadd(v[0], clr16f())", v[0], v=("v16accfloat", v)), -v[0])


@pytest.mark.parametrize(
    ("name", "flags", "signs", "finding"),
    [
        ("addmac_elem_16", "", (1, 1), None),
        ("addmsc_elem_16", "", (-1, -1), QUIRK),
        ("addmac_elem_16_conf", ", 0, 0, 0, 1", (1, 1), QUIRK),
        ("addmsc_elem_16_conf", ", 0, 0, 0, 1", (-1, -1), None),
    ],
)
def test_a_float_addmsc_subtracts_its_second_sum_on_aie2p(run, name, flags, signs, finding):
    x, c = eighths(32).reshape(2, 16), eighths(32).reshape(2, 16)
    expected = signs[0] * x[0] * x[1] + c[0] + signs[1] * c[1]
    call = f"{name}(x[0], x[1], c[0], c[1]{flags})"
    gives(run("aie2p", call, expected, x=("v16float", x), c=("v16accfloat", c)), expected, finding)


def test_the_wrong_limbs_of_a_rough_matrix_mac_are_flagged_where_they_matter(run):
    a, b = eighths(32).reshape(4, 8), eighths(32).reshape(8, 4)
    call = "mac_4x8_8x4_accuracy_low(*a, *b, v16accfloat{})"
    gives(run("aie2", call, a @ b, a=("v32float", a), b=("v32float", b)), a @ b)
    # Now A has a second limb, which is multiplied by zeros in place of B.
    finer = np.abs(a) * np.float32(1 + 2**-10)
    done = run("aie2", call, a @ b, a=("v32float", finer), b=("v32float", b))
    gives(done, np.abs(a) @ b, QUIRK)


def test_aie2p_takes_a_short_factor_and_says_when_its_missing_half_is_used(run):
    v = integers(np.int16, 2, 32)
    products = v[0].astype(np.int32) * v[1]
    call = "extract_v32acc32(mul_elem_64(v[0], v[1]), {})"
    gives(run("aie2p", call.format(0), products, v=("v32int16", v)), products)
    upper = run("aie2p", call.format(1), products, v=("v32int16", v))
    gives(upper, 0 * products, "assumed-semantics")

    twos, fours = ("v32bfloat16", np.full(32, 0x4000, np.uint16)), np.full(32, 4, np.float32)
    call = "extract_v32accfloat(mul_elem_64(*v, *v), {})"
    gives(run("aie2p", call.format(0), fours, v=twos), fours)
    gives(run("aie2p", call.format(1), fours, v=twos), 0 * fours, "assumed-semantics")


def test_a_32_bit_factor_fills_only_part_of_some_modes_on_aie2p(run):
    a, b = integers(np.int32, 32) >> 16, integers(np.int16, 32)
    operands = {"a": ("v16int32", a), "b": ("v32int16", b)}
    call = "extract_v32acc32(mul_elem_64(a[0], a[1], *b), 0)"
    gives(run("aie2p", call, a * b, **operands), a * b)
    sums = np.correlate(a[:11].astype(np.int64), b[:4])
    gives(run("aie2p", "extract_v8acc64(mul_conv_32x4(*a, *b), 0)", sums, **operands), sums)


def test_the_layout_of_four_channels_is_an_assumption(run):
    a, b = integers(np.int16, 4, 4, 4), integers(np.int8, 4, 4, 4)
    expected = np.einsum("mkc,knc->mnc", a.astype(np.int32), b)
    done = run("aie2p", "mul_4x4_4x4_4ch(*a, *b)", expected, a=("v64int16", a), b=("v64int8", b))
    gives(done, expected, "assumed-semantics")


def test_the_control_word_has_peanos_layout(run):
    # Peano's test of `+` on floats has 28, and a compiled 8x8x8 of signed bytes has 0x308.
    word = "aie2p_compute_control({}, 0, 0, 0, 0, 0, 0, 0)"
    expected = np.array([28, 0x308], np.int32)
    words = f"v2int32{{{word.format('0, 0, 2, 3')}, {word.format('1, 1, 0, 1')}}}"
    gives(run("aie2p", words, expected), expected)


@pytest.mark.parametrize(
    "call",
    [
        "mul_elem_32_conf(v32int16{}, v32int16{}, flag)",
        "mul_elem_32(v32int16{}, flag, v32int16{}, 1)",
        "add_conf(v32acc32{}, v32acc32{}, flag, 0, 0, 0)",
        "mac_elem_16_2_conf(v32bfloat16{}, v32bfloat16{}, v16accfloat{}, 0, 0, flag)",
    ],
)
def test_a_flag_must_be_0_or_1(run, call):
    zeros = np.zeros(16, np.int32)
    call = f"extract_v16int32((v32int32){call}, 0)" if "float" not in call else call
    gives(run("aie2", call, zeros, flag=1), zeros)
    gives(run("aie2", call, zeros, flag=2), zeros, QUIRK)


def sparse_stream():
    """Returns a 16x8 matrix, and its columns as masks and the bytes that they announce."""
    columns = integers(np.int8, 32, 4) | 1
    for group in columns:
        group[RANDOM.permutation(4)[:2]] = 0
    chunks = columns.reshape(2, 64)
    stored = [(np.packbits(c != 0, bitorder="little").view(np.int8), c[c != 0]) for c in chunks]
    return columns.reshape(8, 16).T, np.concatenate([part for pair in stored for part in pair])


@pytest.mark.parametrize(
    ("pop", "call", "weights"),
    [
        ("sparse_pop(p)", "negmac_4x16_16x8(*a, b, c[0])", (-1, -1, 0)),
        ("sparse_pop(p)", "submsc_4x16_16x8(*a, b, c[0], c[1])", (-1, 1, -1)),
        (
            "sparse_pop_insert_hi(sparse_pop_set_lo(p), p)",
            "addmac_4x16_16x8_conf(*a, b, c[0], c[1], 0, 0, 0, 1, 0)",
            (1, -1, 1),
        ),
        (
            "(sparse_peek_set_lo(p), sparse_peek_insert_hi(sparse_pop_set_lo(p), p))",
            "mul_4x16_16x8(*a, b)",
            (1, 0, 0),
        ),
    ],
)
def test_sparse_vectors_load_by_halves_and_take_every_form(run, pop, call, weights):
    a, c, (b, stream) = integers(np.int8, 4, 16), integers(np.int32, 2, 4, 8), sparse_stream()
    c //= 4  # So that no sum wraps.
    expected = weights[0] * (a.astype(np.int32) @ b) + weights[1] * c[0] + weights[2] * c[1]
    steps = "auto p = (v128int8_sparse_compress*)s; sparse_reset(p); sparse_fill(p);"
    steps += f"auto b = shuffle({pop}, T8_8x8);"
    operands = {"a": ("v64int8", a), "c": ("v32acc32", c), "s": ("char", stream)}
    gives(run("aie2", f"[&] {{ {steps} return {call}; }}()", expected, **operands), expected)


def test_a_sparse_multiply_runs_on_aie2p_and_says_that_peano_cannot_link_it(run):
    a, (b, stream) = integers(np.int8, 8, 16), sparse_stream()
    expected = a.astype(np.int32) @ b
    steps = "auto p = (v128int8_sparse_unaligned*)s; fifo_state_t state; fifo_ld_reset(p, state);"
    call = f"[&] {{ {steps} return mul_8x16_16x8T(*a, fifo_ld_pop(p, state)); }}()"
    gives(run("aie2p", call, expected, a=("v128int8", a), s=("char", stream)), expected, QUIRK)


@pytest.mark.parametrize(
    ("target", "name", "types"),
    [
        ("aie2", "addmac_4x16_16x4", "v64bfloat16 v64bfloat16_sparse v16accfloat v16accfloat"),
        ("aie2", "mul_elem_8_2", "v16cint16 v16cint16"),
        ("aie2", "mac_elem_8_accuracy_low", "v8float v8cfloat v8caccfloat"),
        ("aie2", "negadd", "v8cacc64 v8cacc64"),
        ("aie2p", "mul_elem_16_2", "v32cint16 v16cint16"),
        ("aie2p", "bxor", "v8cint32 v8cint32"),
        ("aie2p", "clr64f", ""),
        ("aie2p", "mul_4x16_16x16", "v64int8 v256int8_sparse"),
        ("aie2p", "mul_8x16_16x8T", "v64int8 v128int8_sparse"),
        ("aie2p", "mul_8x16_16x8T", "v128bfp16ebs16 v128bfp16ebs16_sparse"),
        ("aie2p", "addmsc_4x8_8x8T", "v32int16 v64int16_sparse v32acc64 v32acc64"),
    ],
)
def test_arithmetic_with_no_model_compiles_and_is_refused_by_name(run, target, name, types):
    operands = ", ".join(f"*({kind}*)out" for kind in types.split())
    done = run(target, f"{name}({operands})", np.zeros(64, np.int32))
    assert done.returncode == 3
    assert re.search(rf"k.cc:{done.line}:\d+: .*\b{name}\b.* is not", done.text), done.text


@pytest.mark.parametrize(
    ("target", "expression", "message"),
    [
        ("aie2", "mul_conv_16x4(v16int32{}, v16int32{}, v32int16{})", "takes no factor"),
        ("aie2", "mul_4x4_4x4(v16int32{}, v16int32{})", "takes (v16int32, v32int16) (v32int16, v"),
        ("aie2", "mul_elem_32(v32int32{}, v32int16{})", "takes (v16int32, v16int32, v32int16)"),
        ("aie2p", "mul_4x4_4x8(v32int16{}, v16int32{}, v16int32{})", "takes (v16int32, v32int16)"),
        ("aie2p", "mul_4x2_2x8(v16int32{}, v16int32{})", "(v32int32, v16int32)"),
        ("aie2p", "mul_elem_32(v64int16{}, v32int16{})", "only for 512-bit vectors"),
        ("aie2", "mul_4x8_8x4_conf(v32float{}, v32float{}, 0)", "'mul_4x8_8x4_conf'"),
        ("aie2", "mul_4x16_16x4(v64bfloat16{}, v64bfloat16_sparse{}, 1)", "alone take flags"),
        ("aie2", "addmac_4x16_16x4_conf()", "Peano misspells it"),
        ("aie2", "negsub(v16acc64{}, v16acc64{})", "call sub(b, a)"),
        ("aie2p", "negadd(v32acc64{}, v32acc64{})", "call neg(add(a, b))"),
        ("aie2p", "negmac_elem_32(v32int16{}, v32int16{}, v32acc64{})", "give sub_acc to"),
        ("aie2p", "mul_elem_16_conf(v16float{}, v16float{})", "'mul_elem_16_conf'"),
        ("aie2p", "add(v32acc32{}, v32acc32{})", "'add'"),
        ("aie2", "mac_elem_32_conf(v32int16{}, v32int16{}, v32acc32{}, 0, 0, 0)", "shift16, sub"),
        ("aie2", "addmac_4x4_4x4(v16int32{}, v32int16{}, v16acc64{}, v16acc64{})", "only mul, neg"),
        (
            "aie2",
            "mac_4x4_4x4_conf(v16int32{}, v32int16{}, v16acc64{}, 0, 0, 0, 0)",
            "(zero_acc, s",
        ),
        ("aie2p", "mul_4x16_16x16_conf(v64int8{}, 1, v256int4{}, 1, 0)", "takes no signs"),
        (
            "aie2",
            "sparse_pop_and_get_pointer((v128int8_sparse_compress*&)out).data",
            "'sparse_pop_and_get_pointer' is not modelled",
        ),
    ],
)
def test_what_peano_lacks_or_we_do_not_model_is_refused(run, target, expression, message):
    refuses(run, target, expression, message)


@pytest.mark.parametrize("target", TARGETS)
def test_base_types_have_peanos_layout(run, target):
    sizes = "sizeof(v128int8_sparse), alignof(v64bfloat16_sparse), sizeof(v32cint16), "
    sizes += "alignof(sparsity_t), sizeof(v2cuint32), sizeof(v8int32_compress), sizeof(bint8_t), "
    sizes += "(unsigned)(sparsity_t{1} << 100 >> 98)"
    expected = np.array([80, 16, 128, 16, 16, 4, 1, 4], np.uint32)
    gives(run(target, f"v8uint32{{{sizes}}}", expected), expected)
