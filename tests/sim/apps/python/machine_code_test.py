"""Objects and assembly as kernels, from Python."""

import pickle
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from container_support import AddDesign
from object_support import function, write_object

import tilesim

STORE_SCALARS = function("f", "\n".join(f"st r{index}, [p0], #4" for index in range(6)))


def test_an_object_needs_no_target_and_its_scalars_keep_their_types(write):
    kernel = tilesim.Kernel(write_object("k.o", STORE_SCALARS, "aie2"))
    scalars = -1, 1.5, ml_dtypes.bfloat16(1.5), np.int64(5 << 32 | 6), np.int8(-2)
    result = kernel(tilesim.Out(6, dtype=np.int32), *scalars)
    assert result.output.tolist() == [-1, 0x3FC00000, 0x3FC0, 6, 5, -2]
    assert (kernel.target, result.bundles) == ("aie2", [6 * 12 + 6])
    assert tilesim.remarks("k.o").loops == []


def test_a_pickled_kernel_carries_its_object(write):
    stored = pickle.dumps(tilesim.Kernel(write_object("k.o", STORE_SCALARS, "aie2p")))
    Path("k.o").unlink()
    result = pickle.loads(stored)(tilesim.Out(5, dtype=np.int32), *range(6))
    assert result.output.tolist() == [0, 1, 2, 3, 4]
    assert "k.o:f+0x82: error" in str(result.findings[0])


def test_assembly_needs_a_target(write):
    write("k.s", STORE_SCALARS)
    with pytest.raises(tilesim.BadRequest, match="needs a target"):
        tilesim.Kernel("k.s")
    assert tilesim.Kernel("k.s", target="aie2p")(tilesim.Out(6, dtype=np.int32), *range(6)).ok


@pytest.mark.parametrize("files", [("final.xclbin", "insts.bin"), ("aie.elf",)])
def test_a_design_may_be_a_binary(write, files):
    AddDesign().save()
    design = tilesim.Design(*files)
    assert [(each.name, each.bytes) for each in design.signature] == [("arg0", 256), ("arg1", 256)]
    x = np.arange(64, dtype=np.int32)
    result = design(x, tilesim.Out(dtype=np.int32), timeline=True)
    np.testing.assert_array_equal(result.output, x + 5)
    assert "MM2S 0 of (0, 0)" in result.html()
    assert design(x, tilesim.Out(64, dtype=np.int32), x).ok
    assert len(tilesim.remarks(list(files)).builds) == 1
