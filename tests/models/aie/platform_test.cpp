// The array in someone else's SystemC platform, whose memory calls wait().
#include <doctest/doctest.h>

#include <cstring>
#include <numeric>

#include "models/aie/array.hpp"
#include "models/simulation.hpp"

namespace tilesim::models::aie {
namespace {

constexpr std::uint32_t count = 600;
constexpr TileId shim{0, 0}, worker{0, 2};

Port sender(unsigned channel) { return {shim, Direction::mm2s, channel}; }
Port receiver(unsigned channel) { return {shim, Direction::s2mm, channel}; }

struct Counter final : ArrayProgram {
  void run(CoreServices& core, Ports& ports) override {
    for (std::uint32_t word = 0; word < count; ++word, core.clock().cycle += 50)
      ports.put_stream(word, false);
  }
};

// One channel copies the first third of its memory to the second, and a core fills the last.
struct Platform : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Platform> control{"control"};
  tlm_utils::simple_target_socket<Platform> socket{"socket"};
  std::vector<std::uint32_t> memory = std::vector<std::uint32_t>(3 * count);
  Counter counter;
  Array array{
      "array",
      {.device = npu2,
       .tiles = {shim, worker},
       .routes = {{sender(0), receiver(0)}, {{worker, Direction::mm2s, 0, true}, receiver(1)}}},
      {{worker, &counter}}};
  std::function<void()> script;

  explicit Platform(const sc_core::sc_module_name& name) : sc_module(name) {
    std::iota(memory.begin(), memory.begin() + count, 0);
    socket.register_b_transport(this, &Platform::transport);
    control.bind(array.control_socket);
    array.host_socket.bind(socket);
    SC_HAS_PROCESS(Platform);
    SC_THREAD(drive);
  }

  void drive() { script(); }

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    spend(40);
    void* const words = &memory.at(payload.get_address() / 4);
    payload.is_read() ? std::memcpy(payload.get_data_ptr(), words, payload.get_data_length())
                      : std::memcpy(words, payload.get_data_ptr(), payload.get_data_length());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void write(std::uint32_t address, std::uint32_t value) {
    sc_core::sc_time delay;
    transfer(control, tlm::TLM_WRITE_COMMAND, address, {&value, 1}, delay);
  }

  void start(const Port& channel, unsigned third) {
    const Descriptor descriptor{
        .buffer_length = count, .buffer_offset = 4 * count * third, .valid_bd = 1};
    std::uint32_t at = descriptor_address(shim, third);
    for (const std::uint32_t word : encode(descriptor, shim.kind()))
      write(std::exchange(at, at + 4), word);
    write(queue_address(channel), Task{.first = third, .issues_token = true}.word());
  }

  [[nodiscard]] bool has_counted(unsigned third) const {
    return std::equal(memory.begin(), memory.begin() + count, memory.begin() + third * count);
  }
};

}  // namespace

TEST_CASE("platform: words keep their order when the memory waits") {
  Simulation simulation;
  Platform platform("platform");
  platform.script = [&] {
    platform.write(address_in(worker, core_control_offset), core_enable_bit);
    platform.start(sender(0), 0);
    spend(20);  // The core is slow, so its FIFO is part full when the channel starts.
    platform.start(receiver(0), 1);
    platform.start(receiver(1), 2);
  };
  simulation.run();
  CHECK_FALSE(platform.array.failure());
  CHECK(platform.has_counted(1));
  CHECK(platform.has_counted(2));
}

TEST_CASE("platform: a channel may be reset while the memory keeps it waiting") {
  Simulation simulation;
  Platform platform("platform");
  platform.script = [&] {
    for (unsigned cycles = 100; cycles < 2000; cycles += 30) {
      platform.start(sender(0), 0);
      platform.start(receiver(0), 1);
      spend(cycles);
      for (const Port& port : {sender(0), receiver(0)}) platform.array.channel(port).reset();
      platform.array.channel(receiver(0)).input.clear();
    }
    std::fill_n(platform.memory.begin() + count, count, 0);
    platform.start(sender(0), 0);
    platform.start(receiver(0), 1);
  };
  simulation.run();
  CHECK_FALSE(platform.array.failure());
  CHECK(platform.has_counted(1));
}

}  // namespace tilesim::models::aie
