#include "sim/aie/schedule/allocate.hpp"

#include <algorithm>
#include <climits>
#include <deque>
#include <set>

#include "sim/aie/schedule/issue_classes.hpp"

namespace tilesim::schedule {
namespace {

constexpr File wide_files[] = {File::vector, File::accumulator};

// Registers are counted in their smallest named parts.
int parts_of(const Value& value, File file, aie::Architecture target) {
  const unsigned part = issue::registers(file, target).part_bytes;
  return value.file == file ? (value.bytes + part - 1) / part : 0;
}
int capacity(File file, aie::Architecture target) {
  const issue::RegisterFile registers = issue::registers(file, target);
  return registers.count * registers.bytes / registers.part_bytes;
}

bool is_invariant(const MachineBlock& block, unsigned value) {
  return block.is_loop && block.values[value].live_in != nullptr &&
         block.values[value].carried_from.empty();
}

// The instructions that read each value, in order. One past the last stands for "after the block".
std::vector<std::deque<unsigned>> readers_of(const MachineBlock& block) {
  std::vector<std::deque<unsigned>> readers(block.values.size());
  for (unsigned index = 0; index < block.code.size(); ++index) {
    for (const Input& input : block.code[index].inputs) readers[input.value].push_back(index);
  }
  const std::vector<bool> survives = block.survivors();
  for (unsigned value = 0; value < readers.size(); ++value) {
    if (survives[value] || (is_invariant(block, value) && !readers[value].empty())) {
      readers[value].push_back(block.code.size());
    }
  }
  return readers;
}

// Spills one file by Belady's rule: the value that is next needed furthest away goes.
class Spiller {
 public:
  Spiller(MachineBlock& block, File file, aie::Architecture target)
      : block_(block),
        file_(file),
        target_(target),
        readers_(readers_of(block)),
        names_(block.values.size()),
        saved_(block.values.size()) {}

  unsigned run() {
    for (unsigned value = 0; value < names_.size(); ++value) {
      if (block_.values[value].live_in != nullptr && !readers_[value].empty()) hold(value, {value});
    }
    const std::vector<MachineInstruction> original = std::move(block_.code);
    block_.code.clear();
    for (MachineInstruction instruction : original) {
      origin_ = instruction.origin;
      const std::vector<Input> inputs = instruction.inputs;
      for (const Input& input : inputs) {
        if (block_.values[input.value].file == file_ && !held_.contains(input.value)) {
          make_room(parts_of(block_.values[input.value], file_, target_), inputs);
          reload(input.value);
        }
      }
      instruction.inputs.clear();
      for (const Input& input : inputs) {
        const bool is_ours = block_.values[input.value].file == file_;
        for (const unsigned name : is_ours ? names_[input.value] : std::vector{input.value}) {
          instruction.inputs.push_back({name, input.stage});
        }
      }
      for (const Input& input : inputs) {
        readers_[input.value].pop_front();
        if (readers_[input.value].empty()) release(input.value);
      }
      if (instruction.output && !readers_[*instruction.output].empty()) {
        make_room(parts_of(block_.values[*instruction.output], file_, target_), {});
        hold(*instruction.output, {*instruction.output});
      }
      block_.code.push_back(std::move(instruction));
    }
    return most_saved_bytes_;
  }

  /// The loop's constants that did not stay in their registers.
  std::vector<unsigned> evicted_invariants;

 private:
  void hold(unsigned value, std::vector<unsigned> names) {
    if (block_.values[value].file != file_) return;
    held_.insert(value);
    names_[value] = std::move(names);
    used_ += parts_of(block_.values[value], file_, target_);
  }

  void release(unsigned value) {
    if (held_.erase(value) != 0) used_ -= parts_of(block_.values[value], file_, target_);
    if (!saved_[value].empty() && readers_[value].empty()) {
      saved_bytes_ -= block_.values[value].bytes;
      saved_[value].clear();
    }
  }

  void make_room(int parts, const std::vector<Input>& pinned) {
    while (used_ + parts > capacity(file_, target_)) {
      // A loop's constant needs no store, so it goes first, and best one that has gone before.
      const auto remoteness = [&](unsigned value) {
        if (std::ranges::count(pinned, value, &Input::value) != 0) return -1;
        const int rank = is_invariant(block_, value) ? 1 + !saved_[value].empty() : 0;
        return static_cast<int>(readers_[value].front()) + (rank << 20);
      };
      const auto victim = std::ranges::max_element(held_, {}, remoteness);
      if (victim == held_.end() || remoteness(*victim) < 0) return;
      evict(*victim);
    }
  }

  void evict(unsigned value) {
    if (saved_[value].empty()) {
      const unsigned bytes = block_.values[value].bytes;
      for (unsigned done = 0; done < bytes; done += aie::widest_access_bytes(target_)) {
        saved_[value].push_back(block_.add_value({}));
        if (is_invariant(block_, value)) continue;
        block_.code.push_back(
            {"spill", origin_, issue::store, Kind::spill, {{value}}, saved_[value].back()});
      }
      if (is_invariant(block_, value)) evicted_invariants.push_back(value);
      most_saved_bytes_ = std::max(most_saved_bytes_, saved_bytes_ += bytes);
    }
    release(value);
  }

  void reload(unsigned value) {
    std::vector<unsigned> names;
    for (const unsigned slot : saved_[value]) {
      names.push_back(block_.add_value(
          {file_, block_.values[value].bytes / static_cast<unsigned>(saved_[value].size())}));
      block_.code.push_back(
          {"reload", origin_, issue::load_a, Kind::spill, {{slot}}, names.back()});
    }
    hold(value, names);
  }

  MachineBlock& block_;
  File file_;
  aie::Architecture target_;
  std::vector<std::deque<unsigned>> readers_;
  std::vector<std::vector<unsigned>> names_;  // What a held value goes by since its last reload.
  std::vector<std::vector<unsigned>> saved_;  // A token for each of its stack slots.
  std::set<unsigned> held_;
  int used_ = 0;
  unsigned saved_bytes_ = 0, most_saved_bytes_ = 0;
  const llvm::Instruction* origin_ = nullptr;
};

// An evicted constant is not in its register when the next iteration begins either.
void reload_before_first_use(MachineBlock& block, unsigned value, aie::Architecture target) {
  const auto reader = std::ranges::find_if(block.code, [&](const MachineInstruction& instruction) {
    return std::ranges::count(instruction.inputs, value, &Input::value) != 0;
  });
  block.values[value].live_in = nullptr;
  if (reader == block.code.end()) return;
  const MachineInstruction reload{"reload", reader->origin, issue::load_a, Kind::spill};
  const unsigned loads = std::max(block.values[value].bytes / aie::widest_access_bytes(target), 1U);
  block.code.insert(reader, loads, reload)[loads - 1].output = value;
}

void share_file(const MachineBlock& block, File file, aie::Architecture target, Edges& edges) {
  struct Part {
    std::optional<unsigned> first_writer;
    std::vector<std::pair<unsigned, std::uint8_t>> readers;  // Of its latest value.
  };
  std::vector<Part> parts(capacity(file, target));
  std::deque<unsigned> free;
  for (unsigned part = 0; part < parts.size(); ++part) free.push_back(part);
  std::vector<std::vector<unsigned>> homes(block.values.size());
  std::vector<bool> is_carried(block.values.size());
  std::vector<std::deque<unsigned>> readers = readers_of(block);
  const auto give = [&](unsigned value) {
    for (int part = parts_of(block.values[value], file, target); part > 0 && !free.empty();
         --part) {
      homes[value].push_back(free.front());
      free.pop_front();
    }
  };
  for (unsigned value = 0; value < block.values.size(); ++value) {
    if (block.values[value].live_in != nullptr && !readers[value].empty()) give(value);
    is_carried[value] = !block.values[value].carried_from.empty();
  }

  for (unsigned index = 0; index < block.code.size(); ++index) {
    const MachineInstruction& instruction = block.code[index];
    for (const auto [value, stage] : instruction.inputs) {
      for (const unsigned part : homes[value]) parts[part].readers.emplace_back(index, stage);
      readers[value].pop_front();
      if (!readers[value].empty()) continue;
      // A sum stays in its accumulator. Only inside a loop does Peano spread temporaries about.
      const bool stays = stage > 1 && instruction.output && (is_carried[value] || !block.is_loop);
      free.insert(stays ? free.begin() : free.end(), homes[value].begin(), homes[value].end());
      if (stays) is_carried[*instruction.output] = true;
    }
    if (!instruction.output) continue;
    give(*instruction.output);
    for (const unsigned home : homes[*instruction.output]) {
      Part& part = parts[home];
      if (!part.first_writer) part.first_writer = index;
      for (const auto [reader, stage] : part.readers) {
        if (reader != index) edges.push_back(overwrite_edge(block, reader, stage, index, 0));
      }
      part.readers.clear();
      if (readers[*instruction.output].empty()) free.push_back(home);
    }
  }
  for (const Part& part : parts) {
    if (!block.is_loop || !part.first_writer) continue;
    for (const auto [reader, stage] : part.readers) {
      edges.push_back(overwrite_edge(block, reader, stage, *part.first_writer, 1));
    }
  }
}

// The cycle in which a loop last reads each value, or INT_MIN.
std::vector<int> last_reads(const MachineBlock& block, std::span<const int> cycles, int ii) {
  std::vector<int> last_read(block.values.size(), INT_MIN);
  for (unsigned index = 0; index < block.code.size(); ++index) {
    for (const auto [value, stage] : block.code[index].inputs) {
      const int read = cycles[index] + stage - 1;
      last_read[value] = std::max(last_read[value], read);
      for (const unsigned source : block.values[value].carried_from) {
        last_read[source] = std::max(last_read[source], read + ii);
      }
    }
  }
  return last_read;
}

}  // namespace

unsigned spill(MachineBlock& block, std::initializer_list<File> files, aie::Architecture target) {
  unsigned bytes = 0;
  for (const File file : files) {
    Spiller spiller(block, file, target);
    bytes += spiller.run();
    for (const unsigned value : spiller.evicted_invariants)
      reload_before_first_use(block, value, target);
  }
  return bytes;
}

Edges share_registers(const MachineBlock& block, aie::Architecture target) {
  Edges edges;
  for (const File file : wide_files) share_file(block, file, target, edges);
  return edges;
}

bool fits_registers(const MachineBlock& block, aie::Architecture target,
                    std::span<const int> cycles, int ii) {
  // A register is taken from when its value lands until its last reader has it.
  const std::vector<int> producers = block.producers();
  const std::vector<int> last_read = last_reads(block, cycles, ii);
  for (const File file : wide_files) {
    std::vector<int> used(ii);
    for (unsigned value = 0; value < block.values.size(); ++value) {
      const int parts = parts_of(block.values[value], file, target);
      if (last_read[value] == INT_MIN || (producers[value] < 0 && !is_invariant(block, value)))
        continue;
      const int written = producers[value] < 0 ? last_read[value] - ii + 1
                                               : cycles[producers[value]] +
                                                     block.code[producers[value]].issue.latency;
      for (int cycle = std::min(written, last_read[value]); cycle <= last_read[value]; ++cycle) {
        used[(cycle % ii + ii) % ii] += parts;
      }
    }
    if (std::ranges::max(used) > capacity(file, target)) return false;
  }
  return true;
}

unsigned stage_copies(const MachineBlock& block, std::span<const int> cycles, int ii) {
  const std::vector<int> last_read = last_reads(block, cycles, ii);
  unsigned copies = 0;
  for (unsigned index = 0; index < block.code.size(); ++index) {
    const MachineInstruction& writer = block.code[index];
    if (!writer.output || writer.issue.slots == aie::slot::none) continue;
    const int landed = cycles[index] + writer.issue.latency;
    if (last_read[*writer.output] < landed) continue;
    const unsigned moves = (block.values[*writer.output].bytes + vector_bytes - 1) / vector_bytes;
    copies += (last_read[*writer.output] - landed) / ii * moves;
  }
  return copies;
}

}  // namespace tilesim::schedule
