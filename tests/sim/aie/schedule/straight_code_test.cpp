// Two ways to write the same machine instructions must take the same cycles.
#include <doctest/doctest.h>

#include "tests/support/guest.hpp"

namespace tilesim::test {
namespace {

std::uint64_t cycles_of(const std::string& body) {
  const Guest guest(Architecture::aie2, R"(#include <aie_api/aie.hpp>
    extern "C" void f(const int8* x, int8* y, unsigned low, unsigned high) {)" +
                                            body + "}");
  return guest.call({in(std::vector<int>(64)), out<int>(16), number(5), number(6)}).cycles.at(0);
}

}  // namespace

TEST_CASE("two words make a 64-bit mask at no cost") {
  const auto selecting = [](const std::string& mask) {
    return cycles_of("aie::store_v(y, aie::select(int8(0), int8(1), aie::mask<64>::from_uint64(" +
                     mask + ")));");
  };
  CHECK(selecting("uint64_t{high} << 32 | low") == selecting("uint64_t{6} << 32 | 5"));
}

TEST_CASE("a floor load of one granule costs what a plain load does") {
  const auto copying = [](const std::string& load) {
    return cycles_of("aie::store_v(y, aie::" + load + "<32>(x));");
  };
  CHECK(copying("load_floor_v") == copying("load_v"));
}

TEST_CASE("of two loads with equal chains, the order in the source does not matter") {
  const std::string a = "const auto a = aie::load_v<64>(x);";
  const std::string b = "const auto b = aie::load_v<64>(x + 128);";
  const std::string rest = "aie::store_v(y, aie::sub(aie::add(a, b), aie::max(b, int8(3))));";
  CHECK(cycles_of(a + b + rest) == cycles_of(b + a + rest));
}

}  // namespace tilesim::test
