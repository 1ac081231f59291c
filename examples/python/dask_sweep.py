"""Sweeps the limb multiply over operands of many sizes, on Dask's worker processes.

The kernel travels to the workers by pickle, with its source, and each compiles it once.
"""

from pathlib import Path

import dask
import numpy as np

import tilesim

COUNT = 1024


def worst_error(kernel: tilesim.Kernel, exponent: int) -> float:
    x, y = np.ldexp(np.random.default_rng(0).uniform(1, 2, (2, COUNT)), exponent).astype(np.float32)
    z = kernel(x, y, tilesim.Out(COUNT), COUNT).raise_for_errors().output
    return tilesim.accuracy.error_stats(z, x.astype(np.float64) * y).max_ulp_error


def main() -> None:
    kernel = tilesim.Kernel(Path(__file__).parents[1] / "limb_multiply.cc", target="aie2p")
    exponents = [-62, -56, -48, 0, 48, 62]
    tasks = [dask.delayed(worst_error)(kernel, exponent) for exponent in exponents]
    errors = dask.compute(*tasks, scheduler="processes", num_workers=2, chunksize=1)
    for exponent, error in zip(exponents, errors, strict=True):
        print(f"operands near 2^{exponent}: {error:.2f} ulps at worst")


if __name__ == "__main__":
    main()
