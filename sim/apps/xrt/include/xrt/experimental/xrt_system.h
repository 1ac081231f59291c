#pragma once

namespace xrt::system {

inline unsigned enumerate_devices() { return 1; }

}  // namespace xrt::system
