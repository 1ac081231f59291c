#include "sim/base/signals.hpp"

#include <csignal>

#include "models/interrupt.hpp"

namespace tilesim {
namespace {

std::atomic<int> holders, pending_signal;
std::atomic<bool> is_pending;

void end_if_due() {
  if (!is_pending || holders != 0) return;
  std::signal(pending_signal, SIG_DFL);
  std::raise(pending_signal);
}

void on_signal(int number) {
  pending_signal = number;
  is_pending = true;
  end_if_due();
}

// With no SA_RESTART, so that a blocked read or write gives up.
void catch_signal(int number) {
  struct sigaction action = {};
  action.sa_handler = on_signal;
  sigaction(number, &action, nullptr);
}

}  // namespace

void defer_ending_signals() {
  interrupt_on(is_pending);
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction inherited = {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) catch_signal(number);  // As under nohup.
  }
}

void defer_ending_signals_after_fork() {
  interrupt_on(is_pending);
  catch_signal(SIGTERM);
  holders = 0;
  end_if_due();
}

DeferredSignals::DeferredSignals() { ++holders; }

DeferredSignals::~DeferredSignals() {
  --holders;
  end_if_due();
}

}  // namespace tilesim
