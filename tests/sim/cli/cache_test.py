"""Precompiled headers must never change what a source means."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

PRINT = 'extern "C" void f() { printf("%d", VALUE); }\n'
WITH_API = "#include <aie_api/aie.hpp>\n" + PRINT


@pytest.fixture
def run(write, tilesim):
    def run_text(text, *flags):
        write("k.cc", text)
        return tilesim("run", "k.cc", "--target", "aie2p", *flags)

    return run_text


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "tilesim"


def entries(cache):
    return sorted(cache.glob("llvmcache-*"))


def test_an_entry_is_shared_between_sources_and_rebuilt_when_damaged(run, cache):
    assert run(WITH_API, "-DVALUE=41").text.startswith("41")
    (entry,) = entries(cache)
    first = entry.stat()
    assert run("// Another.\n#define VALUE 42\n#include <stdint.h>\n" + WITH_API).text[:2] == "42"
    assert (entries(cache), entry.stat().st_ino) == ([entry], first.st_ino)

    entry.write_bytes(entry.read_bytes()[: first.st_size // 2])
    assert run(WITH_API, "-DVALUE=43").text.startswith("43")
    assert entry.stat().st_size > first.st_size // 2


def test_two_first_runs_at_once_both_work(write, tilesim, cache):
    write("k.cc", "#include <stdio.h>\n" + PRINT)
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda n: tilesim("run", "k.cc", "--target=aie2", f"-DVALUE={n}"), "12")
        assert [done.text[0] for done in runs] == ["1", "2"]
    assert len(entries(cache)) == 1


def test_a_cache_that_cannot_be_written_is_no_error(run, cache):
    cache.parent.write_text("a file in the folder's place")
    assert run("#include <stdio.h>\n" + PRINT, "-DVALUE=7").text.startswith("7")


def test_a_source_gets_no_api_that_it_did_not_include(run):
    text = '// #include <aie_api/aie.hpp>\nextern "C" void f() { aie::zeros<int, 16>(); }'
    assert run(text).returncode == 3


@pytest.mark.parametrize(("flags", "first"), [(["-Dmmul=1"], ""), ([], "#define mmul 1\n")])
def test_a_macro_that_breaks_the_api_still_breaks_it(run, flags, first):
    assert run(first + WITH_API, "-DVALUE=0", *flags).returncode == 3


def test_a_folder_that_hides_a_library_header_still_hides_it(run, write):
    write("own/climits", "#include_next <climits>\n#define VALUE 99\n")
    assert run(WITH_API, "-Iown").text.startswith("99")


def test_an_edit_to_the_users_own_aie_api_shows(run, cache):
    shutil.copytree(Path(__file__).parents[1] / "run/other_api", "api")
    header = Path("api/include/aie_api/aie.hpp")
    for value in ("5", "6"):
        header.write_text(f"#include <stdio.h>\n#define VALUE {value}\n")
        assert run(WITH_API, "--aie-api", "api").text.startswith(value)
