#include "models/aie/dma_channel.hpp"

#include "models/aie/array.hpp"
#include "models/aie/timing.hpp"

namespace tilesim::models::aie {

using State = Activity::State;

DmaChannel::DmaChannel(ArrayTile& tile, Port port)
    : sleeper_(&tile.array.agenda),
      bandwidth_(tile.timing().stream_words_per_cycle, tile.array.host, sleeper_),
      port(port),
      input(sleeper_, activity, tile.timing().stream_words_per_cycle),
      output(tile.array.interconnect, port, sleeper_, activity, &bandwidth_),
      tile_(tile),
      timing_(tile.timing()),
      readable_(port.tile.traits().descriptors) {
  activity.causality.trail = {tile.array.dependences, port, Work::stream};
  if (port.direction == Direction::s2mm) tile.array.interconnect.inputs[port] = &input;
  sleeper_.adopt(serve());
}

// ---- Its registers

bool DmaChannel::set_control(std::uint32_t word) {
  // The first AI Engine enabled a channel by bit 0. aiecc still sets it, and it is not there.
  word &= ~1U;
  std::uint32_t modelled = controller_id_mask;
  if (port.tile.kind() != TileKind::shim) modelled |= channel_reset_bit;
  if (port.direction == Direction::s2mm) modelled |= out_of_order_bit | finish_on_last_mask;
  control_ = word;
  if ((word & modelled & channel_reset_bit) != 0) reset();
  return (word & ~modelled) == 0;
}

std::uint32_t DmaChannel::status() const {
  return queue_.size() << queue_size_shift |
         (running_ || !queue_.empty() ? channel_running_bit : 0) |
         (has_overflowed_ ? queue_overflow_bit : 0);
}

void DmaChannel::push(Task task, Causality& by) {
  has_overflowed_ |= is_full();
  if (is_full() || (control_ & channel_reset_bit) != 0) return;
  queue_.push_back({task, by.trail.worked(present_cycle())});
  by.send(queue_clock_);
  task_pushed_.wake_all();
}

std::uint64_t DmaChannel::take_token() {
  Causality& by = tile_.array.controller;
  by.trail.worked(present_cycle());
  while (tokens_.empty()) token_taker_.block(token_taker_.sleep());
  const Token token = tokens_.front();
  tokens_.pop_front();
  by.receive(token_clock_);
  by.trail.awaited(token.issued_by, DependenceGraph::tokens_of(activity.causality.trail.actor()));
  return token.cycle;
}

void DmaChannel::reset() {
  tile_.array.agenda.await_target();
  queue_.clear();
  tokens_.clear();
  has_overflowed_ = false;
  if (!std::exchange(running_, std::nullopt)) return;
  sleeper_.reset();
  input.cancel();
  output.cancel();
  passes_left_ = 0;
  upcoming_.reset();
  transfer_.reset();
  activity.under_way = {};
  sleeper_.adopt(serve());
}

void DmaChannel::note_banks() {
  if (!transfer_) return;
  const std::uint32_t moved = transfer_->words_moved + activity.under_way.words_by(present_cycle());
  if (moved <= noted_words_) return;
  tile_.core->banks.note_move(data_memory_base + 4 * (transfer_offset_ + noted_words_),
                              4 * (moved - noted_words_));
  noted_words_ = moved;
}

// ---- For findings

bool DmaChannel::will_read(unsigned descriptor, std::uint64_t since) const {
  const auto leads_to_it = [&](unsigned first) {
    const DescriptorChain chain = tile_.chain_from(first);
    return !chain.is_ring && std::ranges::count(chain.ids, descriptor) != 0;
  };
  const auto reads_it = [&](const Task& task) {
    return task.first == descriptor || leads_to_it(task.first);
  };
  return (passes_left_ != 0 && reads_it(*running_)) || std::ranges::any_of(queue_, reads_it) ||
         (upcoming_ && leads_to_it(*upcoming_)) ||
         (readable_[descriptor] > since && leads_to_it(descriptor));
}

ChannelState DmaChannel::state() const {
  ChannelState state{
      .has_started = has_started_, .held = input.held(), .full_receivers = output.full_receivers()};
  if (transfer_) state.descriptor = {transfer_->words_moved, transfer_words_};
  state.owed = state.descriptor.expected - state.descriptor.moved;
  const auto add = [&](unsigned first, unsigned passes) {
    const DescriptorChain chain = tile_.chain_from(first);
    if (chain.is_ring) state.owed.reset();
    for (const unsigned id : chain.ids) {
      const Descriptor descriptor = tile_.descriptor(id);
      if (state.owed) *state.owed += std::uint64_t{passes} * descriptor.buffer_length;
      if (descriptor.lock_rel_val == 0) continue;
      if (const Lock* lock = tile_.find_dma_lock(descriptor.lock_rel_id, port))
        state.releases.insert(lock->id());
    }
  };
  if (upcoming_) add(*upcoming_, 1);
  if (running_) add(running_->first, passes_left_);
  for (const Task& task : queue_) add(task.first, task.repeats + 1);
  return state;
}

// ---- Its routine

Routine DmaChannel::serve() {
  try {
    while (true) {
      co_await task_pushed_.stall_until([&] { return !queue_.empty(); }, sleeper_, activity,
                                        State::idle);
      running_ = queue_.front();
      queue_.pop_front();
      activity.causality.receive(queue_clock_);
      activity.causality.trail.awaited(running_->pushed_by);
      for (passes_left_ = running_->repeats + 1; passes_left_ != 0;) {
        const bool starts_task = passes_left_-- > running_->repeats;
        if ((control_ & out_of_order_bit) != 0)
          co_await run_out_of_order(starts_task);
        else
          co_await run_chain(running_->first, starts_task);
      }
      activity.pulse(Activity::Pulse::finished_task, present_cycle());
      if (std::exchange(running_, std::nullopt)->issues_token) {
        tokens_.push_back({activity.causality.trail.worked(present_cycle()), present_cycle()});
        activity.causality.send(token_clock_);
        token_taker_.wake();
      }
    }
  } catch (...) {
    tile_.array.fail(std::current_exception());
  }
}

Routine DmaChannel::start_task() {
  activity.enter(State::starting, present_cycle());
  const auto& shim =
      std::exchange(has_started_, true) ? timing_.shim_later_task : timing_.shim_first_task;
  co_await sleeper_.sleep_for(port.tile.kind() == TileKind::shim
                                  ? shim[static_cast<unsigned>(port.direction)]
                                  : timing_.channel_start + timing_.memory_latency);
  activity.enter(State::busy, present_cycle());
  activity.causality.trail.worked(present_cycle(), Work::task_start);
}

Routine DmaChannel::run_chain(unsigned first, bool starts_task) {
  const auto fetch = [&](unsigned index) {
    const Descriptor fetched = tile_.fetch_descriptor(index, port);
    readable_[index] = free_since_;
    upcoming_ = fetched.use_next_bd != 0 ? std::optional(fetched.next_bd) : std::nullopt;
    return fetched;
  };
  Descriptor descriptor = fetch(first);
  if (starts_task) co_await start_task();
  for (unsigned delay = timing_.descriptor_setup;; delay = timing_.descriptor_chaining) {
    co_await run_descriptor(descriptor, delay);
    if (descriptor.use_next_bd == 0) co_return;
    descriptor = fetch(descriptor.next_bd);
  }
}

// Each pass takes one packet, whose header names its descriptor.
Routine DmaChannel::run_out_of_order(bool starts_task) {
  if (starts_task) co_await start_task();
  OneWord first;
  co_await input.receive(first, 1);
  const PacketHeader header = PacketHeader::from_word(first.word);
  const Descriptor descriptor = tile_.fetch_descriptor(header.out_of_order_id, port);
  co_await run_descriptor(descriptor, timing_.descriptor_setup);
}

// The few cycles before its words are counted, where waiting for each would cost an event.
Routine DmaChannel::run_descriptor(const Descriptor& descriptor, unsigned delay) {
  DmaTransfer& transfer = transfer_.emplace(tile_, port, descriptor, pad_word);
  transfer_offset_ = descriptor.buffer_offset;
  transfer_words_ = descriptor.buffer_length;
  noted_words_ = 0;
  if (port.tile.kind() == TileKind::shim)
    input.host_load = output.host_load = HostLoad::of_word(descriptor, port, timing_);
  std::uint64_t ready = present_cycle() + delay;
  if (descriptor.lock_acq_enable != 0) {
    activity.enter(State::busy, ready);
    Lock& lock = tile_.dma_lock(descriptor.lock_acq_id, port);
    const int request = lock_value(descriptor.lock_acq_val);
    co_await lock.await(request, sleeper_, activity);
    lock.acquire(request, activity);
    ready = std::max(ready, present_cycle()) + timing_.lock;
  }
  co_await move_words(descriptor, transfer, ready);
  if (tile_.core) note_banks();
  transfer_.reset();
  free_since_ = present_cycle();
  activity.pulse(Activity::Pulse::finished_descriptor, present_cycle());
  if (descriptor.lock_rel_val != 0) {
    tile_.dma_lock(descriptor.lock_rel_id, port)
        .release(lock_value(descriptor.lock_rel_val), port, activity);
  }
}

Routine DmaChannel::move_words(const Descriptor& descriptor, DmaTransfer& transfer,
                               std::uint64_t ready) {
  const std::uint32_t length = descriptor.buffer_length;
  const bool sends = port.direction == Direction::mm2s, ends_packet = descriptor.suppress_last == 0;
  // Nobody may look at a buffer between its locks. Without them, a core could see each burst land.
  const bool is_private = port.tile.kind() == TileKind::shim ||
                          (descriptor.lock_acq_enable != 0 && descriptor.lock_rel_val != 0);
  if (sends || !is_private || length == 0) co_await sleeper_.sleep_for(ready - present_cycle());
  if (sends && descriptor.enable_packet != 0) {
    const PacketHeader header{descriptor.packet_id, descriptor.packet_type, port.tile,
                              descriptor.out_of_order_id};
    const std::array word{header.word()};
    co_await output.send(word, length == 0 && ends_packet);
  }
  const bool stops_at_last = (control_ & finish_on_last_mask) != 0;
  for (std::uint32_t left = length; left != 0;) {
    const std::uint32_t words = is_private ? left : std::min(left, burst_words);
    left -= words;
    if (sends) {
      co_await output.send(transfer, words, left == 0 && ends_packet);
    } else {
      co_await input.receive(transfer, words, stops_at_last, ready);
      if (stops_at_last && input.has_met_last()) co_return;
    }
  }
}

}  // namespace tilesim::models::aie
