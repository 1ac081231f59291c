"""A source file, with what sets it apart from the others of its build."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TypeAlias

Defines: TypeAlias = Mapping[str, str | int | float]


def macros(defines: Defines | None) -> tuple[str, ...]:
    return tuple(
        f"{name}={int(value) if isinstance(value, bool) else value}"
        for name, value in (defines or {}).items()
    )


@dataclass(frozen=True)
class Source:
    """One file may be given several times, built in different ways."""

    path: str | os.PathLike[str]
    _: KW_ONLY
    defines: Defines | None = field(default=None, hash=False)
    """Macros for this file alone."""
    object: str = ""
    """The name by which a design's `link_with` knows it, if not its stem with `.o`."""
    prefix: str = ""
    """Goes before each symbol that it defines, as IRON's `symbol_prefix` does."""

    def __str__(self) -> str:
        """As the command and contracts spell it."""
        named = {"object": self.object, "prefix": self.prefix}
        return ",".join(
            [os.fspath(self.path)]
            + [f"-D{macro}" for macro in macros(self.defines)]
            + [f"{key}={value}" for key, value in named.items() if value]
        )


File: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = File | Sequence[File]
Sources: TypeAlias = File | Source | Sequence[File | Source]
