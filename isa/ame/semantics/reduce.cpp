#include <utility>
#include <vector>

#include "isa/ame/semantics/bodies.hpp"
#include "isa/ame/semantics/lane_work.hpp"
#include "isa/ame/semantics/single_square.hpp"
#include "isa/ame/semantics/transpose.hpp"

namespace tilesim::ame::semantics {
namespace {

/// Folds all lines side by side, with one elementwise operation for each position in them.
void fold_together(Execution& e, const Operand& source, const Operand& d, Lines lines,
                   Combine combine, bool keeps_partial_results) {
  const LaneOperation& operation = combine == by_sum   ? lanes::add
                                   : combine == by_max ? lanes::max
                                                       : lanes::min;
  const std::size_t tile = e.config.tile, bytes = d.bytes.size(), row = tile * d.type.bits() / 8;
  const std::size_t squares = d.size() / (tile * tile), step = squares * row;
  std::uint8_t* const steps = e.state.spare.grow_to(2 * bytes);
  const bool turns = lines == Lines::rows;
  std::uint8_t* const columns = turns ? steps + bytes : d.bytes.data();
  if (source.type == d.type && d.type.is_integer()) {
    std::memmove(d.bytes.data(), source.bytes.data(), bytes);
  } else {
    compute({lanes::convert, {source}, {source}, d, e.accrued}, e.state);
  }
  if (turns) transpose(d.bytes.data(), columns, squares, tile, d.type.bits());

  const auto at = [&](std::size_t k) { return Operand{d.type, {steps + k * step, step}}; };
  for (std::size_t k = 0; k < tile; ++k) {
    for (std::size_t square = 0; square < squares; ++square)
      std::memcpy(steps + k * step + square * row, columns + (square * tile + k) * row, row);
  }
  // Zeros that follow zeros change nothing more, and a mask leaves many of those.
  bool had_zeros = false;
  for (std::size_t k = 1; k < tile; ++k) {
    const std::uint8_t* const next = steps + k * step;
    const bool has_zeros = next[0] == 0 && std::memcmp(next, next + 1, step - 1) == 0;
    if (std::exchange(had_zeros, has_zeros) && has_zeros) {
      std::memcpy(steps + k * step, next - step, step);
    } else {
      compute({operation, {at(k - 1)}, {at(k)}, at(k), e.accrued}, e.state);
    }
  }
  for (std::size_t k = 0; k < tile; ++k) {
    const std::uint8_t* const results = steps + (keeps_partial_results ? k : tile - 1) * step;
    for (std::size_t square = 0; square < squares; ++square)
      std::memcpy(columns + (square * tile + k) * row, results + square * row, row);
  }
  if (turns) transpose(columns, d.bytes.data(), squares, tile, d.type.bits());
}

/// Folds each line from its first element on, in the destination's type.
void fold(Execution& e, Lines lines, Combine combine, bool keeps_partial_results) {
  const Operand source = e.operand(rs1, Access::read);
  const Operand d = e.operand(rd, Access::write);
  if (e.config.fast_paths && d.type.bits() >= 8)
    return fold_together(e, source, d, lines, combine, keeps_partial_results);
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
