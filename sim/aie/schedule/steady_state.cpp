#include "sim/aie/schedule/steady_state.hpp"

#include <llvm/IR/Instruction.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "sim/aie/schedule/issue_classes.hpp"
#include "sim/aie/schedule/liveness.hpp"

namespace tilesim::schedule {
namespace {

class Folder {
 public:
  Folder(const MachineBlock& block, std::span<const int> cycles, int ii)
      : block_(block),
        producers_(block.producers()),
        folded_{{}, block.values, block.target, true, true} {
    for (Value& value : folded_.values) value.carried_from.clear();
    for (const int cycle : cycles) stages_.push_back(cycle / ii);
    std::vector<unsigned> order(cycles.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](unsigned index) { return std::pair(cycles[index] % ii, -stages_[index]); });
    for (const unsigned index : order) {
      add(index);
      if (block.code[index].cursor != nullptr && cycles[index] > cycles[last_piece(index)])
        read_old_pointer();
    }
    folded_.code.insert(folded_.code.end(), copies_.begin(), copies_.end());
    std::ranges::stable_partition(folded_.code, [](const auto& it) { return !it.has(Kind::jump); });
  }

  MachineBlock take() { return std::move(folded_); }

 private:
  void add(unsigned index) {
    MachineInstruction instruction = block_.code[index];
    instruction.loop_stage = stages_[index];
    for (const Input& input : std::exchange(instruction.inputs, {})) {
      const Value& value = block_.values[input.value];
      const std::size_t first = instruction.inputs.size();
      const auto read = [&](unsigned source, int distance) {
        if (producers_[source] < 0) return;
        // A jump reads the counter as it is in this pass.
        const int lag = instruction.has(Kind::jump)
                            ? 0
                            : stages_[index] + distance - stages_[producers_[source]];
        const bool continues =
            !is_narrow(value.file) && (input.continues || instruction.inputs.size() != first);
        instruction.inputs.push_back(
            {delayed(source, lag, value.live_in, continues), input.stage, continues});
      };
      read(input.value, 0);
      for (const unsigned source : value.carried_from) read(source, 1);
      if (instruction.inputs.size() == first) instruction.inputs.push_back(input);
    }
    folded_.code.push_back(std::move(instruction));
  }

  // Of a wide access. That is the one that steps the pointer.
  [[nodiscard]] unsigned last_piece(unsigned index) const {
    while (index + 1 < block_.code.size() && block_.code[index + 1].uses_memory() &&
           block_.code[index + 1].origin == block_.code[index].origin)
      ++index;
    return index;
  }

  // The access just added comes after the step of its pointer, and so needs a copy from before.
  void read_old_pointer() {
    MachineInstruction& access = folded_.code.back();
    const unsigned old = folded_.add_value({File::pointer});
    access.inputs.push_back({old});
    access.cursor = nullptr;
    MachineInstruction move{"move", access.origin, issue::scalar_move, Kind::move, {}, old};
    move.loop_stage = access.loop_stage;
    folded_.code.insert(folded_.code.end() - 1, std::move(move));
  }

  // What `source` was that many passes ago.
  unsigned delayed(unsigned source, int lag, const llvm::Value* name, bool is_upper_part) {
    if (lag <= 0) return source;
    if (const auto known = variables_.find({source, lag}); known != variables_.end())
      return known->second;
    const MachineInstruction& writer = block_.code[producers_[source]];
    const Value& value = block_.values[source];
    unsigned next = delayed(source, lag - 1, name, is_upper_part);
    if (lag > 1) {
      const unsigned copy = folded_.add_value({value.file, value.bytes});
      copies_.push_back(copy_of(folded_, next, copy, writer));
      copies_.back().loop_stage = stages_[producers_[source]] + lag - 1;
      // One move takes both halves of a register.
      if (is_upper_part) copies_.back().issue.slots = aie::slot::none;
      next = copy;
    }
    return variables_[{source, lag}] = folded_.add_value(
               {value.file, value.bytes, name != nullptr ? name : writer.origin, {next}});
  }

  const MachineBlock& block_;
  std::vector<int> producers_, stages_;
  MachineBlock folded_;
  std::vector<MachineInstruction> copies_;
  std::map<std::pair<unsigned, int>, unsigned> variables_;
};

}  // namespace

MachineBlock steady_state(const MachineBlock& block, std::span<const int> cycles, int ii) {
  return Folder(block, cycles, ii).take();
}

}  // namespace tilesim::schedule
