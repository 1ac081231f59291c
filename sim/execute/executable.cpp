#include "sim/execute/executable.hpp"

#include "sim/compile/large_stack.hpp"

namespace tilesim::execute {
namespace {

// Quick code takes about as long over these as tuning does.
constexpr std::uint64_t hot_cycles = 2'000'000;

}  // namespace

Executable::Executable(StoredImage image, Tuning tuning, Home home)
    : StoredImage(std::move(image)) {
  // Code changes only between calls, and a core of an array makes just one.
  const bool is_hot = tuning == Tuning::always || home == Home::array;
  cycles_before_tuning_ = tuning == Tuning::never ? UINT64_MAX : is_hot ? 0 : hot_cycles;
  (void)code();
}

const HostCode& Executable::code() const {
  const Tier tier = cycles_run_ < cycles_before_tuning_ ? Tier::quick : Tier::tuned;
  const auto index = static_cast<std::size_t>(tier);
  std::call_once(made_[index],
                 [&] { compile::on_large_stack([&] { tiers_[index].emplace(*this, tier); }); });
  return *tiers_[index];
}

}  // namespace tilesim::execute
