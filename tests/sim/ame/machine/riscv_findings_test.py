"""What a RISC-V run notices: accesses that leave their object, outputs that are never stored, and
matrix data that is tainted. Each fault is on the line that says `here`, and has a right twin."""

from pathlib import Path

import pytest

TARGETS = ["rv32-ame", "rv64-ame"]
PRELUDE = """#include <ame_ops_f32.h>
#include <stdlib.h>
#include <string.h>
#include <ztt.h>
#define KEEP(pointer) ZTT("", "r"(pointer))
#define STORE(to) ZTT("mss.rm m0, %0", "r"(to))
#define APART __attribute__((noinline))
void work(void);
int main(void) {
  ztt_acquire();
  ZTT("msettyp m0, %0; msettyp m1, %0", "r"(ZTT_F32));
  work();
}
"""


def found(done):
    return [(one["id"], one["severity"], one["line"]) for one in done.json["findings"]]


def here(text):
    return next(number for number, line in enumerate(text.splitlines(), 1) if "// here" in line)


# With a tile of 4, a square is 16 floats. SHORT is 0 or 1.
OVERRUNS = {
    "row-major": """float a[16], c[16 - SHORT], b[16];
void work(void) { KEEP(a); KEEP(b); STORE(c); }  // here""",
    "column-major": """static float c[16 - SHORT] = {1};
void work(void) { ZTT("mss.cm m0, %0", "r"(c)); }  // here""",
    "whole register": """void work(void) { static float c[16 - SHORT];
  ZTT("mss.1r m0, %0", "r"(c)); }  // here""",
    "strided": """float c[3 * 100 + 4 - SHORT];
void work(void) { ZTT("mss.st m0, (%0), %1", "r"(c), "r"(400L)); }  // here""",
    "transposed, upwards": """float a[99], c[4][8];
void work(void) { KEEP(a); ZTT("mss.tst m0, (%0), %1", "r"(c[3 - SHORT]), "r"(-32L)); }  // here""",
    "packed": """char c[64 - SHORT];
void work(void) { ZTT("msettyp m0, %0", "r"(ZTT_INT(8))); STORE(c); }  // here""",
    "a tile too many": """float a[64], c[64], b[64];
void work(void) { KEEP(a); KEEP(b);
  for (int i = 0; i < 4 + SHORT; ++i) STORE(c + 16 * i); }  // here""",
    "too early": """float a[64], c[64], b[64];
void work(void) { KEEP(a); KEEP(b); STORE((long)c - 4 * SHORT); }  // here""",
    "heap": """void work(void) {
  for (int i = 1; i < 50; ++i) { float* old = malloc(64 * i); STORE(old); if (i % 3) free(old); }
  float* c = aligned_alloc(32, 64 - 32 * SHORT);
  STORE(c);  // here
}""",
    "heap, a tile too many": """void work(void) { float *c = malloc(128), *b = malloc(128); KEEP(b);
  for (int i = 0; i < 2 + SHORT; ++i) STORE(c + 16 * i);  // here
}""",
    "stack": """void work(void) { float a[16], c[16 - SHORT], b[16]; KEEP(a); KEEP(b);
  STORE(c); }  // here""",
    "a caller's realigned stack": """APART void put(float* to) { float own[2000]; STORE(own);
  STORE(to); }  // here
APART void pass(float* to, int n) { float vla[n][4]; STORE(vla); put(to); KEEP(to); }
volatile int four = 4;
void work(void) { _Alignas(64) float a[4000], c[16 - SHORT], b[16];
  KEEP(a); KEEP(b); pass(c, four); }""",
    "a shared slot": """void work(void) { float a[16]; KEEP(a);
  { float large[64]; STORE(large + 48); }
  { float c[16 - SHORT]; STORE(c); }  // here
}""",
    "a path with no frame": """volatile int is_edge;
APART void put(float* to) {
  if (__builtin_expect(is_edge, 1)) { float stage[40]; STORE(stage + 24); return; }
  STORE(to);  // here
}
void work(void) { float a[16], c[40], b[16]; KEEP(a); KEEP(b); put(c + 24 + SHORT); }""",
    "ame_ops": """_Alignas(16) char room[192];
float a[64], b[64];
void work(void) { float pad[9], c[64 - SHORT], more[9]; KEEP(pad); KEEP(more);
  ame_gemm_f32_owned(8, 8, 8, a, 8, b, 8, c, 8, 0, room, sizeof room);  // here
}""",
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", OVERRUNS)
def test_a_matrix_store_is_held_to_its_object(tilesim, write, name, target):
    text = PRELUDE + OVERRUNS[name]
    write("p.c", text)
    right, wrong = (
        tilesim("run", "p.c", "--target", target, "--tile", 4, f"-DSHORT={short}")
        for short in (0, 1)
    )
    assert (right.returncode, found(right)) == (0, []), right.text
    assert (wrong.returncode, found(wrong)) == (1, [("out-of-bounds", "error", here(text))])
    assert ("a heap block" if "heap" in name else "c'") in wrong.json["findings"][0]["message"]


def test_an_elf_is_checked_too_and_a_load_only_warns(tilesim, write):
    text = PRELUDE + 'float c[15];\nvoid work(void) { ZTT("mls.rm m0, %0", "r"(c)); }  // here'
    write("p.c", text)
    tilesim("run", "p.c", "--target", "rv64-ame", "--save-elf", "p.elf")
    done = tilesim("run", "p.elf", "--tile", 4, "--no-timing")
    assert (done.returncode, found(done)) == (0, [("out-of-bounds", "warning", here(text))])
    assert "(byte 0 of 'c') reaches 4 bytes past those 60" in done.text


SPOILT = {
    "cast": ("LOAD; SET_TYPE; STORE(c);", "type-clears-data"),
    "cast, then a sum": (
        'LOAD; SET_TYPE; ZTT("madd.ew m1, m0, m1; mss.rm m1, %0", "r"(c));',
        "type-clears-data",
    ),
    "loaded again": ("LOAD; SET_TYPE; LOAD; STORE(c);", None),
    "cleared after use": ("LOAD; STORE(c); SET_TYPE; STORE(c);", None),
    "cleared twice": ('ZTT("mzero.2d.m m0", ); SET_TYPE; STORE(c);', None),
    "a new grant": ("LOAD; ztt_release(); ztt_acquire(); SET_TYPE; STORE(c);", None),
    "scaled down": ("LOAD; SCALE(-1); STORE(c);", "negative-exponent"),
    "scaled up": ("LOAD; SCALE(1); STORE(c);", None),
    "scaled and dropped": ("LOAD; SCALE(-1); LOAD; STORE(c);", None),
}


@pytest.mark.parametrize("name", SPOILT)
def test_tainted_data_is_reported_once_it_is_stored(tilesim, write, name):
    body, finding = SPOILT[name]
    text = f"""{PRELUDE}float c[16] = {{1}};
#define LOAD ZTT("mls.rm m0, %0", "r"(c))
#define SET_TYPE ZTT("msettyp m0, %0", "r"(ZTT_UINT(32)))
#define SCALE(by) ZTT("mldexp.ew.x m0, %0, m0", "r"(by))
void work(void) {{ {body} }}  // here"""
    write("p.c", text)
    done = tilesim("run", "p.c", "--target", "rv64-ame", "--tile", 4)
    assert found(done) == ([(finding, "warning", here(text))] if finding else []), done.text


FUNCTIONS = {
    "whole": ("for (int i = 0; i < 32; ++i) y[i] = x[i];", None),
    "the poison itself": ("memcpy(y, x, 128); ((volatile char*)y)[0] = 0x55;", None),
    "whole, by the unit": ("COPY(0); COPY(16);", None),
    "a word short": ("for (int i = 0; i < 31; ++i) y[i] = x[i];", "unwritten-output"),
    "a byte short": ("memcpy(y, x, 127);", "unwritten-output"),
    "a row short": ("COPY(0); COPY(12);", "unwritten-output"),
    "the guard itself": ("memcpy(y, x, 128); y[32] = 0xa5a5a5a5;", "out-of-bounds"),
    "in the library": ("memset(y, 0, (volatile int){132}); memcpy(y, x, 128);", "out-of-bounds"),
    "a square past": ("STORE(y + 17); memcpy(y, x, 128);", "out-of-bounds"),
    "a read past": ("(void)((volatile int*)x)[32]; memcpy(y, x, 128);", "out-of-bounds"),
}


def check_copy(tilesim, write, body, more=""):
    text = f"""#include <string.h>
#include <ztt.h>
#define STORE(to) ZTT("msettyp m1, %0; mss.rm m1, %1", "r"(ZTT_INT(32)), "r"(to))
#define COPY(at) ZTT("msettyp m0, %0; mls.rm m0, %1; mss.rm m0, %2", \\
  "r"(ZTT_INT(32)), "r"(x + at), "r"(y + at))
void copy(const int* x, int* y) {{  // here
  {body}
}}"""
    write("p.c", text)
    write(
        "r.cpp",
        'extern "C" void reference(const long* x, long* y) { __builtin_memcpy(y, x, 256); }',
    )
    write(
        "p.toml",
        f"""source = "p.c"
targets = {TARGETS}
tiles = [4]
reference = "r.cpp"
tolerance = {{ lsb = 1, max_mismatch_frac = 0.5 }}
arg = [{{ name = "x", role = "in", count = 32 }}, {{ name = "y", role = "out", count = 32 }}]
{more}""",
    )
    return here(text), tilesim("check", "p.toml", "--data", "random", "-j", 1)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_contracts_buffers_are_watched_whatever_its_tolerance(tilesim, write, name):
    body, finding = FUNCTIONS[name]
    line, done = check_copy(tilesim, write, body, "werror = true")
    assert done.returncode == (1 if finding else 0), done.text
    if finding:
        line += finding != "unwritten-output"
        reports = [one for one in done.text.splitlines() if f"[{finding}]" in one]
        assert len(reports) == len(TARGETS)
        assert all(f"p.c:{line}:" in one for one in reports), done.text


def test_only_the_valid_part_of_an_output_must_be_stored(tilesim, write):
    assert check_copy(tilesim, write, "COPY(0);", "out_valid = 16")[1].returncode == 0


@pytest.mark.parametrize(("first", "warnings"), [("main", []), ("begin", ["load-cleared"])])
def test_start_up_code_does_not_undo_a_load_in_silence(tilesim, write, first, warnings):
    write(
        "p.c",
        f"""#include <stdlib.h>
int x;
void {first}(void) {{ exit(x); }}
__asm__(".globl _start; _start: .option norelax; la gp, __global_pointer$; la sp, __stack;"
        "sw zero, x, t0; j {first}");
""",
    )
    Path("x.bin").write_bytes(b"\7\0\0\0")
    done = tilesim("run", "p.c", "--target", "rv32-ame", "--load", "x:x.bin")
    assert [one[0] for one in found(done)] == warnings
    assert done.json["exit_code"] == (0 if warnings else 7)
