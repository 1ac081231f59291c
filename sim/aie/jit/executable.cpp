#include "sim/aie/jit/executable.hpp"

#include "sim/clang/large_stack.hpp"

namespace tilesim::jit {
namespace {

// Baseline code takes about as long over these as making the optimised code does.
constexpr std::uint64_t hot_cycles = 2'000'000;

}  // namespace

Executable::Executable(StoredImage image, Tiering tiering, Home home)
    : StoredImage(std::move(image)) {
  // Code changes only between calls, and a core of an array makes just one.
  const bool is_hot = tiering == Tiering::optimised_only || home == Home::array;
  cycles_before_optimising_ = tiering == Tiering::baseline_only ? UINT64_MAX
                              : is_hot                          ? 0
                                                                : hot_cycles;
  (void)code();
}

const HostCode& Executable::code() const {
  const Tier tier = cycles_run_ < cycles_before_optimising_ ? Tier::baseline : Tier::optimised;
  const auto index = static_cast<std::size_t>(tier);
  std::call_once(made_[index],
                 [&] { compile::on_large_stack([&] { tiers_[index].emplace(*this, tier); }); });
  return *tiers_[index];
}

}  // namespace tilesim::jit
