"""The rest of a RISC-V program's C library, held to the host's glibc, and semihosting to Arm's
specification."""

import errno
import math
import os
import random
import struct
import subprocess
from decimal import Decimal, localcontext
from pathlib import Path

import pytest

TARGETS = ["rv32-ame", "rv64-ame"]
# The host's long double is not binary128, so there each use of one has another spelling.
PRELUDE = r"""#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __riscv
#define QUAD long double
#define PRINT_QUAD(before, after, x) printf("%" before "L" after " %d\n", x, 7)
#else
#define QUAD __float128
#define strtold strtof128
QUAD strtof128(const char*, char**);
int strfromf128(char*, size_t, const char*, QUAD);
static char room[6000];
#define PRINT_QUAD(before, after, x) \
  strfromf128(room, sizeof room, "%" before after, x), printf("%s 7\n", room)
#endif
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_on(target, stdin=""):
    Path(target).mkdir()
    command = [os.environ["TILESIM"], "run", "p.c", "--target", target, "--no-timing"]
    done = subprocess.run(
        [*command, "--files", target], input=stdin, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def assert_prints_as_the_host(text, stdin=""):
    Path("p.c").write_text(PRELUDE + text)
    subprocess.run(["clang-19", "-w", "p.c", "-o", "host"], check=True)
    host = subprocess.run(["./host"], input=stdin, capture_output=True, text=True, check=True)
    assert host.stdout
    for target in TARGETS:
        pairs = zip(run_on(target, stdin), host.stdout.splitlines(), strict=True)
        assert [(ours, theirs) for ours, theirs in pairs if ours != theirs] == []


def some_double(rng):
    any_bits = struct.unpack("d", rng.randbytes(8))[0]
    short = round(rng.uniform(-20, 20), rng.randint(0, 4))
    tie = rng.randint(-2000, 2000) / 2 ** rng.randint(0, 6)
    nines = 10.0 ** rng.randint(-7, 9) * (1 - 10.0 ** -rng.randint(1, 9))
    edge = rng.choice([0.0, -0.0, 0.5, 5e-324, 1.7976931348623157e308, 1e23])
    return rng.choice([any_bits if math.isfinite(any_bits) else 1.0, short, tie, nines, edge])


def test_printf_gives_the_exact_digits_of_a_float():
    rng = random.Random(2)
    rows = []
    for _ in range(1500):
        letter = rng.choice("feEgGaAF")
        # glibc's %#g drops its zeros where rounding brings a new digit.
        flags = "".join(rng.sample("-+ 0" + "#" * (letter not in "gG"), rng.randint(0, 2)))
        precision = rng.choice(["", ".", ".0", ".1", ".2", ".17", f".{rng.randint(0, 40)}"])
        conversion = f"%{flags}{rng.choice(['', '', 9, 30])}{precision}{letter}"
        rows.append(f'{{"{conversion}", {some_double(rng).hex()}}}')
    assert_prints_as_the_host(
        "struct { const char* format; double x; } rows[] = {" + ",\n".join(rows) + "};"
        r"""
int main(void) {
  for (int i = 0; i < 1500; ++i)
    printf("|%s %d\n", rows[i].format, printf(rows[i].format, rows[i].x));
  int count = 0;
  char text[8];
  printf("%d %lld %f %s %*.*f %c %% %hhd %zu %.0f%n %#llx %*d|%#g\n",
         1, -12345678901LL, 0.5, "s", -8, 2,
         2.675, 'c', 300, (size_t)5, 0.5, &count, 0xabcdef01234ULL, 4, 2, 1.0);
  printf("%d %d %s\n", count, snprintf(text, sizeof text, "%f", 1234.5), text);
  printf("%2$.1f %1$d\n", 3, 1.5);
  printf("%f %+08E %5g|\n", 1 / 0.0, -1 / 0.0, __builtin_nan(""));
  PRINT_QUAD("", "f", (QUAD)1.5);
  PRINT_QUAD(".40", "e", (QUAD)1 / 3);
  PRINT_QUAD("", "a", (QUAD)-2 / 3);
  PRINT_QUAD(".36", "g", strtold("1.1e-2000", NULL));
  PRINT_QUAD("", "f", strtold("1e4932", NULL));
}
"""
    )


NUMERALS = """. - 0x 0x.p1 1e 1e+ .5. -0 0e999999999999 1e999999999999 1e-999999999999 000.00120e3x
    0x1.8 0X.8P-1073 0x1.000001000000000000000000000000000000001p0 0x1p-1075 0x1.1p-1075
    0x1.ffffffp127 inf -INFINITY infinit nan nan(_) nan( 1e-45 7e-46 1e4933 3.4028235677973366e38
    2.4703282292062327e-324 2.4703282292062328e-324 1.7976931348623158e308 1.7976931348623159e308"""


def test_strtod_and_its_kin_round_correctly():
    rng = random.Random(3)
    texts = [*NUMERALS.split(), " \\t+1.5", "1" + "0" * 400 + "e-400", f"16777217.{1:0300}"]
    with localcontext(prec=2000):
        for _ in range(100):
            x = some_double(rng) / 2
            tie = (Decimal(x) + Decimal(math.nextafter(x, math.inf))) / 2
            single = Decimal(2 * rng.getrandbits(23) + 2**24 + 1) * Decimal(2) ** rng.randint(
                -150, 100
            )
            texts += [repr(x), x.hex(), f"{tie:e}", f"{tie:.25e}", f"{single:e}", f"{single:.12e}"]
    assert_prints_as_the_host(
        "const char* texts[] = {" + ",\n".join(f'"{text}"' for text in texts) + "};"
        r"""
#define SHOW(type, read) { \
    char* end; \
    errno = 0; \
    union { unsigned long long words[2]; type value; } got = {{0}}; \
    got.value = read(texts[i], &end); \
    printf("%.30s %llx %llx %d %d\n", texts[i], got.words[1], got.words[0], \
           (int)(end - texts[i]), errno); \
  }
int main(void) {
  for (unsigned i = 0; i < sizeof texts / sizeof *texts; ++i) {
    SHOW(float, strtof) SHOW(double, strtod) SHOW(QUAD, strtold)
  }
}
"""
    )


def test_files_and_standard_input_behave_as_the_hosts():
    assert_prints_as_the_host(
        r"""
#define SHOW(call) errno = 0, result = call, \
  printf(#call " %ld %d\n", result, result < 0 ? errno : 0)
int main(void) {
  long result;
  char text[32] = "";
  for (int i = 0; i < 4; ++i) SHOW(getchar());
  FILE* file = fopen("t", "w");
  fputs("hello world", file), fclose(file);
  file = fopen("t", "r+"), fputs("J", file), fclose(file);
  file = fopen("t", "a"), fputs("!", file), fclose(file);
  int handle = open("t", O_WRONLY);
  SHOW(write(handle, "M", 1));
  handle = open("t", O_RDONLY);
  SHOW(write(handle, "M", 1));
  SHOW(read(handle, text, 3));
  SHOW(lseek(handle, 0, SEEK_CUR));
  SHOW(lseek(handle, -2, SEEK_CUR));
  SHOW(lseek(handle, -20, SEEK_END));
  SHOW(read(handle, text + 3, 20));
  SHOW(read(handle, text, 20));
  SHOW(write(open("t", O_WRONLY | O_APPEND), "?", 1));
  SHOW(read(handle, text + 14, 9));
  SHOW(read(99, text, 1));
  SHOW(open("new", O_RDWR));
  SHOW(open("new", O_RDWR | O_CREAT, 0600) < 0);
  puts(text);
}
""",
        stdin="a\n",
    )


# Each call, with what it returns, and the error that it leaves.
SEMIHOSTING = [
    ("WRITE, 99, text, 12", 12, errno.EBADF),
    ("READ, 99, text, 12", 12, errno.EBADF),
    ("WRITE, 1, 16, 5", 5, errno.EFAULT),
    ("WRITE, 0, text, 7", 7, errno.EBADF),
    ("READ, 1, text, 7", 7, errno.EBADF),
    ('OPEN, "f", 12, 1', -1, errno.EINVAL),
    ('OPEN, "f", 0, 1', -1, errno.ENOENT),
    ('OPEN, "f", 6, 1', 3, None),
    ('WRITE, 3, "abcdef", 6', 0, None),
    ("READ, 3, text, 4", 4, None),
    ("SEEK, 3, -1", -1, errno.EINVAL),
    ("SEEK, 3, 4", 0, None),
    ("READ, 3, text, 5", 3, None),
    ("FLEN, 3", 6, None),
    ("ISTTY, 3", 0, None),
    ("ISTTY, 1", 1, None),
    ("CLOSE, 3", 0, None),
    ("CLOSE, 3", -1, errno.EBADF),
    ('OPEN, "f", 0, 1', 3, None),
    ("FLEN, 1", -1, errno.ESPIPE),
    ('WRITE, 3, "abc", 3', 3, errno.EBADF),
    ('OPEN, ":semihosting-features", 4, 21', -1, errno.EACCES),
    ('OPEN, ":semihosting-features", 1, 21', 4, None),
    ("FLEN, 4", 5, None),
    ("READ, 4, text, 8", 3, None),
    ("GET_CMDLINE, text, 0", -1, errno.E2BIG),
    ("GET_CMDLINE, text, 1", 0, None),
    ("ISERROR, -1", 1, None),
    ("ISERROR, 5", 0, None),
    ('RENAME, "f", 1, "g", 1', 0, None),
    ('REMOVE, "f", 1', -1, errno.ENOENT),
    ('REMOVE, "g", 1', 0, None),
    *[('OPEN, ":tt", 4, 3', handle, None) for handle in range(5, 256)],
    ('OPEN, "f", 4, 1', -1, errno.EMFILE),
]


@pytest.mark.parametrize("target", TARGETS)
def test_semihosting_fails_as_specified(target):
    Path("p.c").write_text(
        r"""#include <stdio.h>
#pragma clang diagnostic ignored "-Wint-conversion"
enum { OPEN = 1, CLOSE, WRITE = 5, READ, ISERROR = 8, ISTTY, SEEK, FLEN = 12, REMOVE = 14, RENAME,
       ERRNO = 19, GET_CMDLINE = 21, ELAPSED = 48 };
static long parameter;
static long call(long operation, long block) {
  register long a0 __asm__("a0") = operation, a1 __asm__("a1") = block;
  __asm__ volatile(".option push; .option norvc;"
                   "slli zero, zero, 31; ebreak; srai zero, zero, 7; .option pop"
                   : "+r"(a0), "+r"(a1) : : "memory");
  parameter = a1;
  return a0;
}
static char text[16];
long calls[][5] = {"""
        + ",\n".join(f"{{{call}}}" for call, _, _ in SEMIHOSTING)
        + r"""};
int main(void) {
  for (unsigned i = 0; i < sizeof calls / sizeof *calls; ++i) {
    const long result = call(calls[i][0], calls[i] + 1);
    printf("%ld %ld\n", result, call(ERRNO, 0));
  }
  return call(ELAPSED, 16) != -1 || parameter != -1;
}
"""
    )
    last = None
    for (call, result, error), line in zip(SEMIHOSTING, run_on(target), strict=True):
        last = error or last
        assert (call, line) == (call, f"{result} {last}")
