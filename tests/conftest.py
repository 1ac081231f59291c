import json
import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    """Each test starts in an empty one."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write():
    """Writes a file in the working folder."""

    def write_file(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())

    return write_file


@pytest.fixture
def tilesim():
    """Runs a command with `--json -`. The result gains `json`, and `text` for all else."""

    def run(*words):
        command = [os.environ["TILESIM"], *map(str, words), "--json", "-"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=280)
        done.json = json.loads(done.stdout) if done.stdout else None
        done.text = done.stderr
        return done

    return run
