"""A cached RISC-V build must be the one that clang and the linker would make again."""

import os
import subprocess
import time
from pathlib import Path

import pytest

RETURNS_VALUE = '#include "value.h"\nint main(void) { return VALUE; }\n'
CALLS_VALUE = "int value(void);\nint main(void) { return value(); }\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "tilesim"


@pytest.fixture
def status(tilesim):
    def run(*words):
        done = tilesim("run", *words, "--target", "rv64-ame")
        assert done.json, done.text
        return done.json["exit_code"]

    return run


def entries(cache):
    """Each with its inode, which changes when it is written again."""
    return {entry: entry.stat().st_ino for entry in cache.glob("llvmcache-*")}


def test_a_repeat_run_builds_nothing_and_says_the_same(write, tilesim, cache):
    write("k.c", "#warning mind\n#include <stdio.h>\nint main(void) { puts(__FILE__); }\n")
    first = tilesim("run", "k.c", "--target", "rv64-ame")
    kept = entries(cache)
    again = tilesim("run", "k.c", "--target", "rv64-ame")
    assert len(kept) == 1 and entries(cache) == kept
    assert "mind" in first.text and (again.text, again.json) == (first.text, first.json)


def test_flags_and_edits_show_though_the_size_and_time_of_a_file_stay(write, status):
    write("k.c", RETURNS_VALUE)
    write("value.h", "#define VALUE 10 + MORE\n")
    assert [status("k.c", "-DMORE=1"), status("k.c", "-DMORE=2")] == [11, 12]
    for name, old, new, expected in ("value.h", "10", "20", 21), ("k.c", " VALUE", "-VALUE", -19):
        was = os.stat(name)
        write(name, Path(name).read_text().replace(old, new))
        os.utime(name, ns=(was.st_atime_ns, was.st_mtime_ns))
        assert status("k.c", "-DMORE=1") % 256 == expected % 256


def test_a_header_that_was_only_looked_for_shows_once_it_is_there(write, status):
    write("k.c", RETURNS_VALUE)
    write("b/value.h", "#define VALUE 1\n")
    assert status("k.c", "-Ia", "-Ib") == 1
    write("a/value.h", '#if __has_include("c.h")\n#define VALUE 3\n#else\n#define VALUE 2\n#endif')
    assert status("k.c", "-Ia", "-Ib") == 2
    write("a/c.h", "")
    assert status("k.c", "-Ia", "-Ib") == 3


@pytest.mark.parametrize("way", ["v.o", "thin.a", "v.s", "v.ld"])
def test_what_the_assembler_and_the_linker_read_shows(write, status, way):
    write("k.c", CALLS_VALUE)
    write("v.s", '.include "v.inc"\n')
    script = Path(__file__).parents[4] / "sim/ame/toolchain/runtime/program.ld"
    write("v.ld", script.read_text() + "INPUT(v.o)\n")
    for value in 5, 6:
        write("v.inc", f".globl value\nvalue: li a0, {value}\nret\n")
        assembler = ["clang-19", "--target=riscv64", "-march=rv64gc", "-c", "v.s"]
        subprocess.run(assembler, check=True)
        if not Path("thin.a").exists():
            subprocess.run(["llvm-ar-19", "rcT", "thin.a", "v.o"], check=True)
        assert status("k.c", way) == value


def test_the_time_of_a_build_keeps_it_out_of_the_cache(write, status, cache):
    write("k.c", "int main(void) { return __TIME__[2]; }\n")
    assert status("k.c") == ord(":") and not entries(cache)


def test_so_does_a_file_that_changed_after_the_build_began(write, status, cache):
    write("k.c", RETURNS_VALUE)
    write("value.h", "#define VALUE 4\n")
    os.utime("value.h", (time.time() + 600,) * 2)
    assert status("k.c") == 4 and not entries(cache)


def test_a_cached_build_still_protects_its_headers_from_outputs(write, status, tilesim):
    write("k.c", RETURNS_VALUE)
    write("value.h", "#define VALUE 4\n")
    assert status("k.c") == 4
    assert tilesim("run", "k.c", "--target", "rv64-ame", "--save-elf", "value.h").returncode == 2
    assert Path("value.h").read_text() == "#define VALUE 4\n"


def test_a_contract_sees_a_prototype_change_with_its_header(write, tilesim):
    write("k.c", '#include "type.h"\nvoid copy(const T* from, T* to) { *to = *from; }\n')
    write("one.bin", "\1\2\3\4")
    write(
        "k.toml",
        """source = "k.c"
        targets = ["rv64-ame"]
        arg = [{ name = "from", role = "in", file = "one.bin" },
               { name = "to", role = "out", expected = "one.bin" }]""",
    )
    write("type.h", "typedef int T;\n")
    assert [tilesim("check", "k.toml").returncode for _ in range(2)] == [0, 0]
    write("type.h", "typedef struct { int word; } T;\n")  # The same code, with no known element.
    done = tilesim("check", "k.toml")
    assert done.returncode != 0 and "type" in done.text, done.text
