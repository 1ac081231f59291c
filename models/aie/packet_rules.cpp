#include "models/aie/packet_rules.hpp"

#include <algorithm>
#include <bit>

namespace tilesim::models::aie {
namespace {

using Masters = std::set<SwitchPort>;

PacketIds ids_matching(unsigned id, unsigned mask) {
  PacketIds ids = 0;
  for (unsigned each = 0; each <= packet_id_mask; ++each) {
    if (((each ^ id) & mask) == 0) ids |= 1U << each;
  }
  return ids;
}

// The rule that matches these ids and as few others as can be.
PacketRule narrowest_rule(PacketIds ids) {
  const unsigned first = std::countr_zero(ids);
  unsigned mask = packet_id_mask;
  for (; ids != 0; ids &= ids - 1) mask &= ~(first ^ std::countr_zero(ids));
  return {first & mask, mask, 0, 0};
}

// At most `slots` rules that match all of `wanted` and none of `others`.
std::optional<std::vector<PacketRule>> cover(PacketIds wanted, PacketIds others, unsigned slots) {
  if (wanted == 0) return std::vector<PacketRule>();
  std::vector<PacketIds> tried;
  for (unsigned mask = 0; slots != 0 && mask <= packet_id_mask; ++mask) {
    const PacketIds matched = ids_matching(std::countr_zero(wanted), mask);
    const auto was_wider = [&](PacketIds earlier) { return (matched & wanted & ~earlier) == 0; };
    if ((matched & others) != 0 || std::ranges::any_of(tried, was_wider)) continue;
    tried.push_back(matched);
    if (auto rules = cover(wanted & ~matched, others, slots - 1)) {
      rules->insert(rules->begin(), narrowest_rule(wanted & matched));
      return rules;
    }
  }
  return std::nullopt;
}

// For each slave, the ids that go to each set of masters.
std::map<SwitchPort, std::map<Masters, PacketIds>> fan_outs(std::span<const Hop> hops) {
  std::map<std::pair<SwitchPort, unsigned>, Masters> by_id;
  for (const Hop& hop : hops) {
    for (PacketIds ids = hop.ids; ids != 0; ids &= ids - 1)
      by_id[{hop.slave, std::countr_zero(ids)}].insert(hop.master);
  }
  std::map<SwitchPort, std::map<Masters, PacketIds>> by_slave;
  for (const auto& [from, masters] : by_id) by_slave[from.first][masters] |= 1U << from.second;
  return by_slave;
}

// A master listens to one arbiter, so sets of masters that overlap must have the same.
std::vector<std::vector<Masters>> overlapping(std::set<Masters> sets) {
  std::vector<std::vector<Masters>> families;
  while (!sets.empty()) {
    auto& family = families.emplace_back(1, sets.extract(sets.begin()).value());
    for (std::size_t at = 0; at < family.size(); ++at) {
      std::erase_if(sets, [&](const Masters& other) {
        if (std::ranges::find_first_of(other, family[at]) == other.end()) return false;
        family.push_back(other);
        return true;
      });
    }
  }
  std::ranges::sort(families, std::greater(),
                    [](const auto& family) { return std::pair(family.size(), family.front()); });
  return families;
}

std::array<unsigned, arbiter_count> selects_in_use(const SwitchConfig& config) {
  std::array<unsigned, arbiter_count> used{};
  for (const auto& [port, master] : config.packet_masters)
    used.at(master.arbiter) |= master.selects;
  for (const auto& [port, rules] : config.rules) {
    for (const PacketRule& rule : rules) used.at(rule.arbiter) |= 1U << rule.select;
  }
  return used;
}

}  // namespace

std::optional<Shortage> add_packet_rules(std::span<const Hop> hops, SwitchConfig& config) {
  const auto by_slave = fan_outs(hops);
  std::set<Masters> sets;
  for (const auto& [slave, ways] : by_slave) {
    for (const auto& [masters, ids] : ways) sets.insert(masters);
  }

  // Packets that share an arbiter hold one another up, so each family takes the least used.
  auto used = selects_in_use(config);
  std::map<Masters, std::pair<unsigned, unsigned>> choices;
  for (const std::vector<Masters>& family : overlapping(sets)) {
    const unsigned arbiter =
        std::ranges::min_element(used, {}, std::popcount<unsigned>) - used.begin();
    for (const Masters& masters : family) {
      const unsigned select = std::countr_one(used[arbiter]);
      if (select == selects_per_arbiter) {
        return Shortage{*std::ranges::find(hops, *masters.begin(), &Hop::master),
                        "has no select left on the arbiter for " + to_string(*masters.begin())};
      }
      used[arbiter] |= 1U << select;
      choices[masters] = {arbiter, select};
      for (const SwitchPort master : masters) {
        config.packet_masters.try_emplace(master, arbiter, 0, false).first->second.selects |=
            1U << select;
      }
    }
  }

  for (const auto& [slave, ways] : by_slave) {
    PacketIds all = 0;
    for (const auto& [masters, ids] : ways) all |= ids;
    std::vector<PacketRule>& rules = config.rules[slave];
    for (const auto& [masters, ids] : ways) {
      std::optional<std::vector<PacketRule>> fewest;
      for (unsigned slots = 1; !fewest && rules.size() + slots <= rules_per_slave; ++slots)
        fewest = cover(ids, all & ~ids, slots);
      if (!fewest) {
        const auto takes_them = [&](const Hop& hop) {
          return hop.slave == slave && (hop.ids & ids) != 0;
        };
        return Shortage{*std::ranges::find_if(hops, takes_them),
                        "needs more than 4 rules to sort the packet ids at " + to_string(slave)};
      }
      for (PacketRule rule : *fewest) {
        std::tie(rule.arbiter, rule.select) = choices.at(masters);
        rules.push_back(rule);
      }
    }
  }
  return std::nullopt;
}

}  // namespace tilesim::models::aie
