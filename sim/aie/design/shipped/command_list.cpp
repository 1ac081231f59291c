#include "sim/aie/design/shipped/command_list.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"
#include "sim/aie/design/image/read_container.hpp"
#include "sim/aie/design/lower/sequence.hpp"

namespace tilesim::design {

using namespace models::aie;

SourceLocation start_of(const std::string& name) { return {.file = name, .symbol = "0x0"}; }

std::uint64_t address_of(const HostPointer& pointer) {
  return host_address(pointer.buffer + (pointer.is_attachment ? most_shipped_buffers : 0)) +
         pointer.offset;
}

CommandList::CommandList(const std::string& name, std::span<const Transaction> transactions,
                         const Device& device) {
  whole = add_source(start_of(name));
  for (unsigned number = 0; const Transaction& transaction : transactions) {
    const Op* source = add_source({.file = name,
                                   .line = ++number,
                                   .symbol = fmt::format("{:#x}", transaction.position),
                                   .bundle = to_text(transaction)});
    add(transaction, *source, device);
    sources.resize(commands.size(), source);
    if (commands.size() > max_sequence_steps)
      refuse(source->place, fmt::format("a sequence of over {} steps", max_sequence_steps));
  }
}

const Op* CommandList::add_source(SourceLocation place) {
  const SourceLocation& kept = places_.emplace_back(std::move(place));
  return &ops_.emplace_back(
      Op{.name = {}, .place = {.file = kept.file, .line = kept.line, .in_binary = &kept}});
}

void CommandList::add(const Transaction& transaction, const Op& source, const Device& device) {
  using Kind = Command::Kind;
  const auto push = [&](Kind kind, std::uint32_t address, std::uint32_t value = 0,
                        std::uint32_t mask = UINT32_MAX) {
    if (!device.has(tile_at(address)))
      exceed(source.place, "the device has no tile " + to_string(tile_at(address)));
    if (register_at(address).kind == Register::Kind::other)
      refuse(source.place, describe_register(address));
    commands.push_back({kind, address, value, mask});
  };
  const std::uint32_t address = transaction.address;
  switch (transaction.kind) {
    case Transaction::Kind::write:
      return push(Kind::write, address, transaction.value, transaction.mask);
    case Transaction::Kind::poll:
      return push(Kind::poll, address, transaction.value, transaction.mask);
    case Transaction::Kind::block_write:
      for (std::uint32_t index = 0; index < transaction.words.size(); ++index)
        push(index == 0 ? Kind::write : Kind::block_word, address + 4 * index,
             transaction.words[index]);
      return;
    case Transaction::Kind::wait:
      for (const Port& port : transaction.channels) push(Kind::take_token, queue_address(port));
      return;
    case Transaction::Kind::patch:
      if (transaction.pointer.buffer >= most_shipped_buffers)
        refuse(source.place, fmt::format("a dispatch with over {} buffers", most_shipped_buffers));
      push(Kind::address_patch, address, address_of(transaction.pointer));
      return push(Kind::block_word, address + 4, address_of(transaction.pointer) >> 32, 0xFFFF);
    case Transaction::Kind::add:
      terms[commands.size()] = transaction.term;
      return push(Kind::add, address, 0, 0);
    case Transaction::Kind::load_pdi:
      return loads.push_back({commands.size(), transaction.value, &source});
    case Transaction::Kind::no_effect: return;
    case Transaction::Kind::not_modelled: refuse(source.place, transaction.name);
  }
}

}  // namespace tilesim::design
