#include "sim/aie/binary/lift/read_ahead.hpp"

#include <algorithm>

#include "sim/aie/binary/lift/register_file.hpp"

namespace tilesim::binary {
namespace {

using namespace aie::encoding;

constexpr unsigned most_trips_ahead = 16;
constexpr unsigned longest_trail = 256;  // Bundles. A value that lasts so long is taken as used.

}  // namespace

/// Which registers hold something made from one loaded value, cycle by cycle.
class ReadAhead::Trail {
 public:
  void issue(const Step& step, bool is_marked) { flights_.push_back({&step, 0, is_marked}); }

  /// Returns whether the value has had an effect.
  bool advance() {
    RegisterUnits bypassed;
    for (Flight& flight : flights_) {
      ++flight.stage;
      for (const Access& write : flight.step->writes) {
        if (flight.is_marked && write.has_bypass && write.stage == flight.stage)
          bypassed |= write.units;
      }
    }
    for (Flight& flight : flights_) {
      for (const Access& read : flight.step->reads) {
        const RegisterUnits seen = read.has_bypass ? marked_ | bypassed : marked_;
        flight.is_marked |= read.stage == flight.stage && (seen & read.units).any();
      }
      if (flight.is_marked && flight.step->has_effect) return true;
    }
    std::erase_if(flights_, [&](const Flight& flight) { return !land(flight); });
    return false;
  }

  [[nodiscard]] bool is_cold() const {
    return marked_.none() && std::ranges::none_of(flights_, &Flight::is_marked);
  }
  [[nodiscard]] bool is_in(const MachineRegister& holder) const {
    return (marked_ & holder.units).any();
  }
  [[nodiscard]] bool is_idle() const { return flights_.empty(); }

 private:
  struct Flight {
    const Step* step;
    unsigned stage;
    bool is_marked;
  };

  // Returns whether it has more to do.
  bool land(const Flight& flight) {
    for (const Access& write : flight.step->writes) {
      if (write.stage == flight.stage)
        marked_ = flight.is_marked ? marked_ | write.units : marked_ & ~write.units;
    }
    const auto is_later = [&](const Access& access) { return access.stage > flight.stage; };
    return std::ranges::any_of(flight.step->reads, is_later) ||
           std::ranges::any_of(flight.step->writes, is_later);
  }

  std::vector<Flight> flights_;
  RegisterUnits marked_;
};

unsigned ReadAhead::trips(std::uint32_t address, Slot slot) {
  const std::optional<std::size_t> loop = survey_.loop_of(address);
  for (unsigned trips = 0; loop && trips <= most_trips_ahead; ++trips) {
    if (is_used(address, slot, survey_.loops[*loop], trips)) return trips;
  }
  return 0;  // What is never used is not being loaded ahead.
}

// The path leaves every other loop at its first chance, and takes no other branch.
bool ReadAhead::is_used(std::uint32_t address, Slot slot, const Survey::Loop& loop,
                        unsigned more_trips) {
  Trail trail;
  std::optional<unsigned> last_bundle;
  for (unsigned bundle = 0; bundle <= last_bundle.value_or(longest_trail); ++bundle) {
    for (const Step& step : steps_at(address)) {
      trail.issue(step, bundle == 0 && step.instruction.form->slot == slot);
      if (step.instruction.form->mnemonic == "ret") {
        last_bundle = bundle + delay_slots;
      } else if (step.role == Role::jump || step.role == Role::call) {
        return true;
      }
    }
    if (trail.advance()) return true;
    if (trail.is_cold()) return false;
    const bool repeats = address == loop.last && more_trips != 0;
    more_trips -= repeats ? 1 : 0;
    address = repeats ? loop.first : program_.skip(address, 1);
  }
  if (!last_bundle) return true;
  while (!trail.is_idle()) {
    if (trail.advance()) return true;
  }
  const RegisterFile& registers = RegisterFile::of(program_.target);
  return trail.is_in(registers.named("r0")) || trail.is_in(registers.named("p0"));
}

const std::vector<ReadAhead::Step>& ReadAhead::steps_at(std::uint32_t address) {
  const auto [known, is_new] = steps_.try_emplace(address);
  const auto bundle = is_new ? program_.decode(address) : std::nullopt;
  if (!bundle) return known->second;
  for (const Instruction& instruction : bundle->instructions()) {
    const Outline outline(instruction);
    if (outline.matches("nop*")) continue;
    const Itinerary& itinerary = itinerary_of(program_.target, outline);
    Step step{instruction, meaning_of(outline).role, false};
    const Form& form = *instruction.form;
    for (unsigned index = 0; index < form.operands.size(); ++index) {
      if (form.operands[index].registers == nullptr) continue;
      const MachineRegister& named = instruction.reg(index);
      const File file = RegisterFile::of(program_.target).runs(named).front().file;
      const Bypass way = bypass_for(named, file);
      if (form.operands[index].read) {
        step.reads.push_back({named.units, itinerary.read_stage(instruction, index, file),
                              way != Bypass::none && way == itinerary.takes});
      }
      // Stepping a pointer passes on no loaded value.
      const bool is_of_the_address =
          form.address.mode != Addressing::none && index >= form.address.pointer;
      if (form.operands[index].written && !is_of_the_address) {
        step.writes.push_back({named.units, itinerary.write_stage(file),
                               way != Bypass::none && way == itinerary.gives});
      }
    }
    step.has_effect = step.writes.empty() || step.role == Role::branch;
    known->second.push_back(std::move(step));
  }
  return known->second;
}

}  // namespace tilesim::binary
