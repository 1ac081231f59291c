"""The kernels of examples/assembly, and their twins in C++, against NumPy."""

from pathlib import Path

import numpy as np
import pytest

FOLDER = Path(__file__).parents[2] / "examples" / "assembly"
TARGETS = ["aie2", "aie2p"]


def run(tilesim, file, target, *arguments):
    flags = [word for each in arguments for word in ("--arg", str(each))]
    done = tilesim("run", FOLDER / file, "--target", target, *flags)
    assert done.returncode == 0, done.text
    assert done.json["findings"] == []
    return done.json


def matmul(tilesim, file, target, steps):
    random = np.random.default_rng(steps)
    a = random.integers(-128, 128, (16, 8 * steps), np.int8)
    b = random.integers(-128, 128, (8 * steps, 16), np.int8)
    np.save("a.npy", a.reshape(16, steps, 8).swapaxes(0, 1).ravel())
    np.save("b.npy", b.reshape(steps, 8, 2, 8).swapaxes(1, 2).ravel())
    buffers = ["in:a.npy,bank=1", "in:b.npy,bank=2", "out:c.npy:256,type=int32,bank=3"]
    report = run(tilesim, file, target, *buffers, steps)
    assert np.array_equal(np.hstack(np.load("c.npy").reshape(2, 16, 8)), a.astype(int) @ b)
    return report


def axpy(tilesim, file, target, count):
    # These are exact in bfloat16, and alpha x + y is in a float, so it is rounded only once.
    x, y = (np.random.default_rng(count).integers(-255, 256, (2, count)) / 16).astype(np.float32)
    for name, values in (("x.bin", x), ("y.bin", y)):
        (values.view(np.uint32) >> 16).astype(np.uint16).tofile(name)
    buffers = [f"in:{name}.bin,type=bfloat16,bank={1 + at}" for at, name in enumerate("xy")]
    buffers.append(f"out:z.bin:{count},type=bfloat16,bank=3")
    report = run(tilesim, file, target, *buffers, "1.3125,type=bfloat16", count)
    exact = (np.float32(1.3125) * x + y).view(np.uint32)
    nearest = (exact + 0x7FFF + (exact >> 16 & 1)) >> 16
    assert np.array_equal(np.fromfile("z.bin", np.uint16), nearest)
    return report


# Setup, the fill, the loop, the drain, a wait, and the stores.
@pytest.mark.parametrize(
    ("target", "steps", "bundles"),
    [
        ("aie2", 2, 3 + 8 + 1 * 8 + 8 + 0 + 32),
        ("aie2", 40, 3 + 8 + 39 * 8 + 8 + 0 + 32),
        ("aie2p", 3, 3 + 8 + 1 * 4 + 8 + 2 + 16),
        ("aie2p", 40, 3 + 8 + 38 * 4 + 8 + 2 + 16),
    ],
)
def test_matmul(tilesim, target, steps, bundles):
    report = matmul(tilesim, f"matmul_{target}.s", target, steps)
    assert report["bundles"] == report["cycles"] == [bundles]


# Setup with its padding, the fill, the loop and the drain.
@pytest.mark.parametrize(
    ("target", "count", "bundles"),
    [
        ("aie2", 14 * 16, 8 + 13 + 1 + 13),
        ("aie2", 100 * 16, 8 + 13 + 87 + 13),
        ("aie2p", 14 * 32, 7 + 13 + 1 + 13),
        ("aie2p", 100 * 32, 7 + 13 + 87 + 13),
    ],
)
def test_axpy(tilesim, target, count, bundles):
    report = axpy(tilesim, f"axpy_{target}.s", target, count)
    assert report["bundles"] == report["cycles"] == [bundles]


@pytest.mark.parametrize("target", TARGETS)
def test_the_twins_give_the_same_words(tilesim, target):
    matmul(tilesim, "matmul.cc", target, 40)
    axpy(tilesim, "axpy.cc", target, 3200)
