#include "models/aie/dma_channel.hpp"

#include "models/aie/array.hpp"

namespace tilesim::models::aie {

using State = Activity::State;

DmaChannel::DmaChannel(const sc_core::sc_module_name& name, ArrayTile& tile, Port port,
                       const Timing& timing)
    : sc_module(name), port(port), tile_(tile), timing_(timing) {
  SC_HAS_PROCESS(DmaChannel);
  SC_THREAD(serve);
}

void DmaChannel::push(Task task) {
  while (is_full()) sc_core::wait(changed_);
  queue_.push_back(task);
  tile_.array.controller.send(queue_clock_);
  changed_.notify();
}

void DmaChannel::take_token() {
  while (tokens_ == 0) sc_core::wait(changed_);
  --tokens_;
  tile_.array.controller.receive(token_clock_);
}

bool DmaChannel::will_read(unsigned descriptor) const {
  const auto leads_to_it = [&](unsigned first) {
    return std::ranges::count(tile_.chain_from(first), descriptor) != 0;
  };
  const auto reads_it = [&](const Task& task) {
    return task.first == descriptor || leads_to_it(task.first);
  };
  return (running_ && reads_it(*running_)) || std::ranges::any_of(queue_, reads_it) ||
         (upcoming_ && leads_to_it(*upcoming_));
}

void DmaChannel::serve() {
  try {
    while (true) {
      stall_until([&] { return !queue_.empty(); }, changed_, activity, State::idle);
      const Task task = queue_.front();
      queue_.pop_front();
      activity.causality.receive(queue_clock_);
      changed_.notify();
      for (unsigned pass = 0; pass <= task.repeats; ++pass) {
        running_ = pass < task.repeats ? std::optional(task) : std::nullopt;
        run_chain(task.first, pass == 0);
      }
      if (task.issues_token) {
        ++tokens_;
        activity.causality.send(token_clock_);
      }
      changed_.notify();
    }
  } catch (const Fault&) {
    tile_.array.fail(std::current_exception());
  }
}

void DmaChannel::start_task() {
  activity.enter(State::starting, present_cycle());
  const auto& shim =
      std::exchange(has_started_, true) ? timing_.shim_later_task : timing_.shim_first_task;
  spend(port.tile.kind() == TileKind::shim ? shim[static_cast<unsigned>(port.direction)]
                                           : timing_.channel_start + timing_.memory_latency);
  activity.enter(State::busy, present_cycle());
}

void DmaChannel::run_chain(unsigned first, bool starts_task) {
  const auto fetch = [&](unsigned index) {
    const Descriptor fetched = tile_.fetch_descriptor(index, port);
    upcoming_ = fetched.use_next_bd != 0 ? std::optional(fetched.next_bd) : std::nullopt;
    return fetched;
  };
  Descriptor descriptor = fetch(first);
  if (starts_task) start_task();
  spend(timing_.descriptor_setup);
  while (true) {
    if (descriptor.lock_acq_enable != 0) {
      tile_.dma_lock(descriptor.lock_acq_id, port)
          .acquire(lock_value(descriptor.lock_acq_val), activity);
      spend(timing_.lock);
    }
    const std::uint64_t base =
        port.tile.kind() == TileKind::shim
            ? std::uint64_t{descriptor.buffer_offset_high} << 32 | (descriptor.buffer_offset & ~3U)
            : std::uint64_t{descriptor.buffer_offset} * 4;
    const std::uint64_t start =
        base + std::uint64_t{4} * descriptor.iteration_current * (descriptor.iteration_stride + 1);
    if (port.direction == Direction::mm2s) {
      send(descriptor, start);
    } else {
      receive(descriptor, start);
    }
    if (descriptor.lock_rel_val != 0) {
      tile_.dma_lock(descriptor.lock_rel_id, port)
          .release(lock_value(descriptor.lock_rel_val), port, activity);
    }
    if (descriptor.use_next_bd == 0) return;
    descriptor = fetch(descriptor.next_bd);
    spend(timing_.descriptor_chaining);
  }
}

void DmaChannel::send(const Descriptor& descriptor, std::uint64_t start) {
  const std::uint32_t length = descriptor.buffer_length;
  const bool ends_packet = descriptor.suppress_last == 0;
  if (descriptor.enable_packet != 0) {
    const std::array header{packet_header(descriptor.packet_id, descriptor.packet_type, port.tile)};
    output.send(header, length == 0 && ends_packet, activity);
    pace(header.size());
  }
  std::array<std::uint32_t, burst_words> burst{};
  for (std::uint32_t done = 0; done < length;) {
    const auto words = std::span(burst).first(std::min(length - done, burst_words));
    move(descriptor, start, done, words);
    done += words.size();
    output.send(words, done == length && ends_packet, activity);
    pace(words.size());
  }
}

void DmaChannel::receive(const Descriptor& descriptor, std::uint64_t start) {
  std::array<std::uint32_t, burst_words> burst{};
  for (std::uint32_t done = 0; done < descriptor.buffer_length;) {
    auto words = std::span(burst).first(std::min(descriptor.buffer_length - done, burst_words));
    words = words.first(input.receive(words, activity));
    move(descriptor, start, done, words);
    done += words.size();
    pace(words.size());
  }
}

// One access for each run of consecutive words.
void DmaChannel::move(const Descriptor& descriptor, std::uint64_t start, std::uint32_t first,
                      std::span<std::uint32_t> words) {
  for (std::uint32_t at = 0, run = 1; at < words.size(); at += run, run = 1) {
    const auto offset = descriptor.offset_of(first + at);
    if (!offset) {
      words[at] = pad_word;
      continue;
    }
    run = std::min<std::uint32_t>(descriptor.consecutive_from(first + at), words.size() - at);
    memory_delay_ = std::max(memory_delay_,
                             tile_.dma_access(start + 4 * *offset, words.subspan(at, run), port));
  }
}

void DmaChannel::pace(std::size_t words) {
  const unsigned rate = timing_.stream_words_per_cycle;
  activity.words += words;
  spend(std::max<std::uint64_t>((words + rate - 1) / rate,
                                cycles_in(std::exchange(memory_delay_, {}))));
}

}  // namespace tilesim::models::aie
