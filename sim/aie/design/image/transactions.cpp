#include "sim/aie/design/image/transactions.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"

namespace tilesim::design::transaction {
namespace {

using namespace models::aie;
using Kind = Transaction::Kind;

Transaction at(std::uint64_t address, Transaction made) {
  const std::uint64_t last = address + 4 * (std::max<std::size_t>(made.words.size(), 1) - 1);
  if (address > UINT32_MAX || last > UINT32_MAX)
    return not_modelled(fmt::format("an access to {:#x}, which is outside the array", address));
  made.address = address;
  return made;
}

}  // namespace

Transaction write(std::uint64_t address, std::uint32_t value, std::uint32_t mask) {
  return at(address, {.kind = Kind::write, .value = value, .mask = mask});
}

Transaction block_write(std::uint64_t address, std::vector<std::uint32_t> words) {
  return at(address, {.kind = Kind::block_write, .words = std::move(words)});
}

Transaction poll(std::uint64_t address, std::uint32_t value, std::uint32_t mask) {
  return at(address, {.kind = Kind::poll, .value = value, .mask = mask});
}

Transaction wait(std::uint32_t place, std::uint32_t extent) {
  const auto byte = [](std::uint32_t word, unsigned index) { return word >> 8 * index & 0xFF; };
  const Direction direction = byte(place, 0) == 0 ? Direction::s2mm : Direction::mm2s;
  Transaction made{.kind = Kind::wait};
  for (unsigned column = 0; column < byte(extent, 2); ++column) {
    for (unsigned row = 0; row < byte(extent, 1); ++row) {
      const Port port{{byte(place, 2) + column, byte(place, 1) + row}, direction, byte(extent, 3)};
      if (!npu2.has(port.tile) || port.channel >= port.tile.traits().channels)
        return not_modelled(fmt::format("a wait for {}, which no device has", to_string(port)));
      made.channels.push_back(port);
    }
  }
  return made.channels.empty() ? not_modelled("a wait for no tile") : made;
}

Transaction patch(std::uint64_t address, HostPointer pointer, std::uint64_t offset) {
  if (offset > UINT32_MAX) return not_modelled("a patch with an offset of 4 GiB or more");
  const Register target = register_at(address);
  if (tile_at(address).kind() != TileKind::shim || target.kind != Register::Kind::descriptor ||
      target.word != 1)
    return not_modelled("a patch of " + describe_register(address));
  pointer.offset = offset;
  return at(address, {.kind = Kind::patch, .pointer = pointer});
}

Transaction no_effect(std::string name) {
  return {.kind = Kind::no_effect, .name = std::move(name)};
}

Transaction not_modelled(std::string name) {
  return {.kind = Kind::not_modelled, .name = std::move(name)};
}

}  // namespace tilesim::design::transaction
