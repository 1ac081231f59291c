// The array as a shipped binary drives it: by register writes alone.
#include <doctest/doctest.h>

#include <bit>
#include <numeric>
#include <random>
#include <thread>

#include "models/aie/address_generator.hpp"
#include "models/aie/npu.hpp"
#include "models/aie/registers.hpp"

namespace tilesim::models::aie {
namespace {

using Words = std::vector<std::uint32_t>;
using End = DispatchOutcome::End;

constexpr TileId shim{0, 0}, memory{0, 1}, worker{0, 2};
constexpr std::uint32_t own_memory = 512 * 1024 / 4, own_locks = 64;  // As its DMA has them.

Port sender(TileId tile, unsigned channel = 0) { return {tile, Direction::mm2s, channel}; }
Port receiver(TileId tile, unsigned channel = 0) { return {tile, Direction::s2mm, channel}; }

Words counting(std::size_t count, std::uint32_t first = 1) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

// A sequence, and the host's buffers for it.
struct Host {
  std::vector<Command> commands;
  std::vector<Words> buffers;
  std::vector<HostBuffer> given;  // As the last run left them.

  void write(std::uint32_t address, std::uint32_t value) {
    commands.push_back({.address = address, .value = value});
  }
  void await(const Port& channel) {
    commands.push_back({Command::Kind::take_token, queue_address(channel)});
  }

  void start(const Port& channel, unsigned id, Descriptor descriptor, bool issues_token = false) {
    descriptor.valid_bd = 1;
    std::uint32_t address = descriptor_address(channel.tile, id);
    for (const std::uint32_t word : encode(descriptor, channel.tile.kind()))
      write(std::exchange(address, address + 4), word);
    write(queue_address(channel), Task{id, 0, issues_token}.word());
  }

  // Moves all of a new buffer.
  void transfer(const Port& channel, Words words, Descriptor descriptor = {}) {
    descriptor.buffer_length = words.size();
    descriptor.buffer_offset_high = host_address(buffers.size()) >> 32;
    start(channel, buffers.size() % 16, descriptor, channel.direction == Direction::s2mm);
    buffers.push_back(std::move(words));
  }

  DispatchOutcome run(Npu& npu) {
    given.clear();
    given.reserve(buffers.size());
    for (Words& words : buffers)
      given.push_back({{reinterpret_cast<std::uint8_t*>(words.data()), 4 * words.size()}});
    return npu.run({.sequence = commands, .host = given});
  }
};

// Each shim of these columns sends to itself.
Topology loops(const Device& device, unsigned columns) {
  Topology topology{device};
  for (unsigned column = 0; column < columns; ++column) {
    topology.tiles.insert({column, 0});
    topology.routes.push_back({sender({column, 0}), receiver({column, 0})});
  }
  return topology;
}

std::uint64_t cycles_to_loop(const Device& device, unsigned columns, std::size_t words) {
  Npu npu(loops(device, columns), {});
  Host host;
  for (unsigned column = 0; column < columns; ++column) {
    host.transfer(receiver({column, 0}), Words(words));
    host.transfer(sender({column, 0}), counting(words, column));
  }
  for (unsigned column = 0; column < columns; ++column) host.await(receiver({column, 0}));
  const DispatchOutcome outcome = host.run(npu);
  REQUIRE(outcome.end == End::finished);
  for (unsigned column = 0; column < columns; ++column)
    REQUIRE(host.buffers[2 * column] == counting(words, column));
  return outcome.cycles;
}

std::uint32_t with_odd_parity(std::uint32_t word) {
  return word | (std::popcount(word) % 2 == 0 ? 1U << 31 : 0);
}

// Counts its starts in the first word of its memory, and then waits for ever.
struct Counter final : ArrayProgram {
  void run(CoreServices& core, Ports& ports) override {
    ++core.data_memory()[0];
    ports.acquire(48, -1);
  }
};

}  // namespace

TEST_CASE("array: a descriptor's addresses are those of its nested loops") {
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) -> std::uint32_t { return random() % limit; };
  for (int round = 0; round < 500; ++round) {
    const unsigned used = below(4), padding = round % 2 == 0 ? 1 : 3;
    std::array<std::uint32_t, 4> size{}, stride{}, before{}, after{};
    for (unsigned at = 0; at <= used; ++at) stride[at] = below(9);
    for (unsigned at = 0; at < used; ++at)
      size[at] = 1 + below(4), before[at] = below(padding), after[at] = below(padding);
    AddressGenerator addresses({.d0_size = size[0],
                                .d1_size = size[1],
                                .d2_size = size[2],
                                .d0_stride = stride[0],
                                .d1_stride = stride[1],
                                .d2_stride = stride[2],
                                .d3_stride = stride[3],
                                .d0_zero_before = before[0],
                                .d1_zero_before = before[1],
                                .d2_zero_before = before[2],
                                .d0_zero_after = after[0],
                                .d1_zero_after = after[1],
                                .d2_zero_after = after[2]});
    for (std::uint32_t index = 0; index < 300;) {
      const AddressGenerator::Run run = addresses.next(1 + below(20));
      for (std::uint32_t word = 0; word < run.words * run.rows; ++word, ++index) {
        std::uint32_t rest = index, offset = 0;
        bool is_padding = false;
        for (unsigned at = 0; at < used; rest /= before[at] + size[at] + after[at], ++at) {
          const std::uint32_t position = rest % (before[at] + size[at] + after[at]) - before[at];
          is_padding |= position >= size[at];
          offset += position * (stride[at] + 1);
        }
        REQUIRE(run.is_padding == is_padding);
        if (!is_padding)
          REQUIRE(run.offset + word / run.words * run.row_step + word % run.words * run.step ==
                  offset + rest * (stride[used] + 1));
      }
    }
  }
}

TEST_CASE("array: a loop through the host runs at its slowest part's bytes a cycle") {
  const auto bytes_per_cycle = [](const Device& device, unsigned columns) {
    const std::uint64_t cycles =
        cycles_to_loop(device, columns, 300'000) - cycles_to_loop(device, columns, 100'000);
    return doctest::Approx(4.0 * 200'000 * columns / static_cast<double>(cycles)).epsilon(0.001);
  };
  CHECK(bytes_per_cycle(npu1, 1) == 3.85);       // A channel that reads.
  CHECK(bytes_per_cycle(npu2, 2) == 2 * 6.875);  // One that writes.
  CHECK(bytes_per_cycle(npu2, 4) == 37 / 2.0);   // Reads and writes together.
  CHECK(bytes_per_cycle(npu2, 8) == 37 / 2.0);
}

TEST_CASE("array: a sequence that ends early sees only the words whose time has come") {
  Npu npu(loops(npu1, 1), {});
  Host host;
  host.transfer(receiver(shim), Words(10'000));
  host.transfer(sender(shim), counting(10'000));
  host.commands.resize(host.commands.size() + 30, {.address = lock_address({shim, 0})});
  host.run(npu);
  // 30 writes of 131 cycles, less the 1,330 that a first read takes to start, at 3.85 bytes each.
  const HostBuffer& received = host.given[0];
  CHECK(received.written.count() == doctest::Approx(2'502).epsilon(0.006));
  CHECK(received.late_bytes == 4 * (10'000 - received.written.count()));
}

TEST_CASE("array: an arbiter passes one whole packet at a time") {
  Npu npu(
      {npu2, {shim}, {{sender(shim, 0), receiver(shim), 1}, {sender(shim, 1), receiver(shim), 2}}},
      {});
  Host host;
  host.transfer(receiver(shim), Words(2000));
  host.transfer(sender(shim, 0), counting(1000, 0), {.enable_packet = 1, .packet_id = 1});
  host.transfer(sender(shim, 1), counting(1000, 1000), {.enable_packet = 1, .packet_id = 2});
  host.await(receiver(shim));
  REQUIRE(host.run(npu).end == End::finished);
  CHECK(host.buffers[0] == counting(2000, 0));
}

TEST_CASE("array: deterministic merge takes its packets in the order of its positions") {
  Npu npu(
      {npu2, {shim}, {{sender(shim, 0), receiver(shim), 1}, {sender(shim, 1), receiver(shim), 2}}},
      {});
  Host host;
  // By aie-rt, a shim's MM2S channels enter at south 3 and 7, which are its slaves 5 and 9.
  constexpr std::uint32_t two_from_second = 9 | 2 << 8, one_from_first = 5 | 1 << 8;
  host.write(address_in(shim, 0x3F800), two_from_second);
  host.write(address_in(shim, 0x3F804), one_from_first << 16);
  host.write(address_in(shim, 0x3F808), 1);
  host.transfer(receiver(shim), Words(600));
  for (const unsigned place : {2, 5})
    host.transfer(sender(shim, 0), counting(100, 100 * place),
                  {.enable_packet = 1, .packet_id = 1});
  for (const unsigned place : {0, 1, 3, 4})
    host.transfer(sender(shim, 1), counting(100, 100 * place),
                  {.enable_packet = 1, .packet_id = 2});
  host.await(receiver(shim));
  REQUIRE(host.run(npu).end == End::finished);
  CHECK(host.buffers[0] == counting(600, 0));
}

TEST_CASE("array: senders take turns at an arbiter") {
  constexpr unsigned senders = 4, packets = 3, words = 20'000;
  const auto port = [](unsigned id) { return sender({id / 2, 0}, id % 2); };
  Topology topology{npu2, {shim, {1, 0}}};
  for (unsigned id = 0; id < senders; ++id)
    topology.routes.push_back({port(id), receiver(shim), id});
  Npu npu(topology, {});
  Host host;
  host.transfer(receiver(shim), Words(senders * packets * words));
  for (unsigned turn = 0; turn < senders * packets; ++turn) {
    const unsigned id = turn % senders;
    host.transfer(port(id), counting(words, turn * words), {.enable_packet = 1, .packet_id = id});
  }
  host.await(receiver(shim));
  const DispatchOutcome outcome = host.run(npu);
  REQUIRE(outcome.end == End::finished);
  CHECK(host.buffers[0] == counting(senders * packets * words, 0));
  // They share one channel's 6.875 bytes a cycle.
  CHECK(outcome.cycles == doctest::Approx(4 * senders * packets * words / 6.875).epsilon(0.04));
}

TEST_CASE("array: a control packet writes registers, and another reads them back") {
  const Port control{worker, Direction::s2mm, 0, false, Bundle::control},
      replies{worker, Direction::mm2s, 0, false, Bundle::control};
  Npu npu({npu2, {shim, worker}, {{sender(shim), control, 1, true}, {replies, receiver(shim), 2}}},
          {});
  constexpr std::uint32_t address = 0x400, three_words = 2 << 20, read = 1 << 22,
                          reply_as_2 = 2 << 24;
  const Descriptor packet{.enable_packet = 1, .packet_id = 1};
  Host host;
  host.transfer(receiver(shim), Words(3));
  host.transfer(sender(shim), {with_odd_parity(address | three_words), 7, 8, 9}, packet);
  const std::uint32_t request = with_odd_parity(address | three_words | read | reply_as_2);
  bool is_damaged = false;
  SUBCASE("sound") {}
  SUBCASE("with the wrong parity") { is_damaged = true; }
  host.transfer(sender(shim), {request ^ (is_damaged ? 1U << 31 : 0)}, packet);
  host.await(receiver(shim));
  CHECK(host.run(npu).end == (is_damaged ? End::failure : End::finished));
  CHECK(host.buffers[0] == (is_damaged ? Words(3) : Words{7, 8, 9}));
}

TEST_CASE("array: memory and locks last from one dispatch to the next, on any thread") {
  Npu npu(
      {npu2, {shim, memory}, {{sender(shim), receiver(memory)}, {sender(memory), receiver(shim)}}},
      {});
  Host first, second;
  first.start(receiver(memory), 0,
              {.buffer_length = 500,
               .buffer_offset = own_memory,
               .lock_rel_id = own_locks,
               .lock_rel_val = 1});
  first.transfer(sender(shim), counting(500));
  REQUIRE(first.run(npu).end == End::finished);  // With no wait, so the words move afterwards.
  cycles_to_loop(npu1, 1, 100);                  // Another simulation comes between.

  second.start(sender(memory), 1,
               {.buffer_length = 500,
                .buffer_offset = own_memory,
                .lock_acq_enable = 1,
                .lock_acq_id = own_locks,
                .lock_acq_val = lock_field(-1)});
  second.transfer(receiver(shim), Words(500));
  second.await(receiver(shim));
  std::thread([&] { second.run(npu); }).join();
  CHECK(second.buffers[0] == counting(500));
}

TEST_CASE("array: a reset starts a core again, and keeps its memory") {
  Counter counter;
  Npu npu({npu2, {worker}}, {{worker, &counter}});
  Host host;
  for (const std::uint32_t word :
       {core_enable_bit, core_enable_bit, core_reset_bit, 0U, core_enable_bit})
    host.write(address_in(worker, core_control_offset), word);
  host.commands.push_back({Command::Kind::reset});
  host.write(address_in(worker, core_control_offset), core_enable_bit);
  host.commands.push_back({Command::Kind::poll, address_in(worker, 0), 3});
  CHECK(host.run(npu).end == End::finished);
  host.commands = {{Command::Kind::poll, address_in(worker, 0), 4}};
  CHECK(host.run(npu).end == End::deadlock);
}

TEST_CASE("array: a reset of the whole array undoes its routes") {
  Npu npu(loops(npu2, 1), {});
  Host host;
  host.commands.push_back({Command::Kind::reset});
  host.transfer(receiver(shim), Words(8));
  host.transfer(sender(shim), counting(8));
  host.await(receiver(shim));
  CHECK(host.run(npu).end == End::deadlock);
}

TEST_CASE("array: a fifth task in a queue is lost") {
  Npu npu(loops(npu2, 1), {});
  Host host;
  for (int task = 0; task < 6; ++task) host.transfer(receiver(shim), Words(8));
  CHECK(host.run(npu).lost_tasks == std::vector{host.commands.size() - 1});  // One is running.
}

}  // namespace tilesim::models::aie
