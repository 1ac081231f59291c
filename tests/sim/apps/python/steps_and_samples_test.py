"""`first` and `last`, structured inputs, sources built in several ways, and the static report."""

import pickle

import ml_dtypes
import numpy as np
import pytest

import tilesim
from tilesim import InOut, Out, Same

SOURCE = """#ifndef K
#define K 1
#endif
extern "C" void clear(int* sum) { for (int i = 0; i < 8; i++) sum[i] = 0; }
extern "C" void add(const int* x, int* sum) { for (int i = 0; i < 8; i++) sum[i] += K * x[i]; }
extern "C" void finish(const int* sum, int* y) { for (int i = 0; i < 8; i++) y[i] = -sum[i]; }
extern "C" void gather(const uint8* at, const bfloat16* table, bfloat16* y, int n) {
  for (int i = 0; i < n; i++) y[i] = table[at[i]];
}
"""
X = np.arange(24, dtype=np.int32).reshape(3, 8) ** 2


@pytest.fixture
def source(tmp_path):
    (tmp_path / "sum.cc").write_text(SOURCE)
    return tmp_path / "sum.cc"


def test_any_step_may_bring_the_buffer_that_the_others_share(source):
    kernel = tilesim.Kernel(source, target="aie2p", entry=["clear", "add", "finish"])
    last = ("finish", [Same("sum"), Out((2, 4))])
    for result in (
        kernel(X, InOut(X[2]), calls=3, first=("clear", [Same("sum")]), last=last),
        kernel.run([("add", [X, Same(0)])], calls=3, first=[("clear", [Out(8)])], last=last),
    ):
        assert (result.findings, len(result.cycles)) == ([], 5)
        assert np.array_equal(result["sum"], X.sum(axis=0))
        assert np.array_equal(result["y"], -X.sum(axis=0).reshape(2, 4))
    with pytest.raises(tilesim.BadRequest, match=r"first is \(entry, arguments\)"):
        kernel(X, Out(8), first="clear")


def test_a_reference_sees_every_tile_and_no_scratch(source):
    def contract(reference):
        return tilesim.Contract(
            source=tilesim.Source(source, defines={"K": 2}),
            targets="aie2",
            calls=3,
            first="clear",
            entry="add",
            last={"entry": "finish", "arg": ["sum", {"name": "y", "role": "out", "count": 8}]},
            arg=[
                {"name": "x", "role": "in", "count": 8},
                {"name": "sum", "role": "scratch", "count": 8},
            ],
            reference=reference,
        )

    assert contract(lambda x: -2 * x.sum(axis=0)).check()
    assert not contract(lambda x: -2 * x[:2].sum(axis=0)).check()


def test_one_file_is_built_in_two_ways_and_pickles_so(source):
    tripled = tilesim.Source(source, defines={"K": 3}, prefix="three_")
    kernel = tilesim.Kernel([source, tripled], target="aie2", entry=["add", "three_add"])
    source.unlink()
    steps = [("add", [X[1], InOut(X[0])]), ("three_add", [X[2], Same("sum")])]
    result = pickle.loads(pickle.dumps(kernel)).run(steps)
    assert np.array_equal(result.output, X[0] + X[1] + 3 * X[2])


def lookup(at, table, n):
    return table[at]


def gather(source, sample):
    return tilesim.Contract(
        source=source,
        entry="gather",
        targets="aie2p",
        calls=2,
        arg=[
            {"name": "at", "role": "in", "count": 8},
            {"name": "table", "role": "param", "count": 4},
            {"name": "y", "role": "out", "count": 8},
            {"name": "n", "role": "param", "value": 8},
        ],
        tolerance="exact",
        reference=lookup,
        sample=sample,
    )


def indices(rng, calls):
    return {"at": rng.integers(0, 4, (calls, 8))}


def test_sample_makes_the_only_data_from_the_trials_seed(source):
    assert not gather(source, None).check()
    report = pickle.loads(pickle.dumps(gather(source, indices))).check(seeds=2)
    assert report, report.text
    assert [run["data"] for run in report.cases[0]["runs"]] == ["random", "random"]

    drawn = []

    def both(rng, calls):
        drawn.append(rng.random())
        return [np.full((calls, 8), 3, np.uint8), [0, 0, 0, 1 + 2**-8 + 2**-40]]

    assert gather(source, both).check(seed=7)
    assert drawn == [np.random.default_rng(7).random()]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([np.zeros(16)], r"an array for each of \['at', 'table'\]"),
        ({"at": np.zeros(8)}, "8 values for 'at', which takes 2 x 8"),
        ({"at": np.full(16, 256)}, "uint8 cannot hold"),
        ({"at": np.full(16, 0.5)}, "uint8 cannot hold"),
        ({"y": np.zeros(16, ml_dtypes.bfloat16)}, "the inputs to generate are"),
    ],
)
def test_a_sample_that_does_not_fit_is_refused(source, answer, message):
    with pytest.raises(tilesim.BadRequest, match=message):
        gather(source, lambda rng, calls: answer).check()


def test_a_samples_own_exception_reaches_the_caller(source):
    with pytest.raises(ZeroDivisionError):
        gather(source, lambda rng, calls: 1 / 0).check()


def test_remarks_are_the_commands(source, request):
    found = tilesim.remarks(source, target="aie2p", entry="gather")
    command = request.getfixturevalue("tilesim")
    done = command("remarks", source, "--target", "aie2p", "--entry", "gather")
    assert found.report == done.json
    assert [loop["line"] for loop in found.loops] == [8] * len(found.loops) != []
    assert "gather on aie2p" in str(found)
    assert tilesim.Kernel(source, target="aie2p", entry="gather").remarks() == found
    assert len(tilesim.remarks(text=SOURCE, target="aie2").builds) == 4
    with pytest.raises(tilesim.BadRequest, match="needs a target"):
        tilesim.remarks(source)
