// Loads and stores. Memory is a list of segments, and each holds one or more rows of a register
// image, which the transposing forms stage apart.
#include <algorithm>
#include <cstring>

#include "isa/ame/semantics/bodies.hpp"
#include "isa/ame/semantics/transpose.hpp"

namespace tilesim::ame::semantics {
namespace {

struct Transfer {
  std::span<std::uint8_t> registers;
  unsigned squares;
  unsigned element_bits;
};

bool transposes(Layout layout) {
  return layout == Layout::column_major || layout == Layout::transposed_strided;
}

/// Where a segment starts, as an offset into RAM.
std::uint64_t segment_offset(const Execution& e, unsigned segment) {
  const Work& work = e.outcome.work;
  return e.wrap(work.address + segment * work.stride) - e.memory.base;
}

void check_addresses(const Execution& e, bool is_load) {
  const Work& work = e.outcome.work;
  if (work.address % std::max(work.element_bits / 8, 1U) != 0)
    throw Refusal{Trap{is_load ? Trap::load_address_misaligned : Trap::store_address_misaligned,
                       work.address},
                  "the base address is not a multiple of the element size"};

  const std::uint64_t size = e.memory.bytes.size();
  for (unsigned segment = 0; segment < work.segments; ++segment) {
    const std::uint64_t offset = segment_offset(e, segment);
    if (offset >= size || size - offset < work.segment_bytes)
      throw Refusal{Trap{is_load ? Trap::load_access_fault : Trap::store_access_fault,
                         e.wrap(e.memory.base + std::max(offset, size))},
                    "part of the transfer lies outside memory"};
  }
}

/// Makes every check, and records the segments in the outcome.
Transfer plan(Execution& e, Layout layout, Access access) {
  Work& work = e.outcome.work;
  Transfer transfer{};
  if (layout == Layout::whole_register) {
    transfer = {e.registers(rd, access), 1, e.config.unit_bits};
    work.elements = e.config.square_elements();
    work.element_bits = e.config.unit_bits;
  } else {
    const Operand operand = e.operand(rd, access);
    transfer = {operand.bytes, e.squares(), operand.type.bits()};
  }
  work.address = e.x(rs1);
  work.stride = e.form[rs2] == Field::x ? e.x(rs2) : 0;
  work.segments = layout == Layout::strided              ? e.config.tile
                  : layout == Layout::transposed_strided ? e.config.tile * transfer.squares
                                                         : 1;
  work.segment_bytes = transfer.registers.size() / work.segments;
  check_addresses(e, access == Access::write);
  return transfer;
}

/// Calls `copy(in memory, in the image, bytes)` in ascending order of segment, so that a later
/// segment of a store wins.
template <class Copy>
void for_each_run(const Execution& e, Layout layout, const Transfer& transfer, std::uint8_t* image,
                  Copy copy) {
  const unsigned segments = e.outcome.work.segments;
  const unsigned side_by_side = layout == Layout::strided ? transfer.squares : 1;
  const std::size_t run = e.outcome.work.segment_bytes / side_by_side;
  for (unsigned segment = 0; segment < segments; ++segment) {
    std::uint8_t* start = &e.memory.bytes[segment_offset(e, segment)];
    for (unsigned square = 0; square < side_by_side; ++square)
      copy(start + square * run, image + (square * segments + segment) * run, run);
  }
}

std::uint8_t* image_of(Execution& e, Layout layout, const Transfer& transfer) {
  if (!transposes(layout)) return transfer.registers.data();
  return reinterpret_cast<std::uint8_t*>(e.scratch(transfer.registers.size() / 4 + 1));
}

}  // namespace

void load(Execution& e, Layout layout) {
  const Transfer transfer = plan(e, layout, Access::write);
  std::uint8_t* image = image_of(e, layout, transfer);
  for_each_run(e, layout, transfer, image,
               [](auto* memory, auto* row, std::size_t size) { std::memcpy(row, memory, size); });
  if (transposes(layout))
    transpose(image, transfer.registers.data(), transfer.squares, e.config.tile,
              transfer.element_bits);
}

void store(Execution& e, Layout layout) {
  const Transfer transfer = plan(e, layout, Access::read);
  std::uint8_t* image = image_of(e, layout, transfer);
  if (transposes(layout))
    transpose(transfer.registers.data(), image, transfer.squares, e.config.tile,
              transfer.element_bits);
  for_each_run(e, layout, transfer, image,
               [](auto* memory, auto* row, std::size_t size) { std::memcpy(memory, row, size); });
}

}  // namespace tilesim::ame::semantics
