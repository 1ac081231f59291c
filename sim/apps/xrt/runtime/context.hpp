#pragma once

#include "sim/apps/xrt/runtime/binary.hpp"
#include "sim/apps/xrt/runtime/storage.hpp"
#include "xrt/xrt_kernel.h"

namespace xrt::detail {

struct buffer {
  std::shared_ptr<tilesim::xrt_host::Storage> storage;
  tilesim::xrt_host::Extent extent;
  bo::flags flags;
  memory_group group;
};

/// What a kernel's name stands for.
struct entry {
  std::shared_ptr<context> owner;
  std::shared_ptr<binary> design;
  std::shared_ptr<binary> instructions;  ///< Of a module.
  xclbin::kernel declared;

  [[nodiscard]] bool is_of_xclbin() const {
    return design->kind == tilesim::design::ImageKind::xclbin;
  }
};

class context {
 public:
  explicit context(hw_context::access_mode mode);
  context(const context&) = delete;
  context& operator=(const context&) = delete;
  ~context();

  const hw_context::access_mode mode;
  xclbin registered;
  std::vector<std::shared_ptr<binary>> designs;

  /// Tells the user what it finds. A dispatch that does not finish leaves the array to be
  /// configured anew, as a driver does.
  ert_cmd_state dispatch(const entry& kernel, tilesim::DesignRun settings);
  /// Of the latest dispatch.
  [[nodiscard]] const tilesim::xrt_host::Ticket& ticket() const { return ticket_; }

 private:
  void report(const entry& kernel, tilesim::DesignResult& result);

  const std::string label_;  // No other context has it, in any process.
  std::optional<tilesim::HardwareContext> array_;
  const binary* held_ = nullptr;  // Null unless the array is ready for more of it.
  std::string latest_kernel_;
  tilesim::xrt_host::Ticket ticket_;
  std::set<std::string> failed_;  // The designs whose reports are settled.
};

}  // namespace xrt::detail
