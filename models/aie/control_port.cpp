#include "models/aie/control_port.hpp"

#include <bit>

#include "models/aie/array.hpp"

namespace tilesim::models::aie {
namespace {

enum class Operation { write, read, write_with_reply };

// The word that follows a control packet's stream header.
struct Request {
  explicit Request(std::uint32_t word)
      : offset(word & tile_offset_mask),
        words((word >> 20 & 3) + 1),
        operation(static_cast<Operation>(word >> 22 & 3)),
        reply_id(word >> 24 & packet_id_mask) {}

  std::uint32_t offset, words;
  Operation operation;
  unsigned reply_id;
};

}  // namespace

ControlPort::ControlPort(const sc_core::sc_module_name& name, ArrayTile& tile)
    : sc_module(name),
      tile_(tile),
      port_{.tile = tile.id, .bundle = Bundle::control},
      input_(sleeper_, activity_, 1),
      output_(tile.array.interconnect, {tile.id, Direction::mm2s, 0, false, Bundle::control},
              sleeper_, activity_) {
  activity_.causality.trail = {tile.array.dependences, port_, Work::sequence};
  tile.array.interconnect.inputs[port_] = &input_;
  SC_HAS_PROCESS(ControlPort);
  SC_THREAD(serve);
}

void ControlPort::reset() {
  sleeper_.reset();
  input_.clear();
  output_.cancel();
  if (thread_.valid()) thread_.reset();
}

void ControlPort::serve() {
  thread_ = sc_core::sc_get_current_process_handle();
  try {
    while (true) {
      input_.receive_word();  // The stream's header has done its work.
      obey(input_.receive_word());
    }
  } catch (const Fault&) {
    tile_.array.fail(std::current_exception());
  }
}

void ControlPort::obey(std::uint32_t word) {
  const Request request(word);
  if (std::popcount(word) % 2 == 0) throw Fault{port_, "got a control packet whose parity is even"};
  if (request.operation > Operation::write_with_reply)
    throw Fault{port_, "got a control packet with no operation"};

  const bool reads = request.operation == Operation::read;
  std::array<std::uint32_t, 5> reply{PacketHeader{request.reply_id, 0, tile_.id}.word()};
  for (unsigned index = 0; index < request.words; ++index) {
    const std::uint32_t address = address_in(tile_.id, request.offset + 4 * index);
    const bool is_done =
        reads ? tile_.array.read(address, reply[1 + index])
              : tile_.array.write(address, input_.receive_word(), activity_.causality);
    if (!is_done)
      throw Fault{port_, "got a control packet for " + describe_register(address) +
                             ", which is not modelled"};
  }
  if (request.operation != Operation::write)
    sleeper_.run(output_.send(std::span(reply).first(reads ? 1 + request.words : 1), true));
}

}  // namespace tilesim::models::aie
