#include "sim/ame/machine/tainted_registers.hpp"

#include <bit>

#include "sim/ame/machine/traps.hpp"

namespace tilesim {

std::optional<TaintedRegisters::Cause> TaintedRegisters::observe(const ame::Outcome& outcome,
                                                                 std::uint64_t pc) {
  const ame::Work& work = outcome.work;
  if (outcome.resets_registers) unread_ = tainted_ = 0;
  const std::uint64_t read = work.m_read | std::uint64_t{work.acc_read} << 32;
  const std::uint64_t written = work.m_written | std::uint64_t{work.acc_written} << 32;
  const bool sets_type = work.kind == ame::Kind::datatype;

  std::optional<Cause> cause;
  if ((read & tainted_) != 0) cause = causes_[std::countr_zero(read & tainted_)];
  if (outcome.misreads_exponent) {
    cause = {&trap::negative_exponent, pc, "took a negative exponent for a huge positive one"};
  }
  // To set a type is also a way to clear a register, but not one whose data was never used.
  if (sets_type && (written & unread_) != 0) {
    cause = {&trap::type_clears_data, pc,
             "cleared data that nothing had read, and the zeros were used"};
  }

  const bool makes_data = !sets_type && (read != 0 || work.x_read != 0);
  unread_ = (unread_ & ~read & ~written) | (makes_data ? written : 0);
  tainted_ = cause ? tainted_ | written : tainted_ & ~written;
  for (std::uint64_t left = cause ? written : 0; left != 0; left &= left - 1) {
    causes_[std::countr_zero(left)] = *cause;
  }
  return written == 0 ? cause : std::nullopt;
}

}  // namespace tilesim
