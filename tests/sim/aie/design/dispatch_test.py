"""One dispatch after another, what each leaves behind, and why one never ends."""

import numpy as np
import pytest
from design_support import RECEIVE, TILES, T, X, copy, core, fifo, linked, run_design

PART = "memref<16xi32>"


def looping(body, declarations="", depth=2, held=1):
    """A core that takes 16 words as %a and gives 16 as %b, for ever."""
    names, types = ", ".join(["%a", "%a1"][:held]), ", ".join([PART] * held)
    return f"""{TILES} {fifo("in", "%shim", "%core", 16, depth)} {declarations}
      {fifo("out", "%core", "%shim", 16, depth)}
      aie.core(%core) {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %many = arith.constant 1000000 : index
        scf.for %i = %c0 to %many step %c1 {{
          {names} = aie.objectfifo.acquire @in(Consume, {held}) : {types}
          %b = aie.objectfifo.acquire @out(Produce, 1) : {PART}
          {body}
          aie.objectfifo.release @in(Consume, 1)
          aie.objectfifo.release @out(Produce, 1)
        }}
        aie.end
      }}"""


def calling(*kernels, type=PART):
    """The calls, and the declarations, of kernels that take %a and %b."""
    calls = [f"func.call @{name}(%a, %b) : ({type}, {type}) -> ()" for name in kernels]
    declared = [f"func.func private @{name}({type}, {type})" for name in dict.fromkeys(kernels)]
    return "\n".join(calls), "\n".join(declared)


COPY = f"memref.copy %a, %b : {PART} to {PART}"
WAIT = "aiex.npu.dma_wait {symbol = @out}\n"
RUNNING_SUM = """int total;
extern "C" void k(int* a, int* b) { for (int i = 0; i < 16; ++i) b[i] = total += a[i]; }"""


@pytest.fixture
def run(tilesim, write):
    return lambda *parts, **options: run_design(tilesim, write, *parts, **options)


@pytest.fixture
def again(tilesim):
    """Runs the design that `run` has written, with other arguments."""

    def run_again(x, y, *flags):
        arguments = ["--arg", x, "--arg", y, "--arg", 0, "--target", "npu2", *flags]
        return tilesim("run", "aie.mlir", "kernel.cc", *arguments)

    return run_again


def test_each_dispatch_finds_the_array_as_the_last_one_left_it(run, again):
    run(looping(*calling("k")), kernel=RUNNING_SUM)
    x = np.concatenate([X, -X, 3 * X])
    np.save("three.npy", x)
    done = again("in:three.npy", "out:y.npy", "--calls", 3, "--trace", "trace.json")
    assert (done.returncode, done.json["findings"]) == (0, []), done.text
    assert np.array_equal(np.load("y.npy"), x.cumsum())
    first, second, third = done.json["cycles"]
    assert first > second == third  # A channel's first task is the slowest.
    for actor in done.json["cores"] + done.json["channels"]:
        assert sum(actor["cycles"].values()) == first + second + third

    done = again("in:three.npy", "out:y.npy", "--calls", 6)
    assert (done.returncode, "needs 256 bytes for each call" in done.text) == (2, True)


def test_an_inout_buffer_persists(run, again):
    kernel = 'extern "C" void k(int* a, int* b) { for (int i = 0; i < 16; ++i) b[i] = 2 * a[i]; }'
    run(looping(*calling("k")), copy("%y", "in", 0) + RECEIVE, kernel)
    assert again("in:zeros", "inout:x.npy:y.npy", "--calls", 3).returncode == 0
    assert np.array_equal(np.load("y.npy"), 8 * X)


@pytest.mark.parametrize("device", [looping(COPY), linked()], ids=["core", "link"])
def test_words_that_are_left_go_to_the_next_dispatch(run, again, device):
    assert run(device).ids == []
    short = copy("%x", "in", 0) + copy("%y", "out", 1, count=48) + WAIT
    run(device, short, status=1)  # Its output is not all written.
    np.save("two.npy", np.concatenate([X, -X]))
    done = again("in:two.npy", "inout:zeros:y.npy", "--calls", 2)
    assert np.array_equal(np.load("y.npy")[:48], np.concatenate([X[48:], -X[:32]]))
    (finding,) = done.json["findings"]
    assert finding["id"] == "leftover-data"
    assert "32 words left in 'out'" in finding["message"]


def test_what_the_array_makes_by_itself_is_not_left_over(run):
    generator = looping("").replace("%a = aie.objectfifo.acquire @in", "// ")
    generator = generator.replace("aie.objectfifo.release @in", "// ")
    assert "leftover-data" not in run(generator, RECEIVE).ids


CAUSES = {
    "part of an object": (
        looping(COPY),
        copy("%x", "in", 0, count=56) + RECEIVE,
        "sends 56 words, which leaves 'in' (S2MM 0 of tile (0, 2)) with 8 of the 16 words",
    ),
    "a wait before its fill": (
        looping(COPY),
        RECEIVE + "\n" + copy("%x", "in", 0),
        "needs 'in' (MM2S 0 of tile (0, 0)), which the sequence starts only afterwards",
    ),
    "a window": (
        looping(COPY, depth=3, held=2),
        copy("%x", "in", 0) + RECEIVE,
        "sends only 64 words, and core (0, 2) needs 1 more object of 'in'",
    ),
    "no fill": (looping(COPY), RECEIVE, "no transfer ever fills 'in' (MM2S 0 of tile (0, 0))"),
    "a core that ends": (
        looping(COPY).replace("1000000", "3"),
        copy("%x", "in", 0) + RECEIVE,
        "core (0, 2) has ended",
    ),
}


@pytest.mark.parametrize("name", CAUSES)
def test_a_deadlock_names_its_cause_first(run, name):
    device, sequence, cause = CAUSES[name]
    (finding,) = run(device, sequence, status=1).json["findings"]
    first, _, awaited, *_ = finding["message"].splitlines()
    assert cause in first
    moved = 0 if "fill" in name else 48
    assert f"'out' (S2MM 0 of tile (0, 0)) has moved {moved} of 64 words" in awaited


def test_a_deadlock_leaves_out_the_waits_that_are_normal(run):
    idle = f"%far = aie.tile(0, 3) {fifo('spare', '%shim', '%far')}"
    (finding,) = run(looping(COPY, idle), RECEIVE, status=1).json["findings"]
    assert "spare" not in finding["message"]


ACCUMULATE = """
extern "C" void clear(int*, int* b) { for (int i = 0; i < 16; ++i) b[i] = 0; }
extern "C" void add(int* a, int* b) { for (int i = 0; i < 16; ++i) b[i] += a[i]; }"""


def test_accumulating_into_an_object_that_was_never_cleared(run):
    done = run(looping(*calling("clear", "add", "add")), kernel=ACCUMULATE)
    assert (done.ids, list(done.y)) == ([], list(2 * X))
    done = run(looping(*calling("add")), kernel=ACCUMULATE)
    assert (done.ids, done.json["findings"][0]["line"]) == (["uncleared-object"], 3)
    assert np.array_equal(done.y[32:], X[:32] + X[32:])  # Each buffer's second turn.


NARROW = """#include <aie_api/aie.hpp>
extern "C" void leave(int*, int*) { aie::set_rounding(aie::rounding_mode::MODE); }
extern "C" void narrow(int* a, int* b) { CHOICE
  aie::accum<accfloat, 16> wide(aie::broadcast<float, 16>(1.001f + (a[0] & 1)));
  for (int i = 0; i < 128; i += 16) aie::store_v((bfloat16*)b + i, wide.to_vector<bfloat16>());
}"""


@pytest.mark.parametrize(
    ("mode", "choice", "ids"),
    [
        ("ceil", "", ["mode-leak"]),
        ("ceil", "aie::set_rounding(aie::rounding_mode::ceil);", []),
        ("conv_even", "", []),
    ],
)
def test_a_float_that_is_narrowed_under_another_kernels_mode(run, mode, choice, ids):
    kernel = NARROW.replace("MODE", mode).replace("CHOICE", choice)
    assert run(core(*calling("leave", "narrow", type=T)), kernel=kernel).ids == ids


def test_a_stack_that_overflows_into_a_fifo_is_the_first_finding(run):
    kernel = """extern "C" void k(int* a, int* b) {
      volatile int kept[300];
      for (int i = 0; i < 300; ++i) kept[i] = a[i % 16];
      for (int i = 0; i < 16; ++i) b[i] = kept[299 - i]; }"""
    ids = run(looping(*calling("k")), kernel=kernel, status=1).ids
    assert (ids[0], "unacquired-buffer" in ids) == ("stack-overflow", False)
