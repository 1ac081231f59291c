#pragma once

#include <map>
#include <vector>

#include "isa/aie/encoding/itinerary.hpp"
#include "sim/aie/binary/meanings/meaning.hpp"
#include "sim/aie/binary/survey.hpp"

namespace tilesim::binary {

/// A pipelined loop may load for trips that never come, and so past the end of a buffer. That is no
/// mistake if nothing comes of those values, which this tells by following them out of the loop.
class ReadAhead {
 public:
  ReadAhead(const Program& program, const Survey& survey) : program_(program), survey_(survey) {}

  /// In how many of its loop's last trips the load in that slot is for nothing.
  unsigned trips(std::uint32_t address, aie::encoding::Slot slot);

 private:
  struct Access {
    aie::encoding::RegisterUnits units;
    unsigned stage;
    bool has_bypass;
  };

  /// An instruction, as far as values flow through it.
  struct Step {
    aie::encoding::Instruction instruction;
    Role role;
    bool has_effect;  ///< Beyond its registers.
    std::vector<Access> reads = {}, writes = {};
  };

  class Trail;

  const std::vector<Step>& steps_at(std::uint32_t address);
  bool is_used(std::uint32_t address, aie::encoding::Slot slot, const Survey::Loop& loop,
               unsigned more_trips);

  const Program& program_;
  const Survey& survey_;
  std::map<std::uint32_t, std::vector<Step>> steps_;
};

}  // namespace tilesim::binary
