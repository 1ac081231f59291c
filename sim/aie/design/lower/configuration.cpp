#include "sim/aie/design/lower/configuration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "models/aie/connections.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;

void write(std::uint32_t address, std::uint32_t value, Configuration& configuration) {
  configuration.commands.push_back({.address = address, .value = value});
}

void fill(const TileBuffer& buffer, Configuration& configuration) {
  if (*buffer.address % 4 != 0) exceed(buffer.place, "a buffer starts at a multiple of 4 bytes");
  for (std::size_t at = 0; at < buffer.initial.size(); at += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, &buffer.initial[at], std::min<std::size_t>(4, buffer.initial.size() - at));
    configuration.commands.push_back({at == 0 ? Command::Kind::write : Command::Kind::block_word,
                                      address_in(buffer.tile, *buffer.address + at), word});
  }
}

// Chains that share a block share its descriptor.
void check_stated_ids(const Design& design) {
  std::map<std::pair<TileId, unsigned>, Place> owners;
  for (const Chain& chain : design.chains) {
    for (const Transfer& transfer : chain.transfers) {
      if (!transfer.id) continue;
      const Place& owner =
          owners.try_emplace({chain.port.tile, *transfer.id}, transfer.place).first->second;
      if (owner.line == transfer.place.line && owner.column == transfer.place.column) continue;
      reject(transfer.place, fmt::format("line {} has descriptor {} of this tile already",
                                         owner.location().line, *transfer.id));
    }
  }
}

void check_out_of_order(const Chain& chain) {
  if (chain.port.direction != Direction::s2mm)
    exceed(chain.place, "only a channel that receives can be out of order");
  for (const Transfer& transfer : chain.transfers) {
    if (!transfer.packet || transfer.out_of_order_id) {
      reject(transfer.place,
             "a descriptor that receives out of order has a 'packet', and leaves the "
             "'out_of_order_id' to the sender");
    }
    const auto unblocks_it = [&](const Transfer& other) {
      return &other != &transfer && other.release && other.release->lock == transfer.acquire->lock;
    };
    if (transfer.acquire && std::ranges::any_of(chain.transfers, unblocks_it)) {
      reject(transfer.place,
             "this waits for a lock that another descriptor of the channel releases, whose packet "
             "may come later");
    }
  }
}

void start(const Chain& chain, Configuration& configuration) {
  if (configuration.tasks.count(chain.port) == task_queue_depth)
    exceed(chain.place, "a channel queues 4 tasks");
  if (chain.is_out_of_order) {
    check_out_of_order(chain);
    write(channel_control_address(chain.port), out_of_order_bit, configuration);
  }
  configuration.tasks.emplace(chain.port, task_for(chain));
  write(queue_address(chain.port), task_for(chain).word(), configuration);
}

}  // namespace

Configuration configure(const Design& design) {
  Configuration configuration{
      .commands = connection_writes(design.topology), .tasks = {}, .descriptors = {}};
  for (const auto& [tile, core] : design.cores) {
    configuration.commands.insert(configuration.commands.end(), core.loading.begin(),
                                  core.loading.end());
    if (!core.elf_file.empty()) continue;
    configuration.commands.push_back(
        {Command::Kind::program, address_in(tile, program_memory_offset), core.program});
  }
  for (const TileBuffer& buffer : design.buffers) fill(buffer, configuration);
  for (const NamedLock& lock : design.locks)
    write(lock_address(lock.id()), lock.initial, configuration);

  check_stated_ids(design);
  for (const Chain& chain : design.chains) configuration.descriptors.reserve(chain);
  for (Chain chain : design.chains) {
    configuration.descriptors.number(chain);
    write_descriptors(design, chain, configuration.commands);
    if (chain.is_started) start(chain, configuration);
  }
  for (const auto& [tile, core] : design.cores)
    write(address_in(tile, core_control_offset), core_enable_bit, configuration);
  return configuration;
}

}  // namespace tilesim::design
