"""A run on RISC-V keeps its inputs, as one on AIE does."""

from pathlib import Path

import pytest

PROGRAM = r"""#include <stdio.h>
#include "size.def"
#define EMBED(file) __asm__(".data\n.incbin \"" file "\"\n.text")
EMBED("weights.bin");
int words[SIZE];
int main(void) { return fopen("opened.bin", "r") == NULL; }
"""
FILES = {
    "p.c": PROGRAM,
    "size.def": "#define SIZE 1\n",
    "weights.bin": "abcd",
    "opened.bin": "abcd",
    "loaded.bin": "abcd",
    "machine.toml": 'preset = "small"\n',
    "contract.toml": 'source = "p.c"\n',
}


@pytest.fixture
def run(write, tilesim):
    for name, text in FILES.items():
        write(name, text)
    return lambda flags: tilesim(
        "run", "p.c", "--target", "rv32-ame", "--files", ".", *flags.split()
    )


@pytest.mark.parametrize(
    "flags",
    [
        "--trace size.def",
        "--save-elf weights.bin",
        "--dump words:opened.bin",
        "--load words:loaded.bin --dump words:./loaded.bin",
        "--load words:loaded.bin -Dwords=+ --html loaded.bin",
        "--config machine.toml --save-config machine.toml",
        "--save-config contract.toml",
        "--dump words:words.csv",
        "--trace /dev/full",
    ],
)
def test_a_refused_output_leaves_every_file(run, flags):
    done = run(flags)
    assert (done.returncode, "cannot write" in done.text) == (2, True), done.text
    assert {path.name: path.read_text() for path in Path().iterdir()} == FILES


def test_a_saved_machine_replaces_an_earlier_one(run):
    assert run("--tile 8 --save-config machine.toml").returncode == 0
    assert "tile = 8" in Path("machine.toml").read_text()
