"""Gives each MLIR operation the line of the script that made it."""

import contextlib
import functools
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import aie.iron
from aie import ir

_LIBRARIES = tuple(os.path.dirname(package) + os.sep for package in (ir.__file__, __file__))
_JIT = "aie.utils.compile.jit.compilabledesign"

_for_good = contextlib.ExitStack()


class Site(NamedTuple):
    file: str
    line: int


def _script_site() -> Site | None:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith((*_LIBRARIES, contextlib.__file__)):
        frame = frame.f_back
    return Site(frame.f_code.co_filename, frame.f_lineno) if frame else None


def script_location(*_: object, **__: object) -> Any:
    site = _script_site()
    return ir.Location.file(*site, 0) if site and ir.Context.current else None


def script_name() -> str:
    """The line of the script that is running, by which a design is known."""
    site = _script_site()
    return f"{os.path.basename(site.file)}:{site.line}" if site else "design"


def with_locations(module: Any) -> str:
    return str(module.operation.get_asm(enable_debug_info=True))


def site_of_text(text: str, owner: object) -> Site | None:
    """Where the script that made `owner` spells out this very text."""
    site: Site | None = getattr(owner, "_tilesim_site", None)
    if site is None or not os.path.isfile(site.file):
        return None
    before, found, _ = Path(site.file).read_text("utf-8", "replace").partition(text)
    return Site(site.file, before.count("\n") + 1) if found else None


def _call_from(site: Site, function: Callable[[], object]) -> object:
    """With a frame on the stack that stands at that line."""

    def declaration() -> object:
        return function()

    first_line = site.line - 1  # The call is on the second.
    declaration.__code__ = declaration.__code__.replace(
        co_filename=site.file, co_firstlineno=first_line
    )
    return declaration()


def _resolve_where_declared(kind: Any) -> None:
    """A FIFO or a worker makes its operations only later, when the program is resolved."""
    initialise, resolve = kind.__init__, kind.resolve

    @functools.wraps(initialise)
    def note_site(self: Any, *arguments: object, **keywords: object) -> None:
        self._tilesim_site = _script_site()
        initialise(self, *arguments, **keywords)

    @functools.wraps(resolve)
    def resolve_at_site(self: Any, *arguments: object, **keywords: object) -> object:
        call = functools.partial(resolve, self, *arguments, **keywords)
        site = getattr(self, "_tilesim_site", None)
        return _call_from(site, call) if site else call()

    kind.__init__, kind.resolve = note_site, resolve_at_site


def _keep_locations_in_jit() -> None:
    """The JIT holds a design as text, which it would print without them."""
    plain = ir.Module.__str__

    def text(module: Any) -> str:
        is_for_jit = sys._getframe(1).f_globals.get("__name__") == _JIT
        return with_locations(module) if is_for_jit else plain(module)

    ir.Module.__str__ = text


def trace_to_script() -> None:
    for path in (*_LIBRARIES, contextlib.__file__):
        ir._globals.register_traceback_file_exclusion(path)
    _for_good.enter_context(ir.loc_tracebacks(max_depth=1))
    for kind in vars(aie.iron).values():
        if inspect.isclass(kind) and hasattr(kind, "resolve"):
            _resolve_where_declared(kind)
    _keep_locations_in_jit()
