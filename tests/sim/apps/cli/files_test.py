"""No command loses a file, misreads one, or keeps quiet about a write that failed."""

import bz2
import gzip
import io
import json
import lzma
import os
import pickle
import stat
import struct
import subprocess
import tarfile
import xml.etree.ElementTree as xml
import zlib
from pathlib import Path

import numpy as np
import pytest

KERNEL = """#include "step.def"
extern "C" void k(const int* x, int* y) { for (int i = 0; i < 4; ++i) y[i] = x[i] + STEP; }
"""
REFERENCE = """#include "right.def"
extern "C" void reference(const int64_t* x, int64_t* y) {
  for (int i = 0; i < 4; ++i) y[i] = x[i] + RIGHT;
}
"""
CONTRACT = """source = "k.cc"
reference = "r.cpp"
targets = ["aie2p"]
arg = [{ name = "x", role = "in", file = "x.npy" }, { name = "y", role = "out", count = 4 }]
[[case]]
tag = "first"
[[case]]
tag = "second"
"""
DESIGN = """aie.device(npu2) {
  %shim = aie.tile(0, 0)
  aie.runtime_sequence(%x : memref<4xi32>, %y : memref<4xi32>) {}
}
"""
RUN = "run k.cc --target aie2p --arg in:x.npy --arg out:y.npy:4"
WORDS = np.arange(1, 25, dtype=np.int32)


def command(line, before=""):
    """Through a shell, for its globs, limits and redirections."""
    return subprocess.run(
        ["bash", "-c", f'{before}\n"$TILESIM" {line}'],
        capture_output=True,
        text=True,
        errors="replace",
        timeout=280,
    )


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def files(write):
    for folder in (".", "base"):
        write(f"{folder}/k.cc", KERNEL)
        write(f"{folder}/step.def", "#define STEP 65\n")
    write("r.cpp", REFERENCE)
    write("right.def", "#define RIGHT 65\n")
    write("a.toml", CONTRACT)
    write("b.toml", CONTRACT)
    write("d.mlir", DESIGN)
    np.save("x.npy", WORDS[:4])


@pytest.mark.parametrize(
    "line",
    [
        f"{RUN} --html k.cc",
        f"{RUN} --json step.def",
        f"{RUN} --trace ./base/../x.npy",
        f"{RUN} --json soft",
        f"{RUN} --json hard",
        f"{RUN} --json dangling",
        f"{RUN} --json r.cpp",
        f"{RUN} -DSTEP -Dy=+ --json x.npy",
        f"{RUN} -Dy=+ --json new.json --html step.def",
        "run k.cc --target aie2p --arg in:x.npy --arg out:x.npy:4",
        "run k.cc --target aie2p --arg in:x.npy --arg inout:zeros:4:x.npy",
        "run k.cc --target aie2p --arg in:x.npy --arg out:step.def:4",
        "run d.mlir --arg in:x.npy --arg out:hard",
        "run d.mlir --arg in:x.npy --arg out:y.npy --trace d.mlir",
        "remarks k.cc --target aie2p --out rows.json --meta step.def",
        "remarks k.cc --target aie2p --baseline-sources base --json base/step.def",
        "check --json *.toml",
        "check --junit contract a.toml",
        "check a.toml --junit x.npy",
        "check a.toml -j 2 --json new.json --html step.def",
        "check a.toml -j 2 --json right.def",
        "diff a.toml -j 2 --baseline-sources base --perf-out base/step.def",
        "mutate a.toml -k first --json right.def",
        "init k.cc --json k.toml",
        "init k.cc --json step.def",
    ],
)
def test_no_output_replaces_another_file(line):
    os.symlink("x.npy", "soft")
    os.link("x.npy", "hard")
    os.symlink("y.npy", "dangling")
    Path("contract").write_text(CONTRACT)
    before = snapshot()
    done = command(line)
    assert (done.returncode, "cannot write" in done.stderr) == (2, True), done.stderr
    assert snapshot() == before


def test_an_inout_may_name_its_own_file():
    done = command("run k.cc --target aie2p --arg in:x.npy --arg inout:x.npy:./x.npy,bank=1")
    assert done.returncode == 0, done.stderr
    assert np.load("x.npy").tolist() == [66, 67, 68, 69]


def test_a_command_replaces_its_earlier_outputs():
    for _ in range(2):
        assert command(f"{RUN} --json r.json --html r.html --trace t.json").returncode == 0


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_one():
    Path("y.npy").write_text("old")
    os.chmod("y.npy", 0o750)
    os.symlink("base/report", "link")
    assert command(f"{RUN} --json link --trace new", "umask 027").returncode == 0
    assert [stat.S_IMODE(os.stat(name).st_mode) for name in ("y.npy", "new")] == [0o750, 0o640]
    assert Path("link").is_symlink()
    assert json.loads(Path("base/report").read_text())["entry"] == "k"


def test_a_report_to_the_standard_output_file_adds_to_it():
    assert command(f"{RUN} --json /dev/stdout >> log", "echo earlier > log").returncode == 0
    assert Path("log").read_text().startswith("earlier\n{")


@pytest.mark.parametrize(
    "line",
    [
        f"{RUN} --json - > /dev/full",
        f"{RUN} --json - >&-",
        f"{RUN} > /dev/full",
        f"{RUN} --trace /dev/full",
        "run k.cc --target aie2p --arg in:x.npy --arg out:/dev/full:4",
        "check a.toml > /dev/full",
        "check a.toml --junit /dev/full",
        "explain > /dev/full",
    ],
)
def test_a_failed_write_is_an_error(line):
    done = command(line)
    assert (done.returncode, "cannot write" in done.stderr) == (2, True)


def test_a_full_disk_keeps_the_old_file():
    Path("page.html").write_text("old")
    done = command(f"{RUN} --html page.html", "ulimit -f 4")
    assert (done.returncode, Path("page.html").read_text()) == (2, "old")
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("line", [RUN, "check a.toml"])
def test_a_full_cache_is_skipped(line):
    done = command(line, "ulimit -f 200; export XDG_CACHE_HOME=$PWD/cache")
    assert done.returncode == 0, done.stderr
    assert not list(Path("cache").rglob(".*"))


@pytest.mark.parametrize(
    "right",
    [
        'const char w[] = {\n#embed "w.bin"\n};',
        'asm(".data\\nw: .incbin \\"w.bin\\"\\n.text"); extern "C" const char w[];',
    ],
)
def test_a_reference_follows_the_data_that_it_holds(write, right):
    write("right.def", right + "\n#define RIGHT w[0]\n")
    assert command("check a.toml -k first", "printf A > w.bin").returncode == 0
    assert command("check a.toml -k first --json w.bin").returncode == 2
    assert command("check a.toml -k first", "printf B > w.bin").returncode == 1


def test_a_kernel_follows_the_data_that_it_embeds(write):
    write("step.def", 'const char w[] = {\n#embed "w.bin"\n};\n#define STEP w[0]\n')
    for letter in "AB":
        assert command(RUN, f"printf {letter} > w.bin").returncode == 0
        assert np.load("y.npy")[0] == 1 + ord(letter)


def saved(save):
    stream = io.BytesIO()
    save(stream, WORDS)
    return stream.getvalue()


def tar(stream, _):
    with tarfile.open(fileobj=stream, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("x"))


HEADER = b'{"x":{"dtype":"I32","shape":[24],"data_offsets":[0,96]}}'
FOREIGN = [
    ("x.npz", ".npz", saved(np.savez)),
    ("x.npz", ".npz", saved(np.savez_compressed)),
    ("x.npy.gz", "gzip", gzip.compress(saved(np.save))),
    ("x.bz2", "bzip2", bz2.compress(WORDS)),
    ("x.xz", "xz", lzma.compress(WORDS)),
    ("x.zz", "zlib", zlib.compress(WORDS)),
    ("x.zz", "zlib", zlib.compress(bytes(1 << 20))),
    ("x.zst", "Zstandard", b"\x28\xb5\x2f\xfd\x20\x60\x01\x03\0" + WORDS.tobytes()),
    ("x.tar", "tar", saved(tar)),
    *(("x.pkl", "pickle", pickle.dumps(WORDS, protocol)) for protocol in range(6)),
    ("x.safetensors", "safetensors", struct.pack("Q", len(HEADER)) + HEADER + WORDS.tobytes()),
    ("x.H5", "HDF5", b"\x89HDF\r\n\x1a\n" + bytes(88)),
    ("x.txt", "text", saved(np.savetxt)),
    ("x.csv", "text", b"\xef\xbb\xbfa;b\r\n1,5;2,5\r\n"),
    ("x.csv", "text", "1\t2\r\n3\t4\r\n".encode("utf-16")),
    ("x.csv", "text", b"Run 7\rx,y\r1,n/a\r3,4\r"),
    ("x.json", "text", json.dumps(WORDS.tolist()).encode()),
    ("x.dat", "NumPy file", saved(np.save)),
]


@pytest.mark.parametrize(("name", "kind", "contents"), FOREIGN, ids=[row[0] for row in FOREIGN])
def test_other_formats_are_refused_under_any_name(name, kind, contents):
    for file in (name, "data.bin"):
        Path(file).write_bytes(contents)
        done = command(f"run k.cc --target aie2p --arg in:{file} --arg out:y.npy:4")
        assert done.returncode == 2
        assert kind in done.stderr.split("' is ")[1]


@pytest.mark.parametrize(
    "start",
    [
        b"PK\3\4",
        b"\x1f\x8b\x08\0",
        b"\x80\x04\x95\0",
        b"BZh9",
        b"\x28\xb5\x2f\xfd",
        b"\x04\x22\x4d\x18",
        b"\x78\x9c\0\0",
        b"ABCD" * 4,
        b"1" * 16,
    ],
)
def test_raw_data_may_start_like_anything(start):
    data = start + WORDS[len(start) // 4 : 8].tobytes() * (len(start) < 16)
    Path("x.dat").write_bytes(data)
    assert command("run k.cc --target aie2p --arg in:x.dat --arg out:Y.NPY:4").returncode == 0
    assert (np.load("Y.NPY") == np.frombuffer(data, np.int32)[:4] + 65).all()


@pytest.mark.parametrize("name", ["y.npz", "y.CSV", "y.txt", "y.npy.gz", "y.pt", "y.safetensors"])
def test_an_output_is_never_raw_bytes_under_another_formats_name(name):
    done = command(f"run k.cc --target aie2p --arg in:x.npy --arg out:{name}:4")
    assert (done.returncode, Path(name).exists()) == (2, False)


@pytest.mark.parametrize("code", [b'__builtin_printf("%s");', b"%s"])
def test_reports_stay_valid_on_any_text(code):
    odd = b"\1\x1b\xff\xc0\x80\xed\xa0\x80\xef\xbf\xbe\xef\xbf\xbf]]></script>&"
    Path("k.cc").write_bytes(b'extern "C" void k(int*, int* y) { *y = 1; ' + code % odd + b" }\n")
    command("check a.toml -j 2 --junit r.xml --json r.json --html r.html")
    assert xml.parse("r.xml").find("testsuite").get("tests") == "2"
    assert not json.loads(Path("r.json").read_bytes().decode())["ok"]
    assert Path("r.html").read_bytes().decode().count("</script>") == 2
