// Kernels include this out of habit. It is empty, as in mlir-aie's build: the ADF graph interface
// needs Vitis.
#pragma once
