#include "models/aie/connections.hpp"

#include "models/aie/registers.hpp"

namespace tilesim::models::aie {
namespace {

constexpr std::uint32_t enable_bit = 1U << 31, packet_bit = 1U << 30, rule_enable_bit = 1U << 8;

// A mux or a demux has two bits for each south port, and 1 there picks the DMA.
std::uint32_t dma_select(const Port& port) {
  return port.direction == Direction::mm2s ? 1U << (10 + 4 * port.channel)
                                           : 1U << (4 + 2 * port.channel);
}

void add_switch(TileId tile, const SwitchConfig& config, std::vector<Command>& commands) {
  const auto number = [&](Side side, SwitchPort port) {
    return port_number(tile.kind(), side, port);
  };
  const auto write = [&](unsigned word, std::uint32_t value) {
    commands.push_back(
        {.address = address_in(tile, tile.traits().switch_registers + 4 * word), .value = value});
  };
  for (const auto& [master, slave] : config.circuits) {
    write(number(Side::master, master), enable_bit | number(Side::slave, slave));
    write(first_slave_word + number(Side::slave, slave), enable_bit);
  }
  for (const auto& [master, from] : config.packet_masters) {
    write(number(Side::master, master),
          enable_bit | packet_bit | from.drops_header << 7 | from.selects << 3 | from.arbiter);
  }
  for (const auto& [slave, rules] : config.rules) {
    write(first_slave_word + number(Side::slave, slave), enable_bit | packet_bit);
    unsigned word = first_rule_word + rules_per_slave * number(Side::slave, slave);
    for (const auto& [id, mask, arbiter, select] : rules)
      write(word++, id << 24 | mask << 16 | rule_enable_bit | select << 4 | arbiter);
  }
  for (const Port& port : config.shim_dmas) {
    const std::uint32_t offset = port.direction == Direction::mm2s ? mux_offset : demux_offset;
    commands.push_back(
        {Command::Kind::write, address_in(tile, offset), dma_select(port), 3 * dma_select(port)});
  }
}

}  // namespace

std::vector<Command> connection_writes(const Topology& topology) {
  std::vector<Command> commands;
  for (const auto& [tile, config] : topology.switches) add_switch(tile, config, commands);
  for (const auto& [from, to] : topology.cascades) {
    const std::uint32_t sideways = from.row == to.row ? UINT32_MAX : 0;
    commands.push_back({Command::Kind::write, address_in(from, cascade_control_offset), sideways,
                        cascade_to_east_bit});
    commands.push_back({Command::Kind::write, address_in(to, cascade_control_offset), sideways,
                        cascade_from_west_bit});
  }
  for (const auto& [port, word] : topology.pad_words)
    commands.push_back({.address = pad_word_address(port), .value = word});
  return commands;
}

SwitchConfig decode_switch(TileId tile, std::span<const std::uint32_t> words, std::uint32_t mux,
                           std::uint32_t demux) {
  SwitchConfig config;
  const auto mode = [&](unsigned word) { return words[word] & (enable_bit | packet_bit); };
  for (unsigned number = 0; const auto master = numbered_port(tile.kind(), Side::master, number);
       ++number) {
    const std::uint32_t word = words[number], source = word & 0x7F;
    if (mode(number) == (enable_bit | packet_bit)) {
      config.packet_masters[*master] = {word & 7, source >> 3, (word >> 7 & 1) != 0};
    } else if (const auto slave = numbered_port(tile.kind(), Side::slave, source);
               slave && mode(number) == enable_bit &&
               mode(first_slave_word + source) == enable_bit) {
      config.circuits[*master] = *slave;
    }
  }
  for (unsigned number = 0; const auto slave = numbered_port(tile.kind(), Side::slave, number);
       ++number) {
    if (mode(first_slave_word + number) != (enable_bit | packet_bit)) continue;
    std::vector<PacketRule>& rules = config.rules[*slave];
    for (const std::uint32_t word :
         words.subspan(first_rule_word + rules_per_slave * number, rules_per_slave)) {
      if ((word & rule_enable_bit) != 0)
        rules.push_back(
            {word >> 24 & packet_id_mask, word >> 16 & packet_id_mask, word & 7, word >> 4 & 3});
    }
  }
  for (unsigned number = 0; tile.kind() == TileKind::shim && number < 2 * tile.traits().channels;
       ++number) {
    const Port port = numbered_channel(tile, number);
    const std::uint32_t selects = port.direction == Direction::mm2s ? mux : demux;
    if ((selects & 3 * dma_select(port)) == dma_select(port)) config.shim_dmas.insert(port);
  }
  return config;
}

}  // namespace tilesim::models::aie
