#pragma once

#include "xrt/detail/xrt_mem.h"
#include "xrt/experimental/xrt_xclbin.h"

namespace xrt {

namespace info {
enum class device : unsigned {
  bdf,
  interface_uuid,
  kdma,
  max_clock_frequency_mhz,
  m2m,
  name,
  nodma,
  offline,
  electrical,
  thermal,
  mechanical,
  memory,
  platform,
  pcie_info,
  host,
  aie,
  aie_shim,
  dynamic_regions,
  vmr,
  aie_mem,
};
}

namespace detail {
struct npu;
}

/// There is one, whose index is 0.
class device : public detail::handle<detail::npu> {
 public:
  device() = default;
  explicit device(unsigned index);
  explicit device(int index) : device(static_cast<unsigned>(index)) {}
  explicit device(const std::string& bdf);

  /// As the handle of XRT's C functions, which some hosts print.
  operator void*() const { return get_handle().get(); }

  /// Only `name` and `bdf` are modelled.
  template <info::device key>
  std::string get_info() const {
    return get_info(key);
  }
  std::string get_info(info::device key) const;

  uuid register_xclbin(const xclbin& binary);
  /// Throws, as an NPU's driver does.
  uuid load_xclbin(const xclbin& binary);
  uuid load_xclbin(const std::string& path) { return load_xclbin(xclbin(path)); }
  /// Of the one that was registered last.
  uuid get_xclbin_uuid() const;
};

}  // namespace xrt
