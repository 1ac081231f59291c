"""A design under pytest: its contract, and dispatches on arrays of our own."""

from pathlib import Path
from typing import Any

import numpy as np

import tilesim

HERE = Path(__file__).parent
LOUD, QUIET = np.full((8, 64), 900, np.int16), np.arange(512, dtype=np.int16).reshape(8, 64)


def peaks(frames: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    return np.asarray(frames.reshape(-1, 8, 64).max(axis=1))


def fading(rng: np.random.Generator, calls: int) -> list[np.ndarray[Any, Any]]:
    """Each frame is quieter than the one before, so every peak that lingers shows."""
    return [rng.integers(0, 100, (calls, 512)) - 100 * np.arange(calls)[:, None]]


contract = tilesim.Contract(HERE / "peak.toml", reference=peaks, sample=fading)


@contract.parametrize()
def test_contract(case: tilesim.Case) -> None:
    case.verify(seeds=2)


def test_each_dispatch_stands_alone() -> None:
    design = tilesim.Design(HERE / "peak.mlir", [HERE / "peak.cc"])
    for frame in LOUD, QUIET:
        result = design(frame, tilesim.Out(64)).raise_for_errors()
        assert np.array_equal(result.output, frame.max(axis=0))


def test_the_trap_inherits_peaks_until_the_array_is_reset() -> None:
    stale = tilesim.Source(HERE / "peak.cc", defines={"STALE": 1})
    design = tilesim.Design(HERE / "peak.mlir", [stale])
    design(LOUD, tilesim.Out(64))
    assert np.array_equal(design(QUIET, tilesim.Out(64)).output, LOUD[0])
    design.reset()
    assert np.array_equal(design(QUIET, tilesim.Out(64)).output, QUIET[-1])
