#include <fmt/format.h>

#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/readers.hpp"

// What mlir-aie asks of a descriptor outside a sequence, beyond what the hardware's fields do.
namespace tilesim::design {
namespace {

// It compares these with counts of elements, whatever their width.
constexpr std::int64_t largest_size = 1023, largest_stride = 1 << 20;

// How many elements the dimensions put on the stream.
double covered_by(std::span<const Dimension> dimensions) {
  double covered = 1;
  for (const Dimension& each : dimensions)
    covered *= static_cast<double>(each.pad_before + each.size + each.pad_after);
  return covered;
}

// A shim takes dimensions that only spell out a plain run as one length.
bool is_plain_run(std::span<const Dimension> dimensions, TileId tile) {
  for (std::size_t at = 0; at < dimensions.size(); ++at) {
    const auto stride = static_cast<double>(dimensions[at].stride);
    if (dimensions[at].size != 1 && stride != covered_by(dimensions.subspan(at + 1))) return false;
  }
  return tile.kind() == TileKind::shim;
}

void verify_dimensions(const Transfer& transfer, TileId tile) {
  const auto& dimensions = transfer.dimensions;
  const auto& traits = tile.traits();
  if (dimensions.size() > traits.dimensions) {
    exceed(transfer.place, fmt::format("a {} has {} dimensions, not {}", traits.name,
                                       traits.dimensions, dimensions.size()));
  }
  bool is_padded = false;
  for (const Dimension& each : dimensions) {
    is_padded |= each.pad_before + each.pad_after != 0;
    if (each.stride == 0 || each.stride > largest_stride)
      exceed(transfer.place, fmt::format("a stride is from 1 to {}", largest_stride));
    if (each.size > largest_size && !is_plain_run(dimensions, tile))
      exceed(transfer.place, fmt::format("a size is {} at most, not {}", largest_size, each.size));
  }
  if (transfer.element_bytes != 4 && dimensions.back().stride != 1)
    exceed(transfer.place, "the innermost stride must be 1 unless elements have 32 bits");
  if (const double covered = covered_by(dimensions);
      is_padded && covered > static_cast<double>(transfer.length)) {
    exceed(transfer.place, fmt::format("with its padding this moves {} elements, but 'len' is {}",
                                       covered, transfer.length));
  }
}

void verify_reach(const Transfer& transfer, const TileBuffer& buffer) {
  const std::int64_t count = buffer.type.count();
  for (const Dimension& each : transfer.dimensions) {
    if (each.stride <= count) continue;
    exceed(transfer.place, fmt::format("a stride of {} is longer than '{}', which has {} elements",
                                       each.stride, buffer.name, count));
  }
  if (const std::int64_t last = last_index(transfer.dimensions); last >= count) {
    exceed(transfer.place,
           fmt::format("the sizes and strides reach element {} of '{}', which has {}", last,
                       buffer.name, count));
  }
}

// The hardware's last dimension never wraps, and one that the text leaves out steps by a word.
void extend_dimensions(Transfer& transfer, TileId tile, Design& design) {
  auto& dimensions = transfer.dimensions;
  if (covered_by(dimensions) >= static_cast<double>(transfer.length)) return;
  const auto covered = static_cast<std::int64_t>(covered_by(dimensions));
  if (covered == 0 || 4 % transfer.element_bytes != 0) return;  // The layout refuses these.
  if (is_plain_run(dimensions, tile)) {
    dimensions.clear();
    return;
  }
  if (dimensions.size() < tile.traits().dimensions)
    dimensions.insert(dimensions.begin(), {1, 4 / transfer.element_bytes});
  dimensions.front().size *= (transfer.length + covered - 1) / covered;
  const std::string note = fmt::format(
      "the sizes cover {} of this transfer's {} elements, so the DMA repeats them, further on",
      covered, transfer.length);
  if (design.notes.empty() || design.notes.back().second != note)
    design.notes.emplace_back(transfer.place, note);
}

}  // namespace

void verify_chains(Design& design) {
  for (Chain& chain : design.chains) {
    for (Transfer& transfer : chain.transfers) {
      if (transfer.iteration.size > 1 && transfer.iteration.stride == 0)
        exceed(transfer.place, "an iteration needs a stride of a word or more");
      if (transfer.dimensions.empty()) continue;
      verify_dimensions(transfer, chain.port.tile);
      if (transfer.buffer.kind == Value::Kind::buffer)
        verify_reach(transfer, design.buffers[transfer.buffer.number]);
      extend_dimensions(transfer, chain.port.tile, design);
    }
  }
}

}  // namespace tilesim::design
