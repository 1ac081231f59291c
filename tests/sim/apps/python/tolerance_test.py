import pickle
from types import SimpleNamespace

import ml_dtypes
import numpy as np
import pytest

import tilesim
from tilesim import Tolerance
from tilesim.accuracy import compare

KERNEL = """extern "C" void k(const float* x, float* y, float* z) {
  for (int i = 0; i < 8; ++i) y[i] = x[i] * 1.125f;
  *z = x[0];
}"""


def reference(x):
    return x, x[:, :1]


def an_eighth(x):
    return abs(x) / 7.99, 0


@pytest.fixture
def contract(tmp_path):
    (tmp_path / "k.cc").write_text(KERNEL)
    return lambda tolerance: tilesim.Contract(
        source=tmp_path / "k.cc",
        targets="aie2p",
        calls=3,
        reference=reference,
        tolerance=tolerance,
        arg=[
            {"name": "x", "role": "in", "count": 8},
            {"name": "y", "role": "out", "count": 8},
            {"name": "z", "role": "out", "count": 1},
        ],
    )


def test_a_bound_is_a_function_of_the_inputs(contract):
    assert pickle.loads(pickle.dumps(contract(Tolerance.bounded(an_eighth)))).check()
    assert contract(Tolerance.bounded(lambda x: abs(x).max(1, keepdims=True) / 7.99)).check()
    report = contract(Tolerance.bounded(lambda x: (abs(x) / 8.01, 0), note="too tight")).check()
    assert not report
    assert "too tight" in report.text


def test_a_bound_that_fails_says_why(contract):
    assert "ZeroDivisionError" in contract(Tolerance.bounded(lambda x: 1 / 0)).check().text
    assert "fits no output" in contract(Tolerance.bounded(lambda x: np.ones(5))).check().text


def test_upstreams_own_object_is_taken(contract):
    theirs = SimpleNamespace(rtol=0.06, atol=None, ulps=None, max_mismatch_frac=0.0, note="")
    assert contract(theirs).check()
    assert not contract(Tolerance.relative(0.05)).check()


def test_compare_takes_a_bound_for_each_word():
    got, tolerance = np.float32([1, 2.5]), Tolerance.bounded(abs)
    assert compare(got, [1, 2], tolerance, bound=[0, 0.5])
    assert compare(got, [1, 2], tolerance, bound=0.49).first_bad_index == 1
    assert not compare(got, [1, np.inf], bound=np.inf)
    with pytest.raises(tilesim.BadRequest, match="depends on the inputs"):
        compare(got, [1, 2], tolerance)


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, np.float32, np.float64])
def test_the_default_passes_a_product_and_fails_two_percent(dtype):
    a, b = np.random.default_rng(0).standard_normal((2, 128, 128), np.float32)
    got, exact = a @ b, a.astype(np.float64) @ b
    assert compare(got.astype(dtype), exact)
    for gain in (0.98, 1.02):
        assert not compare((got * gain).astype(dtype), exact)
        for word in exact[0] * 1e-30:
            assert not compare(np.array([word * gain]).astype(dtype), [word])


def test_upstreams_default_has_a_name():
    got = np.array([1.25], ml_dtypes.bfloat16)
    assert compare(got, [1], "upstream")
    assert compare(got, [1], Tolerance.upstream(got.dtype))
    assert not compare(got, [1])
