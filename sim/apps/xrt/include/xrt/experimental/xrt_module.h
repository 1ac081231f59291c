#pragma once

#include "xrt/xrt_bo.h"

namespace xrt {

/// The instructions of an ext::kernel.
class module : public detail::handle<detail::binary> {
 public:
  module() = default;
  explicit module(const elf& instructions) : handle(instructions.get_handle()) {}
};

}  // namespace xrt
