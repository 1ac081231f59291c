"""Contracts as pytest cases. `pytest -n auto` spreads them over the cores, with pytest-xdist."""

from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np

import tilesim


def softmax(logits: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    # The kernel rounds its logits first, so that is part of what it computes.
    powers = np.exp(logits.astype(ml_dtypes.bfloat16).astype(np.float64))
    return powers / powers.sum(axis=1, keepdims=True)


contract = tilesim.Contract(
    source=Path("../softmax.cc"),
    arg=[
        {"name": "logits", "role": "in", "count": 256, "range": [-8, 8]},
        {"name": "probabilities", "role": "out", "count": 256},
    ],
    reference=softmax,
    tolerance=tilesim.Tolerance.relative(0.01, note="2%: its powers of two are bfloat16"),
    case=[{"calls": 1}, {"calls": 8}],
)


@contract.parametrize()
def test_softmax(case: tilesim.Case) -> None:
    case.verify(seeds=3)
