#include "sim/schedule/fuse.hpp"

#include <algorithm>

namespace tilesim::schedule {
namespace {

using Kind = MachineInstruction::Kind;

struct WideningLoad {
  std::string_view row;
  aie::Issue issue;
};
constexpr WideningLoad widening_loads[] = {
    {"ups", {aie::slot::lda, 9}},
    {"from_bf16", {aie::slot::lda, 7}},
    {"unpack", {aie::slot::ldb, 7}},
    {"unpack4", {aie::slot::ldb, 7}},
};
constexpr std::string_view narrowings[] = {"srs", "to_bf16", "to_bf16_limb", "pack", "pack4"};

// AIE2's figure is its itinerary's. AIE2P's follows from a measured II of 12 for a bf16 add.
constexpr std::uint8_t narrowing_store_stage(aie::Architecture target) {
  return target == aie::Architecture::aie2 ? 7 : 5;
}

std::vector<unsigned> drop_unread(MachineBlock& block) {
  const std::vector<bool> survives = block.survivors();
  std::vector<unsigned> readers(survives.begin(), survives.end());
  for (unsigned index = block.code.size(); index-- > 0;) {
    MachineInstruction& instruction = block.code[index];
    const bool has_effect = instruction.kind == Kind::sets_modes || instruction.kind > Kind::load;
    if (!has_effect && (!instruction.output || readers[*instruction.output] == 0)) {
      instruction.origin = nullptr;
      continue;
    }
    for (const Input& input : instruction.inputs) ++readers[input.value];
  }
  return readers;
}

}  // namespace

void fuse(MachineBlock& block, aie::Architecture target) {
  const std::vector<unsigned> readers = drop_unread(block);
  const std::vector<int> producers = block.producers();
  for (MachineInstruction& second : block.code) {
    const auto is_vector = [&](const Input& input) {
      return block.values[input.value].file != File::scalar;
    };
    if (second.origin == nullptr || std::ranges::count_if(second.inputs, is_vector) != 1) continue;
    const auto link = std::ranges::find_if(second.inputs, is_vector);
    if (readers[link->value] != 1 || producers[link->value] < 0) continue;
    MachineInstruction& first = block.code[producers[link->value]];

    // The joined instruction stands where the access did.
    const auto* widening = std::ranges::find(widening_loads, second.name, &WideningLoad::row);
    if (first.name == "load" && widening != std::end(widening_loads)) {
      first.name += "+" + second.name;
      first.issue = widening->issue;
      first.output = second.output;
      second.origin = nullptr;
    } else if (second.name == "store" && std::ranges::count(narrowings, first.name) != 0) {
      second.name = first.name + "+store";
      second.memory_stage = narrowing_store_stage(target);
      second.inputs.erase(link);
      second.inputs.insert(second.inputs.end(), first.inputs.begin(), first.inputs.end());
      first.origin = nullptr;
    }
  }
  std::erase_if(block.code, [](const MachineInstruction& gone) { return gone.origin == nullptr; });
}

}  // namespace tilesim::schedule
