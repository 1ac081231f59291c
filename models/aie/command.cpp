#include "models/aie/command.hpp"

#include "models/aie/timing.hpp"

namespace tilesim::models::aie {

unsigned Command::cycles(const Timing& timing) const {
  const Timing::Sequence& costs = timing.sequence;
  switch (kind) {
    case Kind::write:
    case Kind::reset: return mask == UINT32_MAX ? costs.write : costs.masked_write;
    case Kind::block_word: return costs.block_word;
    case Kind::address_patch:
    case Kind::add: return costs.address_patch;
    case Kind::program: return costs.program_words * costs.block_word;
    case Kind::take_token: return costs.wait;
    case Kind::poll: return costs.poll;
  }
  return 0;
}

}  // namespace tilesim::models::aie
