#include <algorithm>

#include "isa/aie/functions.hpp"

namespace tilesim::aie::op {
namespace {

constexpr Notice undefined_rounding{Notice::Kind::assumed_semantics,
                                    "no rounding mode has this code; it is taken as floor"};
constexpr Notice undefined_saturation{Notice::Kind::assumed_semantics,
                                      "no saturation mode has this code; it is taken as none"};

/// The mode with this code, or else the reset mode.
template <class Mode, std::size_t count>
Mode decode(Context& context, unsigned code,
            const std::array<std::pair<std::string_view, Mode>, count>& modes,
            const Notice& undefined) {
  for (const auto& [name, mode] : modes) {
    if (static_cast<unsigned>(mode) == code) return mode;
  }
  context.raise(undefined);
  return Mode{};
}

}  // namespace

void get_rounding(Context& context, Register& result) {
  Modes& modes = context.modes;
  if (!modes.rounding_chosen) modes.swap = Modes::Swap::saved;
  result.set(0, static_cast<std::uint32_t>(modes.rounding));
}

void set_rounding(Context& context, Register&, unsigned code) {
  Modes& modes = context.modes;
  modes.rounding = decode(context, code, rounding_names, undefined_rounding);

  const bool puts_back = modes.swap == Modes::Swap::replaced && modes.rounding == Rounding::floor;
  modes.rounding_chosen = !puts_back;
  if (puts_back) modes.swap = Modes::Swap::none;
  if (modes.swap == Modes::Swap::saved) modes.swap = Modes::Swap::replaced;
}

// Chess keeps the mode in a variable, and copies it to the register before each use. A copy that
// changes nothing is no choice of the programmer's.
void copy_rounding(Context& context, Register& result, unsigned code) {
  if (code != static_cast<unsigned>(context.modes.rounding)) set_rounding(context, result, code);
}

void get_saturation(Context& context, Register& result) {
  result.set(0, static_cast<std::uint32_t>(context.modes.saturation));
}

void set_saturation(Context& context, Register&, unsigned code) {
  context.modes.saturation = decode(context, code, saturation_names, undefined_saturation);
}

void schedule_barrier(Context&, Register&) {}

}  // namespace tilesim::aie::op
