#include "models/interrupt.hpp"

namespace tilesim {
namespace {

thread_local const std::atomic<bool>* watched = nullptr;

}  // namespace

void interrupt_on(const std::atomic<bool>& flag) { watched = &flag; }

void check_interrupt() {
  if (watched != nullptr && *watched) throw Interrupted{};
}

}  // namespace tilesim
