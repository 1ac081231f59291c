#include "sim/aie/design/run/shared_buffers.hpp"

#include "models/aie/registers.hpp"

namespace tilesim::design {

std::vector<bool> shared_buffers(const DeviceCode& device, const Sequence& sequence) {
  struct Users {
    unsigned cores = 0, locked_descriptors = 0, others = 0;
  };
  const Design& design = device.design;
  std::vector<Users> users(design.buffers.size());
  for (const CoreFunction& function : device.source.functions) {
    for (const std::size_t buffer : function.buffers) ++users[buffer].cores;
  }
  for (const Chain& chain : design.chains) {
    for (const Transfer& transfer : chain.transfers) {
      if (transfer.buffer.kind != Value::Kind::buffer) continue;
      Users& of_buffer = users[transfer.buffer.number];
      ++(transfer.acquire && transfer.release ? of_buffer.locked_descriptors : of_buffer.others);
    }
  }
  for (const auto& [buffer, port] : sequence.uses.at(&design).moved) ++users[buffer].others;
  std::set<std::uint32_t> written;
  for (const Command& command : sequence.commands) written.insert(command.address);

  std::vector<bool> is_shared(design.buffers.size());
  for (std::size_t index = 0; index < design.declared_buffers; ++index) {
    const TileBuffer& buffer = design.buffers[index];
    auto [core_count, locked, others] = users[index];
    const std::uint32_t address = models::aie::address_in(buffer.tile, *buffer.address);
    const auto write = written.lower_bound(address);
    if (write != written.end() && *write - address < buffer.type.bytes()) ++others;
    const bool is_guarded = core_count == 1 && locked == 1 && others == 0;
    is_shared[index] = core_count + locked + others > 1 && !is_guarded;
  }
  return is_shared;
}

}  // namespace tilesim::design
