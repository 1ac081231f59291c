"""Calls from machine code into the C library and the runtime routines, against NumPy."""

from pathlib import Path

import numpy as np
import pytest
from object_support import TARGETS, function, grow_stack

on_both_chips = pytest.mark.parametrize("target", TARGETS)
I32, U32, I64, U64, F32, F64 = np.int32, np.uint32, np.int64, np.uint64, np.float32, np.float64
NAN = float("nan")

# A routine, its result, and its arguments.
CALLS = [
    ("__divsi3", I32(-3), I32(-17), I32(5)),
    ("__modsi3", I32(-2), I32(-17), I32(5)),
    ("__udivsi3", U32(0xFFFFFFEF // 5), U32(0xFFFFFFEF), U32(5)),
    ("__umoddi3", U64((2**63 + 9) % (2**33 + 1)), U64(2**63 + 9), U64(2**33 + 1)),
    ("__divdi3", I64(-(2**40)), I64(-3 * 2**40 - 2), I64(3)),
    ("__muldi3", I64(-5 * 2**33 - 5), I64(2**33 + 1), I64(-5)),
    ("__ashrdi3", I64(-4), I64(-(2**40)), I32(38)),
    ("__ashldi3", I64(3 << 31), I64(3), I32(31)),
    ("__mulsf3", F32(1.1) * F32(3.3), F32(1.1), F32(3.3)),
    ("__mulsf3", F32(NAN), F32(0), F32(np.inf)),
    ("__divsf3", F32(1) / F32(3), F32(1), F32(3)),
    ("__subsf3", F32(1) - F32(1e-7), F32(1), F32(1e-7)),
    ("__adddf3", F64(0.1 + 0.2), F64(0.1), F64(0.2)),
    ("__ltsf2", I32(-1), F32(1), F32(2)),
    ("__ltsf2", I32(1), F32(NAN), F32(2)),
    ("__gesf2", I32(-1), F32(NAN), F32(2)),
    ("__eqdf2", I32(0), F64(0.0), F64(-0.0)),
    ("__unordsf2", I32(1), F32(1), F32(NAN)),
    ("__fixsfsi", I32(-2), F32(-2.9)),
    ("__fixunsdfdi", U64(2**63), F64(2.0**63)),
    ("__floatunsisf", F32(2**32 - 1), U32(2**32 - 1)),
    ("__floatdidf", F64(-(2**53)), I64(-(2**53) - 1)),
    ("__extendsfdf2", F64(F32(0.1)), F32(0.1)),
    ("__truncdfsf2", F32(0.1), F64(0.1)),
    ("float32_mul", F32(1.1) * F32(3.3), F32(1.1), F32(3.3)),
    ("float32_le", I32(1), F32(2), F32(2)),
    ("sqrtf", np.sqrt(F32(2)), F32(2)),
    ("floor", F64(-3), F64(-2.5)),
    ("ldexp", F64(24), F64(1.5), I32(4)),
    ("lroundf", I32(-3), F32(-2.5)),
    ("llround", I64(2**40), F64(2.0**40)),
    ("fmaf", F32(7), F32(2), F32(3), F32(1)),
]


def words_of(*values):
    return np.frombuffer(b"".join(value.tobytes() for value in values), U32).tolist()


def run(tilesim, write, target, body, *arguments, data=""):
    write("k.s", function("f", f"mov r16, lr\n{body}\nmov lr, r16") + data)
    return tilesim("run", "k.s", "--target", target, *(f"--arg={each}" for each in arguments))


@on_both_chips
def test_each_routine_takes_and_gives_peanos_registers(tilesim, write, target):
    body, expected = ["mov p6, p0"], []
    for name, result, *arguments in CALLS:
        first = len(words_of(result))
        body += [
            f"movxm r{index}, #{word}" for index, word in enumerate(words_of(*arguments), first)
        ]
        body += [f"jl #{name}", *(f"st r{index}, [p6], #4" for index in range(first))]
        expected += words_of(result)
    done = run(tilesim, write, target, "\n".join(body), f"out:y.npy:{len(expected)},type=uint32")
    assert done.json["findings"] == []
    assert np.load("y.npy").tolist() == expected
    assert done.json["profile"]["causes"]["runtime_call"] > 0


@on_both_chips
def test_memcpy_keeps_to_its_buffers(tilesim, write, target):
    write("x.bin", "abcdefgh")
    body = "mov p2, p0\njl #memcpy"
    fits = run(tilesim, write, target, body, "in:x.bin", "out:y.bin:8", 8)
    assert (fits.json["findings"], Path("y.bin").read_text()) == ([], "abcdefgh")
    overruns = run(tilesim, write, target, body, "in:x.bin", "out:y.bin:4", 8)
    assert [finding["id"] for finding in overruns.json["findings"]] == ["out-of-bounds"]


@on_both_chips
def test_printf_finds_its_arguments_down_the_stack(tilesim, write, target):
    low, high = words_of(F64(2.5))
    stacked = {-4: -7, -12: low, -8: high, -16: "word"}
    body = [grow_stack(target, 64)]
    for offset, value in stacked.items():
        body += [f"movxm r0, #{value}", f"st r0, [sp, #{offset}]"]
    body += ["movxm p0, #format", "jl #printf", grow_stack(target, -64)]
    data = '.data\nformat: .asciz "%d %.2f %s\\n"\nword: .asciz "ok"\n'
    done = run(tilesim, write, target, "\n".join(body), data=data)
    assert "-7 2.50 ok\n" in done.text and done.json["findings"] == []


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("jl #abort", "assertion-failed"),
        ("movx r2, #0\njl #__divsi3", "undefined-behaviour"),
        ("movx r17, #3\nagain:\njl #__mulsf3\nadd r17, r17, #-1\njnz r17, #again", "libcall"),
    ],
)
def test_a_routine_raises_what_it_does_from_source(tilesim, write, body, finding):
    [found] = run(tilesim, write, "aie2p", body).json["findings"]
    assert found["id"] == finding
    assert Path("k.s").read_text().splitlines()[found["line"] - 1].startswith("jl")


def test_a_routine_may_be_called_through_a_pointer_or_be_linked(tilesim, write):
    body = "movxm p1, #__mulsi3\nmovx r1, #6\nmovx r2, #7\njl p1\nst r0, [p0, #0]"
    body = body.replace("jl p1", ".p2align 4\njl p1")
    own = ".weak __mulsi3\n" + function("__mulsi3", "movx r0, #5").replace(".globl __mulsi3\n", "")
    for data, expected in (("", 42), (own, 5)):
        write("k.s", function("f", f"mov r16, lr\n{body}\nmov lr, r16") + data)
        tilesim(
            "run",
            "k.s",
            "--target=aie2",
            "--entry=f",
            "--allow=misaligned-jump",
            "--arg=out:y.npy:1,type=int32",
        )
        assert np.load("y.npy").tolist() == [expected]
