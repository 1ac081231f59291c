"""The typed intrinsics: in registers under tilesim, and in memory under a clang of one's own."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from typed_programs import Program

ROOT = Path(__file__).parents[4]
HEADERS = ROOT / "isa/ame/include"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(source, *flags, text=None, target="rv64-ame", tile=4):
    if text is not None:
        Path(source).write_text(text)
    command = [os.environ["TILESIM"], "run", source, "--target", target, "--tile", str(tile)]
    return subprocess.run([*command, *flags], capture_output=True, text=True, timeout=120)


def words(source, dtype, *flags, **options):
    done = run(source, *flags, "--dump", "out:out.bin", **options)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    return np.fromfile("out.bin", dtype)


def own_build(source, text, *flags):
    Path(source).write_text(text)
    target = ["--target=riscv64-unknown-elf", "-march=rv64gc", "-mcmodel=medany", f"-I{HEADERS}"]
    warnings = ["-Wall", "-Wextra", "-Werror", "-Wno-self-assign", "-fno-exceptions"]
    subprocess.run(["clang-19", *target, *warnings, *flags, "-c", source, "-o", "k.o"], check=True)
    return "k.o"


@pytest.mark.parametrize(
    "seed, variables, source, target, flags",
    [
        (1, 4, "k.c", "rv64-ame", []),
        (2, 12, "k.c", "rv32-ame", []),
        (3, 12, "k.cpp", "rv64-ame", ["-Os"]),
        (4, 6, "k.c", "rv32-ame", ["-O0"]),
    ],
)
def test_values_survive_branches_loops_calls_and_spills(seed, variables, source, target, flags):
    program = Program(seed, 20, variables)
    out = words(source, np.int32, *flags, text=program.source(), target=target)
    assert np.array_equal(out, np.concatenate(program.stored))


@pytest.mark.parametrize("source", ["k.c", "k.cpp"])
def test_the_same_holds_under_a_clang_of_ones_own(source):
    program = Program(5, 12, 6)
    built = own_build(source, program.source(), "-O1", "-DZTT_MAX_TILE=8")
    assert np.array_equal(words(built, np.int32), np.concatenate(program.stored))


OUTLIVING = """#include <riscv_ztt.h>
typedef __riscv_ztt_f32_1x1_t tile;
float out[16];
static tile kept[3];
__attribute__((noinline)) tile scaled(tile x, float by) {
  return __riscv_ztt_mmul_ew_x_f32_1x1(x, __riscv_ztt_scalar_make_f32(by));
}
int main(void) {
  ztt_acquire();
  const tile held = __riscv_ztt_mconv_ew_f32_1x1(__riscv_ztt_mrowid_ew_i32_1x1());
  for (volatile int i = 0; i < 3; ++i) kept[i] = scaled(held, i);
  for (int i = 0; i < 5000; ++i) __riscv_ztt_mss_rm(out, __riscv_ztt_mls_rm_f32_1x1(out));
  __riscv_ztt_mss_rm(out, __riscv_ztt_madd_ew_f32_1x1(held, kept[2]));
}"""


@pytest.mark.parametrize("is_own", [False, True])
def test_a_value_lasts_as_any_object_does(is_own):
    Path("k.c").write_text(OUTLIVING)
    source = own_build("k.c", OUTLIVING) if is_own else "k.c"
    assert np.array_equal(words(source, np.float32), 3 * np.repeat(np.arange(4), 4))


def test_a_tile_that_values_have_no_room_for_traps():
    assert "breakpoint" in run("k.c", "-DZTT_MAX_TILE=2", text=OUTLIVING).stderr


def test_each_computing_instruction_has_an_intrinsic_that_does_what_it_does():
    """The twin is the instruction by hand, with old D in m0 or acc0, and A and B in m1 and m2."""
    table = (HEADERS / "ztt_instructions.inc").read_text()
    rows = re.findall(
        r'^ZTT_ROW\((\w+), "(.*?)", \w+, (\w+), (\w+), (\w+), \w+, (\w+),(.*)', table, re.M
    )
    assert len(rows) == 138
    body = []
    for name, mnemonic, rd, rs1, rs2, signature, rest in rows:
        if not re.match("constant|unary|binary|ternary|product", signature):
            continue
        t = "f32" if re.search("frint|function|log2", rest) else "i32"
        fields = {"m": iter(["m1", "m2"]), "x": iter(["%0"])}
        operands = [f"{rd}0", *(next(fields[kind]) for kind in (rs1, rs2) if kind != "fixed")]
        loads = [f"__riscv_ztt_mls_rm_{t}_1x1(in_{t} + {16 * i})" for i in range(3)]
        if rd == "acc":
            loads[0] = f"__riscv_ztt_mcopy_m2a_{t}_accx1({loads[0]})"
        arguments = loads[signature[0] not in "tp" : 1 + [rs1, rs2].count("m")] + ["3"] * (
            rs1 == "x"
        )
        call = f"__riscv_ztt_{name}_{t}_{'accx1' if rd == 'acc' else '1x1'}({', '.join(arguments)})"
        if rd == "acc":
            call = f"__riscv_ztt_mcopy_a2m_{t}_1x1({call})"
        twin = f"{mnemonic} {', '.join(operands)}" + "; mmov.m.a m0, acc0" * (rd == "acc")
        body.append(
            f"__riscv_ztt_mss_rm((__typeof__(*in_{t})*)out[{len(body)}][0], {call});"
            f"prepare({'ZTT_F32' if t == 'f32' else 'ZTT_INT(32)'}, in_{t});"
            f'ZTT("{twin}; mss.rm m0, %1", "r"(3L), "r"(out[{len(body)}][1]));'
        )
    numbers = ", ".join(map(str, np.random.default_rng(1).integers(-9, 20, 48)))
    source = f"""#include <riscv_ztt.h>
    int in_i32[] = {{{numbers}}}, out[{len(body)}][2][16];
    float in_f32[] = {{{numbers}}};
    __attribute__((noinline)) void prepare(long type, const void* in) {{
      ZTT("msettyp m0, %0; msettyp m1, %0; msettyp m2, %0; asettyp acc0, %0", "r"(type));
      ZTT("mls.rm m0, %0; mls.rm m1, %1; mls.rm m2, %2", "r"(in), "r"(in + 64), "r"(in + 128));
      ZTT("mmov.a.m acc0, m0; csrw amestype, %0", "r"(ZTT_INT(32)));
    }}
    int main(void) {{ ztt_acquire(); {"".join(body)} }}"""
    out = words("k.c", np.int32, text=source).reshape(-1, 2, 16)
    assert len(out) > 100 and np.array_equal(out[:, 0], out[:, 1])


def test_names_give_modes_scalars_and_the_layouts_of_several_squares():
    source = """#include <riscv_ztt.h>
    #if __riscv_ztt != 6000 || __riscv_ztt_uds != 16 || __riscv_ztt_i8_u8_shapes != 2046
    #error
    #endif
    short in[8][8];
    signed char out[3][32];
    int main(void) {
      for (int i = 0; i < 64; ++i) in[i / 8][i % 8] = 7 * i - 200;
      __riscv_ztt_ame_acquire(0);
      const __riscv_ztt_i16_1x2_t side_by_side = __riscv_ztt_mls_st_i16_1x2(in[0], 16);
      __riscv_ztt_mss_rm(out[0], __riscv_ztt_mconv_ew_i8_sat_1x2(side_by_side));
      const __riscv_ztt_i16_2x1_t stacked = __riscv_ztt_mls_tst_i16_2x1(in[0], 16);
      __riscv_ztt_mss_cm(out[1], __riscv_ztt_mconv_ew_i8_2x1(stacked));
      __riscv_ztt_mss_rm(out[2], __riscv_ztt_mmean_ew_x_i8_rdn_1x2_f16_rtz(
                                     side_by_side, __riscv_ztt_scalar_make_f16_rtz(3)));
      __builtin_riscv_ztt_mmove8_m_x(9, 42, 1);
      return __builtin_riscv_ztt_mmove8_x_m(9, 1) != 42 || !__riscv_ztt_get_amexsat();
    }"""
    Path("unit.toml").write_text("matrix.unit_bits = 16\n")
    out = words("k.c", np.int8, "--config", "unit.toml", text=source).reshape(3, -1)
    given = (7 * np.arange(64) - 200).reshape(8, 8)
    squares = np.stack(np.hsplit(given[:4], 2)).ravel()
    assert np.array_equal(out[0], squares.clip(-128, 127))
    assert np.array_equal(out[1], given[:, :4].ravel().astype(np.int8))
    assert np.array_equal(out[2], ((squares + 3) // 2).astype(np.int8))


@pytest.mark.parametrize("tile", [4, 16])
def test_a_typed_gemm_takes_the_cycles_of_its_twin_by_hand(tile):
    a, b = np.random.default_rng(2).integers(-9, 9, (2, 64, 64)).astype(np.float32)
    a.tofile("a.bin")
    b.tofile("b.bin")
    flags = ["-DSIZE=64", "--load", "a:a.bin", "--load", "b:b.bin", "--dump", "c:c.bin"]
    cycles = []
    for twin in ([], ["-DBY_HAND"]):
        done = run(ROOT / "examples/ame/typed_gemm.c", *flags, *twin, "--json", "r.json", tile=tile)
        assert done.returncode == 0, done.stderr
        assert np.array_equal(np.fromfile("c.bin", np.float32), (a @ b).ravel())
        cycles.append(json.loads(Path("r.json").read_text())["cycles"][0])
    assert cycles[0] <= 1.05 * cycles[1]


@pytest.mark.parametrize(
    "call, said",
    [
        ("madd_ew_i32_1x2(m, m)", "the shape of the result"),
        ("madd_ew_i32_1x1(m)", "number of arguments"),
        ("mzero_m_i8_1x1()", "fill whole registers"),
        ("mmax_ew_u32_1x1(m, m)", "mmax.ew is not supported: the datatypes are not identical"),
        ("mmulacc_2d_i32_accx1(m, m, m)", "the type of the result"),
        ("msll_ew_x_i32_1x1(m, 1.5f)", "must be an integer"),
        ("mzero_acc_i4_accx8()", "more matrix registers"),
        ("madd_ew_f32_rod_1x1(m, m)", "undeclared"),
    ],
)
def test_a_misused_intrinsic_is_refused_at_its_line(call, said):
    source = f"""#include <riscv_ztt.h>
    int main(void) {{ __riscv_ztt_i32_1x1_t m = __riscv_ztt_mzero_m_i32_1x1();
      __riscv_ztt_{call};
    }}"""
    done = run("k.c", text=source)
    assert done.returncode == 3 and "k.c:3:" in done.stderr and said in done.stderr, done.stderr


CONSTRAINED = r"""#include <riscv_ztt.h>
#define HIDE(how, value) __asm__ volatile("# %0" : how(value))
int in[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}, out[20];
void square(const int* from, int* to) {
  __riscv_ztt_i32_1x1_t m = __riscv_ztt_mls_rm_i32_1x1(from);
  __riscv_ztt_i32_accx1_t sum = __riscv_ztt_mzero_acc_i32_accx1();
  HIDE("+Wmr", m);
  sum = __riscv_ztt_mmulacc_2d_i32_accx1(sum, m, m);
  HIDE("+War", sum);
  __asm__ volatile("" : : "War"(sum), "Wmr"(__riscv_ztt_madd_ew_i32_1x1(m, m)));
  __riscv_ztt_mss_rm(to, __riscv_ztt_mcopy_a2m_i32_1x1(sum));
}
int main(void) {
  ztt_acquire();
  square(in, out);
  __builtin_memcpy(out + 16, "Wmr", 4);
}
"""


@pytest.mark.parametrize("source, level", [("k.c", "-O2"), ("k.c", "-O0"), ("k.cpp", "-O2")])
def test_assembly_takes_values_by_the_constraints_of_gcc(source, level):
    out = words(source, np.int32, level, text=CONSTRAINED)
    given = np.arange(1, 17).reshape(4, 4)
    assert np.array_equal(out[:16], (given @ given).ravel())
    assert out[16:].tobytes().startswith(b"Wmr\0")


def test_a_contract_finds_a_function_that_has_those_constraints(write, tilesim):
    write("k.c", CONSTRAINED)
    given = np.arange(16, dtype=np.int32).reshape(4, 4)
    np.save("from.npy", given)
    np.save("to.npy", given @ given)
    write(
        "k.toml",
        """source = "k.c"
        targets = ["rv64-ame"]
        tiles = [4]
        arg = [{ name = "from", role = "in", file = "from.npy" },
               { name = "to", role = "out", expected = "to.npy" }]""",
    )
    done = tilesim("check", "k.toml")
    assert done.returncode == 0, done.text
