"""What Peano is predicted to make of a kernel or a design. Nothing is run."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from typing_extensions import Unpack

from ._binding import whole
from ._lib import engine
from ._recipe import BuildOptions, Recipe
from .errors import BadRequest
from .result import Finding, findings_of
from .source import File, Source, Sources


@dataclass(frozen=True)
class Remarks:
    """What `tilesim remarks` would print, and the JSON that it would write."""

    text: str = field(repr=False)
    report: dict[str, Any] = field(repr=False)

    @classmethod
    def parse(cls, report: str, text: str) -> "Remarks":
        return cls(text, json.loads(report))

    @property
    def builds(self) -> list[dict[str, Any]]:
        """One for each entry, or for each distinct core program."""
        return list(self.report["builds"])

    @property
    def loops(self) -> list[dict[str, Any]]:
        """Of all the builds, each with its `ii`, `stages`, `bound`, `levers` and `schedule`."""
        return [loop for build in self.builds for loop in build["loops"]]

    @property
    def findings(self) -> list[Finding]:
        return findings_of(self.report)

    def __str__(self) -> str:
        return self.text


def folder(baseline_sources: File | None) -> Path | None:
    return None if baseline_sources is None else Path(baseline_sources)


def remarks(
    source: Sources = (),
    *,
    target: str = "",
    entry: str | Sequence[str] = "",
    text: str | None = None,
    stack_bytes: int | None = None,
    device: str = "",
    baseline_sources: File | None = None,
    **options: Unpack[BuildOptions],
) -> Remarks:
    """`tilesim remarks`, on sources as `Kernel` takes them, or on a `.mlir` file and kernels."""
    recipe = Recipe.of(source, target, entry, **options).with_text("<text>", text)
    paths = [Path(one.path) if isinstance(one, Source) else one for one in recipe.sources]
    if any(map(engine.is_of_a_design, paths)):
        if entry or stack_bytes is not None:
            raise BadRequest("a design says what its cores call, and gives them their stacks")
        return Remarks.parse(*recipe.design_build(device, "").remarks(folder(baseline_sources)))
    if device:
        raise BadRequest("a kernel needs a target, aie2 or aie2p, and has no device")
    budget = whole(1024 if stack_bytes is None else stack_bytes, "stack_bytes")
    return Remarks.parse(*recipe.for_a_kernel().build().remarks(budget, folder(baseline_sources)))
