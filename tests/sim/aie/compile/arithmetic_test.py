"""Findings about arithmetic. Each kernel has a line that ends in `// here`, and a sound twin."""

import struct
from pathlib import Path

import pytest
from design_support import T, X, core, run_design

BOTH = ("aie2", "aie2p")
HEADER = """#include <aie_api/aie.hpp>
template <class T> T opaque(T value) { volatile T held = value; return held; }
template <class T, unsigned N = 64 / sizeof(T)> auto all(T value) {
  return aie::broadcast<T, N>(opaque(value));
}
template <class V> void keep(void* y, const V& v) { aie::store_v((typename V::value_type*)y, v); }
[[gnu::noinline]] bfloat16 plus(bfloat16 a, bfloat16 b) { return a + b; }
alignas(64) bfloat16 table[512];
alignas(64) int8 bytes[512];
"""
EVEN = "const aie::scoped_mode even(aie::rounding_mode::conv_even);"
SATURATE = "const aie::scoped_mode on(aie::saturation_mode::saturate);"

# `N` is an int that the compiler cannot see. It has the first value in the trap, and the second in
# the twin. Where a case gives a pair of texts instead, `N` is replaced by each.
CASES = {
    "a vector sum": (
        "stalled-sum", BOTH, (600, 40),
        EVEN + """auto s = aie::zeros<bfloat16, 32>();
        for (int i = 0; i < N; ++i) s = aie::add(s, all<bfloat16>(1)); // here
        keep(y, s);""",
    ),
    "an unrolled sum": (
        "stalled-sum", BOTH, ("272", "256"),
        EVEN + """auto s = aie::zeros<bfloat16, 16>();
        #pragma clang loop unroll_count(8)
        for (int i = 0; i < N; ++i) s = aie::add(s, all<bfloat16, 16>(1)); // here
        keep(y, s);""",
    ),
    "a sum with no loop left": (
        "stalled-sum", BOTH, (256, 200),
        EVEN + """auto s = all<bfloat16>(N);
        #pragma clang loop unroll(full)
        for (int i = 0; i < 12; ++i) s = aie::add(s, all<bfloat16>(1)); // here
        keep(y, s);""",
    ),
    "a scalar sum": (
        "stalled-sum", BOTH, ("bfloat16", "float"),
        EVEN + """N s = 0;
        for (int i = 0; i < 600; ++i) s += opaque(bfloat16(0.75f)); // here
        *(float*)y = s;""",
    ),
    "a sum on some trips": (
        "stalled-sum", ("aie2",), (1200, 100),
        EVEN + """bfloat16 s = 0;
        for (int i = 0; i < N; ++i) if (opaque(i) % 2 == 0) s += opaque(bfloat16(1)); // here
        *(float*)y = s;""",
    ),
    "a sum of products": (
        "stalled-sum", BOTH, (600, 40),
        EVEN + """auto s = aie::zeros<bfloat16, 16>();
        const auto one = all<bfloat16, 16>(1);
        for (int i = 0; i < N; ++i) s = aie::mac(aie::from_vector<accfloat>(s), one, one); // here
        keep(y, s);""",
    ),
    "sums in memory": (
        "stalled-sum", BOTH, (600, 40),
        EVEN + """const auto one = all<bfloat16>(1);
        for (int i = 0; i < N; ++i) for (int at = 0; at < opaque(96); at += 32)
          keep(table + at, aie::add(aie::load_v<32>(table + at), one)); // here
        keep(y, aie::load_v<32>(table));""",
    ),
    "sums down the rows": (
        "stalled-sum", ("aie2",), (256, 200),
        EVEN + """keep(table, all<bfloat16, 16>(N));
        for (int row = 0; row < opaque(30); ++row) for (int at = 0; at < opaque(16); ++at)
          table[16 * row + 16 + at] = table[16 * row + at] + opaque(bfloat16(1)); // here
        keep(y, aie::load_v<32>(table + 480));""",
    ),
    "a sum off its alignment": (
        "stalled-sum", BOTH, (600, 40),
        EVEN + """for (int i = 0; i < N; ++i) {
          bfloat16* at = table + opaque(3);
          const auto sum = aie::add(aie::load_unaligned_v<32>(at), all<bfloat16>(1)); // here
          aie::store_unaligned_v(at, sum);
        }
        keep(y, aie::load_v<32>(table));""",
    ),
    "a sum in an unaligned stream": (
        "stalled-sum", ("aie2p",), (600, 40),
        EVEN + """for (int i = 0; i < N; ++i) {
          bfloat16* at = table + opaque(3);
          aie::unaligned_vector_input_buffer_stream<bfloat16, 32> in(at);
          aie::unaligned_vector_output_buffer_stream<bfloat16, 32> out(at);
          out << aie::add(in.pop(), all<bfloat16>(1)); // here
        }
        keep(y, aie::load_v<32>(table));""",
    ),
    "a sum in two buffers by turns": (
        "stalled-sum", BOTH, (600, 40),
        EVEN + """bfloat16 *from = table, *to = (bfloat16*)bytes;
        for (int i = 0; i < N; ++i, std::swap(from, to)) for (int at = 0; at < opaque(64); at += 32)
          keep(to + at, aie::add(aie::load_v<32>(from + at), all<bfloat16>(1))); // here
        keep(y, aie::load_v<32>(from));""",
    ),
    "a sum times one": (
        "stalled-sum", BOTH, (600, 40),
        EVEN + """auto s = aie::zeros<bfloat16, 16>();
        const auto one = aie::from_vector<accfloat>(all<bfloat16, 16>(1));
        for (int i = 0; i < N; ++i) s = aie::mac(one, s, bfloat16(1)); // here
        keep(y, s);""",
    ),
    "a vector that a function returns": (
        "stalled-sum", ("aie2p",), (600, 40),
        EVEN + """auto s = aie::zeros<bfloat16, 32>();
        const auto step = [](auto a, auto b) __attribute__((noinline)) {
          return aie::add(a, b); // here
        };
        for (int i = 0; i < N; ++i) s = step(s, all<bfloat16>(1));
        keep(y, s);""",
    ),
    "many short sums": (
        "stalled-sum", ("aie2p",), (300, 2),
        EVEN + """for (int row = 0; row < 300; ++row) {
          bfloat16 s = opaque(256 + 2 * row);
          for (int i = 0; i < N; ++i) s += opaque(bfloat16(0.5f)); // here
          table[row] = s;
        }
        keep(y, aie::load_v<32>(table));""",
    ),
    "a lookup": (
        "rounded-index", ("aie2",), (0x5E0, 0x5B0),
        EVEN + """using Lut = aie::lut<4, bfloat16>;
        const Lut lut(256, table, table);
        aie::parallel_lookup<uint16, Lut> lookup(lut, 8);
        keep(y, lookup.fetch(all<uint16, 16>(N))); // here""",
    ),
    "a shift down": (
        "ignored-shift", BOTH, (4, 0),
        "keep(y, aie::mul(all<int16>(30), all<int16>(20)).to_vector<int32>(N)); // here",
    ),
    "a shift up": (
        "ignored-shift", BOTH, (4, 0),
        "keep(y, aie::accum<acc32, 16>(all(3), N).to_vector<int16>()); // here",
    ),
    "saturating_add": (
        "wrapped-integer", BOTH, ("", SATURATE),
        "N keep(y, aie::saturating_add(all<int8>(100), all<int8>(28))); // here",
    ),
    "saturating_sub": (
        "wrapped-integer", BOTH, (6, 5),
        "keep(y, aie::saturating_sub(all<uint16>(5), all<uint16>(N))); // here",
    ),
    "pack": ("wrapped-integer", BOTH, (-129, -128), "keep(y, all<int16>(N).pack()); // here"),
    "pack to nibbles": (
        "wrapped-integer", ("aie2",), (8, -8),
        "keep(y, all<int8>(N).pack().cast_to<int8>()); // here",
    ),
    "upshift": (
        "wrapped-integer", BOTH, (256, 255), "keep(y, aie::upshift(all<int16>(N), 7)); // here"
    ),
    "reduce_add": (
        "wrapped-integer", BOTH, (2, 1), "*(int*)y = aie::reduce_add(all<int8>(N)); // here"
    ),
    "an acc32": (
        "wrapped-integer", BOTH, (3, 2),
        """auto sum = aie::zeros<acc32, 32>();
        for (int i = 0; i < N; ++i) sum = aie::msc(sum, all<int16>(30000), int16(30000)); // here
        keep(y, sum.to_vector<int16>(16));""",
    ),
    "an unsigned acc32": (
        "wrapped-integer", ("aie2",), (5, 4),
        """auto sum = aie::zeros<acc32, 32>();
        for (int i = 0; i < N; ++i) sum = aie::mac(sum, all<uint16>(30000), uint16(30000)); // here
        keep(y, sum.to_vector<uint32>());""",
    ),
    "an acc32 of bytes": (
        "wrapped-integer", BOTH, (16700, 16600),
        """aie::mmul<8, 8, 8, int8> c(aie::zeros<acc32, 64>());
        for (int i = 0; i < N; ++i) c.mac(all<int8>(127), all<int8>(127)); // here
        keep(y, c.to_vector<int8>(24));""",
    ),
    "bytes onto a large bias": (
        "wrapped-integer", BOTH, (0x7FFFF000, 0x7FFE0000),
        """aie::accum<acc32, 32> sum(all<int32, 32>(N));
        for (int i = 0; i < 40; ++i) sum = aie::mac(sum, all<int8, 32>(20), int8(20)); // here
        keep(y, sum.to_vector<int16>(16));""",
    ),
    "two accumulators and a product": (
        "wrapped-integer", ("aie2",), (1 << 30, 1 << 29),
        """const v32acc32 part = aie::accum<acc32, 32>(all<int32, 32>(N));
        const auto sum = addmac_4x8_8x8(all<int8>(1), all<int8>(1), part, part); // here
        keep(y, aie::accum<acc32, 32>(sum).to_vector<int16>(16));""",
    ),
    "a sum of accumulators": (
        "wrapped-integer", BOTH, (3, 2),
        """const auto term = aie::mul(all<int16>(30000), all<int16>(30000));
        auto sum = aie::zeros<acc32, 32>();
        for (int i = 0; i < N; ++i) sum = aie::add(sum, term); // here
        keep(y, sum.to_vector<int16>(16));""",
    ),
    "a sum of unsigned accumulators": (
        "wrapped-integer", BOTH, (5, 4),
        """const auto term = aie::mul(all<uint16>(30000), all<uint16>(30000));
        auto sum = aie::zeros<acc32, 32>();
        for (int i = 0; i < N; ++i) sum = aie::add(sum, term); // here
        keep(y, sum.to_vector<uint16>(16));""",
    ),
    "the bits past a mask": (
        "vendor-quirk", BOTH, ("aie::neq", "~aie::eq"),
        """const auto differ = N(all(1), all(2));
        keep(y + 64, aie::select(all(3), all(4), aie::neq(all(5), all(6))));
        *(int*)y = differ.count(); // here""",
    ),
    "a filter that goes round its samples": (
        "vendor-quirk", ("aie2p",), ("6", "1"),
        """const auto sums = aie::sliding_mul<32, 4>(all(1), 0, all<int16, 64>(2), 0); // here
        *(int*)y = aie::vector_cast<int32>(sums).extract<16>(3).extract<4>(N / 2).get(0);""",
    ),
    "negmul by channels": (
        "vendor-quirk", ("aie2p",), ("negmul", "mul"),
        """using Ops = aie::sliding_mul_ch_ops<8, 4, 8, 1, 1, 1, int8, int8>;
        keep(y, Ops::N(all<int8>(1), 0, all<int8>(2), 0).to_vector<int16>()); // here""",
    ),
    "an mmul's lost columns": (
        "vendor-quirk", ("aie2p",), ("2", "1"),
        """aie::mmul<4, 4, 4, int32> c(aie::accum<acc64, 16>(all(1))); // here
        *(int*)y = c.mac(all(2), all(3)).to_vector<int32>().get(N);""",
    ),
    "op_neg in an mmul": (
        "vendor-quirk", ("aie2",), (1, 0),
        """aie::mmul<4, 4, 4, int16> c;
        c.mul(aie::op_neg(all<int16, 16>(2), N), all<int16, 16>(3)); // here
        keep(y, c.to_vector<int32>());""",
    ),
    "op_abs in an mmul": (
        "vendor-quirk", ("aie2",), (-2, 2),
        """aie::mmul<4, 4, 4, int16> c;
        c.mul(all<int16, 16>(3), aie::op_abs(all<int16, 16>(N))); // here
        keep(y, c.to_vector<int32>());""",
    ),
    "op_sign on the narrower factor": (
        "vendor-quirk", BOTH, (200, 100),
        """const auto sum = aie::mul(all<int16>(3), aie::op_sign(all<uint8, 32>(N), true)); // here
        keep(y, sum.to_vector<int16>());""",
    ),
    "to_fixed to unsigned": (
        "vendor-quirk", ("aie2",), (32, 31),
        "keep(y, aie::to_fixed<uint8>(all<float, 32>(N), 2)); // here",
    ),
    "to_fixed_sign": (
        "vendor-quirk", ("aie2p",), (-1, 1),
        "keep(y, aie::to_fixed_sign<int16>(all<bfloat16>(N), false)); // here",
    ),
    "to_fixed of a scalar": (
        "vendor-quirk", ("aie2p",), ("1.25f", "1.0625f"),
        "*(int*)y = aie::to_fixed<int8>(opaque(N), 2); // here",
    ),
    "a subnormal in a compare": (
        "vendor-quirk", ("aie2",), (3, 5),
        """const auto a = all<int16>(4).cast_to<bfloat16>(), b = all<int16>(N).cast_to<bfloat16>();
        *(int*)y = aie::lt(a, b).to_uint32(); // here""",
    ),
    "a long sliding window": (
        "vendor-quirk", ("aie2p",), (2, 1),
        """const auto shape =
            aie::make_tensor_descriptor_from_native_bytes<int8, 128>(aie::sliding_window_dim_1d(8));
        auto windows = aie::make_tensor_buffer_stream(bytes, shape);
        for (int i = 0; i < N; ++i) keep(y, windows.pop()); // here""",
    ),
    "a sliding window off its boundary": (
        "vendor-quirk", ("aie2",), (8, 32),
        """const auto shape =
            aie::make_tensor_descriptor_from_native_bytes<int8, 64>(aie::sliding_window_dim_1d(8));
        auto windows = aie::make_tensor_buffer_stream(bytes + N, shape);
        for (int i = 0; i < opaque(3); ++i) keep(y, windows.pop()); // here""",
    ),
    "a later run of windows off its boundary": (
        "vendor-quirk", ("aie2",), (56, 48),
        """const auto shape = aie::make_tensor_descriptor_from_native_bytes<int8, 64>(
            aie::sliding_window_dim_2d(1, 8, N));
        auto windows = aie::make_tensor_buffer_stream(bytes, shape);
        for (int i = 0; i < opaque(4); ++i) keep(y, windows.pop()); // here""",
    ),
    "a contiguous stream of nibbles": (
        "vendor-quirk", BOTH, ("contiguous_dim()", "tensor_dim(2u, 1)"),
        """const auto shape = aie::make_tensor_descriptor<int4, 128>(aie::N);
        auto vectors = aie::make_tensor_buffer_stream((int4*)bytes, shape); // here
        for (int i = 0; i < 2; ++i) keep(y + 64 * i, vectors.pop().cast_to<int8>());""",
    ),
    "padding": (
        "undefined-lanes", BOTH, ("16", "8"),
        """const auto sum = aie::add(aie::load_v<8>((int*)y).grow<16>(), all(2));
        aie::store_v((int*)y, sum.extract<N>(0)); // here""",
    ),
    "an accumulator that starts undefined": (
        "undefined-lanes", BOTH, ("undef_v16accfloat()", "aie::zeros<accfloat, 16>()"),
        """aie::accum<accfloat, 16> sum = N;
        for (int i = 0; i < opaque(4); ++i) sum = aie::mac(sum, all<bfloat16, 16>(2), bfloat16(3));
        aie::store_v((float*)y, sum.to_vector<float>()); // here""",
    ),
    "a lane past the end": (
        "undefined-lanes", BOTH, (16, 15), "*(int*)y = all(1).get(N); // here"
    ),
    "a residual": (
        "inexact-add", ("aie2p",), ("1.0f", "1.001f"),
        "*(float*)y = opaque(0x1.ff8002p-1f) - opaque(N); // here",
    ),
}  # fmt: skip


def kernel(body):
    return f'{HEADER}extern "C" void f(int8* y) {{\n{body}\n}}\n'


@pytest.fixture
def run(write, tilesim):
    def run_kernel(text, target, *flags):
        write("k.cc", text)
        done = tilesim("run", "k.cc", "--target", target, "--arg", "inout:zeros:128:y.bin", *flags)
        assert done.returncode == 0, done.text
        return done

    return run_kernel


def found(done):
    noise = ("libcall", "assumed-semantics")
    return [(one["id"], one["line"]) for one in done.json["findings"] if one["id"] not in noise]


@pytest.mark.parametrize(
    ("name", "target"), [(name, target) for name, case in CASES.items() for target in case[1]]
)
def test_harm_is_found_at_its_line_and_its_twin_is_clean(run, name, target):
    finding, _, values, body = CASES[name]
    trap, twin = (
        kernel(body.replace("N", it if isinstance(it, str) else f"opaque({it})")) for it in values
    )
    line = next(at for at, text in enumerate(trap.splitlines(), 1) if text.endswith("// here"))
    assert found(run(trap, target)) == [(finding, line)]
    assert found(run(twin, target)) == []


def test_a_sum_stalls_through_a_function(run):
    body = "bfloat16 s = 0; for (int i = 0; i < 600; ++i) s = plus(s, opaque(1)); *(float*)y = s;"
    assert found(run(kernel(body), "aie2", "--rounding", "conv_even")) == [("stalled-sum", 7)]
    assert struct.unpack("f", Path("y.bin").read_bytes()[:4]) == (256,)


def test_a_sum_stalls_across_calls(run):
    text = kernel("keep(y, aie::add(aie::load_v<32>((bfloat16*)y), all<bfloat16>(1)));")
    for calls, findings in ((260, []), (270, [("stalled-sum", 11)])):
        assert found(run(text, "aie2p", "--rounding", "conv_even", "--calls", calls)) == findings


def test_a_judge_costs_no_cycles(run):
    loop = "for (int i = 0; i < 64; ++i) { auto v = aie::load_v<64>(bytes + i % 8 * 64); X; "
    loop += "keep(bytes + i % 8 * 64, aie::add(v, v)); }"
    judge = " ^ ".join(f"(x + {n}) >> {n % 7}" for n in range(1, 90))
    judged = f'v = tilesim::judged({{"vendor-quirk", "odd", "mend it"}}, [](v64int8 x) {{ return {judge}; }}, v.to_native())'  # noqa: E501
    plain, watched = (run(kernel(loop.replace("X", it)), "aie2") for it in ("", judged))
    assert watched.json["cycles"] == plain.json["cycles"]
    (finding,) = watched.json["findings"]
    assert (finding["message"], finding["advice"], finding["count"]) == ("odd", "mend it", 64)


@pytest.mark.parametrize("target", BOTH)
def test_clamped_lanes_are_counted_by_line(run, target):
    body = f"""{SATURATE} auto v = all<int16>(5);
        v[0] = 128; v[1] = -129; v[2] = 127; v[3] = -128; v[31] = 1000;
        keep(y, v.pack());
        keep(y + 32, aie::from_vector<acc32>(v).to_vector<uint8>().extract<16>(0));
        keep(y + 64, aie::to_fixed<int32>(all(-70000.0f)));"""
    done = run(kernel(body), target, "--calls", 2)
    assert done.json["clamped"] == [
        {"file": "k.cc", "line": 13, "lanes": 6},
        {"file": "k.cc", "line": 14, "lanes": 4},
    ]
    assert "saturation clamped 6 lanes at k.cc:13" in done.text


def test_one_warning_on_many_lines_is_printed_once(run):
    done = run(kernel("opaque(bfloat16(opaque(1.1f)));\n" * 4), "aie2")
    assert found(done) == [("default-rounding", line) for line in (11, 12, 13, 14)]
    assert done.text.count("[default-rounding]") == 1
    assert "= also on lines 12, 13, 14" in done.text


def test_a_design_counts_its_clamped_lanes(tilesim, write):
    text = f"""#include <aie_api/aie.hpp>
      extern "C" void f(int* x, int* y) {{ {SATURATE}
        aie::store_v(y, aie::load_v<64>(x).pack<int8>().unpack<int32>()); }}"""
    device = core(f"func.call @f(%a, %b) : ({T}, {T}) -> ()", f"func.func private @f({T}, {T})")
    done = run_design(tilesim, write, device, kernel=text)
    lanes = ((X < -128) | (X > 127)).sum()
    assert done.json["clamped"] == [{"file": "kernel.cc", "line": 3, "lanes": lanes}]
