#pragma once

#include "sim/aie/design/lower/sequence.hpp"

namespace tilesim::design {

/// Lowers the operations with which a runtime sequence configures, starts and awaits DMA tasks.
class Tasks {
 public:
  Tasks(const Design& design, Configuration& configuration, Scope& scope, Sequence& sequence)
      : design_(design), configuration_(configuration), scope_(scope), sequence_(sequence) {}

  /// Adds its commands to the sequence. False for any other operation.
  bool lower(const Op& op);

 private:
  struct Configured {
    enum class State { live, awaited, freed };

    Chain chain;  ///< Its `repeats` may be more than one start can ask for.
    State state = State::live;
  };

  [[nodiscard]] Port shim_channel(const Term& symbol) const;
  [[nodiscard]] std::optional<Packet> header_of(const Term& symbol) const;
  [[nodiscard]] std::size_t task_of(const Op& op) const;

  void copy(const Op& op);
  void configure(const Op& op);
  void write(std::size_t task);
  [[nodiscard]] bool is_intact(std::size_t task) const;
  void revive(const Op& op, std::size_t task);
  void start(const Op& op);
  void await(const Port& port);
  void free(std::size_t task, Configured::State state);

  const Design& design_;
  Configuration& configuration_;
  Scope& scope_;
  Sequence& sequence_;
  std::vector<Configured> tasks_;
  std::map<std::pair<TileId, unsigned>, std::size_t> authors_;  // The task in each descriptor.
};

}  // namespace tilesim::design
