#include "sim/aie/design/run/dispatch_record.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"

namespace tilesim::design {

std::string DispatchRecord::describe(const Port& port) const {
  if (port.is_core) return "core " + to_string(port.tile);
  const auto& names = device.design.channel_names;
  return names.contains(port) ? fmt::format("'{}' ({})", names.at(port), to_string(port))
                              : to_string(port);
}

SourceLocation DispatchRecord::place_of(const Port& port) const {
  if (port.is_core && core_places.contains(port.tile)) return core_places.at(port.tile);
  const std::vector<Chain>& chains = device.design.chains;
  if (const auto chain = std::ranges::find(chains, port, &Chain::port); chain != chains.end())
    return chain->place.location();
  return place_of_command(next_start(port, 0).value_or(SIZE_MAX));
}

SourceLocation DispatchRecord::place_of_command(std::size_t index) const {
  return (index < sequence.sources.size() ? sequence.sources[index] : device.design.op)
      ->place.location();
}

std::optional<std::size_t> DispatchRecord::next_start(const Port& port, std::size_t from) const {
  for (std::size_t index = from; port.is_dma() && index < sequence.commands.size(); ++index) {
    const Command& command = sequence.commands[index];
    if (command.writes() && command.address == queue_address(port)) return index;
  }
  return std::nullopt;
}

}  // namespace tilesim::design
