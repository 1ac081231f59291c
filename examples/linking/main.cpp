// Runs a kernel through an installed tilesim's C++ API.
#include <iostream>

#include "sim/run/run.hpp"

int main() try {
  using namespace tilesim;
  const char* text = R"(#include <aie_api/aie.hpp>
    extern "C" void sum(int n) { printf("%d\n", aie::reduce_add(aie::broadcast<int32, 16>(n))); })";
  const Kernel kernel({.sources = {{"sum.cc", {}, text}}, .target = aie::Architecture::aie2p});
  const Scalar three = std::int64_t{3};
  return run(kernel, {.steps = {{.arguments = {three}}}, .output = &std::cout}).error_count() != 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
