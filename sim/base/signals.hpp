#pragma once

// How the command ends on a signal. A library leaves signals to the program that it is in.
namespace tilesim {

/// Makes SIGINT, SIGTERM, SIGHUP and SIGPIPE wait for every DeferredSignals. Call it from the
/// thread that does the work, which check_interrupt() then unwinds.
void defer_ending_signals();

/// The same in a forked process, which holds none of its parent's and always ends on SIGTERM.
void defer_ending_signals_after_fork();

/// Held by whatever would outlive the process: a temporary file, or a child. A signal that comes
/// meanwhile ends the process when the last of these goes.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
};

}  // namespace tilesim
