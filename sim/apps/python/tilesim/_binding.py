"""Holds Python's arguments to a signature, and turns them into the engine's."""

import math
import operator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ._arrays import PACKED, Array, bfloat16, native, storage, type_name
from ._lib import engine
from .arguments import Argument, In, InOut, Out, Param, Same
from .errors import BadRequest

MAX_ARRAY_BYTES = 1 << 30


class Parameter(NamedTuple):
    name: str
    declaration: str
    is_buffer: bool
    type: str | None


def whole(value: int, what: str, least: int = 0, most: int = 2**32 - 1) -> int:
    if not least <= operator.index(value) <= most:
        raise BadRequest(f"{what} must be a whole number from {least} to {most}, not {value}")
    return operator.index(value)


def _is_held_as(dtype: np.dtype[Any], name: str) -> bool:
    """No value is ever converted, since that would be a rounding that the device does not do."""
    if name in PACKED:
        return dtype.name in ("uint8", "int8")
    return dtype.name == name or (name == "bfloat16" and dtype.name == "uint16")


@dataclass
class Binding:
    """The arguments of one run, counted across its steps."""

    calls: int
    names: list[str] = field(default_factory=list)
    forms: dict[int, tuple[np.dtype[Any], tuple[int, ...]]] = field(default_factory=dict)

    def add(
        self, parameter: Parameter, argument: Argument
    ) -> int | float | engine.Buffer | engine.SameBuffer:
        index = len(self.names)
        try:
            return self._convert(parameter, argument)
        except BadRequest as error:
            raise BadRequest(f"argument {index} ({parameter.declaration}) {error}") from None
        finally:
            is_free = parameter.name and parameter.name not in self.names
            self.names.append(parameter.name if is_free else f"arg{index}")

    def outputs(self, words: dict[int, bytes]) -> dict[str, Array]:
        return {
            self.names[index]: np.frombuffer(bytearray(words[index]), dtype).reshape(shape)
            for index, (dtype, shape) in self.forms.items()
        }

    def _convert(
        self, parameter: Parameter, argument: Argument
    ) -> int | float | engine.Buffer | engine.SameBuffer:
        if isinstance(argument, np.ndarray):
            is_scalar = argument.ndim == 0 and not parameter.is_buffer
            argument = argument[()] if is_scalar else In(argument)
        if isinstance(argument, In | Param | InOut | Out):
            return self._buffer(parameter, argument)
        if isinstance(argument, Same):
            return self._same(argument)
        if isinstance(argument, int | np.integer | np.bool_):
            return whole(int(argument), "needs a number that fits, so it", -(2**63), 2**64 - 1)
        if isinstance(argument, float | np.floating | bfloat16.type):
            return float(argument)
        raise BadRequest(f"needs an array or a number, not {type(argument).__name__}")

    def _same(self, same: Same) -> engine.SameBuffer:
        if isinstance(same.argument, str) and same.argument not in self.names:
            raise BadRequest(f"is the same as '{same.argument}', which is not in {self.names}")
        index = self.names.index(same.argument) if isinstance(same.argument, str) else same.argument
        return engine.SameBuffer(
            whole(index, "has an index that"), whole(same.offset, "has an offset that")
        )

    def _buffer(self, parameter: Parameter, buffer: In | Param | InOut | Out) -> engine.Buffer:
        if not parameter.is_buffer:
            raise BadRequest("needs a number, not a buffer")
        name = parameter.type if buffer.dtype is None else type_name(buffer.dtype)
        if isinstance(buffer, Out):
            if name is None:
                raise BadRequest("needs a dtype, which the signature does not give")
            data = self._blank(buffer, storage(name))
        else:
            data = np.asarray(buffer.data)
            name = name or type_name(data.dtype)
            if not _is_held_as(data.dtype, name):
                raise BadRequest(f"holds {name}, but the array is {data.dtype}; use astype or view")
            data = native(data)
            if isinstance(buffer, InOut):
                self.forms[len(self.names)] = data.dtype, data.shape
        return engine.Buffer(
            type(buffer).__name__,
            name,
            data.tobytes(),
            whole(buffer.offset, "has an offset that", most=2**16),
            None if buffer.bank is None else whole(buffer.bank, "has a bank that"),
        )

    def _blank(self, out: Out, dtype: np.dtype[Any]) -> Array:
        shape = tuple(whole(size, "has a size that") for size in np.atleast_1d(out.shape))
        if math.prod(shape) * dtype.itemsize > MAX_ARRAY_BYTES:
            raise BadRequest(f"would be over the limit of {MAX_ARRAY_BYTES >> 20} MiB")
        self.forms[len(self.names)] = dtype, shape if self.calls == 1 else (self.calls, *shape)
        return np.zeros(shape, dtype)
