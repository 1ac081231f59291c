#include "models/aie/stream_input.hpp"

namespace tilesim::models::aie {

using State = Activity::State;

Sleeper::Sleep StreamInput::receive(WordSink& sink, std::uint32_t count, bool stops_at_last,
                                    std::uint64_t ready) {
  const std::uint64_t now = present_cycle();
  sink_ = &sink;
  wanted_ = count;
  stops_at_last_ = stops_at_last;
  busy_until_ = std::max(now, ready);
  asked_after_ = activity_.causality.trail.worked(now);
  activity_.is_sending = false;
  activity_.enter(State::stream, busy_until_);

  std::size_t taken = 0;
  is_draining_ = true;
  while (wanted_ != 0 && !flights_.empty()) {
    const Flight part = flights_.front().take(std::min(wanted_, flights_.front().words));
    if (flights_.front().words == 0) flights_.pop_front();
    absorb(std::span(fifo_).subspan(taken, part.words), part);
    taken += part.words;
  }
  fifo_.erase(fifo_.begin(), fifo_.begin() + static_cast<std::ptrdiff_t>(taken));
  is_draining_ = false;
  room_made_.wake_all();
  return wanted_ != 0 ? sleeper_.sleep() : sleeper_.sleep_for(busy_until_ - now);
}

std::uint32_t StreamInput::receive_word() {
  OneWord sink;
  sleeper_.block(receive(sink, 1));
  return sink.word;
}

void StreamInput::clear() {
  cancel();
  fifo_.clear();
  flights_.clear();
}

void StreamInput::deliver(std::span<const std::uint32_t> words, Flight flight, Causality& sender) {
  sender.send(clock_);
  if (wanted_ != 0) {
    const Flight part = flight.take(std::min(wanted_, flight.words));
    absorb(words.first(part.words), part);
    if (wanted_ == 0) sleeper_.wake_in(busy_until_ - std::min(busy_until_, present_cycle()));
  }
  if (flight.words == 0) return;
  fifo_.insert(fifo_.end(), words.end() - flight.words, words.end());
  flights_.push_back(flight);
}

void StreamInput::absorb(std::span<const std::uint32_t> words, const Flight& flight) {
  activity_.causality.receive(clock_);
  const std::uint64_t memory_cycles = sink_->put(words);
  const std::uint64_t cycles =
      rate_ == 0 ? 0 : std::max<std::uint64_t>((words.size() + rate_ - 1) / rate_, memory_cycles);
  busy_until_ = std::max(std::max(busy_until_, flight.begin) + cycles, flight.end);
  has_met_last_ = flight.ends_packet;
  wanted_ = stops_at_last_ && has_met_last_ ? 0 : wanted_ - flight.words;
  activity_.words += flight.words;
  activity_.under_way = {};
  activity_.enter(State::busy, busy_until_ - cycles);
  if (wanted_ != 0) return activity_.enter(State::stream, busy_until_);
  activity_.causality.trail.awaited(flight.sent_by, 0, busy_until_);
}

}  // namespace tilesim::models::aie
