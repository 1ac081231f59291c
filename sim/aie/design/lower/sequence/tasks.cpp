// The operations that configure, start and await DMA tasks.
#include <fmt/format.h>

#include <algorithm>

#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/sequence/step.hpp"
#include "sim/aie/design/lower/sequence/verifier.hpp"
#include "sim/aie/design/lower/walk.hpp"
#include "sim/aie/design/mlir/unread.hpp"
#include "sim/aie/design_traps.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;

// Sizes and strides are at most 2^30, so their product with this fits.
constexpr std::int64_t too_many = std::int64_t{1} << 32;

// A channel, and the header that it gives to descriptors that have none.
struct Channel {
  Port port;
  std::optional<Packet> header;
};

Channel shim_channel(const Step& step, const Term& symbol) {
  const auto found = step.design.shim_channels.find(symbol.read());
  if (found == step.design.shim_channels.end()) {
    reject(symbol.place,
           fmt::format("'{}' is no shim allocation, and no object FIFO with an end on a shim tile",
                       symbol.text));
  }
  const auto header = step.design.shim_packets.find(symbol.text);
  if (header == step.design.shim_packets.end()) return {found->second, {}};
  return {found->second, header->second};
}

// From `%tile, MM2S, 0`, perhaps with a packet.
Channel tile_channel(const Step& step, const Terms& terms) {
  return {step.channel(terms), terms.has("<") ? std::optional(read_packet(terms)) : std::nullopt};
}

// The firmware adds the parameter to the address, and then clears its two low bits.
void add_offset_parameter(const Step& step, const Op& op, Transfer& transfer) {
  const std::int64_t bytes =
      std::int64_t{offset_parameter(op, step.lowering)} * transfer.element_bytes;
  if (bytes == 0) return;
  if (transfer.buffer.kind != Value::Kind::host_buffer)
    refuse(op.place, "an 'offset_parameter' for a tile's buffer");
  transfer.buffer.start += bytes / 4 * 4;
  if (bytes % 4 == 0) return;
  step.stream().sequence.notes[&op] =
      fmt::format("a transfer starts at a whole word, so its offset of {} bytes is cut to {}",
                  bytes, bytes / 4 * 4);
}

// aiecc refuses such a stride outside a sequence, but not in one.
void report_inner_stride(const Step& step, const Op& op, const Transfer& transfer) {
  if (transfer.element_bytes == 4 || transfer.dimensions.empty()) return;
  const Dimension& inner = transfer.dimensions.back();
  if (inner.size == 1 || inner.stride == 1) return;
  constexpr Trap quirk{trap::vendor_quirk.id, Severity::warning,
                       "give the innermost dimension a stride of 1, and pick elements in a kernel"};
  step.stream().sequence.findings[&op] = {
      quirk,
      transfer.element_bytes > 4
          ? fmt::format(
                "aiecc drops the innermost stride of {}, since elements are wider than a word",
                inner.stride)
          : fmt::format("a DMA moves whole words, so each innermost stride of {} takes {} elements "
                        "that lie side by side",
                        inner.stride, 4 / transfer.element_bytes)};
}

// As in aiecc, slices take the ids from the copy's own up, but those of its channel's other copies.
void number_slices(const Step& step, Slices& slices) {
  const auto [known, is_new] =
      step.lowering.copy_ids.try_emplace({&step.sequence, step.op.required("metadata")[0].text});
  auto& uses = known->second;
  if (is_new) {
    walk(step.sequence.region(), [&](const Op& op) {
      if (op.name == step.op.name && op.required("metadata")[0].text == known->first.second)
        ++uses[op.required("id")[0].integer()];
    });
  }
  const unsigned own = *slices.chains[0].transfers[0].id;
  unsigned id = own;
  for (Chain& slice : slices.chains) {
    while (uses[id] > (id == own ? 1 : 0)) ++id;
    slice.transfers[0].id = id++;
  }
  if (slices.chains[0].port.direction == Direction::mm2s) return;
  step.stream().sequence.notes[&step.op] =
      fmt::format("aiecc splits this into {} transfers, and each issues a token to wait for",
                  slices.chains.size());
}

void copy(const Step& step) {
  const Op& op = step.op;
  Terms operands = step.operands();
  // Older text starts with a column and a row, which `metadata` overrules.
  if (operands[0].as_integer() && operands[2].as_integer()) operands = operands.from(4);
  Transfer transfer{op.place, step.scope[operands[0]],
                    any_memref_type(op.terms()).element->bytes()};
  const std::vector<Dimension> dimensions = transfer.dimensions =
      zip_dimensions(operands.inside("[", 1), operands.inside("[", 2), step.scope);
  const auto offsets = step.scope.counts(operands.inside("[", 0));
  if (offsets.size() != 4 || dimensions.size() != 4)
    reject(op.place, "expected 4 offsets, sizes and strides");
  transfer.length = 1;
  for (unsigned at = 0; at < 4; ++at) {
    transfer.offset = std::min(transfer.offset + offsets[at] * dimensions[at].stride, too_many);
    if (at != 0) transfer.length = std::min(transfer.length * dimensions[at].size, too_many);
  }
  const auto [port, header] = shim_channel(step, op.required("metadata")[0]);
  const auto packet = operands.find("packet");
  transfer.packet = packet ? read_packet(*packet) : header;
  transfer.id = op.required("id")[0].integer(0, INT32_MAX);
  add_offset_parameter(step, op, transfer);
  check_burst_length(op, port.tile, step.design);

  const bool is_dynamic = step.lowering.dynamic.contains(&op);
  const bool is_split = !is_dynamic && !is_contiguous(transfer);
  check_copy(transfer, is_dynamic);
  report_inner_stride(step, op, transfer);
  Chain chain{op.place, port, {transfer}};
  Slices slices = is_split ? split(std::move(chain)) : keep_whole(std::move(chain));
  if (slices.chains.size() > 1) number_slices(step, slices);
  step.lowering.tasks.copy(op, step.design, slices,
                           {dimensions[0].size - 1, op.flag("issue_token")});
}

// Reads what only a task's descriptors have, and checks each block of the region.
void complete_transfers(const Step& step, std::span<const Op> body, const Channel& channel,
                        std::vector<Transfer>& transfers) {
  for (const Op& op : body) {
    if (op.name == "aie.use_lock" && !lock_action(op).is_enabled)
      refuse(op.place, "'acq_en = false' in a task");
    if (op.name != "aie.dma_bd") continue;
    const auto transfer = std::ranges::find_if(transfers, [&](const Transfer& each) {
      return each.place.line == op.place.line && each.place.column == op.place.column;
    });
    if (transfer == transfers.end()) reject(op.place, "no 'aie.next_bd' leads to this descriptor");
    if (!transfer->packet) transfer->packet = channel.header;
    add_offset_parameter(step, op, *transfer);
    check_burst_length(op, channel.port.tile, step.design);
    report_inner_stride(step, op, *transfer);
    if (transfer->acquire.has_value() != transfer->release.has_value())
      reject(op.place, "a task's descriptor both acquires and releases a lock, or does neither");
    if (step.lowering.dynamic.contains(&op)) continue;
    if (channel.port.tile.kind() == TileKind::shim) linearise(*transfer);
    check_descriptor(*transfer);
  }
}

// aiecc splits only a task of one descriptor, with no locks, that it knows in full.
bool may_split(const Step& step, std::span<const Op> body, const Chain& chain) {
  const auto is_dynamic = [&](const Op& op) { return step.lowering.dynamic.contains(&op); };
  const Transfer& first = chain.transfers[0];
  return chain.transfers.size() == 1 && !first.next && !first.next_id && !first.acquire &&
         std::ranges::none_of(body, is_dynamic);
}

std::size_t configure(const Step& step, const Channel& channel, std::span<const Op> body,
                      Scope& scope) {
  const Op& op = step.op;
  const Terms terms = op.terms();
  Chain chain{op.place, channel.port, read_transfers(body, 0, scope)};
  if (chain.transfers.empty()) reject(op.place, "a task needs an 'aie.dma_bd'");
  complete_transfers(step, body, channel, chain.transfers);

  TaskTable::Settings settings{op.number("repeat_count").value_or(0), op.flag("issue_token"),
                               terms.has("bd_id")};
  if (terms.has("repeat"))
    settings.repeats = step.scope.integer(terms.after("repeat")[0], INT32_MAX);
  if (settings.borrows_ids)
    chain.transfers[0].id = step.scope.integer(terms.after("bd_id")[0], INT32_MAX);
  const bool is_split = may_split(step, body, chain);
  Slices slices = is_split ? split(std::move(chain)) : keep_whole(std::move(chain));
  if (slices.chains.size() > 1 && slices.chains[0].transfers[0].out_of_order_id)
    exceed(
        op.place,
        "this is too large for one descriptor, and its slices cannot share an 'out_of_order_id'");
  chain_up(slices);

  const std::size_t task = step.lowering.tasks.configure(step.design, std::move(slices), settings);
  step.scope.define(op.result(), {Value::Kind::task, static_cast<std::int64_t>(task)});
  return task;
}

void configure_on_tile(const Step& step) {
  configure(step, tile_channel(step, step.operands()), step.op.region(), step.scope);
}

void configure_on_shim(const Step& step) {
  configure(step, shim_channel(step, step.op.terms().first(Kind::symbol)), step.op.region(),
            step.scope);
}

// An `aie.bd_chain` is the body of a task, with parameters.
void start_chain(const Step& step) {
  const Terms terms = step.op.terms();
  const Term& name = terms.first(Kind::symbol);
  const auto found = step.design.bd_chains.find(name.text);
  if (found == step.design.bd_chains.end())
    reject(name.place, fmt::format("no 'aie.bd_chain' is called '{}'", name.text));
  const Op& chain = *found->second;
  Scope scope = step.design.scope;
  bind_arguments(step.op, step.scope, chain, scope);
  const Channel channel = terms.has("on") ? tile_channel(step, terms.after("on").inside("("))
                                          : shim_channel(step, terms.after("for")[0]);
  const std::size_t task = configure(step, channel, chain.region(), scope);
  refuse_unread_within(chain);
  step.lowering.tasks.start(step.op, task, step.lowering.tasks.settings(task));
}

std::size_t task_of(const Step& step) {
  return step.scope.index(step.operands()[0], Value::Kind::task);
}

void start(const Step& step) {
  TaskTable::Settings settings = step.lowering.tasks.settings(task_of(step));
  settings.repeats = step.op.number("repeat_count").value_or(settings.repeats);
  if (step.op.flag("no_token")) settings.issues_token = false;
  step.lowering.tasks.start(step.op, task_of(step), settings);
}

void await(const Step& step) { step.lowering.tasks.await(step.op, task_of(step)); }
void free_task(const Step& step) { step.lowering.tasks.free(step.op, task_of(step)); }

void wait(const Step& step) {
  step.stream().take_token(shim_channel(step, step.op.required("symbol")[0]).port);
}

TileId pool_tile(const Step& step) {
  return step.tile(step.operands()[0].integer(), step.operands()[2].integer());
}

void pop_id(const Step& step) {
  const unsigned id = step.lowering.tasks.pool().take({pool_tile(step)}, step.op.place);
  step.scope.define(step.op.result(), {Value::Kind::integer, id});
}

void push_id(const Step& step) {
  step.lowering.tasks.pool().release(
      pool_tile(step), step.scope.integer(step.op.terms().after("bd_id")[0], INT32_MAX));
}

constexpr Rule rules[] = {
    {"aiex.npu.dma_memcpy_nd", copy},
    {"aiex.npu.dma_wait", wait},
    {"aiex.dma_configure_task", configure_on_tile, Rule::quiet},
    {"aiex.dma_configure_task_for", configure_on_shim, Rule::quiet},
    {"aiex.dma_start_bd_chain", start_chain},
    {"aiex.dma_start_bd_chain_for", start_chain},
    {"aiex.dma_start_task", start, Rule::quiet},
    {"aiex.dma_await_task", await},
    {"aiex.dma_free_task", free_task, Rule::quiet},
    {"aiex.dma_bd_pool_pop", pop_id},
    {"aiex.dma_bd_pool_push", push_id},
};

}  // namespace

std::span<const Rule> task_rules() { return rules; }

}  // namespace tilesim::design
