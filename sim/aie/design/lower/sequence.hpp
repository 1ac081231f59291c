#pragma once

#include "sim/aie/design/lower/configuration.hpp"
#include "sim/aie/design/lower/module.hpp"
#include "sim/report/traps.hpp"

namespace tilesim::design {

inline constexpr std::size_t max_sequence_steps = 4'000'000;
inline constexpr std::size_t most_shipped_buffers = 256;

struct SequenceParameter {
  std::string_view name;
  const ScalarType* type;  ///< Of the scalar, or of the buffer's elements.
  std::optional<MemRef> buffer;
  bool is_optional = false;
};

/// Those that it declares, and then those that add_trace_buffers() adds.
std::vector<SequenceParameter> read_parameters(const Op& sequence);
/// Adds the buffer that aiecc appends for a trace, or lengthens the last one. Older text patches in
/// a buffer that it never declares. A host that wants no trace need pass neither.
void add_trace_buffers(const Op& sequence, std::vector<SequenceParameter>& parameters);

/// What the tasks of a sequence do to the buffers of a design's tiles.
struct BufferUses {
  std::vector<Chain> overrunning;                ///< Tasks that leave one, one for each place.
  std::set<std::pair<std::size_t, Port>> moved;  ///< Which they move, and where.
};

/// One dispatch. A runtime sequence reads nothing from the array, so all is known before the run.
struct Sequence {
  std::vector<Command> commands;
  std::vector<const Op*> sources;              ///< Of each command.
  std::map<std::size_t, const Design*> loads;  ///< What the array holds, from each command on.
  std::map<const Design*, BufferUses> uses;    ///< For each design of the module.
  std::set<TileId> tiles;                      ///< That it names, whether or not a design does.
  std::map<const Op*, std::pair<Trap, std::string>> findings;  ///< That the lowering can see.
  std::map<const Op*, std::string> notes;
  std::set<std::size_t> queue_polls;  ///< Those that the lowering put before a push.
  /// Host buffers of the runtime's own, which follow the most that a dispatch may bring.
  std::vector<std::vector<std::uint8_t>> attachments;

  [[nodiscard]] const Design& design_at(std::size_t command) const {
    return *std::prev(loads.upper_bound(command))->second;
  }
};

/// Lowers one dispatch after another, for an array that keeps what the last one loaded.
class Dispatcher {
 public:
  /// The buffers of all designs must have their addresses.
  explicit Dispatcher(const Module& module);

  /// What comes before the first dispatch: the sequence's own design or, if it starts by loading
  /// one, that.
  [[nodiscard]] const std::vector<Command>& setup() const { return setup_; }

  /// `scalars` has a value for each argument, which a buffer ignores. `parameters` are as
  /// fill_state_table() takes them. The result lasts until the next call.
  const Sequence& lower(std::span<const std::int64_t> scalars,
                        const std::map<std::string, double>& parameters = {});

  /// All that a dispatch's commands depend on.
  struct Inputs {
    std::vector<std::int64_t> scalars;
    StateTable state_table;
    const Design* held;   ///< By the array.
    const Design* image;  ///< That the firmware loaded last, and will not load again. May be null.

    bool operator==(const Inputs&) const = default;
  };

 private:
  const Module& module_;
  std::map<const Design*, Configuration> configurations_;
  std::set<const Op*> dynamic_;
  std::vector<Command> setup_;
  const Design* held_;
  const Design* image_ = nullptr;
  std::optional<Inputs> last_inputs_;
  Sequence last_;
};

}  // namespace tilesim::design
