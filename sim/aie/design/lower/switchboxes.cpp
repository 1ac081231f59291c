#include <fmt/format.h>

#include <algorithm>

#include "models/aie/crossbar.hpp"
#include "sim/aie/design/lower/readers.hpp"

// Switches that the text sets itself, as aiecc's last stages and IREE print them.
namespace tilesim::design {
namespace {

using namespace models::aie;

SwitchPort read_bundle(const Terms& terms) {
  const auto* name = std::ranges::find(bundle_names, terms[0].read());
  if (name == bundle_names.end())
    refuse(terms.place(), fmt::format("a port of the bundle '{}'", terms[0].text));
  return {static_cast<Bundle>(name - bundle_names.begin()),
          static_cast<unsigned>(terms[2].integer(0, INT32_MAX))};
}

class Switchbox {
 public:
  Switchbox(TileId tile, Design& design)
      : tile_(tile), design_(design), config_(design.topology.switches[tile]) {}

  void read(const Op& box) {
    if (!config_.circuits.empty() || !config_.packet_masters.empty() || !config_.rules.empty())
      reject(box.place, fmt::format("tile {} already has a switchbox", to_string(tile_)));
    for (const Op& op : box.region()) {
      if (op.name == "aie.connect") {
        read_circuit(op, op.terms().inside("<").items(2));
      } else if (op.name == "aie.amsel") {
        amsels_[op.result()] = {
            static_cast<unsigned>(op.terms().inside("<")[0].integer(0, arbiter_count - 1)),
            static_cast<unsigned>(op.terms().inside("(")[0].integer(0, selects_per_arbiter - 1))};
      } else if (op.name == "aie.masterset") {
        read_master(op, op.terms().inside("("));
      } else if (op.name == "aie.packet_rules") {
        read_rules(op);
      } else if (op.name != "aie.end") {
        op.refuse();
      }
    }
    for (const auto& [slave, place] : packet_slaves_) check_packet_slave(slave, place);
  }

 private:
  struct Amsel {
    unsigned arbiter, select;
  };

  [[nodiscard]] Amsel amsel(const Term& name) const {
    const auto found = amsels_.find(name.read());
    if (found == amsels_.end())
      reject(name.place, fmt::format("'{}' is no 'aie.amsel' of this switchbox", name.text));
    return found->second;
  }

  [[nodiscard]] SwitchPort free_master(const Terms& terms) const {
    const SwitchPort master = read_switch_port(terms, tile_, Side::master, design_);
    if (config_.circuits.contains(master) || config_.packet_masters.contains(master))
      exceed(terms.place(), fmt::format("something else feeds {} already", to_string(master)));
    return master;
  }

  void check_connection(SwitchPort slave, SwitchPort master, const Place& place) const {
    if (can_connect(tile_.kind(), slave, master)) return;
    exceed(place, fmt::format("the switch of a {} cannot connect {} to {}", tile_.traits().name,
                              to_string(slave), to_string(master)));
  }

  void read_circuit(const Op& op, const std::vector<Terms>& ends) {
    const SwitchPort slave = read_switch_port(ends[0], tile_, Side::slave, design_);
    const SwitchPort master = free_master(ends[1]);
    check_connection(slave, master, op.place);
    config_.circuits[master] = slave;
  }

  // From `(DMA : 0, %amsel, ...)`.
  void read_master(const Op& op, const Terms& operands) {
    const SwitchPort port = free_master(operands);
    PacketMaster master{amsel(operands[4]).arbiter, 0,
                        !op.flag("keep_pkt_header", keeps_header_by_default(tile_, port))};
    for (const Terms& item : operands.after(",").items()) {
      const auto [arbiter, select] = amsel(item[0]);
      if (arbiter != master.arbiter) exceed(item.place(), "a master listens to one arbiter");
      master.selects |= 1U << select;
    }
    config_.packet_masters[port] = master;
  }

  void read_rules(const Op& op) {
    const SwitchPort slave = read_switch_port(op.terms().inside("("), tile_, Side::slave, design_);
    if (!packet_slaves_.emplace(slave, op.place).second)
      exceed(op.place, fmt::format("{} has rules already", to_string(slave)));
    std::vector<PacketRule>& rules = config_.rules[slave];
    for (const Op& rule : op.region()) {
      if (rule.name == "aie.end") continue;
      if (rule.name != "aie.rule") rule.refuse();
      if (rules.size() == rules_per_slave) exceed(rule.place, "a slave has room for 4 rules");
      const auto operands = rule.terms().inside("(").items(3);
      const auto [arbiter, select] = amsel(operands[2][0]);
      rules.push_back({static_cast<unsigned>(operands[1][0].integer(0, packet_id_mask)),
                       static_cast<unsigned>(operands[0][0].integer(0, packet_id_mask)), arbiter,
                       select});
    }
  }

  void check_packet_slave(SwitchPort slave, const Place& place) const {
    for (const auto& [master, from] : config_.circuits) {
      if (from == slave) exceed(place, fmt::format("{} starts a circuit too", to_string(slave)));
    }
    for (const PacketRule& rule : config_.rules.at(slave)) {
      for (const auto& [master, takes] : config_.packet_masters) {
        if (takes.arbiter == rule.arbiter && (takes.selects >> rule.select & 1) != 0)
          check_connection(slave, master, place);
      }
    }
  }

  TileId tile_;
  const Design& design_;
  SwitchConfig& config_;
  std::map<std::string_view, Amsel> amsels_;
  std::map<SwitchPort, Place> packet_slaves_;
};

// The mux lies south of the switch, so what it calls North the switch calls South.
void read_shim_mux(const Op& mux, TileId tile, Design& design) {
  if (tile.kind() != TileKind::shim) exceed(mux.place, "only a shim tile has a mux");
  for (const Op& op : mux.region()) {
    if (op.name == "aie.end") continue;
    if (op.name != "aie.connect") op.refuse();
    const auto ends = op.terms().inside("<").items(2);
    const SwitchPort from = read_bundle(ends[0]), to = read_bundle(ends[1]);
    const bool sends = from.bundle == Bundle::dma;
    const auto [dma, north] = sends ? std::pair(from, to) : std::pair(to, from);
    const Port port{tile, sends ? Direction::mm2s : Direction::s2mm, dma.channel};
    if (dma.bundle != Bundle::dma || dma.channel >= tile.traits().channels ||
        north != SwitchPort{Bundle::north, switch_port(port).channel}) {
      exceed(op.place,
             "a mux sends from DMA 0 and 1 to North 3 and 7, and receives from North 2 and 3");
    }
    design.topology.switches[tile].shim_dmas.insert(port);
  }
}

}  // namespace

SwitchPort read_switch_port(const Terms& terms, TileId tile, Side side, const Design& design) {
  const SwitchPort port = read_bundle(terms);
  if (has_port(design.topology.device, tile, side, port)) return port;
  exceed(terms.place(), fmt::format("the switch of tile {} has no {} {}", to_string(tile),
                                    side == Side::slave ? "input" : "output", to_string(port)));
}

bool keeps_header_by_default(TileId tile, SwitchPort master) {
  return master.bundle != (tile.kind() == TileKind::shim ? Bundle::south : Bundle::dma);
}

bool read_switchbox(const Op& op, Design& design) {
  if (op.name == "aie.switchbox") {
    Switchbox(design.tile(op.terms().inside("(")[0]), design).read(op);
  } else if (op.name == "aie.shim_mux") {
    read_shim_mux(op, design.tile(op.terms().inside("(")[0]), design);
  } else if (op.name == "aie.wire") {
    op.terms().skip();  // It only draws a wire that the device has anyway.
  } else {
    return false;
  }
  return true;
}

}  // namespace tilesim::design
