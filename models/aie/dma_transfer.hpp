#pragma once

#include "models/aie/address_generator.hpp"
#include "models/aie/stream_output.hpp"

namespace tilesim::models::aie {

class ArrayTile;

/// The words of one descriptor, in the order of the stream. Both ways may throw a Fault.
class DmaTransfer final : public WordSource, public WordSink {
 public:
  DmaTransfer(ArrayTile& tile, const Port& port, const Descriptor& descriptor,
              std::uint32_t pad_word);

  std::uint64_t get(std::span<std::uint32_t> words) override;
  std::span<const std::uint32_t> lend(std::uint32_t count) override;
  std::uint64_t put(std::span<const std::uint32_t> words) override;

  std::uint32_t words_moved = 0;

 private:
  template <bool writes>
  std::uint64_t move(std::span<std::uint32_t> words);

  ArrayTile& tile_;
  const Port& port_;
  AddressGenerator addresses_;
  std::uint64_t start_;  // In bytes, as the channel addresses memory.
  std::uint32_t pad_word_;
};

}  // namespace tilesim::models::aie
