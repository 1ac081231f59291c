#include "sim/aie/design/lower/tasks.hpp"

#include <fmt/format.h>

#include "models/aie/registers.hpp"
#include "sim/aie/design/lower/chains.hpp"
#include "sim/aie/design/lower/layout.hpp"
#include "sim/aie/design/lower/readers.hpp"

namespace tilesim::design {
namespace {

using Kind = Term::Kind;
using models::aie::Task;

constexpr std::int64_t most_repeats = max_sequence_steps * (Task::max_repeats + 1);

// In a sequence, a fourth dimension moves the start on from one pass to the next.
void split_off_iteration(Transfer& transfer) {
  transfer.may_be_factored = true;
  if (transfer.dimensions.size() != 4) return;
  const Dimension outermost = transfer.dimensions.front();
  transfer.dimensions.erase(transfer.dimensions.begin());
  if (outermost.pad_before + outermost.pad_after != 0)
    exceed(transfer.place, "the repeating dimension cannot be padded");
  if (transfer.iteration.size == 1) {
    transfer.iteration = outermost;
  } else if (outermost.size != 1) {
    exceed(transfer.place, "a descriptor has a fourth dimension or an 'iteration', not both");
  }
}

}  // namespace

bool Tasks::lower(const Op& op) {
  const std::string_view name = op.name;
  if (name == "aiex.npu.dma_memcpy_nd") {
    copy(op);
  } else if (name == "aiex.npu.dma_wait") {
    await(shim_channel(op.required("symbol")[0]));
  } else if (name == "aiex.dma_configure_task" || name == "aiex.dma_configure_task_for") {
    configure(op);
  } else if (name == "aiex.dma_start_task") {
    start(op);
  } else if (name == "aiex.dma_await_task") {
    const Chain& chain = tasks_[task_of(op)].chain;
    if (!chain.issues_token) reject(op.place, "only a task with issue_token = true can be awaited");
    await(chain.port);
    free(task_of(op), Configured::State::awaited);
  } else if (name == "aiex.dma_free_task") {
    free(task_of(op), Configured::State::freed);
  } else {
    return false;
  }
  return true;
}

Port Tasks::shim_channel(const Term& symbol) const {
  const auto found = design_.shim_channels.find(symbol.read());
  if (found != design_.shim_channels.end()) return found->second;
  reject(symbol.place,
         fmt::format("'{}' is no shim allocation, and no object FIFO with an end on a shim tile",
                     symbol.text));
}

std::optional<Packet> Tasks::header_of(const Term& symbol) const {
  const auto found = design_.shim_packets.find(symbol.text);
  return found == design_.shim_packets.end() ? std::nullopt : std::optional(found->second);
}

std::size_t Tasks::task_of(const Op& op) const {
  return scope_.index(op.terms().inside("(")[0], Value::Kind::task);
}

void Tasks::copy(const Op& op) {
  Terms operands = op.terms().inside("(");
  // Older text starts with a column and a row, which `metadata` overrules.
  if (operands[0].as_integer() && operands[2].as_integer()) operands = operands.from(4);
  Transfer transfer{op.place, scope_[operands[0]], memref_type(op.terms()).element->bytes()};
  transfer.dimensions = zip_dimensions(operands.inside("[", 1), operands.inside("[", 2), scope_);
  const auto offsets = scope_.counts(operands.inside("[", 0));
  if (offsets.size() != 4 || transfer.dimensions.size() != 4)
    reject(op.place, "expected 4 offsets, sizes and strides");
  constexpr std::int64_t too_many = std::int64_t{1} << 32;
  for (unsigned at = 0; at < 4; ++at)
    transfer.offset =
        std::min(transfer.offset + offsets[at] * transfer.dimensions[at].stride, too_many);
  split_off_iteration(transfer);
  transfer.length = 1;
  for (const Dimension& each : transfer.dimensions)
    transfer.length = std::min(transfer.length * each.size, too_many);
  const Term& channel = op.required("metadata")[0];
  const auto packet = operands.find("packet");
  transfer.packet = packet ? read_packet(*packet) : header_of(channel);
  transfer.id = op.required("id")[0].integer(0, INT32_MAX);
  if (transfer.iteration.size == 0 || transfer.iteration.size > Task::max_repeats + 1)
    exceed(op.place, "a task runs 1 to 256 times");

  const Port port = shim_channel(channel);
  if (transfer.packet &&
      std::ranges::count(design_.topology.routes, port, &models::aie::Route::from) == 0) {
    refuse(op.place, "sending packets with no flow, as to the compiler's control overlay,");
  }
  Chain chain{op.place,
              port,
              {transfer},
              static_cast<unsigned>(transfer.iteration.size - 1),
              op.flag("issue_token") || port.direction == Direction::s2mm};
  configuration_.claim(chain);
  configuration_.write_descriptors(chain, sequence_.commands);
  configuration_.free(chain);
  authors_.erase({port.tile, *transfer.id});
  sequence_.commands.push_back(start_command(chain));
}

void Tasks::configure(const Op& op) {
  const Terms terms = op.terms();
  Chain chain{op.place, {}, read_transfers(op.region(), 0, scope_)};
  if (chain.transfers.empty()) reject(op.place, "a task needs an 'aie.dma_bd'");
  for (const Op& part : op.region()) {
    if (part.name == "aie.use_lock" && !lock_action(part).is_enabled)
      refuse(part.place, "'acq_en = false' in a task");
  }
  std::optional<Packet> packet;
  if (op.name.ends_with("_for")) {
    const Term& name = terms.first(Kind::symbol);
    chain.port = shim_channel(name);
    packet = header_of(name);
  } else {
    const Terms operands = terms.inside("(");
    chain.port = read_channel(design_.tiles[scope_.index(operands[0], Value::Kind::tile)],
                              operands[2], operands[4]);
    if (operands.has("<")) packet = read_packet(operands);
  }
  chain.issues_token = op.flag("issue_token");
  chain.repeats = op.number("repeat_count", most_repeats).value_or(0);
  if (terms.has("repeat")) chain.repeats = scope_.integer(terms.after("repeat")[0], most_repeats);
  for (Transfer& transfer : chain.transfers) {
    split_off_iteration(transfer);
    if (!transfer.packet) transfer.packet = packet;
    if (transfer.buffer.kind == Value::Kind::buffer)
      sequence_.moved.emplace(transfer.buffer.number, chain.port);
  }
  scope_.define(op.result(), {Value::Kind::task, std::ssize(tasks_)});
  tasks_.push_back({std::move(chain)});
  write(tasks_.size() - 1);
}

void Tasks::write(std::size_t task) {
  Chain& chain = tasks_[task].chain;
  configuration_.claim(chain);
  configuration_.write_descriptors(chain, sequence_.commands);
  for (const Transfer& transfer : chain.transfers) authors_[{chain.port.tile, *transfer.id}] = task;
}

bool Tasks::is_intact(std::size_t task) const {
  const Chain& chain = tasks_[task].chain;
  return std::ranges::all_of(chain.transfers, [&](const Transfer& transfer) {
    const auto author = authors_.find({chain.port.tile, *transfer.id});
    return author != authors_.end() && author->second == task;
  });
}

// An await frees a task's descriptors, but aiecc keeps them for a task that starts again. Where
// another task has had them meanwhile, this one gets new ones.
void Tasks::revive(const Op& op, std::size_t task) {
  auto& [chain, state] = tasks_[task];
  if (is_intact(task)) {
    configuration_.claim(chain);
  } else if (state == Configured::State::awaited) {
    for (Transfer& transfer : chain.transfers) transfer.id.reset();
    write(task);
  } else {
    reject(op.place, "this task was freed, and another has taken its descriptors");
  }
  state = Configured::State::live;
}

void Tasks::start(const Op& op) {
  const std::size_t task = task_of(op);
  if (tasks_[task].state != Configured::State::live) revive(op, task);
  if (!is_intact(task)) sequence_.overwritten.insert(&op);
  Chain chain = tasks_[task].chain;
  chain.repeats = op.number("repeat_count", most_repeats).value_or(chain.repeats);
  if (op.flag("no_token")) chain.issues_token = false;
  const auto is_here = [&](const Chain& other) { return other.place.line == chain.place.line; };
  const auto overruns = [&](const Transfer& each) { return overrun_bytes(design_, each, chain); };
  if (std::ranges::any_of(chain.transfers, overruns) &&
      std::ranges::none_of(sequence_.overrunning, is_here))
    sequence_.overrunning.push_back(chain);

  // As in aiecc, a count that the queue cannot hold takes several starts. The last has the token.
  for (; chain.repeats > Task::max_repeats; chain.repeats -= Task::max_repeats + 1) {
    sequence_.commands.push_back({.address = models::aie::queue_address(chain.port),
                                  .value = Task{*chain.transfers[0].id, Task::max_repeats}.word()});
  }
  sequence_.commands.push_back(start_command(chain));
}

void Tasks::await(const Port& port) {
  sequence_.commands.push_back({Command::Kind::take_token, models::aie::queue_address(port)});
}

void Tasks::free(std::size_t task, Configured::State state) {
  Configured& configured = tasks_[task];
  if (configured.state == Configured::State::live) configuration_.free(configured.chain);
  configured.state = std::max(configured.state, state);
}

}  // namespace tilesim::design
