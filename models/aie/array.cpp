#include "models/aie/array.hpp"

#include <cstring>
#include <utility>

#include "models/aie/connections.hpp"
#include "models/aie/router.hpp"
#include "models/aie/trace_network.hpp"

namespace tilesim::models::aie {

using Kind = Register::Kind;

Array::Array(const sc_core::sc_module_name& name, Topology topology,
             const std::map<TileId, ArrayProgram*>& programs)
    : sc_module(name),
      topology(std::move(topology)),
      trace(std::make_unique<TraceNetwork>("trace", *this)) {
  control_socket.register_b_transport(this, &Array::transport);
  for (const TileId id : this->topology.tiles) {
    const auto program = programs.find(id);
    const std::string tile_name =
        "tile_" + std::to_string(id.column) + '_' + std::to_string(id.row);
    tiles_[id] = std::make_unique<ArrayTile>(tile_name.c_str(), *this, id,
                                             program == programs.end() ? nullptr : program->second);
    grid_.at(id.column * array_rows + id.row) = tiles_[id].get();
  }
  Topology routed = this->topology;
  route(routed.device, routed.routes, routed.switches);
  for (const auto& [kind, address, value, mask] : connection_writes(routed)) {
    std::uint32_t old = 0;
    read(address, old);
    write(address, (old & ~mask) | (value & mask), controller);
  }
}

Array::~Array() = default;

bool Array::read(std::uint32_t address, std::uint32_t& value) {
  const TileId id = tile_at(address);
  if (!topology.device.has(id)) return false;
  switch (const Register at = register_at(address); at.kind) {
    case Kind::stream_switch:
    case Kind::shim_mux: value = interconnect.switches.read(id, at); return true;
    case Kind::merge: value = interconnect.arbiters[{id, at.index}].read(at.word); return true;
    case Kind::trace: value = trace->read(address); return true;
    case Kind::inert: value = kept_[address]; return true;
    default: return tiles_.contains(id) && tiles_[id]->read(at, value);
  }
}

bool Array::write(std::uint32_t address, std::uint32_t value, Causality& by) {
  const TileId id = tile_at(address);
  if (!topology.device.has(id)) return false;
  const Register at = register_at(address);
  trace->observe(address, at, value);
  switch (at.kind) {
    case Kind::stream_switch:
    case Kind::shim_mux:
      interconnect.switches.write(id, at, value);
      interconnect.reconfigure();
      return true;
    case Kind::merge: interconnect.arbiters[{id, at.index}].write(at.word, value); return true;
    case Kind::trace: return true;
    case Kind::inert: kept_[address] = value; return true;
    default: return tiles_.contains(id) && tiles_[id]->write(at, value, by);
  }
}

void Array::reset() {
  trace->reset();
  // With no path left, nothing that is woken meanwhile can send.
  interconnect.switches.reset();
  interconnect.reconfigure();
  for (const auto& [id, tile] : tiles_) tile->reset(controller);
  for (auto& [id, arbiter] : interconnect.arbiters) arbiter.reset();
  kept_.clear();
  races.clear();
}

ArrayState Array::state() {
  ArrayState state;
  for_each_actor([&](const Port& port, const Activity& activity, const StreamOutput& output) {
    state.actors[port] = activity;
    state.channels[port] = port.is_core ? ChannelState{.held = find(port.tile)->core->input.held(),
                                                       .full_receivers = output.full_receivers()}
                                        : channel(port).state();
    for (const Path& path : output.paths()) {
      for (const Path::End& end : path.ends) state.streams.insert({port, end.port});
    }
  });
  for (const auto& [id, tile] : tiles_) {
    for (const Lock& lock : tile->locks) state.locks[lock.id()] = lock.value();
    if (const ArrayCore* next = tile->core ? tile->core->cascade_receiver() : nullptr)
      state.cascades[id] = next->id();
  }
  return state;
}

void Array::start_meters(std::span<OccupancyMeter> meters) {
  stop_meters();
  if (meters.data() != std::exchange(meters_, meters).data()) {
    for (const auto& [id, tile] : tiles_) {
      for (Lock& lock : tile->locks) lock.forget_meters();
    }
    for (OccupancyMeter& meter : meters) {
      for (const OccupancyMeter::Part& part : meter.parts()) {
        for (const LockId id : {part.empty, part.full})
          tiles_.at(id.tile)->locks.at(id.index).report_to(meter);
      }
    }
  }
  for (OccupancyMeter& meter : meters) meter.start(present_cycle());
}

void Array::stop_meters() {
  for (OccupancyMeter& meter : meters_) meter.stop(present_cycle());
}

void Array::fail(const std::exception_ptr& failure) {
  if (!failure_) failure_ = failure;
  sc_core::sc_pause();
}

std::span<std::uint8_t> Array::direct_host(std::uint64_t address) {
  host_request_.set_read();
  host_request_.set_address(address);
  tlm::tlm_dmi grant;
  if (!host_socket->get_direct_mem_ptr(host_request_, grant) || !grant.is_read_allowed() ||
      grant.get_read_latency() != sc_core::SC_ZERO_TIME)
    return {};
  return {grant.get_dmi_ptr() + (address - grant.get_start_address()),
          grant.get_end_address() - address + 1};
}

sc_core::sc_time Array::access_host(std::uint64_t address, std::span<std::uint32_t> words,
                                    const Port& by) {
  const bool reads = by.direction == Direction::mm2s;
  sc_core::sc_time delay;
  if (!transfer(host_socket, reads ? tlm::TLM_READ_COMMAND : tlm::TLM_WRITE_COMMAND, address, words,
                delay)) {
    if (!trace->feeds(by))
      throw Fault{by, std::string(reads ? "read" : "wrote") + " outside the host's buffers"};
    trace->note_stray_words(by);
  }
  return delay;
}

void Array::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  std::uint32_t value = 0;
  const std::uint64_t address = payload.get_address();
  bool is_done = address <= UINT32_MAX && payload.get_data_length() == sizeof value &&
                 payload.get_byte_enable_ptr() == nullptr;
  if (is_done && payload.is_write()) {
    std::memcpy(&value, payload.get_data_ptr(), sizeof value);
    is_done = write(address, value, controller);
  } else if (is_done && payload.is_read()) {
    is_done = read(address, value);
    std::memcpy(payload.get_data_ptr(), &value, sizeof value);
  }
  payload.set_response_status(is_done ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

}  // namespace tilesim::models::aie
