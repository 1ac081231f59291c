"""The scalar unit, against Python's integers."""

import random
import struct

import numpy as np
import pytest
from core_support import MACROS, TARGETS, emit, function, run_code

MASK = 2**32 - 1
EDGES = [0, 1, 2, 31, 32, 33, 0x7F, 0x80, 0x8000, 2**31 - 1, 2**31, MASK, MASK - 30, MASK - 31]
RANDOM = random.Random(1)
PAIRS = [(a, b) for a in EDGES for b in EDGES]
PAIRS += [(RANDOM.getrandbits(32), RANDOM.getrandbits(32)) for _ in range(100)]


def signed(word, bits=32):
    word %= 2**bits
    return word - 2**bits if word >> (bits - 1) else word


def shifted(value, count):
    return value << count % 32 if signed(count) >= 0 else value >> -signed(count) % 32


def leading(word, digit):
    return 32 - len(f"{word:032b}".lstrip(digit))


# Each leaves r2, from r0 and r1.
BOTH = {
    "add r2, r0, r1": lambda a, b: a + b,
    "add r2, r0, #-64": lambda a, b: a - 64,
    "add.nc r2, r0, #31": lambda a, b: a + 31,
    "sub r2, r0, r1": lambda a, b: a - b,
    "add r3, r0, r1\nmov r2, srCarry": lambda a, b: a + b > MASK,
    "add r3, r0, r1\nadd.nc r3, r0, #1\nadc r2, r0, r1": lambda a, b: (a + b) * (2**32 + 1) >> 32,
    "sub r3, r0, r1\nsbc r2, r1, r0": lambda a, b: ((b << 32 | a) - (a << 32 | b)) >> 32,
    "mul r2, r0, r1\nnop": lambda a, b: a * b,
    "and r2, r0, r1": lambda a, b: a & b,
    "or r2, r0, r1": lambda a, b: a | b,
    "xor r2, r0, r1": lambda a, b: a ^ b,
    "eq r2, r0, r1": lambda a, b: a == b,
    "ne r2, r0, r1": lambda a, b: a != b,
    "ge r2, r0, r1": lambda a, b: signed(a) >= signed(b),
    "lt r2, r0, r1": lambda a, b: signed(a) < signed(b),
    "geu r2, r0, r1": lambda a, b: a >= b,
    "ltu r2, r0, r1": lambda a, b: a < b,
    "eqz r2, r0": lambda a, b: a == 0,
    "nez r2, r0": lambda a, b: a != 0,
    "lshl r2, r0, r1": shifted,
    "ashl r2, r0, r1": lambda a, b: shifted(signed(a), b),
    "abs r2, r0": lambda a, b: abs(signed(a)),
    "clz r2, r0": lambda a, b: leading(a, "0"),
    "clb r2, r0": lambda a, b: max(leading(a, "0"), leading(a, "1")),
    "extend.s8 r2, r0": lambda a, b: signed(a, 8),
    "extend.s16 r2, r0": lambda a, b: signed(a, 16),
    "extend.u8 r2, r0": lambda a, b: a % 2**8,
    "extend.u16 r2, r0": lambda a, b: a % 2**16,
    "mov r27, r1\nsel.eqz r2, r0, r1, r27": lambda a, b: b or a,
    "mov r27, r1\nsel.nez r2, r0, r1, r27": lambda a, b: b and a,
    "mov p2, r0\nmov r2, p2": lambda a, b: a % 2**20,
    "mov dj3, r0\nmov r2, dj3": lambda a, b: a % 2**20,
    "mov s1, r0\nmov r2, s1": lambda a, b: a % 2**6,
    "mov p2, r0\nmov m1, r1\npaddb [p2], m1\nmov r2, p2": lambda a, b: (a + b) % 2**20,
    "mova m0, #-3\nmov r2, m0": lambda a, b: 2**20 - 3,
    "movx r2, #-1024": lambda a, b: -1024,
}
AIE2P = {
    "popcount r2, r0": lambda a, b: a.bit_count(),
    "mov r2, r1\nmac r2, r2, r0, r1\nnop": lambda a, b: b + a * b,
    "mov r2, r1\nmsc r2, r2, r0, r1\nnop": lambda a, b: b - a * b,
    "add.nc r2, r0, r1": lambda a, b: a + b,
    "movs dn2, r0\nmovs p3, dn2\nmov r2, p3": lambda a, b: a % 2**20,
    "mov eh3, r0\nmov el1, eh3\nmov r2, el1\nnop": lambda a, b: a,
}


def for_each_pair(body, count):
    """The body gets each pair in r0 and r1."""
    return f"""movxm r20, #{count - 1}
      movxm p5, #1f
      .p2align 4
      1: lda r0, [p0], #4
      lda r1, [p0], #4
      wait 6
      {body}
      jnzd r20, r20, p5
      wait 5"""


@pytest.mark.parametrize("target", TARGETS)
def test_each_instruction_gives_pythons_answer(tilesim, write, target):
    cases = BOTH | (AIE2P if target == "aie2p" else {})
    for half in PAIRS[::4], PAIRS[1::4], PAIRS[2::4], PAIRS[3::4]:
        body = for_each_pair("".join(f"{code}\n{emit('r2')}" for code in cases), len(half))
        done = run_code(tilesim, write, target, body, half, len(half) * len(cases))
        for (a, b), row in zip(half, np.reshape(done.y, (len(half), -1)), strict=True):
            expected = {code: oracle(a, b) & MASK for code, oracle in cases.items()}
            assert dict(zip(cases, row, strict=True)) == expected, (a, b)


@pytest.mark.parametrize("target", TARGETS)
def test_32_steps_divide(tilesim, write, target):
    pairs = [(a, b) for a, b in PAIRS if 0 < b <= 2**31]
    steps = "mov r31, r0\nmov r2, #0\n" + "divs r2, r31, r2, r1\n" * 32 + emit("r31", "r2")
    done = run_code(tilesim, write, target, for_each_pair(steps, len(pairs)), pairs, 2 * len(pairs))
    assert done.y == [word for a, b in pairs for word in divmod(a, b)]


def test_aie2p_converts_at_either_end_of_a_function(tilesim, write):
    def bits(value):
        return struct.unpack("I", struct.pack("f", value))[0]

    cases = {
        "mov r2, r0.fx2flt, s2": bits(16),
        "mov r2, r1.flt2fx, s3": 64 * 32,
        "sqrt r2, r1": bits(8),
        "inv r2, r0.fx2flt, s2": bits(1 / 16),
        "invsqrt r2.flt2fx, s3, r1": 32 // 8,
        "sqrt r2.flt2fx, s3, r0.fx2flt, s2": 4 * 32,
    }
    body = f"mov r0, #4\nmovxm r1, #{bits(64)}\nmov s2, #-2\nmov s3, #5\n"
    body += "".join(f"{code}\nwait 3\n{emit('r2')}" for code in cases)
    done = run_code(tilesim, write, "aie2p", body, results=len(cases), findings=None)
    assert done.y == list(cases.values())


@pytest.mark.parametrize(
    ("target", "values"),
    [
        ("aie2", {"crSCDEn": 1, "crMCDEn": 1, "crSRSSign": 0, "crRnd": 0, "le": 0xFFFFF, "lc": 0}),
        ("aie2p", {"crscden": 1, "srssign0": 0, "srssign1": 1, "vaddsign1": 1, "crupsmode": 0}),
    ],
)
def test_registers_start_as_after_a_reset(tilesim, write, target, values):
    body = "".join(f"mov r0, {name}\n{emit('r0')}" for name in values)
    body += f"mov crSCDEn, #6\nmov r0, crSCDEn\n{emit('r0')}"
    done = run_code(tilesim, write, target, body, results=len(values) + 1)
    assert done.y == [*values.values(), 0]


@pytest.mark.parametrize("target", TARGETS)
def test_the_counter_counts_bundles(tilesim, write, target):
    body = f"mov r17:r16, cntr\nwait 9\nmov r19:r18, cntr\nsub r0, r18, r16\n{emit('r0', 'r19')}"
    assert run_code(tilesim, write, target, body, results=2).y == [10, 0]


@pytest.mark.parametrize(
    "code", ["mov r0, srSRS_of", "mov r0, CORE_ID", "mov.nb r0, SS", "acq #48, r0"]
)
def test_what_is_not_modelled_is_refused_at_its_line(tilesim, write, code):
    write("k.s", MACROS + function(code))
    done = tilesim("run", "k.s", "--target", "aie2", "--entry", "f")
    assert done.returncode == 3
    assert "k.s:9:" in done.text
    assert ("on a lone tile" if "acq" in code else f"'{code}' is not modelled") in done.text
