"""Host memory as a sequence's arguments. Buffers that overlap are one buffer to the array too."""

from collections.abc import Mapping, Sequence

import numpy as np

from .._arrays import Array
from .._binding import Parameter
from ..arguments import Argument, InOut, Same
from ..errors import BadRequest
from ..result import Result

_LEAST_SLOTS = 5
"""An xclbin takes this many buffers, however few its sequence uses."""


def _address(array: Array) -> int:
    return int(array.ctypes.data)


def _overlapping(buffers: Mapping[int, Array]) -> list[list[int]]:
    """The indices in groups that share bytes, each from its lowest address."""
    groups: list[list[int]] = []
    end = 0
    for index in sorted(buffers, key=lambda index: _address(buffers[index])):
        if _address(buffers[index]) >= end:
            groups.append([])
        groups[-1].append(index)
        end = max(end, _address(buffers[index]) + buffers[index].size)
    return groups


class HostBuffers:
    """The array may read or write any of them, whatever the script calls an input."""

    def __init__(
        self, signature: Sequence[Parameter], arrays: Sequence[Array], scalars: Sequence[int]
    ) -> None:
        wanted = [index for index, one in enumerate(signature) if one.is_buffer]
        others = [index for index, one in enumerate(signature) if not one.is_buffer]
        fits = len(wanted) <= len(arrays) <= max(len(wanted), _LEAST_SLOTS)
        if not fits or len(scalars) != len(others):
            raise BadRequest(
                f"the sequence takes ({', '.join(one.declaration for one in signature)}), "
                f"but got {len(arrays)} tensors and {len(scalars)} scalars"
            )
        self._names = [one.name for one in signature]
        self._buffers = {
            index: array.reshape(-1).view(np.uint8)
            for index, array in zip(wanted, arrays, strict=False)
        }
        self._places: dict[int, tuple[int, int]] = {}  # The group's first, and the offset in it.
        arguments: dict[int, Argument] = dict(zip(others, scalars, strict=True))
        for first, *rest in _overlapping(self._buffers):
            for index in (first, *rest):
                offset = _address(self._buffers[index]) - _address(self._buffers[first])
                self._places[index] = first, offset
                arguments[index] = Same(first, offset)
            arguments[first] = InOut(self._joined(first, rest), dtype="uint8")
        self.arguments = [arguments[index] for index in range(len(signature))]

    def _joined(self, first: int, rest: Sequence[int]) -> Array:
        whole = self._buffers[first]
        for index in rest:
            covered = whole.size - self._places[index][1]
            whole = np.concatenate([whole, self._buffers[index][covered:]])
        return whole

    def write_back(self, result: Result) -> None:
        for index, (first, offset) in self._places.items():
            buffer = self._buffers[index]
            buffer[:] = result[self._names[first]][offset : offset + buffer.size]
