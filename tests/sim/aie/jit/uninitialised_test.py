"""A local with no value is a finding where it does harm, and nowhere else."""

import numpy as np
import pytest

PRELUDE = """#include <aie_api/aie.hpp>
#include <cstring>
using Vector = aie::vector<int, 16>;
struct Padded { char tag; int value; };
[[gnu::noinline]] void fill(int* to, int count) { for (int i = 0; i < count; ++i) to[i] = i; }
[[gnu::noinline]] int last(const int* from) { return from[15] + 1; }
"""
EACH = "for (int i = 0; i < 16; ++i)"

# SET stands for the value that the trap leaves out. `n` is 16.
TRAPS = {
    "branch": ("int v SET; if (v) y[0] = 1; else y[1] = 2;", "= 0"),
    "sum": (f"int v SET; {EACH} v += x[i]; y[0] = v;", "= 0"),
    "float sum": (f"float v SET; {EACH} v += ((float*)y)[i]; *(float*)y = v;", "= 0"),
    "least": (f"int v SET; {EACH} v = std::min(v, x[i] | INT32_MIN); y[0] = v;", "= 0"),
    "greatest": (
        f"float v SET, *f = (float*)y; {EACH} if (f[i] > v) v = f[i]; *f = v;",
        "= 0",
    ),
    "unaligned": (
        "aie::vector<int, 8> v SET; aie::store_unaligned_v(y + 1, v);",
        "= aie::zeros<int, 8>()",
    ),
    "index": ("unsigned v SET; y[0] = x[v % 16];", "= 0"),
    "one path": ("int v SET; if (n < 4) v = x[0]; y[0] = v;", "= 0"),
    "argument": ("int v SET; fill(y, v & 7);", "= 0"),
    "field": ("Padded v SET; v.tag = 1; y[0] = v.value + v.tag;", "= {}"),
    "histogram": (f"int v[16] SET; {EACH} ++v[x[i] & 15]; {EACH} y[i] = v[i];", "= {}"),
    "small array": ("int v[2] SET; for (int i = 0; i < 2; ++i) y[i] = v[i] + x[i];", "= {}"),
    "short fill": ("int v[16] SET; fill(v, n - 1); y[0] = last(v);", "= {}"),
    "copy": ("int v[16] SET; fill(v, n - 1); memcpy(y, v, 4 * n);", "= {}"),
    "half a vector": (
        "Vector v SET; v.insert(0, aie::load_v<8>(x)); aie::store_v(y, aie::add(v, 1));",
        "= aie::zeros<int, 16>()",
    ),
    "accumulator": (
        """aie::accum<acc32, 32> v SET; auto a = aie::load_v<32>((int16*)x);
           for (int i = 0; i < n; ++i) v = aie::mac(v, a, a);
           aie::store_v((int16*)y, v.to_vector<int16>(0));""",
        "= aie::zeros<acc32, 32>()",
    ),
    "array of vectors": (
        """Vector v[2] SET; v[0] = aie::load_v<16>(x);
           aie::store_v(y, aie::add(v[0], v[n / 16]));""",
        "= {aie::zeros<int, 16>(), aie::zeros<int, 16>()}",
    ),
}

SOUND = {
    "set on the paths that use it": f"int v; {EACH} {{ if (i > 0 && n > 1) y[i] = v; v = x[i]; }}",
    "built by halves": """Vector v; for (int i = 0; i < n / 8; ++i) v.insert(i, aie::load_v<8>(x));
      aie::store_v(y, v);""",
    "built by lanes": "Vector v; for (int i = 0; i < n; ++i) v[i] = x[i]; aie::store_v(y, v);",
    "spare lanes": """alignas(64) int v[16]; fill(v, n / 2);
      aie::store_v(y, aie::add(aie::load_v<16>(v), 1).extract<8>(0));""",
    "masked lanes": """alignas(64) int v[16]; fill(v, n / 2);
      aie::store_v(y, aie::select(0, aie::load_v<16>(v), aie::mask<16>::from_uint32(255)));""",
    "padding": "Padded v; v.tag = 1; v.value = n; memcpy(y, &v, n / 2);",
    "copied between locals": """int v[16], w[16]; fill(v, n / 2); memcpy(w, v, 4 * n);
      y[0] = w[n / 4];""",
    "a new matrix": """aie::mmul<4, 8, 8, int8, int8> c;
      for (int i = 0; i < n; ++i) c.mac(aie::load_v<32>((int8*)x), aie::load_v<64>((int8*)x));
      aie::store_v((int8*)y, c.to_vector<int8>(0));""",
}


@pytest.fixture
def run(tilesim, write):
    def run_kernel(body, *flags):
        body = body.replace("\n", " ")
        write("k.cc", f'{PRELUDE}extern "C" void k(const int* x, int* y, int n) {{\n{body}\n}}')
        arguments = ["--arg", "in:random:16", "--arg", "inout:zeros:16:y.npy", "--arg", 16]
        done = tilesim("run", "k.cc", "--target", "aie2p", *arguments, *flags)
        assert done.returncode < 2, done.text
        done.own = [one for one in done.json["findings"] if one["id"].startswith("un")]
        return done

    return run_kernel


@pytest.mark.parametrize("trap", TRAPS)
def test_a_read_that_does_harm_is_an_error_that_names_the_local(run, trap):
    body, value = TRAPS[trap]
    assert run(body, f"-DSET={value}").own == []
    done = run(body, "-DSET=")
    assert {(one["id"], one["severity"]) for one in done.own} == {("uninitialised-local", "error")}
    assert trap == "copy" or "'v' of line 8" in done.own[0]["message"]


@pytest.mark.parametrize("case", SOUND)
def test_what_is_unset_and_harmless_raises_nothing(run, case):
    assert run(SOUND[case]).own == []


def test_the_code_before_the_read_still_runs_as_written(run):
    done = run(f"{EACH} y[i] = i; int v; if (v) y[0] = 7;", "--max-cycles", 10000)
    assert [one["id"] for one in done.json["findings"]] == ["uninitialised-local"]
    np.testing.assert_array_equal(np.load("y.npy"), np.arange(16))


def test_leaving_out_a_needless_value_costs_no_cycles(run):
    body = "alignas(64) int v[200] SET; fill(v, 4 * n); y[0] = v[n];"
    unset, zeroed = (run(body, f"-DSET={value}").json["cycles"] for value in ("", "= {}"))
    assert unset < zeroed
