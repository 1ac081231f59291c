"""A compiled kernel, called on arrays."""

import functools
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TypeAlias, TypedDict

from typing_extensions import Unpack

from ._binding import Binding, Parameter, whole
from ._lib import engine
from .arguments import Argument
from .errors import BadRequest
from .result import Finding, Result

Paths: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


class RunOptions(TypedDict, total=False):
    calls: int
    rounding: str | None
    saturation: str
    stack_bytes: int
    max_cycles: int


@dataclass(frozen=True)
class _Recipe:
    sources: tuple[Path, ...]
    target: str
    entries: tuple[str, ...]
    defines: tuple[str, ...]
    include_dirs: tuple[Path, ...]
    max_stages: int | None
    aie_api: Path | None
    files: tuple[tuple[Path, bytes], ...]
    forced_includes: tuple[Path, ...] = ()

    def build(self) -> engine.Kernel:
        return engine.Kernel(
            self.sources,
            self.target,
            self.entries,
            self.defines,
            self.include_dirs,
            self.forced_includes,
            self.max_stages,
            self.aie_api,
            dict(self.files),
        )


# A worker that is sent the same kernel with every task compiles it once.
_build_once = functools.lru_cache(maxsize=32)(_Recipe.build)


def _absolute(paths: Paths) -> tuple[Path, ...]:
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return tuple(Path(path).absolute() for path in several)


class Kernel:
    """Sources compiled for one target. Compile once, and call it often.

    Give either `source`, one file or several, or `text`. `entry` may be left out when there is one
    extern "C" function, and may list several for `run`. A pickled kernel carries its sources and
    headers as they were compiled, so it needs no shared disk.
    """

    def __init__(
        self,
        source: Paths = (),
        *,
        target: str,
        entry: str | Sequence[str] = "",
        defines: Mapping[str, str | int | float] | None = None,
        include_dirs: Paths = (),
        forced_includes: Paths = (),
        max_stages: int | None = None,
        aie_api: str | os.PathLike[str] | None = None,
        text: str | None = None,
    ) -> None:
        written = () if text is None else ((Path("<text>"), text.encode()),)
        recipe = _Recipe(
            _absolute(source) + tuple(path for path, _ in written),
            target,
            (entry,) if isinstance(entry, str) else tuple(entry) or ("",),
            tuple(
                f"{name}={int(value) if isinstance(value, bool) else value}"
                for name, value in (defines or {}).items()
            ),
            _absolute(include_dirs),
            None if max_stages is None else whole(max_stages, "max_stages", 1, 64),
            None if aie_api is None else Path(aie_api).absolute(),
            written,
            _absolute(forced_includes),
        )
        self._compiled = recipe.build()
        self._recipe = replace(recipe, files=tuple(self._compiled.files().items()))

    @property
    def target(self) -> str:
        return self._compiled.target()

    @property
    def entries(self) -> list[str]:
        return [name for name, _ in self._compiled.signatures()]

    @property
    def warnings(self) -> str:
        """The compiler's, as it printed them."""
        return self._compiled.warnings()

    def __call__(self, *arguments: Argument, **options: Unpack[RunOptions]) -> Result:
        """Calls the first entry, with an argument for each parameter. See `run` for the options."""
        return self.run([(self.entries[0], arguments)], **options)

    def run(
        self,
        steps: Sequence[tuple[str, Sequence[Argument]]],
        *,
        calls: int = 1,
        rounding: str | None = None,
        saturation: str = "none",
        stack_bytes: int = 1024,
        max_cycles: int = 10**10,
    ) -> Result:
        """Calls entries one after another, `calls` times over, on a core fresh from reset."""
        binding = Binding(whole(calls, "calls", 1))
        bound = []
        for name, arguments in steps:
            if name not in self.entries:
                raise BadRequest(f"'{name}' is not among the entries {self.entries}")
            entry = self.entries.index(name)
            self._compiled.check_argument_count(entry, len(arguments))
            parameters = map(Parameter._make, self._compiled.signatures()[entry][1])
            bound.append((entry, list(map(binding.add, parameters, arguments))))

        words, report_text, text, printed = self._compiled.run(
            bound,
            binding.calls,
            rounding,
            saturation,
            whole(stack_bytes, "stack_bytes"),
            whole(max_cycles, "max_cycles", most=2**64 - 1),
        )
        report = json.loads(report_text)
        findings = [
            Finding(*(finding[part.name] for part in fields(Finding)))
            for finding in report["findings"]
        ]
        return Result(binding.outputs(words), report["cycles"], findings, printed, report, text)

    def __getstate__(self) -> _Recipe:
        return self._recipe

    def __setstate__(self, recipe: _Recipe) -> None:
        self._recipe = recipe
        self._compiled = _build_once(recipe)

    def __repr__(self) -> str:
        return f"<Kernel {', '.join(self.entries)} for {self.target}>"
