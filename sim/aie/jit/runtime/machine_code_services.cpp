// The services that only lifted machine code calls.
#include <fmt/format.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include "sim/aie/binary/calling_convention.hpp"
#include "sim/aie/jit/runtime/machine.hpp"
#include "sim/errors.hpp"

namespace tilesim::jit {

// Returns the callee's stack pointer.
std::uint64_t Machine::pass_on_stack(const Site& /*site*/) {
  const auto words = std::span(state_.words)
                         .subspan(binary::first_stack_word, state_.words[binary::stack_count_word]);
  const std::uint32_t top = llvm::alignTo(state_.stack_pointer + 4 * words.size(),
                                          aie::widest_access_bytes(context_.architecture));
  for (std::uint32_t at = top; const std::uint64_t word : words) {
    // A pointer is the only word with a high half.
    const std::uint32_t bits = word >> 32 != 0 ? aie::Pointer{word}.address() : word;
    if (at -= 4; data_memory.contains({at, 4}))
      llvm::support::endian::write32le(memory_.bytes({at, 4}).data(), bits);
  }
  return top;
}

// Its words are the target, the site of the jump, and the end of the code.
std::uint64_t Machine::jump_astray(const Site& /*site*/) {
  const std::uint64_t target = state_.words[0];
  const SourceLocation& place = sites_[state_.words[1]].place;
  if (target != 0 && target < state_.words[2]) {
    throw CannotBuild(
        fmt::format("{}: a jump to {:#x}, which no instruction or table names, is "
                    "not modelled",
                    to_string(place), target));
  }
  log_.raise(trap::unknown_bundle, place,
             [&] { return fmt::format("this jumps to {:#x}, where there is no code", target); });
  throw Stop{};
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): host code calls only members.
std::uint64_t Machine::refuse(const Site& site) {
  throw CannotBuild(to_string(site.place) + ": " + site.message + " is not modelled");
}

}  // namespace tilesim::jit
