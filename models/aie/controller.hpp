#pragma once

#include <functional>

#include "models/aie/array.hpp"
#include "models/aie/dispatch.hpp"

namespace tilesim::models::aie {

/// The processor beside the array that runs a sequence's commands. It pauses the simulation at
/// their end.
class Controller : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Controller> socket{"socket"};

  Controller(const sc_core::sc_module_name& name, Array& array);

  /// Both must live until it has finished.
  void start(const Dispatch& dispatch, DispatchOutcome& outcome);
  [[nodiscard]] bool has_finished() const { return dispatch_ == nullptr; }

 private:
  void serve();
  void obey(const Command& command);
  bool catch_up(const std::function<bool()>& is_settled);
  void poll(const Command& command);
  void add(const Command& command);
  void write(std::uint32_t address, std::uint32_t value, std::uint32_t mask);
  void check_write(std::uint32_t address, bool changes);
  std::uint32_t access(tlm::tlm_command command, std::uint32_t address, std::uint32_t value = 0);

  Array& array_;
  const Dispatch* dispatch_ = nullptr;
  DispatchOutcome* outcome_ = nullptr;
  sc_core::sc_event started_;
  std::uint64_t lead_ = 0;  // In cycles, over a device's controller.
};

}  // namespace tilesim::models::aie
