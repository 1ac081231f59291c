"""python -m tilesim.iron: runs a script as Python would, with tilesim as its NPU."""

import argparse
import builtins
import os
import runpy
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType, TracebackType

from ..errors import BadRequest
from . import DEVICES, Session, Unsupported, _seams, install


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m tilesim.iron",
        description="Run an IRON script on a simulated NPU.",
        epilog="The exit status is the script's, but 1 in place of 0 if there is an error finding.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--device", type=str.lower, choices=DEVICES, help="the script's own choice, or else npu2")
    add("--html", type=Path, metavar="FILE", help="write a page on each design that runs")
    add("--json", type=Path, metavar="FILE", help="write the report")
    add("--allow", action="append", default=[], metavar="ID", help="this finding is deliberate")
    add("--werror", action="store_true", help="make each warning an error")
    add(
        "--source",
        action="append",
        default=[],
        metavar="FILE",
        help="the source of an object that is built outside IRON, as in k.cc,-DN=64,object=k64.o",
    )
    add("--aiecc", action="store_true", help="let Peano and aiecc build, and run their binaries")
    add("-m", action="store_true", dest="is_module", help="the script is the name of a module")
    add("command", nargs=argparse.REMAINDER, metavar="script.py [its arguments]")
    return parser


def _check_outputs(outputs: list[Path], inputs: list[str]) -> None:
    """Now, and not after a long run."""
    taken = {Path(path).resolve() for path in inputs}
    for path in outputs:
        if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise BadRequest(f"cannot write '{path}'")
        if path.resolve() in taken or path.suffix == ".py":
            raise BadRequest(f"'{path}' would be overwritten; give the report a file of its own")
        taken.add(path.resolve())


def _run_file(path: str) -> None:
    """runpy would change sys.argv[0], and take __main__ away before threads and atexit run."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    loader = SourceFileLoader("__main__", path)
    vars(module).update(__file__=path, __loader__=loader, __builtins__=builtins)
    exec(compile(loader.get_data(path), path, "exec"), vars(module))


def _scripts_part(frames: TracebackType | None) -> TracebackType | None:
    while frames and any(frames.tb_frame.f_globals is own for own in (globals(), vars(runpy))):
        frames = frames.tb_next
    return frames


def _run(script: str, is_module: bool) -> str | int | None:
    """Returns what to exit with."""
    try:
        if is_module:
            runpy.run_module(script, run_name="__main__", alter_sys=True)
        else:
            _run_file(os.path.abspath(script))
    except SystemExit as leaving:
        return leaving.code
    except Exception as error:
        frames = _scripts_part(error.__traceback__)
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        return 1
    return 0


def _write_reports(session: Session, page: Path | None, report: Path | None) -> None:
    for path, text in (page, session.html), (report, session.json):
        if path:
            path.write_text(text(), "utf-8")


def main() -> str | int | None:
    parser = _parser()
    flags = parser.parse_args()
    command = flags.command[1:] if flags.command[:1] == ["--"] else flags.command
    if not command:
        parser.error("name a script")
    sys.argv = command
    # The script may change its folder.
    page, report = (path and path.absolute() for path in (flags.html, flags.json))
    try:
        if not flags.is_module:
            if not os.path.isfile(command[0]):
                raise BadRequest(f"cannot read the script '{command[0]}'")
            if not getattr(sys.flags, "safe_path", False):
                sys.path[0] = os.path.dirname(os.path.realpath(command[0]))
        session = install(
            flags.device,
            sources=flags.source,
            allow=flags.allow,
            werror=flags.werror,
            timeline=bool(page),
            aiecc=flags.aiecc,
        )
        inputs = [command[0], *(os.fspath(source.path) for source in session.sources)]
        _check_outputs([path for path in (page, report) if path], inputs)
    except (BadRequest, Unsupported) as error:
        parser.exit(2, f"tilesim: {error}\n")
    session.tell(_seams.caveat())
    try:
        status = _run(command[0], flags.is_module)
    finally:
        _write_reports(session, page, report)
    return status or (
        0 if session.ok else "tilesim: the script ended well, but had an error finding"
    )


if __name__ == "__main__":
    sys.exit(main())
