"""Calls a Python reference on the engine's behalf."""

import contextlib
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Array, from_values, spread, to_values

Reference: TypeAlias = Callable[..., Any]

_WIDEST = {"uint64": np.uint64} | dict.fromkeys(
    ("bfloat16", "float32", "float64", "bfp16ebs8", "bfp16ebs16"), np.float64
)


@contextlib.contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    """Only the main thread gets signals, and an alarm that is already set is someone else's."""
    if threading.current_thread() is not threading.main_thread() or any(
        signal.getitimer(signal.ITIMER_REAL)
    ):
        yield
        return

    def give_up(*_: object) -> None:
        raise TimeoutError(f"it hung for {seconds} s (reference_seconds sets that)")

    handler = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, handler)


def _fit(answer: Any, outputs: list[Array]) -> list[bytes] | str:
    answers = list(answer) if isinstance(answer, tuple) else [answer]
    if answer is None or len(answers) != len(outputs):
        return f"the reference must return {len(outputs)} arrays: one alone, or several as a tuple"
    for given, output in zip(answers, outputs, strict=True):
        if np.size(given) != output.size:
            return f"the reference returned {np.size(given)} values for an output of {output.size}"
    return [to_values(given) for given in answers]


def _fit_bounds(answer: Any, outputs: list[Array]) -> list[bytes] | str:
    if answer is None or (isinstance(answer, tuple) and len(answer) != len(outputs)):
        return f"the bound must return one array, or a tuple of {len(outputs)}"
    if isinstance(answer, tuple):
        return [to_values(spread(one, out.shape)) for one, out in zip(answer, outputs, strict=True)]
    # It may be the tolerance of one output alone. No word passes a bound that is a NaN.
    bounds = [np.full(output.shape, np.nan) for output in outputs]
    for bound in bounds:
        with contextlib.suppress(ValueError):
            bound[:] = spread(answer, bound.shape)
    if all(np.isnan(bound).all() for bound in bounds) and not np.isnan(answer).all():
        return f"the bound has the shape {np.shape(answer)}, which fits no output"
    return [to_values(bound) for bound in bounds]


def call_reference(
    function: Reference,
    tensors: list[tuple[str, str, bool, int, bytes]],
    seconds: int,
    *,
    is_bound: bool = False,
) -> list[bytes] | str:
    """The values of each output, or their bounds, or else why there are none."""
    arguments: list[Any] = []
    outputs: list[Array] = []
    for role, type_name, is_buffer, tiles, values in tensors:
        array = from_values(values, _WIDEST.get(type_name, np.int64))
        if role in ("out", "inout"):
            outputs.append(array.reshape(tiles, -1))
        if role != "out":
            shaped = array.reshape(tiles, -1) if role == "in" else array
            arguments.append(shaped if is_buffer else array.item())
    try:
        with _time_limit(seconds):
            return (_fit_bounds if is_bound else _fit)(function(*arguments), outputs)
    except Exception:
        text = f"the {'bound' if is_bound else 'reference'} failed:\n{traceback.format_exc()}"
        return text.rstrip().encode(errors="replace").decode()
