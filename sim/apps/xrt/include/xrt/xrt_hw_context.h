#pragma once

#include "xrt/experimental/xrt_elf.h"
#include "xrt/xrt_device.h"

namespace xrt {

namespace detail {
class context;
}

/// An array of its own, which keeps its state from one run to the next. So neither the mode of
/// access nor the quality of service changes anything.
class hw_context : public detail::handle<detail::context> {
 public:
  using cfg_param_type = std::map<std::string, std::uint32_t>;
  using qos_type = cfg_param_type;
  enum class access_mode : std::uint8_t { exclusive, shared };

  hw_context() = default;
  /// The xclbin must have been registered.
  hw_context(const device& npu, const uuid& id, access_mode mode = access_mode::shared);
  hw_context(const device& npu, const uuid& id, const qos_type& /*unused*/) : hw_context(npu, id) {}
  /// It has no kernels until add_config().
  hw_context(const device& npu, const qos_type& qos, access_mode mode = access_mode::shared);
  hw_context(const device& npu, const elf& design, const qos_type& qos = {},
             access_mode mode = access_mode::shared)
      : hw_context(npu, qos, mode) {
    add_config(design);
  }

  void add_config(const elf& design);
  void update_qos(const qos_type& /*unused*/) {}

  device get_device() const { return device(0); }
  xclbin get_xclbin() const;
  uuid get_xclbin_uuid() const { return get_xclbin().get_uuid(); }
  access_mode get_mode() const;
};

}  // namespace xrt
