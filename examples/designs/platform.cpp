// A SystemC platform of your own around the array. It links `tilesim_models` and nothing of `sim/`:
// the host and the core's program are defined here.
#include <iostream>
#include <numeric>

#include "models/aie/array.hpp"

using namespace tilesim::models::aie;

namespace {

constexpr unsigned count = 64;
constexpr TileId shim{0, 0}, worker{0, 2};
constexpr Port from_host{shim, Direction::mm2s}, to_host{shim, Direction::s2mm};

// Takes words from the core's stream, and sends back their squares.
struct Squarer final : ArrayProgram {
  void run(CoreServices& core, Ports& ports) override {
    while (true) {
      const std::uint32_t word = ports.get_stream();
      core.clock().cycle += 2;
      ports.put_stream(word * word, false);
    }
  }
};

struct Host : sc_core::sc_module {
  tlm_utils::simple_initiator_socket<Host> control{"control"};
  DataMemory ram{"ram"};
  Array& array;
  unsigned right = 0;

  Host(const sc_core::sc_module_name& name, Array& array) : sc_module(name), array(array) {
    SC_HAS_PROCESS(Host);
    SC_THREAD(drive);
  }

  void write(std::uint32_t address, std::uint32_t value) {
    sc_core::sc_time delay;
    transfer(control, tlm::TLM_WRITE_COMMAND, address, {&value, 1}, delay);
  }

  void start(const Port& channel, unsigned id, std::uint32_t address) {
    const Descriptor descriptor{.buffer_length = count, .buffer_offset = address, .valid_bd = 1};
    std::uint32_t at = descriptor_address(shim, id);
    for (const std::uint32_t word : encode(descriptor, shim.kind()))
      write(std::exchange(at, at + 4), word);
    write(queue_address(channel), Task{.first = id, .issues_token = true}.word());
  }

  void drive() {
    const std::span words(reinterpret_cast<std::uint32_t*>(ram.bytes().data()), 2 * count);
    std::iota(words.begin(), words.begin() + count, 0);
    write(address_in(worker, core_control_offset), 1);
    start(from_host, 0, 0);
    start(to_host, 1, 4 * count);
    array.channel(to_host).take_token();
    for (unsigned i = 0; i < count; ++i) right += words[count + i] == i * i ? 1 : 0;
  }
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  Squarer squarer;
  const Topology topology{.device = npu2,
                          .tiles = {shim, worker},
                          .routes = {{from_host, {worker, Direction::s2mm, 0, true}},
                                     {{worker, Direction::mm2s, 0, true}, to_host}}};
  Array array("array", topology, {{worker, &squarer}});
  Host host("host", array);
  host.control.bind(array.control_socket);
  array.host_socket.bind(host.ram.socket);
  sc_core::sc_start();
  std::cout << host.right << " of " << count << " squares in " << present_cycle() << " cycles\n";
  return host.right == count ? 0 : 1;
}
