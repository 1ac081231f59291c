#pragma once

#include "sim/aie/design/mlir/syntax.hpp"

// How each operation is printed, as a pattern over the parts of its generic form.
//
//   %1  ^1  #1  %arg1   An operand, a successor, a region, an argument of the first region. Where
//                       there are `operandSegmentSizes`, %1 is a group of operands.
//   %1..                That one and all after it. There are `%last` and `%but_last` too.
//   !1  !arg1  !results Their types.
//   %2.key              The operands, in groups of the sizes that an attribute lists.
//   $key  @key          An attribute's value, and the same as a symbol.
//   $key.items          The items of an array.
//   $key.2              The same, with group 2 of the operands in place of the dynamic ones.
//   $key.inputs         Of a function's type, and likewise `.results`.
//   $key.Name           An enumerator of that enumeration, and `.word` one that spells its name.
//   $results            How many results there are.
//   ?(...)              Only if all that it names is there, and is no empty list.
//   each(...)           Once for each item of the lists that it names.
//
// The attributes that a pattern does not name follow it, as a dictionary.
namespace tilesim::design {

using Pattern = std::vector<Term>;

/// The first applies whose parts the operation has. Empty for an unknown operation.
std::span<const Pattern> custom_forms(std::string_view name);

std::optional<std::string_view> enumerator(std::string_view enumeration, std::int64_t number);

}  // namespace tilesim::design
