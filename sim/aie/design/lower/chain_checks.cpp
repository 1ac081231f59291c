#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/readers.hpp"
#include "sim/aie/design/lower/walk.hpp"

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

// Whether the dimensions only spell out a run of consecutive elements.
bool is_plain_run(std::span<const Dimension> dimensions) {
  for (std::size_t at = 0; at < dimensions.size(); ++at) {
    const auto stride = static_cast<double>(dimensions[at].stride);
    if (dimensions[at].size != 1 && stride != covered_by(dimensions.subspan(at + 1))) return false;
  }
  return true;
}

void note_once(const Transfer& transfer, const std::string& note, Design& design) {
  if (design.notes.empty() || design.notes.back().second != note)
    design.notes.emplace_back(transfer.place, note);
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
    if (each.size > largest_size && !(tile.kind() == TileKind::shim && is_plain_run(dimensions)))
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
  if (tile.kind() == TileKind::shim && is_plain_run(dimensions)) {
    dimensions.clear();
    return;
  }
  if (dimensions.size() < tile.traits().dimensions)
    dimensions.insert(dimensions.begin(), {1, 4 / transfer.element_bytes});
  dimensions.front().size *= (transfer.length + covered - 1) / covered;
  note_once(transfer,
            fmt::format("the sizes cover {} of this transfer's {} elements, so the DMA repeats "
                        "them, further on",
                        covered, transfer.length),
            design);
}

// aiecc rounds an innermost size down to whole words, and a size of 0 never wraps.
void drop_dimensions(Transfer& transfer, Design& design) {
  if (!is_plain_run(transfer.dimensions)) {
    note_once(transfer, "the innermost size is less than a word, so the DMA ignores this layout",
              design);
  }
  transfer.dimensions.clear();
}

}  // namespace

void verify_dma_program(const Op& program, TileId tile) {
  const auto ops = program.region();
  const auto ring = std::ranges::find(ops, "aie.dma", &Op::name);
  if (ring != ops.end() && std::ranges::count(ops, "aie.dma_start", &Op::name) != 0)
    exceed(ring->place, "a tile's DMA program has 'aie.dma' or 'aie.dma_start', not both");
  if (ring != ops.end() && std::ranges::any_of(ops.subspan(1), &Op::is_label))
    exceed(ring->place, "a DMA program with an 'aie.dma' is one block");
  unsigned count = 0;
  std::set<std::string_view> computed;
  walk(ops, [&](const Op& op) {
    if (is_arithmetic(op) && op.name != "arith.constant") computed.insert(op.result());
    if (op.name == "aie.use_lock" && op.terms().inside("(").size() > 4 &&
        computed.contains(op.terms().inside("(")[4].text))
      exceed(op.place, "a descriptor's lock value must be an 'arith.constant'");
    if (op.name != "aie.dma_bd") return;
    if (const Terms operands = op.terms().inside("(");
        operands.has("pad") && operands.has("len") && computed.contains(operands.at("len")[0].text))
      exceed(op.place, "a descriptor that pads must have a constant 'len'");
    if (++count > tile.traits().descriptors) {
      exceed(op.place,
             fmt::format("a {} has {} descriptors", tile.traits().name, tile.traits().descriptors));
    }
    if (tile.kind() != TileKind::shim && op.number("burst_length") > 0)
      exceed(op.place, "only a shim tile has a 'burst_length'");
  });
}

void verify_lock_uses(const Op& program) {
  const auto ops = program.region();
  if (std::ranges::any_of(ops, [](const Op& op) { return op.flag("out_of_order"); })) return;
  unsigned count = 0;
  for (const Op& op : ops) {
    if (op.name == "aie.use_lock") ++count;
    if ((op.name == "aie.next_bd" || op.name == "aie.end") && std::exchange(count, 0) == 1)
      exceed(op.place, "the descriptor of this block needs an acquire and a release, or neither");
  }
}

void verify_chains(Design& design) {
  for (Chain& chain : design.chains) {
    for (Transfer& transfer : chain.transfers) {
      if (transfer.iteration.size > 1 && transfer.iteration.stride == 0)
        exceed(transfer.place, "an iteration needs a stride of a word or more");
      if (transfer.dimensions.empty()) continue;
      verify_dimensions(transfer, chain.port.tile);
      if (transfer.buffer.kind == Value::Kind::buffer)
        verify_reach(transfer, design.buffers[transfer.buffer.number]);
      if (transfer.element_bytes < 4 && covered_by({&transfer.dimensions.back(), 1}) == 1) {
        drop_dimensions(transfer, design);
      } else {
        extend_dimensions(transfer, chain.port.tile, design);
      }
    }
  }
}

}  // namespace tilesim::design
