#pragma once

#include "xrt/xrt_hw_context.h"

namespace xrt {

using memory_group = xrtMemoryGroup;

namespace detail {
struct buffer;

/// A buffer may be made on either, and every context can reach it.
struct owner {
  owner(const device& npu) { static_cast<void>(npu.own()); }
  owner(const hw_context& context) { static_cast<void>(context.own()); }
};
}  // namespace detail

/// A buffer. The host and the array each have a view of it, and sync() copies one to the other.
class bo : public detail::handle<detail::buffer> {
 public:
  enum class flags : std::uint32_t {
    normal = XRT_BO_FLAGS_NONE,
    cacheable = XRT_BO_FLAGS_CACHEABLE,
    device_only = XRT_BO_FLAGS_DEV_ONLY,
    host_only = XRT_BO_FLAGS_HOST_ONLY,
    p2p = XRT_BO_FLAGS_P2P,
    svm = XRT_BO_FLAGS_SVM,
  };
  using export_handle = std::int32_t;

  /// The enumeration, or the macros.
  struct any_flags {
    flags value;
    any_flags(flags given) : value(given) {}
    any_flags(xrtBufferFlags given) : value(static_cast<flags>(given)) {}
  };

  bo() = default;
  /// The host's view is `memory`, which starts a page, unless that is null.
  bo(detail::owner owner, void* memory, std::size_t size, any_flags kind, memory_group group,
     detail::place place = detail::place::here());
  bo(detail::owner owner, void* memory, std::size_t size, memory_group group,
     detail::place place = detail::place::here())
      : bo(owner, memory, size, flags::normal, group, place) {}
  bo(detail::owner owner, std::size_t size, any_flags kind, memory_group group,
     detail::place place = detail::place::here())
      : bo(owner, nullptr, size, kind, group, place) {}
  bo(detail::owner owner, std::size_t size, memory_group group,
     detail::place place = detail::place::here())
      : bo(owner, nullptr, size, flags::normal, group, place) {}
  /// A part of another.
  bo(const bo& parent, std::size_t size, std::size_t offset);

  std::size_t size() const;
  /// It tells buffers apart. The array reaches only those that are arguments of a run.
  std::uint64_t address() const;
  flags get_flags() const;
  memory_group get_memory_group() const;

  void sync(xclBOSyncDirection direction, std::size_t size, std::size_t offset);
  void sync(xclBOSyncDirection direction) { sync(direction, size(), 0); }

  void* map() const;
  template <class Pointer>
  Pointer map() const {
    return reinterpret_cast<Pointer>(map());
  }

  // These two use the host's view, as a map does.
  void write(const void* from, std::size_t size, std::size_t offset);
  void write(const void* from) { write(from, size(), 0); }
  void read(void* into, std::size_t size, std::size_t offset);
  void read(void* into) { read(into, size(), 0); }

  /// It syncs both buffers.
  void copy(const bo& from, std::size_t size, std::size_t from_offset = 0, std::size_t offset = 0);
  void copy(const bo& from) { copy(from, from.size()); }

  export_handle export_buffer() { detail::not_modelled("xrt::bo::export_buffer"); }
};

}  // namespace xrt
