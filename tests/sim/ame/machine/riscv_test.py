"""RISC-V programs as a user, or AME-operator's runner, meets them."""

import hashlib
import json
import os
import random
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

TARGETS = ["rv32-ame", "rv64-ame"]
PRODUCT = """#include <ztt.h>
int a[16], b[16], c[16];
int main(void) {
  ztt_acquire();
  ZTT("msettyp m0, %0; msettyp m1, %0; asettyp acc0, %0", "r"(ZTT_INT(32)));
  ZTT("mls.rm m0, %0; mls.rm m1, %1", "r"(a), "r"(b));
  ZTT("mmulacc.2d acc0, m0, m1; mmov.m.a m0, acc0; mss.rm m0, %0", "r"(c));
  return 0;
}
"""
# Reports N and whether it owned the unit at entry, which traps unless mstatus.MS is on.
MAILBOX = """.globl _start
_start: j 1f
.org 16
ame_test_done: j ame_test_done
.org 64
ame_mailbox: .zero 128
1: la a0, ame_mailbox
  csrr t0, amenlen; sw t0, (a0)
  csrr t0, ameown; addi t0, t0, 7; sw t0, 4(a0)
  j ame_test_done
"""
RAM = 0x80000000


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tilesim(*words, **options):
    command = [os.environ["TILESIM"], *map(str, words)]
    return subprocess.run(
        command,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=120,
        **options,
    )


def run(text, *flags, name="p.c", target="rv64-ame", **options):
    Path(name).write_text(text)
    return tilesim("run", name, "--target", target, *flags, **options)


def run_bare(text, *flags, **options):
    return run(
        ".option norvc\n.globl _start\n_start:\n" + text + "\n",
        *flags,
        name="p.S",
        **options,
    )


def report(done):
    return json.loads(done.stdout)


def refused(done, *parts):
    assert done.returncode == 2, done.stderr
    for part in parts:
        assert part in done.stderr


def built(tmp_path_factory, name, text):
    source = tmp_path_factory.mktemp("built") / name
    elf = source.with_suffix(".elf")
    run(text, "--tile", 4, "--save-elf", elf, "--max-cycles", 1000, name=source)
    return elf


@pytest.fixture(scope="module")
def product(tmp_path_factory):
    return built(tmp_path_factory, "product.c", PRODUCT)


@pytest.fixture(scope="module")
def mailbox(tmp_path_factory):
    return built(tmp_path_factory, "mailbox.S", MAILBOX)


@pytest.mark.parametrize("target", TARGETS)
def test_the_guests_output_and_status_become_ours(target):
    text = """#include <stdio.h>
    #include <ztt.h>
    int main(void) {
      printf("%d %lu %.2f\\n", (int)sizeof(long) * 8, ztt_tile(), 0.5);
      return STATUS;
    }"""
    done = run(text, "-DSTATUS=0", "--tile", 8, target=target)
    assert (done.returncode, done.stdout) == (0, f"{target[2:4]} 8 0.50\n")
    assert "uncalibrated" in done.stderr

    done = run(text, "-DSTATUS=256", "--json", "-", target=target)
    assert done.returncode == 1
    assert "16 0.50\n" in done.stderr and "exit status 256" in done.stderr
    figures = report(done)
    assert (figures["schema"], figures["target"], figures["exit_code"]) == (
        1,
        target,
        256,
    )
    timing = figures["timing"]
    assert figures["cycles"] == [figures["instructions"] + sum(timing["hart_stalls"].values())]
    assert timing["calibrated"] is False


def test_data_goes_in_and_out_by_symbol(product):
    a, b = np.random.default_rng(1).integers(-99, 99, (2, 4, 4), dtype=np.int32)
    np.save("a.npy", a)
    b.tofile("b.bin")
    flags = [
        "--tile",
        4,
        "--load",
        "a:a.npy",
        "--load",
        "b:b.bin",
        "--dump",
        "c:c.npy,type=int32",
    ]
    done = tilesim("run", product, *flags, "--dump", "c,bytes=8")
    assert done.returncode == 0, done.stderr
    assert (np.load("c.npy").reshape(4, 4) == a @ b).all()
    assert done.stdout == "c+0x0000: {:08x} {:08x}\n".format(*(a @ b)[0, :2].view(np.uint32))

    untimed = report(tilesim("run", product, *flags, "--dump", "c", "--no-timing", "--json", "-"))
    assert (untimed["cycles"], untimed["timing"], untimed["macs"]) == ([], None, 64)
    assert untimed["dumps"] == {"c": (a @ b).tobytes().hex()}


def test_a_run_stops_at_a_symbol_or_else_at_the_limit(mailbox):
    done = tilesim("run", mailbox, "--enable-ame", "--stop-at", "ame_test_done", "--json", "-")
    assert (done.returncode, report(done)["ending"], report(done)["pc"]) == (
        0,
        "stopped",
        RAM + 16,
    )

    done = tilesim("run", mailbox, "--enable-ame", "--json", "-")
    assert done.returncode == 1 and "(ame_test_done)" in done.stderr
    assert [finding["id"] for finding in report(done)["findings"]] == ["cycle-limit"]

    done = run_bare("addi a0, a0, 1; j _start", "--max-cycles", 3000, "--json", "-")
    assert (done.returncode, report(done)["cycles"], report(done)["instructions"]) == (
        1,
        [3000],
        2000,
    )


@pytest.mark.parametrize("target", TARGETS)
def test_tohost_prints_and_exits(target):
    text = """la a0, tohost; la t0, request; sw t0, (a0)
      li t0, 2 * STATUS + 1; sw t0, (a0)
      .data
      request: .dword 64, 1; .word text, 0; .dword 3
      text: .ascii "hi\\n"
      tohost: .dword 0"""
    done = run_bare(text, "-DSTATUS=0", target=target)
    assert (done.returncode, done.stdout) == (0, "hi\n")
    done = run_bare(text, "-DSTATUS=21", target=target)
    assert done.returncode == 1 and "exit status 21" in done.stderr


@pytest.mark.parametrize(
    "text, message",
    [
        (".word 0xffffffff", "illegal instruction at 0x80000000 (_start): ffffffff"),
        (
            "nop; lw a0, 8(zero)",
            "load access fault at 0x80000004 (_start+0x4): 00802503 'lw a0, 8(zero)'",
        ),
        ("jalr zero", "instruction access fault at 0x0, with ra = 0x80000004"),
        ("fadd.s fa0, fa0, fa0", "mstatus.FS is Off"),
        ("mzero.2d.m m0", "'mzero.2d.m m0': mstatus.MS is Off"),
        ("la t0, 1f; csrw mtvec, t0; ecall; 1: ebreak", "trapped at once: breakpoint"),
    ],
)
def test_an_unhandled_trap_is_named(text, message):
    done = run_bare(text, "--json", "-")
    assert done.returncode == 1 and message in done.stderr
    assert (report(done)["ending"], report(done)["exit_code"]) == ("trapped", None)


def test_findings_point_into_the_source():
    done = run(
        """#include <ztt.h>
        int main(void) {
          ztt_acquire();
          ZTT("madd.ew m0, m1, m2", );
          ztt_release();
          ZTT("madd.ew m0, m1, m2", );
        }""",
        "--json",
        "-",
    )
    found = [
        (finding["id"], finding["file"], finding["line"]) for finding in report(done)["findings"]
    ]
    assert found == [("unsupported-datatype", "p.c", 4), ("unhandled-trap", "p.c", 6)]
    assert "has not been acquired" in done.stderr


def test_the_trace_shows_cycles_words_and_results():
    text = (
        "li a0, 3; mul a1, a0, a0; slli a2, a1, 25; csrs mstatus, a2; ame.acquire a3, zero; ecall"
    )
    assert run_bare(text, "--trace", "t.txt").returncode == 1
    assert [" ".join(line.split()) for line in Path("t.txt").read_text().splitlines()] == [
        "0 80000000 00300513 addi a0, zero, 3 # a0 = 0x3",
        "1 80000004 02a505b3 mul a1, a0, a0 # a1 = 0x9",
        "4 80000008 01959613 slli a2, a1, 25 # a2 = 0x12000000",
        "5 8000000c 30062073 csrrs zero, mstatus, a2",
        "6 80000010 a49006ab ame.acquire a3, zero # a3 = 0x1",
        "7 80000014 00000073 ecall # trap: environment call",
    ]
    done = run_bare("j _start", "--trace", "-", "--trace-limit", 2)
    assert done.returncode == 1 and done.stdout.splitlines()[2:] == ["# the trace is cut here"]


def test_tracing_changes_no_figure(product):
    plain = tilesim("run", product, "--tile", 4, "--json", "-")
    assert report(
        tilesim("run", product, "--tile", 4, "--json", "-", "--trace", "t.txt")
    ) == report(plain)


def test_semihosting_reaches_the_named_folder_and_no_more():
    text = """#include <stdio.h>
    int main(void) {
      const char* names[] = {"in.txt", "../secret.txt", "link.txt", "secret.txt"};
      char line[16];
      for (int i = 0; i < 4; ++i) {
        FILE* file = fopen(names[i], "r");
        printf("%s", file ? fgets(line, sizeof line, file) : "no\\n");
      }
      remove("../secret.txt");
      fopen("../made.txt", "w");
      FILE* file = fopen("out.txt", "w");
      return file && (fputc(getchar(), file) < 0 || fclose(file));
    }"""
    Path("shared").mkdir()
    Path("shared/in.txt").write_text("yes\n")
    Path("secret.txt").write_text("secret\n")
    Path("shared/link.txt").symlink_to("../secret.txt")

    done = run(text, "--save-elf", "p.elf", input="")
    assert (done.returncode, done.stdout) == (0, "no\n" * 4)
    assert "semihosting-refused" in done.stderr

    done = tilesim("run", "p.elf", "--files", "shared", input="x")
    assert (done.returncode, done.stdout) == (0, "yes\nno\nno\nno\n")
    assert Path("shared/out.txt").read_text() == "x"
    assert sorted(os.listdir()) == ["p.c", "p.elf", "secret.txt", "shared"]


def test_a_configuration_is_read_as_editors_save_it_and_written_whole(product):
    def figures(*flags):
        return report(tilesim("run", product, "--json", "-", *flags))

    text = 'preset = "Small"\r\n[matrix]\r\ntile = 4\r\n[memory]\r\nlatency = 100\r\n'
    Path("m.toml").write_bytes(text.encode("utf-8-sig"))
    slow = figures("--config", "m.toml", "--save-config", "all.toml")
    assert slow["tile"] == 4
    assert "array_rows = 4\n" in Path("all.toml").read_text()
    assert figures("--config", "all.toml") == slow
    assert figures("--preset", "small", "--tile", 4)["cycles"] < slow["cycles"]


def test_sources_follow_the_configured_memory_and_csr_map():
    Path("m.toml").write_text(
        'csrs = "specification"\n[memory]\nbase = 0x10000\nbytes = 0x100000\n'
    )
    text = """#include <ztt.h>
    int main(void) { ztt_acquire(); ZTT_CSR_WRITE(amestype, 5); return ZTT_CSR_READ(0xcc2) - 5; }"""
    done = run(text, "--config", "m.toml", "--json", "-")
    assert done.returncode == 0 and 0x10000 < report(done)["pc"] < 0x110000


@pytest.mark.parametrize(
    "text, message",
    [
        ("[matrix]\ntile = 12", "m.toml:2"),
        ("[matrix]\narray_rows = 0", "array_rows"),
        ("[matrix]\narray_row = 4", "array_rows"),
        ("[matrix]\ntile = 2\nunit_bits = 1", "at least one byte"),
        ("[cache]\nbytes = 64", "a line in each way"),
        ("[memory]\nbytes = 0x10000000000", "bytes"),
        ("[csrs]\namestype = 0x811", "shares its number"),
        ("[csrs]\namestype = 0x300", "custom"),
        ('preset = "huge"', "medium"),
        ("tile = 4", "matrix"),
        ("[matrix", "m.toml:1"),
        ("[memory]\nbase = 0x1000\nbytes = 4096", "lies outside memory"),
    ],
)
def test_an_impossible_machine_is_refused(product, text, message):
    Path("m.toml").write_text(text)
    refused(tilesim("run", product, "--config", "m.toml", "--json", "r.json"), message)
    assert os.listdir() == ["m.toml"]


@pytest.mark.parametrize(
    "flags, message",
    [
        (["--tile", "12"], "power of two"),
        (["--target", "rv32-ame"], "is for RV64"),
        (["--target", "aie2p"], "is for RV64"),
        (["more.c"], "links with nothing"),
        (["--stop-at", "nowhere"], "no symbol 'nowhere'"),
        (["--dump", "c:c.npy,bytes=500000000"], "outside memory"),
        (["--load", "a:missing.npy"], "missing.npy"),
        (["--files", "missing"], "not a folder"),
        (["--arg", "1"], "--arg is not for RISC-V"),
    ],
)
def test_bad_flags_are_refused_and_nothing_is_written(product, flags, message):
    refused(tilesim("run", product, "--trace", "t.txt", "--json", "r.json", *flags), message)
    assert os.listdir() == []


def test_what_is_no_whole_riscv_elf_is_refused(product):
    elf = product.read_bytes()
    for contents, message in [
        (b"", "not an ELF"),
        (b"hello\n", "not an ELF"),
        (elf[:18] + b"\x3e\0" + elf[20:], "not for RISC-V"),
        (elf[:16] + b"\1\0" + elf[18:], "not a statically linked"),
        (elf[:24] + struct.pack("<Q", 64) + elf[32:], "entry point"),
        *((elf[:size], "cut short") for size in (5, 40, 100, len(elf) // 2, len(elf) - 1)),
    ]:
        Path("p.elf").write_bytes(contents)
        refused(tilesim("run", "p.elf"), "p.elf", message)


def test_a_damaged_elf_runs_or_is_refused(product):
    generator = random.Random(1)
    for _ in range(25):
        elf = bytearray(product.read_bytes())
        for at in generator.sample([*range(16, 300), *range(-900, 0)], 4):
            elf[at] = generator.randrange(256)
        Path("p.elf").write_bytes(elf)
        assert tilesim("run", "p.elf", "--max-cycles", 20).returncode in (1, 2)


def test_a_source_that_does_not_compile_is_status_3():
    done = run("int main(void) { return x; }", "--json", "-")
    assert done.returncode == 3 and "p.c:1" in report(done)["error"]


def ask(elf, *flags, **changes):
    expected = {
        "xlen": 64,
        "n": 32,
        "uds": 32,
        "mregs": 16,
        "accregs": 4,
        "csr_map": "ame-local-810-811-812-v1",
        "entry_contract": "m-mode-single-hart-ms-enabled-unowned-v1",
    }
    request = {
        "schema": 1,
        "nonce": "0123",
        "elf": str(elf),
        "elf_sha256": hashlib.sha256(elf.read_bytes()).hexdigest(),
        "symbols": {"ame_test_done": RAM + 16, "ame_mailbox": RAM + 64},
        "mailbox_bytes": 128,
        "expected": expected,
        "backend": "tilesim",
        "revision": "r1",
    }
    for key, value in changes.items():
        (expected if key in expected else request)[key] = value
    Path("request.json").write_text(json.dumps(request))
    return request, tilesim(
        "adapter", *flags, "--request", "request.json", "--response", "response.json"
    )


def test_the_adapter_answers_with_the_mailbox(mailbox):
    request, done = ask(mailbox)
    assert done.returncode == 0, done.stderr
    assert json.loads(Path("response.json").read_text()) == {
        **{key: request[key] for key in ("schema", "nonce", "elf_sha256", "backend", "revision")},
        "observed": request["expected"],
        "stop_pc": RAM + 16,
        "mailbox_hex": struct.pack("<2I120x", 32, 7).hex(),
    }


@pytest.mark.parametrize(
    "key, value",
    [
        ("schema", 2),
        ("elf_sha256", "00"),
        ("xlen", 32),
        ("mregs", 2**32 + 16),
        ("csr_map", "x"),
        ("symbols", {}),
    ],
)
def test_the_adapter_refuses_what_it_cannot_serve(mailbox, key, value):
    refused(
        ask(mailbox, **{key: value})[1],
        "request.json",
        key if key != "symbols" else "ame_test_done",
    )
    assert not Path("response.json").exists()


def test_the_adapter_gives_no_response_unless_the_test_ends(mailbox):
    assert ask(mailbox, "--max-cycles", 3)[1].returncode == 1
    assert not Path("response.json").exists()
