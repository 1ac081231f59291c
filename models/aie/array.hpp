#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <exception>
#include <memory>

#include "models/aie/array_tile.hpp"
#include "models/aie/races.hpp"
#include "models/aie/topology.hpp"

namespace tilesim::models::aie {

class TraceNetwork;

/// An NPU's tiles, streams and cascades.
class Array : public sc_core::sc_module {
 public:
  /// Takes 32-bit accesses at the addresses of registers.hpp.
  tlm_utils::simple_target_socket<Array> control_socket{"control_socket"};
  /// The shim tiles reach host memory through this, and honour its delays.
  tlm_utils::simple_initiator_socket<Array> host_socket{"host_socket"};

  const Topology topology;
  Agenda agenda{"agenda"};  ///< Of the DMA channels.
  const std::unique_ptr<TraceNetwork> trace;
  Interconnect interconnect{topology.device};
  HostBandwidth host;
  /// Channels of memory tiles that have addressed a neighbour beyond the first or the last column.
  std::set<Port> off_array;
  RaceDetector races;
  DependenceGraph dependences;
  /// Of whatever drives the `control_socket`.
  Causality controller{.trail = {dependences, std::nullopt, Work::sequence}};

  /// Routes, cascades and programs must name tiles of the topology. Throws Unroutable.
  Array(const sc_core::sc_module_name& name, Topology topology,
        const std::map<TileId, ArrayProgram*>& programs);
  ~Array() override;

  // Both are false where the register, or that use of it, is not modelled.
  bool read(std::uint32_t address, std::uint32_t& value);
  bool write(std::uint32_t address, std::uint32_t value, Causality& by);
  /// Stops every core and channel, and clears every register. Data memory is kept.
  void reset();

  /// Calls `visit(port, activity, output)` for each core and each channel.
  template <class Visit>
  void for_each_actor(const Visit& visit) {
    for (const auto& [id, tile] : tiles_) {
      if (tile->core)
        visit(Port{.tile = id, .is_core = true}, tile->core->activity, tile->core->output);
      for (DmaChannel& channel : tile->channels)
        visit(channel.port, channel.activity, channel.output);
    }
  }
  ArrayState state();

  /// The locks report to these from now on, in place of any others.
  void start_meters(std::span<OccupancyMeter> meters);
  void stop_meters();

  /// Null for a tile that was not built.
  ArrayTile* find(TileId id) {
    return topology.device.has(id) ? grid_[id.column * array_rows + id.row] : nullptr;
  }
  DmaChannel& channel(const Port& port) {
    return tiles_.at(port.tile)->channels.at(channel_number(port));
  }

  /// Pauses the simulation. The first failure is kept: a Fault, or what a program threw.
  void fail(const std::exception_ptr& failure);
  [[nodiscard]] const std::exception_ptr& failure() const { return failure_; }

  /// The host's memory from there on, if it may be read directly and that takes no time.
  std::span<std::uint8_t> direct_host(std::uint64_t address);
  sc_core::sc_time access_host(std::uint64_t address, std::span<std::uint32_t> words,
                               const Port& by);

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);

  std::map<TileId, std::unique_ptr<ArrayTile>> tiles_;
  std::vector<ArrayTile*> grid_{topology.device.columns * array_rows};  // The same, by position.
  std::map<std::uint32_t, std::uint32_t> kept_;  // The registers that only hold what is written.
  tlm::tlm_generic_payload host_request_;        // Making one allocates.
  std::exception_ptr failure_;
  std::span<OccupancyMeter> meters_;
};

/// One blocking read or write of whole words. Returns whether the target took it.
template <class Socket>
bool transfer(Socket& socket, tlm::tlm_command command, std::uint64_t address,
              std::span<std::uint32_t> words, sc_core::sc_time& delay) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(words.data()));
  payload.set_data_length(words.size_bytes());
  payload.set_streaming_width(words.size_bytes());
  socket->b_transport(payload, delay);
  return payload.is_response_ok();
}

}  // namespace tilesim::models::aie
