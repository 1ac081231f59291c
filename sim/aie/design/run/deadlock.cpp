#include "sim/aie/design/run/deadlock.hpp"

#include <fmt/format.h>

#include <deque>

#include "models/aie/registers.hpp"
#include "sim/base/wording.hpp"

namespace tilesim::design {
namespace {

using namespace models::aie;
using State = Activity::State;

// Who waits for whom. Its ends are the actors that wait for nobody, and so are to blame.
class WaitGraph {
 public:
  WaitGraph(const DispatchRecord& record, const ArrayState& state)
      : record_(record), design_(record.device.design), state_(state) {}

  [[nodiscard]] std::string explain() const {
    const Command& stuck = record_.sequence.commands[record_.outcome.commands_done];
    const Register::Kind kind = register_at(stuck.address).kind;
    if (kind != Register::Kind::queue && kind != Register::Kind::channel_status) {
      return fmt::format("the sequence polls {} for {:#x}, and nothing is left to change it",
                         describe_register(stuck.address), stuck.value);
    }
    const std::vector<Port> chain = chain_to_blame(channel_at(stuck.address));
    std::string text =
        fmt::format("{}\n  the sequence waits for {} {}", root_cause(chain),
                    kind == Register::Kind::queue ? "a token from" : "room in the queue of",
                    name(chain.front()));
    for (const Port& actor : chain) {
      if (activity(actor).state != State::idle) text += "\n  " + describe_wait(actor);
    }
    return text;
  }

 private:
  [[nodiscard]] const Activity& activity(const Port& actor) const {
    return state_.actors.at(actor);
  }
  [[nodiscard]] const ChannelState& channel(const Port& actor) const {
    return state_.channels.at(actor);
  }
  [[nodiscard]] std::string name(const Port& actor) const { return record_.describe(actor); }
  [[nodiscard]] std::optional<std::size_t> later_start(const Port& actor) const {
    return record_.next_start(actor, record_.outcome.commands_done);
  }

  // ---- The graph

  [[nodiscard]] std::set<Port> releasers_of(LockId lock) const {
    const auto is_it = [&](std::size_t index) { return design_.locks[index].id() == lock; };
    std::set<Port> found;
    for (const auto& [port, channel] : state_.channels) {
      if (channel.releases.contains(lock)) found.insert(port);
    }
    for (const Chain& chain : design_.chains) {
      for (const Transfer& transfer : chain.transfers) {
        if (transfer.release && is_it(transfer.release->lock)) found.insert(chain.port);
      }
    }
    for (const CoreFunction& function : record_.device.source.functions) {
      if (std::ranges::any_of(function.locks, is_it)) found.insert(core_port(function.tile));
    }
    return found;
  }

  // Those who could end an actor's wait.
  [[nodiscard]] std::set<Port> awaited_by(const Port& actor) const {
    const Activity& waits = activity(actor);
    std::set<Port> found;
    if (waits.state == State::lock) found = releasers_of(waits.lock);
    if (waits.state == State::stream && waits.is_sending)
      found.insert(channel(actor).full_receivers.begin(), channel(actor).full_receivers.end());
    for (const auto& [from, to] : state_.streams) {
      if (waits.state != State::stream) break;
      if (!waits.is_sending && to == actor) found.insert(from);
      // A packet that has not set out waits for another, which holds an arbiter on its way.
      if (waits.is_sending && from == actor && !waits.unrouted_packet &&
          channel(actor).full_receivers.empty())
        found.insert(to);
    }
    for (const auto& [from, to] : state_.cascades) {
      if (waits.state == State::cascade && actor.tile == (waits.is_sending ? from : to))
        found.insert(core_port(waits.is_sending ? to : from));
    }
    std::erase_if(
        found, [&](const Port& other) { return other == actor || !state_.actors.contains(other); });
    return found;
  }

  // Lower is likelier to be the mistake: a task that comes too late, then one that never comes.
  [[nodiscard]] int suspicion_rank(const Port& end) const {
    if (end.is_core || activity(end).state != State::idle) return 2;
    return later_start(end) ? 0 : channel(end).has_started ? 2 : 1;
  }

  // From `first` to the likeliest end or, where all wait for each other, once round their circle.
  [[nodiscard]] std::vector<Port> chain_to_blame(const Port& first) const {
    std::map<Port, Port> waiter_of{{first, first}};
    std::optional<Port> blamed;
    for (std::deque queue{first}; !queue.empty(); queue.pop_front()) {
      const std::set<Port> awaited = awaited_by(queue.front());
      if (awaited.empty() && (!blamed || suspicion_rank(queue.front()) < suspicion_rank(*blamed)))
        blamed = queue.front();
      for (const Port& next : awaited) {
        if (waiter_of.emplace(next, queue.front()).second) queue.push_back(next);
      }
    }
    std::vector<Port> chain;
    if (blamed) {
      for (chain = {*blamed}; chain.front() != first;)
        chain.insert(chain.begin(), waiter_of.at(chain.front()));
      return chain;
    }
    for (Port next = first; std::ranges::count(chain, next) == 0; next = *awaited_by(next).begin())
      chain.push_back(next);
    return chain;
  }

  // ---- The words for it

  [[nodiscard]] std::uint64_t words_moved(const Port& actor) const { return activity(actor).words; }

  [[nodiscard]] std::string lock_name(LockId lock) const {
    const auto named = std::ranges::find(design_.locks, lock, &NamedLock::id);
    const bool has_name = named != design_.locks.end() && !named->name.empty();
    return fmt::format("lock {} of tile {}",
                       has_name ? "'" + named->name + "'" : std::to_string(lock.index),
                       to_string(lock.tile));
  }

  // The end of a FIFO that a core is acquiring from, with its name.
  [[nodiscard]] std::optional<std::string> objects_wanted(const Port& actor) const {
    const Activity& waits = activity(actor);
    if (!actor.is_core || waits.state != State::lock || !design_.cores.contains(actor.tile))
      return std::nullopt;
    for (const auto& [fifo, end] : design_.cores.at(actor.tile).fifos) {
      if (!end.has_locks || design_.locks[end.acquires].id() != waits.lock) continue;
      const int missing =
          (-waits.lock_request - state_.locks.at(waits.lock) + end.repeats - 1) / end.repeats;
      return fmt::format("{} of '{}'",
                         counted(missing, fifo.second ? "more free object" : "more object"),
                         fifo.first);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string describe_wait(const Port& actor) const {
    const Activity& waits = activity(actor);
    std::string who = name(actor);
    if (actor.is_core) {
      const SourceLocation place = record_.place_of(actor);
      who += fmt::format(", at {}:{},", place.file, within_file(place));
    } else if (const auto owed = channel(actor).owed) {
      who += fmt::format(" has moved {} of {} words, and", words_moved(actor),
                         words_moved(actor) + *owed);
    } else {
      who += fmt::format(" has moved {}, and", counted(words_moved(actor), "word"));
    }
    if (const auto objects = objects_wanted(actor))
      return fmt::format("{} waits for {}", who, *objects);
    if (waits.state == State::lock) {
      return fmt::format("{} waits for {} to {} {}; it holds {}", who, lock_name(waits.lock),
                         waits.lock_request < 0 ? "reach" : "equal", std::abs(waits.lock_request),
                         state_.locks.at(waits.lock));
    }
    if (waits.state == State::cascade)
      return who +
             (waits.is_sending ? " waits to send down the cascade" : " waits for the cascade");
    return who + (waits.is_sending ? " waits to send" : " waits for words");
  }

  [[nodiscard]] std::string root_cause(std::span<const Port> chain) const {
    const Port& end = chain.back();
    const Activity& waits = activity(end);
    if (const std::set<Port> awaited = awaited_by(end); !awaited.empty())
      return fmt::format("{} and {} wait for each other, in a circle", name(*awaited.begin()),
                         name(end));
    if (waits.state == State::lock)
      return fmt::format("{} waits for {}, which nothing else releases", name(end),
                         lock_name(waits.lock));
    if (waits.unrouted_packet)
      return fmt::format("{} waits to send packet {}, which no flow routes", name(end),
                         *waits.unrouted_packet);
    if (waits.state != State::idle)
      return fmt::format("{} waits on a {} that no flow connects", name(end),
                         waits.state == State::stream ? "stream" : "cascade");
    if (end.is_core && !record_.core_places.contains(end.tile))
      return name(end) + " was never enabled";
    if (end.is_core) return name(end) + " has ended, and the rest still wait for it";
    if (const auto start = later_start(end)) {
      const SourceLocation place = record_.place_of_command(*start);
      return fmt::format("this wait needs {}, which the sequence starts only afterwards, {} {}",
                         name(end), place.symbol.empty() ? "on line" : "at", within_file(place));
    }
    if (!channel(end).has_started)
      return fmt::format("no transfer ever {} {}",
                         end.direction == Direction::mm2s ? "fills" : "drains", name(end));
    return shortfall(chain);
  }

  // The last of the chain has run all of its tasks.
  [[nodiscard]] std::string shortfall(std::span<const Port> chain) const {
    const Port& end = chain.back();
    const std::string words = counted(words_moved(end), "word");
    if (chain.size() == 1)
      return fmt::format("{} has moved {}, and has no task left to issue a token", name(end),
                         words);
    if (end.direction == Direction::s2mm)
      return fmt::format("{} takes only {}, and more are sent", name(end), words);
    const Port& receiver = chain[chain.size() - 2];
    if (const auto [moved, expected] = channel(receiver).descriptor; moved != 0) {
      return fmt::format("{} sends {}, which leaves {} with {} of the {} words of {}", name(end),
                         words, name(receiver), moved, expected,
                         receiver.tile.kind() == TileKind::shim ? "a transfer" : "an object");
    }
    for (const Port& actor : std::vector(chain.rbegin(), chain.rend())) {
      if (const auto objects = objects_wanted(actor))
        return fmt::format("{} sends only {}, and {} needs {}", name(end), words, name(actor),
                           *objects);
    }
    return fmt::format("{} sends only {}, and {} expects more", name(end), words,
                       name(chain.front()));
  }

  const DispatchRecord& record_;
  const Design& design_;
  const ArrayState& state_;
};

}  // namespace

std::string explain_deadlock(const DispatchRecord& record, const ArrayState& state) {
  return WaitGraph(record, state).explain();
}

}  // namespace tilesim::design
