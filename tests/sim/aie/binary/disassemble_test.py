"""`tilesim disassemble`, on ELF files that LLVM's yaml2obj writes."""

import os
import random
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
FLAGS_OFFSET = 36


@pytest.fixture
def elf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(name="k.o", flags=2, **macros):
        defines = [f"-D{key}={value}" for key, value in macros.items()]
        image = bytearray(subprocess.check_output(["yaml2obj-19", HERE / "object.yaml", *defines]))
        image[FLAGS_OFFSET] = flags
        Path(name).write_bytes(image)
        return name

    return make


def listing(*words):
    command = [os.environ["TILESIM"], "disassemble", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def rows(report, *keys):
    return [tuple(bundle[key] for key in keys) for bundle in report.json["bundles"]]


def test_an_object_shows_its_symbols_and_relocations(tilesim, elf):
    report = tilesim("disassemble", elf())
    assert report.returncode == 0
    assert report.json["objects"] == [{"name": "k.o", "target": "aie2", "entry": None}]
    assert rows(report, "address", "bytes", "text", "labels") == [
        (0, "550060000000", "movxm p0, #(buffer+8)", ["first"]),
        (6, "150100000000", "jl #helper", []),
        (12, "0100", "nop", ["second"]),
    ]
    assert report.json["bundles"][1]["relocations"] == [
        {"symbol": "helper", "addend": 0, "type": 0}
    ]
    assert [
        (s["name"], s["binding"], s["section"], s["address"]) for s in report.json["symbols"]
    ] == [
        ("buffer", "local", ".bss", 0),
        ("first", "global", ".text", 0),
        ("second", "weak", ".text", 12),
        ("helper", "global", None, None),
    ]


def test_an_executable_names_what_its_addresses_point_at(elf):
    code = "550060000700" + "150100880000" + "0100"  # 0x70000 and 0x110.
    name = elf("k.elf", TYPE="ET_EXEC", ADDRESS=0x104, SECOND=0x110, BUFFER=0x70000, CODE=code)
    assert [" ".join(line.split()) for line in listing(name).stdout.splitlines()] == [
        "k.elf: aie2",
        "",
        "section .text",
        "first:",
        "104 550060000700 movxm p0, #458752 // buffer",
        "10a 150100880000 jl #272 // second",
        "second:",
        "110 0100 nop",
    ]


def test_the_flags_of_the_file_choose_the_chip(tilesim, elf):
    name = elf(flags=3, CODE="0000" * 7)
    assert set(rows(tilesim("disassemble", name), "text")) == {("nop",)}
    refused = tilesim("disassemble", name, "--target", "npu1")
    assert refused.returncode == 2
    assert "'k.o' is for aie2p, not aie2" in refused.text


def test_an_archive_lists_each_member(tilesim, elf):
    subprocess.run(["llvm-ar-19", "rc", "lib.a", elf("a.o"), elf("b.o")], check=True)
    assert rows(tilesim("disassemble", "lib.a"), "object") == 3 * [("lib.a(a.o)",)] + 3 * [
        ("lib.a(b.o)",)
    ]
    Path("cut.a").write_bytes(Path("lib.a").read_bytes()[:-100])
    assert "'cut.a' is cut short or damaged" in tilesim("disassemble", "cut.a").text


def test_an_unknown_bundle_has_no_text_and_the_next_function_still_decodes(tilesim, elf):
    report = tilesim("disassemble", elf(CODE="1100" + "0100" * 4 + "ffff" + "0100"))
    assert report.returncode == 1
    assert "2 of the 7 bundles in 'k.o' did not decode; the first is 1100 at 0x0" in report.text
    assert rows(report, "address", "bytes", "text")[-2:] == [
        (10, "ffff", None),
        (12, "0100", "nop"),
    ]


def test_a_symbols_name_cannot_drive_the_terminal(elf):
    assert '"a\\033[2J":' in listing(elf(NAME=r"a\e[2J")).stdout


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"MACHINE": "EM_RISCV"}, "is an ELF file, but not for an AI Engine"),
        ({"CLASS": "ELFCLASS64"}, "is an ELF file, but not for an AI Engine"),
        ({"flags": 1}, "is for the first AI Engine"),
        ({"flags": 4}, "is for a later AI Engine"),
        ({"ABI": 0x45}, "holds no instruction stream"),
        ({"TYPE": "ET_DYN"}, "is neither an object nor an executable"),
        ({"OFFSET": 14}, "lies outside its section"),
    ],
)
def test_a_foreign_elf_file_is_refused(tilesim, elf, changes, message):
    report = tilesim("disassemble", elf(**changes))
    assert (report.returncode, report.json) == (2, None)
    assert message in report.text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("k.o", "", "is empty"),
        ("k.cc", "int x;", "is not an ELF file, an archive, or assembly"),
        ("final.xclbin", "xclbin2\0", "is cut short"),
        ("k.s", "nop", "is assembly, which needs --target"),
    ],
)
def test_any_other_file_is_refused(tilesim, write, name, text, message):
    write(name, text)
    report = tilesim("disassemble", name)
    assert report.returncode == 2
    assert f"'{name}' {message}" in report.text


def test_more_code_than_any_library_holds_is_refused(tilesim, write):
    write("k.s", ".space 5 << 20")
    assert "holds more than 4 MiB of code" in tilesim("disassemble", "k.s", "--target", "aie2").text


def test_a_damaged_object_never_crashes(elf):
    image = Path(elf()).read_bytes()
    for length in range(4, len(image), 23):
        Path("cut.o").write_bytes(image[:length])
        assert "'cut.o' is cut short or damaged" in listing("cut.o").stderr
    generator = random.Random(5)
    statuses = set()
    for _ in range(100):
        broken = bytearray(image)
        for _ in range(3):
            broken[generator.randrange(len(image))] = generator.choice([0, 1, 0x7F, 0xFF])
        Path("broken.o").write_bytes(broken)
        statuses.add(listing("broken.o").returncode)
    assert statuses == {0, 1, 2}


def test_assembly_gives_its_lines_and_its_errors(tilesim, write):
    write("k.s", "// Nothing.\nnop\nmov r0, #512\n")
    report = tilesim("disassemble", "k.s", "--target", "aie2")
    assert report.returncode == 1
    assert rows(report, "line", "text") == [(2, "nop"), (3, "mov r0, #-512")]
    assert [error["line"] for error in report.json["errors"]] == [3]
    assert "k.s:3: expected a number from -512 to 511, not 512" in report.text

    write("k.s", "nop\nnope\n")
    report = tilesim("disassemble", "k.s", "--target", "aie2")
    assert report.returncode == 3
    assert report.json["error"].startswith("k.s:2: there is no instruction 'nope'")


def test_json_goes_to_standard_output_or_to_a_file_that_is_no_input(elf):
    name = elf()
    printed = listing(name, "--json").stdout
    assert '"bundles"' in printed
    assert listing("--json", name).stdout == printed
    assert "jl #helper" in listing(name, "--json", "k.json").stdout
    assert Path("k.json").read_text() == printed
    assert listing(name, "--json", name).returncode == 2
    assert Path(name).read_bytes().startswith(b"\x7fELF")
