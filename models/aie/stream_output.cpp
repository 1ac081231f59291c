#include "models/aie/stream_output.hpp"

#include <bit>

#include "models/aie/timing.hpp"

namespace tilesim::models::aie {
namespace {

using State = Activity::State;

// Up to here a move is delivered as it starts, so it may span a receiver's descriptors.
constexpr std::uint32_t longest_short_move = 128;

struct Words final : WordSource {
  explicit Words(std::span<const std::uint32_t> all) : rest(all) {}

  std::uint64_t get(std::span<std::uint32_t> words) override {
    std::ranges::copy(lend(words.size()), words.begin());
    return 0;
  }
  std::span<const std::uint32_t> lend(std::uint32_t count) override {
    return std::exchange(rest, rest.subspan(count)).first(count);
  }

  std::span<const std::uint32_t> rest;
};

}  // namespace

std::uint32_t PacketHeader::word() const {
  const std::uint32_t fields =
      id | out_of_order_id << 6 | type << 12 | source.row << 16 | source.column << 21;
  return fields | (std::popcount(fields) % 2 == 0 ? 1U << 31 : 0);
}

PacketHeader PacketHeader::from_word(std::uint32_t word) {
  return {
      word & packet_id_mask, word >> 12 & 7, {word >> 21 & 127, word >> 16 & 31}, word >> 6 & 63};
}

Routine StreamOutput::send(std::span<const std::uint32_t> words, bool ends_packet) {
  Words source(words);
  co_await send(source, words.size(), ends_packet);
}

Routine StreamOutput::send(WordSource& source, std::uint32_t count, bool ends_packet) {
  activity_.is_sending = true;
  trail().worked(present_cycle());
  while (count != 0) {
    if (open_ == nullptr || !open_->is_packet_switched) {
      open_ = nullptr;
      co_await await_connection({});
      Connection& circuit = connection({});
      if (circuit.is_packet_switched) {
        co_await send_header(source, --count == 0 && ends_packet);
        continue;
      }
      open_ = &circuit;
    }
    const std::uint32_t least = std::min(count, burst_words);
    co_await await_room(least);
    const std::uint32_t room = std::max(take_room(), least);
    const std::uint32_t wanted = std::min(count, wanted_by_all());
    if (bandwidth_ != nullptr && wanted > longest_short_move) {
      co_await move_long(source, wanted, wanted == count && ends_packet, count);
    } else {
      const std::uint32_t most = std::min(room, longest_short_move);
      const std::uint32_t words = count <= most ? count : most - most % burst_words;
      count -= words;
      co_await move_short(source, words, count == 0 && ends_packet);
    }
  }
  if (ends_packet) end_packet();
}

// ---- Finding the way

StreamOutput::Connection& StreamOutput::connection(std::optional<unsigned> packet_id) {
  if (generation_ != interconnect_.generation) connections_.clear();
  generation_ = interconnect_.generation;
  const auto [found, is_new] = connections_.try_emplace(packet_id);
  Connection& made = found->second;
  if (!is_new) return made;

  const Timing& timing = interconnect_.timing;
  const Path path = interconnect_.switches.trace(port_, packet_id);
  made.is_packet_switched = path.is_packet_switched;
  made.is_broken = path.is_broken;
  for (const auto& [id, slave] : path.arbiters)
    made.arbiters.emplace_back(&interconnect_.arbiters[id], slave);
  for (const auto& [port, hops, drops_header] : path.ends) {
    const auto input = interconnect_.inputs.find(port);
    made.is_broken |= input == interconnect_.inputs.end();
    if (made.is_broken) break;
    const unsigned latency = hops * timing.switch_hop + timing.switch_exit;
    made.branches.push_back({port, input->second, latency,
                             timing.dma_fifo_words + latency * timing.stream_words_per_cycle,
                             drops_header});
  }
  if (!made.is_broken) made.words_sent = &interconnect_.traffic[{port_, path}];
  return made;
}

Routine StreamOutput::await_connection(std::optional<unsigned> packet_id) {
  const auto is_usable = [=, this] {
    const Connection& found = connection(packet_id);
    const bool leads_on = !found.is_broken || (!packet_id && found.is_packet_switched);
    activity_.unrouted_packet = leads_on ? std::nullopt : packet_id;
    return leads_on;
  };
  return interconnect_.reconfigured.stall_until(is_usable, sleeper_, activity_, State::stream);
}

Routine StreamOutput::send_header(WordSource& source, bool ends_packet) {
  std::array<std::uint32_t, 1> header{};
  source.get(header);
  const unsigned id = PacketHeader::from_word(header[0]).id;
  co_await await_connection(id);
  Connection& path = connection(id);
  // All arbiters are claimed at once, so that two broadcasts cannot each hold half.
  while (true) {
    const auto closed = std::ranges::find_if(
        path.arbiters, [](const auto& each) { return !each.first->admits(each.second); });
    if (closed == path.arbiters.end()) break;
    activity_.enter(State::stream, present_cycle());
    co_await closed->first->changed().join(sleeper_);
    activity_.enter(State::busy, present_cycle());
  }
  for (const auto& [arbiter, slave] : path.arbiters) {
    arbiter->take();
    trail().awaited(arbiter->freed_by);
  }
  open_ = &path;
  if (activity_.probe != nullptr) activity_.probe->begin_packet(id);

  co_await await_room(1);
  take_room();
  Words word(header);
  const std::uint64_t now = present_cycle();
  deliver(word, {1, now, now, ends_packet}, true);
  if (bandwidth_ != nullptr) co_await sleeper_.sleep_for(1);
}

void StreamOutput::end_packet() {
  if (open_ == nullptr) return;
  for (const auto& [arbiter, slave] : std::exchange(open_, nullptr)->arbiters) {
    arbiter->freed_by = trail().last();
    arbiter->free();
  }
}

void StreamOutput::cancel() {
  long_move_.reset();
  if (bandwidth_ != nullptr) bandwidth_->end_move();
  activity_.unrouted_packet.reset();
  end_packet();
}

// ---- Moving words

Routine StreamOutput::await_room(std::uint32_t least) {
  for (const Branch& branch : open_->branches) {
    const auto has_room = [&] { return branch.input->room(branch.fifo_words) >= least; };
    co_await branch.input->room_made().stall_until(has_room, sleeper_, activity_, State::stream);
  }
}

// The least that any receiver has. The next words then depend on whoever made it.
std::uint32_t StreamOutput::take_room() {
  std::uint32_t room = UINT32_MAX;
  for (Branch& branch : open_->branches) {
    room = std::min(room, branch.input->room(branch.fifo_words));
    const StepId asked = branch.input->asked_after();
    if (std::exchange(branch.awaited, asked) != asked) trail().awaited(asked);
  }
  return room;
}

std::uint32_t StreamOutput::wanted_by_all() const {
  std::uint32_t wanted = UINT32_MAX;
  for (const Branch& branch : open_->branches) wanted = std::min(wanted, branch.input->wanted());
  return wanted;
}

// Of a word, at all the ends of its path.
HostLoad StreamOutput::load() const {
  HostLoad sum = host_load;
  for (const Branch& branch : open_->branches) {
    if (branch.port.tile.kind() == TileKind::shim) sum.add(branch.input->host_load);
  }
  return sum;
}

std::vector<Port> StreamOutput::full_receivers() const {
  std::vector<Port> ports;
  if (open_ == nullptr) return ports;
  for (const Branch& branch : open_->branches) {
    if (branch.input->room(branch.fifo_words) < burst_words) ports.push_back(branch.port);
  }
  return ports;
}

Routine StreamOutput::move_short(WordSource& source, std::uint32_t count, bool ends_packet) {
  const std::uint64_t now = present_cycle();
  const HostLoad each = load();
  const std::uint64_t cycles = bandwidth_ == nullptr ? 0 : bandwidth_->cycles_alone(count, each);
  const std::uint64_t memory_cycles = deliver(source, {count, now, now + cycles, ends_packet});
  if (bandwidth_ == nullptr) co_return;
  co_await bandwidth_->begin_move(count, each);
  bandwidth_->end_move();
  trail().worked(present_cycle(), bandwidth_->limit());  // If it took longer than was booked.
  if (memory_cycles > cycles) co_await sleeper_.sleep_for(memory_cycles - cycles);
}

// The words are copied when their time is over, as only then is it known. Those that went are taken
// from `left`.
Routine StreamOutput::move_long(WordSource& source, std::uint32_t count, bool ends_packet,
                                std::uint32_t& left) {
  long_move_ = {&source, count, present_cycle()};
  const HostLoad each = load();
  activity_.under_way = {count, present_cycle(), bandwidth_->cycles_alone(count, each)};
  for (const Branch& branch : open_->branches) branch.input->expect(activity_.under_way);
  co_await bandwidth_->begin_move(count, each);
  bandwidth_->end_move();
  const auto [unused, rest, begin] = *std::exchange(long_move_, std::nullopt);
  const std::uint32_t words = std::min(rest, wanted_by_all());  // Fewer if a receiver was reset.
  const std::uint64_t now = present_cycle();
  const std::uint64_t memory_cycles =
      deliver(source, {words, begin, now, ends_packet && words == rest});
  if (memory_cycles > now - begin) co_await sleeper_.sleep_for(memory_cycles - (now - begin));
  left -= count - rest + words;
}

void StreamOutput::settle() {
  if (!long_move_) return;
  auto& [source, rest, begin] = *long_move_;
  // The last word is left to the sender's own routine.
  const double to_come = std::clamp<double>(bandwidth_->words_left(), 1, rest);
  const std::uint32_t words = std::min(rest - static_cast<std::uint32_t>(to_come), wanted_by_all());
  const std::uint64_t now = present_cycle();
  rest -= words;
  deliver(*source, {words, std::exchange(begin, now), now, false});
}

std::uint64_t StreamOutput::deliver(WordSource& source, Flight flight, bool is_header) {
  std::uint64_t memory_cycles = 0;
  activity_.words += flight.words;
  activity_.under_way = {};
  if (activity_.probe != nullptr)
    activity_.probe->send(flight.words, flight.begin, flight.end, flight.ends_packet);
  *open_->words_sent += flight.words;
  flight.sent_by = bandwidth_ == nullptr ? trail().worked(flight.end)
                                         : trail().worked(flight.end, bandwidth_->limit());
  while (flight.words != 0) {
    const Flight part =
        flight.take(std::min<std::size_t>(flight.words, interconnect_.scratch.size()));
    std::span words = source.lend(part.words);
    if (words.empty()) {
      const std::span copy = std::span(interconnect_.scratch).first(part.words);
      memory_cycles += source.get(copy);
      words = copy;
    }
    for (const Branch& branch : open_->branches) {
      if (is_header && branch.drops_header) continue;
      branch.input->deliver(words, part.later_by(branch.latency), activity_.causality);
    }
  }
  return memory_cycles;
}

}  // namespace tilesim::models::aie
