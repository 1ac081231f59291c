"""Transposes a matrix on the NPU. Its argument is the design."""

import sys
from array import array

import pyxrt

device = pyxrt.device(0)
context = pyxrt.hw_context(device, pyxrt.elf(sys.argv[1]))
kernel = pyxrt.ext.kernel(context, "main:sequence")

matrix = array("i", range(256))
x = pyxrt.ext.bo(device, 4 * len(matrix))
y = pyxrt.ext.bo(device, 4 * len(matrix))
x.write(matrix, 0)
x.sync(pyxrt.xclBOSyncDirection.XCL_BO_SYNC_BO_TO_DEVICE)

kernel(x, y).wait2()

y.sync(pyxrt.xclBOSyncDirection.XCL_BO_SYNC_BO_FROM_DEVICE)
result = y.map().cast("i")
assert list(result) == [matrix[i % 16 * 16 + i // 16] for i in range(256)]
print("PASS")
