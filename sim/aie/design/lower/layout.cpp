#include "sim/aie/design/lower/layout.hpp"

#include <fmt/format.h>

namespace tilesim::design {
namespace {

using models::aie::Descriptor;

bool is_padded(const Dimension& dimension) {
  return dimension.pad_before + dimension.pad_after != 0;
}

std::int64_t in_words(std::int64_t elements, const Transfer& transfer) {
  const std::int64_t bytes = elements * transfer.element_bytes;
  if (bytes % 4 != 0)
    exceed(transfer.place,
           fmt::format("a DMA moves whole 32-bit words, which {} bytes are not", bytes));
  if (bytes / 4 > INT32_MAX) exceed(transfer.place, "this is too long for a DMA");
  return bytes / 4;
}

// The innermost first, and without those that change nothing.
std::vector<Dimension> word_dimensions(const Transfer& transfer) {
  std::vector<Dimension> dimensions;
  for (Dimension dimension :
       std::vector(transfer.dimensions.rbegin(), transfer.dimensions.rend())) {
    check_steps(dimension, transfer.place);
    if (dimensions.empty() && transfer.element_bytes != 4) {
      // As in aiecc, narrow elements take their stride a word at a time, and wide ones lose it.
      const bool is_strided = dimension.stride != 1 && dimension.size != 1;
      const std::int64_t stride = is_strided ? in_words(dimension.stride, transfer) : 1;
      dimension = {in_words(dimension.size, transfer), transfer.element_bytes < 4 ? stride : 1,
                   in_words(dimension.pad_before, transfer),
                   in_words(dimension.pad_after, transfer)};
    } else {
      dimension.stride = dimension.size == 1 ? 1 : in_words(dimension.stride, transfer);
    }
    dimensions.push_back(dimension);
  }
  std::erase_if(dimensions,
                [](const Dimension& each) { return each.size == 1 && !is_padded(each); });
  return dimensions;
}

bool is_linear(std::span<const Dimension> dimensions) {
  std::int64_t covered = 1;
  for (const Dimension& dimension : dimensions) {
    if (dimension.stride != covered || is_padded(dimension)) return false;
    covered *= dimension.size;
  }
  return true;
}

// One past the last byte that it moves. Its descriptor has been checked, so no product overflows.
std::int64_t reach(const Transfer& transfer, const Chain& chain) {
  std::int64_t steps = in_words(transfer.length, transfer);
  std::int64_t last = transfer.dimensions.empty() ? steps - 1 : 0;
  for (const Dimension& each : word_dimensions(transfer)) {
    last += (std::min(each.size, steps) - 1) * each.stride;
    const std::int64_t extent = each.pad_before + each.size + each.pad_after;
    steps = (steps + extent - 1) / extent;
  }
  const std::int64_t passes = chain.transfers.back().next ? INT32_MAX : chain.repeats + 1;
  const std::int64_t last_pass =
      std::min(transfer.iteration.size, transfer.first_iteration + passes) - 1;
  return (transfer.offset + last_pass * transfer.iteration.stride) * transfer.element_bytes +
         (last + 1) * 4;
}

}  // namespace

void check_steps(const Dimension& dimension, const Place& place) {
  if (dimension.size == 0 || (dimension.stride == 0 && dimension.size > 1))
    exceed(place, "a size or a stride of 0 is for the repeating dimension alone");
}

Descriptor lay_out(const Transfer& transfer, const Port& port) {
  const auto& traits = port.tile.traits();
  Descriptor descriptor;
  descriptor.buffer_length = in_words(transfer.length, transfer);
  if (transfer.iteration.size > 1 && transfer.iteration.stride != 0) {
    descriptor.iteration_size = transfer.iteration.size - 1;
    descriptor.iteration_current = transfer.first_iteration;
    descriptor.iteration_stride = in_words(transfer.iteration.stride, transfer) - 1;
  }

  std::vector<Dimension> dimensions = word_dimensions(transfer);
  double covered = 1;
  for (const Dimension& each : dimensions)
    covered *= static_cast<double>(each.pad_before + each.size + each.pad_after);
  if (!transfer.dimensions.empty() && covered < descriptor.buffer_length) {
    refuse(transfer.place, "a transfer that is longer than its dimensions");
  }
  if (is_linear(dimensions)) return descriptor;
  if (dimensions.size() > traits.dimensions) {
    exceed(transfer.place, fmt::format("a {} has {} dimensions, not {}", traits.name,
                                       traits.dimensions, dimensions.size()));
  }
  if (std::ranges::any_of(dimensions, is_padded) &&
      (port.tile.kind() != TileKind::memory || port.direction != Direction::mm2s ||
       (dimensions.size() == 4 && is_padded(dimensions[3])))) {
    exceed(transfer.place,
           "only a memory tile pads, as it sends, and in its three inner dimensions");
  }

  // The outermost need not wrap, so its size has no limit.
  if (!is_padded(dimensions.back())) dimensions.back().size = 0;
  dimensions.resize(4, {0, 1});
  const auto fields = [&](unsigned at) {
    return std::tuple(dimensions[at].size, dimensions[at].stride - 1, dimensions[at].pad_before,
                      dimensions[at].pad_after);
  };
  Descriptor& d = descriptor;
  std::tie(d.d0_size, d.d0_stride, d.d0_zero_before, d.d0_zero_after) = fields(0);
  std::tie(d.d1_size, d.d1_stride, d.d1_zero_before, d.d1_zero_after) = fields(1);
  std::tie(d.d2_size, d.d2_stride, d.d2_zero_before, d.d2_zero_after) = fields(2);
  d.d3_stride = dimensions[3].stride - 1;
  return descriptor;
}

std::int64_t overrun_bytes(const Design& design, const Transfer& transfer, const Chain& chain) {
  if (transfer.buffer.kind != Value::Kind::buffer) return 0;
  return std::max<std::int64_t>(
      reach(transfer, chain) - design.buffers[transfer.buffer.number].type.bytes(), 0);
}

}  // namespace tilesim::design
