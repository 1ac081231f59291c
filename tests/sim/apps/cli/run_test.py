"""The command as a user meets it, with files that NumPy itself writes and reads."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

SOURCE = """#include <stdio.h>
extern "C" void copy(const int16* x, int16* y, int n) {
  for (int i = 0; i < n; ++i) y[i] = x[i];
}
extern "C" void accumulate(const int16* x, int16* sum, int n) {
  for (int i = 0; i < n; ++i) sum[i] += x[i] * SCALE;
  printf("summed\\n");
}
extern "C" void widen(const bfloat16* x, float* y, bfloat16* z) { *y = *z = *x; }
extern "C" void untyped(void* x, v64uint4* y) { *y = *(v64uint4*)x; }
"""
X = np.arange(-12, 12, dtype=np.int16) * 259
COPY = ["in:x.npy", "out:y.npy:24", "24"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "k.cc").write_text(SOURCE)
    np.save("x.npy", X)
    return tmp_path


def run(entry, arguments, *flags, source="k.cc", target="aie2"):
    command = [os.environ["TILESIM"], "run", "-DSCALE=2", source, "--target", target]
    command += ["--entry", entry] if entry else []
    command += [word for argument in arguments for word in ("--arg", argument)]
    return subprocess.run([*command, *flags], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    "array, version",
    [
        (X, (1, 0)),
        (X, (2, 0)),
        (X, (3, 0)),
        (X.astype(">i2"), (1, 0)),
        (np.asfortranarray(X.reshape(2, 3, 4)), (1, 0)),
        (np.asfortranarray(X.reshape(6, 4).astype(">i2")), (2, 0)),
    ],
)
def test_every_npy_layout_gives_the_same_words(array, version):
    with open("x.npy", "wb") as file:
        np.lib.format.write_array(file, array, version)
    assert run("copy", COPY).returncode == 0
    assert np.load("y.npy").dtype == np.int16
    assert np.array_equal(np.load("y.npy"), X)


def test_raw_files_and_odd_names():
    X.tofile("a b@c,d.bin")
    assert (
        run(
            "copy", ["IN:a b@c,d.bin@2,bank=1", "out:y:1.raw:0x18", " 24 "], target="NPU2"
        ).returncode
        == 0
    )
    assert np.array_equal(np.fromfile("y:1.raw", np.int16), X)


@pytest.mark.parametrize("dtype", ["u2", "V2"])
def test_bfloat16_comes_as_bits_or_as_ml_dtypes_saves_it(dtype):
    np.save("x.npy", np.array([0x4020], np.uint16).view(dtype))
    assert run("widen", ["in:x.npy", "out:y.npy:1", "out:z.npy:1"]).returncode == 0
    assert np.load("y.npy").tolist() == [2.5]
    assert np.load("z.npy").view(np.uint16).tolist() == [0x4020]


def test_untyped_and_packed_buffers():
    assert run("untyped", ["in:x.npy", "out:y.npy:32"]).returncode == 0
    assert np.load("y.npy").tobytes() == X.tobytes()[:32]
    assert run("untyped", ["in:zeros:8,type=float", "out:y.npy:8,type=int32"]).returncode == 0
    assert np.load("y.npy").tolist() == [0] * 8


@pytest.mark.parametrize("prefix, line_end", [(b"", b"\r\n"), (b"\xef\xbb\xbf", b"\n")])
def test_windows_sources_keep_their_lines(folder, prefix, line_end):
    (folder / "k.cc").write_bytes(prefix + SOURCE.encode().replace(b"\n", line_end))
    result = run("copy", ["in:x.npy", "out:y.npy:20", "24"])
    assert result.returncode == 1
    assert result.stderr.startswith("k.cc:3:")
    assert "(4 times) [out-of-bounds]" in result.stderr
    assert np.array_equal(np.load("y.npy"), X[:20])


def test_calls_take_tiles_and_inout_persists():
    np.save("s.npy", np.ones((2, 4), np.int16))
    result = run("accumulate", ["in:x.npy", "inout:s.npy:s.npy", "8"], "--calls", "3")
    assert result.stdout.startswith("summed\n" * 3)
    assert np.array_equal(np.load("s.npy"), 1 + 2 * X.reshape(3, 2, 4).sum(0))


def test_then_shares_memory_and_json_has_standard_output_to_itself():
    then = ["--then", "accumulate", "--arg", "same:0@16", "--arg", "same:1", "--arg", "16"]
    result = run("copy", COPY, *then, "--json", "-")
    report = json.loads(result.stdout)
    assert (report["schema"], report["target"], report["entry"]) == (1, "aie2", "copy")
    assert len(report["cycles"]) == 2 and report["findings"] == []
    profile = report["profile"]
    assert list(profile["causes"]) == ["issue", "latency", "spill", "runtime_call", "bank"]
    assert profile["cycles"] == sum(profile["causes"].values()) == sum(report["cycles"])
    assert profile["cycles"] == sum(line["cycles"] for line in profile["lines"])
    assert (
        profile["cycles"]
        == sum(loop["cycles"] for loop in profile["loops"]) + profile["outside_loops"]
    )
    assert "summed" in result.stderr
    assert np.array_equal(np.load("y.npy")[:16], X[:16] + 2 * X[8:])


def test_a_finding_in_json():
    assert run("copy", ["in:x.npy", "out:y.npy:24", "-3"], "--json", "r.json").returncode == 1
    (finding,) = json.loads(Path("r.json").read_text())["findings"]
    expected = {
        "id": "unwritten-output",
        "severity": "error",
        "file": "k.cc",
        "line": 2,
        "count": 1,
    }
    assert expected.items() <= finding.items()


def test_random_data_follows_the_seed():
    def words(seed):
        run("copy", ["in:random:24", "out:y.npy:24", "24"], "--seed", seed, "--calls", "2")
        return np.load("y.npy").tolist()

    assert words("1") == words("1") != words("2")
    assert len(set(words("1"))) > 40


def test_an_output_is_replaced_and_not_rewritten(folder):
    (folder / "real.npy").write_text("old")
    os.link("real.npy", "reader")
    os.symlink("real.npy", "y.npy")
    assert run("copy", COPY).returncode == 0
    assert np.array_equal(np.load("real.npy"), X)
    assert (folder / "reader").read_text() == "old"


@pytest.mark.parametrize(
    "entry, arguments, flags, cause",
    [
        (None, COPY, [], "--entry: copy, accumulate"),
        ("cpy", COPY, [], "no entry 'cpy'"),
        ("copy", COPY[:2], [], "takes 3 arguments"),
        ("copy", ["in:absent.npy", *COPY[1:]], [], "No such file"),
        ("copy", ["in:.", *COPY[1:]], [], "Is a directory"),
        ("copy", ["in:cut.npy", *COPY[1:]], [], "cut short"),
        ("copy", ["in:text.npy", *COPY[1:]], [], "not a NumPy file"),
        ("copy", ["in:odd.bin", *COPY[1:]], [], "no whole number of int16"),
        ("copy", ["in:float.npy", *COPY[1:]], [], "holds float32, but int16"),
        ("copy", ["in:x.npy,bank=4", *COPY[1:]], [], "from 0 to 3"),
        ("copy", ["in:x.npy,bnk=1", *COPY[1:]], [], "not ',bnk=1'"),
        ("copy", ["in:zeros:0", *COPY[1:]], [], "is empty"),
        ("copy", ["in:zeros:1e9", *COPY[1:]], [], "over the limit"),
        ("copy", ["in:zeros:40000", *COPY[1:]], [], "80000  'x'"),
        ("copy", ["same:1", *COPY[1:]], [], "not an earlier buffer"),
        ("copy", ["7", *COPY[1:]], [], "needs a buffer"),
        ("copy", ["in:x.npy", "out:y.npy", "24"], [], "out:FILE:COUNT"),
        ("copy", ["in:x.npy", "out:absent/y.npy:24", "24"], [], "cannot write"),
        ("copy", ["inout:x.npy:y.npy", *COPY[1:]], [], "two outputs"),
        ("copy", [*COPY[:2], "2.5"], [], "cannot hold 2.5"),
        ("copy", [*COPY[:2], "in:x.npy"], [], "a number is wanted"),
        ("untyped", ["in:random:8", "out:y.npy:32"], [], "add ,type=T"),
        ("copy", COPY, ["--calls", "5"], "do not divide"),
        ("copy", COPY, ["--calls", "0"], "calls must be"),
        ("copy", COPY, ["--stack", "70000"], "70000  the stack"),
        ("copy", COPY, ["--rounding", "nearest"], "conv_even"),
        ("copy", COPY, ["--no-such-flag"], "--no-such-flag"),
        ("copy", COPY, ["absent.cc"], "cannot read 'absent.cc'"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(folder, entry, arguments, flags, cause):
    (folder / "cut.npy").write_bytes((folder / "x.npy").read_bytes()[:-1])
    (folder / "text.npy").write_text("1, 2, 3, 4, 5, 6")
    (folder / "odd.bin").write_bytes(b"abc")
    np.save("float.npy", X.astype(np.float32))
    before = sorted(folder.iterdir())
    result = run(entry, arguments, *flags, "--json", "r.json")
    assert result.returncode == 2
    assert cause in result.stderr
    assert sorted(folder.iterdir()) == before


def test_a_compile_error_is_clangs(folder):
    (folder / "k.cc").write_text('extern "C" void f() {\n  undeclared();\n}\n')
    result = run(None, [], "--json", "-")
    assert result.returncode == 3
    assert "k.cc:2:3: error: use of undeclared identifier" in result.stderr
    assert "undeclared" in json.loads(result.stdout)["error"]
