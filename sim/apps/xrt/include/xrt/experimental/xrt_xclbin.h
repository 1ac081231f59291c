#pragma once

#include "xrt/xrt_uuid.h"

/// Only ever a pointer to the first byte of an xclbin.
struct axlf;

namespace xrt {

namespace detail {
class binary;
}

class xclbin : public detail::handle<detail::binary> {
 public:
  class kernel {
   public:
    kernel() = default;
    kernel(std::string name, std::size_t arguments)
        : name_(std::move(name)), arguments_(arguments) {}

    explicit operator bool() const { return !name_.empty(); }
    std::string get_name() const { return name_; }
    std::size_t get_num_args() const {
      if (arguments_ == 0) detail::not_modelled("get_num_args of an ELF's kernel");
      return arguments_;
    }

   private:
    std::string name_;
    std::size_t arguments_ = 0;
  };

  xclbin() = default;
  explicit xclbin(const std::string& path);
  explicit xclbin(const char* path) : xclbin(std::string(path)) {}
  explicit xclbin(const std::string_view& bytes);
  explicit xclbin(const std::vector<char>& bytes)
      : xclbin(std::string_view(bytes.data(), bytes.size())) {}
  explicit xclbin(const axlf* start);

  std::vector<kernel> get_kernels() const;
  /// Empty if it has none of that name.
  kernel get_kernel(const std::string& name) const;
  uuid get_uuid() const;
  const axlf* get_axlf() const;
};

}  // namespace xrt
