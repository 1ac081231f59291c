#include "models/aie/dma_transfer.hpp"

#include <cstring>

#include "models/aie/array_tile.hpp"

namespace tilesim::models::aie {
namespace {

std::uint64_t start_of(const Descriptor& descriptor, TileKind kind) {
  const std::uint64_t base =
      kind == TileKind::shim
          ? std::uint64_t{descriptor.buffer_offset_high} << 32 | (descriptor.buffer_offset & ~3U)
          : std::uint64_t{descriptor.buffer_offset} * 4;
  return base + std::uint64_t{4} * descriptor.iteration_current * (descriptor.iteration_stride + 1);
}

template <bool writes>
void copy(std::uint8_t* memory, std::uint32_t* words, std::size_t count) {
  if (writes) std::memcpy(memory, words, 4 * count);
  if (!writes) std::memcpy(words, memory, 4 * count);
}

}  // namespace

DmaTransfer::DmaTransfer(ArrayTile& tile, const Port& port, const Descriptor& descriptor,
                         std::uint32_t pad_word)
    : tile_(tile),
      port_(port),
      addresses_(descriptor),
      start_(start_of(descriptor, port.tile.kind())),
      pad_word_(pad_word),
      direct_(tile.direct_memory(start_, port)) {}

std::uint64_t DmaTransfer::get(std::span<std::uint32_t> words) { return move<false>(words); }

std::uint64_t DmaTransfer::put(std::span<const std::uint32_t> words) {
  // TLM has no const payloads.
  return move<true>({const_cast<std::uint32_t*>(words.data()), words.size()});
}

template <bool writes>
std::uint64_t DmaTransfer::move(std::span<std::uint32_t> words) {
  constexpr std::uint32_t worth_a_call = 8;
  sc_core::sc_time delay;
  words_moved += words.size();
  while (!words.empty()) {
    const auto [offset, count, step, is_padding] = addresses_.next(words.size());
    std::uint32_t* const first = words.data();
    words = words.subspan(count);
    if (is_padding) {
      if (!writes) std::fill_n(first, count, pad_word_);
    } else if (4 * (offset + std::uint64_t{count - 1} * step) >= direct_.size()) {
      const std::uint32_t together = step == 1 ? count : 1;
      for (std::uint64_t at = 0; at < count; at += together)
        delay += tile_.dma_access(start_ + 4 * (offset + at * step), {first + at, together}, port_);
    } else if (step == 1 && count > worth_a_call) {
      copy<writes>(&direct_[4 * offset], first, count);
    } else {
      for (std::uint64_t at = 0; at < count; ++at)
        copy<writes>(&direct_[4 * (offset + at * step)], first + at, 1);
    }
  }
  return delay.value() == 0 ? 0 : cycles_in(delay);
}

}  // namespace tilesim::models::aie
