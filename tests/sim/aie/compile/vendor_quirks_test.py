"""AMD's quirks under --aie-api. An outline of their headers stands in for them."""

from pathlib import Path

import pytest

OUTLINE = Path(__file__).with_name("vendor_outline.hpp")
QUIRK = "vendor-quirk"
HEADER = """#include <aie_api/aie.hpp>
using namespace aie;
using namespace aie::detail;
template <class T> T opaque(T value) { volatile T held = value; return held; }
template <class T, unsigned N = 64 / sizeof(T)> auto all(T x) { return broadcast<T, N>(opaque(x)); }
auto bits(short x) { return all(__builtin_bit_cast(bfloat16, x)); }
using Negated = binary_op<vector<int16, 32>, bool, Operation::Neg>;
using Absolute = unary_op<vector<int16, 32>, Operation::Abs>;
using Mixed = mul_bits<MulMacroOp::Mul, 32, 16, int16, 8, uint8>;
template <class T> using Fix = elementary_vector_bits<ElementaryOp::Float2Fix, 32, T, float, 16>;
using FixOne = elementary_bits<ElementaryOp::Float2Fix, 32, int8, float>;
using Filter = sliding_mul_bits<32, 4, 1, 1, 1, 64, 32, 16, int32, int16>;
using Channels = sliding_mul_ch_bits<8, 4, 8, 1, 1, 1, 32, 8, 8, int8, int8>;
template <class Level>
using Nibbles = tensor_descriptor<1, int4, 64, data_layout::row_major, std::tuple<Level>, false>;
alignas(64) int8 bytes[512];
template <unsigned N, class Steps> auto open(int offset, Steps steps) {
  return sliding_window_buffer_stream<int8, N, Steps>(bytes + offset, steps);
}
#define POPS(n, ...) ({ auto s = __VA_ARGS__; for (int i = n; i--;) *y = digest(s.pop()); 0; })
extern "C" void f(volatile unsigned* y) {
"""
# Each row is an expression, the text for its @ that springs the trap, a sound one, and the finding.
BOTH = [
    ("reduce_add(all<int8>(@))", "2", "1", "wrapped-integer"),
    ("@mul(Negated{{all<int16>(2)}, true})", "mmul<0>::", "aie::", QUIRK),
    ("mmul<0>::mul(Negated{{all<int16>(2)}, opaque(@)})", "true", "false", QUIRK),
    ("mmul<0>::mul(Absolute{all<int16>(@)})", "-2", "200", QUIRK),
    ("Mixed::run(all<int16>(3), true, all<uint8, 32>(@), true)", "200", "100", QUIRK),
    ("Mixed::run(all<int16>(3), true, opaque<uint8>(200), @)", "true", "false", QUIRK),
    ("make_tensor_buffer_stream((int4*)y, Nibbles<@>())", "contiguous_dim", "int", QUIRK),
    ("lt(bits(4), bits(@))", "3", "5", QUIRK),
    ("ge(bits(4), __builtin_bit_cast(bfloat16, short(@)))", "3", "5", QUIRK),
    ("eq(bits(@), bits(@))", "4", "400", QUIRK),
]
CASES = {
    "aie2": [
        *BOTH,
        ("Fix<uint8>::run(all<float>(@), 2)", "32", "31", QUIRK),
        ("POPS(3, open<64>(@, sliding_window_dim_1d{8}))", "8", "32", QUIRK),
        ("POPS(4, open<64>(0, sliding_window_dim_2d{8, @, 1}))", "64", "56", QUIRK),
    ],
    "aie2p": [
        *BOTH,
        ("Fix<int16>::run(all<float>(@), 0, false)", "-1", "1", QUIRK),
        ("FixOne::run(opaque(@), 2)", "1.25f", "1.0625f", QUIRK),
        ("POPS(@, open<128>(0, sliding_window_dim_1d{8}))", "2", "1", QUIRK),
        ("Filter::run<MulMacroOp::Mul>(1, 0, true, all<int16, 64>(2)).lanes[@]", "29", "28", QUIRK),
        ("Channels::run<MulMacroOp::@>(all<int8>(1), 0, true)", "NegMul", "Mul", QUIRK),
    ],
}


@pytest.mark.parametrize("target", CASES)
def test_each_quirk_is_found_at_its_line_and_its_twin_is_clean(tilesim, write, target):
    write("api/aie_api/aie.hpp", OUTLINE.read_text())
    write("api/aie_api/detail/config.hpp", "#define __AIE_API_COMPLEX_VECTOR_SUPPORT__ 0")
    lines, expected = HEADER.splitlines(), set()
    for expression, trap, twin, finding in CASES[target]:
        expected.add((len(lines) + 1, finding))
        lines += [f"*y = {expression.replace('@', text)};" for text in (trap, twin)]
    write("k.cc", "\n".join(lines) + "}")
    arguments = ["--aie-api", "api", "--arg", "inout:zeros:1:y.bin", "--allow", "libcall"]
    done = tilesim("run", "k.cc", "--target", target, *arguments)
    assert done.returncode == 0, done.text
    assert {(one["line"], one["id"]) for one in done.json["findings"]} == expected
