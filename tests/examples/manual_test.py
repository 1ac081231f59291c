"""The manual's console sessions are run, and must print what they show. "..." stands for any text.

This keeps the manual true. It is no oracle for the words or the cycles, which have their own tests.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "docs/lessons").glob("*.md"))


def sessions_of(page):
    """Each command, with the lines that the page shows for it."""
    blocks = "".join(re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S))
    parts = [part.splitlines() for part in ("\n" + blocks.replace("\\\n", "")).split("\n$ ")[1:]]
    assert parts
    return [(command, shown) for command, *shown in parts]


@pytest.fixture
def replay(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "build").symlink_to(Path(os.environ["TILESIM"]).parent)
    path = f"{tmp_path / 'build'}:{os.environ['PATH']}"

    def replay_page(page, folder="."):
        commands, shown = zip(*sessions_of(page), strict=True)
        script = "exec 2>&1\n" + "\nprintf '\\f'\n".join(commands)
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=tmp_path / folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        printed = done.stdout.split("\f")
        for command, lines, text in zip(commands, shown, printed, strict=True):
            patterns = [".*".join(map(re.escape, line.split("..."))) for line in lines]
            assert re.search(r"\n(?:.*\n)*?".join(patterns) + "$", text, re.M), f"{command}\n{text}"
        return printed

    return replay_page


@pytest.mark.parametrize("page", ["README.md", "docs/start/tutorial.md"])
def test_a_page_prints_what_it_shows(replay, page):
    replay(ROOT / page)


def test_the_readmes_design_adds_each_cores_own_step(replay, tmp_path):
    replay(ROOT / "README.md")
    x = np.load(tmp_path / "x.npy")
    assert len(set(x)) > 1000
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), x + 1 + 100)


def findings_in(text):
    return set(re.findall(r": (?:error|warning): .* \[([a-z0-9-]+)\]$", text, re.M))


def finding_ids():
    sources = [path.read_text() for path in ROOT.glob("sim/**/*.?pp")]
    return {
        id
        for text in sources
        for id in re.findall(
            r'Trap \w+\{\s*"([a-z0-9-]+)",\s+(?:Severity::)?(?:error|warning)\b', text
        )
    }


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_trap_springs_and_its_repair_is_clean(replay, lesson):
    printed = replay(lesson, "examples/traps")
    for trap, repair in zip(printed[::2], printed[1::2], strict=True):
        assert findings_in(repair) == set()
        # Only a contract raises nonconforming, so its lesson shows the fault itself.
        if lesson.stem in finding_ids() - {"nonconforming"}:
            assert lesson.stem in findings_in(trap)


def test_each_finding_has_a_lesson_that_the_list_links_to():
    assert {"libcall", "unhandled-trap"} <= finding_ids() <= {path.stem for path in LESSONS}
    listed = (ROOT / "docs/reference/findings.md").read_text()
    assert [path.name for path in LESSONS if f"(lessons/{path.name})" not in listed] == []


def test_the_readmes_table_of_commands_works(tilesim, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    commands = re.findall(r"\| `tilesim ([^`]+)` \|", (ROOT / "README.md").read_text())
    assert len(commands) > 4
    for command in commands:
        words = command.replace("OLD", "examples").split()
        quick = ["-k", "aie2p", "--data", "random"] if words[1].endswith(".toml") else []
        done = tilesim(*words, *quick)
        assert done.returncode == 0, done.text
