// The entry that libFuzzer calls, for ELF files, archives, assembly and the containers of designs.
#include <cstdint>

#include "tests/sim/aie/binary/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tilesim::test::read_and_list({reinterpret_cast<const char*>(data), size});
  return 0;
}
