#pragma once

#include <cstdint>

#include "sim/aie/binary/assembler/object_builder.hpp"
#include "sim/aie/binary/assembler/scanner.hpp"

namespace tilesim::binary {

/// With the operators and precedence of LLVM's assembler, in 64 bits.
Value read_expression(Scanner& line, ObjectBuilder& builder);

/// One that must be a number by now, from `lowest` to `highest`.
std::int64_t read_number(Scanner& line, ObjectBuilder& builder, std::int64_t lowest = INT64_MIN,
                         std::int64_t highest = INT64_MAX);

}  // namespace tilesim::binary
