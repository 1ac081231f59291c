"""xclbins, PDIs and full ELFs of our own, run by the command."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from container_support import (
    MM2S,
    S2MM,
    AddDesign,
    address,
    assemble,
    block,
    full_elf,
    load_pdi,
    pdi,
    stream,
    transfer,
    unhurried,
    wait,
    xclbin,
)
from container_support import write as write_register
from design_support import SHIM, THROUGH, T
from object_support import TARGETS, grow_stack, write_object

X = np.arange(128, dtype=np.int32) * 7 - 200
XCLBIN = ["final.xclbin", "insts.bin"]


@pytest.fixture
def run(tilesim, write):
    def run_files(*words, count=64):
        np.save("x.npy", X[:count])
        return tilesim("run", *words, "--arg=in:x.npy", "--arg=out:y.npy,type=int32")

    return run_files


def only_finding(done):
    [finding] = done.json["findings"]
    return finding


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "files",
    [XCLBIN, ["insts.txt", "final.xclbin"], ["main.pdi", "insts.elf"], ["aie.elf"]],
    ids="+".join,
)
def test_each_kind_of_file_gives_the_words_on_each_dispatch(run, target, files):
    AddDesign(target, column=1).save()
    done = run(*files, "--calls=2", count=128)
    assert (done.returncode, done.json["target"], done.json["findings"]) == (0, target, [])
    np.testing.assert_array_equal(np.load("y.npy"), X + 5)


def test_the_report_has_the_cores_fifos_and_buffers_of_the_configuration(run):
    design = AddDesign().save()
    report = run(*XCLBIN).json
    [core] = report["cores"]
    assert (core["column"], core["row"]) == (0, 2)
    assert 0 <= core["program_bytes"] - len(design.program().rstrip(b"\0")) < 48
    # Five instructions, each with seven nops after it. A jump's delay slots are five of those.
    assert {loop["ii"] for loop in core["profile"]["loops"]} >= {4 * 8 + 6}
    assert [(each["address"], each["bytes"]) for each in report["buffers"]] == [
        (start, 4 * design.PIECE) for start in design.INPUTS + design.OUTPUTS
    ]
    depths = {fifo["name"]: [end["depth"] for end in fifo["ends"]] for fifo in report["fifos"]}
    assert depths == {"MM2S 0 of (0, 0)": [0, 2], "MM2S 0 of (0, 2)": [2, 0]}
    assert report["fifos"][0]["ends"][1]["peak"] == 2
    assert report["bottleneck"] == "core (0, 2)"


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        ({"sent": 48}, "sends only 48 words, and core (0, 2) needs 1 more object"),
        ({"sent": 40}, "sends 40 words, which leaves S2MM 0 of tile (0, 2) with 8 of the 16 words"),
        ({"releases_output": False}, "lock 3 of tile (0, 2), which nothing else releases"),
        ({"routes_output": False}, "waits on a stream that no flow connects"),
        ({"enables_core": False}, "core (0, 2) was never enabled"),
    ],
)
def test_a_deadlock_names_its_cause_and_the_wait_that_it_holds_up(run, flaw, cause):
    AddDesign(**flaw).save()
    finding = only_finding(run(*XCLBIN))
    assert (finding["id"], finding["file"]) == ("deadlock", "insts.bin")
    assert cause in finding["message"].splitlines()[0]
    assert finding["bundle"] == "wait for S2MM 0 of tile (0, 0)"


@pytest.mark.parametrize(
    ("outputs", "finding"),
    [
        (AddDesign.OUTPUTS[::-1], "unacquired-buffer"),
        (tuple(start + 0x1000 for start in AddDesign.OUTPUTS), "unwritten-output"),
    ],
)
def test_a_core_is_held_to_the_buffers_that_its_locks_give_it(run, outputs, finding):
    class Astray(AddDesign):
        def program(self):
            return type("Other", (AddDesign,), {"OUTPUTS": outputs})().program()

    Astray().save()
    assert finding in {each["id"] for each in run(*XCLBIN).json["findings"]}


def test_words_that_are_left_behind_are_a_finding(run):
    AddDesign(sent=80).save()
    finding = only_finding(run(*XCLBIN, count=80))
    assert finding["id"] == "leftover-data" and "16 words" in finding["message"]


def test_a_short_buffer_goes_on_to_the_end_of_its_page(run):
    AddDesign().save()
    finding = only_finding(run(*XCLBIN, count=31))
    assert (finding["id"], finding["severity"]) == ("out-of-bounds", "warning")
    assert "reads 132 bytes past the end of buffer 0" in finding["message"]
    assert finding["bundle"].startswith("patch")
    np.testing.assert_array_equal(np.load("y.npy"), np.pad(X[:31], (0, 33)) + 5)
    AddDesign(count=1040).save()
    assert "outside the host's buffers" in run(*XCLBIN).json["findings"][0]["message"]


def test_too_few_buffers_are_refused_and_spare_ones_are_not(tilesim, run):
    AddDesign().save()
    done = tilesim("run", *XCLBIN, "--arg=in:random")
    assert done.returncode == 2 and "takes 2 arguments, not 1" in done.text
    spare = ["--arg=in:random", "--arg=out:y.npy", "--arg=in:zeros:4"]
    assert tilesim("run", *XCLBIN, *spare).returncode == 0
    assert np.load("y.npy").shape == (256,)


@pytest.mark.parametrize("target", TARGETS)
def test_a_stack_that_reaches_a_buffer_is_a_finding(run, target):
    @dataclass
    class Deep(AddDesign):
        frame: int = 0

        def program(self):
            start = f"movxm sp, #0x70400\n{grow_stack(target, self.frame)}\ndone"
            return assemble(unhurried(start), target)

    for frame, expected in ((0xC00, ["deadlock"]), (0xC40, ["stack-overflow", "deadlock"])):
        Deep(target, frame=frame).save()
        findings = run(*XCLBIN, "--target", target).json["findings"]
        assert [finding["id"] for finding in findings] == expected
        assert (
            "core (0, 2) has ended" in findings[-1]["message"]
            or "nothing else" in findings[-1]["message"]
        )


def test_a_full_elf_loads_one_configuration_after_another(run):
    first, second = AddDesign(constant=1), AddDesign(constant=20)
    again = [*transfer(0, MM2S, 1, 64), *transfer(1, S2MM, 1, 64), wait(0)]
    sequences = {
        "main:sequence": [load_pdi(0), *first.sequence(), load_pdi(1), *again],
        "other:sequence": [load_pdi(1), *second.sequence()],
    }
    images = [pdi(design.configuration()) for design in (first, second)]
    Path("aie.elf").write_bytes(full_elf(sequences, images))
    assert run("aie.elf", "--calls=2", count=128).json["findings"] == []
    np.testing.assert_array_equal(np.load("y.npy"), X + 21)
    for choice in ("--device=other", "--sequence=other:sequence"):
        run("aie.elf", choice)
        np.testing.assert_array_equal(np.load("y.npy"), X[:64] + 20)
    assert "main:sequence, other:sequence" in run("aie.elf", "--sequence=none").text


def test_a_stream_may_bring_the_whole_configuration(run):
    design = AddDesign("aie2")
    Path("final.xclbin").write_bytes(xclbin(pdi([])))
    Path("insts.bin").write_bytes(stream(design.configuration() + design.sequence(), "aie2"))
    assert len(run(*XCLBIN).json["cores"]) == 1
    np.testing.assert_array_equal(np.load("y.npy"), X[:64] + 5)


@pytest.mark.parametrize(
    ("operation", "status", "message"),
    [
        (
            write_register(address(0, 2, 0x3E000), 1),
            3,
            "register 0x3e000 of compute tile (0, 2) is not modelled",
        ),
        (write_register(address(9, 2, 0), 1), 3, "the device has no tile (9, 2)"),
        (block(address(0, 2, 0x23FFC), [0, 0]), 3, "register 0x24000"),
        (wait(0, channel=2), 3, "S2MM 2 of tile (0, 0)"),
    ],
)
def test_what_the_array_lacks_is_refused_at_its_place(run, operation, status, message):
    design = AddDesign().save()
    Path("insts.bin").write_bytes(stream([operation, *design.sequence()]))
    done = run(*XCLBIN)
    assert done.returncode == status and "insts.bin:0x10: " in done.text and message in done.text


def test_files_that_do_not_belong_together_are_named(run):
    AddDesign("aie2").save()
    assert "give its instruction stream too" in run("final.xclbin").text
    assert "an xclbin, with its instruction stream" in run("insts.bin").text
    assert "is for aie2, not aie2p" in run(*XCLBIN, "--target=aie2p").text
    Path("insts.bin").write_bytes(stream([], "aie2p"))
    assert "'insts.bin' is for aie2p, not aie2" in run(*XCLBIN).text


def test_a_contract_and_the_static_report_take_a_binary(tilesim, write):
    AddDesign("aie2").save()
    write(
        "add.cpp",
        """#include <cstdint>
        extern "C" void reference(const int64_t* x, int64_t* y) {
          for (int i = 0; i < 64; ++i) y[i] = x[i] + 5;
        }""",
    )
    write(
        "add.toml",
        """source = ["insts.bin", "final.xclbin"]
        reference = "add.cpp"
        calls = 2
        arg = [{ name = "x", role = "in", type = "int32" },
               { name = "y", role = "out", type = "int32" }]""",
    )
    [case] = tilesim("check", "add.toml").json["cases"]
    assert (case["ok"], case["target"]) == (True, "aie2")
    AddDesign("aie2", constant=6).save()
    assert tilesim("check", "add.toml").returncode == 1
    [build] = tilesim("remarks", "final.xclbin").json["builds"]
    assert [loop["ii"] for loop in build["loops"] if loop["depth"] == 2] == [38, 38]


def ring(name, buffers, acquired, released):
    return "".join(
        f"""^{name}{half}:
          aie.use_lock(%lock{acquired}, AcquireGreaterEqual, 1)
          aie.dma_bd(%at{buffer} : memref<16xi32>, 0, 16)
          aie.use_lock(%lock{released}, Release, 1)
          aie.next_bd ^{name}{1 - half}\n"""
        for half, buffer in enumerate(buffers)
    )


@pytest.mark.parametrize("target", TARGETS)
def test_a_core_of_mlir_may_be_only_an_elf_file(run, write, target):
    design = AddDesign(target)
    buffers = "\n".join(
        f"%at{at} = aie.buffer(%core) {{address = {at} : i32}} : memref<16xi32>"
        for at in design.INPUTS + design.OUTPUTS
    )
    locks = "\n".join(
        f"%lock{lock} = aie.lock(%core, {lock}) {{init = {2 - lock % 2 * 2} : i32}}"
        for lock in range(4)
    )
    write(
        "build/aie.mlir",
        f"""aie.device({"npu1" if target == "aie2" else "npu2"}) {{
        %shim = aie.tile(0, 0)
        %core = aie.tile(0, 2)
        {buffers}
        {locks}
        aie.flow(%shim, DMA : 0, %core, DMA : 0)
        aie.flow(%core, DMA : 0, %shim, DMA : 0)
        aie.core(%core) {{ aie.end }} {{elf_file = "core_0_2.elf"}}
        aie.mem(%core) {{
          aie.dma_start(S2MM, 0, ^in0, ^second)
          {ring("in", design.INPUTS, 0, 1)}
          ^second: aie.dma_start(MM2S, 0, ^out0, ^end)
          {ring("out", design.OUTPUTS, 3, 2)}
          ^end: aie.end
        }}
        {SHIM}
        aie.runtime_sequence(%x: {T}, %y: {T}) {{ {THROUGH} }} }}""",
    )
    assert "there is no file 'core_0_2.elf'" in run("build/aie.mlir").text
    code = ".byte " + ", ".join(map(str, design.program())) + "\n"
    write_object("build/core_0_2.elf", code, target, address=0)
    done = run("build/aie.mlir")
    assert done.json["findings"] == []
    np.testing.assert_array_equal(np.load("y.npy"), X[:64] + 5)
    assert done.json["cores"][0]["profile"]["lines"][0]["file"] == "build/core_0_2.elf"
