#pragma once

#include <deque>
#include <optional>

#include "models/aie/array_core.hpp"
#include "models/aie/data_memory.hpp"
#include "models/aie/dma_channel.hpp"

namespace tilesim::models::aie {

class Array;

/// A tile of any kind: its memory, locks, descriptors and DMA channels, and perhaps a core.
class ArrayTile : public sc_core::sc_module {
 public:
  Array& array;
  const TileId id;
  DataMemory memory;
  std::deque<Lock> locks;
  std::deque<DmaChannel> channels;  ///< By channel_number().
  std::optional<ArrayCore> core;

  ArrayTile(const sc_core::sc_module_name& name, Array& array, TileId id, ArrayProgram* program);

  // Both are false where the register is not modelled.
  bool read(Register at, std::uint32_t& value);
  bool write(Register at, std::uint32_t value);

  /// The descriptors that a task goes through from that one on. Empty if they never end.
  [[nodiscard]] std::vector<unsigned> chain_from(unsigned first) const;

  // For the channels. Each throws a Fault of `by`.
  /// Also moves the descriptor's iteration on.
  Descriptor fetch_descriptor(unsigned index, const Port& by);
  Lock& dma_lock(unsigned index, const Port& by);
  /// Reads or writes, as the channel's direction has it. Returns how long the memory needs.
  sc_core::sc_time dma_access(std::uint64_t address, std::span<std::uint32_t> words,
                              const Port& by);

 private:
  ArrayTile* dma_neighbour(std::uint64_t side, const Port& by);

  std::vector<DescriptorWords> descriptors_;
};

}  // namespace tilesim::models::aie
