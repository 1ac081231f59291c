// An instruction named for columns moves elements within rows, and the other way round.
#include <array>
#include <vector>

#include "isa/ame/semantics/bodies.hpp"
#include "isa/ame/semantics/single_square.hpp"

namespace tilesim::ame::semantics {
namespace {

void support_copying(const Execution& e, Slot from, Slot to) {
  support_unpacked(e);
  Execution::support(e.type(from) == e.type(to), "the data operands differ in datatype");
}

/// Each element comes from `source(line, position)` in its own line, or is zero if that is outside.
template <class Source>
void rearrange(Execution& e, Lines lines, Slot from, Source source) {
  const unsigned tile = e.config.tile;
  const std::vector<Bits> a = e.operand(from, Access::read).snapshot();
  const Operand d = e.operand(rd, Access::write);
  for_each_place(e, [&](unsigned line, unsigned position) {
    const std::int64_t taken = source(line, position);
    d.set(index_in(lines, tile, line, position),
          taken >= 0 && taken < tile ? a[index_in(lines, tile, line, taken)] : 0);
  });
}

/// The same in place, for lines that run through both operands.
template <class Source>
void rearrange_pair(Execution& e, Lines lines, Source source) {
  e.require(e.number(rs1) != e.number(rs2), "the two operands are the same register");
  support_copying(e, rs1, rs2);
  const unsigned tile = e.config.tile;
  const std::array pair{e.operand(rs1, Access::update), e.operand(rs2, Access::update)};
  const std::array old{pair[0].snapshot(), pair[1].snapshot()};
  for_each_place(e, [&](unsigned line, unsigned position) {
    for (unsigned half = 0; half < 2; ++half) {
      const unsigned taken = source(half * tile + position);
      pair[half].set(index_in(lines, tile, line, position),
                     old[taken / tile][index_in(lines, tile, line, taken % tile)]);
    }
  });
}

}  // namespace

void broadcast(Execution& e, Lines lines) {
  support_copying(e, rs2, rd);
  const std::uint32_t chosen = e.x(rs1);
  e.require(chosen < e.config.tile, "the index lies outside the square");
  rearrange(e, lines, rs2, [&](unsigned, unsigned) { return chosen; });
}

void gather(Execution& e, Lines lines) {
  support_copying(e, rs1, rd);
  support_integer_indices(e);
  const unsigned tile = e.config.tile;
  const std::vector<Bits> indices = e.operand(rs2, Access::read).snapshot();
  rearrange(e, lines, rs1, [&](unsigned line, unsigned position) {
    return indices[index_in(lines, tile, line, position)] % tile;
  });
}

void shift(Execution& e, Lines lines) {
  support_copying(e, rs2, rd);
  const std::int64_t offset = static_cast<std::int32_t>(e.x(rs1));
  rearrange(e, lines, rs2, [&](unsigned, unsigned position) { return position + offset; });
}

void zip(Execution& e, Lines lines) {
  const unsigned tile = e.config.tile;
  rearrange_pair(e, lines, [=](unsigned position) { return position % 2 * tile + position / 2; });
}

void unzip(Execution& e, Lines lines) {
  const unsigned tile = e.config.tile;
  rearrange_pair(e, lines,
                 [=](unsigned position) { return position % tile * 2 + position / tile; });
}

}  // namespace tilesim::ame::semantics
