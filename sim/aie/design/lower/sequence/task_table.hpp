#pragma once

#include "sim/aie/design/lower/sequence/instruction_stream.hpp"
#include "sim/aie/design/lower/sequence/splitting.hpp"

namespace tilesim::design {

/// The tasks that a dispatch has configured, each by its number, and the descriptors they hold.
class TaskTable {
 public:
  TaskTable(InstructionStream& stream, DescriptorPool pool)
      : stream_(stream), pool_(std::move(pool)) {}

  struct Settings {
    std::int64_t repeats = 0;
    bool issues_token = false;
    bool borrows_ids = false;  ///< From the sequence, which took them from the pool itself.
  };

  /// Writes the descriptors.
  std::size_t configure(const Design& design, Slices slices, const Settings& settings);
  [[nodiscard]] const Settings& settings(std::size_t task) const { return tasks_[task].settings; }
  void start(const Op& op, std::size_t task, const Settings& settings);
  void await(const Op& op, std::size_t task);
  void free(const Op& op, std::size_t task);
  /// Writes and starts a transfer in descriptors of its own choice, whoever holds them.
  void copy(const Op& op, const Design& design, const Slices& slices, const Settings& settings);

  /// A start pushes only its first slice at once. The rest take turns with those of the starts
  /// around it, or one that waited for room could starve its counterpart. This pushes them.
  void push_waiting_slices();
  /// For an array that has been reset, and loaded with a design that leaves these descriptors.
  void clear(const DescriptorPool& pool);
  DescriptorPool& pool() { return pool_; }

 private:
  struct Configured {
    enum class State { live, awaited, freed, wiped };  // The last is by a load.

    const Design* design;
    Slices slices;
    Settings settings;
    State state = State::live;
    bool was_awaited = false;

    [[nodiscard]] const Port& port() const { return slices.chains[0].port; }
  };
  struct Push {
    const Op* source;
    Port port;
    unsigned descriptor;
    std::int64_t passes;
    bool issues_token;
    double progress;  // Of its start, before it.
  };

  static std::vector<Push> pushes_for(const Op& op, const Slices& slices, const Settings& settings);
  void push(const Push& push);
  void write(std::size_t task);
  [[nodiscard]] bool is_intact(std::size_t task) const;
  void revive(const Op& op, std::size_t task);
  void release(std::size_t task);
  void note_uses(const Configured& task, std::int64_t repeats);

  InstructionStream& stream_;
  DescriptorPool pool_;
  std::vector<Configured> tasks_;
  std::map<std::pair<TileId, unsigned>, std::size_t> authors_;  // The task in each descriptor.
  std::vector<Push> waiting_;
  std::set<Port> round_;  // The channels of the starts that take turns.
};

}  // namespace tilesim::design
