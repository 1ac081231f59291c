#pragma once

namespace tilesim {

/// Why a cycle was spent.
enum class Cause {
  issue,         ///< A bundle with the kernel's own work in it.
  latency,       ///< An empty bundle: a wait for a result, a delay slot or a loop's setup.
  spill,         ///< A bundle that only moves registers to or from the stack.
  runtime_call,  ///< Inside a runtime routine.
  bank,          ///< A stall, because accesses of one bundle met in a bank.
};

}  // namespace tilesim
