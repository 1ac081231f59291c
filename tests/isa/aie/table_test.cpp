#include <doctest/doctest.h>

#include <ostream>

#include "isa/aie/operation.hpp"

namespace tilesim::aie {

TEST_CASE("every row has a name of its own and exists on some architecture") {
  for (const Operation& row : operations()) {
    CAPTURE(row.name);
    CHECK(find_operation(row.name) == &row);
    CHECK(&row_of(row.opcode) == &row);
    CHECK((row.aie2 || row.aie2p));
  }
  CHECK(find_operation("no_such_row") == nullptr);
}

}  // namespace tilesim::aie
