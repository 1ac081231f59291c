"""-D and -include act as they do for Peano's clang."""

import string

import numpy as np
import pytest


@pytest.fixture
def run(tilesim, write):
    def run_kernel(text, *flags, target="aie2p", status=0):
        write("src/k.cc", text)
        done = tilesim("run", "src/k.cc", "--target", target, *flags, "--arg", "out:y.npy:1")
        assert done.returncode == status, done.text
        done.y = np.load("y.npy")[0] if status < 2 else None
        return done

    return run_kernel


@pytest.mark.parametrize("target", ["aie2", "aie2p"])
def test_no_macro_breaks_the_headers_that_every_source_gets(run, target):
    names = [*string.ascii_uppercase, "a", "b", "value", "shift", "Vector", "Result", "size"]
    defines = [f"-D{name}={at}" for at, name in enumerate(names)]
    text = f"""extern "C" void k(int* y) {{
      *y = ext_elem(broadcast_s32(TWICE({" + ".join(names)})), 3); }}"""
    done = run(text, *defines, "-DTWICE(x)=(2 * (x))", target=target)
    assert done.y == 2 * sum(range(len(names)))


def test_a_capital_that_amds_api_leaves_free_may_be_a_macro(run):
    names = "DGHLQWXYZ"
    text = f"""#include <aie_api/aie.hpp>
      extern "C" void k(int* y) {{ *y = {" + ".join(names)}; }}"""
    assert run(text, *(f"-D{name}=2" for name in names)).y == 2 * len(names)


def test_forced_includes_come_first_in_order_and_see_the_macros(run, write):
    write("rows.h", "constexpr int rows = ROWS;")
    write("lib/area.h", "constexpr v16int32* none = nullptr; constexpr int area = rows * 8;")
    text = '#include <aie_api/aie.hpp>\nextern "C" void k(int* y) { *y = area; }'
    flags = ["-include", "rows.h", "-I", "lib", "-include", "area.h", "-DROWS=6"]
    assert run(text, *flags).y == 48
    write("rows.h", "constexpr int rows = ROWS + 1;")
    assert run(text, *flags).y == 56
    assert "gone.h" in run(text, "-include", "gone.h", status=3).text


def test_an_undefined_macro_in_a_condition_is_a_finding(run, tilesim, write):
    write("src/width.h", "#ifdef FINE\n#elif defined(ALSO) && ALSO\n#elif WIDE > 1\n#endif")
    text = '#include <aie_api/aie.hpp>\n#include "width.h"\nextern "C" void k(int* y) { *y = 1; }'
    assert run(text, "-DWIDE=0").json["findings"] == []
    # The second run comes from the cache.
    for done in (run(text), run(text), tilesim("remarks", "src/k.cc", "--target", "aie2")):
        [finding] = done.json["findings"]
        assert (finding["id"], finding["line"]) == ("undefined-macro", 3)
        assert finding["file"].endswith("width.h")
        assert "'WIDE'" in finding["message"]


@pytest.mark.parametrize(("source", "target"), [("k.cc", "aie2"), ("k.c", "rv32-ame")])
def test_a_contract_takes_forced_includes(tilesim, write, source, target):
    write("shape.h", "enum { rows = 6 };")
    write(source, "void k(int* y) { *y = rows; }")
    write("r.cpp", 'extern "C" void reference(int64_t* y) { *y = 6; }')
    keys = f'source = "{source}"\ntargets = ["{target}"]\nreference = "r.cpp"\n'
    write(
        "k.toml",
        keys + 'forced_includes = ["shape.h"]\narg = [{ name = "y", role = "out", count = 1 }]',
    )
    assert tilesim("check", "k.toml").returncode == 0
    write("shape.h", "enum { rows = 7 };")
    assert tilesim("check", "k.toml").returncode == 1
