#pragma once

#include "sim/aie/design/lower/configuration.hpp"

namespace tilesim::design {

inline constexpr std::size_t max_sequence_steps = 4'000'000;

struct SequenceParameter {
  const Term* name;
  const ScalarType* type;  ///< Of the scalar, or of the buffer's elements.
  std::optional<MemRef> buffer;
};

std::vector<SequenceParameter> read_parameters(const Op& sequence);

/// A runtime sequence reads nothing from the array, so all of it is known before the run.
struct Sequence {
  std::vector<Command> commands;
  std::vector<const Op*> sources;  ///< Of each command.
  std::vector<Chain> overrunning;  ///< Tasks that leave a tile's buffer, one for each place.
  std::set<std::pair<std::size_t, Port>> moved;  ///< Tiles' buffers that its tasks move, and where.
  std::set<const Op*> overwritten;  ///< Starts of tasks whose descriptors another has rewritten.
};

/// `scalars` has a value for each parameter, which a buffer ignores. Tiles that the sequence
/// writes to join the design.
Sequence lower_sequence(const Op& op, std::span<const std::int64_t> scalars, Design& design,
                        Configuration& configuration);

}  // namespace tilesim::design
