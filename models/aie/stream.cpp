#include "models/aie/stream.hpp"

#include <bit>

namespace tilesim::models::aie {
namespace {

using State = Activity::State;

unsigned distance(unsigned a, unsigned b) { return std::max(a, b) - std::min(a, b); }

}  // namespace

std::uint32_t packet_header(unsigned id, unsigned type, TileId source) {
  const std::uint32_t fields = id | type << 12 | source.row << 16 | source.column << 21;
  return fields | (std::popcount(fields) % 2 == 0 ? 1U << 31 : 0);
}

std::size_t StreamInput::receive(std::span<std::uint32_t> words, Activity& activity) {
  activity.is_sending = false;
  stall_until([&] { return held_ != 0; }, filled_, activity, State::stream);
  std::uint64_t now = present_cycle();
  if (const std::uint64_t arrival = bursts_.front().arrival; arrival > now) {
    activity.enter(State::stream, now);
    spend(arrival - now);
    now = arrival;
    activity.enter(State::busy, now);
  }
  std::size_t count = 0;
  while (count < words.size() && !bursts_.empty() && bursts_.front().arrival <= now) {
    Burst& burst = bursts_.front();
    while (count < words.size() && burst.next < burst.end)
      words[count++] = burst.words[burst.next++];
    if (burst.next == burst.end) bursts_.pop_front();
  }
  held_ -= count;
  activity.causality.receive(clock_);
  drained_.notify();
  return count;
}

void StreamOutput::connect(StreamInput& input, const Route& route, const Timing& timing) {
  const unsigned hops = distance(route.from.tile.column, route.to.tile.column) +
                        distance(route.from.tile.row, route.to.tile.row);
  const unsigned latency = hops * timing.switch_hop + timing.switch_exit;
  input.capacity_ = std::max<std::size_t>(
      input.capacity_, timing.dma_fifo_words + latency * timing.stream_words_per_cycle);
  branches_.push_back({&input, route, latency});
}

void StreamOutput::open(std::uint32_t header, Activity& activity) {
  const unsigned id = header & packet_id_mask;
  for (const Branch& branch : branches_) {
    if (branch.route.packet_id.value_or(id) == id) open_.push_back(branch);
  }
  if (open_.empty() && !branches_.empty()) activity.unrouted_packet = id;
  stall_until([&] { return !open_.empty(); }, never_, activity, State::stream);

  // All receivers are claimed at once, so that two broadcasts cannot each hold half.
  const auto is_taken = [](const Branch& branch) { return branch.input->is_in_packet_; };
  for (auto taken = open_.end(); (taken = std::ranges::find_if(open_, is_taken)) != open_.end();) {
    stall_until([&] { return !is_taken(*taken); }, taken->input->drained_, activity, State::stream);
  }
  for (const Branch& branch : open_) branch.input->is_in_packet_ = true;
}

void StreamOutput::send(std::span<const std::uint32_t> burst, bool is_last, Activity& activity) {
  activity.is_sending = true;
  const bool is_first = open_.empty();
  if (is_first) open(burst.front(), activity);
  for (const Branch& branch : open_) {
    const StreamInput& input = *branch.input;
    stall_until([&] { return input.held_ + burst.size() <= input.capacity_; }, input.drained_,
                activity, State::stream);
  }
  const std::uint64_t now = present_cycle();
  StreamInput::Burst sent{{}, 0, static_cast<unsigned>(burst.size()), 0};
  std::ranges::copy(burst, sent.words.begin());
  for (const auto& [input, route, latency] : open_) {
    const bool drops_header = is_first && route.packet_id && !route.keeps_header;
    sent.next = drops_header ? 1 : 0;
    sent.arrival = now + latency;
    if (sent.next != sent.end) input->bursts_.push_back(sent);
    input->held_ += sent.end - sent.next;
    activity.causality.send(input->clock_);
    input->filled_.notify();
    if (is_last) {
      input->is_in_packet_ = false;
      input->drained_.notify();
    }
  }
  if (is_last) open_.clear();
}

}  // namespace tilesim::models::aie
