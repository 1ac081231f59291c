"""Runs scripts against the fake of mlir_aie, in the current folder."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

FAKE = Path(__file__).parent / "fake_iron"
START = "from designs import *\n"


def environment(version="early", path=(FAKE,)):
    folders = [*map(str, path), os.environ.get("PYTHONPATH", "")]
    return os.environ | {"FAKE_AIE": version, "PYTHONPATH": os.pathsep.join(folders)}


def python(*arguments, status=0, **settings):
    done = subprocess.run(
        [sys.executable, *arguments], env=environment(**settings), capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


def save(name, text):
    """Line N of the text is line N + 1 of the file."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(START + textwrap.dedent(text).lstrip("\n"))


def run_script(text, *flags, arguments=(), **settings):
    save("script.py", text)
    return python("-m", "tilesim.iron", *flags, "script.py", *arguments, **settings)
