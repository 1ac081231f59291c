"""The same test for a device and for none: pytest --tilesim=npu2 examples/iron"""

import aie.iron as iron
import numpy as np
import pytest
from scale import triple


@pytest.mark.parametrize("size", [256, 4096])
def test_triple(size):
    x = iron.randint(-10000, 10000, (size,), dtype=np.int16, device="npu")
    y = iron.zeros_like(x)
    triple(x, y, size=size)
    np.testing.assert_array_equal(y.numpy(), 3 * x.numpy())
