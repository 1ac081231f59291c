#pragma once

#include "sim/apps/xrt/runtime/context.hpp"

namespace xrt::detail {

/// The state of a run.
struct launch {
  struct Argument {
    std::shared_ptr<buffer> memory;
    std::uint64_t scalar = 0;
  };

  std::shared_ptr<entry> kernel;
  std::vector<Argument> arguments = {};
  bo scratchpad = {};  ///< Empty until the host asks for it.
  std::vector<std::function<void(ert_cmd_state)>> callbacks = {};
  ert_cmd_state state = ERT_CMD_STATE_NEW;
  tilesim::xrt_host::Ticket ticket = {};

  /// Until mid-2024, no opcode came before them.
  [[nodiscard]] std::size_t instructions_index() const {
    return !arguments.empty() && arguments.front().memory ? 0 : 1;
  }
  /// An xclbin's come after the instructions and their length.
  [[nodiscard]] std::size_t first_buffer() const {
    return kernel->is_of_xclbin() ? instructions_index() + 2 : 0;
  }
};

/// Lends the array its buffers, simulates it to the end, and sets its state.
void dispatch(launch& run);

}  // namespace xrt::detail
