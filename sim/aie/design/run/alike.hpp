#pragma once

#include "sim/design/design_result.hpp"

// The parts of a design that behave alike, and so share a line of the text or a box on the page.
namespace tilesim::report {

template <class Member>
struct Group {
  std::string name;
  std::vector<const Member*> members;
};

/// FIFOs of one shape, whose names differ only in their numbers.
struct FifoFamily : Group<ObjectFifo> {
  /// Those that hold objects. Where two share memory, the producer's stands for both.
  std::vector<Group<ObjectFifo::End>> ends;
};

/// What the names of one family have in common.
std::string without_numbers(std::string name);

std::vector<Group<CoreActor>> alike_cores(const DesignResult& result);
/// In the order of their FIFOs.
std::vector<Group<Actor>> alike_channels(const DesignResult& result);
std::vector<FifoFamily> alike_fifos(const DesignResult& result);

}  // namespace tilesim::report
