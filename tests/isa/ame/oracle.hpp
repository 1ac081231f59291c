// Slow, obvious arithmetic in Boost.Multiprecision. It shares no code with isa/, and follows the
// formulas of the Ztt specification and, where that is silent, docs/ame/choices.md.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "tests/isa/ame/types.hpp"

namespace tilesim::ame_test::oracle {

struct Lane {
  Element a, b, d;
};

using Formula = Result (*)(const Lane&);

/// By an elementwise mnemonic's stem, as in "madd". There is also "divide", for a / b.
Formula formula(std::string_view stem);

Result convert(Element from, Type to);

/// What rounding gives for the true value of "mexp2", "mlog2", "msin", "mcos" or "mtanh", made
/// smaller and larger by one part in 2^60. A sine's or cosine's argument is below 2^130.
std::array<Result, 2> bounds(std::string_view stem, Element argument, Type to);

/// One element of a matrix multiply.
Result dot(Element seed, std::span<const Element> a, std::span<const Element> b, bool subtracts);

}  // namespace tilesim::ame_test::oracle
