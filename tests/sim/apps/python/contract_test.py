"""Contracts with Python references, and the examples that scale out."""

import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tilesim

EXAMPLES = Path(__file__).parents[4] / "examples"
SOURCE = """extern "C" void split(const int16* x, int k, int16* low, int32* total) {
  for (int i = 0; i < 8; ++i) {
    low[i] = x[i] & k;
    *total += x[i];
  }
}"""


def split(x, k, total):
    assert (x.shape, x.dtype, k, total.shape) == ((3, 8), np.int64, 15, (1,))
    return x & k, total + x.sum()


@pytest.fixture
def contract(tmp_path):
    (tmp_path / "split.cc").write_text(SOURCE)
    arguments = [
        {"name": "x", "role": "in", "count": 8},
        {"name": "k", "role": "param", "value": np.int32(15)},
        {"name": "low", "role": "out", "count": 8, "type": np.int16},
        {"name": "total", "role": "inout", "count": 1, "value": 7},
    ]
    keys = {"source": tmp_path / "split.cc", "targets": ["aie2"], "calls": 3, "arg": arguments}
    return lambda reference, **more: tilesim.Contract(reference=reference, **keys, **more)


def test_a_callable_is_the_reference_and_its_cases_pickle(contract):
    (case,) = pickle.loads(pickle.dumps(contract(split).cases))
    report = pickle.loads(pickle.dumps(case.verify(data="random", seeds=2)))
    assert (report.cases[0]["n_checked"], str(case)) == (2 * 25, "split/8x3/aie2")


def test_a_failure_is_an_assertion_with_the_line_that_repeats_it(contract):
    contract = contract(lambda x, k, total: (x & k, total))
    with pytest.raises(AssertionError, match=r"total\[0\] is") as failure:
        contract.cases[0].verify()
    (line,) = re.findall("to reproduce: (.*)", str(failure.value))
    with pytest.raises(AssertionError, match=r"total\[0\] is"):
        eval(line)


def hang(*_):
    while True:
        pass


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: None, "must return 2 arrays"),
        (lambda x, k, total: (x[0], total), "8 values for an output of 24"),
        (hang, "hung for 1 s"),
    ],
)
def test_a_faulty_reference_fails_its_case_with_a_message(contract, reference, message):
    report = contract(reference, reference_seconds=1).check()
    assert not report
    assert message in report.cases[0]["message"]


def test_a_misspelt_key_gets_the_callers_file_and_line(contract):
    with pytest.raises(
        tilesim.BadRequest, match=r"contract_test\.py:\d+: .*did you mean 'rounding'"
    ):
        contract(split, rouding="ceil")


def test_diff_and_mutate(contract, tmp_path):
    exact = contract(split)
    assert {one["killed"] for one in exact.mutate().json["mutants"] if not one["equivalent"]} == {
        True
    }

    (tmp_path / "base").mkdir()
    (tmp_path / "base/sigmoid_table.cc").write_text((EXAMPLES / "sigmoid_table.cc").read_text())
    report = tilesim.Contract(EXAMPLES / "sigmoid_table.toml").diff(tmp_path / "base", k="aie2p")
    assert [(case["words_differ"], case["same_code"]) for case in report.cases] == [(0, True)]


def test_a_callable_stands_in_for_a_files_reference():
    assert not tilesim.Contract(EXAMPLES / "sigmoid_table.toml", reference=lambda x, n: x).check(
        "aie2p"
    )


def python(*words):
    return subprocess.run(
        [sys.executable, *words], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def test_the_cases_spread_over_xdist_workers():
    printed = python("-m", "pytest", "-v", "-n", "2", EXAMPLES / "python/test_softmax.py")
    assert "4 passed" in printed
    assert set(re.findall(r"\[(gw\d)\].* PASSED", printed)) == {"gw0", "gw1"}


def test_the_sweep_runs_on_dask():
    errors = dict(re.findall(r"2\^(\S+): (\S+)", python(EXAMPLES / "python/dask_sweep.py")))
    # Scaling by a power of two changes nothing, until the low limbs' products underflow.
    assert errors["-48"] == errors["0"] == errors["62"]
    assert float(errors["0"]) < 2.5 < float(errors["-62"])
