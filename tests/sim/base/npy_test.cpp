#include "sim/base/npy.hpp"

#include <doctest/doctest.h>

#include <random>

#include "sim/errors.hpp"

namespace tilesim {

namespace {

std::string encoded(const Array& array) { return npy_header(array).append(as_text(array.bytes)); }
Array decoded(const std::string& file) { return decode_npy({file.begin(), file.end()}); }

}  // namespace

TEST_CASE("a .npy file that is cut anywhere is refused") {
  const std::string file = encoded(random_array(ElementType::float32, 6, 1));
  CHECK(decoded(file).bytes == random_array(ElementType::float32, 6, 1).bytes);
  for (std::size_t size = 0; size < file.size(); ++size) {
    CHECK_THROWS_WITH_AS(decoded(file.substr(0, size)), doctest::Contains("cut short"), BadRequest);
  }
}

TEST_CASE("a damaged .npy header is refused, or still accounts for every byte") {
  Array array = random_array(ElementType::int16, 24, 1);
  array.shape = {2, 3, 4};
  const std::string file = encoded(array);
  std::mt19937 generator(1);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = file;
    damaged[generator() % 80] = static_cast<char>(generator());
    try {
      const Array read = decoded(damaged);
      std::uint64_t count = 1;
      for (const std::uint64_t extent : read.shape) count *= extent;
      CHECK(read.count() == count);
    } catch (const BadRequest&) {
      ++refused;
    }
  }
  CHECK(refused > 1000);
}

}  // namespace tilesim
