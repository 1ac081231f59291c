"""The data-movement intrinsics against Peano's: their words, their quirks and what they refuse."""

from pathlib import Path

import numpy as np
import pytest

TARGETS = ("aie2", "aie2p")
DESIGNS = Path(__file__).parents[3] / "examples/designs"
# No byte repeats, and every element from byte 128 on is negative.
X = np.arange(256, dtype=np.uint8)
U16, U32, I8, I32 = (X.view(kind) for kind in ("u2", "u4", "i1", "i4"))
ANY = X[:0]  # Where Peano defines no words.
QUIRK, ASSUMED, UNDEFINED = "vendor-quirk", "assumed-semantics", "undefined-lanes"


def findings(done):
    return {(each["line"], each["id"]) for each in done.json["findings"] if each["id"] != "libcall"}


def repeated(part):
    return np.resize(part, 64 // part.itemsize)


def replaced(whole, at, part):
    result = whole.copy().view(np.uint8)
    result[at : at + part.nbytes] = part.view(np.uint8)
    return result


def word(value):
    return np.array([value], np.int64).astype(np.int32)


def text(string):
    return np.frombuffer(string.encode(), np.uint8)


# Each row is an expression, its words and its finding. AT(V, n) is the nth V of X, and `one` is a 1
# that the compiler cannot see.
BOTH = [
    ("broadcast_elem(AT(v32bfloat16, 0), 3)", repeated(U16[6:8]), QUIRK),
    ("broadcast_elem(AT(v32int16, 0), 3 * one)", repeated(U16[3:4]), None),
    ("broadcast_to_v32int16(0x100020003ULL * one)", repeated(np.array([3], "u2")), None),
    ("extract_elem(AT(v16int32, 0), 15 * one)", U32[15:16], None),
    ("extract_elem(AT(v16int32, 0), 17 * one)", ANY, QUIRK),
    ("extract_elem(AT(v16int32, 0), 18)", ANY, QUIRK),
    ("insert(AT(v16int32, 0), 16 * one, 7)", ANY, QUIRK),
    ("extract_v8int32(AT(v32int32, 0), 3 * one)", X[96:128], None),
    ("extract_v4int32(AT(v16int32, 0), 2 * one)", X[32:48], None),
    ("extract_elem(AT(v4int8, 40), one)", word(I8[161]), None),
    ("extract_elem(AT(v8int8, 1), one)", word(9), None),
    ("extract_elem(AT(v8int8, 20), one)", word(161), QUIRK),
    ("extract_elem(AT(v4int16, 20), one)", word(U16[81]), QUIRK),
    ("extract_elem(AT(v16int4, 20), one)", word(0xA), QUIRK),
    ("extract_elem(AT(v8int4, 40), one)", word(0xA - 16), None),
    ("insert(AT(v4uint16, 0), one, 0x12345U)", replaced(X[:8], 2, np.array([0x2345], "u2")), None),
    ("set_v4int8(one, -1)", word(0xFF00), None),
    ("concat(5U * one, 6U)", np.array([0, 6], "u4"), QUIRK),
    ("(int)extract_address(AT(v32int16, 0), one)", word(U16[1]), None),
    ("upd_elem(AT(v32int32, 0), 20 * one, 7)", replaced(X[:128], 80, word(7)), QUIRK),
    ("ext_elem(AT(v32int32, 0), 20)", U32[20:21], QUIRK),
    ("shuffle(AT(v32int16, 0), T16_8x4)", U16[:32].reshape(8, 4).T.ravel(), None),
    ("extract_v16int16(shuffle(AT(v32int16, 0), T16_32x2_lo), 0)", U16[:32:2], None),
    ("shuffle(AT(v16int32, 1), T32_2x16_lo * one)", U32[16:24].astype("u8"), UNDEFINED),
    ("shuffle(AT(v32int16, 0), T16_32x2_lo)", U16[:32:2], UNDEFINED),
    ("shuffle(AT(v32int16, 0), T16_32x2_hi * one)", U16[1:32:2], UNDEFINED),
    ("extract_v16int16(shuffle(AT(v32int16, 0), T16_32x2_hi * one), 0)", U16[1:32:2], None),
    ("shuffle_s32(0x10002 * one, T16_16x2)", np.repeat(np.array([2, 1], "u2"), 16), None),
    ("rnd_conv_even + 100 * cmp_sltu + 1000 * T8_4x8", word(47712), None),
]
ONLY = {
    "aie2": [
        ("shuffle_u16(one, T16_2x32_lo)", repeated(np.array([1, 0], "u2")), None),
        ("broadcast_elem(AT(v16float, 0), 3)", repeated(U32[3:4]), None),
        ("broadcast_elem_s64(AT(v16int32, 0), 3)", repeated(U32[3:4]), QUIRK),
        ("insert(AT(v32int16, 0), one, AT(uint64_t, 9))", replaced(X[:64], 8, X[72:80]), None),
        ("broadcast_to_v16int32(AT(uint64_t, 9))", repeated(X[72:80]), None),
        ("ext_u64(AT(v64int8, 0), 2 * one, 0)", X[16:24], None),
        ("extract_v8int32(AT(v16int32, 0), 2 * one)", X[32:64], QUIRK),
        ("(int)ext_address(AT(v64int8, 2), one)", word(129), None),
        ("+__AIE_ARCH_NAME_STR__[3 * one]", text("2"), None),
        ("__AIE_ARCH_MODEL_VERSION__ + crSat", word(20010509), None),
    ],
    "aie2p": [
        ("shuffle_u16(one, T16_2x32_lo)", repeated(np.array([1, 0], "u2")), ASSUMED),
        ("broadcast_elem(AT(v16float, 0), 3)", repeated(U32[6:8]), QUIRK),
        ("broadcast_elem_s64(AT(v16int32, 0), 3)", repeated(U32[6:8]), None),
        ("insert(AT(v32int16, 0), one, AT(mask64, 9))", replaced(X[:64], 8, X[72:80]), None),
        ("insert(AT(v128int4, 0), 3, AT(v8int4, 20))", replaced(X[:64], 12, X[80:84]), None),
        ("insert(AT(v128uint4, 0), 3, AT(v8uint4, 20))", replaced(X[:64], 3, X[80:81]), QUIRK),
        ("extract_v8int32(AT(v16int32, 0), 2 * one)", X[:32], QUIRK),
        ("extract_mask64(AT(v64int8, 0), 2 * one, 0)", X[16:24], None),
        ("extract_v2float(AT(v16float, 0), 0)", U32[:2], None),
        ("extract_v2float(AT(v16float, 0), 3 * one)", U32[3:5], QUIRK),
        ("set_v2float(1, 2.5f)", np.array([0, 2], "u4"), QUIRK),
        ("extract_elem(AT(v2float, 0), 1)", I32[1:2].astype("f4"), QUIRK),
        ("as_int32(as_float(AT(int, 5)))", U32[5:6], None),
        ("extract_v32int8(AT(v64bfp16ebs8, 0), one)", X[32:64], None),
        ("extract_v64int8(AT(v128bfp16ebs8, 0), one)", X[64:128], None),
        ("extract_exponent(AT(v128bfp16ebs8, 0), 3 * one)", X[140:144], None),
        ("insert(AT(v128bfp16ebs8, 0), 2 * one, 7)", replaced(X[:144], 136, word(7)), None),
        ("insert(AT(v128bfp16ebs8, 0), one, AT(v64int8, 3))", replaced(X[:144], 64, X[192:]), None),
        ("+__AIE_ARCH_NAME_STR__[4 * one]", text("P"), None),
        ("__AIE_ARCH_MODEL_VERSION__ + srFifo_uf", word(21011532), None),
    ],
}


@pytest.mark.parametrize("target", TARGETS)
def test_an_intrinsic_gives_peanos_words_and_warns_of_a_quirk(tilesim, write, target):
    rows = BOTH + ONLY[target]
    head = [
        "#define AT(V, n) ((const V*)x)[n]",
        "#define PUT(row, ...) *(decltype(__VA_ARGS__)*)(y + 192 * row) = __VA_ARGS__",
        'extern "C" void f(const uint8* x, uint8* y, int one) {',
    ]
    body = [f"PUT({at}, {expression});" for at, (expression, *_) in enumerate(rows)]
    write("k.cc", "\n".join([*head, *body, "}"]))
    np.save("x.npy", X)
    np.save("y.npy", np.zeros(192 * len(rows), np.uint8))
    arguments = ["--arg", "in:x.npy", "--arg", "inout:y.npy:y.npy", "--arg", 1]
    done = tilesim("run", "k.cc", "--target", target, *arguments)
    assert done.returncode == 0, done.text
    for (expression, words, _), got in zip(rows, np.load("y.npy").reshape(-1, 192), strict=True):
        assert got[: words.nbytes].tobytes() == words.tobytes(), expression
    expected = {(len(head) + 1 + at, row[2]) for at, row in enumerate(rows) if row[2]}
    assert findings(done) == expected


@pytest.mark.parametrize("target", TARGETS)
def test_the_four_reads_of_a_table_make_up_its_load(tilesim, write, target):
    write(
        "k.cc",
        """extern "C" void f(const int* table, v16int32* offsets, v8int32* parts, v16int32* whole) {
          const v16int32 at = *offsets & 0xF0;
          parts[0] = read_lut64_0(table, table, at), parts[1] = read_lut64_1(table, table, at);
          parts[2] = read_lut64_2(table, table, at), parts[3] = read_lut64_3(table, table, at);
          load_lut_2x_int32(table, table, at, whole[0], whole[1]);
        }""",
    )
    arguments = ["in:random:128", "in:random:16", "out:parts.bin:32", "out:whole.bin:32"]
    done = tilesim("run", "k.cc", "--target", target, *(f"--arg={each}" for each in arguments))
    assert done.returncode == 0, done.text
    assert Path("parts.bin").read_bytes() == Path("whole.bin").read_bytes() != bytes(128)


REFUSED = [
    (TARGETS, "shuffle(v32int16{}, shuffle_T16_8x2)", "write T16_8x2"),
    (TARGETS, "shuffle(v32int16{}, ::T16_8x2)", "expected unqualified-id"),
    (TARGETS, "to_v32int8(v32acc32{}, 0)", "write srs_to_v32int8"),
    (TARGETS, "pack_conf(v32int16{}, 1)", "call set_satmode"),
    (TARGETS, "extract_elem(v16int32{}, 64)", "outside the vector"),
    (TARGETS, "extract_v4int32(v8int32{}, 2)", "outside the vector"),
    (TARGETS, "insert(v16int32{}, 4, v4int32{})", "outside the vector"),
    (TARGETS, "extract_v4int32(v32int32{}, 0)", "call to"),
    (TARGETS, "insert(v32int16{}, 0, v8int32{})", "call to"),
    (TARGETS, "extract_elem(v64int16{}, 0)", "call to"),
    (TARGETS, "put_ms(v32int32{}, 0)", "call to"),
    (["aie2"], "ext_mask64(v16int32{}, 0, 0)", "write ext_u64"),
    (["aie2"], "extract_v2float(v16float{}, 0)", "on AIE2"),
    (["aie2"], "ext_elem(v16float{}, 0)", "write extract_elem"),
    (["aie2"], "upd_elem(v16float{}, 0, 1.f)", "write insert"),
    (["aie2p"], "set_u64(0, 1)", "write set_uint64"),
]


@pytest.mark.parametrize("target", TARGETS)
def test_what_peano_lacks_is_an_error_that_gives_its_spelling(tilesim, write, target):
    rows = [row[1:] for row in REFUSED if target in row[0]]
    # clang gives up after ten errors.
    for batch in (rows[:9], rows[9:]):
        write(
            "k.cc", "".join(f"void f{at}() {{ {call}; }}\n" for at, (call, _) in enumerate(batch))
        )
        done = tilesim("remarks", "k.cc", "--target", target)
        assert done.returncode == 3
        for line, (call, words) in enumerate(batch, 1):
            errors = [each for each in done.text.splitlines() if each.startswith(f"k.cc:{line}:")]
            assert errors and words in errors[0], call


UNMODELLED = [
    ("aie2", "get_fp2bf_mask", "*p = get_fp2bf_mask()"),
    ("aie2", "put_ms_packet_header", "put_ms_packet_header(1, 2)"),
    ("aie2", "get_scd_v32acc32_hi", "*(v32acc32*)p = get_scd_v32acc32_hi()"),
    ("aie2", "getl_scd", "*(v8acc64*)p = getl_scd()"),
    ("aie2", "delay1", "*p = delay1(*p)"),
    ("aie2", "broadcast_c16", "*(v16cint16*)p = broadcast_c16(cint16(1, 2))"),
    ("aie2", "compr_pop", "auto* q = (v32int8_compress*)p; *(v32int8*)p = compr_pop(q)"),
    ("aie2", "compr_pop2", "auto* q = (v8int32_compress*)p; v8int32 a, b; compr_pop2(q, q, a, b)"),
    ("aie2", "extract_sparsity", "*p = extract_sparsity(*(v128int8_sparse*)p)"),
    ("aie2", "ssrs_conf", "*(v8cint16*)p = ssrs_conf(v8cacc64{}, 0, 1, 0U, 0U)"),
    ("aie2p", "shift", "*(v8cint32*)p = shift(v8cint32{}, v8cint32{}, 1)"),
    ("aie2p", "scalar_abs", "*p = scalar_abs(*p)"),
    ("aie2p", "to_v16bfloat16_conf", "*(v16bfloat16*)p = to_v16bfloat16_conf(v16accfloat{}, 0)"),
    ("aie2p", "concat", "auto* q = (v128int8_sparse*)p; *(v256int8_sparse*)p = concat(q[0], q[1])"),
    ("aie2p", "clr_fifo_ld_uf", "clr_fifo_ld_uf()"),
    ("aie2p", "get_ss_nb", "bool ok; *p = get_ss_nb(ok); p[1] = ok"),
    ("aie2p", "to_v8float", "*(v8float*)p = to_v8float(*(v16accfloat*)p)"),
    ("aie2p", "get_scd_expand_v64acc32_incr", "*(v64acc32*)p = get_scd_expand_v64acc32_incr(*p)"),
    ("aie2p", "fifo_ld_fillx", "fifo_state_t s{}; auto* q = (v16int32*)p; fifo_ld_fillx(q, s)"),
]


@pytest.mark.parametrize(("target", "name", "body"), UNMODELLED, ids=[row[1] for row in UNMODELLED])
def test_what_has_no_model_gets_a_report_and_no_run(tilesim, write, target, name, body):
    write("k.cc", f'extern "C" void f(int* p) {{\n{body};\n}}')
    assert tilesim("remarks", "k.cc", "--target", target).returncode == 0
    done = tilesim("run", "k.cc", "--target", target, "--arg", "in:zeros:64")
    assert done.returncode == 3
    assert "k.cc:2:" in done.text and f"'{name}" in done.text


STREAMS = """#include <aie_api/aie.hpp>
using Reader = aie::block_vector_input_buffer_stream<bfp16ebs8, 64>;
using Stored = v64bfp16ebs8_unaligned;
#define RAW auto *p = (Stored*)x, *q = (Stored*)y; fifo_state_t s
[[gnu::noinline]] v64bfp16ebs8 far_pop(Stored*& p, fifo_state_t& s) { return fifo_ld_pop(p, s); }
// Each line starts elsewhere, or the compiler would merge their streams.
#define OPEN RAW; Stored* start = p += 64 * __LINE__; fifo_ld_reset(p, s)
#define EACH for (int i = 0; i < n; ++i)
#define KEEP(n, v) ((v64int8*)y)[n] = v64bfp16ebs8(v).mantissa
#define POP(n) KEEP(n, fifo_ld_pop(p, s))
extern "C" void f(bfp16ebs8* x, int8* y, int n) {
"""
# Each row is a line of a kernel, and whether a device's pointer would not be where it seems.
SEEKS = [
    ("Reader r(x); r.seek(3); KEEP(0, r.pop());", False),
    ("Reader r(x); KEEP(1, r.pop_seek(7)); r.seek(1); KEEP(2, r.pop());", False),
    ("Reader r(x); KEEP(3, r.pop()); r.seek(5);", False),
    ("Reader r(x); aie::unroll_times<8>([&] { r.pop(); }); r.seek(1); KEEP(4, r.pop());", False),
    ("Reader r(x); KEEP(5, r.pop()); r.seek(7); KEEP(6, r.pop());", True),
    ("Reader r(x); KEEP(7, r.pop()); r.seek_byte(0); KEEP(8, r.pop());", True),
    ("Reader r(x); dims_2d_t d(1, 1, 2); r.pop(); r.seek(d); KEEP(9, r.pop());", True),
    ("RAW; fifo_ld_reset(p, s); fifo_ld_pop(p, s); p += 72; KEEP(10, fifo_ld_pop(p, s));", True),
    ("RAW; fifo_ld_reset(p, s); s.pos = 0; fifo_ld_fill(p, s); KEEP(11, fifo_ld_pop(p, s));", True),
    (
        "RAW; fifo_ld_reset(p, s); p = (Stored*)x + 72; fifo_ld_reset(p, s); "
        "KEEP(12, fifo_ld_pop(p, s));",
        False,
    ),
    (
        "RAW; q += 1024; fifo_st_reset(q, {}, s); fifo_st_flush(q, s); q += 56; "
        "fifo_st_push(q, {}, s); fifo_st_flush(q, s);",
        False,
    ),
    ("RAW; q += 1280; fifo_st_reset(q, {}, s); q += 64; fifo_st_flush(q, s);", True),
    # The pointer is used apart from its stream.
    ("OPEN; fifo_ld_pop(p, s); p += 56; fifo_ld_reset(p, s); KEEP(15, fifo_ld_pop(p, s));", True),
    ("OPEN; fifo_ld_pop(p, s); y[2000] = *(int8*)p;", True),
    ("OPEN; while (p < start + 72 * n) KEEP(15, fifo_ld_pop(p, s));", True),
    ("OPEN; EACH KEEP(i, fifo_ld_pop(p, s)); y[2001] = p - start;", True),
    ("RAW; q += 1536; fifo_st_reset(q, {}, s); y[2002] = q - (Stored*)y;", True),
    ("RAW; q += 1664; fifo_st_reset(q, {}, s); fifo_st_flush(q, s); *(int8*)q = 1;", False),
    ("OPEN; fifo_ld_pop_1d_byte(p, s, 56); fifo_ld_reset(p, s); fifo_ld_pop(p, s);", False),
    ("OPEN; fifo_ld_pop_1d_byte(p, s, 56); y[2004] = *(int8*)p;", False),
    ("OPEN; aie::unroll_times<8>([&] { fifo_ld_pop(p, s); }); y[2005] = *(int8*)p;", False),
    ("OPEN; KEEP(0, fifo_ld_pop(p, s)); EACH KEEP(i, fifo_ld_pop(p, s));", False),
    ("OPEN; EACH { fifo_ld_fill(p, s); KEEP(i, fifo_ld_pop_1d_byte(p, s, 56)); }", False),
    ("OPEN; EACH if (y[i] == 0) KEEP(i, fifo_ld_pop(p, s));", False),
    ("OPEN; EACH for (int j = 0; j < i; ++j) KEEP(j, fifo_ld_pop(p, s));", False),
    ("RAW; p += 8; s.pos = 0; fifo_ld_fill(p, s); fifo_ld_pop(p, s); y[2006] = *(int8*)p;", True),
    ("OPEN; KEEP(0, far_pop(p, s)); y[2007] = *(int8*)p;", True),
    (
        "OPEN; KEEP(0, fifo_ld_pop(p, s)); KEEP(1, far_pop(p, s)); KEEP(2, fifo_ld_pop(p, s));",
        False,
    ),
    ("OPEN; fifo_ld_pop(p, s); EACH if (y[i] == 0) KEEP(i, fifo_ld_pop(p, s));", False),
    ("OPEN; EACH if (y[i] == 0) KEEP(i, fifo_ld_pop(p, s)); y[2008] = p - start;", True),
    ("OPEN; p = (Stored*)x + 144; KEEP(3, fifo_ld_pop(p, s));", True),
    # Measured on a device: a fill is good for eight pops, wherever it comes.
    ("OPEN; fifo_ld_pop(p, s); fifo_ld_fill(p, s); for (n = 0; n < 8; ++n) POP(n); n = 3;", False),
    # Reported from a device: a pop and then a pop_seek go wrong for an odd stride alone.
    ("Reader r(x); r.seek(6); r.pop(); KEEP(13, r.pop_seek(4));", False),
    ("Reader r(x); r.seek(7); r.pop(); KEEP(14, r.pop_seek(5));", True),
]


def test_a_stream_that_is_moved_while_its_fifo_holds_bytes_is_reported(tilesim, write):
    write("k.cc", STREAMS + "".join(f"{{ {line} }}\n" for line, _ in SEEKS) + "}")
    np.save("y.npy", np.zeros(2048, np.int8))
    arguments = ["--arg", "in:zeros:4096", "--arg", "inout:y.npy:y.npy", "--arg", 3]
    done = tilesim("run", "k.cc", "--target", "aie2p", *arguments)
    assert done.returncode == 0, done.text
    first = STREAMS.count("\n") + 1
    assert findings(done) == {(first + at, ASSUMED) for at, row in enumerate(SEEKS) if row[1]}


@pytest.mark.parametrize(("pushes", "overflows"), [(8, False), (9, True)])
def test_a_ninth_push_with_no_flush_overflows_the_store_fifo(tilesim, write, pushes, overflows):
    write(
        "k.cc",
        """extern "C" void f(uint8* y, int pushes) {
          auto* p = (v64bfp16ebs8_unaligned*)y;
          fifo_state_t state;
          state.pos = 0;
          for (int i = 0; i < pushes; ++i) fifo_st_push(p, v64bfp16ebs8{}, state);
          fifo_st_flush(p, state);
        }""",
    )
    done = tilesim(
        "run", "k.cc", "--target", "aie2p", "--arg", f"out:y.bin:{72 * pushes}", "--arg", pushes
    )
    assert findings(done) == ({(5, ASSUMED)} if overflows else set())


def test_a_streams_pointer_is_at_the_word_that_memory_moves_next(tilesim, write):
    body = """RAW; auto* at = (int*)y + 256;
      fifo_ld_reset(p, s); at[0] = p - (Stored*)x;
      far_pop(p, s); at[1] = p - (Stored*)x;
      POP(8); at[2] = p - (Stored*)x;
      fifo_ld_pop_1d_byte(p, s, 10); at[3] = p - (Stored*)x;
      fifo_st_reset(q, {}, s); at[4] = q - (Stored*)y;
      fifo_st_flush(q, s); at[5] = q - (Stored*)y; }"""
    write("k.cc", STREAMS + body)
    arguments = ["--arg", "in:zeros:4096", "--arg", "inout:zeros:2048:y.bin", "--arg", 3]
    assert tilesim("run", "k.cc", "--target", "aie2p", *arguments).returncode == 0
    assert list(np.fromfile("y.bin", "i4")[256:262]) == [64, 128, 192, 3 * 72 + 10, 64, 72]


SPARSE = """#include <aie_api/aie.hpp>
#if __AIE_ARCH__ == 20
#define OPEN auto* p = (v128int8_sparse_compress*)x; sparse_reset(p)
#define FILL sparse_fill(p)
#define POP(i) y[i] = sparse_pop(p).data
#else
#define OPEN auto* p = (v128int8_sparse_unaligned*)x; fifo_state_t s; fifo_ld_reset(p, s)
#define FILL fifo_ld_fill(p, s)
#define POP(i) y[i] = fifo_ld_pop(p, s).data
#endif
#define EACH for (int i = 0; i < n; ++i)
extern "C" void f(int8* x, v64int8* y, int n) {
"""
STREAMED = """aie::sparse_vector_input_buffer_stream<int8, 128> in(x);
  aie::unroll_times<24>([&](unsigned i) { y[i] = extract_sparse_data(in.pop()); });"""


# A pop of full groups takes 80 bytes and loads 64. A reset loads 32 on AIE2, and 64 on AIE2P.
@pytest.mark.parametrize(
    ("target", "body", "mask", "pops", "is_reported"),
    [
        ("aie2", "OPEN; EACH POP(i);", 0x33, 2, False),
        ("aie2", "OPEN; EACH POP(i);", 0x33, 3, True),
        ("aie2", "OPEN; { x += 192; OPEN; POP(0); } POP(1);", 0x11, 1, True),
        ("aie2", "OPEN; POP(1); { x += 192; OPEN; POP(0); }", 0x11, 1, False),
        ("aie2p", "OPEN; { x += 192; OPEN; POP(0); } POP(1);", 0x11, 1, False),
        ("aie2p", "OPEN; EACH POP(i);", 0x33, 4, False),
        ("aie2p", "OPEN; EACH POP(i);", 0x33, 5, True),
        *(
            (target, *case)
            for target in TARGETS
            for case in (
                ("OPEN; EACH POP(i);", 0x11, 24, False),
                ("OPEN; EACH { FILL; POP(i); }", 0x33, 24, False),
                ("OPEN; POP(0); y[1][0] = *(int8*)p;", 0x33, 1, True),
                (STREAMED, 0x33, 24, False),
            )
        ),
    ],
)
def test_a_sparse_stream_counts_what_its_fifo_holds(
    tilesim, write, target, body, mask, pops, is_reported
):
    write("k.cc", SPARSE + body + "}")
    half = bytes([mask] * 8 + [7] * 8 * mask.bit_count())
    Path("x.bin").write_bytes(half * 48)
    arguments = ["--arg", "in:x.bin", "--arg", "inout:zeros:1536:y.bin", "--arg", pops]
    done = tilesim("run", "k.cc", "--target", target, *arguments)
    assert done.returncode == 0, done.text
    assert findings(done) == ({(SPARSE.count("\n") + 1, ASSUMED)} if is_reported else set())


def test_a_cores_ports_move_words_as_peano_converts_them(tilesim, write):
    write(
        "aie.mlir",
        """aie.device(npu2) {
          %shim = aie.tile(0, 0) %core = aie.tile(0, 2)
          aie.shim_dma_allocation @in(%shim, MM2S, 0)
          aie.shim_dma_allocation @out(%shim, S2MM, 0)
          aie.flow(%shim, DMA : 0, %core, Core : 0)
          aie.flow(%core, Core : 0, %shim, DMA : 0)
          func.func private @relay()
          aie.core(%core) { func.call @relay() : () -> () aie.end }
          aie.runtime_sequence(%x: memref<8xi32>, %y: memref<8xi32>) {
            aiex.npu.dma_memcpy_nd(%x[0, 0, 0, 0][1, 1, 1, 8][0, 0, 0, 1])
              {id = 0 : i64, metadata = @in} : memref<8xi32>
            aiex.npu.dma_memcpy_nd(%y[0, 0, 0, 0][1, 1, 1, 8][0, 0, 0, 1])
              {id = 1 : i64, metadata = @out} : memref<8xi32>
            aiex.npu.dma_wait {symbol = @out}
          }
        }""",
    )
    write(
        "k.cc",
        """extern "C" void relay() {
          put_ms(get_ss_v8int16());
          put_ms((short)get_ss());
          put_ms(__builtin_bit_cast(int, get_ss_float()));
          put_ms(__builtin_bit_cast(float, get_ss()));
          put_ms(get_ss_v4int8(), 0, 1);
        }""",
    )
    bits = np.array([7, 2.5], "f4").view("i4")
    np.save("x.npy", np.array([1, 2, 3, 4, 0xFFFE, 7, bits[1], 9], np.int32))
    done = tilesim("run", "aie.mlir", "k.cc", "--arg", "in:x.npy", "--arg", "out:y.npy")
    assert done.returncode == 0, done.text
    assert list(np.load("y.npy")) == [1, 2, 3, 4, -2, bits[0], 2, 9]
    assert findings(done) == {(4, QUIRK), (5, QUIRK), (6, QUIRK)}


def test_half_an_accumulator_comes_down_the_cascade(tilesim, write):
    kernel = (DESIGNS / "cascade_sum.cc").read_text()
    half = "(v16int32)extract_v16acc32(get_scd_v32acc32_hi(), {})"
    x = np.arange(768, dtype=np.int32).reshape(3, 256)
    np.save("x.npy", x)
    for index, total, ids in ((1, x.sum(axis=0), set()), (0, x[2], {ASSUMED})):
        write("k.cc", kernel.replace("get_scd_v16int32()", half.format(index)))
        arguments = ["--arg", "in:x.npy", "--arg", "out:y.npy"]
        done = tilesim("run", DESIGNS / "cascade_sum.mlir", "k.cc", *arguments)
        assert np.array_equal(np.load("y.npy").ravel(), total), done.text
        assert {finding for _, finding in findings(done)} == ids
