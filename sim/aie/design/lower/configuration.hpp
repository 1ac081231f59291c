#pragma once

#include "sim/aie/design/lower/descriptors.hpp"

namespace tilesim::design {

/// What loading a design does to an array that is fresh from reset.
struct Configuration {
  /// They connect the tiles, fill buffers and locks, start the design's chains and run its cores.
  std::vector<Command> commands;
  std::multimap<Port, models::aie::Task> tasks;  ///< That they start.
  DescriptorPool descriptors;                    ///< Those of its chains are taken.
};

/// The buffers must have their addresses.
Configuration configure(const Design& design);

}  // namespace tilesim::design
