#include "sim/aie/binary/lift/fetch_rules.hpp"

#include <fmt/format.h>

#include "isa/aie/encoding/outline.hpp"

namespace tilesim::binary {
namespace {

constexpr std::uint32_t line_bytes = aie::encoding::longest_bundle;

// AIE2P silicon is reported to take a setup from this far ahead, and to miss one from 52 bytes.
constexpr std::uint32_t least_setup_bytes = 80;

}  // namespace

// A core fetches whole lines, and starts at the first byte of one. Nops before the target are safe.
void check_alignment(CoreBuilder& ir, std::uint32_t target, std::string_view what) {
  std::uint32_t address = target - target % line_bytes;
  for (; address < target; address = ir.program.skip(address, 1)) {
    const auto bundle = ir.program.decode(address);
    const auto is_nop = [](const auto& each) {
      return aie::encoding::Outline(each).matches("nop*");
    };
    if (!bundle || !std::ranges::all_of(bundle->instructions(), is_nop)) break;
  }
  if (address == target) return;
  ir.raise(trap::misaligned_jump,
           fmt::format("this {} {}, which is {} bytes past a boundary of {}", what,
                       to_string(ir.program.place_of(target)), target % line_bytes, line_bytes));
}

void check_loop_setup(CoreBuilder& ir, const aie::encoding::Bundle& bundle) {
  const auto end = ir.survey.loop_ends.lower_bound(ir.address);
  if (end == ir.survey.loop_ends.end() || *end - ir.address >= least_setup_bytes) return;
  for (const aie::encoding::Instruction& instruction : bundle.instructions()) {
    if (!aie::encoding::Outline(instruction).matches("mov* l[sec], *|add.nc l[sec], *")) continue;
    ir.raise(trap::assumed_semantics,
             fmt::format("{} is set {} bytes before a loop's last bundle, and is taken to be in "
                         "time; a core fetches ahead, and is only known to see it from {}",
                         instruction.reg(0).name, *end - ir.address, least_setup_bytes));
  }
}

void check_loop_end(CoreBuilder& ir, std::uint32_t next) {
  if (ir.address % line_bytes == 0 && next - ir.address == line_bytes) return;
  ir.raise(
      trap::assumed_semantics,
      fmt::format("this loop's last bundle does not fill a line of {} bytes, as compilers make "
                  "it; it is taken to loop all the same",
                  line_bytes));
}

}  // namespace tilesim::binary
