// The entry that libFuzzer calls. parser_test.cpp drives it too, from a seed.
#include "sim/design/run_design.hpp"
#include "sim/errors.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const tilesim::ArrayDesign design({"aie.mlir", std::string(data, data + size)});
  } catch (const tilesim::BadRequest&) {
    return 0;
  } catch (const tilesim::CannotBuild&) {
    return 0;
  }
  return 0;
}
