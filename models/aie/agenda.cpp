#include "models/aie/agenda.hpp"

#include <algorithm>
#include <utility>

#include "models/aie/sleeper.hpp"

namespace tilesim::models::aie {

void Agenda::before_end_of_elaboration() {
  SC_HAS_PROCESS(Agenda);
  if (may_block) {
    SC_THREAD(serve);
  } else {
    SC_METHOD(resume_due);
  }
  sensitive << due_;
}

void Agenda::add(Sleeper& sleeper, std::uint64_t cycles) {
  if (cycles == 0) {
    now_.push_back(&sleeper);
    if (!std::exchange(is_serving_, true)) due_.notify();
    return;
  }
  const std::uint64_t cycle = present_cycle() + cycles;
  const auto is_later = [&](const Entry& entry) { return entry.cycle > cycle; };
  later_.insert(std::ranges::partition_point(later_, is_later), {cycle, &sleeper});
  await_next();
}

void Agenda::remove(const Sleeper& sleeper) {
  std::ranges::replace(now_, &sleeper, nullptr);
  std::erase_if(later_, [&](const Entry& entry) { return entry.sleeper == &sleeper; });
  due_.cancel();
  await_next();
}

void Agenda::serve() {
  for (;; sc_core::wait()) resume_due();
}

void Agenda::resume_due() {
  is_serving_ = is_resuming_ = true;
  for (const std::uint64_t cycle = present_cycle(); !later_.empty() && later_.back().cycle <= cycle;
       later_.pop_back())
    now_.push_back(later_.back().sleeper);
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t at = 0; at < now_.size(); ++at) {
    if (Sleeper* sleeper = std::exchange(now_[at], nullptr)) sleeper->resume();
  }
  now_.clear();
  is_serving_ = is_resuming_ = false;
  await_next();
}

void Agenda::await_next() {
  if (is_serving_ || later_.empty()) return;
  const std::uint64_t cycle = later_.back().cycle;
  due_.notify(duration_of(cycle - std::min(cycle, present_cycle())));
}

}  // namespace tilesim::models::aie
