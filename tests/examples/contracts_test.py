"""Every example kernel under its contract."""

import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("kernel", sorted(EXAMPLES.glob("*.cc")), ids=lambda path: path.stem)
def test_each_example_keeps_its_contract(tilesim, kernel):
    done = tilesim("check", kernel.with_suffix(".toml"), "-j", "1")
    assert (done.returncode, done.json["unreached"]) == (0, []), done.text
    assert {case["target"] for case in done.json["cases"]} == {"aie2", "aie2p"}


@pytest.mark.parametrize(
    ("name", "old", "new", "is_same"),
    [
        ("limb_multiply", "aie::mul(a.low, b.high)", "aie::mul(b.high, a.low)", True),
        ("limb_multiply", "sum = aie::mac(sum, a.middle, b.middle);", "", False),
        ("softmax", "restrict ", "", True),
        ("convolve3x3", "conv_even", "conv_odd", False),
    ],
)
def test_diff_tells_a_harmless_edit_from_a_harmful_one(tilesim, tmp_path, name, old, new, is_same):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    source = tmp_path / f"{name}.cc"
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    done = tilesim(
        "diff", source.with_suffix(".toml"), "--baseline-sources", EXAMPLES, "-k", "aie2p"
    )
    assert done.returncode == (0 if is_same else 1), done.text
    assert any(case["words_differ"] for case in done.json["cases"]) != is_same


def changes(mutants, **wanted):
    return {one["change"].split(":")[0] for one in mutants if wanted.items() <= one.items()}


@pytest.mark.parametrize("name", ["convolve3x3", "matmul_int8"])
def test_an_exact_contract_kills_every_mutant_that_changes_a_word(tilesim, name):
    done = tilesim("mutate", EXAMPLES / f"{name}.toml", "-k", "aie2p")
    assert done.returncode == 0, done.text
    assert {"drop a term", "skip the tail", "flip one low bit"} <= changes(
        done.json["mutants"], killed=True
    )


def test_a_dropped_limb_is_caught_and_swapped_factors_are_not(tilesim):
    mutants = tilesim("mutate", EXAMPLES / "limb_multiply.toml", "-k", "aie2p").json["mutants"]
    assert "drop a low limb" in changes(mutants, killed=True) - changes(mutants, killed=False)
    assert "swap two loads" in changes(mutants, killed=False)
