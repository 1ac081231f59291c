#include "sim/aie/binary/survey.hpp"

#include <algorithm>
#include <utility>

#include "isa/aie/encoding/itinerary.hpp"
#include "sim/aie/binary/lift/register_file.hpp"
#include "sim/aie/binary/meanings/meaning.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::delay_slots;
using aie::encoding::File;
using aie::encoding::Instruction;
using aie::encoding::MachineRegister;
using aie::encoding::Outline;

// No instruction is in flight for longer. From there on, a loop's first trip is as any other.
constexpr unsigned pipeline_depth = 12;

// The register that the last operand names, or null where it is a number.
const MachineRegister* last_register(const Instruction& instruction) {
  const auto& operands = instruction.form->operands;
  return operands.back().registers == nullptr ? nullptr : &instruction.reg(operands.size() - 1);
}

std::uint32_t last_number(const Instruction& instruction) {
  return instruction.number(instruction.form->operands.size() - 1);
}

}  // namespace

Survey::Survey(const Program& program) : program_(program) {
  for (const auto& [name, address] : program.entries) {
    functions.insert(address);
    enter(address);
  }
  for (const std::uint32_t address : program.taken_addresses) {
    if (program.functions.contains(address)) functions.insert(address);
    enter(address);
  }
  while (!pending_.empty()) {
    const std::uint32_t next = pending_.back();
    pending_.pop_back();
    walk(next);
  }
  constants_.insert(program.taken_addresses.begin(), program.taken_addresses.end());
  std::erase_if(constants_, [&](std::uint32_t number) { return !reached_.contains(number); });
  find_loops();
}

void Survey::enter(std::uint32_t address) {
  if (program_.code_at(address).empty() || !entries.insert(address).second) return;
  leaders.insert(address);
  pending_.push_back(address);
}

// A path ends with the delay slots of a jump that is always taken, or where it meets another.
void Survey::walk(std::uint32_t address) {
  std::optional<std::uint32_t> end;
  for (; address != end; address = program_.skip(address, 1)) {
    const auto bundle = program_.decode(address);
    if (!bundle || (!reached_.insert(address).second && !end)) return;
    for (const Instruction& instruction : bundle->instructions()) {
      note(instruction, address);
      const Role role = meaning_of(Outline(instruction)).role;
      if (role == Role::jump && !end) end = program_.skip(address, 1 + delay_slots);
      if (role == Role::halt) end = program_.skip(address, 1);
    }
  }
}

void Survey::note(const Instruction& instruction, std::uint32_t address) {
  const Outline outline(instruction);
  const Role role = meaning_of(outline).role;
  const auto& operands = instruction.form->operands;
  for (unsigned index = 0; index < operands.size(); ++index) {
    if (operands[index].written) assignments_[&instruction.reg(index)][address] = {};
  }
  if (outline.matches("vshift*")) byte_shifts_.insert(address);
  if (role == Role::work || role == Role::halt) return;

  const MachineRegister* source = last_register(instruction);
  if (role == Role::move) {
    const MachineRegister& target = instruction.reg(0);
    const std::uint32_t number = source == nullptr ? last_number(instruction) : 0;
    if (operands.size() == 3) source = &instruction.reg(1);
    assignments_[&target][address] = {source, number};
    if (outline.matches("movxm")) constants_.insert(number);
    if (source != nullptr && source->file == File::pointer && target.file == File::scalar)
      pointer_reads_.insert(address);
    const bool is_for_a_jump =
        target.file == File::pointer || &target == &RegisterFile::of(program_.target).named("lr");
    if (source == nullptr && is_for_a_jump && number != 0) enter(number);
  } else if (role == Role::call) {
    enter(program_.skip(address, 1 + delay_slots));
    if (source != nullptr) return;
    functions.insert(last_number(instruction));
    enter(last_number(instruction));
  } else {
    branches_[address] = instruction;
    if (source == nullptr && leaders.insert(last_number(instruction)).second)
      pending_.push_back(last_number(instruction));
  }
}

void Survey::find_loops() {
  const RegisterFile& registers = RegisterFile::of(program_.target);
  for (const auto& [address, assignment] : assignments_[&registers.named("le")]) {
    const auto last = likely_value(registers.named("le"), address + 1);
    if (!last || !reached_.contains(*last) || !loop_ends.insert(*last).second) continue;
    const auto first = likely_value(registers.named("ls"), *last);
    if (first && *first <= *last) loops.push_back({*first, *last, true});
  }
  for (const auto& [address, branch] : branches_) {
    const MachineRegister* by = last_register(branch);
    const auto target = by == nullptr ? last_number(branch) : likely_value(*by, address);
    if (target && *target <= address && *target >= function_of(address))
      loops.push_back({*target, program_.skip(address, delay_slots), false});
  }
  std::ranges::sort(loops, {}, [](const Loop& loop) { return std::pair(loop.first, ~loop.last); });
  // Several jumps back to one bundle are one loop.
  const auto [first_spare, end] = std::ranges::unique(
      loops, {}, [](const Loop& loop) { return std::pair(loop.first, loop.is_zero_overhead); });
  loops.erase(first_spare, end);
  for (const Loop& loop : loops) {
    leaders.insert(loop.first);
    if (program_.skip(loop.first, 2 * pipeline_depth) < loop.last)
      leaders.insert(program_.skip(loop.first, pipeline_depth));
  }
}

std::uint32_t Survey::function_of(std::uint32_t address) const {
  const auto after = functions.upper_bound(address);
  return after == functions.begin() ? 0 : *std::prev(after);
}

std::set<std::uint32_t> Survey::labels_near(std::uint32_t address) const {
  const auto next = functions.upper_bound(address);
  return {constants_.lower_bound(function_of(address)),
          next == functions.end() ? constants_.end() : constants_.lower_bound(*next)};
}

std::optional<std::size_t> Survey::loop_of(std::uint32_t address) const {
  for (std::size_t index = loops.size(); index-- != 0;) {
    if (loops[index].first <= address && address <= loops[index].last) return index;
  }
  return std::nullopt;
}

std::optional<std::uint32_t> Survey::likely_value(const MachineRegister& of,
                                                  std::uint32_t address) const {
  const std::uint32_t start = function_of(address);
  std::uint32_t sum = 0;
  for (const MachineRegister* holder = &of; holder != nullptr;) {
    const auto all = assignments_.find(holder);
    if (all == assignments_.end()) return std::nullopt;
    const auto later = all->second.lower_bound(address);
    if (later == all->second.begin()) return std::nullopt;
    const auto& [at, assignment] = *std::prev(later);
    if (at < start || !assignment.number) return std::nullopt;
    sum += *assignment.number;
    holder = assignment.source;
    address = at;
  }
  return of.bits < 32 ? sum % (1U << of.bits) : sum;
}

bool Survey::realigns(std::uint32_t address) const {
  const std::uint32_t start = function_of(address);
  const auto has_one = [&](const std::set<std::uint32_t>& places) {
    const auto first = places.lower_bound(start);
    return first != places.end() && function_of(*first) == start;
  };
  return has_one(pointer_reads_) && has_one(byte_shifts_);
}

}  // namespace tilesim::binary
