"""The machine's arithmetic, lane by lane, on arrays that broadcast together.

Each function is a one-line kernel that is compiled when it is first used, so it gives the very
words that the same `aie::` call gives in yours. Modes default to those of a core after reset.
"""

import functools
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._arrays import Array, bfloat16, type_name
from ._binding import whole
from .arguments import Out
from .errors import BadRequest
from .kernel import Kernel

_TILE = 1024
_C_TYPES = {"float32": "float", "int64": "acc64"}
_SOURCE = """#include <aie_api/aie.hpp>
template <class T> auto load(const T* at) { return aie::load_v<16>(at); }
auto load(const acc64* at) { return aie::accum<acc64, 16>(*reinterpret_cast<const v16acc64*>(at)); }
auto wide(const aie::vector<float, 16>& v) { return aie::accum<accfloat, 16>(v); }
auto wide(const aie::vector<int32, 16>& v) { return aie::accum<acc32, 16>(v); }
auto wide(const aie::accum<acc64, 16>& v) { return v; }

extern "C" void lanes(const void* p0, const void* p1, const void* p2, RESULT* result, int shift) {
  for (int i = 0; i < TILE; i += 16) {
    [[maybe_unused]] const auto a = load(static_cast<const A*>(p0) + i);
    [[maybe_unused]] const auto b = load(static_cast<const B*>(p1) + i);
    [[maybe_unused]] const auto c = load(static_cast<const C*>(p2) + i);
    aie::store_v(result + i, EXPRESSION);
  }
}
"""


@functools.cache
def _kernel(expression: str, types: tuple[str, ...], target: str) -> Kernel:
    names = dict(zip(("RESULT", "A", "B", "C"), types, strict=True))
    aliases = "".join(f"using {key} = {_C_TYPES.get(name, name)};" for key, name in names.items())
    source = _SOURCE.replace('extern "C"', aliases + 'extern "C"')
    return Kernel(text=source, target=target, defines={"TILE": _TILE, "EXPRESSION": expression})


def _apply(
    expression: str,
    operands: list[Array],
    result: DTypeLike,
    target: str,
    rounding: str = "floor",
    saturation: str = "none",
    shift: int = 0,
) -> Array:
    operands = list(np.broadcast_arrays(*operands))
    shape, count = operands[0].shape, operands[0].size
    calls = max(-(-count // _TILE), 1)
    tiles = [np.resize(operand, calls * _TILE) for operand in operands]
    tiles += tiles[:1] * (3 - len(tiles))
    types = (type_name(result), *(type_name(tile.dtype) for tile in tiles))
    ran = _kernel(expression, types, target)(
        *tiles,
        Out(_TILE),
        shift,
        calls=calls,
        rounding=rounding,
        saturation=saturation,
        stack_bytes=8192,
    )
    return ran.raise_for_errors().output.ravel()[:count].reshape(shape)


def _exactly(values: ArrayLike, dtype: DTypeLike) -> Array:
    """Arrays must have the type already, or fit it. Python's own numbers are rounded to it."""
    given = np.asarray(values)
    with np.errstate(invalid="ignore", over="ignore"):
        cast = given.astype(dtype)
        if isinstance(values, np.ndarray) and np.any((cast != given) & (given == given)):
            raise BadRequest(f"the {given.dtype} values are not exact in {cast.dtype}; round them")
    return cast


def _floats(*operands: ArrayLike) -> list[Array]:
    return [_exactly(operand, np.float32) for operand in operands]


def to_bfloat16(x: ArrayLike, *, target: str, rounding: str = "floor") -> Array:
    """Narrows float32."""
    return _apply("wide(a).to_vector<bfloat16>()", _floats(x), bfloat16, target, rounding)


def add(a: ArrayLike, b: ArrayLike, *, target: str) -> Array:
    """The float32 adder, which has no guard bit."""
    return _apply("aie::add(a, b)", _floats(a, b), np.float32, target)


def sub(a: ArrayLike, b: ArrayLike, *, target: str) -> Array:
    return _apply("aie::sub(a, b)", _floats(a, b), np.float32, target)


def mac(accumulator: ArrayLike, a: ArrayLike, b: ArrayLike, *, target: str) -> Array:
    """A float32 accumulator plus the product of two bfloat16."""
    operands = [*_floats(accumulator), _exactly(a, bfloat16), _exactly(b, bfloat16)]
    return _apply("aie::mac(wide(a), b, c).to_vector<float>()", operands, np.float32, target)


def mul(
    a: ArrayLike,
    b: ArrayLike,
    *,
    target: str,
    rounding: str = "floor",
    accuracy: Literal["safe", "fast", "low"] = "safe",
) -> Array:
    """The float32 product, as its sum of bfloat16 limbs."""
    if accuracy not in ("safe", "fast", "low"):
        raise BadRequest(f"accuracy is safe, fast or low, not '{accuracy}'")
    product = f"aie::accum<accfloat, 16>(mul_elem_16_accuracy_{accuracy}(a, b)).to_vector<float>()"
    return _apply(product, _floats(a, b), np.float32, target, rounding)


def srs(
    accumulator: ArrayLike,
    shift: int,
    dtype: DTypeLike,
    *,
    target: str,
    rounding: str = "floor",
    saturation: str = "none",
) -> Array:
    """Shift, round and saturate: from an acc32 to 8 bits, or from an acc64 to 16 or 32."""
    lanes = _exactly(accumulator, np.int32 if np.dtype(dtype).itemsize == 1 else np.int64)
    return _apply(
        "wide(a).to_vector<RESULT>(shift)",
        [lanes],
        dtype,
        target,
        rounding,
        saturation,
        whole(shift, "shift", most=59),
    )


def exp2(x: ArrayLike, *, target: str = "aie2p") -> Array:
    """The built-in approximation, from float32 to bfloat16."""
    return _apply("aie::exp2<bfloat16>(a)", _floats(x), bfloat16, target)


def tanh(x: ArrayLike, *, target: str = "aie2p") -> Array:
    """The built-in approximation, from float32 to bfloat16. Between 0.5 and 3 it is assumed."""
    return _apply("aie::tanh<bfloat16>(a)", _floats(x), bfloat16, target)


def inv(x: ArrayLike, *, target: str, rounding: str = "floor") -> Array:
    return _apply("aie::inv(a)", _floats(x), np.float32, target, rounding)


def invsqrt(x: ArrayLike, *, target: str, rounding: str = "floor") -> Array:
    return _apply("aie::invsqrt(a)", _floats(x), np.float32, target, rounding)


@functools.cache
def _block_packer() -> Kernel:
    source = """#include <aie_api/aie.hpp>
    extern "C" void pack(const float* x, bfp16ebs8* y) {
      aie::block_vector_output_buffer_stream<bfp16ebs8, 64> out(y);
      for (int i = 0; i < TILE; i += 64) out << aie::accum<accfloat, 64>(aie::load_v<64>(x + i));
    }"""
    return Kernel(text=source, target="aie2p", defines={"TILE": _TILE})


def to_bfp16(x: ArrayLike, *, rounding: str = "floor") -> Array:
    """AIE2P's bfp16ebs8 bytes: nine for each eight values. accuracy.unpack reads them back."""
    (values,) = _floats(x)
    if values.size % 8 != 0:
        raise BadRequest(f"{values.size} values do not fill blocks of 8")
    calls = max(-(-values.size // _TILE), 1)
    tiles = np.resize(values, calls * _TILE)
    ran = _block_packer()(tiles, Out(_TILE // 8 * 9), calls=calls, rounding=rounding)
    return ran.raise_for_errors().output.ravel()[: values.size // 8 * 9]
