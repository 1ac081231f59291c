"""How near is right, by the names of mlir-aie's aie.utils.verify.Tolerance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from numpy.typing import DTypeLike

from ._arrays import type_name
from ._lib import engine


@dataclass(frozen=True)
class Tolerance:
    """A contract's `tolerance`, with the same keys. With none set, words must be equal."""

    rtol: float | None = None
    atol: float | None = None
    ulps: int | None = None
    range_frac: float | None = None
    max_mismatch_frac: float = 0.0
    note: str = ""
    bound: Callable[..., Any] | None = None

    @property
    def kind(self) -> Literal["exact", "ulps", "relative", "bound"]:
        if self.bound is not None:
            return "bound"
        if self.ulps is not None:
            return "ulps"
        return "exact" if self.rtol is None and self.atol is None else "relative"

    @classmethod
    def exact(cls, *, note: str = "") -> "Tolerance":
        return cls(note=note)

    @classmethod
    def bf16_ulps(
        cls, n: int = 1, *, atol: float | None = None, max_mismatch_frac: float = 0, note: str = ""
    ) -> "Tolerance":
        """Within n bfloat16 steps of the correctly rounded reference, or nearer than atol."""
        return cls(None, atol, n, None, max_mismatch_frac, note)

    @classmethod
    def relative(
        cls,
        rtol: float,
        atol: float | None = None,
        *,
        range_frac: float | None = None,
        max_mismatch_frac: float = 0,
        note: str = "",
    ) -> "Tolerance":
        """|a - b| < max(atol, rtol * (|a| + |b|))."""
        return cls(rtol, atol, None, range_frac, max_mismatch_frac, note)

    @classmethod
    def lsb(cls, n: int = 1, *, max_mismatch_frac: float = 0, note: str = "") -> "Tolerance":
        """Integers that are at most n apart."""
        return cls.relative(0, n + 0.5, max_mismatch_frac=max_mismatch_frac, note=note)

    @classmethod
    def bounded(
        cls, bound: Callable[..., Any], *, max_mismatch_frac: float = 0, note: str = ""
    ) -> "Tolerance":
        """`bound` takes the reference's arguments, and returns the most that each word may be off.

        It returns an array that broadcasts to (calls, count), or a tuple with one for each output.
        """
        return cls(bound=bound, max_mismatch_frac=max_mismatch_frac, note=note)

    @classmethod
    def upstream(cls, dtype: DTypeLike) -> "Tolerance":
        """mlir-aie's default for the type. For bfloat16 it passes a word that is 29% too large."""
        return cls(engine.upstream_rtol(type_name(dtype)), note="mlir-aie's default")


def tolerance_keys(tolerance: Any) -> Any:
    """As a contract writes it. mlir-aie's own Tolerance will do, since its fields are these."""
    if isinstance(tolerance, str | Mapping) or not hasattr(tolerance, "max_mismatch_frac"):
        return tolerance
    keys = {field.name: getattr(tolerance, field.name, None) for field in fields(Tolerance)}
    return {key: value for key, value in keys.items() if value is not None}
