#include "sim/aie/binary/lift/pipeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/aie/binary/lift/memory_cycle.hpp"

namespace tilesim::binary {
namespace {

using aie::encoding::Addressing;
using aie::encoding::Bypass;
using aie::encoding::bypass_for;
using Write = Flight::Write;

constexpr unsigned jump_stage = 1 + aie::encoding::delay_slots;

struct Read {
  Flight* flight;
  unsigned operand;
  File file;

  [[nodiscard]] const MachineRegister& from() const { return flight->instruction.reg(operand); }

  [[nodiscard]] unsigned stage() const {
    return flight->itinerary->read_stage(flight->instruction, operand, file);
  }

  [[nodiscard]] bool is_fed_by(const Flight& writer, const Write& write) const {
    const Bypass way = bypass_for(from(), file);
    return way != Bypass::none && way == flight->itinerary->takes &&
           way == writer.itinerary->gives && write.stage <= writer.stage && write.file == file &&
           way == bypass_for(*write.to, file) && write.to->overlaps(from());
  }
};

std::vector<Read> reads_of(Flight& flight, const RegisterFile& registers) {
  std::vector<Read> reads;
  const auto& operands = flight.instruction.form->operands;
  for (unsigned index = 0; index < operands.size(); ++index) {
    if (operands[index].registers == nullptr || !operands[index].read) continue;
    for (const RegisterFile::Run& run : registers.runs(flight.instruction.reg(index)))
      reads.push_back({&flight, index, run.file});
  }
  return reads;
}

// When it has all that it needs.
unsigned computing_stage(Flight& flight, const RegisterFile& registers) {
  unsigned stage = flight.itinerary->modes;
  if (flight.meaning->loads != nullptr) stage = std::max<unsigned>(stage, flight.itinerary->memory);
  for (const Read& read : reads_of(flight, registers)) stage = std::max(stage, read.stage());
  return stage;
}

bool is_due(const Flight& flight, const Write& write) { return write.stage <= flight.stage; }

}  // namespace

std::optional<Flight> Pipeline::issue(const aie::encoding::Bundle& bundle, std::uint32_t address) {
  for (const aie::encoding::Instruction& instruction : bundle.instructions()) {
    const aie::encoding::Outline outline(instruction);
    if (outline.matches("nop*")) continue;
    flights.push_back(
        {address, instruction, &itinerary_of(ir_.program.target, outline), &meaning_of(outline)});
  }
  std::optional<Flight> jump = advance();
  meter_.add(bundle, address);
  ir_.address = address;
  return jump;
}

void Pipeline::drain() {
  const std::uint32_t address = ir_.address;
  while (!flights.empty()) {
    if (advance()) ir_.refuse("a jump in the delay slots of a call or a return");
  }
  ir_.address = address;
}

// Everything reads before anything writes.
std::optional<Flight> Pipeline::advance() {
  for (Flight& flight : flights) ++flight.stage;
  read_operands();
  MemoryCycle memory(ir_, flights);
  for (Flight& flight : flights) {
    ir_.address = flight.address;
    if (flight.stage == 1) begin(flight);
    memory.load(flight);
    if (flight.stage == computing_stage(flight, ir_.registers)) compute(flight);
    if (flight.meaning->access != nullptr && flight.stage == flight.itinerary->memory) {
      memory.take_pointer(flight);
      Execution execution(ir_, meter_, flight);
      flight.meaning->access(execution);
      flight.kept.clear();
    }
  }
  for (Flight& flight : flights) memory.store(flight);
  meter_.meet_in_banks(memory.pointers());
  check_conflicts();
  land();

  std::optional<Flight> jump;
  for (Flight& flight : flights) {
    if (!flight.jump || flight.stage != jump_stage) continue;
    jump = flight;
    flight.jump.reset();
  }
  std::erase_if(flights, [&](Flight& flight) {
    return flight.stage >= computing_stage(flight, ir_.registers) && flight.writes.empty() &&
           flight.stored == nullptr && flight.kept.empty() && !flight.jump;
  });
  return jump;
}

void Pipeline::read_operands() {
  const auto perform = [&](const Read& read) {
    ir_.address = read.flight->address;
    read.flight->operands[{read.operand, read.file}] = {ir_.read(read.from(), read.file),
                                                        ir_.origin_of(read.from())};
  };
  std::vector<Read> bypassed;
  for (Flight& flight : flights) {
    for (const Read& read : reads_of(flight, ir_.registers)) {
      if (read.stage() != flight.stage) continue;
      const bool is_fed = std::ranges::any_of(flights, [&](const Flight& writer) {
        return std::ranges::any_of(
            writer.writes, [&](const Write& write) { return read.is_fed_by(writer, write); });
      });
      is_fed ? bypassed.push_back(read) : perform(read);
    }
  }
  // These land again when they are due, in their turn.
  for (const Flight& writer : flights) {
    for (const Write& write : writer.writes) {
      const auto is_fed = [&](const Read& read) { return read.is_fed_by(writer, write); };
      if (std::ranges::any_of(bypassed, is_fed)) ir_.write(*write.to, write.file, write.held.value);
    }
  }
  std::ranges::for_each(bypassed, perform);
}

// The address generator's work.
void Pipeline::begin(Flight& flight) {
  Execution execution(ir_, meter_, flight);
  const auto& address = flight.instruction.form->address;
  if (flight.meaning->prepare != nullptr) {
    flight.meaning->prepare(execution);
  } else if (address.mode != Addressing::none) {
    Value* at = execution.generate_address();
    if (flight.itinerary->memory != 0) execution.aim(at, execution.origin(address.pointer));
    if (flight.meaning->loads != nullptr) flight.may_stray = is_spare(flight);
  }
  for (Write& write : flight.writes) write.stage = 1;
}

// Null if it never is. Only a zero-overhead loop shows which trips are its last.
Value* Pipeline::is_spare(const Flight& load) {
  const unsigned trips = read_ahead_.trips(load.address, load.instruction.form->slot);
  if (trips == 0) return nullptr;
  if (!ir_.survey.loops[*ir_.survey.loop_of(load.address)].is_zero_overhead) return ir_.getTrue();
  return ir_.CreateICmpULE(ir_.read("lc"), ir_.getInt32(trips));
}

void Pipeline::compute(Flight& flight) {
  const auto swap_modes = [&] {
    for (auto& [index, value] : flight.old_modes) {
      const std::string_view name = std::data(flight.itinerary->except)[index].name;
      ir_.write(name, std::exchange(value, ir_.read(name)));
    }
  };
  Execution execution(ir_, meter_, flight);
  swap_modes();
  flight.meaning->compute(execution);
  swap_modes();
  flight.operands.clear();
  if (flight.meaning->access == nullptr) flight.kept.clear();
  flight.old_modes.clear();
  if (std::exchange(flight.loaded, nullptr) != nullptr) flight.origin = nullptr;
}

// A meaning reads all its modes as it computes, which may be after the device has read this one.
void Pipeline::keep_for_early_readers(const MachineRegister& mode) {
  for (Flight& flight : flights) {
    if (flight.stage >= computing_stage(flight, ir_.registers)) continue;
    for (const auto& [index, read] : llvm::enumerate(flight.itinerary->except)) {
      if (&ir_.registers.named(read.name) == &mode && read.stage <= flight.stage)
        flight.old_modes.try_emplace(index, ir_.read(read.name));
    }
  }
}

void Pipeline::land() {
  for (Flight& flight : flights) {
    ir_.address = flight.address;
    for (const Write& write : flight.writes) {
      if (!is_due(flight, write)) continue;
      if (write.file == File::control) keep_for_early_readers(*write.to);
      ir_.write(*write.to, write.file, write.held.value, write.held.origin);
    }
    std::erase_if(flight.writes, [&](const Write& write) { return is_due(flight, write); });
  }
}

void Pipeline::check_conflicts() {
  std::vector<std::pair<const Flight*, const Write*>> landing;
  for (const Flight& flight : flights) {
    for (const Write& write : flight.writes) {
      if (!write.is_shown || !is_due(flight, write)) continue;
      for (const auto& [other, earlier] : landing) {
        if (other == &flight || earlier->file != write.file || !earlier->to->overlaps(*write.to))
          continue;
        ir_.address = flight.address;
        ir_.raise(
            trap::write_conflict,
            fmt::format("'{}' writes {} in the same cycle as '{}', of {}",
                        to_text(flight.instruction), write.to->name, to_text(other->instruction),
                        to_string(ir_.program.place_of(other->address))));
      }
      landing.emplace_back(&flight, &write);
    }
  }
}

}  // namespace tilesim::binary
