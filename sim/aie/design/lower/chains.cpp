#include "sim/aie/design/lower/chains.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/descriptors.hpp"
#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

constexpr std::int64_t most = 1 << 30;

std::size_t find_label(std::span<const Op> ops, const Term& label) {
  const auto found = std::ranges::find(ops, label.read(), &Op::name);
  if (found == ops.end()) reject(label.place, fmt::format("there is no block '{}'", label.text));
  return found - ops.begin() + 1;
}

// Both `(%b : T offset = 0 len = 8 sizes = [..] strides = [..])` and `(%b : T, 0, 8, [<..>])`.
void read_descriptor(const Op& op, const Scope& scope, Transfer& transfer) {
  const auto items = op.terms().inside("(").items();
  if (items.empty()) reject(op.place, "a buffer is missing");
  const Terms& named = items[0];
  const MemRef type = any_memref_type(named);
  const auto number = [&](std::string_view key, std::size_t position, std::int64_t otherwise) {
    const auto given = position < items.size() ? items[position]
                       : named.has(key)        ? named.find(key)
                                               : op.attribute(key);
    return given ? scope.integer((*given)[0], most) : otherwise;
  };
  transfer.place = op.place;
  transfer.buffer = scope[named[0]];
  transfer.element_bytes = type.element->bytes();
  transfer.offset = number("offset", 1, 0);
  transfer.length = number("len", 2, type.count());
  if (items.size() > 3) transfer.dimensions = read_dimensions(items[3].inside("["));
  if (items.size() > 4 && items[4].has("["))
    read_padding(items[4].inside("["), transfer.dimensions);
  if (const auto layout = op.attribute("dimensions")) {
    std::ignore = layout->inside("<").has("bd_dim_layout_array");
    transfer.dimensions = read_dimensions(layout->inside("<").inside("["));
  }
  if (named.has("sizes"))
    transfer.dimensions =
        zip_dimensions(named.at("sizes").inside("["), named.at("strides").inside("["), scope);
  if (named.has("pad")) read_padding(named.at("pad").inside("["), transfer.dimensions);
  if (const auto packet = op.attribute("packet")) transfer.packet = read_packet(*packet);
  transfer.out_of_order_id = op.number("out_of_order_id");
  transfer.id = op.number("bd_id");
  transfer.next_id = op.number("next_bd_id");
  if (const auto iteration = op.attribute("iteration")) {
    const Terms fields = iteration->inside("<");
    transfer.iteration = {fields.at("size")[0].integer(1, 64),
                          fields.at("stride")[0].integer(0, most)};
    if (const auto current = fields.find("current"))
      transfer.first_iteration = (*current)[0].integer(0, transfer.iteration.size - 1);
  }
}

void read_lock_use(const Op& op, const Scope& scope, Transfer& transfer) {
  const Terms operands = op.terms().inside("(");
  const auto [releases, sign, is_enabled] = lock_action(op);
  auto& use = releases ? transfer.release : transfer.acquire;
  if (use) exceed(op.place, "a descriptor has one acquire and one release");
  const std::int64_t value = operands.size() > 3 ? scope.integer(operands[4]) : 1;
  if (value < -models::aie::max_lock_value || value > models::aie::max_lock_value)
    reject(op.place, fmt::format("a lock cannot count {}", value));
  use = {scope.index(operands[0], Value::Kind::lock), sign * static_cast<int>(value)};
  if (!is_enabled) use.reset();
}

void add_chain(const Op& op, const Terms& operands, TileId tile, std::vector<Transfer> transfers,
               Design& design) {
  const bool is_named = operands[2].kind == Term::Kind::symbol;
  const Term unknown{Term::Kind::word, "0", op.place};
  const Port port = read_channel(tile, operands[0], is_named ? unknown : operands[2]);
  const auto setting = [&](std::string_view key) {
    return operands.has(key) ? operands.find(key) : op.attribute(key);
  };
  Chain chain{op.place, port, std::move(transfers)};
  chain.is_out_of_order = op.flag("out_of_order");
  if (is_named) chain.endpoint = operands[2].read();
  if (const auto count = setting("repeat_count"))
    chain.repeats = (*count)[0].integer(0, models::aie::Task::max_repeats);
  if (const auto word = is_named ? std::nullopt : setting("pad_value"))
    set_pad_word(port, (*word)[0].integer(INT32_MIN, UINT32_MAX), op.place, design);
  if (chain.is_out_of_order && chain.transfers.empty())
    exceed(op.place, "a channel that receives out of order needs a descriptor");
  if (!chain.transfers.empty()) design.chains.push_back(std::move(chain));
}

// `aie.dma` has a region for each descriptor.
std::vector<Transfer> read_ring(const Op& op, Scope& scope) {
  std::vector<Transfer> ring;
  for (const Term* region : op.terms().inside("[").all(Term::Kind::region)) {
    region->is_read = true;
    const std::vector<Transfer> transfers = read_transfers(region->ops, 0, scope);
    if (transfers.size() != 1)
      reject(region->place, "each region of 'aie.dma' holds one 'aie.dma_bd'");
    if (std::ranges::count(region->ops, "aie.use_lock", &Op::name) != 2)
      exceed(region->place, "each region of 'aie.dma' needs two 'aie.use_lock's");
    ring.push_back(transfers.front());
    ring.back().next = ring.size();
  }
  if (const bool loops = op.flag("loop", true); !ring.empty())
    ring.back().next = loops ? std::optional<std::size_t>(0) : std::nullopt;
  return ring;
}

// A block that no channel starts at or reaches is written all the same. With a `bd_id`, the
// sequence or a `next_bd_id` can name it.
void read_spare_blocks(const Op& program, TileId tile, Design& design) {
  const auto ops = program.region();
  for (std::size_t at = 0, first = 0; at < ops.size(); ++at) {
    if (ops[at].is_label()) first = at + 1;
    if (ops[at].name != "aie.dma_bd" || ops[at].terms().inside("(")[0].is_read) continue;
    Chain chain{.place = ops[at].place,
                .port = {tile, Direction::mm2s},
                .transfers = read_transfers(ops, first, design.scope),
                .is_started = false};
    if (chain.transfers.empty() || !chain.transfers[0].id) continue;
    // The upper half of a memory tile's descriptors is for its odd channels.
    if (tile.kind() == TileKind::memory)
      chain.port.channel = *chain.transfers[0].id < tile.traits().descriptors / 2 ? 0 : 1;
    design.chains.push_back(std::move(chain));
  }
}

// As in mlir-aie, ids go to the blocks in the order of the text, and chains may share a block. But
// a memory tile's odd and even channels have ids of their own.
void number_blocks(std::span<Chain> chains) {
  DescriptorPool pool;
  std::multimap<std::array<unsigned, 3>, std::pair<Transfer*, Port>> by_place;
  for (Chain& chain : chains) {
    if (!chain.endpoint.empty()) return;  // Its ids depend on a channel that is yet to be chosen.
    pool.reserve(chain);
    const unsigned half = chain.port.tile.kind() == TileKind::memory ? chain.port.channel % 2 : 0;
    for (Transfer& each : chain.transfers)
      by_place.insert({{each.place.line, each.place.column, half}, {&each, chain.port}});
  }
  for (const auto& [place, use] : by_place) {
    const auto [transfer, port] = use;
    if (!transfer->id) transfer->id = by_place.lower_bound(place)->second.first->id;
    if (!transfer->id) transfer->id = pool.take(port, transfer->place);
  }
}

}  // namespace

std::vector<Dimension> read_dimensions(const Terms& list) {
  std::vector<Dimension> dimensions;
  for (const Terms& item : list.items()) {
    const Terms pair = item.inside("<");
    dimensions.push_back(
        {pair.at("size")[0].integer(0, most), pair.at("stride")[0].integer(0, most)});
  }
  return dimensions;
}

void read_padding(const Terms& list, std::vector<Dimension>& dimensions) {
  auto dimension = dimensions.begin();
  for (const Terms& item : list.items(dimensions.size())) {
    dimension->pad_before = item.inside("<").at("const_pad_before")[0].integer(0, most);
    dimension++->pad_after = item.inside("<").at("const_pad_after")[0].integer(0, most);
  }
}

std::vector<Dimension> zip_dimensions(const Terms& sizes, const Terms& strides,
                                      const Scope& scope) {
  const auto size = scope.counts(sizes);
  const auto stride = scope.counts(strides);
  if (size.size() != stride.size()) reject(strides.place(), "there must be a stride for each size");
  std::vector<Dimension> dimensions(size.size());
  for (std::size_t at = 0; at < size.size(); ++at) dimensions[at] = {size[at], stride[at]};
  return dimensions;
}

Packet read_packet(const Terms& terms) {
  const Terms fields = terms.inside("<");
  return {static_cast<unsigned>(fields.at("pkt_id")[0].integer(0, 31)),
          static_cast<unsigned>(fields.at("pkt_type")[0].integer(0, 7))};
}

std::vector<Terms> array_items(const Terms& attribute, std::optional<std::size_t> count) {
  return attribute.at("array").inside("<").after(":").items(count);
}

std::int64_t last_index(std::span<const Dimension> dimensions) {
  std::int64_t last = 0;
  for (const Dimension& each : dimensions)
    last = std::min(last + (each.size - 1) * each.stride, most * most);
  return last;
}

LockAction lock_action(const Op& op) {
  const Term& action = op.terms().inside("(")[2];
  const bool releases = action.read() == "Release";
  if (!releases && action.text != "Acquire" && action.text != "AcquireGreaterEqual")
    reject(action.place, "expected Acquire, AcquireGreaterEqual or Release");
  return {releases, action.text == "AcquireGreaterEqual" ? -1 : 1,
          op.flag("acq_en", true) || releases};
}

std::vector<Transfer> read_transfers(std::span<const Op> ops, std::size_t first, Scope& scope) {
  std::vector<Transfer> transfers;
  std::map<std::size_t, std::size_t> blocks;
  if (first == 0 && !ops.empty() && ops.front().is_label()) first = 1;
  for (std::optional start = first; start;) {
    if (blocks.contains(*start)) {
      if (blocks[*start] == transfers.size()) reject(ops[*start].place, "this loop moves nothing");
      transfers.back().next = blocks[*start];
      break;
    }
    blocks[*start] = transfers.size();
    Transfer transfer;
    const auto block = ops.subspan(*start);
    start.reset();
    for (const Op& op : block) {
      if (op.is_label() || op.name == "aie.end" || op.name == "aie.dma_start") break;
      if (op.name == "aie.use_lock") {
        read_lock_use(op, scope, transfer);
      } else if (op.name == "aie.dma_bd") {
        if (transfer.place.line != 0) reject(op.place, "a block holds one 'aie.dma_bd'");
        read_descriptor(op, scope, transfer);
      } else if (op.name == "aie.dma_bd_packet") {
        const Terms operands = op.terms().inside("(");
        transfer.packet = {static_cast<unsigned>(operands[2].integer(0, 31)),
                           static_cast<unsigned>(operands[0].integer(0, 7))};
      } else if (op.name == "aie.next_bd") {
        start = find_label(ops, op.terms()[0]);
      } else if (!scope.evaluate(op)) {
        op.refuse();
      }
    }
    if (transfer.place.line == 0) {
      if (transfer.acquire || transfer.release)
        reject(block.front().place, "this block has no 'aie.dma_bd'");
      continue;  // MLIR lets nothing branch to a first block, so a ring's may only lead on.
    }
    if (!transfers.empty()) transfers.back().next = transfers.size();
    transfers.push_back(transfer);
  }
  return transfers;
}

void read_dma_program(const Op& op, Design& design) {
  const TileId tile = design.tile(op.terms().inside("(")[0]);
  constexpr std::string_view programs[] = {"aie.shim_dma", "aie.memtile_dma", "aie.mem"};
  if (op.name != programs[static_cast<unsigned>(tile.kind())])
    reject(op.place, fmt::format("'{}' is not for a {}", op.name, tile.traits().name));
  verify_dma_program(op, tile);
  const std::size_t first_chain = design.chains.size();
  // The names that the region defines end with it.
  const Scope outer = design.scope;
  const auto ops = op.region();
  for (const Op& part : ops) {
    constexpr std::string_view in_chains[] = {"aie.use_lock", "aie.dma_bd", "aie.dma_bd_packet",
                                              "aie.next_bd", "aie.end"};
    if (part.name == "aie.dma") {
      add_chain(part, part.terms().inside("("), tile, read_ring(part, design.scope), design);
    } else if (part.name == "aie.dma_start") {
      const Terms operands = part.terms().inside("(");
      // Each channel of the region starts, however they are chained.
      std::ignore = find_label(ops, operands[6]);
      add_chain(part, operands, tile,
                read_transfers(ops, find_label(ops, operands[4]), design.scope), design);
    } else if (!part.is_label() && std::ranges::count(in_chains, part.name) == 0 &&
               !design.scope.evaluate(part)) {
      part.refuse();
    }
  }
  read_spare_blocks(op, tile, design);
  verify_lock_uses(op);
  number_blocks(std::span(design.chains).subspan(first_chain));
  design.scope = outer;
}

}  // namespace tilesim::design
