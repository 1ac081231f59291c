"""The role that a buffer has in a run. Each is one form of the command's --arg."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from ._arrays import Array


@dataclass(frozen=True)
class _Placed:
    _: KW_ONLY
    offset: int = 0
    """How many bytes past a 64-byte boundary the pointer lies."""
    bank: int | None = None
    dtype: DTypeLike | None = None
    """The element type, where the signature's is void or not the one meant."""


@dataclass(frozen=True)
class In(_Placed):
    """An input, with one tile for each call. A bare array means this."""

    data: Array


@dataclass(frozen=True)
class Param(_Placed):
    """A buffer that every call sees."""

    data: Array


@dataclass(frozen=True)
class InOut(_Placed):
    """Starts as a copy of `data`, and persists across calls."""

    data: Array


@dataclass(frozen=True)
class Out(_Placed):
    """An output of this shape for each call, poisoned before and guarded around."""

    shape: int | tuple[int, ...] | None = None
    """A design's sequence gives the size, so there it may be left out."""


@dataclass(frozen=True)
class Same:
    """The buffer of another argument, by name or index, for in-place kernels."""

    argument: str | int
    offset: int = 0


Scalar: TypeAlias = int | float | np.generic
Argument: TypeAlias = Scalar | np.ndarray[Any, Any] | In | Param | InOut | Out | Same
