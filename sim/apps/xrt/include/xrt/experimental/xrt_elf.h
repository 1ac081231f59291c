#pragma once

#include "xrt/experimental/xrt_xclbin.h"

namespace xrt {

/// A full ELF, or one that holds only an instruction stream.
class elf : public detail::handle<detail::binary> {
 public:
  using kernel = xclbin::kernel;

  elf() = default;
  explicit elf(const std::string& path);
  explicit elf(const char* path) : elf(std::string(path)) {}
  explicit elf(const std::string_view& bytes);
  explicit elf(std::istream& stream);
  elf(const void* bytes, std::size_t size)
      : elf(std::string_view(static_cast<const char*>(bytes), size)) {}

  bool is_full_elf() const;
  std::vector<kernel> get_kernels() const;
  uuid get_cfg_uuid() const;
  /// In columns.
  std::uint32_t get_partition_size() const;
};

}  // namespace xrt
