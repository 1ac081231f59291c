#include "models/aie/data_memory.hpp"

#include <algorithm>

namespace tilesim::models::aie {
namespace {

// Memory starts on one of the host's cache lines, so that no vector of the guest's straddles two.
constexpr std::size_t line_bytes = 64;

}  // namespace

DataMemory::DataMemory(const sc_core::sc_module_name& name, std::uint32_t size)
    : sc_module(name),
      storage_(static_cast<std::uint8_t*>(std::calloc(size + line_bytes, 1)), std::free) {
  if (!storage_) throw std::bad_alloc();
  bytes_ = {storage_.get() + -reinterpret_cast<std::uintptr_t>(storage_.get()) % line_bytes, size};
  socket.register_b_transport(this, &DataMemory::transport);
  socket.register_get_direct_mem_ptr(this, &DataMemory::grant_direct_access);
}

void DataMemory::transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  const auto address = payload.get_address();
  const auto length = payload.get_data_length();
  if (address > bytes_.size() || length > bytes_.size() - address) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return;
  }
  if (payload.get_byte_enable_ptr() != nullptr) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    return;
  }
  if (payload.is_read()) std::copy_n(bytes_.data() + address, length, payload.get_data_ptr());
  if (payload.is_write()) std::copy_n(payload.get_data_ptr(), length, bytes_.data() + address);
  payload.set_dmi_allowed(true);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

bool DataMemory::grant_direct_access(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_dmi& grant) {
  grant.set_dmi_ptr(bytes_.data());
  grant.set_start_address(0);
  grant.set_end_address(bytes_.size() - 1);
  grant.allow_read_write();
  return true;
}

}  // namespace tilesim::models::aie
