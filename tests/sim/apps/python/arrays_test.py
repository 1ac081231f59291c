"""The lane arithmetic and the accuracy helpers, against NumPy and the documented rules."""

import ml_dtypes
import numpy as np
import pytest

from tilesim import BadRequest, accuracy, lanes

bfloat16 = ml_dtypes.bfloat16
RANDOM = np.random.default_rng(5).normal(size=(3, 700)).astype(np.float32)


@pytest.mark.parametrize("target", ["aie2", "aie2p"])
def test_narrowing_floors_unless_it_is_told_not_to(target):
    nearest = lanes.to_bfloat16(RANDOM, target=target, rounding="conv_even")
    assert np.array_equal(nearest, RANDOM.astype(bfloat16))
    above = nearest.astype(np.float32) > RANDOM
    floor = np.where(above, np.nextafter(nearest, bfloat16(-np.inf)), nearest)
    assert np.array_equal(lanes.to_bfloat16(RANDOM, target=target), floor)


def test_the_adder_has_no_guard_bit():
    assert lanes.sub(1, [1 - 2**-24, 0.5], target="aie2p").tolist() == [0, 0.5]
    assert lanes.add(np.float32([[1], [2]]), [10, 20], target="aie2").tolist() == [
        [11, 21],
        [12, 22],
    ]
    assert lanes.add([], 1, target="aie2").shape == (0,)


@pytest.mark.parametrize("target", ["aie2", "aie2p"])
def test_products(target):
    a, b = RANDOM[:2].astype(bfloat16)
    assert np.array_equal(
        lanes.mac(0, a, b, target=target), a.astype(np.float32) * b.astype(np.float32)
    )
    assert lanes.mac(3, 2, 5, target=target) == 13

    exact = RANDOM[0].astype(np.float64) * RANDOM[1]
    worst = [
        np.abs(
            lanes.mul(*RANDOM[:2], target=target, rounding="conv_even", accuracy=level) / exact - 1
        ).max()
        for level in ("safe", "low")
    ]
    assert worst[0] < 2**-21 < worst[1] < 2**-15


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32])
def test_srs_rounds_and_saturates(dtype):
    limits = np.iinfo(dtype)
    sums = np.concatenate([np.arange(-40, 40), np.int64([limits.min, limits.max]) * 64])
    nearest = lanes.srs(sums, 3, dtype, target="aie2", rounding="conv_even", saturation="saturate")
    assert np.array_equal(nearest, np.rint(sums / 8).clip(limits.min, limits.max))
    assert np.array_equal(lanes.srs(sums, 3, dtype, target="aie2"), (sums >> 3).astype(dtype))


def test_built_in_functions():
    assert lanes.exp2([0.5, 3]).tolist() == [1.5, 8]
    assert lanes.tanh([0.25, -4]).tolist() == [0.25, -1]
    assert lanes.inv([4], target="aie2p") == 0.25
    assert lanes.invsqrt([4], target="aie2p") == 0.5


def test_a_block_shares_its_largest_exponent():
    packed = lanes.to_bfp16([64, -3, 1.75, 0, 0, 0, 0, 0], rounding="conv_even")
    assert packed.view(np.int8).tolist() == [133 - 256, 64, -3, 2, 0, 0, 0, 0, 0]
    assert accuracy.unpack(packed, "bfp16ebs8").tolist() == [64, -3, 2, 0, 0, 0, 0, 0]
    assert accuracy.unpack(np.uint8([0xF2]), "int4").tolist() == [2, -1]


def test_an_array_is_never_rounded_behind_the_users_back():
    with pytest.raises(BadRequest, match="not exact in float32"):
        lanes.add(np.float64([0.1]), 1, target="aie2")


def test_round_to_rounds_once():
    just_past_a_tie = 1 + 2**-8 + 2**-40
    assert accuracy.round_to([just_past_a_tie], bfloat16).tolist() == [1 + 2**-7]
    assert np.array_equal(accuracy.round_to(RANDOM, "bf16"), RANDOM.astype(bfloat16))


def test_ulps_over_the_whole_domain():
    positive = accuracy.all_bf16()[:0x7F81]
    assert np.array_equal(accuracy.ulp_distance(positive, 0), np.arange(0x7F81))
    assert np.array_equal(
        accuracy.ulp_size(positive[:-2], bfloat16), np.diff(positive[:-1].astype(float))
    )
    with pytest.raises(BadRequest, match="NaN"):
        accuracy.ulp_distance(accuracy.all_bf16(), 0)


def test_error_stats_and_compare():
    got, exact = np.array([1, 2, np.inf], bfloat16), [1, 2 + 3 * 2**-6, np.inf]
    stats = accuracy.error_stats(got, exact)
    assert (stats.max_ulp, stats.worst_index, stats.ulp_histogram) == (3, 1, {0: 2, 3: 1})
    assert not accuracy.compare(got, exact)
    assert accuracy.compare(got, exact, ulps=3)
    assert accuracy.compare(got, exact, ulps=2).first_bad_index == 1
    with pytest.raises(BadRequest, match="did you mean 'ulps'"):
        accuracy.compare(got, exact, ulp=3)
    with pytest.raises(BadRequest, match="2 references"):
        accuracy.error_stats(got, [1, 2])
