"""Objects, archives, executables and assembly, run alone and beside source."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from object_support import TARGETS, dwarf_for, function, grow_stack, write_object

on_both_chips = pytest.mark.parametrize("target", TARGETS)
OUT = "--arg=out:y.npy:1,type=int32"
STORE_SEVEN = function("f", "movx r0, #7\nst r0, [p0, #0]")
# Peano leaves r0 for the result, so the argument is in r1.
TWICE = function("twice", "add r0, r1, r1")
CALLER = function("f", "mov r16, lr\nmov r1, r0\njl #twice\nst r0, [p0, #0]\nmov lr, r16")


def ids(done):
    return [finding["id"] for finding in done.json["findings"]]


def words(done):
    assert done.returncode == 0, done.text
    return np.load("y.npy").tolist()


@on_both_chips
def test_an_object_says_its_own_target_and_its_bundles_are_counted(tilesim, write, target):
    done = tilesim("run", write_object("k.o", STORE_SEVEN, target), OUT, "--calls=2")
    assert words(done) == [7, 7]
    # Two lines of twelve bundles, and a return with its five delay slots.
    assert (done.json["target"], done.json["bundles"], done.json["cycles"]) == (
        target,
        [30, 30],
        [30, 30],
    )


def test_an_executable_runs_where_it_was_linked(tilesim, write):
    code = function("f", "mov r16, lr\njl #0x200\nmov lr, r16\nst r0, [p0, #0]")
    code += ".p2align 8\n" + function("g", "mov r0, lr")
    done = tilesim("run", write_object("core.elf", code, "aie2", address=0x100), "--entry=f", OUT)
    assert words(done) == [
        0x130
    ]  # The first line takes 26 bytes, and the call the next aligned 16.


@on_both_chips
def test_relocations_reach_other_objects_and_their_data(tilesim, write, target):
    look_up = function("twice", "movxm p1, #(table+8)\nlda r0, [p1, #0]\nadd r0, r0, r1")
    write_object("b.o", look_up, target, data={"table": struct.pack("<3i", 10, 20, 30)})
    done = tilesim("run", write_object("a.o", CALLER, target), "b.o", "--entry=f", OUT, "--arg=4")
    assert words(done) == [34]


def test_an_archive_supplies_only_what_is_lacking(tilesim, write):
    write_object("twice.o", TWICE, "aie2p")
    write_object("unused.o", function("other", "jl #nowhere"), "aie2p")
    write_object("thrice.o", function("twice", "add r0, r1, r1\nadd r0, r0, r1"), "aie2p")
    subprocess.check_call(["llvm-ar-19", "rcS", "lib.a", "twice.o", "unused.o"])
    write("f.s", CALLER)
    run = ["--entry=f", OUT, "--arg=21"]
    assert words(tilesim("run", "f.s", "lib.a", *run)) == [42]
    assert words(tilesim("run", "f.s", "lib.a", "thrice.o", *run)) == [63]
    clash = tilesim("run", "f.s", "twice.o", "thrice.o", *run)
    assert (
        clash.returncode == 3 and "'twice' is defined both by twice.o and by thrice.o" in clash.text
    )
    alone = tilesim("run", "f.s", "--target=aie2p", *run)
    assert alone.returncode == 3 and "'twice' is not defined" in alone.text


@on_both_chips
def test_source_calls_machine_code(tilesim, write, target):
    write(
        "k.cc", 'extern "C" int twice(int); extern "C" void f(int* y, int x) { *y = twice(x) + 1; }'
    )
    write_object("twice.o", TWICE, target)
    assert words(tilesim("run", "k.cc", "twice.o", "--entry=f", OUT, "--arg=-8")) == [-15]


@on_both_chips
def test_machine_code_calls_source_which_calls_it_again(tilesim, write, target):
    write(
        "k.cc",
        """extern "C" int thrice(int);
        int offsets[] = {100, 200};
        extern "C" short twice(int x) { return thrice(x) - x; }""",
    )
    body = """mov r16, lr
        mov p6, p0
        mov r1, r0
        jl #twice
        movxm p1, #offsets
        lda r1, [p1, #4]
        add r0, r0, r1
        st r0, [p6, #0]
        mov lr, r16"""
    caller = function("f", body)
    write("f.s", caller + function("thrice", "add r0, r1, r1\nadd r0, r0, r1"))
    done = tilesim("run", "f.s", "k.cc", "--target", target, "--entry=f", OUT, "--arg=-8")
    assert words(done) == [184]


def test_source_reads_an_objects_table(tilesim, write):
    write("k.cc", 'extern int table[3]; extern "C" void f(int* y, int at) { *y = table[at]; }')
    write_object("table.o", TWICE, "aie2", data={"table": struct.pack("<3i", 10, 20, 30)})
    run = ["run", "k.cc", "table.o", "--entry=f", OUT]
    assert words(tilesim(*run, "--arg=2")) == [30]
    assert ids(tilesim(*run, "--arg=3")) == ["out-of-bounds"]


def test_a_prefix_renames_what_an_object_defines(tilesim, write):
    write_object("k.o", STORE_SEVEN, "aie2")
    assert words(tilesim("run", "k.o,prefix=a_", "--entry=a_f", OUT)) == [7]


@on_both_chips
def test_arguments_go_to_peanos_registers_and_then_to_the_stack(tilesim, write, target):
    body = [f"st r{index}, [p0], #4" for index in range(8)]
    for offset in (-4, -8):
        body += [f"lda r0, [sp, #{offset}]", "st r0, [p0], #4"]
    write("k.s", function("f", "\n".join(body)))
    scalars = [
        "-3",
        "1.5",
        "-2,type=int8",
        "200,type=uint8",
        "1.5,type=bfloat16",
        f"{5 << 32 | 6},type=int64",
        "7",
        "8",
        "9",
    ]
    done = tilesim(
        "run",
        "k.s",
        "--target",
        target,
        "--arg=out:y.npy:10,type=int32",
        *(f"--arg={each}" for each in scalars),
    )
    assert words(done) == [-3, 0x3FC00000, -2, 200, 0x3FC0, 6, 5, 7, 8, 9]


def test_a_buffer_with_no_type_is_bytes(tilesim, write):
    write("k.s", STORE_SEVEN)
    assert words(tilesim("run", "k.s", "--target=aie2", "--arg=out:y.npy:4")) == [7, 0, 0, 0]


def test_a_wrong_or_missing_target_is_named(tilesim, write):
    write("k.s", STORE_SEVEN)
    write_object("k.o", STORE_SEVEN, "aie2")
    assert "--target" in tilesim("run", "k.s", OUT).text
    assert "is for aie2, not aie2p" in tilesim("run", "k.o", "--target=aie2p", OUT).text
    Path("k.o").write_bytes(Path("k.o").read_bytes()[:200])
    cut = tilesim("run", "k.o", OUT)
    assert cut.returncode == 2 and "k.o" in cut.text


def test_an_object_that_changed_is_read_again(tilesim, write):
    assert words(tilesim("run", write_object("k.o", STORE_SEVEN, "aie2"), OUT)) == [7]
    write_object("k.o", STORE_SEVEN.replace("#7", "#8"), "aie2")
    assert words(tilesim("run", "k.o", OUT)) == [8]


OVERRUN = function("f", "st r0, [p0, #0]\nst r0, [p0, #4]")


def test_a_finding_is_placed_by_symbol_and_shows_its_bundle(tilesim, write):
    done = tilesim("run", write_object("k.o", OVERRUN, "aie2"), OUT)
    [finding] = done.json["findings"]
    assert (finding["id"], finding["symbol"], finding["bundle"]) == (
        "out-of-bounds",
        "f+0x1a",
        "st r0, [p0, #4]",
    )
    assert "k.o:f+0x1a: error:" in done.text and "| st r0, [p0, #4]" in done.text
    lines = done.json["profile"]["lines"]
    assert sum(line["cycles"] for line in lines) == len({line["symbol"] for line in lines}) == 30


def test_debug_data_gives_a_finding_its_source_line(tilesim, write):
    write("k.cc", "void f(int* y) {\n  y[0] = 0;\n  y[1] = 0;\n}\n")
    write_object("k.o", OVERRUN, "aie2", dwarf=dwarf_for("k.cc", {0: 2, 0x1A: 3}, 0x40))
    done = tilesim("run", "k.o", OUT)
    assert "k.cc:3: error:" in done.text and "y[1] = 0;" in done.text
    assert done.json["profile"]["lines"][0]["file"] == "k.o"


@on_both_chips
def test_the_stack_is_measured_and_its_overflow_is_a_finding(tilesim, write, target):
    write("k.s", function("f", f"{grow_stack(target, 2048)}\n{grow_stack(target, -2048)}"))
    run = ["run", "k.s", "--target", target]
    assert ids(tilesim(*run)) == ["stack-overflow"]
    roomy = tilesim(*run, "--stack=2048")
    assert (ids(roomy), roomy.json["stack_bytes"]) == ([], 2048)


def test_code_past_program_memory_is_an_error_however_slightly(tilesim, write):
    for extra, expected in ((0, []), (1, ["program-memory"])):
        write("k.s", f".globl f\nf: ret lr\n.rept {8190 + extra}\nnop\n.endr\n")
        done = tilesim("run", "k.s", "--target=aie2")
        assert (ids(done), done.returncode) == (expected, extra)
