#include "sim/aie/schedule/fuse.hpp"

#include <llvm/IR/Instruction.h>

#include <algorithm>

#include "sim/aie/fitted.hpp"
#include "sim/aie/schedule/block_builder.hpp"
#include "sim/aie/schedule/issue_classes.hpp"

namespace tilesim::schedule {
namespace {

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

// No access of 128 bits converts.
bool is_wide_enough(const llvm::Value& data) {
  return BlockBuilder::bytes_of(data) >= BlockBuilder::piece_bytes;
}

class Fuser {
 public:
  Fuser(MachineBlock& block, aie::Architecture target)
      : block_(block), target_(target), reads_(drop_unread(block)), producers_(block.producers()) {}

  void run() {
    for (MachineInstruction& instruction : block_.code) {
      if (instruction.origin == nullptr) continue;
      widen_on_load(instruction);
      narrow_on_store(instruction);
      convert_on_push(instruction);
      shuffle_on_broadcast(instruction);
      add_on_multiply(instruction);
    }
    std::erase_if(block_.code,
                  [](const MachineInstruction& gone) { return gone.origin == nullptr; });
  }

 private:
  // The writers of the vectors that it reads, if it alone reads them and all are of that kind.
  std::vector<MachineInstruction*> sole_sources(const MachineInstruction& reader, Kind kind) {
    std::vector<MachineInstruction*> sources;
    for (const Input& input : reader.inputs) {
      if (is_narrow(block_.values[input.value].file)) continue;
      const int producer = producers_[input.value];
      if (producer < 0 || block_.code[producer].kind != kind ||
          block_.code[producer].row != nullptr ||
          reads_[input.value] != std::ranges::count(reader.inputs, input.value, &Input::value)) {
        return {};
      }
      if (std::ranges::count(sources, &block_.code[producer]) == 0)
        sources.push_back(&block_.code[producer]);
    }
    return sources;
  }

  void widen_on_load(MachineInstruction& widening) {
    const aie::Issue fused{widening.issue.load_slots, widening.issue.load_latency};
    if (fused.slots == aie::slot::none) return;
    std::vector<MachineInstruction*> loads = sole_sources(widening, Kind::load);
    if (!std::ranges::all_of(loads,
                             [&](const auto* load) { return is_wide_enough(*load->origin); }))
      return;
    std::ranges::sort(loads);
    for (MachineInstruction* load : loads) {
      load->name += "+" + widening.name;
      load->row = widening.row;
      load->issue = fused;
      if (load == loads.back()) {
        load->output = widening.output;
        widening.origin = nullptr;
      } else {
        // The last load stands for the whole result, so the others only have to come before it.
        block_.values[*load->output].file = File::none;
        loads.back()->inputs.push_back({*load->output, fused.latency});
      }
    }
  }

  void narrow_on_store(MachineInstruction& narrowing) {
    if (!narrowing.has(aie::Trait::fuses_with_store) || narrowing.writes_memory()) return;
    const unsigned result = *narrowing.output;
    const auto reads_result = [&](const Input& input) { return input.value == result; };
    std::vector<MachineInstruction*> stores;
    for (MachineInstruction& reader : block_.code) {
      if (reader.writes_memory() && reader.row == nullptr &&
          std::ranges::any_of(reader.inputs, reads_result))
        stores.push_back(&reader);
    }
    const auto stores_only_that = [&](const MachineInstruction* store) {
      return store->origin == stores.front()->origin &&
             is_wide_enough(*store->origin->getOperand(0)) &&
             std::ranges::all_of(store->inputs, [&](const Input& input) {
               return reads_result(input) || is_narrow(block_.values[input.value].file);
             });
    };
    if (stores.size() != reads_[result] || !std::ranges::all_of(stores, stores_only_that)) return;
    for (MachineInstruction* store : stores) {
      store->name = narrowing.name + "+store";
      store->row = narrowing.row;
      store->memory_stage = target_ == aie::Architecture::aie2
                                ? issue::aie2_narrowing_store_stage
                                : fitted::aie2p_narrowing_store_stage;
      std::erase_if(store->inputs, reads_result);
      store->inputs.insert(store->inputs.end(), narrowing.inputs.begin(), narrowing.inputs.end());
    }
    narrowing.origin = nullptr;
  }

  // The conversion to bfp16 then lies before memory, for the push and for its flush.
  void convert_on_push(MachineInstruction& push) {
    if (push.row != &aie::row_of(aie::Opcode::fifo_push)) return;
    const auto converts = [&](const Input& input) {
      const int producer = producers_[input.value];
      return producer >= 0 && block_.code[producer].has(aie::Trait::from_acc);
    };
    const auto data = std::ranges::find_if(push.inputs, converts);
    if (data == push.inputs.end() || reads_[data->value] != 1) return;
    MachineInstruction& conversion = block_.code[producers_[data->value]];
    if (conversion.row != &aie::row_of(aie::Opcode::to_bfp16)) return;
    push.name = conversion.name + "+" + push.name;
    std::erase_if(push.inputs, converts);
    llvm::append_range(push.inputs, conversion.inputs);
    conversion.origin = nullptr;
    for (MachineInstruction& later : llvm::drop_begin(block_.code, &push - block_.code.data())) {
      if (&later != &push && later.row == push.row) break;
      if (later.writes_memory() && later.has(aie::Trait::uses_fifo))
        later.memory_stage = plain_memory_stage + conversion.issue.latency - 1;
    }
  }

  void shuffle_on_broadcast(MachineInstruction& shuffle) {
    if (!shuffle.has(aie::Trait::shuffles)) return;
    const std::vector<MachineInstruction*> broadcasts = sole_sources(shuffle, Kind::broadcast);
    if (broadcasts.size() != 1) return;
    shuffle.name = "broadcast+shuffle";
    shuffle.kind = Kind::plain;
    shuffle.inputs = broadcasts.front()->inputs;
    broadcasts.front()->origin = nullptr;
  }

  // The multiplier takes up to two accumulators. Floats are left, since their order changes bits.
  void add_on_multiply(MachineInstruction& add) {
    if (add.row != &aie::row_of(aie::Opcode::add_acc)) return;
    for (const Input sum : add.inputs) {
      if (producers_[sum.value] < 0 || reads_[sum.value] != 1) continue;
      MachineInstruction& multiply = block_.code[producers_[sum.value]];
      if (!multiply.has(aie::Trait::fuses_with_add)) continue;
      add.name = multiply.name + "+add_acc";
      std::erase_if(add.inputs, [&](const Input& input) { return input.value == sum.value; });
      add.inputs.insert(add.inputs.end(), multiply.inputs.begin(), multiply.inputs.end());
      multiply.origin = nullptr;
      return;
    }
  }

  MachineBlock& block_;
  aie::Architecture target_;
  std::vector<unsigned> reads_;
  std::vector<int> producers_;
};

}  // namespace

void fuse(MachineBlock& block, aie::Architecture target) { Fuser(block, target).run(); }

}  // namespace tilesim::schedule
