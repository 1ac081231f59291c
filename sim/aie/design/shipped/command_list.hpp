#pragma once

#include <deque>

#include "sim/aie/design/image/container.hpp"
#include "sim/aie/design/lower/design.hpp"

namespace tilesim::design {

/// A PDI's or a stream's transactions as the controller's commands, each with its place.
class CommandList {
 public:
  /// Throws CannotBuild for what the device lacks, or what is not modelled.
  CommandList(const std::string& name, std::span<const Transaction> transactions,
              const models::aie::Device& device);
  CommandList(const CommandList&) = delete;
  CommandList& operator=(const CommandList&) = delete;

  const Op* whole;  ///< Stands for the file.
  std::vector<models::aie::Command> commands;
  std::vector<const Op*> sources;  ///< Of each command.

  struct Load {
    std::size_t before;  ///< The command that follows it.
    std::size_t pdi;
    const Op* source;
  };
  std::vector<Load> loads;
  std::map<std::size_t, ScratchpadTerm> terms;  ///< What each of these commands is to add.

 private:
  const Op* add_source(SourceLocation place);
  void add(const Transaction& transaction, const Op& source, const models::aie::Device& device);

  std::deque<SourceLocation> places_;
  std::deque<Op> ops_;
};

/// The place of what concerns a whole PDI or stream.
SourceLocation start_of(const std::string& name);

/// Where a dispatch puts the byte that it points at.
std::uint64_t address_of(const HostPointer& pointer);

}  // namespace tilesim::design
