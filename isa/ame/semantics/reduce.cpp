#include <vector>

#include "isa/ame/semantics/bodies.hpp"
#include "isa/ame/semantics/single_square.hpp"

namespace tilesim::ame::semantics {
namespace {

/// Folds each line from its first element on, in the destination's type.
void fold(Execution& e, Lines lines, Combine combine, bool keeps_partial_results) {
  const Operand source = e.operand(rs1, Access::read);
  const Operand d = e.operand(rd, Access::write);
  const Arithmetic result = e.arithmetic(d.type, false);
  const unsigned tile = e.config.tile;
  std::vector<Bits> elements = source.snapshot();
  for (Bits& element : elements) element = e.convert(element, source.type, d.type);

  for (std::size_t square = 0; square < elements.size(); square += tile * tile) {
    for (unsigned line = 0; line < tile; ++line) {
      const auto index = [&](unsigned k) { return square + index_in(lines, tile, line, k); };
      for (unsigned k = 1; k < tile; ++k)
        elements[index(k)] = (result.*combine)(value_of(d.type, elements[index(k - 1)]),
                                               value_of(d.type, elements[index(k)]));
      for (unsigned k = 0; k < tile; ++k)
        d.set(index(k), elements[index(keeps_partial_results ? k : tile - 1)]);
    }
  }
}

}  // namespace

void prefix(Execution& e, Lines lines, Combine combine) { fold(e, lines, combine, true); }
void reduce(Execution& e, Lines lines, Combine combine) { fold(e, lines, combine, false); }

void scatter(Execution& e, Lines lines, Combine combine) {
  support_unpacked(e);
  support_integer_indices(e);
  const unsigned tile = e.config.tile;
  const Datatype type = e.type(rs1);
  const std::vector<Bits> a = e.operand(rs1, Access::read).snapshot();
  const std::vector<Bits> indices = e.operand(rs2, Access::read).snapshot();
  const Operand d = e.operand(rd, Access::update);
  const Arithmetic result = e.arithmetic(d.type, type.is_float());
  for_each_place(e, [&](unsigned line, unsigned position) {
    const std::size_t from = index_in(lines, tile, line, position);
    const std::size_t to = index_in(lines, tile, line, indices[from] % tile);
    d.set(to, (result.*combine)(value_of(d.type, d.get(to)), value_of(type, a[from])));
  });
}

}  // namespace tilesim::ame::semantics
