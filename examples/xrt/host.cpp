// Transposes a matrix on the NPU. Its argument is the design.
#include <cstdint>
#include <iostream>
#include <numeric>

#include "xrt/experimental/xrt_elf.h"
#include "xrt/experimental/xrt_ext.h"

constexpr int side = 16, count = side * side;

int main(int argc, char** argv) try {
  const xrt::device device(0);
  const xrt::hw_context context(device, xrt::elf(argc > 1 ? argv[1] : "aie.elf"));
  xrt::ext::kernel kernel(context, "main:sequence");

  xrt::ext::bo x(device, count * sizeof(std::int32_t));
  xrt::ext::bo y(device, count * sizeof(std::int32_t));
  auto* matrix = x.map<std::int32_t*>();
  std::iota(matrix, matrix + count, 0);
  x.sync(XCL_BO_SYNC_BO_TO_DEVICE);

  kernel(x, y).wait2();

  y.sync(XCL_BO_SYNC_BO_FROM_DEVICE);
  const auto* result = y.map<std::int32_t*>();
  int errors = 0;
  for (int i = 0; i < count; ++i) errors += result[i] != matrix[i % side * side + i / side];
  std::cout << (errors == 0 ? "PASS" : "FAIL") << '\n';
  return errors == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
