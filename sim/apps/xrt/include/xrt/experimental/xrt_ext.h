#pragma once

#include "xrt/experimental/xrt_module.h"
#include "xrt/xrt_kernel.h"

namespace xrt::ext {

class bo : public xrt::bo {
 public:
  /// None of these changes anything.
  enum class access_mode : std::uint64_t {
    none = 0,
    local = 0,
    read = 1,
    write = 2,
    read_write = 3,
    shared = 4,
    process = 8,
    hybrid = 16,
  };
  friend constexpr access_mode operator|(access_mode a, access_mode b) {
    return access_mode{static_cast<std::uint64_t>(a) | static_cast<std::uint64_t>(b)};
  }
  friend constexpr access_mode operator&(access_mode a, access_mode b) {
    return access_mode{static_cast<std::uint64_t>(a) & static_cast<std::uint64_t>(b)};
  }

  bo(detail::owner owner, void* memory, std::size_t size, access_mode /*unused*/ = {},
     detail::place place = detail::place::here())
      : xrt::bo(owner, memory, size, flags::host_only, 0, place) {}
  bo(detail::owner owner, std::size_t size, access_mode access = {},
     detail::place place = detail::place::here())
      : bo(owner, nullptr, size, access, place) {}
};

class kernel : public xrt::kernel {
 public:
  kernel(const hw_context& context, const std::string& name) : xrt::kernel(context, name) {}
  /// A call then passes 0 for the instructions and for their length.
  kernel(const hw_context& context, const xrt::module& instructions, const std::string& name)
      : xrt::kernel(context, name, instructions.get_handle()) {}
};

}  // namespace xrt::ext
