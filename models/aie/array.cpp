#include "models/aie/array.hpp"

#include <cstring>

namespace tilesim::models::aie {

Array::Array(const sc_core::sc_module_name& name, Topology topology,
             const std::map<TileId, ArrayProgram*>& programs)
    : sc_module(name), topology(std::move(topology)) {
  control_socket.register_b_transport(this, &Array::transport);
  for (const TileId id : this->topology.tiles) {
    const auto program = programs.find(id);
    const std::string tile_name =
        "tile_" + std::to_string(id.column) + '_' + std::to_string(id.row);
    tiles_[id] = std::make_unique<ArrayTile>(tile_name.c_str(), *this, id,
                                             program == programs.end() ? nullptr : program->second);
  }
  for (const Route& route : this->topology.routes) {
    if (!route.from.bundle && !route.to.bundle) connect(route);
  }
  for (const auto& [port, word] : this->topology.pad_words) channel(port).pad_word = word;
  for (const auto& [from, to] : this->topology.cascades) {
    auto& sender = tiles_.at(from)->core;
    auto& receiver = tiles_.at(to)->core;
    if (sender && receiver) sender->cascade_out = &receiver->cascade_in;
  }
}

void Array::connect(const Route& route) {
  auto& sender = tiles_.at(route.from.tile)->core;
  auto& receiver = tiles_.at(route.to.tile)->core;
  if ((route.from.is_core && !sender) || (route.to.is_core && !receiver)) return;
  StreamOutput& output = route.from.is_core ? sender->output : channel(route.from).output;
  output.connect(route.to.is_core ? receiver->input : channel(route.to).input, route,
                 topology.device.timing);
}

ArrayTile* Array::find(TileId id) {
  const auto found = tiles_.find(id);
  return found == tiles_.end() ? nullptr : found->second.get();
}

void Array::fail(const std::exception_ptr& failure) {
  if (!failure_) failure_ = failure;
  sc_core::sc_pause();
}

sc_core::sc_time Array::access_host(std::uint64_t address, std::span<std::uint32_t> words,
                                    const Port& by) {
  const bool reads = by.direction == Direction::mm2s;
  sc_core::sc_time delay;
  if (!transfer(host_socket, reads ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND, address, words,
                delay)) {
    throw Fault{by, std::string(reads ? "read" : "wrote") + " outside the host's buffers"};
  }
  return delay;
}

void Array::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  std::uint32_t value = 0;
  const std::uint64_t address = payload.get_address();
  ArrayTile* tile = address <= UINT32_MAX ? find(tile_at(address)) : nullptr;
  bool is_done = tile != nullptr && payload.get_data_length() == sizeof value &&
                 payload.get_byte_enable_ptr() == nullptr;
  if (is_done && payload.is_write()) {
    std::memcpy(&value, payload.get_data_ptr(), sizeof value);
    is_done = tile->write(register_at(address), value);
  } else if (is_done && payload.is_read()) {
    is_done = tile->read(register_at(address), value);
    std::memcpy(payload.get_data_ptr(), &value, sizeof value);
  }
  payload.set_response_status(is_done ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

}  // namespace tilesim::models::aie
