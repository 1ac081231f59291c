"""Mishaps that mlir-aie's optimisation guide recounts, replayed on kernels of our own."""

import json
from pathlib import Path

import pytest

EXPONENTIAL = """#include <aie_api/aie.hpp>
// 1 + x + x^2 / 2 + x^3 / 6.
extern "C" void series(const bfloat16* restrict x, bfloat16* restrict y) {
  for (int i = 0; i < 256; i += 16) {
    const auto t = aie::load_v<16>(x + i);
    const auto square = aie::mul(t, t).to_vector<bfloat16>();
    const auto cube = aie::mul(square, t).to_vector<bfloat16>();
    aie::accum<accfloat, 16> sum(aie::broadcast<float, 16>(1));
    sum = aie::mac(sum, t, bfloat16(1));
    sum = aie::mac(sum, square, bfloat16(0.5f));
    sum = aie::mac(sum, cube, bfloat16(1 / 6.0f));
    aie::store_v(y + i, sum.to_vector<bfloat16>());
  }
}
"""
CUBIC_LINE = 11
WITHOUT_THE_CUBE = EXPONENTIAL.replace(EXPONENTIAL.splitlines()[CUBIC_LINE - 1], "")
BY_DEFAULT = """source = "series.cc"
targets = ["aie2p"]
rounding = "conv_even"
reference = "series_reference.cc"
arg = [
  { name = "x", role = "in", count = 256, range = [0, 0.75] },
  { name = "y", role = "out", count = 256 },
]
"""
LOOSE = BY_DEFAULT + 'tolerance = "upstream"'


@pytest.fixture
def series(write):
    write("series.cc", EXPONENTIAL)
    write("series.toml", LOOSE)
    write(
        "series_reference.cc",
        """extern "C" void reference(const double* x, double* y) {
          for (int i = 0; i < 256; ++i) y[i] = 1 + x[i] * (1 + x[i] * (3 + x[i]) / 6);
        }""",
    )


def lines_of(mutants, **wanted):
    return [one["line"] for one in mutants if wanted.items() <= one.items()]


def test_a_dropped_term_passes_a_loose_tolerance_and_diff_catches_it(series, write, tilesim):
    write("base/series.cc", EXPONENTIAL)
    write("series.cc", WITHOUT_THE_CUBE)
    assert tilesim("check", "series.toml").returncode == 0

    done = tilesim("diff", "series.toml", "--baseline-sources", "base", "--perf-out", "rows.json")
    (case,) = done.json["cases"]
    assert (done.returncode, case["same_code"], done.json["warning"]) == (1, False, None)
    assert 0 < case["words_differ"] < case["words_compared"]
    assert case["cycles"][0] > case["cycles"][1]
    # The term is at most 0.75^3 / 6, which is 9 steps of 2^-7.
    assert case["accuracy"][0]["max_ulp"] <= 1 < 4 <= case["accuracy"][1]["max_ulp"] <= 9
    rows = {row["name"]: row["value"] for row in json.loads(Path("rows.json").read_text())}
    assert rows[case["name"] + "/cycles"] == case["cycles"][1]
    assert rows[case["name"] + "/cycles_per_kop"] == case["cycles"][1] * 1000 / 256


def test_mutants_expose_the_loose_tolerance_and_a_tight_one_kills_the_term(series, write, tilesim):
    loose = tilesim("mutate", "series.toml")
    assert loose.returncode == 1
    assert CUBIC_LINE in lines_of(loose.json["mutants"], killed=False, equivalent=False)
    assert f"SURVIVED   series.cc:{CUBIC_LINE}: drop a term" in loose.text
    assert "tolerance (rtol 0.128" in loose.text

    write("series.toml", BY_DEFAULT)
    assert CUBIC_LINE in lines_of(tilesim("mutate", "series.toml").json["mutants"], killed=True)


def test_diff_warns_when_the_change_did_not_land(series, write, tilesim):
    write("base/series.cc", "// Only a comment differs.\n" + EXPONENTIAL)
    done = tilesim("diff", "series.toml", "--baseline-sources", "base")
    assert (done.returncode, done.json["cases"][0]["words_differ"]) == (0, 0)
    assert "both arms are the same code" in done.text
    assert tilesim("diff", "series.toml", "--baseline-sources", "nowhere").returncode == 2


def test_weights_at_16_mod_64_break_an_aligned_load(write, tilesim):
    write(
        "mask.cc",
        """#include <aie_api/aie.hpp>
        extern "C" void mask(const uint8* x, const uint8* weights, uint8* y) {
          aie::store_v(y, aie::bit_and(aie::load_v<64>(x), aie::LOAD<64>(weights)));
        }""",
    )
    write(
        "reference.cc",
        """extern "C" void reference(int64_t* x, int64_t* weights, int64_t* y) {
          for (int i = 0; i < 64; ++i) y[i] = x[i] & weights[i];
        }""",
    )
    write(
        "mask.toml",
        """source = "mask.cc"
        targets = ["aie2p"]
        reference = "reference.cc"
        defines = { LOAD = "load_v" }
        arg = [
          { name = "x", role = "in", count = 64 },
          { name = "weights", role = "param", count = 64 },
          { name = "y", role = "out", count = 64 },
        ]
        [[case]]
        [[case]]
        byte_offsets = { weights = 16 }
        [[case]]
        alignments = { weights = 16 }
        [[case]]
        byte_offsets = { weights = 16 }
        defines = { LOAD = "load_unaligned_v" }
    """,
    )
    cases = tilesim("check", "mask.toml").json["cases"]
    assert [case["ok"] for case in cases] == [True, False, False, True]
    assert "/arg1@16/" in cases[1]["name"]
    for case in cases[1:3]:
        assert case["n_mismatch"] > 0
        assert [(one["id"], one["line"]) for one in case["findings"]] == [("address-truncation", 3)]


def test_a_guard_that_no_case_crosses_hides_a_wrong_vector_path(write, tilesim):
    write(
        "double.cc",
        """#include <aie_api/aie.hpp>
        extern "C" void twice(const int16* x, int16* y, int n) {
          if (n % 32 == 0) {
            for (int i = 0; i < n; i += 32) {
              aie::store_v(y + i, aie::add(aie::load_v<32>(x + i), aie::load_v<32>(x)));
            }
            return;
          }
          for (int i = 0; i < n; ++i) y[i] = x[i] + x[i];
        }""",
    )
    write(
        "reference.cc",
        """extern "C" void reference(const int64_t* x, int64_t* y, int64_t n) {
          for (int i = 0; i < n; ++i) y[i] = 2 * x[i];
        }""",
    )
    contract = """source = "double.cc"
        targets = ["aie2"]
        reference = "reference.cc"
        arg = [
          { name = "x", role = "in", count = 100 },
          { name = "y", role = "out", count = 100 },
          { name = "n", role = "param", value = 100 },
        ]
    """
    write("double.toml", contract)
    done = tilesim("check", "double.toml")
    unreached = {one["line"] for one in done.json["unreached"]}
    assert (done.returncode, {4, 5} <= unreached, unreached & {3, 9}) == (0, True, set())
    assert "double.cc:4-" in done.text

    done = tilesim("mutate", "double.toml")
    assert done.returncode == 1
    assert set(lines_of(done.json["mutants"], reached=False)) == {4, 5}
    assert set(lines_of(done.json["mutants"], killed=True)) == {9}

    write("double.toml", contract.replace("100", "128"))
    done = tilesim("check", "double.toml")
    assert (done.returncode, "from index 32 to the end" in done.text) == (1, True)


def test_a_rounding_mode_leaks_into_the_next_kernel(write, tilesim):
    write(
        "two.cc",
        """#include <aie_api/aie.hpp>
        extern "C" void careless() { aie::set_rounding(aie::rounding_mode::ceil); }
        extern "C" void narrow(const float* x, bfloat16* y) {
          aie::store_v(y, aie::accum<accfloat, 64>(aie::load_v<64>(x)).to_vector<bfloat16>());
        }
        extern "C" void both(const float* x, bfloat16* y) {
          narrow(x, y);
          careless();
        }""",
    )
    write(
        "reference.cc",
        """extern "C" void reference(const double* x, double* y) {
          for (int i = 0; i < 64; ++i) y[i] = x[i];
        }""",
    )
    write(
        "two.toml",
        """source = "two.cc"
        entry = "narrow"
        targets = ["aie2p"]
        rounding = "conv_even"
        reference = "reference.cc"
        tolerance = "exact"
        calls = 4
        arg = [{ name = "x", role = "in", count = 64 }, { name = "y", role = "out", count = 64 }]
        [[case]]
        [[case]]
        setup = "careless"
        [[case]]
        setup = "careless"
        tolerance = { ulps = 1 }
        [[case]]
        entry = "both"
    """,
    )
    done = tilesim("check", "two.toml")
    alone, after, tolerated, itself = done.json["cases"]
    assert [case["ok"] for case in done.json["cases"]] == [True, False, True, False]
    assert (alone["not_correctly_rounded"], after["max_ulp"]) == (0, 1)
    assert tolerated["not_correctly_rounded"] == after["n_mismatch"]
    assert [one["id"] for one in itself["findings"]] == ["mode-leak"]
    assert "every call but the first" in done.text


@pytest.mark.parametrize(
    "store",
    [
        "aie::store_v(z + i, SUM);",
        "aie::store_unaligned_v(z + i, SUM);",
        "SUM.store(z + i);",
        "*aie::begin_vector<32>(z + i) = SUM;",
        "aie::unaligned_vector_output_buffer_stream<int16, 32> out(z + i); out << SUM;",
    ],
)
def test_mutants_reach_into_each_kind_of_vector_store(write, tilesim, store):
    total = "aie::sub(aie::load_v<32>(x + i), aie::load_v<32>(y + i))"
    write(
        "sub.cc",
        f"""#include <aie_api/aie.hpp>
        extern "C" void sub(const int16* x, const int16* y, int16* z, int i) {{
          {store.replace("SUM", total)}
        }}""",
    )
    write(
        "reference.cc",
        """extern "C" void reference(const int64_t* x, const int64_t* y, int64_t* z, int64_t) {
          for (int i = 0; i < 32; ++i) z[i] = x[i] - y[i];
        }""",
    )
    write(
        "sub.toml",
        """source = "sub.cc"
        targets = ["aie2p"]
        reference = "reference.cc"
        data_cases = ["random"]
        arg = [
          { name = "x", role = "in", count = 32 },
          { name = "y", role = "in", count = 32 },
          { name = "z", role = "out", count = 32 },
          { name = "i", role = "param", value = 0 },
        ]""",
    )
    mutants = tilesim("mutate", "sub.toml").json["mutants"]
    killed = {one["change"].split(":")[0] for one in mutants if one["killed"]}
    assert killed == {"drop a term", "swap two loads", "flip one low bit"}
