#pragma once

#include <tlm_utils/simple_target_socket.h>

#include "models/aie/dispatch.hpp"

namespace tilesim::models::aie {

/// The buffers of a dispatch, each at its host_address().
class HostMemory : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<HostMemory> socket{"socket"};
  std::span<HostBuffer> buffers;
  /// Once the host is awake it has read its results, so later words are lost to it.
  enum class Host { waiting, waking, awake } host = Host::waiting;
  std::set<HostRange> traces;  ///< They are meant to end after the sequence, so are never late.

  explicit HostMemory(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &HostMemory::transport);
    socket.register_get_direct_mem_ptr(this, &HostMemory::grant_reading);
  }

 private:
  // Writes are marked, so they cannot be direct.
  bool grant_reading(tlm::tlm_generic_payload& payload, tlm::tlm_dmi& grant) {
    const std::uint64_t index = payload.get_address() / host_address(0) - 1;
    if (index >= buffers.size() || !buffers[index].watched.empty()) return false;
    buffers[index].is_read = true;
    const std::span bytes = buffers[index].bytes;
    grant.set_dmi_ptr(bytes.data());
    grant.set_start_address(host_address(index));
    grant.set_end_address(host_address(index) + bytes.size() - 1);
    grant.allow_read();
    return payload.get_address() <= grant.get_end_address();
  }

  [[nodiscard]] bool is_trace(std::uint64_t address) const {
    return std::ranges::any_of(
        traces, [&](const HostRange& trace) { return address - trace.address < trace.bytes; });
  }

  static void note_read(HostBuffer& buffer, std::uint64_t offset, unsigned length) {
    buffer.is_read = true;
    const std::uint64_t end = std::min((offset + length) / 4, buffer.watched.size());
    for (std::uint64_t word = offset / 4; word < end && !buffer.watched_read; ++word) {
      if (buffer.watched[word] && !buffer.written[word]) buffer.watched_read = 4 * word;
    }
  }

  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const std::uint64_t index = payload.get_address() / host_address(0) - 1;
    const std::uint64_t offset = payload.get_address() % host_address(0);
    const unsigned length = payload.get_data_length();
    if (index >= buffers.size() || offset + length > buffers[index].bytes.size()) {
      payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
      return;
    }
    HostBuffer& buffer = buffers[index];
    const std::span bytes = buffer.bytes;
    if (payload.is_read()) {
      note_read(buffer, offset, length);
      std::copy_n(&bytes[offset], length, payload.get_data_ptr());
    } else if (host == Host::waiting || is_trace(payload.get_address())) {
      std::copy_n(payload.get_data_ptr(), length, &bytes[offset]);
      buffer.written.set(offset / 4, length / 4, true);
    } else if (host == Host::waking) {
      std::copy_n(payload.get_data_ptr(), length, &bytes[offset]);
      buffer.late_bytes += length;
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

}  // namespace tilesim::models::aie
