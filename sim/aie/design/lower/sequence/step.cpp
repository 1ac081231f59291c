#include "sim/aie/design/lower/sequence/step.hpp"

#include <fmt/format.h>

#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {

using namespace models::aie;

Lowering::Lowering(const Module& module,
                   const std::map<const Design*, Configuration>& configurations,
                   const std::set<const Op*>& dynamic, const Dispatcher::Inputs& inputs)
    : module(module),
      configurations(configurations),
      dynamic(dynamic),
      state_table(inputs.state_table),
      image(inputs.image),
      tasks(stream, configurations.at(inputs.held).descriptors) {
  stream.sequence.loads[0] = inputs.held;
  for (const Design& design : module.designs) stream.sequence.uses[&design] = {};
}

TileId Step::tile(std::int64_t column, std::int64_t row) const {
  const TileId id{static_cast<unsigned>(column), static_cast<unsigned>(row)};
  if (!design.topology.device.has(id)) exceed(op.place, "the device has no tile " + to_string(id));
  stream().sequence.tiles.insert(id);
  return id;
}

TileId Step::tile(const Term& value) const {
  return design.tiles[scope.index(value, Value::Kind::tile)];
}

Port Step::channel(const Terms& terms) const {
  return read_channel(tile(terms[0]), terms[2], terms[4]);
}

std::uint32_t Step::word_of(const TileBuffer& buffer, std::int64_t index,
                            std::int64_t count) const {
  const std::int64_t last = index + count - 1;
  if (const std::int64_t words = (buffer.type.bytes() + 3) / 4; last >= words) {
    const std::string problem =
        fmt::format("this reaches word {} of '{}', which has {}", last, buffer.name, words);
    if (*buffer.address + 4 * last >= buffer.tile.traits().memory_bytes)
      exceed(op.place, problem + ", and leaves the tile's memory");
    constexpr Trap past_buffer{trap::out_of_bounds.id, Severity::error,
                               "count in 32-bit words, and keep within the buffer"};
    stream().sequence.findings[&op] = {past_buffer, problem};
  }
  return address_in(buffer.tile, *buffer.address + 4 * index);
}

std::uint32_t Step::resolve(std::uint32_t address, std::int64_t count) const {
  const auto column = op.number("column");
  const auto row = op.number("row");
  if (const auto buffer = op.attribute("buffer"))
    return word_of(design.buffer_named((*buffer)[0]), address, count);
  return column && row ? address_in(tile(*column, *row), address) : address;
}

void Step::check_register(std::uint32_t address, std::string_view access) const {
  using enum Register::Kind;
  const TileId id = tile(tile_at(address).column, tile_at(address).row);
  const Register::Kind kind = register_at(address).kind;
  if (kind == program_memory) refuse(op.place, fmt::format("{} machine code", access));
  if (address % 4 != 0) {
    exceed(op.place, fmt::format("an address is a multiple of 4 bytes, which {:#x} is not",
                                 address & tile_offset_mask));
  }
  if (kind == other) {
    refuse(op.place, fmt::format("{} register {:#x} of {} {}", access, address & tile_offset_mask,
                                 id.traits().name, to_string(id)));
  }
}

void Step::write(std::uint32_t address, std::uint32_t value, std::uint32_t mask) const {
  check_register(address, "writing");
  constexpr std::uint32_t modelled =
      controller_id_mask | channel_reset_bit | out_of_order_bit | finish_on_last_mask;
  if (register_at(address).kind == Register::Kind::channel_control &&
      (value & mask & ~modelled) != 0)
    refuse(
        op.place,
        fmt::format("DMA compression, or what else the bits {:#x} of a channel's control ask for,",
                    value & mask & ~modelled));
  stream().write(address, value, mask);
}

void Step::patch(std::uint32_t address, std::uint64_t host) const {
  write(address, host);
  stream().sequence.commands.back().kind = Command::Kind::address_patch;
  write(address + 4, host >> 32, 0xFFFF);
  stream().sequence.commands.back().kind = Command::Kind::block_word;
}

}  // namespace tilesim::design
