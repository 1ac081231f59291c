"""What must hold when registers live in the host's, and what their reads tell of a signature."""

import numpy as np
import pytest
from core_support import MACROS, TARGETS, emit, function, run_code


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("first", [0, 1, 2])
def test_scalars_go_past_the_registers_of_a_result(tilesim, write, target, first):
    body = emit(*(f"r{first + at}" for at in range(3))) + "mov r0, #0"
    scalars = ["--arg", "11", "--arg", "22", "--arg", "33"]
    assert run_code(tilesim, write, target, body, results=3, extra=scalars).y == [11, 22, 33]


def test_an_unused_first_scalar_moves_nothing(tilesim, write):
    scalars = ["--arg", "11", "--arg", "22"]
    assert run_code(tilesim, write, "aie2", emit("r1"), extra=scalars).y == [22]


@pytest.mark.parametrize("target", TARGETS)
def test_registers_outlast_calls_in_any_width(tilesim, write, target):
    """Each call stores what the last one left, whose halves another function has swapped."""
    caller = """
        vst wl4, [p1, #0]
        vst wh4, [p1, #32]
        padda [p1], #64
        st r20, [p1, #0]
        vlda wl2, [p0, #0]
        vlda wh2, [p0, #32]
        add r20, r20, #5
        wait 7
        vmov x3, x2
        j #swap
        wait 5"""
    write("k.s", MACROS + function(caller) + function("vmov wl4, wh3\nvmov wh4, wl3", "swap"))
    x = np.arange(32, dtype=np.uint32)
    np.save("x.npy", x)
    buffers = ["--arg", "in:x.npy", "--arg", "out:y.npy:17,type=uint32", "--calls", "2"]
    done = tilesim("run", "k.s", "--target", target, "--entry", "f", *buffers)
    assert done.returncode == 0, done.text
    assert np.load("y.npy").ravel()[17:].tolist() == [*x[8:16], *x[:8], 5]


@pytest.mark.parametrize("target", TARGETS)
def test_swapped_halves_are_not_the_register_that_they_came_from(tilesim, write, target):
    steps = ["vlda wl2, [p0, #0]", "vlda wh2, [p0, #32]", "vmov x3, x2"]
    steps += ["vmov wl4, wh3", "vmov wh4, wl3", "vmov x5, x4"]
    steps += ["vst wl5, [p1, #0]", "vst wh5, [p1, #32]"]
    done = run_code(tilesim, write, target, "\nwait 7\n".join(steps), range(16), 16)
    assert done.y == [*range(8, 16), *range(8)]
