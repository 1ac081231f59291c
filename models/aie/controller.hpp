#pragma once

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
  void spend_on(const Command& command);
  void obey(const Command& command);
  void take_token(const Command& command);
  void poll(const Command& command);
  void request_lock(const Command& command);
  template <class Condition>
  void wait_until(const Condition& holds);
  void add(const Command& command);
  void write(std::uint32_t address, std::uint32_t value, std::uint32_t mask);
  void check_write(std::uint32_t address, bool changes);
  std::uint32_t access(tlm::tlm_command command, std::uint32_t address, std::uint32_t value = 0);

  Array& array_;
  const Timing& timing_;
  const Dispatch* dispatch_ = nullptr;
  DispatchOutcome* outcome_ = nullptr;
  sc_core::sc_event started_;
  std::uint64_t heard_ = 0;  // The latest cycle of which a token or a poll has told it.
  std::uint64_t token_arrival_ = 0;
};

}  // namespace tilesim::models::aie
